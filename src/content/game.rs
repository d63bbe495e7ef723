//! The `game` declaration.

use super::data::{ANY, Checked, Fields, Report};
use super::{Color, Data, Hooks, Place, Schema, Timeline, keys, parse_color};
use crate::collision::Vec2;
use crate::limits;

#[rustfmt::skip]
pub const FIELDS: [&str; 14] = [
    "title", "size", "background", "look", "layers", "actions", "players", "state", "timeline", "check", "on_start",
    "on_tick", "on_tick_end", "on_draw",
];

pub const WORLD_FIELDS: [&str; 5] = ["tick", "score", "over", "width", "height"];

#[rustfmt::skip]
pub const WORLD_METHODS: [&str; 13] = [
    "spawn", "each", "first", "count", "touching", "query", "raycast", "held", "pressed", "released", "play", "music",
    "game_over",
];

pub struct GameDef {
    pub title: String,
    pub size: Vec2,
    pub background: Color,
    /// Whether the window shows each pixel as a round LED.
    pub led: bool,
    /// The keys of each action, by input bit.
    pub keys: Vec<Vec<&'static str>>,
    pub timeline: Option<Timeline>,
    pub on_start: Hooks,
    pub on_tick: Hooks,
    pub on_tick_end: Hooks,
    pub on_draw: Hooks,
    /// How many ticks a whole run has, for `check`.
    pub check_ticks: Option<u32>,
    /// Names of types, layers and state fields that make no difference to survival.
    pub check_ignore: Vec<String>,
    pub place: Place,
}

pub fn read(name: &str, (data, fields): (&Data, &Fields), schema: &mut Schema, report: &Report) -> GameDef {
    let side = |data: &Data| data.whole(1, limits::SCREEN_SIDE).map(|side| side as f64);
    let [width, height] = fields.read("size", |data| data.pair(side)).unwrap_or([320.0, 180.0]);
    // `music` is a likely name for a game's own field, which then hides the method.
    let taken: Vec<&str> = WORLD_FIELDS.into_iter().chain(WORLD_METHODS).filter(|&name| name != "music").collect();
    schema.game.state = super::schema::read_state(fields, &taken, report);
    let mut keys = Vec::new();
    report.ok(read_actions(fields, schema, &mut keys, report));

    let check = fields.get("check").map(|data| report.fields(data, &["ticks", "ignore"]));
    let layouts = schema.kinds.iter().map(|layout| &**layout).chain([&schema.game]);
    let state = layouts.flat_map(|layout| &layout.state).map(|field| &field.name);
    let ignorable: Vec<&str> = state.chain(&schema.selectors).map(String::as_str).chain(["score"]).collect();
    let ignored = |data: &Data| {
        data.items()?.iter().map(|item| Ok(ignorable[item.one_of("name", &ignorable)?].to_owned())).collect()
    };
    let [red, green, blue, _] = fields.read("background", |data| data.read(parse_color)).unwrap_or([32, 32, 48, 255]);
    GameDef {
        title: fields.read("title", Data::text).unwrap_or(name).replace(char::is_control, " "),
        size: Vec2::new(width, height),
        background: [red, green, blue, 255],
        led: fields.read("look", |data| data.one_of("look", &["pixels", "led"])) == Some(1),
        keys,
        timeline: None,
        on_start: fields.hooks("on_start"),
        on_tick: fields.hooks("on_tick"),
        on_tick_end: fields.hooks("on_tick_end"),
        on_draw: fields.hooks("on_draw"),
        check_ticks: check
            .as_ref()
            .and_then(|check| check.read("ticks", |data| data.whole(1, ANY)))
            .map(|ticks| ticks as u32),
        check_ignore: check.as_ref().and_then(|check| check.read("ignore", ignored)).unwrap_or_default(),
        place: data.place.clone(),
    }
}

/// `actions` are the first player's, so that a patch can add one whichever form the game used.
fn read_actions(
    fields: &Fields,
    schema: &mut Schema,
    bound: &mut Vec<Vec<&'static str>>,
    report: &Report,
) -> Checked<()> {
    let players = fields.get("players").map(Data::list).transpose()?.unwrap_or_default();
    for (player, actions) in players.iter().enumerate().chain(fields.get("actions").map(|actions| (0, actions))) {
        for (name, data) in actions.entries()?.into_iter().filter(|(_, data)| !data.is_false()) {
            let key = |item: &Data| report.ok(item.read(|value, name| keys::named(value.text(name)?)));
            let (action, keys) = ((name.to_owned(), player + 1), data.items()?.iter().filter_map(key).collect());
            if let Some(bit) = schema.actions.iter().position(|known| *known == action) {
                bound[bit] = keys;
            } else if bound.len() == limits::ACTIONS {
                return Err(data.error(format!("a game may have at most {} actions", limits::ACTIONS)));
            } else {
                schema.actions.push(action);
                bound.push(keys);
            }
        }
    }
    Ok(())
}
