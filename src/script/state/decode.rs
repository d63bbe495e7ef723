//! Makes a snapshot's strings and tables in Lua again.

use super::slots::layout_of;
use crate::fault::Fault;
use crate::script::host::{Registry, Stack};
use crate::script::lua::Index;
use crate::script::value::push_data;
use crate::world::{Heap, HeapTable, Item};

/// Lua lists of the heap's strings and tables, in its order.
struct Made {
    texts: Index,
    tables: Index,
}

impl Made {
    fn push(&self, stack: Stack, item: Item) {
        match item {
            Item::Plain(value) => stack.push_value(value),
            Item::Text(index) => stack.get_at(self.texts, index as i64 + 1),
            Item::Table(index) => stack.get_at(self.tables, index as i64 + 1),
            Item::Constant(path) => {
                // Only history from before a reload can name a table that is no more.
                if stack.is_nil(stack.push_from(Registry::Constants, path as i64)) {
                    stack.pop(1);
                    stack.push_table(0, 0);
                }
            }
            Item::Default => stack.push_nil(),
        }
    }
}

/// Replaces all that state fields hold in Lua.
pub fn decode(stack: Stack, heap: &Heap) -> Result<(), Fault> {
    stack.clear(Registry::Boxed);
    if heap.roots.is_empty() {
        return Ok(());
    }
    stack.reserve(24)?;
    let base = stack.top();
    let made = Made { texts: stack.push_table(heap.texts.len(), 0), tables: stack.push_table(heap.tables.len(), 0) };
    for (text, position) in heap.texts.iter().zip(1..) {
        stack.push_bytes(text);
        stack.set_at(made.texts, position);
    }
    // All exist before any is filled, since they may refer to each other in circles.
    let mut oldest_first: Vec<usize> = (0..heap.tables.len()).collect();
    oldest_first.sort_by_key(|&index| heap.tables[index].birth);
    for index in oldest_first {
        stack.push_table(0, 0);
        stack.set_at(made.tables, index as i64 + 1);
    }
    for (index, HeapTable { metatable, entries, .. }) in heap.tables.iter().enumerate() {
        made.push(stack, Item::Table(index));
        let table = stack.top();
        for &(key, value) in entries {
            made.push(stack, key);
            made.push(stack, value);
            stack.set(table);
        }
        if let Some(metatable) = *metatable {
            made.push(stack, metatable);
            stack.set_metatable(table);
        }
        stack.pop(1);
    }
    // Defaults make tables too, and so must come in a fixed order.
    let mut roots: Vec<_> = heap.roots.iter().collect();
    roots.sort_unstable_by_key(|(slot, _)| slot.key());
    for (&slot, &item) in roots {
        match item {
            Item::Default => push_data(stack, &layout_of(stack, slot).state[slot.field].default)?,
            _ => made.push(stack, item),
        }
        stack.store_in(Registry::Boxed, slot.key());
    }
    stack.set_top(base);
    Ok(())
}
