//! Copies the strings and tables in state fields out of Lua.

use super::slots::{layout_of, not_data};
use crate::fault::{Fault, FaultKind};
use crate::script::host::{Registry, Stack};
use crate::script::lua::Index;
use crate::script::value::unordered;
use crate::world::{Heap, HeapTable, Item, Slot, Value, World};
use rustc_hash::FxHashMap;

/// Decides whether a table that was made while loading can go by its path. If not, it is copied like any other.
pub type GoesByPath<'a> = &'a dyn Fn(u64) -> bool;

struct Encoder<'a> {
    stack: Stack<'a>,
    goes_by_path: GoesByPath<'a>,
    heap: Heap,
    /// The strings and tables that have been met, by address.
    met: FxHashMap<usize, Item>,
    /// A Lua list of the originals of the heap's tables.
    originals: Index,
    /// For each of those, whether it was made while loading. What is not data in such a table is left out.
    is_constant: Vec<bool>,
    /// How many of the heap's tables have their entries.
    filled: usize,
}

pub fn encode(stack: Stack, world: &World, goes_by_path: GoesByPath) -> Result<Heap, Fault> {
    let slots = world.boxed_slots();
    if slots.is_empty() {
        return Ok(Heap::default());
    }
    stack.reserve(24)?;
    let originals = stack.push_table(0, 0);
    let mut encoder = Encoder {
        stack,
        goes_by_path,
        heap: Heap::default(),
        met: FxHashMap::default(),
        originals,
        is_constant: Vec::new(),
        filled: 0,
    };
    let encoded = slots.into_iter().try_for_each(|slot| {
        // The write itself went to an ordinary table, so the field's declaration is the best place that is known.
        let place = &layout_of(stack, slot).state[slot.field].default.place;
        encoder.add(slot).map_err(|fault| stack.host().sources.place(fault, place.pos, &place.path))
    });
    stack.set_top(originals - 1);
    encoded.map(|()| encoder.heap)
}

impl Encoder<'_> {
    /// Works through a list, not by recursion, so that no depth of nesting can overflow the stack.
    fn add(&mut self, slot: Slot) -> Result<(), Fault> {
        let root = self.stack.push_from(Registry::Boxed, slot.key());
        let item = self.item(root).unwrap_or(Item::Plain(Value::Nil));
        self.heap.roots.insert(slot, item);
        while self.filled < self.heap.tables.len() {
            self.fill_next(slot)?;
        }
        self.stack.set_top(root - 1);
        Ok(())
    }

    fn fill_next(&mut self, slot: Slot) -> Result<(), Fault> {
        let stack = self.stack;
        stack.get_at(self.originals, self.filled as i64 + 1);
        let table = stack.top();
        let is_constant = self.is_constant[self.filled];
        let keys = stack.sorted_keys(table)?;
        if !keys.is_complete && !is_constant {
            return Err(unordered().of_kind(FaultKind::NotData));
        }
        let mut entries = Vec::with_capacity(keys.list.len());
        for key in &keys.list {
            let key = key.push_entry(stack, table);
            match (self.item(key), self.item(key + 1)) {
                (Some(key), Some(value)) => entries.push((key, value)),
                _ if is_constant => {}
                (None, _) => return Err(not_data(stack, layout_of(stack, slot), slot.field, key, None)),
                _ => return Err(not_data(stack, layout_of(stack, slot), slot.field, key + 1, Some(key))),
            }
            stack.set_top(table);
        }
        let metatable = stack.push_own_metatable(table).and_then(|metatable| self.item(metatable));
        let birth = stack.birth(table).map_or(0, |birth| birth.0);
        self.heap.tables[self.filled] = HeapTable { birth, metatable, entries };
        self.filled += 1;
        stack.set_top(table - 1);
        Ok(())
    }

    /// `None` if the value is not data. A table that is new joins the list of those to fill.
    #[inline]
    fn item(&mut self, index: Index) -> Option<Item> {
        match self.stack.value(index)? {
            Value::Boxed => {}
            plain => return Some(Item::Plain(plain)),
        }
        let address = self.stack.address(index);
        if let Some(&item) = self.met.get(&address) {
            return Some(item);
        }
        let item = self.new_item(index);
        self.met.insert(address, item);
        Some(item)
    }

    fn new_item(&mut self, index: Index) -> Item {
        let stack = self.stack;
        if let Some(text) = stack.text(index) {
            self.heap.texts.push(text.to_vec());
            return Item::Text(self.heap.texts.len() - 1);
        }
        let path = stack.constant_path(index);
        if let Some(path) = path.filter(|&path| (self.goes_by_path)(path)) {
            return Item::Constant(path);
        }
        self.heap.tables.push(HeapTable::default());
        self.is_constant.push(path.is_some());
        stack.push_copy(index);
        stack.set_at(self.originals, self.heap.tables.len() as i64);
        Item::Table(self.heap.tables.len() - 1)
    }
}
