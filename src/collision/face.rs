//! Bodies as a floor sees them: how far each reaches along its normal, and where.

use super::{Body, Vec2};

/// Corners that are this near to the furthest one reach as far.
const LEVEL: f64 = 1e-9;

/// The part of a body that lies furthest in some direction: a corner, or a whole side.
#[derive(Clone, Copy)]
pub struct Extreme {
    /// How far along the direction, from the body's position.
    pub reach: f64,
    /// From where to where across, in the world.
    pub left: f64,
    pub right: f64,
    pub is_round: bool,
}

impl Body<'_> {
    /// The corners and the radius, if the body is one convex piece that is only moved.
    #[inline]
    fn plain_piece(&self) -> Option<(&[Vec2], f64)> {
        match &self.hitbox.tree.parts[..] {
            [only] if self.is_only_moved() => Some((&only.points, only.radius)),
            _ => None,
        }
    }

    /// `None` unless the body is one convex piece with an area that is only moved.
    #[inline]
    pub(crate) fn extreme(&self, direction: Vec2) -> Option<Extreme> {
        let (points, radius) = self.plain_piece().filter(|_| !self.hitbox.is_thin())?;
        let is_round = radius > 0.0;
        let mut extreme = Extreme { reach: f64::NEG_INFINITY, left: 0.0, right: 0.0, is_round };
        for point in points {
            let reach = point.dot(direction) + radius;
            let x = self.position.x + point.x + radius * direction.x;
            if reach > extreme.reach + LEVEL {
                extreme = Extreme { reach, left: x, right: x, is_round };
            } else if reach >= extreme.reach - LEVEL {
                extreme.left = if x < extreme.left { x } else { extreme.left };
                extreme.right = if x > extreme.right { x } else { extreme.right };
            }
        }
        Some(extreme)
    }

    /// The normal of its top, if it is one sharp piece, and only one of its sides faces up.
    #[inline]
    pub(crate) fn top_normal(&self) -> Option<Vec2> {
        let (points, _) = self.plain_piece().filter(|&(points, radius)| points.len() > 2 && radius == 0.0)?;
        if self.hitbox.tree.parts[0].is_box {
            return Some(-Vec2::Y);
        }
        let winding = (points[1] - points[0]).cross(points[2] - points[1]).signum();
        let sides = points.iter().zip(points[1..].iter().chain(points)).map(|(&from, &to)| (to - from) * winding);
        let mut tops = sides.filter(|side| side.x > 0.0);
        let top = tops.next().filter(|_| tops.next().is_none())?;
        Some(Vec2::new(top.y, -top.x).unit())
    }
}
