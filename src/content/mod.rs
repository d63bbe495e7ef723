//! Declarations, validated and turned into plain data. Functions appear only as numbers, and
//! everything remembers where it was written.

mod build;
mod declarations;
mod edit_checks;
mod edits;
mod effect;
mod field;
mod field_check;
mod field_def;
#[cfg(test)]
mod field_names;
mod font;
mod formation;
mod game;
mod goal;
mod hitboxes;
mod inputs;
pub mod keys;
mod kind;
mod lacking;
mod layers;
pub mod map;
mod menu;
mod merge;
mod names;
mod option_reader;
mod options;
mod pairs;
mod particles;
mod patches;
mod phases;
mod problems;
mod release;
mod remember;
mod samples;
pub mod saved;
mod scene;
mod schema;
mod scopes;
mod searches;
mod shape;
mod sound;
mod span;
mod spawner;
mod sprite;
mod tags;
mod timeline;
mod trail;
mod tween;

pub use build::build;
pub use declarations::{Conflict, Declaration};
pub use edit_checks::check_score;
pub use edits::{Edits, FanOption, Setting};
pub use effect::{Effect, Shader, Uniform, UniformSource};
pub use field::{BLENDS, Edges, Field};
pub use field_def::{FieldDef, FieldValue, Group, Hashing, Holds, NONE, Part, WriteEffect};
#[cfg(test)]
pub use field_names::field_names;
pub use formation::{Formation, Member};
pub use game::GameDef;
pub use goal::{Aim, Goal};
pub use hitboxes::HitboxSet;
pub use inputs::{DIRECTIONS, Inputs, MenuButtons};
pub use kind::{Hook, Kind};
pub use lacking::in_place_of;
pub use layers::{LAYERS, Role};
pub use menu::{Label, Menu, MenuItem};
pub use options::{Destination, Options, Varying};
pub use pairs::{Pair, PairHook, Responder, Response};
pub use particles::Particles;
pub use patches::Patches;
pub use phases::{Carried, Phase, TimelineShape};
pub use release::Release;
pub use remember::{REMEMBERED, Remember};
pub use samples::{MOST_SAMPLES, Sample, Sampled};
pub use scene::{CameraDef, DAYLIGHT, PlayArea, Scene};
pub use schema::{Layout, Schema};
pub use scopes::{Asker, Declare, Outsider, Scopes};
pub use searches::{ContactSearch, ContactSearches};
pub use shape::{DeclaredShape, SHAPES, call_text, shape_from_call};
pub use sound::{Cue, Sound, Source, Tone, Wave};
pub use span::Span;
pub use spawner::{Choice, RULE_FIELDS, RuleId, SpawnRule, Spawner};
pub use sprite::DEFAULT_POSE;
pub use sprite::Sprite;
pub use timeline::{Action, Ease, Loop, MoveTo, Number, STEPS, Step, Target, Timeline, Verb};
pub use trail::Trail;
pub use tween::{Tween, Tweened};

use crate::fault::Fault;
use crate::formats::font::FontFile;
use crate::formats::image::Picture;
use crate::values::Scalar;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// One version of a game with its mods.
pub struct Content {
    pub schema: Arc<Schema>,
    pub game: GameDef,
    pub kinds: Vec<Kind>,
    pub sprites: Vec<Sprite>,
    pub sounds: Vec<Sound>,
    pub spawners: Vec<Spawner>,
    pub pairs: Vec<Pair>,
    pub contact_searches: ContactSearches,
    /// By their indexes, the pairs without a response in which one side has tiles.
    pub pairs_with_tiles: Vec<usize>,
    /// The same for those that have `tags`.
    pub tagged_pairs: Vec<usize>,
    /// The same for those that push.
    pub pushing_pairs: Vec<usize>,
    /// The types that slide or bounce, each after those that it does so against.
    pub responders: Vec<Responder>,
    pub maps: map::Maps,
    pub scenes: Vec<Scene>,
    pub goals: Vec<Goal>,
    pub particles: Vec<Particles>,
    pub fonts: Vec<FontFile>,
    pub effects: Vec<Effect>,
    pub samples: Vec<Sample>,
    /// Whether some script has the words by which it could ask how far an animation is.
    pub reads_animations: bool,
    /// The types that each name stands for: first every type, then every layer.
    pub selectors: Vec<Vec<usize>>,
    selectors_by_name: FxHashMap<String, usize>,
    players: Vec<usize>,
    pickups: Vec<usize>,
    formations: Vec<usize>,
    pub warnings: Vec<Fault>,
    pub conflicts: Vec<Conflict>,
}

impl Content {
    /// The game's `icon`, or else what its player looks like at first.
    pub fn icon(&self) -> Option<&Picture> {
        let of_player = || self.players.iter().find_map(|&kind| self.schema.kinds[kind].first_sprite());
        self.game.icon.as_ref().or_else(|| self.sprites[of_player()?].frames.first())
    }

    pub fn layer_name(&self, kind: usize) -> Option<&str> {
        self.kinds[kind].layer.map(|layer| self.schema.layer_name(layer))
    }

    /// That of a scene, or with `None` of the game.
    #[inline]
    pub fn play_area(&self, scene: Option<usize>) -> &PlayArea {
        scene.map_or(&self.game.play_area, |scene| &self.scenes[scene].play_area)
    }

    /// The types that scripts have declared. Those after them stand for tiles.
    pub fn declared_kinds(&self) -> &[Kind] {
        &self.kinds[..self.schema.kind_names().len()]
    }

    /// The types whose layer has the role [`Role::Player`].
    pub fn players(&self) -> &[usize] {
        &self.players
    }

    /// The types whose layer has the role [`Role::Pickup`].
    pub fn pickups(&self) -> &[usize] {
        &self.pickups
    }

    /// Whether trying all of the samples leaves out no input.
    pub fn are_samples_complete(&self) -> bool {
        self.samples.iter().all(|sample| matches!(sample.input, Sampled::Action(_)))
    }

    /// The types of the layer `solid`, or the type of that name.
    pub fn solids(&self) -> &[usize] {
        self.selectors_by_name.get("solid").map_or(&[], |&selector| &self.selectors[selector])
    }

    /// The types that are formations.
    pub fn formations(&self) -> &[usize] {
        &self.formations
    }

    /// The place among the selectors of the type or layer that a value names.
    #[inline]
    pub fn selector(&self, value: Scalar, asker: impl Asker) -> Result<usize, Fault> {
        if let Scalar::Text(name) = value
            && let Some(&index) = self.selectors_by_name.get(name)
        {
            return Ok(index);
        }
        let Schema { scopes, selectors, .. } = &*self.schema;
        scopes.stored(Declare::Entity, selectors, value, asker)?.one_of("type or layer", selectors)
    }

    /// The type that a value names.
    #[inline]
    pub fn kind_named(&self, value: Scalar, asker: impl Asker) -> Result<usize, Fault> {
        match self.selector(value, asker) {
            Ok(index) if index < self.declared_kinds().len() => Ok(index),
            _ => self.schema.scopes.find(Declare::Entity, self.schema.kind_names(), value, asker),
        }
    }

    /// Checks a value for a field of one type.
    #[inline]
    pub fn check_field(
        &self,
        kind: usize,
        field: Field,
        value: Scalar,
        asker: impl Asker,
    ) -> Result<FieldValue, Fault> {
        field.check_from(asker, value, &self.schema).map_err(|fault| match (field, value) {
            (Field::Pose, Scalar::Text(name)) => self.unknown_pose(kind, name, self.kinds[kind].sprites.usual),
            _ => fault,
        })
    }

    /// Checks that an entity which shows the sprite `shown` can take the sprite and the pose among `values`.
    #[inline]
    pub fn check_look(&self, kind: usize, mut shown: Option<usize>, values: &[FieldValue]) -> Result<(), Fault> {
        for value in values {
            match value.field {
                Field::Sprite => {
                    let wanted = (value.stored != NONE).then_some(value.stored as usize);
                    self.check_sprite(kind, shown, wanted)?;
                    shown = wanted;
                }
                Field::Pose => self.check_pose(kind, shown, value.stored as usize)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn check_sprite(&self, kind: usize, shown: Option<usize>, wanted: Option<usize>) -> Result<(), Fault> {
        let declared = &self.kinds[kind];
        if wanted != shown && declared.uses_pixels() {
            let message = format!("`{}` takes its hitbox from its pixels, so its sprite is fixed", declared.name);
            return Err(Fault::new(message).about("sprite"));
        }
        Ok(())
    }

    fn check_pose(&self, kind: usize, shown: Option<usize>, pose: usize) -> Result<(), Fault> {
        let sprites = &self.kinds[kind].sprites;
        // A pose that `sprites` does not name will show the usual sprite, so it must be among that one's animations.
        let sprite = if sprites.by_pose.is_empty() { shown } else { sprites.usual.or(shown) };
        if self.kinds[kind].has_pose(pose, sprite.map(|sprite| &self.sprites[sprite])) {
            return Ok(());
        }
        Err(self.unknown_pose(kind, &self.schema.poses[pose], sprite))
    }

    fn unknown_pose(&self, kind: usize, name: &str, sprite: Option<usize>) -> Fault {
        self.kinds[kind].unknown_pose(name, sprite.map(|sprite| &self.sprites[sprite]), &self.schema)
    }
}
