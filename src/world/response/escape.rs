//! Gets a mover out of the solids that it is inside: after a spawn, a new pose, a turn or a change of the map.

use super::surroundings::{Cast, Moment, Solid, Surroundings};
use crate::collision::{self, Body, Vec2};

/// How many solids, one behind the other, a buried mover is taken through.
const MOST_STEPS: usize = 8;

impl<'a> Surroundings<'a> {
    /// The shortest shift that frees the body. It never pops through a wall, so a body that is squeezed has none.
    pub fn way_out(&self, at: Vec2, inside: &[Solid<'a>], moment: Moment) -> Option<Vec2> {
        let mover = self.body.standing_at(at);
        let own_normals = inside.iter().filter_map(|solid| collision::contact(&mover, &solid.at(moment.time)));
        let directions = [-Vec2::Y, -Vec2::X, Vec2::X, Vec2::Y].into_iter().chain(own_normals.map(|met| met.normal));
        // A little off the middle, which may lie exactly between two tiles.
        let center = Body::point(at + self.own_box.center() + Vec2::new(1e-3, 7e-4));
        let is_buried = inside.iter().any(|solid| {
            solid.travel == Vec2::ZERO && (collision::overlaps(&center, &solid.body) || solid.body.hitbox().is_thin())
        });
        let size = self.own_box.size();
        let longest = if is_buried { f64::INFINITY } else { size.x.max(size.y) / 2.0 + 1.0 };
        let mut best: Option<Vec2> = None;
        for direction in directions {
            let Some(shift) = self.way_along(at, direction, inside, moment) else { continue };
            let is_open = is_buried || self.cast(at, shift, moment).touches.is_empty();
            // Of two that are about as short, the earlier wins, and up is the first.
            if is_open && shift.length() <= longest && best.is_none_or(|best| shift.length() < best.length() - 1e-6) {
                best = Some(shift);
            }
        }
        best
    }

    fn way_along(&self, at: Vec2, direction: Vec2, inside: &[Solid<'a>], moment: Moment) -> Option<Vec2> {
        let mut distance = 0.0;
        let mut inside = inside.to_vec();
        for _ in 0..MOST_STEPS {
            let from = at + direction * distance;
            distance += inside.iter().map(|&solid| self.depth_in(solid, from, direction, moment)).fold(0.0, f64::max);
            inside = self.cast(at + direction * distance, Vec2::ZERO, moment).inside;
            if inside.is_empty() {
                return Some(direction * distance);
            }
        }
        None
    }

    /// How far the body must go to be out of a solid. The step is doubled until it is, and then taken back to the surface.
    fn depth_in(&self, solid: Solid<'a>, at: Vec2, direction: Vec2, moment: Moment) -> f64 {
        let mut distance = 1.0;
        loop {
            let mut back = Cast { share: 1.0, ..Cast::default() };
            self.try_solid(solid, at + direction * distance, direction * -distance, moment, &mut back);
            if back.inside.is_empty() {
                return distance * (1.0 - back.share);
            }
            distance *= 2.0;
        }
    }
}
