//! A copy of a whole world, with all that lives in Lua.

use crate::content::Schema;
use crate::heap::{Heap, Program};
use crate::world::{Passage, Slot, World};
use std::sync::Arc;

/// A whole world at one tick.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub(crate) world: World,
    pub(crate) heap: Heap,
    /// The state fields that the heap lacks, since they are to get a fresh copy of their declared default.
    pub(crate) at_defaults: Vec<Slot>,
}

/// A fade or a slide that is under way.
#[derive(Clone)]
pub struct Transition {
    pub passage: Passage,
    pub began: u32,
    /// The world that was left. A reload drops it.
    pub from: Option<Arc<Snapshot>>,
}

impl Transition {
    /// From 0 to 1, for the frame that lies `blend` of the way to `tick`.
    pub fn share(&self, tick: u32, blend: f64) -> f64 {
        ((f64::from(tick - self.began) - 1.0 + blend) / f64::from(self.passage.ticks)).clamp(0.0, 1.0)
    }

    pub(in crate::world) fn bytes(&self) -> usize {
        self.from.as_ref().map_or(0, |from| from.world.bytes())
    }
}

impl Snapshot {
    /// An empty world, with its `state` as declared and its scripts as they have loaded.
    pub(crate) fn at_the_start(schema: &Arc<Schema>, program: &Arc<Program>, seed: u64) -> Self {
        let world = World::new(schema, seed);
        Self { at_defaults: world.boxed_slots(), heap: Heap::before_play(program), world }
    }

    pub fn tick(&self) -> u32 {
        self.world.globals.tick
    }

    /// See [`Game::played`](crate::runtime::Game::played).
    pub(crate) fn played(&self) -> u32 {
        self.world.overrides.check_state.played
    }

    /// About how much memory the snapshot holds.
    pub fn bytes(&self) -> usize {
        self.bytes_beside(None)
    }

    /// The same without what it shares with another, or else with the scripts as they have loaded.
    pub(crate) fn bytes_beside(&self, other: Option<&Self>) -> usize {
        let heap = &self.heap;
        let since_load = || heap.bytes_beside(&Heap::before_play(heap.program()));
        let own = match other.map(|other| &other.heap) {
            Some(other) if Arc::ptr_eq(other.program(), heap.program()) => heap.bytes_beside(other),
            // Each version of the scripts is held for as long as a copy of its world is.
            Some(_) => since_load() + heap.bytes_of_program(),
            None => since_load(),
        };
        self.world.bytes() + own
    }
}
