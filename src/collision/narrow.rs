//! Tests between two bodies: whether, when and how they meet.

use super::body::Period;
use super::manifold::Manifold;
use super::meeting::Meeting;
use super::{Body, Hitbox, Vec2, convex};

/// How two bodies met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    pub point: Vec2,
    /// A unit vector toward the first body.
    pub normal: Vec2,
    /// How far the first must move along the normal to part the two shapes; 0 on a swept entry.
    pub depth: f64,
    /// From 0 at the start of the step to 1 at its end.
    pub time: f64,
    /// Which shape of each hitbox. Of several that meet at once, the one listed first.
    pub shapes: [usize; 2],
}

impl Contact {
    /// The same contact as the other body sees it.
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, shapes: [self.shapes[1], self.shapes[0]], ..self }
    }
}

/// Whether the two overlap at the end of the step.
#[inline]
pub fn overlaps(a: &Body, b: &Body) -> bool {
    straight_time(&a.at_rest(), &b.at_rest()).is_some()
}

/// How the two overlap at the end of the step.
pub fn contact(a: &Body, b: &Body) -> Option<Contact> {
    straight_contact(&a.at_rest(), &b.at_rest()).map(|contact| Contact { time: 1.0, ..contact })
}

/// When the two first overlap during the step, from 0 to 1. Cheaper than [`sweep`].
#[inline]
pub fn time_of_impact(a: &Body, b: &Body) -> Option<f64> {
    // The circles around the two settle most misses.
    let start = a.from - b.from;
    let end = a.position - b.position;
    let reach = (a.reach() + b.reach()) * 1.001 + 0.01;
    if !convex::comes_within(start, end, reach) {
        return None;
    }
    match a.substeps().max(b.substeps()) {
        1 => straight_time(a, b),
        count => turning_time(a, b, count),
    }
}

/// How the two first meet during the step.
pub fn sweep(a: &Body, b: &Body) -> Option<Contact> {
    match a.substeps().max(b.substeps()) {
        1 => straight_contact(a, b),
        count => turning_contact(a, b, count),
    }
}

/// Where a ray first meets a body that stands still. `time` is the share of the way to `to`.
///
/// ```
/// use moonbox::collision::{Body, Hitbox, Shape, Vec2, raycast};
///
/// let ball = Hitbox::new(&[Shape::circle(0.0, 0.0, 5.0)])?;
/// let hit = raycast(Vec2::ZERO, Vec2::new(100.0, 0.0), &Body::new(&ball, Vec2::new(30.0, 0.0))).unwrap();
/// assert_eq!(hit.point, Vec2::new(25.0, 0.0));
/// # Ok::<(), moonbox::collision::ShapeError>(())
/// ```
pub fn raycast(from: Vec2, to: Vec2, body: &Body) -> Option<Contact> {
    let tip = Body::point(to).coming_from(from);
    // A sweep ignores what it leaves at once, but a ray that starts on a segment does meet it.
    straight_contact(&Body::point(from), &body.at_rest()).or_else(|| straight_contact(&tip, &body.at_rest()))
}

/// The `time` of [`raycast`], at a part of the cost.
#[inline]
pub(crate) fn ray_time(from: Vec2, to: Vec2, body: &Body) -> Option<f64> {
    let time = |tip: &Body| {
        let mut test =
            |a: &Body, b: &Body| if is_simpler(a.hitbox, b.hitbox) { compound_time(a, b) } else { compound_time(b, a) };
        let body = body.at_rest();
        if tip.is_either_stretched(&body) { Body::with_real_shapes([tip, &body], &mut test) } else { test(tip, &body) }
    };
    let may_start_on_it = (from - body.position).squared() <= (body.reach() * 1.001 + 0.01).powi(2);
    may_start_on_it.then(|| time(&Body::point(from))).flatten().or_else(|| time(&Body::point(to).coming_from(from)))
}

/// A body that turns is tested in `count` substeps, in each of which it only moves straight.
fn turning_time(a: &Body, b: &Body, count: usize) -> Option<f64> {
    Period::substeps(count).find_map(|period| {
        crate::meter::charge(20);
        let share = straight_time(&a.during(period), &b.during(period))?;
        Some(period.time_at(share))
    })
}

fn turning_contact(a: &Body, b: &Body, count: usize) -> Option<Contact> {
    Period::substeps(count).find_map(|period| {
        let contact = straight_contact(&a.during(period), &b.during(period))?;
        Some(Contact { time: period.time_at(contact.time), ..contact })
    })
}

/// A disc is simpler than anything else, and then fewer parts are simpler than more.
fn is_simpler(a: &Hitbox, b: &Hitbox) -> bool {
    (a.disc.is_none(), a.part_count) <= (b.disc.is_none(), b.part_count)
}

#[inline]
fn straight_time(a: &Body, b: &Body) -> Option<f64> {
    if a.is_either_stretched(b) {
        return Body::with_real_shapes([a, b], &mut straight_time);
    }
    if let Some(a_radius) = a.hitbox.radius()
        && let Some(b_radius) = b.hitbox.radius()
        && a_radius + b_radius > 0.0
    {
        let gap = a.from - b.from;
        let centres = a.transform(gap).point(Vec2::ZERO) - b.transform(Vec2::ZERO).point(Vec2::ZERO);
        return convex::disc_time(centres, a_radius + b_radius, a.position - b.position - gap);
    }
    if is_simpler(a.hitbox, b.hitbox) { compound_time(a, b) } else { compound_time(b, a) }
}

fn compound_time(a: &Body, b: &Body) -> Option<f64> {
    let meeting = Meeting::new(a, b)?;
    let mut first = f64::INFINITY;
    meeting.each_hit(|hit| {
        first = first.min(hit.time);
        // No other hit can be earlier than the start.
        first == 0.0
    });
    (first <= 1.0).then(|| meeting.period.time_at(first))
}

/// The earliest hit between the parts of two hitboxes.
#[derive(Clone, Copy)]
struct FirstHit {
    /// As a share of the meeting's period.
    time: f64,
    shapes: [usize; 2],
    manifold: Manifold,
}

impl FirstHit {
    /// Of two hits at the same instant, the shapes that are listed first count, and the deeper manifold.
    fn tied_with(self, other: Self) -> Self {
        let shapes = std::cmp::min_by_key(self.shapes, other.shapes, |[a, b]| a + b);
        let manifold = if self.manifold.depth >= other.manifold.depth { self.manifold } else { other.manifold };
        Self { shapes, manifold, ..other }
    }

    fn of(meeting: &Meeting) -> Option<Self> {
        let mut first: Option<Self> = None;
        meeting.each_hit(|hit| {
            if first.is_some_and(|first| first.time < hit.time) {
                return false;
            }
            let found = Self { time: hit.time, shapes: hit.shapes(), manifold: meeting.manifold(hit) };
            first = match first {
                Some(first) if first.time == found.time => Some(first.tied_with(found)),
                _ => Some(found),
            };
            false
        });
        first
    }
}

fn straight_contact(a: &Body, b: &Body) -> Option<Contact> {
    if a.is_either_stretched(b) {
        return Body::with_real_shapes([a, b], &mut straight_contact);
    }
    if !is_simpler(a.hitbox, b.hitbox) {
        return straight_contact(b, a).map(Contact::flipped);
    }
    let meeting = Meeting::new(a, b)?;
    let first = FirstHit::of(&meeting)?;
    let mut manifold = first.manifold;
    // If the shapes already overlapped when the outer boxes met, then the side of a box is what was hit.
    if let Some(normal) = meeting.outer_normal
        && first.time == 0.0
    {
        manifold.normal = normal.unit();
        manifold.depth = 0.0;
    }
    let time = meeting.period.time_at(first.time);
    let to_world = b.transform(b.from.lerp(b.position, time));
    // Adding zero turns -0.0, which scripts would print, into 0.0.
    let normal = to_world.direction(manifold.normal) + Vec2::ZERO;
    Some(Contact { point: to_world.point(manifold.point), normal, depth: manifold.depth, time, shapes: first.shapes })
}
