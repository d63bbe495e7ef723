//! A tree of boxes over numbered items, for asking what is near without looking at all of them.

use super::Aabb;
use std::ops::Range;

/// The most items in a leaf.
const LEAF: usize = 8;
const ROOT: usize = 1;
const NO_ITEM: u32 = u32::MAX;

#[derive(Default)]
pub struct BoxTree {
    /// The items, leaf after leaf.
    order: Vec<u32>,
    /// The halves of node `n` are `2n` and `2n + 1`, and the second half of the list is the leaves.
    boxes: Vec<Aabb>,
    /// For each node, the lowest number among its items that are still there, or [`NO_ITEM`].
    firsts: Vec<u32>,
    /// The node that holds each item.
    leaves: Vec<u32>,
}

impl BoxTree {
    /// The items are numbered from 0.
    pub fn new(count: usize, box_of: impl Fn(usize) -> Aabb) -> Self {
        if count == 0 {
            return Self::default();
        }
        let leaf_count = count.div_ceil(LEAF).next_power_of_two();
        let mut tree = Self {
            order: (0..count as u32).collect(),
            boxes: vec![Aabb::default(); 2 * leaf_count],
            firsts: vec![NO_ITEM; 2 * leaf_count],
            leaves: vec![0; count],
        };
        tree.arrange(ROOT, 0..leaf_count, &box_of);
        tree.refit(|item| Some(box_of(item)));
        tree
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    fn leaf_count(&self) -> usize {
        self.boxes.len() / 2
    }

    /// Where the items of some leaves are in the order.
    fn places(&self, leaves: Range<usize>) -> Range<usize> {
        let start_of = |leaf: usize| (leaf as u64 * self.len() as u64 / self.leaf_count() as u64) as usize;
        start_of(leaves.start)..start_of(leaves.end)
    }

    fn items_in(&self, leaf_node: usize) -> &[u32] {
        let leaf = leaf_node - self.leaf_count();
        &self.order[self.places(leaf..leaf + 1)]
    }

    /// Splits the items of a node across their longer side, and does the same for each half.
    fn arrange(&mut self, node: usize, leaves: Range<usize>, box_of: &impl Fn(usize) -> Aabb) {
        let places = self.places(leaves.clone());
        if leaves.len() == 1 {
            for &item in &self.order[places] {
                self.leaves[item as usize] = node as u32;
            }
            return;
        }
        let middle = leaves.start + leaves.len() / 2;
        let first_half = self.places(leaves.start..middle).len();
        let items = &mut self.order[places];
        let corner = |item: u32| box_of(item as usize).min;
        let spread = items.iter().map(|&item| Aabb::at(corner(item))).reduce(Aabb::union).unwrap_or_default().size();
        let along = |item: u32| if spread.x > spread.y { corner(item).x } else { corner(item).y };
        items.select_nth_unstable_by(first_half, |&a, &b| along(a).total_cmp(&along(b)));
        self.arrange(2 * node, leaves.start..middle, box_of);
        self.arrange(2 * node + 1, middle..leaves.end, box_of);
    }

    /// Takes up that any item may have moved or gone. Each stays in its leaf, so the tree gets slower as they mix.
    pub fn refit(&mut self, box_of: impl Fn(usize) -> Option<Aabb>) {
        for node in (ROOT..self.boxes.len()).rev() {
            self.refit_node(node, &box_of);
        }
    }

    /// The same for one item.
    pub fn update(&mut self, item: usize, box_of: impl Fn(usize) -> Option<Aabb>) {
        let mut node = self.leaves[item] as usize;
        while node >= ROOT && self.refit_node(node, &box_of) {
            node /= 2;
        }
    }

    /// Says whether that has changed it.
    #[inline]
    fn refit_node(&mut self, node: usize, box_of: &impl Fn(usize) -> Option<Aabb>) -> bool {
        let join =
            |(a, first_of_a): (Aabb, u32), (b, first_of_b): (Aabb, u32)| (a.union(b), first_of_a.min(first_of_b));
        let fitted = if node >= self.leaf_count() {
            self.items_in(node).iter().filter_map(|&item| Some((box_of(item as usize)?, item))).reduce(join)
        } else {
            let halves = [2 * node, 2 * node + 1].map(|half| (self.boxes[half], self.firsts[half]));
            halves.into_iter().filter(|&(_, first)| first != NO_ITEM).reduce(join)
        };
        let fitted = fitted.unwrap_or((Aabb::default(), NO_ITEM));
        let has_changed = fitted != (self.boxes[node], self.firsts[node]);
        (self.boxes[node], self.firsts[node]) = fitted;
        has_changed
    }

    /// Visits the items of every box that `distance` gives a number for, nearer boxes first. It is asked anew after
    /// visits, so it can rule out more as the search goes on. Says how many boxes and items were looked at.
    pub fn search(&self, distance: &impl Fn(&Aabb) -> Option<f64>, visit: &mut impl FnMut(usize)) -> usize {
        self.search_with_ties(&|area, _| distance(area), visit)
    }

    /// The same, where `distance` is also told the first item in the box. Of two that are as near, that comes first.
    pub fn search_with_ties(
        &self,
        distance: &impl Fn(&Aabb, usize) -> Option<f64>,
        visit: &mut impl FnMut(usize),
    ) -> usize {
        let rank = |node: usize| {
            let first = *self.firsts.get(node).filter(|&&first| first != NO_ITEM)?;
            Some((distance(&self.boxes[node], first as usize)?, first))
        };
        rank(ROOT).map_or(1, |_| self.descend(ROOT, &rank, visit))
    }

    fn descend(
        &self,
        node: usize,
        rank: &impl Fn(usize) -> Option<(f64, u32)>,
        visit: &mut impl FnMut(usize),
    ) -> usize {
        if node >= self.leaf_count() {
            let items = self.items_in(node);
            for &item in items {
                visit(item as usize);
            }
            return items.len();
        }
        let [first, second] = [2 * node, 2 * node + 1];
        let (near, far) = match (rank(first), rank(second)) {
            (None, None) => return 2,
            (Some(_), None) => return 2 + self.descend(first, rank, visit),
            (None, Some(_)) => return 2 + self.descend(second, rank, visit),
            (Some(of_first), Some(of_second)) if of_first <= of_second => (first, second),
            (Some(_), Some(_)) => (second, first),
        };
        let mut work = 2 + self.descend(near, rank, visit);
        if rank(far).is_some() {
            work += self.descend(far, rank, visit);
        }
        work
    }
}
