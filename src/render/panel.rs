//! A picture in nine slices: its corners keep their size, and the rest is stretched.

use super::{Atlas, Canvas, Quad, Region, snap};
use crate::collision::{Aabb, Vec2};
use crate::values::Color;

/// For each third of a side: its first texel, how many it has, and where on the canvas it begins and ends.
fn thirds(first: u16, texels: u16, [low, high]: [f64; 2], scale: f64) -> [(u16, u16, [f64; 2]); 3] {
    let edge = texels / 3;
    let shown = (f64::from(edge) * scale).round().min(((high - low) / 2.0).floor());
    [
        (first, edge, [low, low + shown]),
        (first + edge, texels - 2 * edge, [low + shown, high - shown]),
        (first + texels - edge, edge, [high - shown, high]),
    ]
}

/// `picture` is a sprite and one of its frames.
pub fn draw_panel(canvas: &mut Canvas, atlas: &Atlas, picture: (usize, usize), area: Aabb, scale: f64, color: Color) {
    let whole = atlas.frame(picture.0, picture.1);
    let [min, max] = [area.min, area.max].map(snap);
    for (y, height, [top, bottom]) in thirds(whole.y, whole.height, [min.y, max.y], scale) {
        for (x, width, [left, right]) in thirds(whole.x, whole.width, [min.x, max.x], scale) {
            let [across, down] = [Vec2::X * (right - left), Vec2::Y * (bottom - top)];
            canvas.push(Quad::new(Vec2::new(left, top), across, down, Region { x, y, width, height }, color));
        }
    }
}
