//! A mover that presses against a wall as it slides along goes into any gap that it fits, however fast it is.

use super::course::Course;
use super::footing::FEELER;
use super::surroundings::{AT_ONCE, Moment, Surroundings, Touch};
use crate::collision::{Aabb, Vec2};
use crate::content::Response;
use smallvec::SmallVec;
use std::cell::Cell;

/// It goes this far in at once. At the very mouth, it could as well slide on.
pub const FIRST_STEP: f64 = 1.0 / 64.0;

/// What an upright or level wall has taken from a mover's course.
#[derive(Clone, Copy)]
pub struct Pressure {
    pub heading: Vec2,
    pub velocity: Vec2,
}

impl Pressure {
    #[inline]
    pub fn of(before: Course, after: Course, touches: &[Touch]) -> Option<Self> {
        let heading = before.wanted - after.wanted;
        let is_across = heading.x == 0.0 && heading.y != 0.0 && after.heading.y == 0.0 && after.heading.x != 0.0;
        let is_down = heading.y == 0.0 && heading.x != 0.0 && after.heading.x == 0.0 && after.heading.y != 0.0;
        let is_still = |touch: &Touch| {
            touch.solid.travel == Vec2::ZERO && matches!(touch.solid.rule.response, Response::Slide { .. })
        };
        let velocity = before.velocity - after.velocity;
        ((is_across || is_down) && touches.iter().all(is_still)).then_some(Self { heading, velocity })
    }
}

/// The unit vector of one that is level or upright.
fn axis_of(vector: Vec2) -> Vec2 {
    if vector.x == 0.0 { Vec2::new(vector.x, vector.y.signum()) } else { Vec2::new(vector.x.signum(), vector.y) }
}

/// Where a box begins and ends along an axis.
fn along(area: Aabb, axis: Vec2) -> [f64; 2] {
    let [first, second] = [area.min, area.max].map(|corner| corner.dot(axis));
    [first.min(second), first.max(second)]
}

impl Surroundings<'_> {
    /// The share of a slide along some `walls` at which the mover is about to leave a gap behind that it fits.
    pub fn opening(&self, at: Vec2, slide: Vec2, pressure: Pressure, walls: &[Touch]) -> Option<f64> {
        let length = slide.x.abs() + slide.y.abs();
        if length <= AT_ONCE {
            return None;
        }
        let own = self.own_box.moved(at);
        let axis = axis_of(slide);
        let [back, front] = along(own, axis);
        let is_beside_all_the_way = |wall: &Touch| {
            let [start, end] = along(wall.solid.bounds(), axis);
            start < front - FEELER && end > back + length + FEELER
        };
        if walls.iter().any(is_beside_all_the_way) {
            return None;
        }

        let inward = axis_of(pressure.heading);
        let [_, face] = along(own, inward);
        let mut stretches = SmallVec::<[_; 4]>::new();
        self.each_near(own.swept(inward * FIRST_STEP), slide, &Cell::new(1.0), |solid| {
            let bounds = solid.bounds();
            let [near, far] = along(bounds, inward);
            if near < face + FIRST_STEP && far > face {
                stretches.push(along(bounds, axis));
            }
        });
        stretches.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut free_from = back;
        for [start, end] in stretches {
            let distance = start - front;
            let fits = start - free_from >= front - back - AT_ONCE;
            let is_open = || {
                let cast = self.cast(at + axis * distance, inward * FIRST_STEP, Moment::END);
                cast.touches.is_empty() && cast.inside.is_empty()
            };
            if fits && distance > AT_ONCE && distance <= length + AT_ONCE && is_open() {
                return Some(distance / length);
            }
            free_from = free_from.max(end);
        }
        None
    }
}
