//! Joins pairs into as few searches for contacts as it easily can. A bullet that meets a hundred types, each under a
//! `collide` of its own, is then looked at once and not a hundred times.

use super::Pair;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Every type of `a` is in some pair with every type of `b`.
pub struct ContactSearch {
    pub a: Vec<usize>,
    /// `None` when the types of `a` meet each other.
    pub b: Option<Vec<usize>>,
    pub swept: bool,
    /// By their indexes.
    pub pairs: Vec<usize>,
}

/// The searches for all pairs that have no response.
#[derive(Default)]
pub struct ContactSearches {
    pub all: Vec<ContactSearch>,
    /// For each type, the first type of its group, which stands for the group.
    groups: Vec<usize>,
    /// The index of each pair, by the groups of its `a` and its other side.
    pairs: FxHashMap<[usize; 2], usize>,
}

impl ContactSearches {
    pub fn new(pairs: &[Pair], kind_count: usize) -> Self {
        let mut searches = Self { groups: vec![0; kind_count], ..Self::default() };
        for swept in [false, true] {
            let wanted = pairs.iter().enumerate().filter(|(_, pair)| pair.is_plain() && pair.swept == swept);
            searches.add(&wanted.collect::<Vec<_>>(), swept);
        }
        searches.all.sort_by_key(|search| search.pairs[0]);
        searches
    }

    /// Groups that meet the very same groups are searched as one class.
    fn add(&mut self, pairs: &[(usize, &Pair)], swept: bool) {
        let mut partners = BTreeMap::<&[usize], Vec<usize>>::new();
        for &(index, pair) in pairs {
            partners.entry(&pair.a).or_default().push(pair.other()[0]);
            partners.entry(pair.other()).or_default().push(pair.a[0]);
            self.pairs.insert([pair.a[0], pair.other()[0]], index);
        }
        let mut classes: Vec<Vec<usize>> = Vec::new();
        let mut class_by_partners = BTreeMap::new();
        let mut class_of_group = vec![0; self.groups.len()];
        for (members, mut partners) in partners {
            partners.sort_unstable();
            partners.dedup();
            let class = *class_by_partners.entry(partners).or_insert(classes.len());
            classes.resize(classes.len().max(class + 1), Vec::new());
            classes[class].extend(members);
            class_of_group[members[0]] = class;
            for &kind in members {
                self.groups[kind] = members[0];
            }
        }
        let mut search_by_classes = BTreeMap::new();
        for &(index, pair) in pairs {
            let [a, b] = [0, 1].map(|side| class_of_group[pair.side(side)[0]]);
            let place = *search_by_classes.entry([a.min(b), a.max(b)]).or_insert(self.all.len());
            if place == self.all.len() {
                let b = (a != b).then(|| classes[b].clone());
                self.all.push(ContactSearch { a: classes[a].clone(), b, swept, pairs: Vec::new() });
            }
            self.all[place].pairs.push(index);
        }
    }

    /// The index of the pair in which two types of one search meet, and whether the first is on its side `b`.
    #[inline]
    pub fn pair_of(&self, first: usize, second: usize) -> (usize, bool) {
        let [first, second] = [self.groups[first], self.groups[second]];
        match self.pairs.get(&[first, second]) {
            Some(&index) => (index, false),
            None => (self.pairs[&[second, first]], true),
        }
    }
}
