use super::Aabb;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A grid of solid and clear cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Mask {
    width: usize,
    height: usize,
    cells: Vec<bool>,
}

impl Mask {
    /// Asks `solid(x, y)` for each cell.
    pub fn new(width: usize, height: usize, solid: impl Fn(usize, usize) -> bool) -> Self {
        Self { width, height, cells: (0..width * height).map(|i| solid(i % width, i / width)).collect() }
    }

    /// Cells outside the grid are clear.
    pub fn get(&self, x: usize, y: usize) -> bool {
        x < self.width && y < self.height && self.cells[y * self.width + x]
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// Boxes that cover the solid cells. They overlap on purpose: each seam between two rows lies
    /// inside a box too, or a point exactly on the seam would only touch edges and so miss.
    pub(super) fn boxes(&self) -> Vec<Aabb> {
        let mut boxes: Vec<Aabb> = Vec::new();
        // For each run of columns, the index of the last box that has exactly those.
        let mut newest = FxHashMap::<Range<usize>, usize>::default();
        for y in 0..self.height {
            for rows in [1, 2] {
                for columns in self.solid_runs(y, rows) {
                    let run = Aabb::new(columns.start as f64, y as f64, columns.len() as f64, rows as f64);
                    match newest.get(&columns) {
                        Some(&above) if boxes[above].max.y >= run.min.y => boxes[above] = boxes[above].union(run),
                        _ => {
                            newest.insert(columns, boxes.len());
                            boxes.push(run);
                        }
                    }
                }
            }
        }
        boxes
    }

    /// The runs of columns that are solid in one row, or in two, from the row `y` down.
    fn solid_runs(&self, y: usize, rows: usize) -> impl Iterator<Item = Range<usize>> {
        let is_solid = move |x| self.get(x, y) && self.get(x, y + rows - 1);
        let starts = (0..self.width).filter(move |&x| is_solid(x) && (x == 0 || !is_solid(x - 1)));
        starts.map(move |start| start..(start..self.width).find(|&x| !is_solid(x)).unwrap_or(self.width))
    }
}
