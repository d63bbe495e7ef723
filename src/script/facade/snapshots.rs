//! The part of the world that lives in Lua: copying it out and back, and keeping it in step with the rest.

use super::Script;
use crate::fault::Fault;
use crate::heap::{Heap, Program};
use crate::script::context::{Registry, Stream};
use crate::script::{mirror, state};
use crate::world::Snapshot;
use std::sync::Arc;

impl Script {
    pub fn heap(&self) -> Heap {
        mirror::capture(self.stack())
    }

    /// About how much memory the heap held when it was last read.
    pub fn last_heap_bytes(&self) -> usize {
        self.context().heap.borrow().bytes_of_play()
    }

    /// What this version of the scripts is once it has loaded.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Goes with putting the snapshot's world in place.
    pub fn restore_heap(&self, snapshot: &Snapshot) -> Result<(), Fault> {
        let stack = self.stack();
        stack.set_top(0);
        self.use_stream(Stream::World);
        mirror::restore(stack, &snapshot.heap);
        snapshot.at_defaults.iter().try_for_each(|&slot| state::box_default(stack, slot))
    }

    /// Drops the rows of removed entities and the tasks that have ended, with what they kept in Lua.
    pub fn drop_removed(&self) {
        let stack = self.stack();
        let forget = |table: Registry, key: i64| {
            stack.push_nil();
            stack.store_in(table, key);
        };
        let mut world = self.context().world.borrow_mut();
        world.end_tick(|slot| forget(Registry::Boxed, slot.key()));
        world.tasks.drop_ended(|id| forget(Registry::Threads, id as i64));
    }
}
