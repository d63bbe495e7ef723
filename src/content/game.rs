//! The `game` declaration.

use super::kind::FINDINGS;
use super::map::Maps;
use super::names::{StateOf, read_state};
use super::phases::phase_names;
use super::problems::Fields;
use super::saved::{self, SavedData};
use super::scene::GivenPlayArea;
use super::schema::StateField;
use super::{Declare, Inputs, Patches, PlayArea, Release, Schema, Timeline};
use crate::collision::Vec2;
use crate::fault::Fault;
use crate::formats::image::Picture;
use crate::limits;
use crate::pack::Pos;
use crate::values::{ANY, Checked, Data, Hooks, Place};

#[rustfmt::skip]
pub const FIELDS: [&str; 29] = [
    "title", "size", "background", "look", "layers", "roles", "actions", "players", "state", "timeline", "check",
    "on_start", "on_tick", "on_tick_end", "on_draw", "map", "bounds", "camera", "first", "saved", "pointer", "axes",
    "icon", "release",
    "cameras", "ambient", "sort", "effects", "labels",
];

const USUAL_SIZE: [f64; 2] = [320.0, 180.0];

pub struct GameDef {
    pub title: String,
    /// Without one, [`Content::icon`](super::Content::icon) takes the player's sprite.
    pub(super) icon: Option<Picture>,
    pub release: Release,
    pub size: Vec2,
    /// Where play takes place outside any scene.
    pub play_area: PlayArea,
    pub first_scene: Option<usize>,
    pub effects: Vec<usize>,
    /// Whether the window shows each pixel as a round LED.
    pub led: bool,
    pub inputs: Inputs,
    /// The defaults of `world.saved`.
    pub saved: SavedData,
    pub timeline: Option<Timeline>,
    pub on_start: Hooks,
    pub on_tick: Hooks,
    pub on_tick_end: Hooks,
    pub on_draw: Hooks,
    /// How many ticks a whole run has, for `check`.
    pub check_ticks: Option<u32>,
    /// Names of types, layers, state fields and inputs that make no difference to survival.
    pub check_ignore: Vec<String>,
    /// How many ticks a person needs to react.
    pub check_reaction: Option<u32>,
    /// The findings that are meant, each with where that is said.
    pub check_accepted: Vec<(&'static str, Pos)>,
    pub place: Place,
    pub patches: Patches,
}

/// Reads all of the game but its timeline and its icon. The types must be in `schema` already.
pub fn read(fields: &Fields, play_area: GivenPlayArea, maps: &Maps, menus: &[&Data], schema: &mut Schema) -> GameDef {
    let sources = fields.problems.sources;
    let pack_name = sources.pack_name(sources.game_pack());
    let side = |data: &Data| data.whole(1, limits::SCREEN_SIDE).map(|side| side as f64);
    let [width, height] = fields.read("size", |data| data.pair(side)).unwrap_or(USUAL_SIZE);
    schema.game.state = read_state(fields, StateOf::Game);
    let saved = fields.read("saved", |data| add_saved(data, schema)).unwrap_or_default();
    schema.game.phase_names = fields.get("timeline").map(phase_names).unwrap_or_default();
    let mut game = GameDef {
        title: fields.read("title", Data::text).unwrap_or(pack_name).replace(char::is_control, " "),
        icon: None,
        release: Release::read(fields),
        size: Vec2::new(width, height),
        play_area: play_area.complete(Vec2::new(width, height), maps),
        first_scene: fields.read("first", |data| schema.read(Declare::Scene, data)),
        effects: super::effect::read_names(fields, schema).unwrap_or_default(),
        led: fields.read("look", |data| data.one_of("look", &["pixels", "led"])) == Some(1),
        inputs: Inputs::read(fields, menus, schema),
        saved,
        timeline: None,
        on_start: fields.hooks("on_start"),
        on_tick: fields.hooks("on_tick"),
        on_tick_end: fields.hooks("on_tick_end"),
        on_draw: fields.hooks("on_draw"),
        check_ticks: None,
        check_ignore: Vec::new(),
        check_reaction: None,
        check_accepted: Vec::new(),
        place: fields.whole.place.clone(),
        patches: Patches::of(fields),
    };
    if let Some(check) = fields.get("check") {
        let check = fields.problems.fields(check, &["ticks", "ignore", "reaction", "accept"]);
        game.check_ticks = check.read("ticks", |data| data.whole(1, ANY)).map(|ticks| ticks as u32);
        game.check_ignore = check.read("ignore", |data| read_ignored(data, schema)).unwrap_or_default();
        game.check_reaction = check.read("reaction", |data| data.whole(0, ANY)).map(|ticks| ticks as u32);
        game.check_accepted = check.read("accept", read_accepted).unwrap_or_default();
    }
    game
}

fn read_accepted(data: &Data) -> Checked<Vec<(&'static str, Pos)>> {
    let known: Vec<&str> = FINDINGS.into_iter().chain(["idle"]).collect();
    data.items()?.iter().map(|item| Ok((known[item.one_of("finding", &known)?], item.place.pos))).collect()
}

fn read_ignored(data: &Data, schema: &Schema) -> Checked<Vec<String>> {
    let state = schema.layouts().flat_map(|layout| &layout.state).map(|field| &field.name);
    let inputs = schema.actions.iter().chain(&schema.axes).map(|(name, _)| name);
    let declared = state.chain(&schema.selectors).chain(inputs).map(String::as_str);
    let known: Vec<&str> = declared.chain(["score", "camera", "pointer"]).collect();
    data.items()?.iter().map(|item| Ok(known[schema.scopes.read_among("name", &known, item)?].to_owned())).collect()
}

/// `world.saved` is one more field of the world's state, so it rewinds, reloads and is hashed as those are.
fn add_saved(data: &Data, schema: &mut Schema) -> Checked<SavedData> {
    data.entries()?;
    let defaults = saved::to_json(data).map_err(|fault| data.problem(fault))?;
    let state = &mut schema.game.state;
    let Err(index) = state.binary_search_by(|field| field.name.as_str().cmp("saved")) else {
        return Err(data.error("the game has `saved`, so its `state` cannot have a field of that name"));
    };
    if state.len() == limits::STATE_FIELDS {
        return Err(data.problem(Fault::past_limit("`saved` counts as a state field, and there are too many")));
    }
    state.insert(index, StateField { name: "saved".to_owned(), default: data.clone() });
    schema.saved = Some(index);
    Ok(defaults)
}
