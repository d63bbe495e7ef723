//! Where two convex parts touch, which way, and how deeply.

use super::Vec2;
use super::convex::{Convex, Nearest, axes, nearest};

/// A corner that is this close to the level of a face belongs to the face.
const FACE_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct Manifold {
    pub point: Vec2,
    /// Toward the first part.
    pub normal: Vec2,
    pub depth: f64,
}

/// For parts that overlap or just touch. Sharp parts that have just met pass the direction that they entered by.
pub fn manifold(a: &Convex, b: &Convex, entered_by: Option<Vec2>) -> Manifold {
    if let Some(normal) = entered_by.map(Vec2::unit) {
        return Manifold { point: between_faces(a, b, normal), normal, depth: 0.0 };
    }
    match nearest(a, b) {
        Some(nearest) if a.radius + b.radius > 0.0 && nearest.on_a != nearest.on_b => of_padding(a, b, nearest),
        _ => of_cores(a, b),
    }
}

/// The cores are apart, and only their padding overlaps.
fn of_padding(a: &Convex, b: &Convex, nearest: Nearest) -> Manifold {
    let radius = a.radius + b.radius;
    let normal = nearest.gap().unit();
    let depth = (radius - nearest.gap().length()).max(0.0);
    // The point is halfway through the overlap, unless that lies outside a small or thin part.
    let near = (radius - depth - a.radius).max(-b.radius);
    let far = b.radius.min(radius - depth + a.radius);
    Manifold { point: nearest.on_b + normal * ((near + far) / 2.0), normal, depth }
}

/// The cores themselves overlap or touch. The normal is the axis along which the least push parts them.
fn of_cores(a: &Convex, b: &Convex) -> Manifold {
    let mut depth = f64::INFINITY;
    let mut normal = Vec2::X;
    for axis in axes(a, b).map(Vec2::unit) {
        let along_a = a.project(axis);
        let along_b = b.project(axis);
        for (push, direction) in [(along_b.high - along_a.low, axis), (along_a.high - along_b.low, -axis)] {
            if push < depth {
                depth = push;
                normal = direction;
            }
        }
    }
    let radius = a.radius + b.radius;
    let point = inside_both(a, b).unwrap_or_else(|| between_faces(a, b, normal));
    Manifold { point, normal, depth: depth.max(0.0) + radius }
}

/// The middle of the stretch where the sides that face each other lie opposite.
fn between_faces(a: &Convex, b: &Convex, normal: Vec2) -> Vec2 {
    let tangent = normal.perp();
    let a_level = a.project(normal).low;
    let b_level = b.project(normal).high;
    let mut low = f64::NEG_INFINITY;
    let mut high = f64::INFINITY;
    for (part, level) in [(a, a_level), (b, b_level)] {
        let face = part.points.iter().filter(|point| (point.dot(normal) - level).abs() < FACE_TOLERANCE);
        let along = face.map(|point| point.dot(tangent));
        low = low.max(along.clone().fold(f64::INFINITY, f64::min));
        high = high.min(along.fold(f64::NEG_INFINITY, f64::max));
    }
    normal * ((a_level + b_level) / 2.0) + tangent * ((low + high) / 2.0)
}

/// The mean of the corners of the region that both cores cover.
fn inside_both(a: &Convex, b: &Convex) -> Option<Vec2> {
    let mut sum = Vec2::ZERO;
    let mut count = 0.0;
    let mut add = |point| {
        sum = sum + point;
        count += 1.0;
    };
    for (inner, outer) in [(a, b), (b, a)] {
        for &point in inner.points {
            if outer.contains(point) {
                add(point);
            }
        }
    }
    for a_edge in a.edges() {
        for b_edge in b.edges() {
            if let Some(point) = a_edge.crossing(b_edge) {
                add(point);
            }
        }
    }
    (count > 0.0).then(|| sum * (1.0 / count))
}
