//! The inputs that `check` chooses among. Each is on or off, so a stick and the pointer are tried in eight directions.

use super::{DIRECTIONS, GameDef, Schema};
use crate::collision::Vec2;

pub struct Sample {
    pub name: String,
    pub player: usize,
    pub input: Sampled,
}

#[derive(Clone, Copy)]
pub enum Sampled {
    /// By its input bit.
    Action(usize),
    Axis(usize, Vec2),
    /// To one side of the player.
    Pointer(Vec2),
}

/// A search gives each a bit, so there are no more than a word has.
pub fn list(game: &GameDef, schema: &Schema) -> Vec<Sample> {
    let matters = |name: &str| !game.check_ignore.iter().any(|ignored| ignored == name);
    let mut samples = Vec::new();
    for (bit, (name, player)) in schema.actions.iter().enumerate() {
        if matters(name) && game.inputs.actions[bit].place.is_some() {
            samples.push(Sample { name: name.clone(), player: *player, input: Sampled::Action(bit) });
        }
    }
    let mut add_directions = |name: &str, player: usize, input: &dyn Fn(Vec2) -> Sampled| {
        for (side, way) in DIRECTIONS.into_iter().filter(|_| matters(name)) {
            samples.push(Sample { name: format!("{name} {side}"), player, input: input(way) });
        }
    };
    for (axis, (name, player)) in schema.axes.iter().enumerate() {
        add_directions(name, *player, &|way| Sampled::Axis(axis, way));
    }
    if game.inputs.has_pointer {
        add_directions("pointer", 1, &Sampled::Pointer);
    }
    samples.truncate(u64::BITS as usize);
    samples
}
