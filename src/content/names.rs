//! Reads the `state` of a declaration.
//!
//! The lists of names that it may not use never grow. A `state` field takes the place of any other built-in of its name, so that a new built-in
//! refuses no pack.

use super::problems::Fields;
use super::schema::StateField;
use crate::fault::Fault;
use crate::limits;
use crate::values::Data;

#[rustfmt::skip]
const ON_ENTITIES: [&str; 30] = [
    "x", "y", "vx", "vy", "angle", "flip_x", "z", "visible", "color", "alpha", "hp", "damage", "pierce", "lifetime",
    "edges", "sprite", "pose", "motion", "id", "type", "age", "alive", "width", "height", "remove", "teleport",
    "attach", "detach", "stop_at", "fire",
];

#[rustfmt::skip]
const ON_THE_WORLD: [&str; 17] = [
    "tick", "score", "over", "width", "height", "spawn", "each", "first", "count", "touching", "query", "raycast",
    "held", "pressed", "released", "play", "game_over",
];

/// Whose `state` a field is in.
#[derive(Clone, Copy, PartialEq)]
pub enum StateOf {
    Game,
    Type,
}

/// Whether `state` may not have a field of this name.
fn is_reserved(name: &str, owner: StateOf) -> bool {
    match owner {
        StateOf::Game => ON_THE_WORLD.contains(&name),
        StateOf::Type => ON_ENTITIES.contains(&name),
    }
}

/// Reads the `state` table of a declaration.
pub fn read_state(fields: &Fields, owner: StateOf) -> Vec<StateField> {
    let problems = fields.problems;
    let mut state = Vec::new();
    for (name, data) in fields.read("state", Data::entries).unwrap_or_default() {
        if state.len() == limits::STATE_FIELDS {
            let message = format!("more than {} state fields; keep the rest in a table", limits::STATE_FIELDS);
            problems.add(data.problem(Fault::past_limit(message)));
            break;
        }
        if is_reserved(name, owner) {
            problems.add(data.error(format!("`{name}` is built in, so it cannot be a state field")));
        }
        state.push(StateField { name: name.to_owned(), default: data.clone() });
    }
    state
}
