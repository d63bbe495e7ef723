//! Pairs the objects of two loads. It starts from file-level locals and from what the engine holds, and follows the
//! keys and variables that both sides have. So any one way that an edit has left alone is enough.
//!
//! Where a key leads to objects that look different, it may have been pointed at another. Such ways are taken last.

use super::alignment::{Alignment, Signs};
use super::listing::Listing;
use crate::digest::Digest;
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
    /// The pairs that look different, and wait until no surer one is left.
    doubtful: VecDeque<(Id, Id)>,
    /// The looks of the old objects and of the new, as far as they are known.
    looks: [FxHashMap<Id, u64>; 2],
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
        doubtful: VecDeque::new(),
        looks: Default::default(),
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

    /// A hash of a function's code, or of a table without the objects in it. `side` is 0 for the old load.
    fn look(&mut self, side: usize, id: Id) -> u64 {
        let listing = [self.old, self.new][side];
        *self.looks[side].entry(id).or_insert_with(|| match &listing.program.record(id).body {
            Body::Function { code, .. } => listing.functions.get(code).map_or(0, |listed| listed.hash),
            Body::Table(table) => look_of_table(table),
            _ => 0,
        })
    }

    fn pair(&mut self, old: Id, new: Id) {
        if self.look(0, old) == self.look(1, new) {
            self.join(old, new);
        } else {
            self.doubtful.push_back((old, new));
        }
    }

    fn next_pair(&mut self) -> Option<(Id, Id)> {
        while self.queue.is_empty() {
            let (old, new) = self.doubtful.pop_front()?;
            self.join(old, new);
        }
        self.queue.pop_front()
    }

    fn join(&mut self, old: Id, new: Id) {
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
        while let Some((old, new)) = self.next_pair() {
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
            (Item::Int(_), _) => {}
            (_, Item::Object(_)) => self.pair_items(value, new.get(key)),
            _ => {}
        });
        self.follow_lists([old, new].map(objects_by_position));
        if has_object_keys {
            self.keyed_by_objects.push((old, new));
        }
    }

    /// An item goes by its position, unless items have been put in, taken out or moved.
    fn follow_lists(&mut self, lists: [Vec<(i64, Id)>; 2]) {
        if lists.iter().any(Vec::is_empty) {
            return;
        }
        let looks: Signs = [0, 1].map(|side| lists[side].iter().map(|&(_, id)| Some(self.look(side, id))).collect());
        let signs = |sign: &dyn Fn(i64, Option<u64>) -> u64| -> Signs {
            [0, 1].map(|side| {
                lists[side].iter().zip(&looks[side]).map(|(&(at, _), &look)| Some(sign(at, look))).collect()
            })
        };
        let mut sorted_looks = looks.clone();
        sorted_looks.iter_mut().for_each(|looks| looks.sort_unstable());
        let mut alignment = Alignment::new(lists.each_ref().map(Vec::len));
        if lists[0].len() != lists[1].len() || sorted_looks[0] == sorted_looks[1] {
            alignment.match_anywhere(&signs(&|at, look| Digest::of(look.unwrap_or(0), &at.to_le_bytes())));
            alignment.match_anywhere(&looks);
            alignment.match_in_place(&signs(&|_, _| 0));
        }
        alignment.match_in_place(&signs(&|at, _| at as u64));
        for (at, &(_, old)) in lists[0].iter().enumerate() {
            if let Some(partner) = alignment.partner(at) {
                self.pair(old, lists[1][partner].1);
            }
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

fn look_of_table(table: &Table) -> u64 {
    let summary = table.entries.summary();
    if summary.parts == 0 {
        return summary.sum;
    }
    let mut sum = 0u64;
    table.entries.each(&mut |&(key, value)| {
        let [key, value] = [key, value].map(|item| if item.object().is_some() { 0 } else { item.words().1 });
        sum = sum.wrapping_add(Digest::of(key, &value.to_le_bytes()));
    });
    sum
}

/// The objects under whole numbers, in the order of those.
fn objects_by_position(table: &Table) -> Vec<(i64, Id)> {
    let mut objects = Vec::new();
    table.entries.each_where(|summary| summary.parts != 0, &mut |entry| {
        if let &(Item::Int(position), Item::Object(id)) = entry {
            objects.push((position, id));
        }
    });
    objects.sort_unstable();
    objects
}
