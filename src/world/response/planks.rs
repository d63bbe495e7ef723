//! One-way floors: dropping through them, and being lifted by one that tilts.

use super::footing::FEELER;
use super::surroundings::{Cast, Moment, Solid, Solids, Surroundings};
use crate::collision::{Aabb, Vec2};
use crate::content::{Field, NONE};
use crate::world::{EntityRef, Handle};
use std::cell::Cell;

/// A drop looks at no more of the floors around it than this.
const MOST_FLOORS: usize = 256;

fn overlaps_across(a: Aabb, b: Aabb) -> bool {
    a.max.x.min(b.max.x) - a.min.x.max(b.min.x) > FEELER
}

/// Whether `next` is more of the same surface: a slope beside it, or a level piece at the height of its top.
fn goes_on_in(floor: &Solid, next: &Solid) -> bool {
    let [own, other] = [floor, next].map(|solid| solid.bounds());
    let is_sloped = next.body().top_normal().is_some_and(|normal| normal.x != 0.0);
    own.grown(FEELER).meets(&other) && (is_sloped || (other.min.y - own.min.y).abs() < FEELER)
}

impl<'a> Surroundings<'a> {
    /// The floors that a mover is dropping through. A drop lasts until it is below them, lands or goes up.
    #[inline]
    pub fn floors_dropped_through(&self, entity: EntityRef, at: Vec2, own_move: Vec2) -> Solids<'a> {
        let begins = self.world.get(entity, Field::Dropping) != 0.0;
        let stored = self.world.get(entity, Field::DropFloor);
        let last = (stored != NONE && own_move.y >= 0.0).then_some(Handle(stored as u64));
        if !begins && last.is_none() {
            return Solids::new();
        }
        self.floors_of_a_drop(at, own_move, begins, last)
    }

    #[cold]
    fn floors_of_a_drop(&self, at: Vec2, own_move: Vec2, begins: bool, last: Option<Handle>) -> Solids<'a> {
        let own = self.own_box.moved(at).swept(own_move);
        let mut near = Solids::new();
        // The slope that it has left may lie this far below its other foot.
        self.each_near(own.swept(Vec2::Y * (2.0 * own.size().x)), Vec2::ZERO, &Cell::new(1.0), |solid| {
            near.extend(solid.is_one_way.then_some(solid));
        });
        near.sort_by_key(|solid| solid.entity.handle);
        near.truncate(MOST_FLOORS);

        let mut floors: Solids =
            if begins { self.feel(at, Moment::START).one_way_floors().collect() } else { Vec::new() };
        let find = |last| self.solid(last).or_else(|| near.iter().copied().find(|solid| solid.entity.handle == last));
        let is_in_the_way = |floor: &Solid| {
            let bounds = floor.bounds();
            floor.is_one_way && bounds.max.y >= own.min.y && overlaps_across(own.grown(own.size().x), bounds)
        };
        floors.extend(last.and_then(find).filter(is_in_the_way));
        let mut done = 0;
        while let Some(&floor) = floors.get(done) {
            for next in near.iter().filter(|next| goes_on_in(&floor, next)) {
                // What lies under a floor is the next one to land on.
                if floors.iter().all(|known| !overlaps_across(known.bounds(), next.bounds())) {
                    floors.extend(floors.iter().all(|known| known.entity != next.entity).then_some(*next));
                }
            }
            done += 1;
        }
        floors
    }

    /// How far a solid's turn in this tick has moved it at most, where the mover is.
    pub fn swing_of(&self, solid: &Solid, at: Vec2) -> f64 {
        if solid.entity.handle.is_tile() {
            return 0.0;
        }
        let degrees = self.world.table(solid.entity).turned_by(solid.entity.row);
        if degrees == 0.0 {
            return 0.0;
        }
        let distances = self.own_box.moved(at - solid.body().position()).corners().map(Vec2::length);
        degrees.abs().to_radians() * distances.into_iter().fold(0.0, f64::max)
    }

    /// A turn is not swept, so a one-way floor may have turned into a mover that was above it. This is how far up that
    /// puts the mover.
    pub fn lift_by_planks(&self, at: Vec2) -> Vec2 {
        if !self.rules.for_entities.iter().any(|rule| self.kinds[rule.kind].has_turning_planks) {
            return Vec2::ZERO;
        }
        let mut lift: f64 = 0.0;
        self.each_near(self.own_box.moved(at), Vec2::ZERO, &Cell::new(1.0), |plank| {
            // On a slope, the way up is longer than the way out.
            let most = if plank.is_one_way { 2.0 * self.swing_of(&plank, at) } else { 0.0 };
            if most == 0.0 {
                return;
            }
            let firm = plank.as_firm();
            let mut here = Cast::default();
            self.try_solid(firm, at, Vec2::ZERO, Moment::START, &mut here);
            if !here.inside.is_empty() {
                let depth = self.depth_in(firm, at, -Vec2::Y, Moment::START);
                lift = lift.max(if depth <= most { depth } else { 0.0 });
            }
        });
        let up = Vec2::Y * -lift;
        if lift > 0.0 { up * self.cast(at, up, Moment::START).share } else { Vec2::ZERO }
    }
}
