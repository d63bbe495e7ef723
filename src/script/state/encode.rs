//! Copies the strings and tables in state fields out of Lua.

use super::parked::push_base_table;
use super::slots::{layout_of, not_data};
use crate::fault::{Fault, FaultKind};
use crate::script::context::{Parking, Registry, Stack};
use crate::script::lua::Index;
use crate::script::value::unordered;
use crate::world::{Heap, HeapTable, Item, Slot, Value};
use rustc_hash::FxHashMap;

/// Decides whether a table that was made while loading can go by its path. If not, it is copied like any other.
pub type GoesByPath<'a> = &'a dyn Fn(u64) -> bool;

pub struct Encoded {
    pub heap: Heap,
    /// After each state field that brought new tables, how many there were.
    pub group_ends: Vec<usize>,
    /// A Lua list of the heap's tables, which is left on the stack.
    pub originals: Index,
}

struct Encoder<'a> {
    stack: Stack<'a>,
    goes_by_path: GoesByPath<'a>,
    /// If there is one, its tables go by their numbers.
    parking: Option<&'a Parking>,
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

/// Copies all of them.
pub fn encode(stack: Stack, goes_by_path: GoesByPath) -> Result<Encoded, Fault> {
    let mut encoder = Encoder::new(stack, goes_by_path, None)?;
    let group_ends = encoder.add_all().inspect_err(|_| stack.set_top(encoder.originals - 1))?;
    Ok(Encoded { heap: encoder.heap, group_ends, originals: encoder.originals })
}

/// As [`encode`], for a caller that needs only the heap.
pub fn copy_out(stack: Stack, goes_by_path: GoesByPath) -> Result<Heap, Fault> {
    let encoded = encode(stack, goes_by_path)?;
    stack.set_top(encoded.originals - 1);
    Ok(encoded.heap)
}

/// Copies what differs from the base. A fault may be about a table that is no longer part of the world.
pub fn encode_changes(stack: Stack, parking: &Parking) -> Result<Heap, Fault> {
    let mut encoder = Encoder::new(stack, &|_| true, Some(parking))?;
    encoder.heap.base = Some(parking.base.clone());
    encoder.heap.edits = parking.edits.borrow().clone();
    let encoded = encoder.add_all().and_then(|_| encoder.add_open_tables(parking));
    stack.set_top(encoder.originals - 1);
    encoded.map(|()| encoder.heap)
}

impl<'a> Encoder<'a> {
    fn new(stack: Stack<'a>, goes_by_path: GoesByPath<'a>, parking: Option<&'a Parking>) -> Result<Self, Fault> {
        stack.reserve(32)?;
        // The list is made only with the first table.
        stack.push_nil();
        Ok(Self {
            stack,
            goes_by_path,
            parking,
            heap: Heap::default(),
            met: FxHashMap::default(),
            originals: stack.top(),
            is_constant: Vec::new(),
            filled: 0,
        })
    }

    /// Gives the ends of the groups.
    fn add_all(&mut self) -> Result<Vec<usize>, Fault> {
        let stack = self.stack;
        let slots = stack.context().world.borrow().boxed_slots();
        let mut group_ends = Vec::new();
        for slot in slots {
            let filled_before = self.filled;
            self.add(slot).map_err(|fault| {
                // The write itself went to an ordinary table, so the field's declaration is the best place that is known.
                let place = &layout_of(stack, slot).state[slot.field].default.place;
                stack.context().sources.place(fault, place.pos, &place.path)
            })?;
            if self.filled > filled_before {
                group_ends.push(self.filled);
            }
        }
        Ok(group_ends)
    }

    fn add_open_tables(&mut self, parking: &Parking) -> Result<(), Fault> {
        for number in parking.open_numbers() {
            let table = self.read_table(push_base_table(self.stack, number), false, None)?;
            self.heap.changed.insert(number, table);
            self.stack.pop(1);
        }
        self.fill_new_tables(None)
    }

    /// Works through a list, not by recursion, so that no depth of nesting can overflow the stack.
    fn add(&mut self, slot: Slot) -> Result<(), Fault> {
        let root = self.stack.push_from(Registry::Boxed, slot.key());
        let item = self.item(root).unwrap_or(Item::Plain(Value::Nil));
        self.heap.roots.insert(slot, item);
        self.stack.set_top(root - 1);
        self.fill_new_tables(Some(slot))
    }

    fn fill_new_tables(&mut self, slot: Option<Slot>) -> Result<(), Fault> {
        while self.filled < self.heap.tables.len() {
            self.stack.get_at(self.originals, self.filled as i64 + 1);
            self.heap.tables[self.filled] = self.read_table(self.stack.top(), self.is_constant[self.filled], slot)?;
            self.filled += 1;
            self.stack.pop(1);
        }
        Ok(())
    }

    /// `slot` is the field that leads to the table, if that is known.
    fn read_table(&mut self, table: Index, is_constant: bool, slot: Option<Slot>) -> Result<HeapTable, Fault> {
        let stack = self.stack;
        let refusal = |value, key| match slot {
            Some(slot) => not_data(stack, layout_of(stack, slot), slot.field, value, key),
            None => Fault::new("state is only data").of_kind(FaultKind::NotData),
        };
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
                (None, _) => return Err(refusal(key, None)),
                _ => return Err(refusal(key + 1, Some(key))),
            }
            stack.set_top(table);
        }
        let metatable = stack.push_own_metatable(table).and_then(|metatable| self.item(metatable));
        let birth = stack.birth(table).map_or(0, |birth| birth.0);
        stack.set_top(table);
        Ok(HeapTable { birth, metatable, entries })
    }

    /// `None` if the value is not data. A table that is new joins the list of those to fill.
    #[inline]
    fn item(&mut self, index: Index) -> Option<Item> {
        match self.stack.value(index)? {
            Value::Boxed(_) => {}
            plain => return Some(Item::Plain(plain)),
        }
        if let Some(number) = self.parking.and_then(|parking| parking.number_of(self.stack, index)) {
            return Some(Item::Table(number));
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
            return Item::Text(self.heap.base_texts().len() + self.heap.texts.len() - 1);
        }
        let path = stack.constant_path(index);
        if let Some(path) = path.filter(|&path| (self.goes_by_path)(path)) {
            return Item::Constant(path);
        }
        if self.heap.tables.is_empty() {
            stack.push_table(0, 0);
            stack.replace(self.originals);
        }
        self.heap.tables.push(HeapTable::default());
        self.is_constant.push(path.is_some());
        stack.push_copy(index);
        stack.set_at(self.originals, self.heap.tables.len() as i64);
        Item::Table(self.heap.base_tables().len() + self.heap.tables.len() - 1)
    }
}
