//! Declarations, validated and turned into plain data. Functions appear only as numbers, and
//! everything remembers where it was written.

mod build;
mod data;
mod field;
mod game;
mod hitboxes;
mod image;
pub mod keys;
mod kind;
mod merge;
mod pairs;
mod schema;
mod sound;
mod spawner;
mod sprite;
mod timeline;

pub use build::{Declaration, Declare, build};
pub use data::{Call, Callback, Data, Hooks, Key, Place, Scalar, Table, Value};
pub use field::{Color, Edges, Field, NONE, color_name, parse_color};
pub use game::{GameDef, WORLD_FIELDS, WORLD_METHODS};
pub use hitboxes::{DeclaredShape, HitboxSet, SHAPES, call_text, shape_from_call};
pub use image::{Picture, load_frames};
pub use kind::{Hook, Kind, READ_ONLY};
pub use pairs::Pair;
pub use schema::{Layout, Schema};
pub use sound::{Sound, Source, Tone, Wave};
pub use spawner::{Choice, RULE_FIELDS, SpawnRule, Spawner};
pub use sprite::Sprite;
pub use timeline::{FIRE_OPTIONS, Options, STEPS, Step, Timeline};

use crate::fault::Fault;
use std::sync::Arc;

/// The five layers that always exist, in the order of their numbers.
pub const LAYERS: [&str; 5] = ["player", "obstacle", "enemy", "bullet", "pickup"];

/// One version of a game with its mods.
pub struct Content {
    pub schema: Arc<Schema>,
    pub game: GameDef,
    pub kinds: Vec<Kind>,
    pub sprites: Vec<Sprite>,
    pub sounds: Vec<Sound>,
    pub spawners: Vec<Spawner>,
    pub pairs: Vec<Pair>,
    /// The types that each name stands for: first every type, then every layer.
    pub selectors: Vec<Vec<usize>>,
    pub warnings: Vec<Fault>,
}

impl Content {
    pub fn layer_name(&self, kind: usize) -> Option<&str> {
        self.kinds[kind].layer.map(|layer| self.schema.layer_name(layer))
    }
    /// The types in a layer.
    pub fn layer(&self, layer: usize) -> &[usize] {
        &self.selectors[self.kinds.len() + layer]
    }

    pub fn players(&self) -> &[usize] {
        self.layer(0)
    }

    pub fn pickups(&self) -> &[usize] {
        self.layer(4)
    }
}

/// The fields that each kind of table may have, by its class in the editor's definitions.
pub fn field_names() -> [(&'static str, Vec<&'static str>); 9] {
    [
        ("GameFields", game::FIELDS.to_vec()),
        ("EntityFields", kind::field_names()),
        ("SpriteFields", sprite::FIELDS.to_vec()),
        ("SoundFields", sound::FIELDS.to_vec()),
        ("SpawnerFields", spawner::FIELDS.to_vec()),
        ("Rule", RULE_FIELDS.to_vec()),
        ("CollideFields", pairs::FIELDS.to_vec()),
        ("FireOptions", FIRE_OPTIONS.to_vec()),
        ("Motion", Field::motion_names().collect()),
    ]
}
