//! What the scripts drew in one frame.

use super::Canvas;
use std::ops::Range;

/// Neighbouring quads of the canvas that were drawn with the same `z`.
pub struct DrawLayer {
    pub depth: usize,
    pub z: f64,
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
    pub fn draw(&mut self, z: f64, draw: impl FnOnce(&mut Canvas)) {
        let start = self.canvas.quads.len();
        draw(&mut self.canvas);
        let end = self.canvas.quads.len();
        let screen = self.canvas.clip.size();
        let areas = self.canvas.quads[start..].iter().map(|quad| quad.area().min(screen.x * screen.y));
        self.coverage += areas.sum::<f64>();
        match self.layers.last_mut() {
            Some(last) if (last.depth, last.z) == (self.depth, z) => last.quads.end = end,
            _ => self.layers.push(DrawLayer { depth: self.depth, z, quads: start..end }),
        }
    }
}
