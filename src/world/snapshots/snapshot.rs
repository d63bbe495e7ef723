//! A copy of a whole world, with the strings and tables of its state fields copied out of Lua.

use crate::content::Schema;
use crate::world::{Heap, Item, World};
use std::sync::Arc;

/// A whole world at one tick.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub(crate) world: World,
    pub(crate) heap: Heap,
}

impl Snapshot {
    /// An empty world, with its `state` as declared.
    pub(crate) fn at_the_start(schema: &Arc<Schema>, seed: u64) -> Self {
        let world = World::new(schema, seed);
        let roots = world.boxed_slots().into_iter().map(|slot| (slot, Item::Default)).collect();
        Self { world, heap: Heap { roots, ..Heap::default() } }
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
        self.own_bytes() + self.heap.base_bytes()
    }

    /// The same without what it may share with other snapshots.
    pub(crate) fn own_bytes(&self) -> usize {
        self.world.bytes() + self.heap.own_bytes()
    }
}
