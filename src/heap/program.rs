//! What one version of the scripts is once it has loaded.

use super::item::{Id, Item};
use super::record::{Placed, Record};
use super::trie::Trie;
use rustc_hash::FxHashMap;

/// The records of one part of a heap.
#[derive(Clone, Default)]
pub struct Part {
    pub(super) records: Trie<Placed>,
    /// The place of the newest.
    pub(super) count: u32,
}

impl Part {
    pub(super) fn get(&self, id: Id) -> Option<&Placed> {
        self.records.get(Placed::order_of(id))
    }
}

/// A script that was compiled while loading.
pub struct File {
    /// The same in every version that has the file.
    pub name: u64,
    /// As messages name it.
    pub label: String,
    /// That of the chunk itself. The ids of its functions follow.
    pub code: Id,
}

#[derive(Default)]
pub struct Program {
    /// Equal for programs whose heaps can stand for each other.
    pub(super) fingerprint: u64,
    /// As it was before play.
    pub(super) loaded: Part,
    /// What the hash of a replay, and the order of keys, know a table by.
    pub paths: FxHashMap<Id, u64>,
    /// The declared functions, by their slots.
    pub callbacks: FxHashMap<u32, Item>,
    /// What the engine holds, each with a name that outlasts an edit. Several may have one name.
    pub(super) roots: Vec<(u64, Id)>,
    pub(super) files: Vec<File>,
}

impl Program {
    /// The id must be one of what has loaded.
    pub(super) fn record(&self, id: Id) -> &Record {
        self.loaded.get(id).expect("what has loaded refers to nothing else").record()
    }
}
