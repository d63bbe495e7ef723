//! Hashes what can be reached from an item by its content and by how it shares objects, but not by ids.

use super::contents::Heap;
use super::item::{Id, Item, LOADED, YOUNG};
use super::record::{Body, Placed};
use super::trie::Summary;
use crate::digest::Digest;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Stored replays hold this hash, so it must stay as it is. It reads all that it can reach, but of what has loaded
    /// only the path, and of a function or thread only the type.
    Replay,
    /// Equal hashes mean equal contents, though equal contents may have other hashes. It is known for each large
    /// structure, and so costs only what is small.
    Key,
}

pub struct HeapHasher<'a> {
    heap: &'a Heap,
    purpose: Purpose,
    /// The objects that have been met, each with its place in the order of meeting.
    places: FxHashMap<Id, u64>,
    /// A bit for each part that has been referred to, and for each that has been added.
    wanted_parts: u32,
    added_parts: u32,
    pending: Vec<Item>,
}

/// Adds an item that is no string or object.
pub type AddPlain<'a> = &'a dyn Fn(Item, &mut Digest);

impl<'a> HeapHasher<'a> {
    pub fn new(heap: &'a Heap, purpose: Purpose) -> Self {
        Self { heap, purpose, places: FxHashMap::default(), wanted_parts: 0, added_parts: 0, pending: Vec::new() }
    }

    /// Adds to a key how play has changed what has loaded.
    pub fn add_loaded(&mut self, digest: &mut Digest, add_plain: AddPlain) {
        self.wanted_parts |= 1 << LOADED;
        self.add_pending(digest, add_plain);
    }

    pub fn add(&mut self, root: Item, digest: &mut Digest, add_plain: AddPlain) {
        self.pending.push(root);
        self.add_pending(digest, add_plain);
    }

    fn add_pending(&mut self, digest: &mut Digest, add_plain: AddPlain) {
        loop {
            match self.pending.pop() {
                Some(Item::Text(_, hash)) => digest.word(hash),
                Some(Item::Object(id)) if self.purpose == Purpose::Replay => self.add_for_replay(id, digest),
                Some(Item::Object(id)) => self.add_to_key(id, digest),
                Some(item @ Item::BuiltIn(_)) if self.purpose == Purpose::Key => digest.word(item.words().1),
                Some(plain) => add_plain(plain, digest),
                None if self.wanted_parts == self.added_parts => return,
                None => self.add_part((self.wanted_parts & !self.added_parts).trailing_zeros() as usize, digest),
            }
        }
    }

    /// Says whether the object is met for the first time.
    fn add_place(&mut self, id: Id, digest: &mut Digest) -> bool {
        let next_place = self.places.len() as u64;
        let place = *self.places.entry(id).or_insert(next_place);
        digest.word(!place);
        place == next_place
    }

    fn add_for_replay(&mut self, id: Id, digest: &mut Digest) {
        let heap = self.heap;
        if let Some(&path) = heap.program().paths.get(&id) {
            return digest.word(path);
        }
        match &heap.record(id).body {
            Body::Table(table) if self.add_place(id, digest) => {
                digest.word(table.entries.len() as u64);
                self.pending.extend(heap.sorted_entries(table).into_iter().flat_map(|(key, value)| [key, value]));
                self.pending.extend(table.metatable.object().map(Item::Object));
            }
            Body::Table(_) => {}
            Body::Thread(_) | Body::MainThread => digest.bytes(b"thread"),
            _ => digest.bytes(b"function"),
        }
    }

    fn add_to_key(&mut self, id: Id, digest: &mut Digest) {
        if id.part() != YOUNG {
            digest.word(id.0.into());
            self.wanted_parts |= 1 << id.part();
        } else if self.add_place(id, digest) {
            let placed = self.heap.placed(id);
            digest.word(placed.stored.1.sum);
            self.wanted_parts |= placed.stored.1.parts;
            self.queue_exits(placed);
        }
    }

    fn add_part(&mut self, part: usize, digest: &mut Digest) {
        self.added_parts |= 1 << part;
        let heap = self.heap;
        let records = &heap.0.parts[part].records;
        if part == LOADED && records.is(&heap.program().loaded.records) {
            return;
        }
        let summary = records.summary();
        self.wanted_parts |= summary.parts;
        if part != LOADED || summary.sum != heap.program().loaded.records.summary().sum {
            digest.word(summary.sum);
        }
        records.each_where(has_exits, &mut |placed| self.queue_exits(placed));
    }

    /// The sum has their places, so an exit in a table comes with the other half of its entry.
    fn queue_exits(&mut self, placed: &Placed) {
        if !placed.stored.1.has_exits {
            return;
        }
        let body = &placed.record().body;
        body.each_part(&mut |item| self.pending.extend(item.is_exit().then_some(item)));
        if let Body::Table(table) = body {
            table.entries.each_where(has_exits, &mut |&(key, value)| {
                if key.is_exit() || value.is_exit() {
                    self.pending.extend([key, value]);
                }
            });
        }
    }
}

pub(super) fn has_exits(summary: Summary) -> bool {
    summary.has_exits
}
