//! Copies the strings and tables in state fields out of Lua, and back in.

use super::handles::Target;
use super::host::Shelf;
use super::keys::{constant_path, sorted_keys, unordered};
use super::vm::{Stack, Type};
use super::{data, fields};
use crate::content::{Layout, Scalar};
use crate::fault::{Fault, shorten};
use crate::world::{Handle, Heap, HeapTable, Item, Slot, Value, World};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::ffi::c_int;

/// A value that a state field holds without Lua's help.
#[inline(always)]
pub fn plain_value(stack: Stack, index: c_int) -> Option<Value> {
    match stack.scalar(index) {
        Scalar::Int(number) => Some(Value::Int(number)),
        Scalar::Float(number) => Some(Value::Float(number)),
        Scalar::Bool(flag) => Some(Value::Bool(flag)),
        Scalar::Nil => Some(Value::Nil),
        _ => {
            if let Target::Entity(handle) = Target::at(stack, index) {
                Some(Value::Entity(handle))
            } else {
                None
            }
        }
    }
}

fn layout<'a>(stack: Stack<'a>, owner: Handle) -> &'a Layout {
    let schema = &stack.host().content().schema;
    if owner == Handle::WORLD { &schema.game } else { &schema.kinds[owner.kind()] }
}

/// The error for something that is not data, stored in a field or under `key` somewhere inside it.
#[cold]
pub fn not_data(stack: Stack, slot: Slot, value: c_int, key: Option<Scalar>) -> Fault {
    let layout = layout(stack, slot.owner);
    let under =
        key.map(|key| format!(" (under `{}`)", key.text("").map_or_else(|_| key.describe(), |key| shorten(key, 60))));
    let (name, what) = (&layout.state[slot.field].name, stack.scalar(value).describe());
    Fault::new(format!(
        "`{name}` of `{}` cannot hold {what}{}: state is only data",
        layout.name,
        under.unwrap_or_default()
    ))
    .with_help(
        (stack.type_of(value) == Type::Function)
            .then(|| "store a name, and look the function up in a table that is made while the file loads".to_owned()),
    )
}

/// Decides whether a table that was made while loading can go by its path.
pub type IsKept<'a> = &'a dyn Fn(u64) -> bool;

struct Encoder<'a> {
    stack: Stack<'a>,
    is_kept: IsKept<'a>,
    heap: Heap,
    /// Strings and tables that have been met, by address.
    met: FxHashMap<usize, Item>,
    /// A Lua list of the tables that have been met, and for each whether it stands in for a constant.
    list: c_int,
    was_constant: Vec<bool>,
    filled: usize,
}

impl<'a> Encoder<'a> {
    fn new(stack: Stack<'a>, is_kept: IsKept<'a>) -> Result<Self, Fault> {
        stack.reserve(24)?;
        let list = stack.push_table(0, 0);
        Ok(Self {
            stack,
            is_kept,
            heap: Heap::default(),
            met: FxHashMap::default(),
            list,
            was_constant: Vec::new(),
            filled: 0,
        })
    }

    fn item(&mut self, index: c_int) -> Option<Item> {
        let (stack, kind) = (self.stack, self.stack.type_of(index));
        if !matches!(kind, Type::Text | Type::Table) {
            return plain_value(stack, index).map(Item::Plain);
        }
        if let Some(&item) = self.met.get(&stack.address(index)) {
            return Some(item);
        }
        let path = if kind == Type::Table { constant_path(stack, index) } else { None };
        let item = if kind == Type::Text {
            self.heap.texts.push(stack.bytes(index)?.to_vec());
            Item::Text(self.heap.texts.len() - 1)
        } else if let Some(path) = path.filter(|&path| (self.is_kept)(path)) {
            Item::Constant(path)
        } else {
            self.heap.tables.push(HeapTable::default());
            self.was_constant.push(path.is_some());
            stack.push_copy(index);
            stack.set_at(self.list, self.heap.tables.len() as i64);
            Item::Table(self.heap.tables.len() - 1)
        };
        // A long string that was pushed as a key is a passing copy, whose address must not be used again.
        if self.heap.texts.last().is_some_and(|text| kind == Type::Text && text.len() > 40) {
            stack.push_copy(index);
            stack.set_at(self.list, -(self.heap.texts.len() as i64));
        }
        self.met.insert(stack.address(index), item);
        Some(item)
    }

    /// Works through a list, not by recursion, so that no depth of nesting can overflow the stack.
    fn add(&mut self, slot: Slot) -> Result<(), Fault> {
        let (stack, base) = (self.stack, self.stack.top());
        stack.push_from(Shelf::Boxed, slot.key());
        let root = self.item(stack.top()).unwrap_or(Item::Plain(Value::Nil));
        self.heap.roots.insert(slot, root);
        while self.filled < self.heap.tables.len() {
            stack.get_at(self.list, self.filled as i64 + 1);
            let (table, lenient) = (stack.top(), self.was_constant[self.filled]);
            let (keys, complete) = sorted_keys(stack, table)?;
            if !complete && !lenient {
                return Err(unordered());
            }
            let mut entries = Vec::with_capacity(keys.len());
            for key in keys {
                key.push(stack);
                stack.push_copy(table + 1);
                stack.get(table);
                match (self.item(table + 1), self.item(table + 2)) {
                    (Some(key), Some(value)) => entries.push((key, value)),
                    _ if lenient => {}
                    (None, _) => return Err(not_data(stack, slot, table + 1, None)),
                    _ => return Err(not_data(stack, slot, table + 2, Some(stack.scalar(table + 1)))),
                }
                stack.set_top(table);
            }
            let metatable = stack.push_metatable(table).then(|| self.item(table + 1)).flatten();
            self.heap.tables[self.filled] = HeapTable { metatable, entries };
            self.filled += 1;
            stack.set_top(table - 1);
        }
        stack.set_top(base);
        Ok(())
    }
}

pub fn encode(stack: Stack, world: &World, is_kept: IsKept) -> Result<Heap, Fault> {
    let mut slots = Vec::new();
    world.boxed(|slot| slots.push(slot));
    if slots.is_empty() {
        return Ok(Heap::default());
    }
    let (base, mut encoder) = (stack.top(), Encoder::new(stack, is_kept)?);
    let encoded = slots.into_iter().try_for_each(|slot| {
        // The write itself went to an ordinary table, so the field's declaration is the best place that is known.
        let place = &layout(stack, slot.owner).state[slot.field].default.place;
        encoder.add(slot).map_err(|fault| stack.host().sources.place(fault, place.pos, &place.path))
    });
    stack.set_top(base);
    encoded.map(|()| encoder.heap)
}

/// Makes the heap's tables in Lua, and stores each root in its slot.
pub fn decode(stack: Stack, heap: &Heap) -> Result<(), Fault> {
    stack.reserve(24)?;
    let base = stack.top();
    let (texts, tables) = (stack.push_table(heap.texts.len(), 0), stack.push_table(heap.tables.len(), 0));
    for (text, index) in heap.texts.iter().zip(1..) {
        stack.push_bytes(text);
        stack.set_at(texts, index);
    }
    for index in 1..=heap.tables.len() {
        stack.push_table(0, 0);
        stack.set_at(tables, index as i64);
    }
    let push = |item: Item| match item {
        Item::Plain(value) => fields::push_value(stack, value),
        Item::Text(index) => stack.get_at(texts, index as i64 + 1),
        Item::Table(index) => stack.get_at(tables, index as i64 + 1),
        Item::Constant(path) => {
            stack.push_from(Shelf::Constants, path as i64);
            // Only history from before a reload can name a table that is no more.
            if stack.type_of(-1) == Type::Nil {
                stack.pop(1);
                stack.push_table(0, 0);
            }
        }
        Item::Default => stack.push(Scalar::Nil),
    };
    for (index, HeapTable { metatable, entries }) in heap.tables.iter().enumerate() {
        push(Item::Table(index));
        for &(key, value) in entries {
            push(key);
            push(value);
            stack.set(tables + 1);
        }
        if let Some(metatable) = *metatable {
            push(metatable);
            stack.set_metatable(tables + 1);
        }
        stack.set_top(tables);
    }
    for (slot, &item) in &heap.roots {
        match item {
            Item::Default => data::push(stack, &layout(stack, slot.owner).state[slot.field].default)?,
            _ => push(item),
        }
        stack.shelve(Shelf::Boxed, slot.key());
    }
    stack.set_top(base);
    Ok(())
}

/// `on_draw` gets copies of tables, so whatever it does to them, the world is as it was. Each table is copied once
/// for the whole frame, so what is shared stays shared.
pub fn push_copy_for_drawing(stack: Stack, slot: Slot) -> Result<(), Fault> {
    stack.reserve(24)?;
    let copies = stack.push_shelf(Shelf::Copies);
    // The list part of the shelf holds the tables whose copies are still empty.
    let waiting = Cell::new(0);
    let push_copy_of = |value: c_int| {
        stack.push_copy(value);
        if stack.type_of(value) != Type::Table || constant_path(stack, value).is_some() {
            return;
        }
        stack.get(copies);
        if stack.type_of(-1) == Type::Nil {
            stack.pop(1);
            let copy = stack.push_table(0, 0);
            [value, value, copy].into_iter().for_each(|index| stack.push_copy(index));
            stack.set(copies);
            waiting.set(waiting.get() + 1);
            stack.set_at(copies, waiting.get());
        }
    };
    stack.push_from(Shelf::Boxed, slot.key());
    push_copy_of(copies + 1);
    let (table, copy) = (copies + 3, copies + 4);
    while waiting.get() > 0 {
        stack.check()?;
        stack.get_at(copies, waiting.replace(waiting.get() - 1));
        push_copy_of(table);
        stack.each(table, |key| {
            [key, key + 1].into_iter().for_each(push_copy_of);
            stack.set(copy);
            Ok(())
        })?;
        if stack.push_metatable(table) {
            push_copy_of(copy + 1);
            stack.set_metatable(copy);
        }
        stack.set_top(table - 1);
    }
    stack.keep_top_at(copies);
    Ok(())
}
