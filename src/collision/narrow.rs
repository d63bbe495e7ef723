//! Tests between two bodies. The simpler one is carried into the other's own coordinates, so a bullet
//! against a turning boss costs one turned point, and large positions lose no precision.

use super::body::Frame;
use super::convex::{self, Convex, HAIR, Settled};
use super::hitbox::Part;
use super::manifold::{Manifold, manifold};
use super::{Aabb, Body, Hitbox, Shape, Vec2};
use smallvec::SmallVec;
use std::sync::LazyLock;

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
    let (start, end) = (a.from - b.from, a.position - b.position);
    let reach = (a.reach() + b.reach()) * 1.001 + 0.01;
    convex::comes_within(start, end, reach).then_some(())?;
    match a.substeps().max(b.substeps()) {
        1 => straight_time(a, b),
        count => in_substeps(a, b, count, |a, b| Some((straight_time(a, b)?, ()))).map(|(time, ())| time),
    }
}

/// How the two first meet during the step.
pub fn sweep(a: &Body, b: &Body) -> Option<Contact> {
    let found = match a.substeps().max(b.substeps()) {
        1 => return straight_contact(a, b),
        count => in_substeps(a, b, count, |a, b| straight_contact(a, b).map(|contact| (contact.time, contact))),
    };
    found.map(|(time, contact)| Contact { time, ..contact })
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
    static TIP: LazyLock<Hitbox> = LazyLock::new(|| Hitbox::new(&[Shape::point(0.0, 0.0)]).expect("a point is valid"));
    let tip = Body::new(&TIP, to).coming_from(from);
    // A sweep ignores what it leaves at once, but a ray that starts on a segment does meet it.
    straight_contact(&Body::new(&TIP, from), &body.at_rest()).or_else(|| straight_contact(&tip, &body.at_rest()))
}

fn in_substeps<T>(
    a: &Body,
    b: &Body,
    count: usize,
    test: impl Fn(&Body, &Body) -> Option<(f64, T)>,
) -> Option<(f64, T)> {
    (0..count).find_map(|step| {
        let (start, end) = (step as f64 / count as f64, (step + 1) as f64 / count as f64);
        let (time, found) = test(&a.during(start, end), &b.during(start, end))?;
        Some((start + (end - start) * time, found))
    })
}

fn is_simpler(a: &Hitbox, b: &Hitbox) -> bool {
    (a.disc.is_none(), a.parts) <= (b.disc.is_none(), b.parts)
}

#[inline]
fn straight_time(a: &Body, b: &Body) -> Option<f64> {
    if let (Some((Vec2::ZERO, a_radius)), Some((Vec2::ZERO, b_radius))) = (a.hitbox.disc, b.hitbox.disc)
        && a_radius + b_radius > 0.0
    {
        let gap = a.from - b.from;
        let centres = a.frame(gap).point(Vec2::ZERO) - b.frame(Vec2::ZERO).point(Vec2::ZERO);
        return convex::disc_time(centres, a_radius + b_radius, a.position - b.position - gap);
    }
    if is_simpler(a.hitbox, b.hitbox) { compound_time(a, b) } else { compound_time(b, a) }
}

fn compound_time(a: &Body, b: &Body) -> Option<f64> {
    let meeting = Meeting::new(a, b)?;
    let mut first = f64::INFINITY;
    meeting.each_hit(|_, _, _, time| {
        first = first.min(time);
        first == 0.0
    });
    (first <= 1.0).then(|| meeting.whole_time(first))
}

fn straight_contact(a: &Body, b: &Body) -> Option<Contact> {
    if !is_simpler(a.hitbox, b.hitbox) {
        return straight_contact(b, a).map(Contact::flipped);
    }
    let meeting = Meeting::new(a, b)?;
    let mut best: Option<(f64, [usize; 2], Manifold)> = None;
    meeting.each_hit(|moving, shape, still, time| {
        if best.is_some_and(|(first, ..)| first < time) {
            return false;
        }
        let mut found = (time, [shape, still.shape], meeting.describe(moving, still, time));
        if let Some((_, shapes, other)) = best.filter(|&(first, ..)| first == time) {
            found.1 = std::cmp::min_by_key(shapes, found.1, |[a, b]| a + b);
            found.2 = if other.depth >= found.2.depth { other } else { found.2 };
        }
        best = Some(found);
        false
    });
    let (within, shapes, mut found) = best?;
    if let Some(normal) = meeting.outer_normal.filter(|_| within == 0.0) {
        (found.normal, found.depth) = (normal.unit(), 0.0);
    }
    let time = meeting.whole_time(within);
    let frame = b.frame(b.from.lerp(b.position, time));
    let (point, normal) = (frame.point(found.point), frame.direction(found.normal) + Vec2::ZERO);
    Some(Contact { point, normal, depth: found.depth, time, shapes })
}

/// `a` as `b` sees it, during the part of the step in which their outer boxes overlap.
struct Meeting<'a> {
    a: &'a Hitbox,
    b: &'a Hitbox,
    frame: Frame,
    shift: Vec2,
    travel: Vec2,
    start: f64,
    end: f64,
    /// Set when the outer boxes only meet during the step.
    outer_normal: Option<Vec2>,
}

type Points = SmallVec<[Vec2; 8]>;

impl<'a> Meeting<'a> {
    #[inline(always)]
    fn new(a: &Body<'a>, b: &Body<'a>) -> Option<Self> {
        let (gap, into_b) = (a.from - b.from, b.frame(Vec2::ZERO).inverse());
        let (frame, travel) = (into_b.after(&a.frame(gap)), into_b.direction(a.position - b.position - gap));
        let (a, b) = (a.hitbox, b.hitbox);
        let whole = Self { a, b, frame, shift: Vec2::ZERO, travel, start: 0.0, end: 1.0, outer_normal: None };
        if a.clipped || b.clipped { whole.within_outer_boxes() } else { Some(whole) }
    }

    fn within_outer_boxes(self) -> Option<Self> {
        let span = if self.frame.is_upright() && (self.a.outer.upright || self.b.outer.upright) {
            convex::box_span(&self.frame.cover(&self.a.outer.bounds), &self.b.outer.bounds, self.travel)?
        } else {
            let points = self.place(&self.a.outer);
            convex::span(&Convex { points: &points, radius: 0.0 }, &self.b.outer.convex(), self.travel)?
        };
        let (start, end) = (span.time(self.travel)?, span.exit.min(1.0));
        let outer_normal = (span.enter >= 0.0).then_some(span.normal);
        Some(Self { shift: self.travel * start, travel: self.travel * (end - start), start, end, outer_normal, ..self })
    }

    fn whole_time(&self, within: f64) -> f64 {
        self.start + (self.end - self.start) * within
    }

    fn place(&self, part: &Part) -> Points {
        part.points.iter().map(|&point| self.frame.point(point) + self.shift).collect()
    }

    /// Calls `found(part of a, its shape, part of b, time)` for each pair that meets, until it returns true.
    #[inline]
    fn each_hit(&self, mut found: impl FnMut(&Convex, usize, &Part, f64) -> bool) {
        let mut against_b = |moving: Convex, bounds: Aabb, upright: bool, shape: usize| {
            self.b.tree.any(&bounds.swept(self.travel).grown(4.0 * HAIR), &mut |still| {
                part_time(&moving, upright.then_some(&bounds), still, self.travel)
                    .is_some_and(|time| found(&moving, shape, still, time))
            })
        };
        if let Some((center, radius)) = self.a.disc {
            let point = self.frame.point(center) + self.shift;
            against_b(
                Convex { points: &[point], radius },
                Aabb::at(point).grown(radius),
                false,
                self.a.tree.parts[0].shape,
            );
            return;
        }
        let seen = self.b.tree.bounds.moved(-self.shift).swept(-self.travel);
        self.a.tree.any(&self.frame.inverse().cover(&seen).grown(1e-6), &mut |part| {
            let points = self.place(part);
            let (bounds, upright) = (Aabb::around(&points).grown(part.radius), part.upright && self.frame.is_upright());
            against_b(Convex { points: &points, radius: part.radius }, bounds, upright, part.shape)
        });
    }

    fn describe(&self, moving: &Convex, still: &Part, time: f64) -> Manifold {
        let sharp = moving.radius + still.radius == 0.0;
        let span = sharp.then(|| convex::span(moving, &still.convex(), self.travel)).flatten();
        let entered_by = span.filter(|span| span.enter >= 0.0).map(|span| span.normal);
        let points: Points = moving.points.iter().map(|&point| point + self.travel * time).collect();
        let found = manifold(&Convex { points: &points, radius: moving.radius }, &still.convex(), entered_by);
        if time > 0.0 { Manifold { depth: 0.0, ..found } } else { found }
    }
}

/// Direct tests for the common pairs, and the general one for the rest.
#[inline(always)]
fn part_time(moving: &Convex, as_box: Option<&Aabb>, still: &Part, travel: Vec2) -> Option<f64> {
    let radius = moving.radius + still.radius;
    match (moving.points, &still.points[..], as_box) {
        ([p], [q], _) if radius > 0.0 => return convex::disc_time(*p - *q, radius, travel),
        (_, _, Some(area)) if still.upright => return convex::box_span(area, &still.bounds, travel)?.time(travel),
        ([p], ..) if still.upright && radius == 0.0 => {
            return convex::box_span(&Aabb::at(*p), &still.bounds, travel)?.time(travel);
        }
        ([p], ..) if still.upright => {
            let gap = *p - p.max(still.bounds.min).min(still.bounds.max);
            if let Settled::Yes(time) = convex::settled_at_start(gap, radius, travel) {
                return time;
            }
        }
        ([p], &[from, to], _) if radius > 0.0 => {
            if let Settled::Yes(time) =
                convex::settled_at_start(*p - convex::nearest_on((from, to), *p), radius, travel)
            {
                return time;
            }
        }
        _ => {}
    }
    convex::first_time(moving, &still.convex(), travel)
}
