//! Quads, and the drawing operations that make them.

use super::atlas::{Region, WHITE};
use super::{Atlas, Font, snap};
use crate::collision::{Aabb, Mask, Shape, Vec2};
use crate::content::Color;

/// A parallelogram that shows a region of the atlas. The GPU reads these as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Quad {
    pub corner: [f32; 2],
    pub across: [f32; 2],
    pub down: [f32; 2],
    pub region: Region,
    pub color: Color,
}

impl Quad {
    #[inline]
    pub fn new(corner: Vec2, across: Vec2, down: Vec2, region: Region, color: Color) -> Self {
        let [corner, across, down] = [corner, across, down].map(|v| [v.x as f32, v.y as f32]);
        Self { corner, across, down, region, color }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        let [corner, across, down] = [self.corner, self.across, self.down].map(|[x, y]| Vec2::new(x.into(), y.into()));
        Aabb::at(corner).swept(across).swept(down)
    }

    pub(super) fn area(&self) -> f64 {
        f64::from(self.across[0] * self.down[1] - self.across[1] * self.down[0]).abs()
    }
}

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub font: Font,
    pub scale: f64,
    /// 0 for left, 0.5 for centred and 1 for right.
    pub align: f64,
}

#[derive(Default)]
pub struct Canvas {
    pub quads: Vec<Quad>,
    /// A quad that lies wholly outside this area is dropped.
    pub clip: Aabb,
}

impl Canvas {
    pub fn new(size: Vec2) -> Self {
        Self { quads: Vec::new(), clip: Aabb { min: Vec2::ZERO, max: size } }
    }

    #[inline]
    pub fn push(&mut self, quad: Quad) {
        if quad.bounds().meets(&self.clip) {
            self.quads.push(quad);
        }
    }

    pub fn rect(&mut self, area: Aabb, color: Color) {
        let min = snap(area.min.max(self.clip.min));
        let max = snap(area.max.min(self.clip.max));
        if min.x < max.x && min.y < max.y {
            self.quads.push(Quad::new(min, Vec2::X * (max.x - min.x), Vec2::Y * (max.y - min.y), WHITE, color));
        }
    }

    /// A disc, with a hole if `inner` is more than zero.
    pub fn ring(&mut self, center: Vec2, radius: f64, inner: f64, color: Color) {
        let top = (center.y - radius).floor().max(self.clip.min.y);
        let bottom = (center.y + radius).ceil().min(self.clip.max.y);
        for row in top as i64..bottom as i64 {
            let y = row as f64;
            let rise = y + 0.5 - center.y;
            let half_chord = |radius: f64| (radius * radius - rise * rise).max(0.0).sqrt();
            let edge = half_chord(radius);
            let hole = half_chord(inner);
            let mut fill = |from: f64, to: f64| self.rect(Aabb::new(center.x + from, y, to - from, 1.0), color);
            if hole > 0.0 {
                fill(-edge, -hole);
                fill(hole, edge);
            } else {
                fill(-edge, edge);
            }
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

    /// Other writing systems are spelt out in Latin letters.
    pub fn text(&mut self, text: &str, at: Vec2, style: TextStyle, color: Color) {
        let TextStyle { font, scale, align } = style;
        let across = Vec2::X * (font.glyph_width() as f64 * scale);
        let down = Vec2::Y * (font.glyph_height() as f64 * scale);
        for (row, line) in text.lines().enumerate() {
            let line = deunicode::deunicode_with_tofu_cow(line, "?");
            let length = (line.len() as f64 * font.advance() - 1.0) * scale;
            let start = snap(at + Vec2::new(-length * align, row as f64 * font.line_height() * scale));
            for (column, character) in line.bytes().enumerate() {
                if !character.is_ascii_whitespace() {
                    let corner = start + Vec2::X * (column as f64 * font.advance() * scale);
                    self.push(Quad::new(corner, across, down, Atlas::glyph(font, character), color));
                }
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
