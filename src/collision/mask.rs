use super::Aabb;
use rustc_hash::FxHashMap;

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
    /// inside a box too, or a point exactly on it would only touch edges and so miss.
    pub(super) fn boxes(&self) -> Vec<Aabb> {
        let mut boxes: Vec<Aabb> = Vec::new();
        let mut newest = FxHashMap::<(usize, usize), usize>::default();
        for y in 0..self.height {
            for rows in [1, 2] {
                let solid = |x| self.get(x, y) && self.get(x, y + rows - 1);
                for start in (0..self.width).filter(|&x| solid(x) && (x == 0 || !solid(x - 1))) {
                    let end = (start..self.width).find(|&x| !solid(x)).unwrap_or(self.width);
                    let run = Aabb::new(start as f64, y as f64, (end - start) as f64, rows as f64);
                    match newest.get(&(start, end)) {
                        Some(&above) if boxes[above].max.y >= run.min.y => boxes[above] = boxes[above].union(run),
                        _ => {
                            newest.insert((start, end), boxes.len());
                            boxes.push(run);
                        }
                    }
                }
            }
        }
        boxes
    }
}
