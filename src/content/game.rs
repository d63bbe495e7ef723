//! The `game` declaration.

use super::data::Checked;
use super::kind::FINDINGS;
use super::map::Maps;
use super::names::StateOf;
use super::phases::phase_names;
use super::problems::Fields;
use super::scalar::ANY;
use super::scene::GivenVenue;
use super::schema::read_state;
use super::{Data, Hooks, Patches, Place, Schema, Timeline, Venue, keys};
use crate::collision::Vec2;
use crate::fault::Fault;
use crate::limits;
use crate::pack::Pos;

#[rustfmt::skip]
pub const FIELDS: [&str; 19] = [
    "title", "size", "background", "look", "layers", "roles", "actions", "players", "state", "timeline", "check",
    "on_start", "on_tick", "on_tick_end", "on_draw", "map", "bounds", "camera", "first",
];

const USUAL_SIZE: [f64; 2] = [320.0, 180.0];

pub struct GameDef {
    pub title: String,
    pub size: Vec2,
    /// Where play takes place outside any scene.
    pub venue: Venue,
    pub first_scene: Option<usize>,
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
    /// How many ticks a person needs to react.
    pub check_reaction: Option<u32>,
    /// The findings that are meant, each with where that is said.
    pub check_accepted: Vec<(&'static str, Pos)>,
    pub place: Place,
    pub patches: Patches,
}

/// Reads all of the game but its timeline. The types must be in `schema` already.
pub fn read(pack_name: &str, fields: &Fields, venue: GivenVenue, maps: &Maps, schema: &mut Schema) -> GameDef {
    let side = |data: &Data| data.whole(1, limits::SCREEN_SIDE).map(|side| side as f64);
    let [width, height] = fields.read("size", |data| data.pair(side)).unwrap_or(USUAL_SIZE);
    schema.game.state = read_state(fields, StateOf::Game);
    schema.game.phase_names = fields.get("timeline").map(phase_names).unwrap_or_default();
    let mut game = GameDef {
        title: fields.read("title", Data::text).unwrap_or(pack_name).replace(char::is_control, " "),
        size: Vec2::new(width, height),
        venue: venue.complete(Vec2::new(width, height), maps),
        first_scene: fields.read("first", |data| data.one_of("scene", &schema.scenes)),
        led: fields.read("look", |data| data.one_of("look", &["pixels", "led"])) == Some(1),
        keys: Vec::new(),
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
    fields.problems.ok(read_actions(fields, schema, &mut game.keys));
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
    let known: Vec<&str> = state.chain(&schema.selectors).map(String::as_str).chain(["score", "camera"]).collect();
    data.items()?.iter().map(|item| Ok(known[item.one_of("name", &known)?].to_owned())).collect()
}

/// Adds the actions to the schema, and their keys to `bound`.
fn read_actions(fields: &Fields, schema: &mut Schema, bound: &mut Vec<Vec<&'static str>>) -> Checked<()> {
    let players = fields.get("players").map(Data::list).transpose()?.unwrap_or_default();
    // `actions` are the first player's, so that a patch can add one whichever form the game used.
    let first_players = fields.get("actions").map(|actions| (1, actions));
    for (player, actions) in (1..).zip(players).chain(first_players) {
        for (name, data) in actions.entries()?.into_iter().filter(|(_, data)| !data.is_false()) {
            let key = |item: &Data| fields.problems.ok(item.read(|value, name| keys::named(value.text(name)?)));
            let keys = data.items()?.iter().filter_map(key).collect();
            let action = (name.to_owned(), player);
            if let Some(bit) = schema.actions.iter().position(|known| *known == action) {
                bound[bit] = keys;
            } else if bound.len() == limits::ACTIONS {
                let message = format!("a game may have at most {} actions", limits::ACTIONS);
                return Err(data.problem(Fault::past_limit(message)));
            } else {
                schema.actions.push(action);
                bound.push(keys);
            }
        }
    }
    Ok(())
}
