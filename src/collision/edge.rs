//! A straight line between two corners.

use super::Vec2;

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: Vec2,
    pub to: Vec2,
}

impl Edge {
    /// The edge of an outline that starts at the corner `index`.
    #[inline]
    pub fn of(outline: &[Vec2], index: usize) -> Self {
        let next = if index + 1 == outline.len() { 0 } else { index + 1 };
        Self { from: outline[index], to: outline[next] }
    }

    #[inline]
    pub fn vector(self) -> Vec2 {
        self.to - self.from
    }

    #[inline]
    pub fn has_length(&self) -> bool {
        self.from != self.to
    }

    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    pub fn ends(self) -> [Vec2; 2] {
        [self.from, self.to]
    }

    /// The point of the edge that is nearest to `point`.
    #[inline]
    pub fn nearest_to(self, point: Vec2) -> Vec2 {
        let vector = self.vector();
        let along = (point - self.from).dot(vector);
        if along <= 0.0 {
            self.from
        } else if along >= vector.squared() {
            self.to
        } else {
            // Stepping back from the point, not along from an end, is exact for upright edges.
            point - vector.perp() * (vector.cross(point - self.from) / vector.squared())
        }
    }

    /// Where two edges cross. Parallel edges never do.
    pub fn crossing(self, other: Self) -> Option<Vec2> {
        let across = self.vector().cross(other.vector());
        let offset = other.from - self.from;
        let own_share = offset.cross(other.vector()) / across;
        let other_share = offset.cross(self.vector()) / across;
        let is_on_both = (0.0..=1.0).contains(&own_share) && (0.0..=1.0).contains(&other_share);
        is_on_both.then(|| self.from.lerp(self.to, own_share))
    }
}
