//! The strings and tables in state fields, copied out of Lua; and with them, a whole snapshot.

use super::{Handle, Slot, Value, World};
use crate::content::{self, Data, Key};
use crate::digest::Digest;
use rustc_hash::FxHashMap;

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
    pub metatable: Option<Item>,
    /// Sorted by key.
    pub entries: Vec<(Item, Item)>,
}

#[derive(Clone, Default)]
pub struct Heap {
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
    pub fn tick(&self) -> u32 {
        self.world.globals.tick
    }

    /// About how much memory it holds.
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
            (Item::Plain(value), _) => value == Value::of_default(data),
            (Item::Text(index), content::Value::Text(text)) => self.texts[index] == text.as_bytes(),
            (Item::Table(index), content::Value::Table(table)) => {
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

    pub(super) fn for_each_handle(&mut self, change: impl Fn(Handle) -> Handle) {
        for item in self.tables.iter_mut().flat_map(|table| &mut table.entries).flat_map(|(key, value)| [key, value]) {
            if let Item::Plain(Value::Entity(handle)) = item {
                *handle = change(*handle);
            }
        }
    }
}

/// Hashes items by content and by how they share tables, but not by where they are stored.
pub(super) struct Walk<'a> {
    heap: &'a Heap,
    numbers: FxHashMap<usize, u64>,
    texts: FxHashMap<usize, u64>,
}

impl<'a> Walk<'a> {
    pub fn new(heap: &'a Heap) -> Self {
        Self { heap, numbers: FxHashMap::default(), texts: FxHashMap::default() }
    }

    pub fn hash(&mut self, slot: Slot, digest: &mut Digest, plain: &impl Fn(Value, &mut Digest)) {
        let mut pending: Vec<Item> = self.heap.roots.get(&slot).copied().into_iter().collect();
        while let Some(item) = pending.pop() {
            match item {
                Item::Plain(value) => plain(value, digest),
                Item::Text(index) => {
                    digest.word(*self.texts.entry(index).or_insert_with(|| Digest::of(1, &self.heap.texts[index])))
                }
                Item::Constant(path) => digest.word(path),
                Item::Default => {}
                Item::Table(index) => {
                    let (fresh, table) = (self.numbers.len() as u64, &self.heap.tables[index]);
                    let number = *self.numbers.entry(index).or_insert(fresh);
                    digest.word(!number);
                    if number == fresh {
                        digest.word(table.entries.len() as u64);
                        pending
                            .extend(table.entries.iter().flat_map(|&(key, value)| [key, value]).chain(table.metatable));
                    }
                }
            }
        }
    }
}
