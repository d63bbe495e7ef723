//! The border round text. No two of its pieces overlap, so that it is even when it fades.

use super::{Canvas, Font, Quad, snap};
use crate::collision::{Aabb, Vec2};
use crate::values::Color;
use smallvec::{SmallVec, smallvec};

/// The rectangles that a piece of a letter fills.
fn ink_of(quad: &Quad) -> SmallVec<[Aabb; 16]> {
    let whole = quad.bounds();
    let Some(picture) = Font::picture_at(quad.region) else { return smallvec![whole] };
    let texel = whole.size().x / picture.width as f64;
    let mut runs = SmallVec::new();
    for (y, row) in picture.pixels.chunks(picture.width).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            if run[0][3] != 0 {
                runs.push(
                    Aabb::new(x as f64 * texel, y as f64 * texel, run.len() as f64 * texel, texel).moved(whole.min),
                );
            }
            x += run.len();
        }
    }
    runs
}

impl Canvas {
    /// Puts a border behind the letters that begin at the quad `first`.
    pub fn outline_letters(&mut self, first: usize, width: f64, color: Color) {
        let letters = self.quads.split_off(first);
        let grown = |ink: Aabb| Aabb { min: snap(ink.min), max: snap(ink.max) }.grown(width);
        let areas: Vec<Aabb> = letters.iter().flat_map(ink_of).map(grown).collect();
        let mut edges: Vec<i64> = areas.iter().flat_map(|area| [area.min.y as i64, area.max.y as i64]).collect();
        edges.sort_unstable();
        edges.dedup();

        // Between two edges, the border is the same from top to bottom.
        let band_at = |y: f64| edges.partition_point(|&edge| edge < y as i64);
        let spans_of = |area: &Aabb| {
            let [left, right] = [area.min.x as i64, area.max.x as i64];
            (band_at(area.min.y)..band_at(area.max.y)).map(move |band| (band, left, right))
        };
        let mut spans: Vec<(usize, i64, i64)> = areas.iter().flat_map(spans_of).collect();
        spans.sort_unstable();
        spans.dedup_by(|(band, left, right), (last_band, _, last_right)| {
            let joins = band == last_band && left <= last_right;
            if joins {
                *last_right = *right.max(last_right);
            }
            joins
        });
        for (band, left, right) in spans {
            let [min, max] =
                [(left, edges[band]), (right, edges[band + 1])].map(|(x, y)| Vec2::new(x as f64, y as f64));
            self.rect(Aabb { min, max }, color);
        }
        self.quads.extend(letters);
    }
}
