//! One mover's way through a tick. It only reads the world, so it can be made again if a script refuses a contact.

use super::course::{Choice, Circumstances, Course};
use super::footing::{FEELER, Feel, Footing, tidy};
use super::openings::{FIRST_STEP, Pressure};
use super::surroundings::{AT_ONCE, Cast, Moment, Pairing, Solid, Surroundings, Touch, Touches};
use crate::collision::Vec2;
use crate::content::{Field, Response};
use crate::meter;
use crate::world::movement::bends::Bend;
use crate::world::{EntityRef, Handle};
use smallvec::SmallVec;
use std::borrow::Cow;

/// After so many stops in one tick, a mover stays where it is.
const MOST_STOPS: usize = 48;
/// Of the solids that stop a mover at one moment, no more than these are looked at.
const MOST_TOUCHES: usize = 1024;
/// In pixels. It keeps a small mover at an ordinary speed from stopping at the top of each tile of a slope.
const LEAST_OVERSHOOT: f64 = 4.0;

/// A solid that the mover ran into.
#[derive(Clone, Copy)]
pub struct Impact {
    pub solid: EntityRef,
    pub pairing: Pairing,
    pub time: f64,
    /// Toward the mover.
    pub normal: Vec2,
    /// Where the mover and the solid were.
    pub positions: [Vec2; 2],
}

#[derive(Default)]
pub struct Plan {
    pub end: Vec2,
    pub velocity: Vec2,
    pub footing: Footing,
    /// One for each solid.
    pub impacts: SmallVec<[Impact; 2]>,
    pub bends: SmallVec<[Bend; 2]>,
    pub crushed_by: Option<Handle>,
    /// Whether something that stands still crushes it.
    pub is_wedged: bool,
    /// Whether it is inside too many solids to move at all.
    pub is_buried: bool,
    /// The lowest of the floors that it is dropping through.
    pub drop_floor: Option<Handle>,
    /// See [`Surroundings::anchor`].
    pub anchor: Option<Vec2>,
}

impl Plan {
    #[inline]
    pub fn clear(&mut self) {
        self.impacts.clear();
        self.bends.clear();
        (self.end, self.velocity, self.footing) = Default::default();
        (self.crushed_by, self.is_wedged, self.is_buried, self.drop_floor, self.anchor) = Default::default();
    }
}

pub struct Solver<'s, 'a> {
    /// It is copied only for a mover that passes through something.
    around: Cow<'s, Surroundings<'a>>,
    entity: EntityRef,
    at: Vec2,
    time: f64,
    course: Course,
    /// How far slopes have lifted the mover, or its floor may have tilted away.
    climbed: f64,
    /// Whether no solid is near the last leg of its way.
    ends_in_the_open: bool,
    plan: &'s mut Plan,
}

impl<'s, 'a> Solver<'s, 'a> {
    /// Says whether the mover has room to begin with. If not, the plan is that it stays where it is.
    pub fn plan(around: &'s Surroundings<'a>, entity: EntityRef, plan: &'s mut Plan) -> bool {
        plan.clear();
        let world = around.world;
        let table = world.table(entity);
        let at = table.start(entity.row);
        let own_move = table.position(entity.row) - at;
        let floor = world.standing_on(entity);
        let lift = floor.and_then(|floor| around.solid(floor));
        let carried = lift.map_or(Vec2::ZERO, |lift| lift.travel);
        let climbed = lift.map_or(0.0, |lift| 2.0 * around.swing_of(&lift, at));
        let wanted = own_move + carried;
        let course = Course { heading: wanted, wanted, velocity: table.velocity(entity.row) };
        let around = Cow::Borrowed(around);
        let mut solver = Self { around, entity, at, time: 0.0, course, climbed, ends_in_the_open: false, plan };

        let is_dropping = table.get(Field::Dropping, entity.row) != 0.0;
        let floors = solver.around.floors_dropped_through(entity, at, own_move);
        let lowest = floors.iter().max_by(|a, b| a.bounds().max.y.total_cmp(&b.bounds().max.y));
        solver.plan.drop_floor = lowest.map(|floor| floor.entity.handle);
        if !floors.is_empty() {
            solver.around.to_mut().passed.extend(floors.iter().map(|floor| floor.entity.handle));
        }
        solver.at = at + solver.around.lift_by_planks(at);
        if !solver.travel(floor.is_some()) {
            solver.plan.end = at;
            return false;
        }
        let keeps_to_the_floor = floor.is_some() && own_move.y >= 0.0 && !is_dropping;
        let walked = solver.at.x - at.x - carried.x;
        solver.arrive(keeps_to_the_floor.then_some(walked), own_move.x);
        true
    }

    /// Says whether the mover had room to begin with.
    fn travel(&mut self, was_on_floor: bool) -> bool {
        let gravity = self.around.world.get(self.entity, Field::Gravity);
        let mut touches = Touches::new();
        let mut pressure = None;
        let mut cast = Cast::default();
        for stop in 0..MOST_STOPS {
            let duration = (1.0 - self.time).min(self.climb_lasts(&touches));
            let is_last_leg = duration == 1.0 - self.time;
            let travel = self.course.heading * duration;
            self.around.cast_into(&mut cast, self.at, travel, Moment { time: self.time, duration });
            if stop == 0 && !self.make_room(&cast) {
                return false;
            }
            if stop == 0 && !cast.inside.is_empty() {
                continue;
            }
            if cast.is_buried || meter::is_spent() {
                break;
            }
            if let Some(pressure) = pressure.take()
                && let Some(share) = self.around.opening(self.at, travel * cast.share, pressure, &touches)
            {
                self.advance(travel * (cast.share * share), (duration * cast.share * share).min(duration));
                self.enter(pressure);
                touches.clear();
                continue;
            }
            self.advance(travel * cast.share, duration * cast.share);
            if cast.touches.is_empty() && is_last_leg {
                self.ends_in_the_open = cast.is_in_the_open;
                break;
            }
            if cast.touches.is_empty() {
                self.plan.bends.push(Bend { time: self.time, at: self.at });
                self.course.heading = self.course.wanted;
                touches.clear();
                continue;
            }
            if cast.share * (1.0 + travel.x.abs() + travel.y.abs()) > AT_ONCE {
                touches.clear();
                self.plan.bends.push(Bend { time: self.time, at: self.at });
            }
            touches.extend_from_slice(&cast.touches[..cast.touches.len().min(MOST_TOUCHES)]);
            let before = self.course;
            self.turn(&mut touches, Circumstances { gravity, walks: gravity > 0.0 || was_on_floor, time: self.time });
            pressure = Pressure::of(before, self.course, &touches);
        }
        true
    }

    /// Turns into the gap that the mover is in front of.
    // Inlined, its square root is worked out for every mover, from whatever lies on the stack.
    #[inline(never)]
    fn enter(&mut self, Pressure { heading, velocity }: Pressure) {
        self.at = tidy(self.at) + heading.unit() * FIRST_STEP;
        self.plan.bends.push(Bend { time: self.time, at: self.at });
        self.course = Course { heading, wanted: heading, velocity: self.course.velocity + velocity };
    }

    /// Takes the mover out of what the first cast has found it inside. Says whether it has room now.
    #[inline]
    fn make_room(&mut self, first: &Cast<'a>) -> bool {
        let core = self.around.body.core();
        let anchor = self.around.anchor_or_core();
        if first.is_buried {
            self.plan.is_buried = true;
            if let Some(solid) = self.around.one_burying(first, self.at) {
                self.be_crushed_by(solid);
            }
        } else if !first.inside.is_empty() {
            self.get_out_of(&first.inside, Moment::START);
        } else if anchor != core {
            // A new shape may lie wholly beyond a wall.
            if let Some(wall) = self.around.wall_between(self.at + anchor, self.at + core, Moment::START) {
                self.be_crushed_by(wall);
            }
        }
        if self.around.anchor != Some(core) {
            self.around.to_mut().anchor = Some(core);
        }
        self.plan.crushed_by.is_none() && !first.is_buried
    }

    fn be_crushed_by(&mut self, solid: Solid) {
        let away = self.at + self.around.own_box.center() - solid.bounds().center();
        self.plan.is_wedged |= solid.travel == Vec2::ZERO;
        self.pass_through(solid, away.unit());
    }

    /// The time until the mover is well above the slopes that lift it. A fast one would go on rising.
    fn climb_lasts(&self, touches: &[Touch]) -> f64 {
        let rise = self.course.wanted.y - self.course.heading.y;
        if rise <= 0.0 {
            return f64::INFINITY;
        }
        let own = self.around.own_box.moved(self.at);
        let heights = touches.iter().map(|touch| own.max.y - touch.solid.at(self.time).bounds().min.y);
        let height = heights.fold(0.0, f64::max) + own.size().y + LEAST_OVERSHOOT;
        height / rise
    }

    fn advance(&mut self, by: Vec2, duration: f64) {
        self.at = self.at + by;
        self.time += duration;
        self.climbed += (self.course.wanted.y - self.course.heading.y).max(0.0) * duration;
    }

    /// Takes the course that the surfaces leave. If they leave none, the one that closes in goes through the mover.
    fn turn(&mut self, touches: &mut Touches<'a>, circumstances: Circumstances) {
        while !touches.is_empty() {
            if let Some(Choice { course, normals }) = self.course.after(touches, circumstances) {
                self.course = course;
                return self.note_impacts(touches, normals);
            }
            let closing = |touch: &&Touch| (touch.solid.is_one_way, touch.solid.travel.dot(touch.stop.normal));
            let closers = touches.iter().filter(|touch| closing(touch).1 > 0.0);
            let fastest = closers.max_by(|a, b| closing(a).partial_cmp(&closing(b)).expect("speeds are numbers"));
            let Some(&Touch { solid, stop }) = fastest else {
                self.course = Course { heading: Vec2::ZERO, wanted: Vec2::ZERO, velocity: Vec2::ZERO };
                return;
            };
            self.pass_through(solid, stop.normal);
            touches.retain(|touch| touch.solid.entity != solid.entity);
            self.course.heading = self.course.wanted;
        }
    }

    fn pass_through(&mut self, solid: Solid, normal: Vec2) {
        self.around.to_mut().passed.push(solid.entity.handle);
        if !solid.is_one_way {
            self.meet(solid, normal);
            self.plan.crushed_by.get_or_insert(solid.entity.handle);
        }
    }

    /// The corner of the next tile in a floor or a wall is no contact.
    fn note_impacts(&mut self, touches: &[Touch], normals: [Vec2; 2]) {
        for followed in normals {
            let is_followed = |touch: &&Touch| touch.normals().any(|normal| normal.dot(followed) > 1.0 - 1e-6);
            let has_face = touches.iter().filter(is_followed).any(|touch| !touch.is_corner());
            for touch in touches.iter().filter(is_followed).filter(|touch| !(has_face && touch.is_corner())) {
                self.meet(touch.solid, followed);
            }
        }
    }

    fn meet(&mut self, solid: Solid, normal: Vec2) {
        if self.plan.impacts.iter().all(|impact| impact.solid != solid.entity) {
            let positions = [self.at, solid.position_at(self.time)];
            let time = self.time.min(1.0);
            self.plan.impacts.push(Impact {
                solid: solid.entity,
                pairing: solid.rule.pairing,
                time,
                normal,
                positions,
            });
        }
    }

    fn get_out_of(&mut self, inside: &[Solid<'a>], moment: Moment) {
        let Some(shift) = self.around.way_out(self.at, inside, moment) else {
            for &solid in inside {
                self.be_crushed_by(solid);
            }
            return;
        };
        self.at = self.at + shift;
        for &solid in inside {
            self.meet(solid, shift.unit());
        }
    }

    /// `walked` is how far a mover that keeps to the floor has gone along it.
    fn arrive(&mut self, walked: Option<f64>, heading: f64) {
        self.time = 1.0;
        if self.ends_in_the_open && walked.is_none() {
            // There is nothing to feel. Adding zero turns a negative zero into a plain one, as a nudge does.
            self.plan.end = tidy(self.at) + Vec2::ZERO;
            self.plan.velocity = self.course.velocity;
            return;
        }
        let mut feel = Feel::default();
        self.settle(&mut feel);
        if !feel.inside().is_empty() {
            self.get_out_of(feel.inside(), Moment::END);
            self.settle(&mut feel);
        }
        if let Some(walked) = walked.filter(|_| !feel.has_floor() && self.course.velocity.y >= 0.0)
            && self.stick_to_floor(walked)
        {
            self.settle(&mut feel);
        }
        let velocity = self.course.velocity;
        self.plan.footing = self.around.footing(self.at, &feel, velocity, heading);
        self.plan.end = self.at + feel.nudge();
        self.plan.velocity = velocity;
    }

    fn settle(&mut self, feel: &mut Feel<'a>) {
        self.at = tidy(self.at);
        self.around.feel_into(feel, self.at, Moment::END);
    }

    /// Takes a mover down to a slope that it has walked off. Says whether there was one.
    fn stick_to_floor(&mut self, walked: f64) -> bool {
        let rules = self.around.rules.for_tiles.iter().chain(&self.around.rules.for_entities);
        let steepness = rules.filter_map(|rule| match rule.response {
            Response::Slide { max_slope } => Some(max_slope.y / max_slope.x),
            _ => None,
        });
        let furthest = walked.abs() * steepness.fold(0.0, f64::max) + self.climbed + FEELER;
        let down = self.around.cast(self.at, Vec2::Y * furthest, Moment::END);
        let slides = |touch: &&Touch| matches!(touch.solid.rule.response, Response::Slide { .. });
        let Some(floor) = down.touches.iter().filter(slides).find(|touch| touch.is_floor()) else { return false };
        let drop = furthest * down.share;
        let landing = self.at + Vec2::Y * drop;
        // Looking back from there, a slope shows as a floor, and a ledge as a wall or as nothing.
        let back = || self.around.cast(landing, Vec2::X * -walked, Moment::END);
        if drop > self.climbed + FEELER && !back().touches.iter().any(Touch::is_floor) {
            return false;
        }
        self.at = landing;
        self.course.velocity.y = 0.0;
        self.meet(floor.solid, floor.stop.normal);
        true
    }
}
