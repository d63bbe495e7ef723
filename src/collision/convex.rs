//! When two convex parts first overlap. Sharp parts use separating axes; padded ones use distances.

use super::edge::Edge;
use super::{Aabb, Vec2};

/// An overlap that is left within this distance of the start of a step is rounding left over from
/// the last one, and no new contact. Without it a ball that was stopped at a wall would stick there.
const SLOP: f64 = 1e-7;

/// Shapes without area meet if they come this close.
pub const HAIR: f64 = 1e-9;

/// A convex core of one, two or more corners, padded by a radius. A part with no padding is sharp.
#[derive(Clone, Copy)]
pub struct Convex<'a> {
    pub points: &'a [Vec2],
    pub radius: f64,
}

/// What a core covers of an axis.
#[derive(Clone, Copy)]
pub struct Projection {
    pub low: f64,
    pub high: f64,
}

/// The point of each of two cores that is nearest to the other core.
#[derive(Clone, Copy)]
pub struct Nearest {
    pub on_a: Vec2,
    pub on_b: Vec2,
}

impl Nearest {
    #[inline]
    pub fn gap(self) -> Vec2 {
        self.on_a - self.on_b
    }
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
        let is_forward = speed > 0.0;
        let near = if is_forward { low } else { high };
        let far = if is_forward { high } else { low };
        if near / speed > self.enter {
            self.enter = near / speed;
            self.normal = if is_forward { -axis } else { axis };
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
    /// A segment has one edge, and a point has one edge of no length.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        let points = self.points;
        let count = if points.len() == 2 { 1 } else { points.len() };
        (0..count).map(move |index| Edge::of(points, index))
    }

    /// Whether the core is more than a point or a segment.
    #[inline]
    fn has_area(&self) -> bool {
        self.points.len() > 2
    }

    pub fn project(&self, axis: Vec2) -> Projection {
        let mut low = f64::INFINITY;
        let mut high = f64::NEG_INFINITY;
        for point in self.points {
            // Plain comparisons, for the same reason as in `Vec2::min`.
            let along = point.dot(axis);
            low = if along < low { along } else { low };
            high = if along > high { along } else { high };
        }
        Projection { low, high }
    }

    /// The narrowest gap that the core would pass through.
    pub fn width(&self) -> f64 {
        if !self.has_area() {
            return 0.0;
        }
        let mut narrowest = f64::INFINITY;
        for edge in self.edges() {
            let across = self.project(edge.vector().perp().unit());
            narrowest = narrowest.min(across.high - across.low);
        }
        narrowest
    }

    /// Whether a point is inside the core or on its edge. A core with no area contains nothing.
    pub fn contains(&self, point: Vec2) -> bool {
        let mut is_left_of_some = false;
        let mut is_right_of_some = false;
        for edge in self.edges() {
            let side = edge.vector().cross(point - edge.from);
            is_left_of_some |= side < 0.0;
            is_right_of_some |= side > 0.0;
        }
        self.has_area() && !(is_left_of_some && is_right_of_some)
    }
}

/// Every direction that could separate the two cores.
pub fn axes<'a>(a: &'a Convex, b: &'a Convex) -> impl Iterator<Item = Vec2> + 'a {
    let normals = |part: &'a Convex| part.edges().map(|edge| edge.vector().perp()).filter(|&axis| axis != Vec2::ZERO);
    // Points and segments in one line are apart along that line, which no normal shows.
    let extra_axes = if a.has_area() || b.has_area() { 0 } else { 2 };
    normals(a).chain(normals(b)).chain([Vec2::X, Vec2::Y].into_iter().take(extra_axes))
}

/// When the core of `a`, moving by `travel`, is inside that of `b`.
pub fn span(a: &Convex, b: &Convex, travel: Vec2) -> Option<Span> {
    let are_thin = !a.has_area() && !b.has_area();
    let mut span = Span::ALWAYS;
    let mut enter_without_slack = 0.0;
    for axis in axes(a, b) {
        let along_a = a.project(axis);
        let along_b = b.project(axis);
        // The two overlap on this axis while `a` has moved by between `low` and `high`.
        let low = along_b.low - along_a.high;
        let high = along_b.high - along_a.low;
        let slack = if are_thin { HAIR * (axis.x.abs() + axis.y.abs()) } else { 0.0 };
        let speed = travel.dot(axis);
        let old_enter = span.enter;
        if !span.narrow(axis, low - slack, high + slack, speed) {
            return None;
        }
        if are_thin && span.enter != old_enter {
            enter_without_slack = if speed > 0.0 { low } else { high } / speed;
        }
    }
    // The slack decides whether they meet, but must not show in the time.
    if are_thin && span.enter > 0.0 && span.enter < 1.0 {
        span.enter = enter_without_slack.min(span.exit).min(1.0f64.next_down());
    }
    Some(span)
}

/// [`span`] for two upright boxes, of which at least one has an area.
#[inline]
pub fn box_span(a: &Aabb, b: &Aabb, travel: Vec2) -> Option<Span> {
    let low = b.min - a.max;
    let high = b.max - a.min;
    let mut span = Span::ALWAYS;
    let meets = span.narrow(Vec2::X, low.x, high.x, travel.x) && span.narrow(Vec2::Y, low.y, high.y, travel.y);
    meets.then_some(span)
}

/// When `a`, moving by `travel`, first overlaps `b`.
pub fn first_time(a: &Convex, b: &Convex, travel: Vec2) -> Option<f64> {
    let radius = a.radius + b.radius;
    if radius == 0.0 {
        return span(a, b, travel)?.time(travel);
    }
    let Some(nearest) = nearest(a, b) else { return Some(0.0) };
    if let Settled::Yes(time) = settled_at_start(nearest.gap(), radius, travel) {
        return time;
    }
    // Padded parts first touch corner to corner, or corner to side.
    let mut first = f64::INFINITY;
    for &a_corner in a.points {
        for &b_corner in b.points {
            if let Some(time) = cast(a_corner - b_corner, radius, travel) {
                first = first.min(time);
            }
        }
    }
    for (moving, still, travel) in [(a, b, travel), (b, a, -travel)] {
        for edge in still.edges().filter(Edge::has_length) {
            for &corner in moving.points {
                if let Some(time) = cast_at_side(corner, edge, radius, travel) {
                    first = first.min(time);
                }
            }
        }
    }
    (first < 1.0).then_some(first)
}

/// Whether the start of a step already tells when two parts first overlap.
pub enum Settled {
    /// At this time, or never.
    Yes(Option<f64>),
    No,
}

/// Most pairs overlap already or do not approach, and neither case needs a square root.
/// `gap` is from the nearest point of the still core to that of the moving one.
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

/// Whether a path comes within `reach` of the origin. The test has no branch for the processor to guess wrong.
#[inline]
pub fn comes_within(start: Vec2, end: Vec2, reach: f64) -> bool {
    let travel = end - start;
    let limit = reach * reach;
    let passes = (start.dot(travel) < 0.0) & (end.dot(travel) > 0.0);
    let aside = start.cross(travel);
    (start.squared() < limit) | (end.squared() < limit) | (passes & (aside * aside < limit * travel.squared()))
}

/// When a point outside a circle at the origin enters the circle.
#[inline]
fn cast(point: Vec2, radius: f64, travel: Vec2) -> Option<f64> {
    let closing = -point.dot(travel);
    let aside = point.cross(travel);
    // This form of the discriminant keeps its digits when the point is far away.
    let room = radius * radius * travel.squared() - aside * aside;
    (closing > 0.0 && room > 0.0).then(|| ((closing - room.sqrt()) / travel.squared()).max(0.0))
}

/// When a point comes within `radius` of the flat side of an edge.
fn cast_at_side(point: Vec2, edge: Edge, radius: f64, travel: Vec2) -> Option<f64> {
    let side = edge.vector();
    let offset = point - edge.from;
    // Both are multiplied by the length of the side.
    let height = side.cross(offset);
    let speed = side.cross(travel);
    if height * speed >= 0.0 {
        return None;
    }
    let time = ((height.abs() - radius * side.length()) / speed.abs()).max(0.0);
    let along = (offset + travel * time).dot(side);
    (0.0..=side.squared()).contains(&along).then_some(time)
}

/// Gives `None` if the cores overlap.
pub fn nearest(a: &Convex, b: &Convex) -> Option<Nearest> {
    let overlap = match (a.points, b.points) {
        (&[on_a], &[on_b]) => return Some(Nearest { on_a, on_b }),
        ([point], _) => b.contains(*point),
        (_, [point]) => a.contains(*point),
        _ => span(a, b, Vec2::ZERO).is_some(),
    };
    if overlap {
        return None;
    }
    let mut best = Nearest { on_a: a.points[0], on_b: b.points[0] };
    let mut consider = |pair: Nearest| {
        if pair.gap().squared() < best.gap().squared() {
            best = pair;
        }
    };
    for edge in b.edges().filter(Edge::has_length) {
        for &on_a in a.points {
            consider(Nearest { on_a, on_b: edge.nearest_to(on_a) });
        }
    }
    for edge in a.edges().filter(Edge::has_length) {
        for &on_b in b.points {
            consider(Nearest { on_a: edge.nearest_to(on_b), on_b });
        }
    }
    Some(best)
}
