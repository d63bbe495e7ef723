//! Bodies that are scaled. The exact tests rely on turns and shifts alone, so they get a stretched copy of the hitbox.

use super::{Aabb, Vec2};

/// Less than this would flatten a polygon into a line, which has no sides to test.
const LEAST_SCALE: f64 = 1e-6;
/// The corners of the polygon that stands for a circle which is stretched more one way than the other.
const ELLIPSE_CORNERS: u32 = 32;

/// Takes a point of a hitbox to `point * scale`, and then down by `shift_y`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    pub scale: Vec2,
    pub shift_y: f64,
}

impl Stretch {
    pub const NONE: Self = Self { scale: Vec2::new(1.0, 1.0), shift_y: 0.0 };

    /// `mirror_y` is the level line that the shapes are mirrored about first, if they are.
    pub fn new(scale: Vec2, mirror_y: Option<f64>) -> Self {
        let [x, y] = [scale.x, scale.y].map(|side| side.abs().max(LEAST_SCALE).copysign(side));
        match mirror_y {
            None => Self { scale: Vec2::new(x, y), shift_y: 0.0 },
            Some(line) => Self { scale: Vec2::new(x, -y), shift_y: 2.0 * line * y },
        }
    }

    #[inline]
    pub fn point(self, point: Vec2) -> Vec2 {
        Vec2::new(point.x * self.scale.x, point.y * self.scale.y + self.shift_y)
    }

    #[inline]
    pub fn area(self, area: Aabb) -> Aabb {
        Aabb::around(&[self.point(area.min), self.point(area.max)])
    }

    /// How far from the origin a point can get that was within `reach` of it.
    #[inline]
    pub fn reach(self, reach: f64) -> f64 {
        reach * self.scale.x.abs().max(self.scale.y.abs()) + self.shift_y.abs()
    }

    /// What becomes of a convex core that is padded by a radius: its corners, and its new radius.
    pub(super) fn convex(self, core: &[Vec2], radius: f64) -> (Vec<Vec2>, f64) {
        let is_even = self.scale.x.abs() == self.scale.y.abs();
        let (mut corners, radius) = match is_even || radius == 0.0 {
            true => (core.to_vec(), radius * self.scale.x.abs()),
            false => (outline(core, radius), 0.0),
        };
        for corner in &mut corners {
            *corner = self.point(*corner);
        }
        if self.scale.x * self.scale.y < 0.0 {
            corners.reverse();
        }
        (corners, radius)
    }
}

/// A polygon that passes for a circle or a capsule.
fn outline(core: &[Vec2], radius: f64) -> Vec<Vec2> {
    let [from, to] = [core[0], core[core.len() - 1]];
    let start = (to - from).degrees() - 90.0;
    let half = ELLIPSE_CORNERS / 2;
    // The two halves of a circle share their ends.
    let count = half + u32::from(from != to);
    let mut corners = Vec::new();
    for (center, start) in [(to, start), (from, start + 180.0)] {
        let angles = (0..count).map(|step| start + 180.0 * f64::from(step) / f64::from(half));
        corners.extend(angles.map(|angle| center + Vec2::from_degrees(angle) * radius));
    }
    corners
}
