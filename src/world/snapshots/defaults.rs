//! Tells whether what a state field holds in Lua is still its default.

use crate::heap::{Heap, Item, LOADED};
use crate::values::{Data, DataTable, DataValue, Key};

pub fn is_as_declared(heap: &Heap, item: Item, declared: &Data) -> bool {
    match (item, &declared.value) {
        (Item::Bool(flag), DataValue::Bool(other)) => flag == *other,
        (Item::Int(number), DataValue::Int(other)) => number == *other,
        (Item::Float(number), DataValue::Float(other)) => number == *other,
        (Item::Text(id, _), DataValue::Text(text)) => heap.text(id) == text.as_bytes(),
        (_, DataValue::Function(callback)) => heap.program().callbacks.get(&callback.slot) == Some(&item),
        // Each entity gets a copy of a default, so a table that has loaded is none.
        (Item::Object(id), DataValue::Table(table)) if id.part() != LOADED => has_entries(heap, item, table),
        _ => false,
    }
}

fn has_entries(heap: &Heap, item: Item, declared: &DataTable) -> bool {
    let Some(table) = heap.table(item) else { return false };
    let listed = (1..).map(Item::Int).zip(&declared.list);
    let keyed = declared.keys.iter().map(|(key, data)| match key {
        Key::Int(number) => (Item::Int(*number), data),
        Key::Text(name) => (Item::name(name), data),
    });
    table.entries.len() == declared.list.len() + declared.keys.len()
        && listed.chain(keyed).all(|(key, data)| is_as_declared(heap, table.get(key), data))
}
