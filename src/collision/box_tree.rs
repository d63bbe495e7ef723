//! A tree of boxes over numbered items, for asking what is near without looking at all of them.

use super::Aabb;
use std::ops::Range;

/// The most items in a leaf.
const LEAF: usize = 8;
const ROOT: usize = 1;

#[derive(Default)]
pub struct BoxTree {
    /// The items, leaf after leaf.
    order: Vec<u32>,
    /// The halves of node `n` are `2n` and `2n + 1`, and the second half of the list is the leaves.
    boxes: Vec<Aabb>,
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
            leaves: vec![0; count],
        };
        tree.arrange(ROOT, 0..leaf_count, &box_of);
        tree.refit(box_of);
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

    /// Takes up that any item may have moved. Each stays in its leaf, so the tree gets slower as they mix.
    pub fn refit(&mut self, box_of: impl Fn(usize) -> Aabb) {
        for node in (ROOT..self.boxes.len()).rev() {
            self.boxes[node] = if node >= self.leaf_count() {
                self.items_in(node).iter().map(|&item| box_of(item as usize)).reduce(Aabb::union).unwrap_or_default()
            } else {
                self.boxes[2 * node].union(self.boxes[2 * node + 1])
            };
        }
    }

    /// Takes up that one item has moved.
    pub fn grow(&mut self, item: usize, area: Aabb) {
        let mut node = self.leaves[item] as usize;
        while node >= ROOT {
            let grown = self.boxes[node].union(area);
            if grown == self.boxes[node] {
                return;
            }
            self.boxes[node] = grown;
            node /= 2;
        }
    }

    /// Visits the items of every box that `distance` gives a number for, nearer boxes first. It is asked anew after
    /// visits, so it can rule out more as the search goes on. Says how many boxes and items were looked at.
    pub fn search(&self, distance: &impl Fn(&Aabb) -> Option<f64>, visit: &mut impl FnMut(usize)) -> usize {
        match self.boxes.get(ROOT).and_then(distance) {
            Some(_) => self.descend(ROOT, distance, visit),
            None => 1,
        }
    }

    fn descend(&self, node: usize, distance: &impl Fn(&Aabb) -> Option<f64>, visit: &mut impl FnMut(usize)) -> usize {
        if node >= self.leaf_count() {
            let items = self.items_in(node);
            for &item in items {
                visit(item as usize);
            }
            return items.len();
        }
        let [first, second] = [2 * node, 2 * node + 1];
        let (near, far) = match (distance(&self.boxes[first]), distance(&self.boxes[second])) {
            (None, None) => return 2,
            (Some(_), None) => return 2 + self.descend(first, distance, visit),
            (None, Some(_)) => return 2 + self.descend(second, distance, visit),
            (Some(to_first), Some(to_second)) if to_first <= to_second => (first, second),
            (Some(_), Some(_)) => (second, first),
        };
        let mut work = 2 + self.descend(near, distance, visit);
        if distance(&self.boxes[far]).is_some() {
            work += self.descend(far, distance, visit);
        }
        work
    }
}
