//! Hashes the items of a [`Heap`] by content and by how they share tables, but not by where they are stored.

use super::heap::{Heap, HeapBase, HeapTable, Item};
use crate::digest::Digest;
use crate::world::{Slot, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct HeapHasher<'a> {
    heap: &'a Heap,
    /// For the key of a search, which need only tell worlds apart: what has not changed in this base is not read.
    skipped_base: Option<&'a HeapBase>,
    met_groups: FxHashSet<usize>,
    /// The tables that have been met, each with its place in the order of meeting.
    places: FxHashMap<usize, u64>,
    text_hashes: FxHashMap<usize, u64>,
    pending: Vec<Item>,
}

impl<'a> HeapHasher<'a> {
    pub fn new(heap: &'a Heap, is_search_key: bool) -> Self {
        Self {
            heap,
            skipped_base: heap.base.as_deref().filter(|_| is_search_key),
            met_groups: FxHashSet::default(),
            places: FxHashMap::default(),
            text_hashes: FxHashMap::default(),
            pending: Vec::new(),
        }
    }

    /// Adds all that can be reached from a slot to `digest`.
    pub fn add(&mut self, slot: Slot, digest: &mut Digest, add_plain: impl Fn(Value, &mut Digest)) {
        let heap = self.heap;
        self.pending.extend(heap.roots.get(&slot));
        while let Some(item) = self.pending.pop() {
            match item {
                Item::Plain(value) => add_plain(value, digest),
                Item::Text(number) => {
                    digest.word(*self.text_hashes.entry(number).or_insert_with(|| Digest::of(1, heap.text(number))));
                }
                Item::Constant(path) => digest.word(path),
                Item::Default => {}
                Item::Table(number) => match self.skipped_base {
                    Some(base) if number < base.tables.len() => self.add_table_of_base(base, number, digest),
                    _ => self.add_table(number, digest),
                },
            }
        }
    }

    fn add_table(&mut self, number: usize, digest: &mut Digest) {
        let next_place = self.places.len() as u64;
        let place = *self.places.entry(number).or_insert(next_place);
        digest.word(!place);
        if place == next_place {
            self.add_entries(&self.heap.table(number), digest);
        }
    }

    fn add_entries(&mut self, table: &HeapTable, digest: &mut Digest) {
        digest.word(table.entries.len() as u64);
        self.pending.reserve(2 * table.entries.len());
        table.items().for_each(|item| self.pending.push(item));
    }

    /// The table's number, and once for each group all that has changed in it.
    fn add_table_of_base(&mut self, base: &HeapBase, number: usize, digest: &mut Digest) {
        digest.word(base.id);
        digest.word(number as u64);
        if self.met_groups.is_empty() {
            self.pending.extend(base.entities.iter().map(|&handle| Item::Plain(Value::Entity(handle))));
        }
        let index = base.group_of(number);
        if !self.met_groups.insert(index) {
            return;
        }
        let group = &base.groups[index];
        let first = if group.refers_to_earlier { 0 } else { group.tables.start };
        for (&(table, entry), &value) in self.heap.edits.range((first, 0)..(group.tables.end, 0)) {
            digest.word((table as u64) << 32 | entry as u64);
            self.pending.push(Item::Plain(value));
        }
        for (&number, table) in self.heap.changed.range(first..group.tables.end) {
            digest.word(!(number as u64));
            self.add_entries(table, digest);
        }
    }
}
