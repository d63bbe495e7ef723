//! The worlds that the search may go on from: for each place, the best so far by each of several measures.

use super::player::{Choice, Player};
use super::tracker::Progress;
use crate::world::{Random, Snapshot};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A choice looks at no more entries than this.
const SAMPLE: usize = 256;

/// Where the player is, coarsely.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub scene: Option<usize>,
    /// The scene on top, which may be the same.
    pub top_scene: Option<usize>,
    /// One of the things that the player has chosen in menus.
    pub choice: Option<Choice>,
    pub cell: [i32; 2],
    pub is_standing: bool,
}

/// The input of a run, as each value with the ticks that it was held for.
#[derive(Clone, Default)]
pub struct Inputs(Vec<(u64, u32)>);

impl Inputs {
    pub fn push(&mut self, held: u64) {
        match self.0.last_mut() {
            Some((last, ticks)) if *last == held => *ticks += 1,
            _ => self.0.push((held, 1)),
        }
    }

    pub fn by_tick(&self) -> Vec<u64> {
        self.0.iter().flat_map(|&(held, ticks)| std::iter::repeat_n(held, ticks as usize)).collect()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

/// A moment of a run.
pub struct Node {
    pub snapshot: Snapshot,
    pub inputs: Inputs,
    pub progress: Progress,
    pub player: Player,
    /// To the nearest target, in cells.
    pub distance: f64,
}

struct Entry {
    node: Rc<Node>,
    merit: i64,
    /// How often the search has gone on from this place.
    tries: u32,
}

/// The world of the greatest merit for each place.
#[derive(Default)]
pub struct Shelf {
    by_place: FxHashMap<Place, usize>,
    entries: Vec<Entry>,
    /// The entries that have not been tried since they came, the newest last.
    fresh: Vec<usize>,
    best: i64,
    /// For merits of no known scale: each that has been the best.
    records: Option<Vec<i64>>,
}

impl Shelf {
    /// On it, a world is as far behind as there have been better records.
    pub fn ranked() -> Self {
        Self { best: i64::MIN, records: Some(Vec::new()), ..Self::default() }
    }

    pub fn is_a_record(&self, merit: i64) -> bool {
        merit > self.best
    }

    pub fn has_risen(&self) -> bool {
        self.records.as_ref().is_some_and(|records| records.len() > 1)
    }

    fn behind(&self, merit: i64) -> i64 {
        match &self.records {
            Some(records) => (records.len() - records.partition_point(|&record| record <= merit)) as i64,
            None => self.best - merit,
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn merit_at(&self, place: Place) -> Option<i64> {
        self.by_place.get(&place).map(|&index| self.entries[index].merit)
    }

    /// If the world `is_news`, and not only a quicker way to the same, then it is tried soon.
    pub fn put(&mut self, place: Place, node: Rc<Node>, merit: i64, is_news: bool) {
        let index = *self.by_place.entry(place).or_insert(self.entries.len());
        let tries = self.entries.get(index).filter(|_| !is_news).map_or(0, |entry| entry.tries);
        match self.entries.get_mut(index) {
            Some(entry) => *entry = Entry { node, merit, tries },
            None => self.entries.push(Entry { node, merit, tries }),
        }
        if is_news && (merit >= self.best || (merit < 0 && self.records.is_none())) {
            self.fresh.push(index);
        }
        if let Some(records) = self.records.as_mut().filter(|_| merit > self.best) {
            records.push(merit);
        }
        self.best = self.best.max(merit);
    }

    /// The world of the greatest merit, of those the nearest to a target, and of those the latest.
    pub fn best(&self, by_merit: bool) -> Option<&Rc<Node>> {
        let merit = |entry: &Entry| if by_merit { entry.merit } else { 0 };
        let order = |a: &&Entry, b: &&Entry| {
            let by_distance = a.node.distance.total_cmp(&b.node.distance);
            merit(b).cmp(&merit(a)).then(by_distance).then(b.node.snapshot.played().cmp(&a.node.snapshot.played()))
        };
        self.entries.iter().min_by(order).map(|entry| &entry.node)
    }

    pub fn judge_again(&mut self, merit_of: impl Fn(&Node) -> i64) {
        for entry in &mut self.entries {
            entry.merit = merit_of(&entry.node);
            entry.tries = 0;
        }
        self.best = self.entries.iter().map(|entry| entry.merit).max().unwrap_or(0);
    }

    /// A world to go on from. In turn that is the newest, the least tried, and the nearest to a target. With
    /// `by_merit`, those that are behind the best have to wait longer.
    pub fn choose(&mut self, random: &mut Random, by_merit: bool) -> Rc<Node> {
        let mode = random.index(4);
        let newest = if mode == 0 { self.fresh.pop() } else { None };
        let cost = |&index: &usize| {
            let entry = &self.entries[index];
            let behind = if by_merit && mode != 1 { self.behind(entry.merit).min(8) as f64 * 4.0 } else { 0.0 };
            let distance = if mode == 2 { entry.node.distance / 2.0 } else { 0.0 };
            f64::from(entry.tries) + behind + distance
        };
        let count = self.entries.len();
        let index = newest.unwrap_or_else(|| {
            let sample = (0..SAMPLE.min(4 * count)).map(|_| random.index(count));
            sample.min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("the shelf is not empty")
        });
        self.entries[index].tries += 1;
        self.entries[index].node.clone()
    }
}
