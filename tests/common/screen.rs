//! Finding things in a screenshot.

use super::{Dir, Image};

pub type Rgb = [u8; 3];

pub const TEXT: Rgb = [232, 234, 244];
pub const ACCENT: Rgb = [255, 209, 102];
pub const GOOD: Rgb = [90, 230, 150];
pub const DIM: Rgb = [146, 152, 178];
pub const ERROR_RED: Rgb = [255, 96, 110];
pub const HIT_RED: Rgb = [255, 20, 60];
pub const OUTLINE: Rgb = [0, 150, 255];
pub const RUNNER_SKY: Rgb = [0xec, 0xd3, 0xa0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: usize,
    pub y: usize,
}

/// The first and the last pixel of something, both ways.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub min: Point,
    pub max: Point,
}

impl Area {
    pub fn around(points: &[Point]) -> Option<Self> {
        let xs = || points.iter().map(|point| point.x);
        let ys = || points.iter().map(|point| point.y);
        Some(Self { min: Point { x: xs().min()?, y: ys().min()? }, max: Point { x: xs().max()?, y: ys().max()? } })
    }

    pub fn center(self) -> Point {
        Point { x: self.min.x.midpoint(self.max.x), y: self.min.y.midpoint(self.max.y) }
    }

    pub fn width(self) -> usize {
        self.max.x - self.min.x + 1
    }
}

impl Image {
    /// What a text looks like in Moonbox's font, for [`find`](Self::find).
    pub fn lettering(text: &str) -> Self {
        let game = format!(
            "game {{ size = {{ 300, 16 }}, background = '#000',
              on_draw = function(_, draw) draw:text('{text}', 1, 1, {{ color = '#fff' }}) end }}"
        );
        let dir = Dir::with(&[("g.lua", &game)]);
        dir.sim("g.lua --ticks 0 --screenshot text.png");
        Self::open(&dir.path("text.png"))
    }

    pub fn points_of(&self, color: Rgb) -> Vec<Point> {
        let indices = (0..self.pixels.len()).filter(|&index| self.pixels[index] == color);
        indices.map(|index| Point { x: index % self.width, y: index / self.width }).collect()
    }

    /// Whether an area has both light and dark, as text on a panel does.
    pub fn has_ink_in(&self, area: Area) -> bool {
        let points = (area.min.y..area.max.y).flat_map(|y| (area.min.x..area.max.x).map(move |x| (x, y)));
        let brightness = points.map(|(x, y)| self.at(x, y).into_iter().map(usize::from).sum::<usize>());
        let (least, most) = brightness.fold((usize::MAX, 0), |(least, most), it| (least.min(it), most.max(it)));
        most > least.saturating_add(150)
    }

    pub fn has(&self, at: Point, color: Rgb) -> bool {
        at.x < self.width && self.pixels.get(at.y * self.width + at.x) == Some(&color)
    }

    /// Where `lettering`, which is white on black, stands in this colour at any size.
    pub fn find(&self, lettering: &Self, color: Rgb) -> Option<Area> {
        let ink = lettering.points_of([255; 3]);
        let outline = Area::around(&ink)?;
        let candidates = self.points_of(color);
        for scale in 1..=4 {
            for &first in &candidates {
                let place = |point: Point| Point {
                    x: (first.x + point.x * scale).wrapping_sub(ink[0].x * scale),
                    y: (first.y + point.y * scale).wrapping_sub(ink[0].y * scale),
                };
                let row_matches = |y| {
                    let is_alike = |x| self.has(place(Point { x, y }), color) == (lettering.at(x, y) == [255; 3]);
                    (outline.min.x..=outline.max.x).all(is_alike)
                };
                if (outline.min.y..=outline.max.y).all(row_matches) {
                    return Some(Area { min: place(outline.min), max: place(outline.max) });
                }
            }
        }
        None
    }
}
