//! Pairs the objects of two loads. It starts from file-level locals and from what the engine holds, and follows the
//! keys and variables that both sides have. So any one way that an edit has left alone is enough.

use super::listing::Listing;
use crate::heap::item::{Id, Item};
use crate::heap::record::{Body, Table};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// The new ids, by the old.
#[derive(Default)]
pub struct Pairs {
    pub objects: FxHashMap<Id, Id>,
    /// The code of the functions among those.
    pub codes: FxHashMap<Id, Id>,
}

struct Pairing<'a> {
    old: &'a Listing<'a>,
    new: &'a Listing<'a>,
    pairs: Pairs,
    /// The new objects that have a partner.
    taken: FxHashSet<Id>,
    queue: VecDeque<(Id, Id)>,
    /// The paired tables that have objects as keys. Those come last, since most keys have a name elsewhere.
    keyed_by_objects: Vec<(&'a Table, &'a Table)>,
}

pub fn find(old: &Listing, new: &Listing) -> Pairs {
    let mut pairing = Pairing {
        old,
        new,
        pairs: Pairs::default(),
        taken: FxHashSet::default(),
        queue: VecDeque::new(),
        keyed_by_objects: Vec::new(),
    };
    for local in &old.file_locals {
        if let Some(id) = new.file_local(local.file.name, local.name) {
            pairing.pair(local.id, id);
        }
    }
    pairing.follow();
    pairing.pair_roots();
    pairing.follow();
    while let Some((old, new)) = pairing.keyed_by_objects.pop() {
        pairing.pair_object_keys(old, new);
        pairing.follow();
    }
    pairing.pairs
}

impl<'a> Pairing<'a> {
    /// Those of one name go by their order, unless their number has changed.
    fn pair_roots(&mut self) {
        let [old, new] = [self.old, self.new].map(|listing| {
            let mut by_name: FxHashMap<u64, Vec<Id>> = FxHashMap::default();
            for &(name, id) in &listing.program.roots {
                by_name.entry(name).or_default().push(id);
            }
            by_name
        });
        let mut done = FxHashSet::default();
        for (name, _) in self.old.program.roots.iter().filter(|(name, _)| done.insert(*name)) {
            self.pair_in_order(&old[name], new.get(name).map_or(&[], Vec::as_slice));
        }
    }

    fn pair_in_order(&mut self, old: &[Id], new: &[Id]) {
        if old.len() == new.len() {
            old.iter().zip(new).for_each(|(&old, &new)| self.pair(old, new));
        }
    }

    fn pair(&mut self, old: Id, new: Id) {
        let are_alike = match (&self.old.program.record(old).body, &self.new.program.record(new).body) {
            (Body::Native { address, values }, Body::Native { address: other, values: others }) => {
                address == other && values.len() == others.len()
            }
            (old, new) => std::mem::discriminant(old) == std::mem::discriminant(new),
        };
        if are_alike && !self.pairs.objects.contains_key(&old) && self.taken.insert(new) {
            self.pairs.objects.insert(old, new);
            self.queue.push_back((old, new));
        }
    }

    fn pair_items(&mut self, old: Item, new: Item) {
        if let (Item::Object(old), Item::Object(new)) = (old, new) {
            self.pair(old, new);
        }
    }

    fn follow(&mut self) {
        while let Some((old, new)) = self.queue.pop_front() {
            match (&self.old.program.record(old).body, &self.new.program.record(new).body) {
                (Body::Table(old), Body::Table(new)) => self.follow_entries(old, new),
                (Body::Function { code, variables }, Body::Function { code: new_code, variables: new_variables }) => {
                    self.pairs.codes.entry(*code).or_insert(*new_code);
                    self.follow_variables((*code, variables), (*new_code, new_variables));
                }
                (old, new) => self.follow_parts(old, new),
            }
        }
    }

    fn follow_entries(&mut self, old: &'a Table, new: &'a Table) {
        self.pair_items(old.metatable, new.metatable);
        let mut has_object_keys = false;
        old.entries.each_where(|summary| summary.parts != 0, &mut |&(key, value)| match (key, value) {
            (Item::Object(_), _) => has_object_keys = true,
            (_, Item::Object(_)) => self.pair_items(value, new.get(key)),
            _ => {}
        });
        if has_object_keys {
            self.keyed_by_objects.push((old, new));
        }
    }

    /// Keys that have no name go by the order of their making.
    fn pair_object_keys(&mut self, old: &Table, new: &Table) {
        let keys_of = |listing: &Listing, table: &Table| {
            let mut keys: Vec<Id> = table.entries.entries().into_iter().filter_map(|(key, _)| key.object()).collect();
            keys.sort_by_key(|&id| listing.program.record(id).birth);
            keys
        };
        let old_keys = keys_of(self.old, old);
        let unpaired: Vec<Id> = old_keys.iter().copied().filter(|id| !self.pairs.objects.contains_key(id)).collect();
        let untaken: Vec<Id> = keys_of(self.new, new).into_iter().filter(|id| !self.taken.contains(id)).collect();
        self.pair_in_order(&unpaired, &untaken);
        for key in old_keys {
            if let Some(&new_key) = self.pairs.objects.get(&key) {
                self.pair_items(old.get(Item::Object(key)), new.get(Item::Object(new_key)));
            }
        }
    }

    fn follow_variables(&mut self, (old_code, old): (Id, &[Id]), (new_code, new): (Id, &[Id])) {
        let (Some(old_code), Some(new_code)) = (self.old.functions.get(&old_code), self.new.functions.get(&new_code))
        else {
            return self.pair_in_order(old, new);
        };
        for (captured, &variable) in old_code.function.captured.iter().zip(old) {
            if let Some(index) = new_code.function.captured.iter().position(|other| other.name == captured.name) {
                self.pair(variable, new[index]);
            }
        }
    }

    fn follow_parts(&mut self, old: &Body, new: &Body) {
        let [old, new] = [old, new].map(|body| {
            let mut parts = Vec::new();
            body.each_part(&mut |item| parts.push(item));
            parts
        });
        if old.len() == new.len() {
            old.into_iter().zip(new).for_each(|(old, new)| self.pair_items(old, new));
        }
    }
}
