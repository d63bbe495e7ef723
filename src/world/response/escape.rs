//! Gets a mover out of the solids that it is inside: after a spawn, a new pose, a turn or a change of the map.
//!
//! A mover that has had room before has an *anchor*, a point that is known to be on its side of every wall. It only
//! takes a way out that the anchor can follow.

use super::surroundings::{Cast, Moment, Solid, Surroundings};
use crate::collision::{self, Aabb, Body, Hitbox, Vec2};
use crate::meter;
use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::LazyLock;

/// How many solids, one behind the other, a buried mover is taken through.
const MOST_STEPS: usize = 8;
/// Besides the four axes, so many normals of the solids are tried as ways out.
const MOST_NORMALS: usize = 8;
/// Half the side of the box that stands for an anchor. A point would slip through the seam between two tiles.
const ANCHOR_REACH: f64 = 1.0 / 2048.0;

static ANCHOR_BOX: LazyLock<Hitbox> = LazyLock::new(|| Hitbox::of_box(Aabb::default().grown(ANCHOR_REACH)));

/// What a way out must be like.
#[derive(Clone, Copy)]
struct Demands {
    longest: f64,
    /// The whole body meets no other solid on the way.
    is_open: bool,
    /// This point can follow it.
    anchor: Option<Vec2>,
}

impl<'a> Surroundings<'a> {
    /// The anchor, or the present core for a mover that has none.
    pub fn anchor_or_core(&self) -> Vec2 {
        self.anchor.unwrap_or_else(|| self.body.core())
    }

    /// A solid that lies between two points. One-way floors and solids that hold the first point do not count.
    pub fn wall_between(&self, from: Vec2, to: Vec2, moment: Moment) -> Option<Solid<'a>> {
        let mut probe = self.around(&ANCHOR_BOX);
        loop {
            let touches = probe.cast(from, to - from, moment).touches;
            let wall = touches.iter().find(|touch| !touch.solid.is_one_way);
            if wall.is_some() || touches.is_empty() {
                return wall.map(|touch| touch.solid);
            }
            probe.passed.extend(touches.iter().map(|touch| touch.solid.entity.handle));
        }
    }

    /// The shortest shift that frees the body. A body that is squeezed has none.
    pub fn way_out(&self, at: Vec2, inside: &[Solid<'a>], moment: Moment) -> Option<Vec2> {
        let size = self.own_box.size();
        let anchor = self.anchor_or_core();
        let moved_core = (self.body.core() - anchor).length();
        let short =
            Demands { longest: size.x.max(size.y) / 2.0 + 1.0 + moved_core, is_open: true, anchor: self.anchor };
        let any = Demands { longest: f64::INFINITY, is_open: false, anchor: None };
        let straight = |demands| self.shortest_way(at, &self.directions(at, inside, moment), inside, moment, demands);
        let out_of_a_corner = || {
            let demands = Demands { longest: short.longest * 1.5, is_open: true, anchor: Some(anchor) };
            self.way_out_of_a_corner(at, inside, moment, demands)
        };

        if self.anchor.is_none() {
            // A little off the middle, which may lie exactly between two tiles.
            let center = Body::point(at + self.own_box.center() + Vec2::new(1e-3, 7e-4));
            let covers = |solid: &Solid| collision::overlaps(&center, &solid.body()) || solid.body().hitbox().is_thin();
            let is_covered = inside.iter().any(|solid| solid.travel == Vec2::ZERO && covers(solid));
            return if is_covered { straight(any) } else { straight(short).or_else(out_of_a_corner) };
        }
        let covering = self.around(&ANCHOR_BOX).cast(at + anchor, Vec2::ZERO, moment).inside;
        if covering.iter().all(|solid| solid.travel != Vec2::ZERO) {
            return straight(short).or_else(out_of_a_corner);
        }
        // Something has been put on top of it. If that is ground, and reaches far, the mover has no side any more.
        let is_in_the_ground = covering.iter().any(|solid| solid.entity.handle.is_tile());
        straight(Demands { anchor: self.anchor, ..any }).or_else(|| straight(any).filter(|_| is_in_the_ground))
    }

    fn directions(&self, at: Vec2, inside: &[Solid<'a>], moment: Moment) -> Vec<Vec2> {
        let mover = self.body.standing_at(at);
        let mut directions = vec![-Vec2::Y, -Vec2::X, Vec2::X, Vec2::Y];
        let most = directions.len() + MOST_NORMALS;
        for met in inside.iter().filter_map(|solid| collision::contact(&mover, &solid.at(moment.time))) {
            if !directions.contains(&met.normal) {
                directions.push(met.normal);
            }
            if directions.len() == most {
                break;
            }
        }
        directions
    }

    /// Between a floor and a wall, the way out of each leaves the body inside the other.
    fn way_out_of_a_corner(&self, at: Vec2, inside: &[Solid<'a>], moment: Moment, demands: Demands) -> Option<Vec2> {
        let room = self.room(at, moment);
        let back_into_the_room =
            (room.min - self.own_box.min).max(Vec2::ZERO) + (room.max - self.own_box.max).min(Vec2::ZERO);
        let diagonals = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)];
        let mut directions = Vec::from(diagonals.map(|(x, y)| Vec2::new(x, y) * FRAC_1_SQRT_2));
        if back_into_the_room != Vec2::ZERO {
            directions.insert(0, back_into_the_room.unit());
        }
        self.shortest_way(at, &directions, inside, moment, demands)
    }

    fn shortest_way(
        &self,
        at: Vec2,
        directions: &[Vec2],
        inside: &[Solid<'a>],
        moment: Moment,
        demands: Demands,
    ) -> Option<Vec2> {
        let mut best: Option<Vec2> = None;
        for &direction in directions {
            // Of two that are about as short, the earlier wins, and up is the first.
            let longest = best.map_or(demands.longest, |best| best.length() - 1e-6);
            let Some(shift) = self.way_along(at, direction, longest, inside, moment) else { continue };
            let is_blocked = demands.is_open && !self.cast(at, shift, moment).touches.is_empty();
            let leaves_behind =
                |anchor| self.wall_between(at + anchor, at + shift + self.body.core(), moment).is_some();
            if !is_blocked && !demands.anchor.is_some_and(leaves_behind) {
                best = Some(shift);
            }
        }
        best
    }

    fn way_along(&self, at: Vec2, direction: Vec2, longest: f64, inside: &[Solid<'a>], moment: Moment) -> Option<Vec2> {
        let mut distance = 0.0;
        let mut inside = inside.to_vec();
        for _ in 0..MOST_STEPS {
            distance += self.depth_in_all(&inside, at + direction * distance, direction, moment);
            if distance > longest {
                return None;
            }
            let cast = self.cast(at + direction * distance, Vec2::ZERO, moment);
            if cast.is_buried || meter::is_spent() {
                return None;
            }
            inside = cast.inside;
            if inside.is_empty() {
                return Some(direction * distance);
            }
        }
        None
    }

    /// Only a solid that still holds the body at the depth so far can add to that.
    fn depth_in_all(&self, solids: &[Solid<'a>], at: Vec2, direction: Vec2, moment: Moment) -> f64 {
        let mut depth: f64 = 0.0;
        for &solid in solids {
            let mut there = Cast::default();
            self.try_solid(solid, at + direction * depth, Vec2::ZERO, moment, &mut there);
            if !there.inside.is_empty() {
                depth = depth.max(self.depth_in(solid, at, direction, moment));
            }
        }
        depth
    }

    /// How far the body must go to be out of a solid. The step is doubled until it is, and then taken back to the surface.
    pub fn depth_in(&self, solid: Solid<'a>, at: Vec2, direction: Vec2, moment: Moment) -> f64 {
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

    /// As much of the body's box as is free around the anchor, relative to the position. A crushed body moves as that.
    pub fn room(&self, at: Vec2, moment: Moment) -> Aabb {
        let mut room = Aabb::at(self.anchor_or_core()).grown(ANCHOR_REACH);
        let wanted = self.own_box.union(room);
        // Up and down first, so that its feet stay on the floor.
        for axis in [Vec2::Y, Vec2::X] {
            let hitbox = Hitbox::of_box(room);
            let probe = self.around(&hitbox);
            let free_part = |way: Vec2| {
                let travel = axis * way.dot(axis);
                travel * probe.cast(at, travel, moment).share
            };
            room = Aabb {
                min: room.min + free_part(wanted.min - room.min),
                max: room.max + free_part(wanted.max - room.max),
            };
        }
        room
    }
}
