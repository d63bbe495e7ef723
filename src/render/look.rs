//! Draws what one entity looks like: a frame of its sprite, or else its shapes.

use super::stamp::Stamp;
use super::{Atlas, Canvas, Quad, snap};
use crate::collision::{Stretch, Vec2};
use crate::values::Color;
use crate::world::Look;

/// Where and how a look is put on a canvas.
#[derive(Clone, Copy)]
pub struct Placement {
    pub position: Vec2,
    /// Whole pixels that are taken off after rounding, so that a picture which the camera follows holds still.
    pub shift: Vec2,
    /// In degrees.
    pub angle: f64,
    pub flip_x: bool,
    pub stretch: Stretch,
    /// Of the view, or of the whole drawing.
    pub scale: f64,
    /// Whether an upright picture is made a whole number of pixels large, so that no gap opens beside it.
    pub fills_pixels: bool,
}

impl Placement {
    pub fn upright(position: Vec2, scale: f64) -> Self {
        Self {
            position,
            shift: Vec2::ZERO,
            angle: 0.0,
            flip_x: false,
            stretch: Stretch::NONE,
            scale,
            fills_pixels: false,
        }
    }
}

/// A side that lies along an axis, made as long as the pixels that it may reach into.
#[inline]
pub(super) fn filling(side: Vec2) -> Vec2 {
    let [x, y] = [side.x, side.y].map(|length| (length.abs() - 1e-6).ceil().copysign(length));
    Vec2::new(x, y)
}

/// `kind` says whose shapes to draw, and matters only to a look without a sprite.
#[inline]
pub fn draw_look(canvas: &mut Canvas, atlas: &Atlas, kind: usize, look: &Look, placement: Placement, color: Color) {
    let Placement { position, shift, angle, flip_x, stretch, scale, fills_pixels } = placement;
    let rotation = Vec2::from_degrees(angle) * scale;
    let mirror_x = look.mirror().x * stretch.scale.x;
    let transform = |vector: Vec2| Vec2::new(if flip_x { -vector.x } else { vector.x }, vector.y).turned(rotation);
    let mut put = |stamp: &Stamp| {
        let corner = stretch.point(stamp.corner);
        let corner = position + transform(if flip_x { corner - Vec2::X * (2.0 * mirror_x) } else { corner });
        let [across, down] = [stamp.across, stamp.down].map(|side| {
            let side = transform(Vec2::new(side.x * stretch.scale.x, side.y * stretch.scale.y));
            if fills_pixels && side.x * side.y == 0.0 { filling(side) } else { side }
        });
        // Upright pictures sit on whole pixels. Turned ones are nudged off pixel centres, where GPUs differ.
        let corner = if across.x * across.y == 0.0 { snap(corner) } else { corner + Vec2::new(0.013, 0.007) };
        canvas.push(Quad::new(corner - shift, across, down, stamp.region, color));
    };
    if let Some((index, sprite)) = look.sprite {
        put(&Stamp::upright(sprite.area, atlas.frame(index, look.frame)));
    } else if let Some(set) = look.set {
        for stamp in atlas.stamps(kind, set) {
            put(stamp);
        }
    }
}
