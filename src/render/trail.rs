//! Draws the ribbon that an entity leaves.

use super::region::WHITE;
use super::{Canvas, Quad};
use crate::collision::Vec2;
use crate::values::Color;

/// The tail is this faint. It does not vanish, since it hits.
const TAIL_ALPHA: f64 = 0.3;

/// `path` is on the canvas, from the tail to the head.
pub fn draw_ribbon(canvas: &mut Canvas, path: &[Vec2], width: f64, color: Color) {
    for (index, &[from, to]) in path.array_windows().enumerate().filter(|(_, [from, to])| from != to) {
        let nearness = (index + 2) as f64 / path.len() as f64;
        let alpha = f64::from(color[3]) * (TAIL_ALPHA + (1.0 - TAIL_ALPHA) * nearness);
        let side = (to - from).unit().perp() * width.max(1.0);
        // The nudge keeps the edges off pixel centres, where GPUs differ.
        let corner = from - side * 0.5 + Vec2::new(0.013, 0.007);
        canvas.push(Quad::new(corner, to - from, side, WHITE, [color[0], color[1], color[2], alpha.round() as u8]));
    }
}
