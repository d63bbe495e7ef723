//! Where the entities of one type are in their timeline, and when each next has something to do.

use crate::world::Handle;
use std::ops::Range;

#[derive(Default)]
pub struct Timelines {
    /// How many slots each entity has.
    length: usize,
    /// The slots of all rows. A row's slots stay where they are when rows close up, since they may be many.
    pub slots: Vec<f64>,
    /// For each row, where its slots begin.
    starts: Vec<u32>,
    /// The starts that no row has.
    free: Vec<u32>,
    /// For each row, a clock before which playing its timeline would change nothing. No result depends on it.
    due: Vec<u32>,
}

impl Timelines {
    pub(in crate::world) fn new(length: usize) -> Self {
        Self { length, ..Self::default() }
    }

    /// Reuses the memory.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.length = other.length;
        self.slots.clone_from(&other.slots);
        self.starts.clone_from(&other.starts);
        self.free.clone_from(&other.free);
        self.due.clone_from(&other.due);
    }

    /// The place of a row's first slot.
    #[inline]
    pub fn start(&self, row: usize) -> usize {
        self.starts[row] as usize
    }

    pub fn of(&self, row: usize) -> &[f64] {
        if self.length == 0 { &[] } else { &self.slots[self.start(row)..][..self.length] }
    }

    /// The row becomes due, since the caller may move it anywhere.
    pub(in crate::world) fn of_mut(&mut self, row: usize) -> &mut [f64] {
        if self.length == 0 {
            return &mut [];
        }
        self.due[row] = 0;
        let start = self.start(row);
        &mut self.slots[start..][..self.length]
    }

    #[inline]
    pub fn is_due(&self, row: usize, clock: u32) -> bool {
        self.due[row] <= clock
    }

    #[inline]
    pub fn set_due(&mut self, row: usize, clock: u32) {
        self.due[row] = clock;
    }

    pub fn due(&self, row: usize) -> u32 {
        self.due[row]
    }

    /// If a row's slots are `before`, makes them `after`. Says whether they were.
    #[inline(always)]
    pub fn follow(&mut self, row: usize, before: &[f64], after: &[f64], due: u32) -> bool {
        let start = self.start(row);
        let slots = &mut self.slots[start..][..self.length];
        let differences =
            slots.iter().zip(before).fold(0, |bits, (own, other)| bits | (own.to_bits() ^ other.to_bits()));
        if differences == 0 {
            slots.copy_from_slice(after);
            self.due[row] = due;
        }
        differences == 0
    }

    /// Visits the rows that are due, in order.
    #[inline]
    pub fn each_due(&self, clock: u32, mut visit: impl FnMut(usize)) {
        const ROWS_AT_ONCE: usize = 32;
        for (index, chunk) in self.due.chunks(ROWS_AT_ONCE).enumerate() {
            // Without an early way out, this is done with vector instructions.
            if !chunk.iter().fold(false, |any, &due| any | (due <= clock)) {
                continue;
            }
            for (row, &due) in (index * ROWS_AT_ONCE..).zip(chunk) {
                if due <= clock {
                    visit(row);
                }
            }
        }
    }

    #[inline]
    pub(in crate::world) fn push(&mut self) {
        if self.length == 0 {
            return;
        }
        let start = self.free.pop().map_or(self.slots.len(), |start| start as usize);
        if start == self.slots.len() {
            self.slots.resize(start + self.length, 0.0);
        } else {
            self.slots[start..][..self.length].fill(0.0);
        }
        self.starts.push(start as u32);
        self.due.push(0);
    }

    /// Drops all but some runs of rows, of which the last reaches to the end.
    pub(in crate::world) fn keep(&mut self, runs: &[Range<usize>]) {
        if self.length == 0 {
            return;
        }
        let mut gap_start = 0;
        for run in runs {
            self.free.extend(&self.starts[gap_start..run.start]);
            gap_start = run.end;
        }
        super::table::keep(&mut self.starts, runs, 1);
        super::table::keep(&mut self.due, runs, 1);
        if self.free.len() > self.starts.len() {
            self.pack();
        }
    }

    /// Gives the free slots back, so that a snapshot does not pay for a crowd that has gone.
    fn pack(&mut self) {
        let mut packed = Vec::with_capacity(self.starts.len() * self.length);
        for start in &mut self.starts {
            let slots = &self.slots[*start as usize..][..self.length];
            *start = packed.len() as u32;
            packed.extend_from_slice(slots);
        }
        self.slots = packed;
        self.free.clear();
    }

    pub(in crate::world) fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + 2 * size_of_val(&self.starts[..])
    }
}

/// The timeline whose steps are running. After a jump, no more of them run in this tick.
#[derive(Clone, Copy)]
pub struct Playing {
    pub owner: Handle,
    /// The index of the phase.
    pub jumped_to: Option<usize>,
}
