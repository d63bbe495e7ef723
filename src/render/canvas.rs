//! Quads, and the drawing operations that make them.

use super::region::{Region, WHITE};
use super::snap;
use crate::collision::{Aabb, Mask, Shape, Vec2};
use crate::limits::FRAME_QUADS;
use crate::values::Color;
use std::ops::Range;

/// A parallelogram that shows a region of the atlas. The GPU reads these as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Quad {
    pub corner: [f32; 2],
    pub across: [f32; 2],
    pub down: [f32; 2],
    pub region: Region,
    pub color: Color,
    pub draw_mode: DrawMode,
}

/// How a quad's colour gets into the picture. The GPU reads it as four bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct DrawMode {
    /// It is added to what lies behind, and covers nothing.
    pub glows: bool,
    /// Only the outline of the region counts, and not its colours.
    pub is_flat: bool,
    /// The number of a [`BlendMode`](crate::formats::image::BlendMode).
    pub blend_mode: u8,
    /// It is on the screen and not in the world, so the dark does not reach it.
    pub is_unlit: bool,
}

impl DrawMode {
    pub const MULTIPLY: u8 = 1;

    /// `blend` is a place among [`BLENDS`](crate::content::BLENDS).
    pub const fn new(blend: usize, is_flat: bool) -> Self {
        Self { glows: blend == 1, is_flat, blend_mode: if blend == 2 { Self::MULTIPLY } else { 0 }, is_unlit: false }
    }

    pub const fn unlit_if(self, is_unlit: bool) -> Self {
        Self { is_unlit, ..self }
    }

    /// What glows gives light of its own, and a blend mode works on what has been lit already.
    pub fn takes_light(self) -> bool {
        !self.is_unlit && !self.glows && self.blend_mode == 0
    }

    pub const fn blended(blend_mode: u8) -> Self {
        Self { blend_mode, ..Self::new(0, false) }
    }
}

impl Quad {
    #[inline]
    pub fn new(corner: Vec2, across: Vec2, down: Vec2, region: Region, color: Color) -> Self {
        let [corner, across, down] = [corner, across, down].map(|v| [v.x as f32, v.y as f32]);
        Self { corner, across, down, region, color, draw_mode: DrawMode::default() }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        let [corner, across, down] = [self.corner, self.across, self.down].map(|[x, y]| Vec2::new(x.into(), y.into()));
        Aabb::at(corner).swept(across).swept(down)
    }

    /// Scaled by `zoom`, and then moved by `offset`.
    pub fn placed(&self, offset: Vec2, zoom: f64) -> Self {
        let [corner, across, down] =
            [self.corner, self.across, self.down].map(|[x, y]| Vec2::new(x.into(), y.into()) * zoom);
        Self { draw_mode: self.draw_mode, ..Self::new(corner + offset, across, down, self.region, self.color) }
    }

    pub(super) fn area(&self) -> f64 {
        f64::from(self.across[0] * self.down[1] - self.across[1] * self.down[0]).abs()
    }
}

#[derive(Default)]
pub struct Canvas {
    pub quads: Vec<Quad>,
    /// A quad that lies wholly outside this area is dropped.
    pub clip: Aabb,
    /// Whether any quad may have a blend mode, so that it is worth looking for those.
    pub(super) has_blend_modes: bool,
}

impl Canvas {
    pub fn new(size: Vec2) -> Self {
        Self::within(Aabb { min: Vec2::ZERO, max: size })
    }

    pub fn within(clip: Aabb) -> Self {
        Self { clip, ..Self::default() }
    }

    #[inline]
    pub fn push(&mut self, quad: Quad) {
        if quad.bounds().meets(&self.clip) {
            self.quads.push(quad);
        }
    }

    #[inline]
    pub fn rect(&mut self, area: Aabb, color: Color) {
        let min = snap(area.min.max(self.clip.min));
        let max = snap(area.max.min(self.clip.max));
        if min.x < max.x && min.y < max.y {
            self.quads.push(Quad::new(min, Vec2::X * (max.x - min.x), Vec2::Y * (max.y - min.y), WHITE, color));
        }
    }

    /// A disc, with a hole if `inner` is more than zero.
    pub fn ring(&mut self, center: Vec2, radius: f64, inner: f64, color: Color) {
        let rows = Vec2::new(center.y - radius, -center.y - radius).floor();
        let top = rows.x.max(self.clip.min.y) as i32;
        let bottom = (-rows.y).min(self.clip.max.y) as i32;
        let [least, most] = [self.clip.min.x, self.clip.max.x];
        // As `snap`, but in whole numbers, which are quicker to compare.
        let column = |x: f64| {
            let shifted = x.max(least).min(most) + 0.5;
            shifted as i32 - i32::from(f64::from(shifted as i32) > shifted)
        };
        // Where a row begins, where its hole begins and ends, and where it ends.
        let stops_of = |row: i32| {
            let rise = f64::from(row) + 0.5 - center.y;
            let either_side = |radius: f64| {
                let half_chord = (radius * radius - rise * rise).max(0.0).sqrt();
                (column(center.x - half_chord), column(center.x + half_chord))
            };
            let (left, right) = either_side(radius);
            let hole = (inner > 0.0).then(|| either_side(inner)).filter(|(from, to)| from < to);
            let (hole_left, hole_right) = hole.unwrap_or((right, right));
            (left, hole_left, hole_right, right)
        };
        // Rows that are alike are one band.
        let mut first = top;
        let mut stops = stops_of(first);
        for row in top.saturating_add(1)..=bottom {
            let next = stops_of(row);
            if next != stops || row == bottom {
                let (left, hole_left, hole_right, right) = stops;
                self.whole_pixels(left..hole_left, first..row, color);
                self.whole_pixels(hole_right..right, first..row, color);
                (first, stops) = (row, next);
            }
        }
    }

    #[inline(always)]
    fn whole_pixels(&mut self, columns: Range<i32>, rows: Range<i32>, color: Color) {
        if !columns.is_empty() {
            let corner = [columns.start as f32, rows.start as f32];
            let (across, down) = ([columns.len() as f32, 0.0], [0.0, rows.len() as f32]);
            self.quads.push(Quad { corner, across, down, region: WHITE, color, draw_mode: DrawMode::default() });
        }
    }

    /// From the pixel at `from` to the one at `to`. A sheared quad covers one pixel a step, as Bresenham's line does.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f64, color: Color) {
        let center = |at: Vec2| Vec2::new(at.x.floor() + 0.5, at.y.floor() + 0.5);
        let from = center(from);
        let span = center(to) - from;
        let steps = span.x.abs().max(span.y.abs());
        let step = if steps > 0.0 { span * (1.0 / steps) } else { Vec2::X };
        let side = if span.x.abs() >= span.y.abs() { Vec2::Y } else { Vec2::X };
        // The nudge keeps the edges off pixel centres, where GPUs differ.
        self.push(Quad::new(from - step * 0.5 - side * (width / 2.0 - 0.02), span + step, side * width, WHITE, color));
    }

    pub fn outline(&mut self, corners: &[Vec2], width: f64, color: Color) {
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            self.line(from, to, width, color);
        }
    }

    /// The edge of a shape, with `place` mapping its coordinates to the canvas.
    pub fn shape(&mut self, shape: &Shape, place: impl Fn(Vec2) -> Vec2, width: f64, color: Color) {
        let corners = match *shape {
            Shape::Point(at) => return self.rect(Aabb::at(place(at)).grown(width / 2.0 + 0.5), color),
            Shape::Circle { center, radius } => capsule_corners(center, center, radius),
            Shape::Capsule { from, to, radius } => capsule_corners(from, to, radius),
            Shape::Segment(from, to) => vec![from, to],
            Shape::Rect { corner, size } => Aabb { min: corner, max: corner + size }.corners().to_vec(),
            Shape::Obb { center, size, angle } => {
                let upright = Aabb { min: size * -0.5, max: size * 0.5 };
                upright.corners().map(|corner| center + corner.turned(Vec2::from_degrees(angle))).to_vec()
            }
            Shape::Polygon(ref corners) => corners.clone(),
            Shape::Pixels { ref mask, corner, scale } => {
                return self.mask_edges(mask, |cell| place(corner + cell * scale), width, color);
            }
        };
        let placed: Vec<Vec2> = corners.into_iter().map(place).collect();
        self.outline(&placed, width, color);
    }

    /// A line wherever a solid cell borders on a clear one, with `place` mapping cells to the canvas.
    fn mask_edges(&mut self, mask: &Mask, place: impl Fn(Vec2) -> Vec2, width: f64, color: Color) {
        let (columns, rows) = mask.size();
        let at = |x: usize, y: usize| place(Vec2::new(x as f64, y as f64));
        for y in 0..=rows {
            for x in 0..=columns {
                if mask.get(x, y) != mask.get(x.wrapping_sub(1), y) {
                    self.line(at(x, y), at(x, y + 1), width, color);
                }
                if mask.get(x, y) != mask.get(x, y.wrapping_sub(1)) {
                    self.line(at(x, y), at(x + 1, y), width, color);
                }
            }
        }
    }

    /// The edge of a box, this thick toward its inside.
    pub fn frame(&mut self, area: Aabb, edge: f64, color: Color) {
        let (Vec2 { x: left, y: top }, Vec2 { x: width, y: height }) = (area.min, area.size());
        if 2.0 * edge >= width.min(height) {
            return self.rect(area, color);
        }
        // The top and the left, then the bottom and the right.
        for side in [0.0, 1.0] {
            self.rect(Aabb::new(left, top + side * (height - edge), width, edge), color);
            self.rect(Aabb::new(left + side * (width - edge), top + edge, edge, height - 2.0 * edge), color);
        }
    }

    /// Fills the pixels whose centres have an odd number of edges to their left, so any corners will do.
    pub fn polygon(&mut self, corners: &[Vec2], color: Color) {
        let bounds = Aabb::around(corners);
        let top = bounds.min.y.floor().max(self.clip.min.y);
        let bottom = bounds.max.y.ceil().min(self.clip.max.y);
        let mut crossings = Vec::new();
        for row in top as i64..bottom as i64 {
            let y = row as f64 + 0.5;
            crossings.clear();
            for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                if (from.y <= y) != (to.y <= y) {
                    crossings.push(from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
                }
            }
            crossings.sort_by(f64::total_cmp);
            for span in crossings.chunks_exact(2) {
                self.rect(Aabb::new(span[0], row as f64, span[1] - span[0], 1.0), color);
            }
            if self.is_full() {
                return;
            }
        }
    }

    /// What can make very many quads in one call stops here.
    pub(super) fn is_full(&self) -> bool {
        self.quads.len() >= FRAME_QUADS
    }

    /// Gives the quads from `first` on a draw mode.
    #[inline]
    pub fn set_draw_mode(&mut self, first: usize, draw_mode: DrawMode) {
        if draw_mode != DrawMode::default() {
            self.has_blend_modes |= draw_mode.blend_mode != 0;
            for quad in &mut self.quads[first..] {
                quad.draw_mode = draw_mode;
            }
        }
    }
}

/// A polygon that passes for a capsule, or for a circle if both ends are the same.
fn capsule_corners(from: Vec2, to: Vec2, radius: f64) -> Vec<Vec2> {
    let half_circle = |center: Vec2, start: f64| {
        (0..=24).map(move |step| center + Vec2::from_degrees(start + 7.5 * f64::from(step)) * radius)
    };
    let start = (to - from).degrees() - 90.0;
    half_circle(to, start).chain(half_circle(from, start + 180.0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_covers_each_pixel_once_whose_middle_is_in_it() {
        let clip = Aabb::new(-8.0, -6.0, 24.0, 20.0);
        for step in 0..400 {
            let [x, y, radius, width] = [3.7, 5.3, 1.31, 2.17].map(|pace| (f64::from(step) * pace + 0.013) % 19.0);
            let (center, inner) = (Vec2::new(x - 6.0, y - 6.0), (radius - width).max(0.0));
            let mut canvas = Canvas::within(clip);
            canvas.ring(center, radius, inner, [255; 4]);
            for (column, row) in (-12..20).flat_map(|column| (-12..20).map(move |row| (column, row))) {
                let middle = Aabb::at(Vec2::new(f64::from(column) + 0.5, f64::from(row) + 0.5));
                let is_inside = clip.meets(&middle) && (inner..radius).contains(&(middle.min - center).length());
                let covering = canvas.quads.iter().filter(|quad| quad.bounds().meets(&middle)).count();
                assert_eq!(covering, usize::from(is_inside), "{center:?} {radius} {inner} at {column}, {row}");
            }
        }
    }
}
