//! The inputs that `check` chooses among. Each is on or off, so a stick and the pointer are tried in eight directions.

use super::{DIRECTIONS, GameDef, Schema};
use crate::collision::Vec2;
use crate::pack::Sources;

/// A search gives each a bit of a word, and keeps the rest of the word for menus.
pub const MOST_SAMPLES: usize = 48;

pub struct Sample {
    pub name: String,
    pub player: usize,
    pub input: Sampled,
    /// Whether `check.ignore` names it.
    pub is_ignored: bool,
    /// Whether the game has it only because it has a menu.
    pub is_for_menus: bool,
}

#[derive(Clone, Copy)]
pub enum Sampled {
    /// By its input bit.
    Action(usize),
    Axis(usize, Vec2),
    /// To one side of the player.
    Pointer(Vec2),
}

pub fn list(game: &GameDef, schema: &Schema, sources: &Sources) -> Vec<Sample> {
    let is_ignored = |name: &str| game.check_ignore.iter().any(|ignored| ignored == name);
    let mut samples = Vec::new();
    for (bit, (name, player)) in schema.actions.iter().enumerate() {
        let is_for_menus = game.inputs.actions[bit].place.is_none();
        // A search works menus by other means, but a dialogue may ask for their actions too.
        let is_sideways = (game.inputs.menu.left | game.inputs.menu.right) >> bit & 1 == 1;
        if !is_for_menus || is_sideways || sources.scripts.iter().any(|script| script.text.contains(name.as_str())) {
            let (name, player, is_ignored) = (name.clone(), *player, is_ignored(name));
            samples.push(Sample { name, player, input: Sampled::Action(bit), is_ignored, is_for_menus });
        }
    }
    let mut add_directions = |name: &str, player: usize, input: &dyn Fn(Vec2) -> Sampled| {
        let is_ignored = is_ignored(name);
        for (side, way) in DIRECTIONS {
            let name = format!("{name} {side}");
            samples.push(Sample { name, player, input: input(way), is_ignored, is_for_menus: false });
        }
    };
    for (axis, (name, player)) in schema.axes.iter().enumerate() {
        add_directions(name, *player, &|way| Sampled::Axis(axis, way));
    }
    if game.inputs.has_pointer {
        add_directions("pointer", 1, &Sampled::Pointer);
    }
    samples.truncate(MOST_SAMPLES);
    samples
}
