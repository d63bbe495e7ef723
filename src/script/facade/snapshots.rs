//! The part of the world that lives in Lua: copying it out and back, and keeping it in step with the rest.

use super::Script;
use crate::fault::Fault;
use crate::script::context::{Registry, Stream};
use crate::script::state;
use crate::world::Heap;

impl Script {
    /// The strings and tables in the world's state. Tables that were made while loading go by their paths.
    pub fn heap(&self) -> Result<Heap, Fault> {
        state::capture(self.stack())
    }

    pub fn never_park(&self) {
        self.context().copy_costs.never_parks.set(true);
    }

    /// How large that was the last time.
    pub fn last_heap_bytes(&self) -> usize {
        self.context().copy_costs.last_size.get()
    }

    /// As [`heap`](Self::heap), but with copies of the tables that a newer version of the scripts does not make.
    pub fn heap_for(&self, heir: &Self) -> Result<Heap, Fault> {
        let heir = heir.stack();
        let heir_has = |path: u64| {
            let is_there = heir.is_table(heir.push_from(Registry::Constants, path as i64));
            heir.pop(1);
            is_there
        };
        state::copy_out(self.stack(), &heir_has)
    }

    /// As [`heap`](Self::heap), with copies of all tables, for showing.
    pub fn readable_heap(&self) -> Result<Heap, Fault> {
        state::copy_out(self.stack(), &|_| false)
    }

    /// Goes with putting another world in place.
    pub fn restore_heap(&self, heap: &Heap) -> Result<(), Fault> {
        self.stack().set_top(0);
        self.use_stream(Stream::World);
        state::decode(self.stack(), heap)
    }

    /// Drops the rows of removed entities, and what they kept in Lua.
    pub fn drop_removed(&self) {
        let stack = self.stack();
        self.context().world.borrow_mut().end_tick(|slot| {
            stack.push_nil();
            stack.store_in(Registry::Boxed, slot.key());
        });
    }

    /// Fails if a table in `state` holds something that is not data. Large state is not searched on every tick.
    pub fn audit_state(&self) -> Result<(), Fault> {
        let world = &self.context().world;
        let tick = world.borrow().globals.tick;
        if tick >= world.borrow().globals.next_audit {
            let interval = state::audit(self.stack())?;
            world.borrow_mut().globals.next_audit = tick.saturating_add(interval);
        }
        Ok(())
    }
}
