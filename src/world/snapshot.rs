//! A copy of a whole world, with the strings and tables of its state fields copied out of Lua.

use super::{Handle, Slot, Value, World};
use crate::content::{Data, DataValue, Key, Schema};
use crate::digest::Digest;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A value in a [`Heap`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item {
    /// Never [`Value::Boxed`].
    Plain(Value),
    Text(usize),
    Table(usize),
    /// A table that was made while the scripts loaded, by the hash of the names that lead to it.
    Constant(u64),
    /// A fresh copy of the field's declared default.
    Default,
}

#[derive(Clone, Default)]
pub struct HeapTable {
    /// Greater for a table that was made later. That is their order as keys, so they are made again in it.
    pub birth: u64,
    pub metatable: Option<Item>,
    /// Sorted by key.
    pub entries: Vec<(Item, Item)>,
}

/// The strings and tables of a world's state fields.
#[derive(Clone, Default)]
pub struct Heap {
    /// What each [`Value::Boxed`] stands for.
    pub roots: FxHashMap<Slot, Item>,
    pub texts: Vec<Vec<u8>>,
    pub tables: Vec<HeapTable>,
}

/// A whole world at one tick.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub(crate) world: World,
    pub(crate) heap: Heap,
}

impl Snapshot {
    /// An empty world, with its `state` as declared.
    pub(crate) fn at_the_start(schema: &Arc<Schema>, seed: u64) -> Self {
        let world = World::new(schema, seed);
        let roots = world.boxed_slots().into_iter().map(|slot| (slot, Item::Default)).collect();
        Self { world, heap: Heap { roots, ..Heap::default() } }
    }

    pub fn tick(&self) -> u32 {
        self.world.globals.tick
    }

    /// About how much memory the snapshot holds.
    pub fn bytes(&self) -> usize {
        self.world.bytes() + self.heap_bytes()
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let Heap { roots, texts, tables } = &self.heap;
        let texts = texts.iter().map(|text| 32 + text.len());
        let tables = tables.iter().map(|table| 64 + size_of_val(&table.entries[..]));
        48 * roots.len() + texts.chain(tables).sum::<usize>()
    }
}

impl Heap {
    /// Whether an item is what a declaration wrote.
    pub(super) fn equals(&self, item: Item, data: &Data) -> bool {
        match (item, &data.value) {
            (Item::Plain(value), _) => value == Value::of_data(data),
            (Item::Text(index), DataValue::Text(text)) => self.texts[index] == text.as_bytes(),
            (Item::Table(index), DataValue::Table(table)) => {
                let entries = &self.tables[index].entries;
                let declared = |key: Item| match key {
                    Item::Plain(Value::Int(at)) => {
                        table.list.get((at as usize).wrapping_sub(1)).or(table.keys.get(&Key::Int(at)))
                    }
                    Item::Text(index) => table.get(str::from_utf8(&self.texts[index]).ok()?),
                    _ => None,
                };
                entries.len() == table.list.len() + table.keys.len()
                    && entries.iter().all(|&(key, value)| declared(key).is_some_and(|data| self.equals(value, data)))
            }
            _ => false,
        }
    }

    pub(super) fn change_handles(&mut self, change: impl Fn(Handle) -> Handle) {
        for item in self.tables.iter_mut().flat_map(|table| &mut table.entries).flat_map(|(key, value)| [key, value]) {
            if let Item::Plain(Value::Entity(handle)) = item {
                *handle = change(*handle);
            }
        }
    }
}

/// Hashes items by content and by how they share tables, but not by where they are stored.
pub(super) struct HeapHasher<'a> {
    heap: &'a Heap,
    /// The tables that have been met, each with its place in the order of meeting.
    numbers: FxHashMap<usize, u64>,
    text_hashes: FxHashMap<usize, u64>,
}

impl<'a> HeapHasher<'a> {
    pub fn new(heap: &'a Heap) -> Self {
        Self { heap, numbers: FxHashMap::default(), text_hashes: FxHashMap::default() }
    }

    /// Adds all that can be reached from a slot to `digest`.
    pub fn add(&mut self, slot: Slot, digest: &mut Digest, add_plain: impl Fn(Value, &mut Digest)) {
        let heap = self.heap;
        let mut pending: Vec<Item> = heap.roots.get(&slot).copied().into_iter().collect();
        while let Some(item) = pending.pop() {
            match item {
                Item::Plain(value) => add_plain(value, digest),
                Item::Text(index) => {
                    digest.word(*self.text_hashes.entry(index).or_insert_with(|| Digest::of(1, &heap.texts[index])));
                }
                Item::Constant(path) => digest.word(path),
                Item::Default => {}
                Item::Table(index) => {
                    let next_number = self.numbers.len() as u64;
                    let number = *self.numbers.entry(index).or_insert(next_number);
                    digest.word(!number);
                    if number == next_number {
                        let table = &heap.tables[index];
                        digest.word(table.entries.len() as u64);
                        pending.extend(table.entries.iter().flat_map(|&(key, value)| [key, value]));
                        pending.extend(table.metatable);
                    }
                }
            }
        }
    }
}
