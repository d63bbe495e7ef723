//! Whose a name is, when a pack and the engine both use it.
//!
//! The names here were built in at release e98b7b7, so no pack can be using them for something else. These lists never
//! grow. Every other built-in gives way to a pack that has chosen the same name, since that pack may be the older.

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

/// Whether an entity's built-in of this name came after the release.
pub fn is_later_on_entities(name: &str) -> bool {
    // A type's own `state` could always hide `layer`, but only on that type.
    !ON_ENTITIES.contains(&name) && name != "layer"
}
