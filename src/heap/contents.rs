//! A heap at one moment, and the making of the next.

use super::item::{Id, Item, LOADED, ROOTS, YOUNG};
use super::program::{File, Part, Program};
use super::record::{Body, Placed, Record, Table};
use super::trie::{Change, Entry};
use crate::digest::Digest;
use rustc_hash::FxHashMap;
use std::cmp::Ordering;
use std::sync::Arc;

/// Play counts its births from here, so that they are later than those of any load.
const FIRST_BIRTH_OF_PLAY: u64 = 1 << 40;
/// Less garbage than this is not worth a compaction.
const LEAST_COMPACTED_BYTES: usize = 16 << 10;

/// It never changes, and shares with other heaps all that is the same.
#[derive(Clone)]
pub struct Heap(pub(super) Arc<Contents>);

#[derive(Clone)]
pub(super) struct Contents {
    pub program: Arc<Program>,
    pub parts: Vec<Part>,
    /// No object has a later birth.
    pub births: u64,
    /// The bytes that the last compaction kept, and those of the objects that have come since.
    pub kept: usize,
    pub added: usize,
}

impl Default for Heap {
    fn default() -> Self {
        Self::before_play(&Arc::default())
    }
}

impl Heap {
    pub fn before_play(program: &Arc<Program>) -> Self {
        let mut parts = vec![Part::default(); YOUNG + 1];
        parts[LOADED] = program.loaded.clone();
        let contents = Contents { program: program.clone(), parts, births: FIRST_BIRTH_OF_PLAY, kept: 0, added: 0 };
        let mut draft = Self(Arc::new(contents)).draft();
        for _ in [Id::STATE, Id::THREADS] {
            let id = draft.new_id(ROOTS);
            draft.put(id, Record { birth: 0, body: Body::Table(Table::default()) });
        }
        draft.finish()
    }

    /// The program of a heap that holds just what has loaded.
    pub fn to_program(
        &self,
        paths: FxHashMap<Id, u64>,
        callbacks: FxHashMap<u32, Item>,
        roots: Vec<(u64, Id)>,
        files: Vec<File>,
    ) -> Program {
        let loaded = self.0.parts[LOADED].clone();
        let of_paths = paths.iter().map(|(id, &path)| Digest::of(path, &id.0.to_le_bytes()));
        let fingerprint = of_paths.fold(loaded.records.summary().sum, u64::wrapping_add);
        Program { fingerprint, loaded, paths, callbacks, roots, files }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.0.program
    }

    pub fn births(&self) -> u64 {
        self.0.births
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn placed(&self, id: Id) -> &Placed {
        self.0.parts[id.part()].get(id).expect("a heap holds all that it refers to")
    }

    pub fn record(&self, id: Id) -> &Record {
        self.placed(id).record()
    }

    /// `None` if the item is no table.
    pub fn table(&self, item: Item) -> Option<&Table> {
        self.record(item.object()?).body.table()
    }

    /// [`Id::STATE`] or [`Id::THREADS`].
    pub fn root(&self, id: Id) -> &Table {
        self.record(id).body.table().expect("the roots are tables")
    }

    pub fn text(&self, id: Id) -> &[u8] {
        if let Body::Text(text) = &self.record(id).body { text } else { &[] }
    }

    /// A table's entries in the order of `pairs`, which lua/order.c has too.
    pub fn sorted_entries(&self, table: &Table) -> Vec<(Item, Item)> {
        let mut entries = Vec::with_capacity(table.entries.len());
        table.entries.each(&mut |&entry| entries.push(entry));
        entries.sort_by(|&(a, _), &(b, _)| self.compare_keys(a, b));
        entries
    }

    fn compare_keys(&self, a: Item, b: Item) -> Ordering {
        let rank = |key| match key {
            Item::Nil | Item::Int(_) | Item::Float(_) => (0, 0),
            Item::Text(..) => (1, 0),
            Item::Bool(flag) => (2, flag.into()),
            Item::Handle(bits) => (3, bits),
            Item::Object(id) => {
                self.0.program.paths.get(&id).map_or_else(|| (5, self.record(id).birth), |&path| (4, path))
            }
            Item::BuiltIn(_) => (6, key.words().1),
        };
        match (a, b) {
            (Item::Int(a), Item::Int(b)) => a.cmp(&b),
            (Item::Float(a), Item::Float(b)) => a.total_cmp(&b),
            // Only a huge integer can round to a float that is a key too.
            (Item::Int(a), Item::Float(b)) => (a as f64).total_cmp(&b).then(Ordering::Greater),
            (Item::Float(_), Item::Int(_)) => self.compare_keys(b, a).reverse(),
            (Item::Text(a, _), Item::Text(b, _)) => self.text(a).cmp(self.text(b)),
            _ => rank(a).cmp(&rank(b)),
        }
    }

    /// Visits each id whose record `newer` does not share, with the record here and the one there.
    pub fn compare<'a>(&'a self, newer: &'a Self, visit: &mut dyn FnMut(Id, Option<&'a Record>, Option<&'a Record>)) {
        static EMPTY: std::sync::LazyLock<Part> = std::sync::LazyLock::new(Part::default);
        for index in 0..self.0.parts.len().max(newer.0.parts.len()) {
            let [old, new] = [self, newer].map(|heap| &heap.0.parts.get(index).unwrap_or(&EMPTY).records);
            old.compare(new, &mut |old, new| match (old, new) {
                (Some(old), Some(new)) if Arc::ptr_eq(&old.stored, &new.stored) => {}
                (Some(placed), _) | (_, Some(placed)) => {
                    visit(placed.id, old.map(Placed::record), new.map(Placed::record))
                }
                (None, None) => {}
            });
        }
    }

    /// Whether no script could tell it from an earlier heap. Asking for `#` alone changes a table's record.
    pub fn has_the_values_of(&self, earlier: &Self) -> bool {
        let mut is_same = true;
        earlier.compare(self, &mut |_, old, new| {
            is_same &= match (old.map(|old| &old.body), new.map(|new| &new.body)) {
                (Some(Body::Table(old)), Some(Body::Table(new))) => {
                    old.metatable == new.metatable && old.changes_in(new).is_empty()
                }
                (Some(Body::Variable(old)), Some(Body::Variable(new))) => old == new,
                _ => false,
            }
        });
        is_same
    }

    /// About how much memory it holds, besides what has loaded.
    pub fn bytes_of_play(&self) -> usize {
        self.0.parts[ROOTS..].iter().map(|part| part.records.summary().bytes).sum()
    }

    /// About how much memory its program holds.
    pub fn bytes_of_program(&self) -> usize {
        self.0.program.loaded.records.summary().bytes
    }

    /// About how much memory it holds that `other` does not share.
    pub fn bytes_beside(&self, other: &Self) -> usize {
        let mut bytes = 0;
        other.compare(self, &mut |id, old, new| match (old.and_then(|old| old.body.table()), new) {
            (Some(old), Some(Record { body: Body::Table(new), .. })) => {
                old.entries.compare(&new.entries, &mut |_, entry| bytes += entry.map_or(0, size_of_val));
                bytes += size_of::<Record>();
            }
            (_, Some(_)) => bytes += self.placed(id).summary().bytes,
            (_, None) => {}
        });
        bytes
    }

    /// Whether enough has come since the last compaction to pay for another.
    pub fn is_due_for_compaction(&self) -> bool {
        self.0.added > LEAST_COMPACTED_BYTES.max(self.0.kept / 2)
    }

    pub fn draft(&self) -> Draft {
        Draft { base: self.clone(), contents: (*self.0).clone(), changes: Vec::new() }
    }
}

/// Changes that are to make a new heap.
pub struct Draft {
    base: Heap,
    pub(super) contents: Contents,
    changes: Vec<Placed>,
}

impl Draft {
    /// It must be given a record before the draft is finished.
    pub fn new_id(&mut self, part: usize) -> Id {
        let parts = &mut self.contents.parts;
        parts.resize(parts.len().max(part + 1), Part::default());
        parts[part].count += 1;
        Id::new(part, parts[part].count)
    }

    pub fn put(&mut self, id: Id, record: Record) {
        if id.part() != LOADED {
            self.contents.births = self.contents.births.max(record.birth);
        }
        let placed = Placed::new(id, record);
        if self.base.0.parts.get(id.part()).is_none_or(|part| id.place() > part.count) {
            self.contents.added += placed.stored.1.bytes;
        }
        self.changes.push(placed);
    }

    pub fn finish(mut self) -> Heap {
        let mut by_part: Vec<Vec<Change<Placed>>> = vec![Vec::new(); self.contents.parts.len()];
        for placed in self.changes {
            by_part[placed.id.part()].push((placed.order(), Some(placed)));
        }
        for (part, changes) in self.contents.parts.iter_mut().zip(by_part) {
            part.records = part.records.changed(changes);
        }
        Heap(Arc::new(self.contents))
    }
}
