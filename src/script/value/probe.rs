//! A *probe* is a metatable that scripts cannot see, by which the engine learns what they do to a table.
//!
//! Only a table that has no metatable of its own can have one, and it is gone as soon as a script sets one.

use super::object::PROBE_MARK;
use crate::script::context::Stack;
use crate::script::lua::Index;

impl Stack<'_> {
    /// Pushes a value's metatable and gives its index, if it has one and that is a probe or not, as is wanted.
    #[inline]
    fn push_metatable_if(self, value: Index, wants_probe: bool) -> Option<Index> {
        if !self.push_metatable(value) {
            return None;
        }
        let metatable = self.top();
        self.push_handle(PROBE_MARK);
        self.get(metatable);
        let is_wanted = self.is_nil(-1) != wants_probe;
        self.set_top(if is_wanted { metatable } else { metatable - 1 });
        is_wanted.then_some(metatable)
    }

    /// Pushes the metatable that a script gave a value, if there is one, and gives its index.
    #[inline]
    pub fn push_own_metatable(self, value: Index) -> Option<Index> {
        self.push_metatable_if(value, false)
    }

    /// Pushes a field of a value's own metatable, or nil, and gives its index. `__metatable` hides nothing from this.
    pub fn push_metafield(self, value: Index, name: &str) -> Index {
        let field = self.top() + 1;
        match self.push_own_metatable(value) {
            Some(metatable) => _ = self.push_field(metatable, name),
            None => self.push_nil(),
        }
        self.keep_top_at(field);
        field
    }

    /// Pushes a table's probe, if it has one, and gives its index.
    #[inline]
    pub fn push_probe(self, table: Index) -> Option<Index> {
        self.push_metatable_if(table, true)
    }

    /// As [`push_probe`](Self::push_probe), but makes one for a table that has no metatable.
    pub fn push_or_add_probe(self, table: Index) -> Option<Index> {
        if self.push_metatable(table) {
            self.pop(1);
            return self.push_probe(table);
        }
        let probe = self.push_table(0, 2);
        self.push_handle(PROBE_MARK);
        self.push_bool(true);
        self.set(probe);
        self.push_copy(probe);
        self.set_metatable(table);
        Some(probe)
    }

    /// Takes fields out of a table's probe.
    pub fn clear_in_probe(self, table: Index, names: &[&str]) {
        let Some(probe) = self.push_probe(table) else { return };
        for name in names {
            self.push_nil();
            self.set_field(probe, name);
        }
        self.pop(1);
    }
}
