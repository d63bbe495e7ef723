//! What the scripts drew in one frame.

use super::{Canvas, DrawMode};
use crate::collision::Aabb;
use std::cmp::Ordering;
use std::ops::Range;

/// What is greater is in front.
#[derive(Clone, Copy, PartialEq)]
pub struct Order {
    /// That of the scene.
    pub depth: usize,
    pub z: f64,
    /// It is finite only for an entity in a scene that sorts by y.
    pub y: f64,
}

impl Order {
    pub fn compare(&self, other: &Self) -> Ordering {
        self.depth.cmp(&other.depth).then(self.z.total_cmp(&other.z)).then(self.y.total_cmp(&other.y))
    }
}

/// Where in the picture a call's drawing goes.
#[derive(Clone, Copy, PartialEq)]
pub struct Layering {
    pub z: f64,
    /// As in [`Order`].
    pub y: f64,
    /// No camera has a say in where it is.
    pub is_on_screen: bool,
    /// In whole pixels of the canvas.
    pub clip: Option<Aabb>,
}

impl Layering {
    pub const fn on_screen(z: f64) -> Self {
        Self { z, y: f64::INFINITY, is_on_screen: true, clip: None }
    }
}

/// Neighbouring quads of the canvas that were drawn with the same layering.
pub struct DrawLayer {
    pub depth: usize,
    pub layering: Layering,
    pub quads: Range<usize>,
}

#[derive(Default)]
pub struct DrawList {
    pub canvas: Canvas,
    pub layers: Vec<DrawLayer>,
    pub inverted: bool,
    /// That of the scene that is being drawn.
    pub depth: usize,
    /// The pixels covered so far. One that is covered twice counts twice.
    pub coverage: f64,
}

impl DrawList {
    #[inline]
    pub fn draw(&mut self, layering: Layering, draw_mode: DrawMode, draw: impl FnOnce(&mut Canvas)) {
        let start = self.canvas.quads.len();
        draw(&mut self.canvas);
        self.canvas.set_draw_mode(start, draw_mode.unlit_if(draw_mode.is_unlit || layering.is_on_screen));
        let end = self.canvas.quads.len();
        let screen = self.canvas.clip.size();
        let areas = self.canvas.quads[start..].iter().map(|quad| quad.area().min(screen.x * screen.y));
        self.coverage += areas.sum::<f64>();
        match self.layers.last_mut() {
            Some(last) if (last.depth, last.layering) == (self.depth, layering) => last.quads.end = end,
            _ => self.layers.push(DrawLayer { depth: self.depth, layering, quads: start..end }),
        }
    }
}
