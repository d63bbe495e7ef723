//! Tests the parts of one hitbox against those of another. The simpler hitbox is carried into the other's own
//! coordinates, so a bullet against a turning boss costs one turned point, and large positions lose no precision.

use super::body::Period;
use super::convex::{self, Convex, HAIR, Settled};
use super::edge::Edge;
use super::hitbox::Part;
use super::manifold::{Manifold, manifold};
use super::transform::Transform;
use super::{Aabb, Body, Hitbox, Vec2};
use crate::meter;
use smallvec::SmallVec;

const WORK_PER_PAIR_OF_PARTS: usize = 15;

/// `a` as `b` sees it, during the part of the step in which their outer boxes overlap. Here `b` stands still.
pub struct Meeting<'a> {
    a: &'a Hitbox,
    b: &'a Hitbox,
    /// From the coordinates of `a` to those of `b`, at the start of the step.
    transform: Transform,
    /// How far `a` has moved before the period, and how far it moves during the period.
    shift: Vec2,
    travel: Vec2,
    pub period: Period,
    /// Set when the outer boxes only meet during the step.
    pub outer_normal: Option<Vec2>,
}

/// A part of `a` meets a part of `b`.
pub struct Hit<'a> {
    /// The part of `a`, where it is at the start of the period.
    moving: Convex<'a>,
    moving_shape: usize,
    still: &'a Part,
    /// As a share of the period.
    pub time: f64,
}

impl Hit<'_> {
    /// Which shape of each hitbox.
    pub fn shapes(&self) -> [usize; 2] {
        [self.moving_shape, self.still.shape]
    }
}

type Points = SmallVec<[Vec2; 8]>;

impl<'a> Meeting<'a> {
    /// There is no meeting if an outer box that was given rules out every hit.
    #[inline(always)]
    pub fn new(a: &Body<'a>, b: &Body<'a>) -> Option<Self> {
        let gap = a.from - b.from;
        let into_b = b.transform(Vec2::ZERO).inverse();
        let whole = Self {
            a: a.hitbox,
            b: b.hitbox,
            transform: into_b.after(&a.transform(gap)),
            shift: Vec2::ZERO,
            travel: into_b.direction(a.position - b.position - gap),
            period: Period::WHOLE_STEP,
            outer_normal: None,
        };
        if a.hitbox.is_clipped || b.hitbox.is_clipped { whole.within_outer_boxes() } else { Some(whole) }
    }

    fn within_outer_boxes(self) -> Option<Self> {
        let span = if self.transform.is_upright() && (self.a.outer.is_box || self.b.outer.is_box) {
            convex::box_span(&self.transform.cover(&self.a.outer.bounds), &self.b.outer.bounds, self.travel)?
        } else {
            let points = self.place(&self.a.outer);
            convex::span(&Convex { points: &points, radius: 0.0 }, &self.b.outer.convex(), self.travel)?
        };
        let start = span.time(self.travel)?;
        let end = span.exit.min(1.0);
        Some(Self {
            shift: self.travel * start,
            travel: self.travel * (end - start),
            period: Period { start, end },
            outer_normal: (span.enter >= 0.0).then_some(span.normal),
            ..self
        })
    }

    /// The corners of a part of `a`, at the start of the period.
    fn place(&self, part: &Part) -> Points {
        part.points.iter().map(|&point| self.transform.point(point) + self.shift).collect()
    }

    /// Calls `found` for each pair of parts that meet, until it returns true.
    #[inline]
    pub fn each_hit(&self, mut found: impl FnMut(&Hit) -> bool) {
        let mut against_b = |moving: Convex, bounds: Aabb, is_box: bool, moving_shape: usize| {
            let path = bounds.swept(self.travel).grown(4.0 * HAIR);
            self.b.tree.any(&path, &mut |still| {
                meter::charge(WORK_PER_PAIR_OF_PARTS);
                let time = part_time(&moving, is_box.then_some(&bounds), still, self.travel);
                time.is_some_and(|time| found(&Hit { moving, moving_shape, still, time }))
            })
        };
        if let Some(disc) = self.a.disc {
            let center = self.transform.point(disc.center) + self.shift;
            let moving = Convex { points: &[center], radius: disc.radius };
            against_b(moving, Aabb::at(center).grown(disc.radius), false, self.a.tree.parts[0].shape);
            return;
        }
        // Only the parts of `a` that `b` passes over, as `a` sees it, are worth carrying across.
        let path_of_b = self.b.tree.bounds.moved(-self.shift).swept(-self.travel);
        self.a.tree.any(&self.transform.inverse().cover(&path_of_b).grown(1e-6), &mut |part| {
            let points = self.place(part);
            let bounds = Aabb::around(&points).grown(part.radius);
            let is_box = part.is_box && self.transform.is_upright();
            against_b(Convex { points: &points, radius: part.radius }, bounds, is_box, part.shape)
        });
    }

    /// In the coordinates of `b`.
    pub fn manifold(&self, hit: &Hit) -> Manifold {
        let &Hit { moving, still, time, .. } = hit;
        let is_sharp = moving.radius + still.radius == 0.0;
        let span = if is_sharp { convex::span(&moving, &still.convex(), self.travel) } else { None };
        let entered_by = span.filter(|span| span.enter >= 0.0).map(|span| span.normal);
        let mut points = Points::from_slice(moving.points);
        for point in &mut points {
            *point = *point + self.travel * time;
        }
        let found = manifold(&Convex { points: &points, radius: moving.radius }, &still.convex(), entered_by);
        if time > 0.0 { Manifold { depth: 0.0, ..found } } else { found }
    }
}

/// When `moving` first overlaps `still`: direct tests for the common pairs, and the general one for the rest.
/// `as_box` is given if `moving` is an upright box.
#[inline(always)]
fn part_time(moving: &Convex, as_box: Option<&Aabb>, still: &Part, travel: Vec2) -> Option<f64> {
    let radius = moving.radius + still.radius;
    match (moving.points, &still.points[..], as_box) {
        // Two circles.
        (&[center], &[other], _) if radius > 0.0 => return convex::disc_time(center - other, radius, travel),
        // Two boxes.
        (_, _, Some(area)) if still.is_box => return convex::box_span(area, &still.bounds, travel)?.time(travel),
        // A point and a box.
        (&[point], ..) if still.is_box && radius == 0.0 => {
            return convex::box_span(&Aabb::at(point), &still.bounds, travel)?.time(travel);
        }
        // A circle and a box.
        (&[center], ..) if still.is_box => {
            let nearest = center.max(still.bounds.min).min(still.bounds.max);
            if let Settled::Yes(time) = convex::settled_at_start(center - nearest, radius, travel) {
                return time;
            }
        }
        // A circle and a capsule.
        (&[center], &[from, to], _) if radius > 0.0 => {
            let nearest = Edge { from, to }.nearest_to(center);
            if let Settled::Yes(time) = convex::settled_at_start(center - nearest, radius, travel) {
                return time;
            }
        }
        _ => {}
    }
    convex::first_time(moving, &still.convex(), travel)
}
