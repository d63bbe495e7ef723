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
    Boxed = lua::FIRST_CONTEXT_SLOT,
    /// Tables that were made while loading, by their paths.
    Constants,
    /// The same the other way round.
    Paths,
    /// The table that the prelude has filled.
    Prelude,
    /// What each script returned.
    Modules,
    /// The globals that each pack has set.
    Globals,
    /// What each pack's scripts have as `_G`.
    Environments,
    /// Keeps the names of members alive, so that their addresses stay theirs.
    Names,
    ContactMetatable,
    /// The values of the errors in flight.
    Raised,
    /// The globals and the standard libraries are empty tables, so that every write is seen. Their contents, by those.
    Behind,
    /// Lists of the tables and strings of the heap's base, in its order.
    BaseTables,
    BaseTexts,
    /// What every parked table has.
    ParkedMetatable,
    /// The names of a contact's fields, which need not be hashed again for each contact.
    ContactFields,
    /// The tables and functions that translated callbacks know by numbers.
    Numbered,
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
        for slot in lua::FIRST_CONTEXT_SLOT..FIRST_FREE_SLOT {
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

    /// Pushes what one of the engine's tables has under the value at `key`, and gives its index.
    #[inline]
    pub fn push_entry_of(self, table: Registry, key: Index) -> Index {
        let index = self.push_registry(table);
        self.push_copy(key);
        self.get(index);
        self.keep_top_at(index);
        index
    }

    /// Pops a value, keeps it for the life of the state, and gives its slot.
    pub fn register(self) -> u32 {
        let registered = &self.context().registered;
        let slot = registered.slots().end;
        registered.count.set(registered.count.get() + 1);
        self.register_as(slot);
        slot
    }

    /// The path of a table that was made while the scripts loaded.
    #[inline]
    pub fn constant_path(self, table: Index) -> Option<u64> {
        let path = self.as_integer(self.push_entry_of(Registry::Paths, table));
        self.pop(1);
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
