//! The cost from each node to the nearest of some ends, by Dijkstra's search. It goes on only as far as it is asked.

use super::lattice::Lattice;
use super::obstacles::Obstacles;
use crate::meter;
use std::ops::Range;

/// Of a straight step. Nodes wait in buckets of this width, since none can improve another of its own bucket.
pub const STRAIGHT: u32 = 128;
pub const DIAGONAL: u32 = 181;
/// An end costs no more than this.
pub const DEAREST_END: u32 = 2 * STRAIGHT - 1;
const BUCKETS: usize = 4;
/// The low bits of an entry have the step toward the end.
const STEP_BITS: u32 = 3;
const UNREACHED: u32 = u32::MAX;
const WORK_PER_NODE: usize = 5;
/// For one lattice.
const MOST_FIELDS: usize = 8;
const MOST_ENTRIES: usize = 9_000_000;

/// A node with its cost.
pub type End = (usize, u32);

pub struct FlowField {
    /// Sorted. `None` once the obstacles have changed.
    ends: Option<Vec<End>>,
    entries: Vec<u32>,
    /// No entry outside this has been reached.
    reached: Range<usize>,
    strides: [isize; 8],
    waiting: [Vec<u32>; BUCKETS],
    /// The entries up to this bucket are final.
    bucket: u32,
}

fn bucket_of(entry: u32) -> u32 {
    (entry >> STEP_BITS) / STRAIGHT
}

impl FlowField {
    fn new(lattice: &Lattice) -> Self {
        let entries = vec![UNREACHED; lattice.len()];
        Self { ends: None, entries, reached: 0..0, strides: lattice.strides(), waiting: Default::default(), bucket: 0 }
    }

    fn begin(&mut self, ends: Vec<End>) {
        self.entries[self.reached.clone()].fill(UNREACHED);
        self.waiting.iter_mut().for_each(Vec::clear);
        self.bucket = 0;
        self.reached = ends.first().map_or(0, |&(node, _)| node)..ends.last().map_or(0, |&(node, _)| node + 1);
        for &(node, cost) in &ends {
            self.entries[node] = cost << STEP_BITS;
            self.waiting[(cost / STRAIGHT) as usize].push(node as u32);
        }
        self.ends = Some(ends);
    }

    /// `None` if no way that costs at most `most` leads from the node to an end.
    #[inline]
    pub fn cost(&mut self, node: usize, most: u32, lattice: &mut Lattice, obstacles: &Obstacles) -> Option<u32> {
        while bucket_of(self.entries[node]) > self.bucket {
            if self.bucket > most / STRAIGHT || self.waiting.iter().all(Vec::is_empty) || meter::is_spent() {
                return None;
            }
            self.spread(lattice, obstacles);
        }
        Some(self.entries[node] >> STEP_BITS).filter(|&cost| cost <= most)
    }

    /// Goes on from the nodes of one bucket.
    fn spread(&mut self, lattice: &mut Lattice, obstacles: &Obstacles) {
        let mut nodes = std::mem::take(&mut self.waiting[self.bucket as usize % BUCKETS]);
        meter::charge(WORK_PER_NODE * nodes.len());
        // A step goes at most one row further.
        let Range { start, end } = self.reached;
        self.reached = start.saturating_sub(lattice.columns + 1)..(end + lattice.columns + 1).min(self.entries.len());
        for node in nodes.drain(..).map(|node| node as usize) {
            if bucket_of(self.entries[node]) != self.bucket {
                continue;
            }
            let cost = self.entries[node] >> STEP_BITS;
            let open = lattice.bits(node, obstacles);
            for (step, stride) in (0..).zip(self.strides).filter(|(step, _)| open >> step & 1 == 1) {
                let next = node.wrapping_add_signed(stride);
                let entry = (cost + if step < 4 { STRAIGHT } else { DIAGONAL }) << STEP_BITS | (step ^ 1);
                let known = self.entries[next];
                if entry < known {
                    self.entries[next] = entry;
                    if bucket_of(entry) != bucket_of(known) {
                        self.waiting[bucket_of(entry) as usize % BUCKETS].push(next as u32);
                    }
                }
            }
        }
        self.waiting[self.bucket as usize % BUCKETS] = nodes;
        self.bucket += 1;
    }

    /// The place of a node among the ends.
    #[inline]
    pub fn end_at(&self, node: usize) -> Option<usize> {
        let ends = self.ends.as_ref().filter(|_| self.entries[node] >> STEP_BITS <= DEAREST_END)?;
        ends.binary_search_by_key(&node, |&(end, _)| end).ok()
    }

    /// From a node that has a [`cost`](Self::cost) to its end, with both.
    #[inline]
    pub fn way_from(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| {
            let step = self.entries[node] % (1 << STEP_BITS);
            self.end_at(node).is_none().then(|| node.wrapping_add_signed(self.strides[step as usize]))
        })
    }
}

/// Those of one lattice. The last used comes last.
#[derive(Default)]
pub struct FlowFields(Vec<FlowField>);

impl FlowFields {
    pub fn forget(&mut self) {
        for field in &mut self.0 {
            field.ends = None;
        }
    }

    /// The ends are sorted, and no node is among them twice.
    pub fn toward(&mut self, ends: Vec<End>, lattice: &Lattice) -> &mut FlowField {
        let field = match self.0.iter().position(|field| field.ends.as_ref() == Some(&ends)) {
            Some(known) => self.0.remove(known),
            None => {
                let is_full = self.0.len() >= (MOST_ENTRIES / lattice.len()).clamp(1, MOST_FIELDS);
                let spare = self.0.iter().position(|field| field.ends.is_none()).or(is_full.then_some(0));
                let mut field = spare.map_or_else(|| FlowField::new(lattice), |index| self.0.remove(index));
                field.begin(ends);
                field
            }
        };
        self.0.push_mut(field)
    }
}
