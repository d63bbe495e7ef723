//! The strings and tables of a world's state fields, copied out of Lua.
//!
//! Large tables that hardly change lie in a [`HeapBase`], which many heaps share. Each heap holds only how it differs.

use crate::values::{Data, DataValue, Key};
use crate::world::{Handle, Slot, Value};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A value in a [`Heap`]. The numbers of texts and tables count those of the base first.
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

impl HeapTable {
    /// Its keys and values, and then its metatable.
    pub fn items(&self) -> impl Iterator<Item = Item> {
        self.entries.iter().flat_map(|&(key, value)| [key, value]).chain(self.metatable)
    }
}

/// The tables that were first met under one state field. They refer to no later group.
pub struct BaseGroup {
    pub tables: Range<usize>,
    pub refers_to_earlier: bool,
}

/// All strings and tables as they were at one moment.
pub struct HeapBase {
    /// No other base has the same.
    pub(in crate::world) id: u64,
    pub texts: Vec<Vec<u8>>,
    pub tables: Vec<HeapTable>,
    pub(in crate::world) groups: Vec<BaseGroup>,
    /// All that its tables refer to.
    pub(in crate::world) entities: Vec<Handle>,
    pub bytes: usize,
}

impl HeapBase {
    pub fn group_of(&self, table: usize) -> usize {
        self.groups.partition_point(|group| group.tables.end <= table)
    }
}

/// New plain values in the base's tables, by the number of the table and the place of the entry.
pub type HeapEdits = BTreeMap<(usize, usize), Value>;

#[derive(Clone, Default)]
pub struct Heap {
    /// What each [`Value::Boxed`] stands for.
    pub roots: FxHashMap<Slot, Item>,
    pub texts: Vec<Vec<u8>>,
    pub tables: Vec<HeapTable>,
    pub base: Option<Arc<HeapBase>>,
    pub edits: HeapEdits,
    /// The base's tables that differ by more than edits, by their numbers.
    pub changed: BTreeMap<usize, HeapTable>,
}

impl Heap {
    pub fn base_texts(&self) -> &[Vec<u8>] {
        self.base.as_ref().map_or(&[], |base| &base.texts)
    }

    pub fn base_tables(&self) -> &[HeapTable] {
        self.base.as_ref().map_or(&[], |base| &base.tables)
    }

    pub fn text(&self, number: usize) -> &[u8] {
        let of_base = self.base_texts();
        of_base.get(number).unwrap_or_else(|| &self.texts[number - of_base.len()])
    }

    pub fn table(&self, number: usize) -> Cow<'_, HeapTable> {
        let of_base = self.base_tables();
        let Some(table) = self.changed.get(&number).or(of_base.get(number)) else {
            return Cow::Borrowed(&self.tables[number - of_base.len()]);
        };
        let mut table = Cow::Borrowed(table);
        for (&(_, entry), &value) in self.edits.range((number, 0)..(number + 1, 0)) {
            table.to_mut().entries[entry].1 = Item::Plain(value);
        }
        table
    }

    /// Moves all strings and tables into a new base. There must be none yet. `ends` has the end of each group's tables.
    pub fn make_base(&mut self, ends: &[usize]) {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let mut groups = Vec::new();
        let mut entities = Vec::new();
        let mut start = 0;
        for &end in ends {
            let mut refers_to_earlier = false;
            for item in self.tables[start..end].iter().flat_map(HeapTable::items) {
                match item {
                    Item::Table(number) => refers_to_earlier |= number < start,
                    Item::Plain(Value::Entity(handle)) => entities.push(handle),
                    _ => {}
                }
            }
            groups.push(BaseGroup { tables: start..end, refers_to_earlier });
            start = end;
        }
        self.base = Some(Arc::new(HeapBase {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            bytes: self.movable_bytes(),
            texts: std::mem::take(&mut self.texts),
            tables: std::mem::take(&mut self.tables),
            groups,
            entities,
        }));
    }

    /// Takes in all that the base holds.
    fn leave_base(&mut self) {
        let mut tables: Vec<_> = (0..self.base_tables().len()).map(|number| self.table(number).into_owned()).collect();
        let mut youngest = 0;
        for (table, original) in tables.iter_mut().zip(self.base_tables()) {
            table.birth = original.birth;
            youngest = youngest.max(original.birth);
        }
        // The base may have been made by another Lua state, whose births cannot be compared with these.
        tables.extend(self.tables.drain(..).map(|table| HeapTable { birth: youngest + table.birth, ..table }));
        let texts = [self.base_texts(), &self.texts].concat();
        *self = Self { roots: std::mem::take(&mut self.roots), texts, tables, ..Self::default() };
    }

    /// About how much memory it holds, without its base.
    pub fn own_bytes(&self) -> usize {
        48 * self.roots.len() + self.movable_bytes()
    }

    /// The part of that which a new base would take over.
    pub fn movable_bytes(&self) -> usize {
        let texts = self.texts.iter().map(|text| 32 + text.len());
        let tables = self.tables.iter().chain(self.changed.values()).map(|table| 64 + size_of_val(&table.entries[..]));
        32 * self.edits.len() + texts.chain(tables).sum::<usize>()
    }

    pub fn base_bytes(&self) -> usize {
        self.base.as_ref().map_or(0, |base| base.bytes)
    }

    /// Whether an item is what a declaration wrote.
    pub(super) fn equals(&self, item: Item, data: &Data) -> bool {
        match (item, &data.value) {
            (Item::Plain(value), _) => value == Value::of_data(data),
            (Item::Text(number), DataValue::Text(text)) => self.text(number) == text.as_bytes(),
            (Item::Table(number), DataValue::Table(table)) => {
                let entries = &self.table(number).entries;
                let declared = |key: Item| match key {
                    Item::Plain(Value::Int(at)) => {
                        table.list.get((at as usize).wrapping_sub(1)).or(table.keys.get(&Key::Int(at)))
                    }
                    Item::Text(number) => table.get(str::from_utf8(self.text(number)).ok()?),
                    _ => None,
                };
                entries.len() == table.list.len() + table.keys.len()
                    && entries.iter().all(|&(key, value)| declared(key).is_some_and(|data| self.equals(value, data)))
            }
            _ => false,
        }
    }

    pub(super) fn change_handles(&mut self, change: impl Fn(Handle) -> Handle) {
        if self.base.iter().flat_map(|base| &base.entities).any(|&handle| change(handle) != handle) {
            self.leave_base();
        }
        let entries = self.tables.iter_mut().chain(self.changed.values_mut()).flat_map(|table| &mut table.entries);
        let in_tables = entries.flat_map(|(key, value)| [key, value]).filter_map(|item| match item {
            Item::Plain(value) => Some(value),
            _ => None,
        });
        for value in in_tables.chain(self.edits.values_mut()) {
            if let Value::Entity(handle) = value {
                *handle = change(*handle);
            }
        }
    }
}
