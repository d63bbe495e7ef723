//! Which pixels a quad covers, and where in the quad each of them lies.

use super::Quad;
use crate::collision::Aabb;
use std::ops::Range;

/// A rectangle of whole pixels.
#[derive(Clone, Default)]
pub struct PixelRect {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl PixelRect {
    pub fn area(&self) -> usize {
        self.columns.len() * self.rows.len()
    }

    pub fn contains(&self, other: &Self) -> bool {
        let holds = |outer: &Range<usize>, inner: &Range<usize>| outer.start <= inner.start && inner.end <= outer.end;
        holds(&self.columns, &other.columns) && holds(&self.rows, &other.rows)
    }

    /// Its part within an area of whole pixels.
    pub fn within(&self, area: Aabb) -> Self {
        let part = |own: &Range<usize>, low: f64, high: f64| {
            let start = own.start.max(low as usize);
            start..own.end.min(high as usize).max(start)
        };
        Self { columns: part(&self.columns, area.min.x, area.max.x), rows: part(&self.rows, area.min.y, area.max.y) }
    }

    /// Grows to take in a span of `row`. Rows must be added from the top down.
    pub fn add_span(&mut self, row: usize, span: Range<usize>) {
        if self.rows.is_empty() {
            *self = Self { columns: span, rows: row..row + 1 };
        } else {
            self.columns = self.columns.start.min(span.start)..self.columns.end.max(span.end);
            self.rows.end = row + 1;
        }
    }
}

/// A quad on a picture. A pixel is covered if its centre is inside the quad.
pub struct Footprint {
    corner: [f64; 2],
    across: [f64; 2],
    down: [f64; 2],
    /// Negative for a mirrored quad.
    area: f64,
    /// No covered pixel is outside these bounds. An upright quad covers all of them.
    pub bounds: PixelRect,
    pub is_upright: bool,
}

impl Footprint {
    /// `None` if the quad plainly covers no pixel of a picture of this size.
    pub fn new(quad: &Quad, width: usize, height: usize) -> Option<Self> {
        let across = quad.across.map(f64::from);
        let down = quad.down.map(f64::from);
        let area = across[0] * down[1] - across[1] * down[0];
        if !area.is_normal() {
            return None;
        }
        let outer = quad.bounds();
        let bounds = PixelRect {
            columns: outer.min.x as usize..(outer.max.x.ceil() as usize).min(width),
            rows: outer.min.y as usize..(outer.max.y.ceil() as usize).min(height),
        };
        let is_upright = across[1] == 0.0 && down[0] == 0.0;
        let mut footprint = Self { corner: quad.corner.map(f64::from), across, down, area, bounds, is_upright };
        if is_upright {
            let PixelRect { columns, rows } = footprint.bounds.clone();
            footprint.bounds = PixelRect {
                columns: trim(columns, |x| is_inside(footprint.locate(x, 0)[0])),
                rows: trim(rows, |y| is_inside(footprint.locate(0, y)[1])),
            };
        }
        (footprint.bounds.area() > 0).then_some(footprint)
    }

    /// How far across and down the quad the centre of a pixel is. Inside the quad, both are from 0 to below 1.
    #[inline]
    pub fn locate(&self, x: usize, y: usize) -> [f64; 2] {
        let x = x as f64 + 0.5 - self.corner[0];
        let y = y as f64 + 0.5 - self.corner[1];
        [(x * self.down[1] - y * self.down[0]) / self.area, (y * self.across[0] - x * self.across[1]) / self.area]
    }

    /// The covered pixels of a row within the bounds. A quad is convex, so they lie side by side.
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        if self.is_upright { self.bounds.columns.clone() } else { self.slanted_span(row) }
    }

    /// Works out where the quad's sides cross the row, and then tests the few pixels that rounding leaves in doubt.
    fn slanted_span(&self, row: usize) -> Range<usize> {
        let y = row as f64 + 0.5 - self.corner[1];
        let slopes = [self.down[1], -self.across[1]];
        let starts = [y * self.down[0], -y * self.across[0]];
        let mut from = self.bounds.columns.start as f64;
        let mut to = self.bounds.columns.end as f64;
        for axis in 0..2 {
            if slopes[axis] != 0.0 {
                let first_side = self.corner[0] + starts[axis] / slopes[axis];
                let second_side = self.corner[0] + (starts[axis] + self.area) / slopes[axis];
                from = from.max(first_side.min(second_side) - 2.0);
                to = to.min(first_side.max(second_side) + 2.0);
            } else if !is_inside(self.locate(0, row)[axis]) {
                // These two sides run along the row, which is not between them.
                return 0..0;
            }
        }
        trim(from as usize..to as usize, |x| self.locate(x, row).into_iter().all(is_inside))
    }
}

fn is_inside(share: f64) -> bool {
    (0.0..1.0).contains(&share)
}

/// Shortens `range` from both ends until they are covered.
fn trim(mut range: Range<usize>, is_covered: impl Fn(usize) -> bool) -> Range<usize> {
    while !range.is_empty() && !is_covered(range.start) {
        range.start += 1;
    }
    while !range.is_empty() && !is_covered(range.end - 1) {
        range.end -= 1;
    }
    range
}
