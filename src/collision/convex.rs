//! When two convex parts first overlap. Sharp parts use separating axes; padded ones use distances.

use super::{Aabb, Vec2};

/// An overlap that is left within this distance of the start of a step is rounding left over from
/// the last one, and no new contact. Without it a ball that was stopped at a wall would stick there.
const SLOP: f64 = 1e-7;

/// Shapes without area meet if they come this close.
pub const HAIR: f64 = 1e-9;

#[derive(Clone, Copy)]
pub struct Convex<'a> {
    pub points: &'a [Vec2],
    pub radius: f64,
}

/// The times between which two moving cores overlap.
pub struct Span {
    pub enter: f64,
    pub exit: f64,
    /// The direction that they entered by, toward the first; not of unit length.
    pub normal: Vec2,
}

impl Span {
    const ALWAYS: Self = Self { enter: f64::NEG_INFINITY, exit: f64::INFINITY, normal: Vec2::ZERO };

    /// Keeps the times when `low < speed * t < high`. Says whether any remain.
    #[inline]
    fn narrow(&mut self, axis: Vec2, low: f64, high: f64, speed: f64) -> bool {
        if speed == 0.0 {
            return low < 0.0 && 0.0 < high;
        }
        let (near, far, normal) = if speed > 0.0 { (low, high, -axis) } else { (high, low, axis) };
        if near / speed > self.enter {
            (self.enter, self.normal) = (near / speed, normal);
        }
        self.exit = self.exit.min(far / speed);
        self.enter < self.exit
    }

    /// The first time within the step, if the span reaches into it.
    #[inline]
    pub fn time(&self, travel: Vec2) -> Option<f64> {
        let lasts = self.exit >= 1.0 || (self.exit > 0.0 && (travel * self.exit).squared() > SLOP * SLOP);
        (self.enter < 1.0 && lasts).then_some(self.enter.max(0.0))
    }
}

impl Convex<'_> {
    pub fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let points = self.points;
        let count = if points.len() == 2 { 1 } else { points.len() };
        (0..count).map(move |i| (points[i], points[if i + 1 == points.len() { 0 } else { i + 1 }]))
    }

    pub fn project(&self, axis: Vec2) -> (f64, f64) {
        let along = self.points.iter().map(|point| point.dot(axis));
        along.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), v| {
            (if v < low { v } else { low }, if v > high { v } else { high })
        })
    }

    /// The narrowest gap that the core would pass through.
    pub fn width(&self) -> f64 {
        let across = |(a, b): (Vec2, Vec2)| self.project((b - a).perp().unit());
        if self.points.len() < 3 {
            return 0.0;
        }
        self.edges().map(across).map(|(low, high)| high - low).fold(f64::INFINITY, f64::min)
    }

    /// Whether a point is inside the core or on its edge. Only for cores with an area.
    pub fn contains(&self, point: Vec2) -> bool {
        let (mut left, mut right) = (false, false);
        for (a, b) in self.edges() {
            let side = (b - a).cross(point - a);
            (left, right) = (left | (side < 0.0), right | (side > 0.0));
        }
        self.points.len() > 2 && !(left && right)
    }
}

/// Every direction that could separate the two cores.
pub fn axes<'a>(a: &'a Convex, b: &'a Convex) -> impl Iterator<Item = Vec2> + 'a {
    let normals = |part: &'a Convex| part.edges().map(|(p, q)| (q - p).perp()).filter(|&axis| axis != Vec2::ZERO);
    let ends = if a.points.len() < 3 && b.points.len() < 3 { 2 } else { 0 };
    normals(a).chain(normals(b)).chain([Vec2::X, Vec2::Y].into_iter().take(ends))
}

/// When the core of `a`, moving by `travel`, is inside that of `b`.
pub fn span(a: &Convex, b: &Convex, travel: Vec2) -> Option<Span> {
    let thin = a.points.len() < 3 && b.points.len() < 3;
    let mut span = Span::ALWAYS;
    let mut early = 0.0;
    for axis in axes(a, b) {
        let ((a_low, a_high), (b_low, b_high)) = (a.project(axis), b.project(axis));
        let slack = if thin { HAIR * (axis.x.abs() + axis.y.abs()) } else { 0.0 };
        let (before, speed) = (span.enter, travel.dot(axis));
        if !span.narrow(axis, b_low - a_high - slack, b_high - a_low + slack, speed) {
            return None;
        }
        if thin && span.enter != before {
            early = if speed > 0.0 { b_low - a_high } else { b_high - a_low } / speed;
        }
    }
    // The slack decides whether they meet, but must not show in the time.
    if thin && span.enter > 0.0 && span.enter < 1.0 {
        span.enter = early.min(span.exit).min(1.0f64.next_down());
    }
    Some(span)
}

/// [`span`] for two upright boxes, of which at least one has an area.
#[inline]
pub fn box_span(a: &Aabb, b: &Aabb, travel: Vec2) -> Option<Span> {
    let (low, high, mut span) = (b.min - a.max, b.max - a.min, Span::ALWAYS);
    (span.narrow(Vec2::X, low.x, high.x, travel.x) && span.narrow(Vec2::Y, low.y, high.y, travel.y)).then_some(span)
}

/// When `a`, moving by `travel`, first overlaps `b`.
pub fn first_time(a: &Convex, b: &Convex, travel: Vec2) -> Option<f64> {
    let radius = a.radius + b.radius;
    if radius == 0.0 {
        return span(a, b, travel)?.time(travel);
    }
    let Some((on_a, on_b)) = closest(a, b) else { return Some(0.0) };
    let gap = on_a - on_b;
    if let Settled::Yes(time) = settled_at_start(gap, radius, travel) {
        return time;
    }
    let corners = a.points.iter().flat_map(|&p| b.points.iter().filter_map(move |&q| cast(p - q, radius, travel)));
    let mut first = corners.fold(f64::INFINITY, f64::min);
    for (moving, still, travel) in [(a, b, travel), (b, a, -travel)] {
        for edge in still.edges().filter(|(p, q)| p != q) {
            let sides = moving.points.iter().filter_map(|&point| cast_at_side(point, edge, radius, travel));
            first = sides.fold(first, f64::min);
        }
    }
    (first < 1.0).then_some(first)
}

pub enum Settled {
    Yes(Option<f64>),
    No,
}

/// Most pairs overlap already or do not approach, and neither case needs a square root.
#[inline]
pub fn settled_at_start(gap: Vec2, radius: f64, travel: Vec2) -> Settled {
    let closing = gap.dot(travel);
    if gap.squared() < radius * radius {
        let leaving = closing > 0.0 && gap.squared() > (radius - SLOP) * (radius - SLOP);
        return Settled::Yes((!leaving).then_some(0.0));
    }
    // Distance between convex shapes never shrinks faster than it does at first.
    let least = gap.squared() + closing;
    if closing >= 0.0 || (least > 0.0 && least * least >= radius * radius * gap.squared()) {
        return Settled::Yes(None);
    }
    Settled::No
}

/// When two circles, whose centres are `gap` apart and radii add up to `radius`, first overlap.
#[inline]
pub fn disc_time(gap: Vec2, radius: f64, travel: Vec2) -> Option<f64> {
    match settled_at_start(gap, radius, travel) {
        Settled::Yes(time) => time,
        Settled::No => cast(gap, radius, travel).filter(|&time| time < 1.0),
    }
}

/// Whether a path comes within `reach` of the origin. It has no branch to guess wrong.
#[inline]
pub fn comes_within(start: Vec2, end: Vec2, reach: f64) -> bool {
    let (travel, limit) = (end - start, reach * reach);
    let (passes, aside) = ((start.dot(travel) < 0.0) & (end.dot(travel) > 0.0), start.cross(travel));
    (start.squared() < limit) | (end.squared() < limit) | (passes & (aside * aside < limit * travel.squared()))
}

/// When a point outside a circle at the origin enters it.
#[inline]
fn cast(point: Vec2, radius: f64, travel: Vec2) -> Option<f64> {
    let (closing, aside) = (-point.dot(travel), point.cross(travel));
    // This form of the discriminant keeps its digits when the point is far away.
    let room = radius * radius * travel.squared() - aside * aside;
    (closing > 0.0 && room > 0.0).then(|| ((closing - room.sqrt()) / travel.squared()).max(0.0))
}

/// When a point comes within `radius` of the flat side of an edge.
fn cast_at_side(point: Vec2, (from, to): (Vec2, Vec2), radius: f64, travel: Vec2) -> Option<f64> {
    let (edge, offset) = (to - from, point - from);
    let (height, speed) = (edge.cross(offset), edge.cross(travel));
    if height * speed >= 0.0 {
        return None;
    }
    let time = ((height.abs() - radius * edge.length()) / speed.abs()).max(0.0);
    (0.0..=edge.squared()).contains(&(offset + travel * time).dot(edge)).then_some(time)
}

/// The nearest points of two cores, on `a` and on `b`, or `None` if the cores overlap.
pub fn closest(a: &Convex, b: &Convex) -> Option<(Vec2, Vec2)> {
    let inside = match (a.points, b.points) {
        ([point], _) => b.contains(*point),
        (_, [point]) => a.contains(*point),
        _ => span(a, b, Vec2::ZERO).is_some(),
    };
    if inside {
        return None;
    }
    let mut best = (a.points[0], b.points[0]);
    let mut consider = |pair: (Vec2, Vec2)| {
        if (pair.0 - pair.1).squared() < (best.0 - best.1).squared() {
            best = pair;
        }
    };
    for edge in b.edges().filter(|(p, q)| p != q) {
        a.points.iter().for_each(|&point| consider((point, nearest_on(edge, point))));
    }
    for edge in a.edges().filter(|(p, q)| p != q) {
        b.points.iter().for_each(|&point| consider((nearest_on(edge, point), point)));
    }
    Some(best)
}

#[inline]
pub fn nearest_on((from, to): (Vec2, Vec2), point: Vec2) -> Vec2 {
    let edge = to - from;
    let along = (point - from).dot(edge);
    if along <= 0.0 {
        from
    } else if along >= edge.squared() {
        to
    } else {
        // Stepping back from the point, not along from an end, is exact for upright edges.
        point - edge.perp() * (edge.cross(point - from) / edge.squared())
    }
}
