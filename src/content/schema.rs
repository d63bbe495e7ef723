//! What is needed to read a world: the names and defaults behind its numbers. A snapshot keeps its
//! schema, which lets a later version of the scripts take it over.

use super::map::MapOutline;
use super::{Asker, Declare, Field, NONE, Scopes, TimelineShape};
use crate::fault::Fault;
use crate::limits;
use crate::pack::Sources;
use crate::values::{Checked, Data, Scalar};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Default)]
pub struct Schema {
    /// The files that it was made from. With these, a world of the past can be played on as it was then.
    pub sources: Option<Arc<Sources>>,
    pub scopes: Arc<Scopes>,
    pub kinds: Vec<Arc<Layout>>,
    /// The world's own state and timeline.
    pub game: Layout,
    /// Every type's name, then every layer's.
    pub selectors: Vec<String>,
    pub poses: Vec<String>,
    pub sprites: Vec<String>,
    pub sounds: Vec<String>,
    pub spawners: Vec<String>,
    pub scenes: Vec<String>,
    /// Those of the cameras, as the game and then each scene declares them.
    pub zooms: Vec<Vec<f64>>,
    pub maps: Vec<MapOutline>,
    /// How many of the types, at their end, stand for the tiles of a layer.
    pub tile_kinds: usize,
    /// By input bit: the name, and the player counted from 1.
    pub actions: Vec<(String, usize)>,
    /// Named in the same way.
    pub axes: Vec<(String, usize)>,
    /// Whether the pointer is part of the input.
    pub follows_pointer: bool,
    /// Which of the world's state fields is `saved`.
    pub saved: Option<usize>,
    pub scene_timelines: Vec<TimelineShape>,
    pub particles: Vec<String>,
    pub effects: Vec<String>,
    /// Those that are declared, and then the built-in ones.
    pub fonts: Vec<String>,
    /// The names in the `state` of every type.
    pub state_names: FxHashSet<String>,
}

impl Schema {
    /// The stored names of one sort of declaration. Maps and goals are not among them.
    pub fn names_of(&self, what: Declare) -> &[String] {
        match what {
            Declare::Entity => self.kind_names(),
            Declare::Sprite => &self.sprites,
            Declare::Sound => &self.sounds,
            Declare::Spawner => &self.spawners,
            Declare::Scene => &self.scenes,
            Declare::Particles => &self.particles,
            Declare::Font => &self.fonts,
            Declare::Effect => &self.effects,
            Declare::Game | Declare::Tilemap | Declare::Goal | Declare::Patch | Declare::Collide => &[],
        }
    }

    /// The number of the declaration that a value names.
    #[inline]
    pub fn find(&self, what: Declare, value: Scalar, asker: impl Asker) -> Result<usize, Fault> {
        self.scopes.find(what, self.names_of(what), value, asker)
    }

    /// The same for a declared value.
    pub fn read(&self, what: Declare, data: &Data) -> Checked<usize> {
        self.scopes.read(what, self.names_of(what), data)
    }

    /// The number that a declaration of an `older` version has in this one.
    pub fn renumber(&self, what: Declare, older: &Self, number: usize) -> Option<usize> {
        self.scopes.find_again(what, self.names_of(what), &older.scopes, older.names_of(what).get(number)?)
    }

    pub fn layer_name(&self, layer: usize) -> &str {
        &self.selectors[self.kinds.len() + layer]
    }

    pub fn action_bit(&self, name: &str, player: usize) -> Option<usize> {
        self.actions.iter().position(|(known, owner)| known == name && *owner == player)
    }

    /// The index of the axis that a value names. `None` if only other players have it.
    pub fn axis(&self, name: Scalar, player: usize) -> Result<Option<usize>, Fault> {
        if self.axes.is_empty() {
            let help = r#"declare axes = { move = { keys = { "a", "d", "w", "s" }, stick = "left" } } in the game"#;
            return Err(Fault::new("the game has no axes").with_help(help.to_owned()));
        }
        let names: SmallVec<[&str; limits::AXES]> = self.axes.iter().map(|(name, _)| name.as_str()).collect();
        let name = names[name.one_of("axis", &names)?];
        Ok(self.axes.iter().position(|(known, owner)| known == name && *owner == player))
    }

    /// Those of the types that scripts have declared.
    pub fn kind_names(&self) -> &[String] {
        &self.selectors[..self.kinds.len() - self.tile_kinds]
    }

    /// The declared zooms of a scene, or with `None` of the game.
    pub fn zooms_of(&self, scene: Option<usize>) -> &[f64] {
        &self.zooms[scene.map_or(0, |scene| scene + 1)]
    }

    /// The layout of a type, or with `None` of the world.
    pub fn layout(&self, kind: Option<usize>) -> &Layout {
        kind.map_or(&self.game, |kind| &self.kinds[kind])
    }

    /// Those of all types, and then the game's.
    pub fn layouts(&self) -> impl Iterator<Item = &Layout> + Clone {
        self.kinds.iter().map(|layout| &**layout).chain([&self.game])
    }
}

/// The shape of one type's rows, or of the world's own state.
pub struct Layout {
    pub name: String,
    pub defaults: [f64; Field::COUNT],
    /// Which defaults were written as integers, by [`Field::integer_bit`].
    pub integers: u32,
    /// Sorted by name.
    pub state: Vec<StateField>,
    pub timeline: TimelineShape,
    /// Those of the timeline's phases, which are known before it is compiled.
    pub phase_names: Vec<String>,
    /// How many of its past positions an entity remembers.
    pub trail_ticks: usize,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            name: "world".to_owned(),
            defaults: std::array::from_fn(|index| Field::ALL[index].default()),
            integers: u32::MAX,
            state: Vec::new(),
            timeline: TimelineShape::default(),
            phase_names: Vec::new(),
            trail_ticks: 0,
        }
    }
}

impl Layout {
    pub fn state_index(&self, name: &str) -> Option<usize> {
        self.state.binary_search_by(|field| field.name.as_str().cmp(name)).ok()
    }

    /// The index of the phase that a value names.
    pub fn phase_named(&self, value: Scalar) -> Result<usize, Fault> {
        if self.phase_names.is_empty() {
            let help = "name a stretch of its timeline with phase(\"name\", { steps }); \
                        for a field of your own, declare `state = { phase = ... }`"
                .to_owned();
            return Err(Fault::new(format!("`{}` has no phases", self.name)).with_help(help));
        }
        value.one_of("phase", &self.phase_names)
    }

    #[inline(always)]
    pub fn default_of(&self, field: Field) -> f64 {
        self.defaults[field as usize]
    }

    /// The sprite that an entity shows as it is spawned.
    #[inline]
    pub fn first_sprite(&self) -> Option<usize> {
        let stored = self.default_of(Field::Sprite);
        (stored != NONE).then_some(stored as usize)
    }

    pub(super) fn set_default(&mut self, field: Field, value: f64) {
        self.defaults[field as usize] = value;
    }
}

pub struct StateField {
    pub name: String,
    pub default: Data,
}
