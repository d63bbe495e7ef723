//! What a search key is made of. Worlds that differ only in the rest count as the same.

use crate::content::{Content, Field, Layout};
use crate::world::World;

pub struct Relevant {
    pub(in crate::world) kinds: Vec<bool>,
    /// Whether a type's hitboxes, or the scripts, may go by its animation.
    pub(super) animations: Vec<bool>,
    /// For each type, and last for the world.
    pub(in crate::world) state: Vec<Vec<bool>>,
    pub(in crate::world) score: bool,
    pub(in crate::world) pointer: bool,
    pub buttons: bool,
    pub camera: bool,
    /// The clock, and with it ages and timelines.
    pub clock: bool,
    /// The tick too, which goes on while the clock stands still.
    pub tick: bool,
}

impl Relevant {
    /// A guess: all but the score, and but what the game says to ignore.
    pub fn likely(content: &Content) -> Self {
        Self { score: false, ..Self::ignoring(content, &content.game.check_ignore) }
    }

    /// All that can matter, unless a script reads the tick.
    pub fn everything(content: &Content) -> Self {
        Self::ignoring(content, &[])
    }

    /// All that can matter, while nothing goes by the clock or looks at the camera.
    pub fn timeless(content: &Content) -> Self {
        Self { clock: false, camera: false, ..Self::everything(content) }
    }

    fn ignoring(content: &Content, names: &[String]) -> Self {
        let schema = &content.schema;
        let is_ignored = |name: &str| names.iter().any(|ignored| ignored == name);
        let mut kinds = vec![true; content.kinds.len()];
        for (_, members) in schema.selectors.iter().zip(&content.selectors).filter(|(name, _)| is_ignored(name)) {
            for &kind in members {
                kinds[kind] = false;
            }
        }
        let state_of = |layout: &Layout| layout.state.iter().map(|field| !is_ignored(&field.name)).collect();
        Self {
            kinds,
            animations: content.kinds.iter().map(|kind| kind.differs_by_frame() || content.reads_animations).collect(),
            state: schema.layouts().map(state_of).collect(),
            score: true,
            pointer: content.game.inputs.has_pointer,
            buttons: true,
            camera: !is_ignored("camera"),
            clock: true,
            tick: false,
        }
    }
}

impl World {
    /// Whether the engine's own rules would do anything else with the scene on top at another time.
    pub fn goes_by_the_clock(&self, content: &Content) -> bool {
        let is_in_interlude = self.is_in_interlude(content);
        let is_timed = |kind: usize| {
            let table = &self.tables[kind];
            let declared = &content.kinds[kind];
            let has_timed_field = [Field::Lifetime, Field::WaveAmplitude].iter().any(|&field| table.is_used(field));
            // It takes its age along into play.
            let outlasts = is_in_interlude && table.is_used(Field::Persistent);
            let is_awake = table.ids.len() > self.sleepers(kind);
            is_awake && (declared.timeline.is_some() || declared.differs_by_frame() || has_timed_field || outlasts)
        };
        (content.game.timeline.is_some() && self.depth() == 0)
            || !self.globals.flow.state.timeline.is_empty()
            || (0..self.spawners.len()).any(|spawner| self.spawner_runs(content, spawner))
            || (0..self.tables.len()).any(is_timed)
            || self.has_tasks_awake()
    }
}
