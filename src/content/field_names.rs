//! For the test that the editor's definitions have every field that a declaration may have.

use super::{
    FanOption, RULE_FIELDS, effect, font, formation, game, goal, inputs, kind, map, menu, pairs, particles, scene,
    sound, spawner, sprite, trail,
};

/// The fields that each kind of table may have, by its class in the editor's definitions.
pub fn field_names() -> [(&'static str, Vec<&'static str>); 20] {
    [
        ("GameFields", game::FIELDS.to_vec()),
        ("EntityFields", kind::field_names()),
        ("FormationFields", formation::FIELDS.to_vec()),
        ("SpriteFields", sprite::FIELDS.to_vec()),
        ("SoundFields", sound::FIELDS.to_vec()),
        ("SpawnerFields", spawner::FIELDS.to_vec()),
        ("Rule", RULE_FIELDS.to_vec()),
        ("CollideFields", pairs::FIELDS.to_vec()),
        ("TilemapFields", map::FIELDS.to_vec()),
        ("TileFields", map::TILE_FIELDS.to_vec()),
        ("SceneFields", scene::FIELDS.to_vec()),
        ("CameraFields", scene::CAMERA_FIELDS.to_vec()),
        ("GoalFields", goal::FIELDS.to_vec()),
        ("AxisFields", inputs::AXIS_FIELDS.to_vec()),
        ("MenuFields", menu::FIELDS.to_vec()),
        ("TrailFields", trail::FIELDS.to_vec()),
        ("ParticleFields", particles::FIELDS.to_vec()),
        ("FontFields", font::FIELDS.to_vec()),
        ("EffectFields", effect::FIELDS.to_vec()),
        ("FireOptions", FanOption::NAMES.to_vec()),
    ]
}
