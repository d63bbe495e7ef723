//! The map from one body's coordinates to the world's, or to another body's.

use super::{Aabb, Vec2};

/// A turn, perhaps a mirroring, and a shift.
#[derive(Clone, Copy)]
pub struct Transform {
    /// Where the two axes point afterwards. Both are unit vectors.
    pub x: Vec2,
    pub y: Vec2,
    pub origin: Vec2,
}

impl Transform {
    #[inline]
    pub fn direction(&self, direction: Vec2) -> Vec2 {
        self.x * direction.x + self.y * direction.y
    }

    #[inline]
    pub fn point(&self, point: Vec2) -> Vec2 {
        self.direction(point) + self.origin
    }

    #[inline]
    pub fn inverse(&self) -> Self {
        // The axes are unit vectors at right angles, so transposing them undoes the turn.
        let turn = Self { x: Vec2::new(self.x.x, self.y.x), y: Vec2::new(self.x.y, self.y.y), origin: Vec2::ZERO };
        Self { origin: -turn.direction(self.origin), ..turn }
    }

    /// `inner`, then this transform.
    #[inline]
    pub fn after(&self, inner: &Self) -> Self {
        Self { x: self.direction(inner.x), y: self.direction(inner.y), origin: self.point(inner.origin) }
    }

    /// Whether an upright box stays upright.
    #[inline]
    pub fn is_upright(&self) -> bool {
        self.x.x == 0.0 || self.x.y == 0.0
    }

    /// The upright box around a mapped box.
    #[inline]
    pub fn cover(&self, area: &Aabb) -> Aabb {
        let left = self.x * area.min.x;
        let right = self.x * area.max.x;
        let top = self.y * area.min.y;
        let bottom = self.y * area.max.y;
        Aabb {
            min: left.min(right) + top.min(bottom) + self.origin,
            max: left.max(right) + top.max(bottom) + self.origin,
        }
    }
}
