//! How a mover goes on once something has stopped it.
//!
//! Each surface that it touches offers a course, and the first that runs into none of the others is taken. That is why
//! nothing catches on a seam: the side of the next tile of a floor is only one of the two faces of a corner, and the
//! course along the floor clears the other.

use super::surroundings::Touch;
use crate::collision::Vec2;
use crate::content::Response;
use crate::limits::MAGNITUDE;
use smallvec::SmallVec;

/// A course may point this far into a surface, as a share of its speed. That is only rounding.
const ROUNDING: f64 = 1e-10;
/// Between two surfaces that close in, a mover slips out at up to so many times their speed. More is a crush.
const MOST_SQUIRT: f64 = 4.0;
const MOST_SURFACES: usize = 32;

/// All three are in pixels a tick.
#[derive(Clone, Copy)]
pub struct Course {
    /// Where the mover is going.
    pub heading: Vec2,
    /// Where it would go if nothing more were in the way. On a slope, this is level.
    pub wanted: Vec2,
    /// Its `vx` and `vy`, which leave out what carries it and what a script has added to its position.
    pub velocity: Vec2,
}

/// What the choice depends on besides the surfaces.
#[derive(Clone, Copy)]
pub struct Circumstances {
    pub gravity: f64,
    /// It falls or stands, so no steep slope may lift it.
    pub walks: bool,
    pub time: f64,
}

/// A new course, with the normals of the one or two surfaces that it follows.
pub struct Choice {
    pub course: Course,
    pub normals: [Vec2; 2],
}

#[inline]
fn runs_into(heading: Vec2, touch: &Touch, normal: Vec2) -> bool {
    let closing = heading - touch.solid.travel;
    closing.dot(normal) < -ROUNDING * (1.0 + closing.x.abs() + closing.y.abs())
}

#[inline]
fn clears(heading: Vec2, touches: &[Touch]) -> bool {
    touches.iter().all(|touch| touch.normals().any(|normal| !runs_into(heading, touch, normal)))
}

/// Without the part that points into a surface.
#[inline]
fn clipped(vector: Vec2, normal: Vec2) -> Vec2 {
    vector - normal * vector.dot(normal).min(0.0)
}

impl Course {
    /// `None` if the mover has nowhere to go.
    pub fn after(self, touches: &[Touch], circumstances: Circumstances) -> Option<Choice> {
        // The faces come before the corners, and in both the floors before the rest.
        for (is_corner, is_floor) in [(false, true), (false, false), (true, true), (true, false)] {
            for touch in touches.iter().filter(|touch| touch.is_corner() == is_corner) {
                for normal in touch.normals().filter(|&normal| touch.solid.rule.is_floor(normal) == is_floor) {
                    if !runs_into(self.wanted, touch, normal) {
                        continue;
                    }
                    let course = self.along(touch, normal, circumstances);
                    if clears(course.heading, touches) {
                        return Some(Choice { course, normals: [normal; 2] });
                    }
                }
            }
        }
        if clears(self.wanted, touches) {
            let normal = touches.last()?.stop.normal;
            return Some(Choice { course: Self { heading: self.wanted, ..self }, normals: [normal; 2] });
        }
        self.in_a_wedge(touches)
    }

    fn along(self, touch: &Touch, normal: Vec2, circumstances: Circumstances) -> Self {
        let surface = touch.solid.travel;
        if let Response::Bounce { kept } = touch.solid.rule.response
            && let Some(bounced) = self.bounced(surface, normal, kept, circumstances)
        {
            return bounced;
        }
        let closing = self.wanted - surface;
        let slides = matches!(touch.solid.rule.response, Response::Slide { .. });
        if touch.solid.rule.is_floor(normal) && (slides || normal.x == 0.0) {
            return Self {
                heading: Vec2::new(self.wanted.x, surface.y - closing.x * normal.x / normal.y),
                wanted: Vec2::new(self.wanted.x, surface.y),
                velocity: Vec2::new(self.velocity.x, 0.0),
            };
        }
        let is_too_steep = slides && circumstances.walks && normal.y < 0.0;
        let follow = |vector: Vec2| if is_too_steep { not_lifted(vector, normal) } else { clipped(vector, normal) };
        let heading = surface + follow(closing);
        Self { heading, wanted: heading, velocity: follow(self.velocity) }
    }

    /// `None` for a bounce so weak that the mover comes to rest.
    fn bounced(self, surface: Vec2, normal: Vec2, kept: f64, circumstances: Circumstances) -> Option<Self> {
        // A tick has one velocity, which is right for its middle. Bouncing with that would make or lose energy.
        let lag = Vec2::Y * (circumstances.gravity * (circumstances.time - 0.5));
        let reflect = |vector: Vec2| {
            let before = vector + lag;
            let after = if before.dot(normal) < 0.0 { (clipped(before, normal) * 2.0 - before) * kept } else { before };
            after.max(Vec2::new(-MAGNITUDE, -MAGNITUDE)).min(Vec2::new(MAGNITUDE, MAGNITUDE))
        };
        let pull = -circumstances.gravity * normal.y;
        if pull > 0.0 && (reflect(self.wanted) - surface).dot(normal) < pull {
            return None;
        }
        // A surface that is faster than the bounce drives the mover on.
        let outrun = |vector: Vec2| surface + clipped(reflect(vector) - lag - surface, normal);
        let heading = outrun(self.wanted);
        Some(Self { heading, wanted: heading, velocity: outrun(self.velocity) })
    }

    /// No one surface offers a way, so the mover stays on two.
    fn in_a_wedge(self, touches: &[Touch]) -> Option<Choice> {
        let surfaces = distinct_surfaces(touches);
        let surfaces = || surfaces.iter().copied();
        let pairs = surfaces().enumerate().flat_map(|(index, first)| surfaces().take(index).map(move |b| [first, b]));
        let choices = pairs.filter_map(|pair| {
            let course = self.rebounded(pair).filter(|course| clears(course.heading, touches));
            let course = course.or_else(|| self.between(pair).filter(|course| clears(course.heading, touches)))?;
            Some((pair.iter().filter(|(touch, _)| touch.is_corner()).count(), course, pair))
        });
        let (_, course, pair) = choices.min_by_key(|&(corners, ..)| corners)?;
        Some(Choice { course, normals: pair.map(|(_, normal)| normal) })
    }

    /// What bounces squarely into a corner comes straight back.
    fn rebounded(self, pair: [(&Touch, Vec2); 2]) -> Option<Self> {
        let [Response::Bounce { kept }, Response::Bounce { .. }] = pair.map(|(touch, _)| touch.solid.rule.response)
        else {
            return None;
        };
        let back = |vector: Vec2| -vector * kept.min(1.0);
        Some(Self { heading: back(self.wanted), wanted: back(self.wanted), velocity: back(self.velocity) })
    }

    fn between(self, pair: [(&Touch, Vec2); 2]) -> Option<Self> {
        let [(_, first), (_, second)] = pair;
        let [first_speed, second_speed] = pair.map(|(touch, normal)| touch.solid.travel.dot(normal));
        let heading = (second.perp() * -first_speed + first.perp() * second_speed) * (1.0 / first.cross(second));
        let most = MOST_SQUIRT * (first_speed.abs() + second_speed.abs());
        // Surfaces that lie parallel give no number.
        if heading.length().is_nan() || heading.length() > most {
            return None;
        }
        let mut velocity = self.velocity;
        for (touch, normal) in pair {
            if touch.solid.rule.is_floor(normal) || velocity.y * normal.y < 0.0 {
                velocity.y = 0.0;
            }
            if !touch.solid.rule.is_floor(normal) && velocity.x * normal.x < 0.0 {
                velocity.x = 0.0;
            }
        }
        Some(Self { heading, wanted: heading, velocity })
    }
}

/// Each pair of them will be tried. The tiles of one wall offer the same, so only the first of those counts.
fn distinct_surfaces<'t, 'a>(touches: &'t [Touch<'a>]) -> SmallVec<[(&'t Touch<'a>, Vec2); 8]> {
    let likeness =
        |touch: &Touch, normal: Vec2| (normal, touch.solid.travel, touch.is_corner(), touch.solid.rule.pairing.pair);
    let mut surfaces = SmallVec::<[(&Touch, Vec2); 8]>::new();
    for touch in touches {
        for normal in touch.normals() {
            let is_new = surfaces.iter().all(|&(known, its)| likeness(known, its) != likeness(touch, normal));
            if is_new && surfaces.len() < MOST_SURFACES {
                surfaces.push((touch, normal));
            }
        }
    }
    surfaces
}

/// A slope that is too steep to walk is a wall to what pushes against it.
fn not_lifted(vector: Vec2, normal: Vec2) -> Vec2 {
    if vector.x * normal.x >= 0.0 || vector.dot(normal) >= 0.0 {
        return clipped(vector, normal);
    }
    if vector.y > 0.0 {
        clipped(Vec2::Y * vector.y, normal)
    } else {
        Vec2::new(-vector.y * normal.y / normal.x, vector.y)
    }
}
