//! Finds the rows of one table by their positions.
//!
//! The table tells its index of every move and removal, and an index that has not caught up looks at every row. So an answer never
//! depends on it, and it is no part of the world. It is built only once the questions have cost as much as building.

use crate::collision::{Aabb, BoxTree, Vec2};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Fewer rows than this are looked at one by one.
const FEW_ROWS: usize = 32;
/// What the questions must have cost, in looks for each row, before the trees are built, refitted or built anew.
const WORK_TO_BUILD: usize = 16;
const WORK_TO_REFIT: usize = 2;
const WORK_TO_REBUILD: usize = 256;

/// The columns of x and y.
pub type Columns<'a> = [&'a [f64]; 2];

struct Run {
    first_row: usize,
    tree: BoxTree,
}

#[derive(Default)]
pub struct RowIndex {
    /// Each has less than half the rows of the one before, so that spawning between questions rebuilds little.
    runs: Vec<Run>,
    /// How many rows the runs know, but for those in `moved`. It is 0 after all rows have moved.
    known: usize,
    moved: Vec<u32>,
    /// Whether rows have moved since the trees were built.
    is_worn: bool,
    /// Looks since the trees were built, and at rows that they did not know.
    tree_work: AtomicUsize,
    scan_work: AtomicUsize,
}

fn point([xs, ys]: Columns, row: usize) -> Aabb {
    Aabb::at(Vec2::new(xs[row], ys[row]))
}

/// Only one thread asks at a time, so this needs no locked instruction.
fn add(counter: &AtomicUsize, work: usize) {
    crate::meter::charge(2 * work);
    counter.store(counter.load(Ordering::Relaxed).saturating_add(work), Ordering::Relaxed);
}

impl RowIndex {
    #[inline(always)]
    pub fn note_move(&mut self, row: usize) {
        if row < self.known {
            self.note_known_move(row);
        }
    }

    #[inline]
    pub fn note_moves(&mut self, rows: std::ops::Range<usize>) {
        for row in rows.start..rows.end.min(self.known) {
            self.note_move(row);
        }
    }

    #[inline(never)]
    fn note_known_move(&mut self, row: usize) {
        if self.moved.last() != Some(&(row as u32)) {
            self.moved.push(row as u32);
        }
        if self.moved.len() > self.known {
            self.note_all_moved();
        }
    }

    pub fn note_all_moved(&mut self) {
        self.known = 0;
        self.moved.clear();
        *self.scan_work.get_mut() = 0;
    }

    /// For when the rows are no longer the same ones.
    pub fn forget(&mut self) {
        self.runs.clear();
        self.note_all_moved();
    }

    fn rows_in_runs(&self) -> usize {
        self.runs.last().map_or(0, |run| run.first_row + run.tree.len())
    }

    /// Catches up with the table, if that pays.
    #[inline]
    pub fn refresh(&mut self, columns: Columns, is_alive: impl Fn(usize) -> bool) {
        if columns[0].len() >= FEW_ROWS {
            self.catch_up(columns, &is_alive);
        }
    }

    fn catch_up(&mut self, columns: Columns, is_alive: &impl Fn(usize) -> bool) {
        let box_of = |row: usize| is_alive(row).then(|| point(columns, row));
        let rows = columns[0].len();
        if self.known == 0 {
            let price = if self.runs.is_empty() { WORK_TO_BUILD } else { WORK_TO_REFIT };
            if *self.scan_work.get_mut() < price * rows {
                return;
            }
            for Run { first_row, tree } in &mut self.runs {
                tree.refit(|item| box_of(*first_row + item));
            }
            self.is_worn = !self.runs.is_empty();
        }
        for row in self.moved.drain(..).map(|row| row as usize) {
            let run = self.runs.iter_mut().rfind(|run| run.first_row <= row).expect("the first run begins at row 0");
            run.tree.update(row - run.first_row, |item| box_of(run.first_row + item));
            self.is_worn = true;
        }
        if self.is_worn && *self.tree_work.get_mut() > WORK_TO_REBUILD * rows {
            self.runs.clear();
        }
        if rows - self.rows_in_runs() >= FEW_ROWS {
            self.add_run(columns, is_alive);
        }
        self.known = self.rows_in_runs();
    }

    /// Gives the newest rows a tree, which takes in the runs that are not much longer.
    fn add_run(&mut self, columns: Columns, is_alive: &impl Fn(usize) -> bool) {
        let rows = columns[0].len();
        let mut first_row = self.rows_in_runs();
        while let Some(run) = self.runs.pop_if(|run| run.tree.len() <= 2 * (rows - first_row)) {
            first_row = run.first_row;
        }
        if first_row == 0 {
            self.is_worn = false;
            *self.tree_work.get_mut() = 0;
        }
        crate::meter::charge(WORK_TO_BUILD * (rows - first_row));
        let mut tree = BoxTree::new(rows - first_row, |item| point(columns, first_row + item));
        if !(first_row..rows).all(is_alive) {
            tree.refit(|item| is_alive(first_row + item).then(|| point(columns, first_row + item)));
        }
        self.runs.push(Run { first_row, tree });
    }

    /// Visits, in no order, every row whose position `distance` gives a number for. See [`BoxTree::search_with_ties`].
    #[inline]
    pub fn search(
        &self,
        columns: Columns,
        distance: impl Fn(&Aabb, usize) -> Option<f64>,
        mut visit: impl FnMut(usize),
    ) {
        let mut try_row = |row: usize| {
            if distance(&point(columns, row), row).is_some() {
                visit(row);
            }
        };
        let mut unknown = 0..columns[0].len();
        if self.known > 0 && self.moved.is_empty() {
            for Run { first_row, tree } in &self.runs {
                let distance = |area: &Aabb, item: usize| distance(area, first_row + item);
                add(&self.tree_work, tree.search_with_ties(&distance, &mut |item| try_row(first_row + item)));
            }
            unknown.start = self.known;
        }
        add(&self.scan_work, unknown.len());
        unknown.for_each(try_row);
    }
}
