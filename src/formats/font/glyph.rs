//! From a glyph's outline to blocks of pixels.

use super::{FontFile, LARGEST_GLYPH};
use crate::collision::{Aabb, Vec2};
use ab_glyph_rasterizer::{Rasterizer, point};
use harfrust::GlyphId;
use harfrust::font::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// Pixels of one shade, relative to the pen on the baseline.
#[derive(Clone, Copy)]
pub struct Block {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    pub alpha: u8,
}

/// An outline in pixels, with y down.
#[derive(Default)]
struct Outline {
    scale: f64,
    start: Vec2,
    pen: Vec2,
    /// Each with its ends, and its control points between them.
    curves: Vec<SmallVec<[Vec2; 4]>>,
}

impl Outline {
    fn place(&self, [x, y]: [f32; 2]) -> Vec2 {
        Vec2::new(x.into(), (-y).into()) * self.scale
    }

    fn add(&mut self, points: &[[f32; 2]]) {
        let mut curve: SmallVec<[Vec2; 4]> = smallvec![self.pen];
        curve.extend(points.iter().map(|&point| self.place(point)));
        self.pen = curve[points.len()];
        self.curves.push(curve);
    }
}

impl PathSink for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.close();
        self.start = self.place([x, y]);
        self.pen = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add(&[[x, y]]);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.add(&[[control_x, control_y], [x, y]]);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        self.add(&[[first_x, first_y], [second_x, second_y], [x, y]]);
    }

    fn close(&mut self) {
        if self.pen != self.start {
            self.curves.push(smallvec![self.pen, self.start]);
            self.pen = self.start;
        }
    }
}

/// `None` for a glyph that has no outline, or a damaged one.
pub fn draw(file: &FontFile, glyph: u32) -> Option<Vec<Block>> {
    let mut outline = Outline { scale: file.size / f64::from(file.font.units_per_em()), ..Outline::default() };
    let source = file.font.outline_glyphs().get(GlyphId::new(glyph))?;
    source.draw(&DrawOptions::new(), DrawMemory::default(), &mut outline).ok()?;
    outline.close();
    let bounds = outline.curves.iter().map(|curve| Aabb::around(curve)).reduce(Aabb::union)?;
    let corner = Vec2::new(bounds.min.x.floor(), bounds.min.y.floor());
    let size = bounds.max - corner;
    if !(size.x + size.y).is_finite() || size.x.max(size.y) > LARGEST_GLYPH * file.size {
        return None;
    }

    let width = size.x.ceil() as usize;
    let mut rasterizer = Rasterizer::new(width, size.y.ceil() as usize);
    let inside = |at: Vec2| point((at.x - corner.x) as f32, (at.y - corner.y) as f32);
    for curve in &outline.curves {
        match curve[..] {
            [from, to] => rasterizer.draw_line(inside(from), inside(to)),
            [from, control, to] => rasterizer.draw_quad(inside(from), inside(control), inside(to)),
            [from, first, second, to] => rasterizer.draw_cubic(inside(from), inside(first), inside(second), inside(to)),
            _ => unreachable!("a curve has from two to four points"),
        }
    }
    let mut shades = Vec::new();
    rasterizer.for_each_pixel(|_, coverage| {
        let coverage = if file.is_smooth { coverage } else { coverage.round() };
        // Sixteen shades are enough, and leave a pixel font without the faint fringe of rounding.
        shades.push((coverage.min(1.0) * 15.0).round() as u8 * 17);
    });
    Some(blocks_of(&shades, width, [corner.x as i32, corner.y as i32]))
}

/// Each run of one shade in a row is a block, or makes the one above it taller.
fn blocks_of(shades: &[u8], width: usize, [left, top]: [i32; 2]) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut last_at_column = FxHashMap::<i32, usize>::default();
    for (y, row) in (top..).zip(shades.chunks(width.max(1))) {
        let mut x = left;
        for run in row.chunk_by(|a, b| a == b) {
            let block = Block { x, y, width: run.len() as i32, height: 1, alpha: run[0] };
            x += block.width;
            match last_at_column.get(&block.x).map(|&index| &mut blocks[index]) {
                _ if block.alpha == 0 => {}
                Some(above) if (above.y + above.height, above.width, above.alpha) == (y, block.width, block.alpha) => {
                    above.height += 1;
                }
                _ => {
                    last_at_column.insert(block.x, blocks.len());
                    blocks.push(block);
                }
            }
        }
    }
    blocks
}
