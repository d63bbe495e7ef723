//! Gives the tables that exist once the scripts have loaded their *paths*: hashes of the names that lead to them. The
//! hashes in stored replays hold paths, so how they are made must not change.

use super::bytecode::Function;
use super::contents::Heap;
use super::item::{Id, Item};
use super::program::File;
use super::record::{Body, Table};
use crate::digest::Digest;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

struct Survey<'a> {
    heap: &'a Heap,
    /// For the code of each function in a pack: the name of its file, and those of the variables that it captures.
    captured: FxHashMap<Id, (u64, Vec<&'a [u8]>)>,
    met: FxHashSet<Id>,
    /// How many tables have asked for each path.
    claims: FxHashMap<u64, u64>,
    queue: VecDeque<(Id, u64)>,
    paths: FxHashMap<Id, u64>,
}

/// `rounds` hold where to start, each item with the path that it asks for. All that one round leads to comes before the next.
pub fn paths(heap: &Heap, files: &[File], rounds: &[Vec<(u64, Item)>]) -> FxHashMap<Id, u64> {
    let mut survey = Survey {
        heap,
        captured: FxHashMap::default(),
        met: FxHashSet::default(),
        claims: FxHashMap::default(),
        queue: VecDeque::new(),
        paths: FxHashMap::default(),
    };
    for file in files {
        let Body::Code { chunk, .. } = &heap.record(file.code).body else { continue };
        for (function, id) in Function::read(&chunk.dump).with_all_inside().into_iter().zip(file.code.0..) {
            let names = function.captured.iter().map(|captured| captured.name).collect();
            survey.captured.insert(Id(id), (file.name, names));
        }
    }
    for round in rounds {
        for &(path, item) in round {
            survey.meet(item, path);
        }
        survey.visit_queue();
    }
    survey.paths
}

impl Survey<'_> {
    fn meet(&mut self, item: Item, path: u64) {
        if let Item::Object(id) = item
            && self.met.insert(id)
        {
            self.queue.push_back((id, path));
        }
    }

    fn visit_queue(&mut self) {
        while let Some((id, wanted)) = self.queue.pop_front() {
            match &self.heap.record(id).body {
                Body::Table(table) => {
                    let path = self.claim(id, wanted);
                    self.visit_table(table, path);
                }
                Body::Function { code, variables } => self.visit_function(*code, variables),
                _ => {}
            }
        }
    }

    /// Gives a table a path of its own, even if others want the same.
    fn claim(&mut self, table: Id, wanted: u64) -> u64 {
        let earlier = self.claims.entry(wanted).or_default();
        let path = Digest::of(wanted, &earlier.to_le_bytes());
        *earlier += 1;
        self.paths.insert(table, path);
        path
    }

    fn visit_table(&mut self, table: &Table, path: u64) {
        let heap = self.heap;
        // The libraries and the globals are locked, and what they hold is not the pack's.
        if heap.table(table.metatable).is_some_and(|meta| meta.get(Item::name("__metatable")) == Item::name("locked")) {
            return;
        }
        self.meet(table.metatable, Digest::of(path, b"(metatable)"));
        let mut under_tables = Vec::new();
        for (key, value) in heap.sorted_entries(table) {
            match key {
                Item::Text(name, _) => self.meet(value, Digest::of(path, heap.text(name))),
                Item::Int(number) => self.meet(value, Digest::of(!path, &(number as f64).to_le_bytes())),
                Item::Float(number) => self.meet(value, Digest::of(!path, &number.to_le_bytes())),
                Item::Bool(_) => self.meet(value, path),
                // No name leads to what only a key without a path holds.
                _ => under_tables.extend(key.object().and_then(|id| self.paths.get(&id)).map(|&key| (key, value))),
            }
        }
        under_tables.sort_by_key(|&(key, _)| key);
        for (_, value) in under_tables {
            self.meet(value, path);
        }
    }

    fn visit_function(&mut self, code: Id, variables: &[Id]) {
        let Some((file, names)) = self.captured.get(&code).cloned() else { return };
        for (&variable, name) in variables.iter().zip(names) {
            if name != b"_ENV"
                && self.met.insert(variable)
                && let Body::Variable(value) = self.heap.record(variable).body
            {
                self.meet(value, Digest::of(file, name));
            }
        }
    }
}
