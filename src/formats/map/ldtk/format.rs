//! The few fields of LDtk's JSON that are needed. It holds every tile ready placed, those of auto layers too.

use serde::Deserialize;
use serde_json::Value as Json;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub json_version: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub json_version: Option<String>,
    pub default_grid_size: Option<u16>,
    pub defs: Definitions,
    #[serde(default)]
    pub levels: Vec<Level>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Deserialize)]
pub struct World {
    pub levels: Vec<Level>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub entities: Vec<EntityDefinition>,
    pub tilesets: Vec<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct EntityDefinition {
    pub uid: i64,
    pub width: u32,
    pub height: u32,
    pub tile_render_mode: Option<String>,
    pub tile_opacity: Option<f32>,
    /// The top, right, bottom and left.
    pub nine_slice_borders: Vec<u16>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerDefinition {
    pub uid: i64,
    pub int_grid_values: Vec<GridValue>,
    /// 0 moves with the level, and 1 stands still.
    pub parallax_factor_x: f32,
    pub parallax_factor_y: f32,
    pub parallax_scaling: bool,
    pub tile_pivot_x: f32,
    pub tile_pivot_y: f32,
}

#[derive(Deserialize)]
pub struct GridValue {
    /// Before LDtk 1.0, it goes by its place in the list.
    pub value: Option<u32>,
    pub identifier: Option<String>,
    pub color: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tileset {
    pub uid: i64,
    /// There is none for the editor's own icons.
    pub rel_path: Option<String>,
    #[serde(default)]
    pub px_wid: u16,
    pub tile_grid_size: u16,
    #[serde(default)]
    pub padding: u16,
    #[serde(default)]
    pub spacing: u16,
    #[serde(default)]
    pub enum_tags: Vec<Tag>,
    #[serde(default)]
    pub custom_data: Vec<CustomData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CustomData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    pub iid: Option<String>,
    pub uid: Option<i64>,
    #[serde(default)]
    pub world_x: i32,
    #[serde(default)]
    pub world_y: i32,
    #[serde(default)]
    pub world_depth: i32,
    #[serde(default, rename = "__neighbours")]
    pub neighbours: Vec<Neighbour>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
    pub px_wid: u32,
    pub px_hei: u32,
    #[serde(rename = "__bgColor")]
    pub color: Option<String>,
    pub bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos")]
    pub backdrop: Option<Backdrop>,
    pub bg_pos: Option<String>,
    #[serde(default)]
    pub bg_pivot_x: f32,
    #[serde(default)]
    pub bg_pivot_y: f32,
    pub external_rel_path: Option<String>,
    /// From front to back. A level that has a file of its own has none here.
    pub layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Neighbour {
    pub level_iid: Option<String>,
    pub level_uid: Option<i64>,
    pub dir: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Backdrop {
    pub top_left_px: [f32; 2],
    pub scale: [f32; 2],
    pub crop_rect: [f32; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub cell: std::num::NonZeroU16,
    #[serde(rename = "__opacity")]
    pub opacity: Option<f32>,
    #[serde(default, rename = "__pxTotalOffsetX")]
    pub offset_x: i32,
    #[serde(default, rename = "__pxTotalOffsetY")]
    pub offset_y: i32,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub layer_def_uid: Option<i64>,
    pub visible: Option<bool>,
    #[serde(default)]
    pub int_grid_csv: Vec<u32>,
    /// In its place before LDtk 0.8.
    pub int_grid: Option<Vec<OldCell>>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub grid_tiles: Vec<Tile>,
    #[serde(default)]
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OldCell {
    pub coord_id: usize,
    /// From 0.
    pub v: u32,
}

#[derive(Deserialize)]
pub struct Tile {
    pub px: [i32; 2],
    pub src: [u16; 2],
    /// Bit 0 mirrors x, and bit 1 mirrors y.
    #[serde(default, rename = "f")]
    pub flips: u8,
    #[serde(rename = "a")]
    pub opacity: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub class: String,
    pub iid: Option<String>,
    /// The position of its pivot.
    pub px: [i32; 2],
    #[serde(default, rename = "__pivot")]
    pub pivot: [f32; 2],
    pub def_uid: Option<i64>,
    pub width: Option<u32>,
    pub height: Option<u32>,
    #[serde(rename = "__tile")]
    pub picture: Option<TileRectangle>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TileRectangle {
    pub tileset_uid: i64,
    #[serde(default)]
    pub x: u16,
    #[serde(default)]
    pub y: u16,
    #[serde(default)]
    pub w: u16,
    #[serde(default)]
    pub h: u16,
    /// In place of those four before LDtk 1.0.
    pub src_rect: Option<[u16; 4]>,
}

#[derive(Deserialize)]
pub struct Field {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(default, rename = "__value")]
    pub value: Json,
}
