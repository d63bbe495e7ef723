//! Every limit on what a pack may ask for. docs/limits.md lists them for modders.

const MIB: usize = 1 << 20;

pub const SCRIPT_BYTES: usize = 4 * MIB;
pub const ASSET_BYTES: usize = 32 * MIB;
/// All scripts of a game and its mods, or all that is unpacked from one zip.
pub const PACK_BYTES: usize = 128 * MIB;
pub const PACK_FILES: usize = 10_000;
pub const IMAGE_SIDE: usize = 4096;
pub const IMAGE_FRAMES: usize = 65_535;
pub const SPRITE_PIXELS: usize = 32 * MIB;
/// The visible cels of one Aseprite file, over all its frames.
pub const LAYER_PIXELS: u64 = 128 * MIB as u64;
pub const TAGS: usize = 2000;
/// All tags of one Aseprite file together.
pub const TAGGED_FRAMES: usize = 100_000;
pub const SOUND_SECONDS: usize = 600;
pub const SOUND_RATE: u32 = 384_000;
/// All sound files together, once decoded. That is three hours at 48 kHz.
pub const SOUND_FRAMES: usize = 3 * 60 * 60 * 48_000;
pub const SCREEN_SIDE: usize = 8192;

/// The images of all maps together.
pub const MAP_PIXELS: usize = 32 * MIB;
/// All layers of all maps together.
pub const MAP_CELLS: usize = 16_000_000;
/// The different tiles of one map, where flipped and solid ones count apart.
pub const MAP_TILES: usize = 131_072;
/// Properties, with the defaults of classes, and the pieces of entities' pictures.
pub const MAP_DETAILS: usize = 2_000_000;
pub const MAP_POLYGON_CORNERS: usize = 10_000;
pub const MAP_LAYERS: usize = 256;
/// The least and the most of the camera's.
pub const ZOOM: [f64; 2] = [1.0 / 16.0, 64.0];

pub const CAMERAS: usize = 8;
/// In one frame. Past this, no more lights are drawn.
pub const LIGHTS: usize = 2000;
pub const LIGHT_RADIUS: f64 = 4096.0;
/// For all lights of a frame together. Past this, no more shadows are cast.
pub const SHADOW_CASTERS: usize = 200_000;
pub const EFFECTS: usize = 8;
pub const EFFECT_VALUES: usize = 15;
pub const SHADER_BYTES: usize = 64 << 10;
pub const VOICES: usize = 16;
/// The slices of one Aseprite file, times its frames.
pub const SLICE_FRAMES: usize = 100_000;
pub const TYPES: usize = 2000;
pub const STATE_FIELDS: usize = 1000;
pub const ACTIONS: usize = 64;
pub const AXES: usize = 8;
pub const SHAPES: usize = 1024;
pub const MASK_SIDE: usize = 512;
pub const NESTING: usize = 64;
pub const DECLARED_VALUES: usize = 1_000_000;
pub const TIMELINE_STEPS: usize = 10_000;

pub const ENTITIES: usize = 1_500_000;
pub const TASKS: usize = 1_000_000;
/// State fields and timeline positions of all entities together.
pub const ENTITY_VALUES: usize = 32_000_000;
pub const CONTACTS: usize = 1_000_000;
/// The entities and tiles that one `query` finds.
pub const QUERY_RESULTS: usize = 1_000_000;
pub const LUA_BYTES: usize = 256 * MIB;
/// Callbacks inside callbacks, as when `on_spawn` spawns.
pub const CALL_DEPTH: u32 = 40;
/// In one tick, as when `on_enter` goes on to another scene.
pub const SCENE_CHANGES: usize = 16;
pub const PUSHED_SCENES: usize = 16;
pub const MENU_ITEMS: usize = 200;
/// `world.saved`, as JSON.
pub const SAVED_BYTES: usize = 256 << 10;
pub const SAVED_NESTING: usize = 32;
pub const TRAIL_TICKS: usize = 600;
pub const BURST_PARTICLES: usize = 100_000;
/// Past this, the oldest burst makes room.
pub const BURSTS: usize = 20_000;
pub const FONT_SIZE: f64 = 256.0;
pub const ATTACH_DEPTH: usize = 64;
/// Numbers in built-in fields. Beyond this a double no longer holds thousandths of a pixel.
pub const MAGNITUDE: f64 = 1e12;
pub const DRAWN_QUADS: usize = 1_000_000;
/// Past this, no more entities are drawn. One without a sprite takes a quad for each shape.
pub const FRAME_QUADS: usize = 4_000_000;
pub const DRAWN_PIXELS: f64 = 1e9;
/// The software rasteriser's work for one picture, in pixels of sprites. Hidden pixels and plain colour count less.
pub const PAINTED_PIXELS: u64 = 300_000_000;
pub const PRINTED_LINES: usize = 100;
/// Of a line of the console, or of an expression to watch.
pub const TYPED_BYTES: usize = 10_000;
pub const TEST_TICKS: u64 = 1_000_000;
pub const REPLAY_TICKS: usize = 60 * 60 * 60 * 24;
pub const HISTORY_BYTES: usize = 128 * MIB;

/// How much work one load, tick or draw may do, as the time that it takes on an ordinary machine.
pub fn work_milliseconds() -> u32 {
    std::env::var("MOONBOX_TIME_LIMIT_MS").ok().and_then(|ms| ms.parse().ok()).unwrap_or(750)
}
