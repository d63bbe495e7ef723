//! What the engine keeps in Lua's registry, where scripts cannot reach it.

use super::Stack;
use crate::fault::Fault;
use crate::heap::Id;
use crate::pack::Pos;
use crate::script::lua::{self, Index, Pointer, Raw};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

/// The engine's own tables.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Registry {
    /// What state fields hold that is no plain value, by slot.
    Boxed = lua::FIRST_CONTEXT_SLOT,
    /// The threads of the tasks, by their ids.
    Threads,
    /// The table that the prelude has filled.
    Prelude,
    /// What each script returned.
    Modules,
    /// The globals that each pack has set.
    Globals,
    ContactMetatable,
    /// What each pack's scripts have as `_G`. This table and those after it are in no heap.
    Environments,
    /// Keeps the names of members alive, so that their addresses stay theirs.
    Names,
    /// The values of the errors in flight.
    Raised,
    /// What each `contact` is a copy of.
    ContactTemplates,
    /// The tables and functions that translated callbacks know by numbers.
    Numbered,
    /// The threads that belong to no task.
    Spares,
}

/// From here on, slots hold what scripts have declared.
pub const FIRST_FREE_SLOT: u32 = Registry::Spares as u32 + 1;

/// What is known of the values in the slots from [`FIRST_FREE_SLOT`] on.
#[derive(Default)]
pub struct Registered {
    count: Cell<u32>,
    /// Where each callback that no pack defines, such as `print`, was given to a declaration.
    pub given_at: RefCell<FxHashMap<u32, Pos>>,
    /// What each is known by in a later version. For a table, it is where its path starts.
    pub names: RefCell<FxHashMap<u32, u64>>,
}

impl Registered {
    pub fn slots(&self) -> std::ops::Range<u32> {
        FIRST_FREE_SLOT..FIRST_FREE_SLOT + self.count.get()
    }
}

impl Stack<'_> {
    pub fn make_registry_tables(self) {
        for slot in lua::FIRST_CONTEXT_SLOT..FIRST_FREE_SLOT {
            self.push_table(0, 0);
            if slot >= Registry::Environments as u32 {
                self.make_private(-1);
            }
            self.register_as(slot);
        }
    }

    /// Keeps an object out of every heap.
    pub fn make_private(self, index: Index) {
        self.pointer(index).inspect(|object| object.set_id(Id::PRIVATE));
    }

    #[inline]
    pub fn registry_table(self, table: Registry) -> Pointer {
        let Raw::Object(table) = self.registered(table as u32) else { unreachable!("they are made with the state") };
        table
    }

    /// Gives the table's index.
    #[inline]
    pub fn push_registry(self, table: Registry) -> Index {
        self.push_registered(table as u32);
        self.top()
    }

    /// Pushes an entry of one of the engine's tables, and gives its index.
    #[inline]
    pub fn push_from(self, table: Registry, key: i64) -> Index {
        let index = self.push_registry(table);
        self.get_at(index, key);
        self.keep_top_at(index);
        index
    }

    /// Pops a value into one of the engine's tables.
    #[inline]
    pub fn store_in(self, table: Registry, key: i64) {
        let index = self.push_registry(table);
        self.push_copy(index - 1);
        self.set_at(index, key);
        self.pop(2);
    }

    /// Pops a value, keeps it for the life of the state, and gives its slot.
    pub fn register(self) -> u32 {
        let registered = &self.context().registered;
        let slot = registered.slots().end;
        registered.count.set(registered.count.get() + 1);
        self.register_as(slot);
        slot
    }

    /// Calls one of the prelude's functions with what `push_arguments` pushes, and gives the index of its result.
    pub fn call_prelude(self, name: &str, push_arguments: impl FnOnce()) -> Result<Index, Fault> {
        self.call_for_value(|| {
            let prelude = self.push_registry(Registry::Prelude);
            self.push_field(prelude, name);
            self.keep_top_at(prelude);
            push_arguments();
        })
    }
}
