//! Makes a snapshot's strings and tables in Lua again.

use super::parked::{adopt_base, drop_base, empty, push_base_item, push_base_table, unseen};
use super::slots::layout_of;
use crate::fault::Fault;
use crate::script::context::{Parking, Registry, Stack, Standing};
use crate::script::lua::Index;
use crate::script::value::push_data;
use crate::world::{Heap, HeapTable, Item};
use std::sync::Arc;

/// Lua lists of the heap's own strings and tables, in its order.
struct Made<'a> {
    stack: Stack<'a>,
    heap: &'a Heap,
    texts: Index,
    tables: Index,
}

impl Made<'_> {
    fn push(&self, item: Item) {
        let [base_texts, base_tables] = [self.heap.base_texts().len(), self.heap.base_tables().len()];
        match item {
            Item::Text(number) if number >= base_texts => {
                self.stack.get_at(self.texts, (number - base_texts) as i64 + 1)
            }
            Item::Table(number) if number >= base_tables => {
                self.stack.get_at(self.tables, (number - base_tables) as i64 + 1);
            }
            _ => push_base_item(self.stack, item),
        }
    }

    /// The table with this number must be empty.
    fn fill(&self, number: usize, HeapTable { metatable, entries, .. }: &HeapTable) {
        let stack = self.stack;
        self.push(Item::Table(number));
        let table = stack.top();
        for &(key, value) in entries {
            self.push(key);
            self.push(value);
            stack.set(table);
        }
        if let Some(metatable) = *metatable {
            self.push(metatable);
            stack.set_metatable(table);
        }
        stack.pop(1);
    }

    /// Touches only the tables that are open now, or that the heap has changes for.
    fn reset_base(&self, parking: &Parking) {
        let stack = self.stack;
        parking.edits.borrow_mut().clone_from(&self.heap.edits);
        let mut numbers = parking.open.borrow().clone();
        numbers.extend(self.heap.changed.keys());
        for number in numbers {
            if parking.tables[number].can_be_parked && !self.heap.changed.contains_key(&number) {
                parking.park(stack, number);
                continue;
            }
            parking.tables[number].standing.set(Standing::Open);
            parking.open.borrow_mut().insert(number);
            parking.forget_edits(number);
            empty(stack, push_base_table(stack, number));
            stack.pop(1);
            self.fill(number, &self.heap.table(number));
        }
    }
}

pub fn push_constant(stack: Stack, path: u64) {
    // Only history from before a reload can name a table that is no more.
    if stack.is_nil(stack.push_from(Registry::Constants, path as i64)) {
        stack.pop(1);
        stack.push_table(0, 0);
    }
}

/// Pushes a list of them, and gives its index.
pub fn push_texts(stack: Stack, texts: &[Vec<u8>]) -> Index {
    let list = stack.push_table(texts.len(), 0);
    for (text, position) in texts.iter().zip(1..) {
        stack.push_bytes(text);
        stack.set_at(list, position);
    }
    list
}

/// The same, with an empty table for each. All exist before any is filled, since they may refer to each other in circles.
fn push_empty_tables(stack: Stack, tables: &[HeapTable]) -> Index {
    let list = stack.push_table(tables.len(), 0);
    let mut oldest_first: Vec<usize> = (0..tables.len()).collect();
    oldest_first.sort_by_key(|&index| tables[index].birth);
    for index in oldest_first {
        stack.push_table(0, 0);
        stack.set_at(list, index as i64 + 1);
    }
    list
}

/// Makes the heap's base the one that is parked.
fn change_base(stack: Stack, heap: &Heap) {
    let current = stack.context().parking.borrow().as_ref().map(|parking| Arc::as_ptr(&parking.base));
    if current == heap.base.as_ref().map(Arc::as_ptr) {
        return;
    }
    drop_base(stack);
    if let Some(base) = &heap.base {
        push_texts(stack, &base.texts);
        stack.register_as(Registry::BaseTexts as u32);
        push_empty_tables(stack, &base.tables);
        stack.register_as(Registry::BaseTables as u32);
        adopt_base(stack, heap);
    }
}

/// Replaces all that state fields hold in Lua.
pub fn decode(stack: Stack, heap: &Heap) -> Result<(), Fault> {
    stack.clear(Registry::Boxed);
    stack.reserve(32)?;
    change_base(stack, heap);
    if heap.roots.is_empty() && heap.base.is_none() {
        return Ok(());
    }
    let top = stack.top();
    let decoded = unseen(stack, || decode_on_its_base(stack, heap));
    stack.set_top(top);
    decoded
}

fn decode_on_its_base(stack: Stack, heap: &Heap) -> Result<(), Fault> {
    let made =
        Made { stack, heap, texts: push_texts(stack, &heap.texts), tables: push_empty_tables(stack, &heap.tables) };
    if let Some(parking) = &*stack.context().parking.borrow() {
        made.reset_base(parking);
    }
    for (number, table) in (heap.base_tables().len()..).zip(&heap.tables) {
        made.fill(number, table);
    }
    // Defaults make tables too, and so must come in a fixed order.
    let mut roots: Vec<_> = heap.roots.iter().collect();
    roots.sort_unstable_by_key(|(slot, _)| slot.key());
    for (&slot, &item) in roots {
        match item {
            Item::Default => push_data(stack, &layout_of(stack, slot).state[slot.field].default)?,
            _ => made.push(item),
        }
        stack.store_in(Registry::Boxed, slot.key());
    }
    Ok(())
}
