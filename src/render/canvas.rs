//! Quads, and the drawing operations that make them.

use super::atlas::{Region, WHITE};
use super::{Atlas, Font};
use crate::collision::{Aabb, Shape, Vec2};
use crate::content::Color;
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
}

/// To the nearest pixel, halves going right and down.
#[inline]
pub fn snap(at: Vec2) -> Vec2 {
    Vec2::new((at.x + 0.5).floor(), (at.y + 0.5).floor())
}

#[derive(Default)]
pub struct Canvas {
    pub quads: Vec<Quad>,
    /// Nothing outside this is kept.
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
        let (min, max) = (snap(area.min.max(self.clip.min)), snap(area.max.min(self.clip.max)));
        if min.x < max.x && min.y < max.y {
            self.quads.push(Quad::new(min, Vec2::X * (max.x - min.x), Vec2::Y * (max.y - min.y), WHITE, color));
        }
    }

    /// A disc, with a hole if `inner` is more than zero.
    pub fn ring(&mut self, center: Vec2, radius: f64, inner: f64, color: Color) {
        let (top, bottom) =
            ((center.y - radius).floor().max(self.clip.min.y), (center.y + radius).ceil().min(self.clip.max.y));
        for y in (top as i64..bottom as i64).map(|y| y as f64) {
            let [half, hole] =
                [radius, inner].map(|r| (r * r - (y + 0.5 - center.y) * (y + 0.5 - center.y)).max(0.0).sqrt());
            let spans: &[(f64, f64)] = if hole > 0.0 { &[(-half, -hole), (hole, half)] } else { &[(-half, half)] };
            spans.iter().for_each(|(from, to)| self.rect(Aabb::new(center.x + from, y, to - from, 1.0), color));
        }
    }

    /// From the pixel at `from` to the one at `to`. A sheared quad covers one pixel a step, as Bresenham's line does.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f64, color: Color) {
        let center = |at: Vec2| Vec2::new(at.x.floor() + 0.5, at.y.floor() + 0.5);
        let (from, span) = (center(from), center(to) - center(from));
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
        let round = |from: Vec2, to: Vec2, radius: f64| -> Vec<Vec2> {
            let start = (to - from).degrees() - 90.0;
            let half = |center: Vec2, start: f64| {
                (0..=24).map(move |i| center + Vec2::from_degrees(start + 7.5 * f64::from(i)) * radius)
            };
            half(to, start).chain(half(from, start + 180.0)).collect()
        };
        let corners = match *shape {
            Shape::Point(at) => return self.rect(Aabb::at(place(at)).grown(width / 2.0 + 0.5), color),
            Shape::Circle { center, radius } => round(center, center, radius),
            Shape::Capsule { from, to, radius } => round(from, to, radius),
            Shape::Segment(from, to) => vec![from, to],
            Shape::Rect { corner, size } => Aabb { min: corner, max: corner + size }.corners().to_vec(),
            Shape::Obb { center, size, angle } => {
                let upright = Aabb { min: size * -0.5, max: size * 0.5 };
                upright.corners().map(|corner| center + corner.turned(Vec2::from_degrees(angle))).to_vec()
            }
            Shape::Polygon(ref corners) => corners.clone(),
            Shape::Pixels { ref mask, corner, scale } => {
                let (columns, rows) = mask.size();
                let at = |x: usize, y: usize| place(corner + Vec2::new(x as f64, y as f64) * scale);
                for (x, y) in (0..=rows).flat_map(|y| (0..=columns).map(move |x| (x, y))) {
                    if mask.get(x, y) != mask.get(x.wrapping_sub(1), y) {
                        self.line(at(x, y), at(x, y + 1), width, color);
                    }
                    if mask.get(x, y) != mask.get(x, y.wrapping_sub(1)) {
                        self.line(at(x, y), at(x + 1, y), width, color);
                    }
                }
                return;
            }
        };
        self.outline(&corners.into_iter().map(place).collect::<Vec<_>>(), width, color);
    }

    /// `align` is 0 for left, 0.5 for centred and 1 for right. Other scripts are spelt out in Latin letters.
    pub fn text(&mut self, text: &str, at: Vec2, (font, scale, align): (Font, f64, f64), color: Color) {
        let ((width, height), (advance, leading)) = (font.glyph_size(), font.pitch());
        for (row, line) in text.lines().enumerate() {
            let line = deunicode::deunicode_with_tofu_cow(line, "?");
            let length = (line.len() as f64 * advance - 1.0) * scale;
            let start = snap(at + Vec2::new(-length * align, row as f64 * leading * scale));
            for (column, character) in
                line.bytes().enumerate().filter(|(_, character)| !character.is_ascii_whitespace())
            {
                let corner = start + Vec2::X * (column as f64 * advance * scale);
                let (across, down) = (Vec2::X * (width as f64 * scale), Vec2::Y * (height as f64 * scale));
                self.push(Quad::new(corner, across, down, Atlas::glyph(font, character), color));
            }
        }
    }
}

/// What the scripts drew in one frame.
#[derive(Default)]
pub struct DrawList {
    pub canvas: Canvas,
    /// Stretches of the canvas, each with its `z`.
    pub layers: Vec<(f64, Range<usize>)>,
    pub inverted: bool,
    /// The pixels covered so far, counting each time.
    pub coverage: f64,
}

impl DrawList {
    pub fn draw(&mut self, z: f64, draw: impl FnOnce(&mut Canvas)) {
        let start = self.canvas.quads.len();
        draw(&mut self.canvas);
        let screen = self.canvas.clip.size();
        let covered = self.canvas.quads[start..]
            .iter()
            .map(|quad| f64::from(quad.across[0] * quad.down[1] - quad.across[1] * quad.down[0]));
        self.coverage += covered.map(|area| area.abs().min(screen.x * screen.y)).sum::<f64>();
        match self.layers.last_mut() {
            Some((last, range)) if *last == z => range.end = self.canvas.quads.len(),
            _ => self.layers.push((z, start..self.canvas.quads.len())),
        }
    }
}
