//! The names that `state` may not use.
//!
//! These lists never grow. A `state` field takes the place of any other built-in of its name, so that a new built-in
//! refuses no pack.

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
pub fn is_reserved(name: &str, owner: StateOf) -> bool {
    match owner {
        StateOf::Game => ON_THE_WORLD.contains(&name),
        StateOf::Type => ON_ENTITIES.contains(&name),
    }
}
