//! Copies what can be reached in a heap into a new one. That drops its garbage, and settles its large structures. It
//! is also how a heap comes to another version of the scripts.

use super::contents::{Draft, Heap};
use super::hash::has_exits;
use super::item::{Id, Item, LOADED, ROOTS, SETTLED, TEXTS, YOUNG};
use super::program::Program;
use super::record::{Body, Placed, Record, Table, Thread};
use super::reload::{Reload, Source};
use super::trie::Trie;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A structure with fewer objects than this stays young.
const FEWEST_SETTLED: usize = 64;

/// The entries that [`Id::STATE`] and [`Id::THREADS`] are to have.
pub type Roots = [Vec<(Item, Item)>; 2];

/// Gives the bits that a handle has in the new world.
pub type Renumber<'a> = &'a dyn Fn(u64) -> u64;

impl Heap {
    fn roots(&self) -> Roots {
        [Id::STATE, Id::THREADS].map(|id| self.root(id).entries.entries().into_iter().copied().collect())
    }

    /// With the new id of each object that is left, but for those that have loaded.
    pub fn compacted(&self) -> (Self, FxHashMap<Id, Id>) {
        let mut copier = Copier::new(self, self.program(), None, &|bits| bits);
        copier.copy_all(self.roots());
        (copier.draft.finish_compacted(), copier.ids)
    }

    /// With notices of the functions that keep their old code.
    pub fn carried(&self, reload: Option<&Reload>, roots: Roots, renumber: Renumber) -> (Self, Vec<String>) {
        if reload.is_none() && self.has_roots(&roots) && self.keeps_handles(renumber) {
            return (self.clone(), Vec::new());
        }
        let mut copier = Copier::new(self, reload.map_or(self.program(), Reload::program), reload, renumber);
        copier.copy_all(roots);
        let notice =
            |place| format!("a function or coroutine at {place} keeps its old code: it cannot be found in the new");
        (copier.draft.finish_compacted(), copier.outdated.into_iter().map(notice).collect())
    }

    fn has_roots(&self, roots: &Roots) -> bool {
        [Id::STATE, Id::THREADS].into_iter().zip(roots).all(|(id, wanted)| {
            let root = self.root(id);
            root.entries.len() == wanted.len() && wanted.iter().all(|&(key, value)| root.get(key) == value)
        })
    }

    fn keeps_handles(&self, renumber: Renumber) -> bool {
        let mut are_kept = true;
        let mut check = |item| are_kept &= !matches!(item, Item::Handle(bits) if renumber(bits) != bits);
        for part in &self.0.parts {
            part.records.each_where(has_exits, &mut |placed| placed.record().body.each_item(has_exits, &mut check));
        }
        are_kept
    }

    /// What play has changed of what has loaded: each record as it was, and as it is.
    pub(super) fn changed_since_load(&self) -> Vec<(&Placed, &Placed)> {
        let mut changed = Vec::new();
        self.program().loaded.records.compare(&self.0.parts[LOADED].records, &mut |old, new| {
            changed.extend(old.zip(new).filter(|(old, new)| old.stored.1.sum != new.stored.1.sum));
        });
        changed
    }
}

impl Draft {
    fn finish_compacted(mut self) -> Heap {
        self.contents.kept = std::mem::take(&mut self.contents.added);
        self.finish()
    }
}

struct Copier<'a> {
    old: &'a Heap,
    program: &'a Program,
    reload: Option<&'a Reload<'a>>,
    renumber: Renumber<'a>,
    draft: Draft,
    /// The new ids, by the old.
    ids: FxHashMap<Id, Id>,
    /// The old ids whose copies have no records yet.
    unfilled: Vec<Id>,
    /// Where new objects go just now, and where the last large structure went.
    part: usize,
    last_settled: Option<usize>,
    /// Where the code is written that is kept though it is old.
    outdated: BTreeSet<String>,
}

impl<'a> Copier<'a> {
    fn new(old: &'a Heap, program: &'a Arc<Program>, reload: Option<&'a Reload>, renumber: Renumber<'a>) -> Self {
        let mut draft = Heap::before_play(program).draft();
        draft.contents.births = old.births();
        Self {
            old,
            program,
            reload,
            renumber,
            draft,
            ids: FxHashMap::default(),
            unfilled: Vec::new(),
            part: YOUNG,
            last_settled: None,
            outdated: BTreeSet::new(),
        }
    }

    fn copy_all(&mut self, roots: Roots) {
        for (place, mut entries) in (1..).zip(roots) {
            entries.sort_by_key(|(key, _)| key.words());
            for (_, value) in &mut entries {
                *value = self.copy_structure(vec![*value], |copier| copier.item(*value));
            }
            let table = Table::of(entries);
            self.draft.put(Id::new(ROOTS, place), Record { birth: 0, body: Body::Table(table) });
        }
        for (before, now) in self.old.changed_since_load() {
            let Some(id) = self.counterpart(now.id) else { continue };
            let mut starts = Vec::new();
            now.record().body.each_item(refers_to_play, &mut |item| starts.push(item));
            let body =
                self.copy_structure(starts, |copier| copier.changed(id, &before.record().body, &now.record().body));
            self.draft.put(id, Record { birth: self.program.record(id).birth, body });
        }
    }

    /// Runs `copy`, and copies all that it has met. `starts` lead to those objects.
    fn copy_structure<T>(&mut self, starts: Vec<Item>, copy: impl FnOnce(&mut Self) -> T) -> T {
        self.part = YOUNG;
        if self.is_large(starts) {
            self.part = self.last_settled.map_or(SETTLED.start, |last| (last + 1).min(SETTLED.end - 1));
            self.last_settled = Some(self.part);
        }
        let copied = copy(self);
        while let Some(old) = self.unfilled.pop() {
            let record = self.old.record(old);
            let birth = if old.part() == LOADED { self.new_birth() } else { record.birth };
            let body = self.body(&record.body);
            self.draft.put(self.ids[&old], Record { birth, body });
        }
        copied
    }

    fn is_large(&self, mut pending: Vec<Item>) -> bool {
        let mut met = FxHashSet::default();
        while let Some(item) = pending.pop().filter(|_| met.len() < FEWEST_SETTLED) {
            let Item::Object(id) = item else { continue };
            if id.part() != LOADED && !self.ids.contains_key(&id) && met.insert(id) {
                self.old.record(id).body.each_item(refers_to_play, &mut |item| pending.push(item));
            }
        }
        met.len() == FEWEST_SETTLED
    }

    /// Births of one load mean nothing beside those of another.
    fn new_birth(&mut self) -> u64 {
        self.draft.contents.births += 1;
        self.draft.contents.births
    }

    /// What stands for an object that has loaded.
    fn counterpart(&self, id: Id) -> Option<Id> {
        self.reload.map_or((id.part() == LOADED).then_some(id), |reload| reload.counterpart(id))
    }

    fn id(&mut self, old: Id, part: usize) -> Id {
        self.counterpart(old).unwrap_or_else(|| {
            *self.ids.entry(old).or_insert_with(|| {
                self.unfilled.push(old);
                self.draft.new_id(part)
            })
        })
    }

    fn object(&mut self, old: Id) -> Id {
        self.id(old, self.part)
    }

    fn item(&mut self, item: Item) -> Item {
        match item {
            Item::Handle(bits) => Item::Handle((self.renumber)(bits)),
            Item::Text(id, hash) => Item::Text(self.id(id, TEXTS), hash),
            Item::Object(id) => Item::Object(self.object(id)),
            plain => plain,
        }
    }

    fn entries(&mut self, entries: impl IntoIterator<Item = (Item, Item)>) -> Vec<(Item, Item)> {
        entries.into_iter().map(|(key, value)| (self.item(key), self.item(value))).collect()
    }

    fn body(&mut self, body: &Body) -> Body {
        match body {
            Body::Text(_) | Body::Code { .. } | Body::MainThread => body.clone(),
            Body::Table(table) => {
                let entries = self.entries(table.entries.entries().into_iter().copied());
                let empty =
                    Table { entries: Trie::default(), metatable: self.item(table.metatable), length: table.length };
                Body::Table(empty.with(entries))
            }
            Body::Variable(value) => Body::Variable(self.item(*value)),
            Body::Function { code, variables } => self.function(*code, variables),
            Body::Native { address, values } => {
                Body::Native { address: *address, values: values.iter().map(|&value| self.item(value)).collect() }
            }
            Body::Thread(thread) => Body::Thread(Box::new(self.thread(thread))),
        }
    }

    /// What the object `id` of the new load becomes, where play has changed its counterpart.
    fn changed(&mut self, id: Id, before: &Body, now: &Body) -> Body {
        let (Body::Table(before), Body::Table(now), Body::Table(new)) = (before, now, &self.program.record(id).body)
        else {
            return self.body(now);
        };
        let is_position = |(key, _): &(Item, Item)| matches!(key, Item::Int(_));
        let mut changes = before.changes_in(now);
        let mut cleared = Vec::new();
        // Half of one list and half of another would be neither.
        if self.reload.is_some() && changes.iter().any(is_position) {
            cleared.extend(
                new.entries.entries().into_iter().filter(|entry| is_position(entry)).map(|&(key, _)| (key, Item::Nil)),
            );
            changes.extend(now.entries.entries().into_iter().copied().filter(is_position));
        }
        let mut table = new.with(cleared.into_iter().chain(self.entries(changes)));
        if now.metatable != before.metatable {
            table.metatable = self.item(now.metatable);
        }
        if now.length != before.length {
            table.length = now.length;
        }
        Body::Table(table)
    }

    fn function(&mut self, code: Id, variables: &[Id]) -> Body {
        let Some((code, sources)) = self.reload.and_then(|reload| reload.new_function(code, variables)) else {
            self.outdated.extend(self.reload.and_then(|reload| reload.place(code, None)));
            return self.old_function(code, variables);
        };
        let variable = |source| match source {
            Source::Old(id) => self.object(id),
            Source::New(id) => id,
        };
        Body::Function { code, variables: sources.into_iter().map(variable).collect() }
    }

    fn old_function(&mut self, code: Id, variables: &[Id]) -> Body {
        Body::Function { code: self.object(code), variables: variables.iter().map(|&id| self.object(id)).collect() }
    }

    fn thread(&mut self, old: &Thread) -> Thread {
        let carried = self.reload.map(|reload| reload.thread(old));
        let mut thread = carried.as_ref().map_or(old, |carried| &carried.thread).clone();
        let mut old_functions = Vec::new();
        for call in carried.iter().flat_map(|carried| &carried.in_old_code) {
            old_functions.push((call.place, std::mem::take(&mut thread.stack[call.place])));
        }
        for item in &mut thread.stack {
            *item = self.item(*item);
        }
        for (_, variable) in &mut thread.captured {
            *variable = self.object(*variable);
        }
        for (place, function) in old_functions {
            let body = function.object().map(|id| &self.old.record(id).body);
            let Some(Body::Function { code, variables }) = body else { continue };
            let record = Record { birth: self.new_birth(), body: self.old_function(*code, variables) };
            let id = self.draft.new_id(self.part);
            self.draft.put(id, record);
            thread.stack[place] = Item::Object(id);
        }
        self.outdated.extend(self.reload.zip(carried).and_then(|(reload, carried)| reload.lost_place(&carried)));
        thread
    }
}

fn refers_to_play(summary: super::trie::Summary) -> bool {
    summary.has_exits || summary.parts > 1 << LOADED
}
