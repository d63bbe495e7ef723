//! What the engine keeps in Lua's registry, where scripts cannot reach it.

use super::Stack;
use crate::fault::Fault;
use crate::pack::Pos;
use crate::script::lua::{self, Index};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

/// The engine's own tables.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Registry {
    /// The strings and tables in state fields, by slot.
    Boxed = lua::FIRST_HOST_SLOT,
    /// Tables that were made while loading, by their paths.
    Constants,
    /// The same the other way round.
    Paths,
    /// The functions that the prelude returned.
    Prelude,
    /// What each script returned.
    Modules,
    /// Each pack's globals.
    Globals,
    /// Keeps the names of members alive, so that their addresses stay theirs.
    Names,
    ContactMetatable,
    /// Keeps the message of the error in flight alive, for the same reason.
    Raised,
    /// The copies of state that `on_draw` sees, by their originals.
    Copies,
}

/// From here on, slots hold what scripts have declared.
pub const FIRST_FREE_SLOT: u32 = Registry::Copies as u32 + 1;

/// What is known of the values in the slots from [`FIRST_FREE_SLOT`] on.
#[derive(Default)]
pub struct Registered {
    count: Cell<u32>,
    /// Where each callback that no pack defines, such as `print`, was given to a declaration.
    pub given_at: RefCell<FxHashMap<u32, Pos>>,
    /// For the tables, which no variable need name: a path that outlasts an edit.
    pub table_paths: RefCell<FxHashMap<u32, u64>>,
}

impl Registered {
    pub fn slots(&self) -> std::ops::Range<u32> {
        FIRST_FREE_SLOT..FIRST_FREE_SLOT + self.count.get()
    }
}

impl Stack<'_> {
    pub fn make_registry_tables(self) {
        for slot in lua::FIRST_HOST_SLOT..FIRST_FREE_SLOT {
            self.push_table(0, 0);
            self.register_as(slot);
        }
    }

    /// Gives the table's index.
    #[inline]
    pub fn push_registry(self, table: Registry) -> Index {
        self.push_registered(table as u32);
        self.top()
    }

    pub fn clear(self, table: Registry) {
        self.push_table(0, 0);
        self.register_as(table as u32);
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
        let registered = &self.host().registered;
        let slot = registered.slots().end;
        registered.count.set(registered.count.get() + 1);
        self.register_as(slot);
        slot
    }

    /// The path of a table that was made while the scripts loaded.
    #[inline]
    pub fn constant_path(self, table: Index) -> Option<u64> {
        let paths = self.push_registry(Registry::Paths);
        self.push_copy(table);
        self.get(paths);
        let path = self.as_integer(-1);
        self.pop(2);
        path.map(|path| path as u64)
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
