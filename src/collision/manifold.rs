//! Where two convex parts touch, which way, and how deeply.

use super::Vec2;
use super::convex::{Convex, axes, closest};

#[derive(Clone, Copy)]
pub struct Manifold {
    pub point: Vec2,
    /// Toward the first part.
    pub normal: Vec2,
    pub depth: f64,
}

/// For parts that overlap or just touch. Sharp parts that have just met pass the direction that they entered by.
pub fn manifold(a: &Convex, b: &Convex, entered_by: Option<Vec2>) -> Manifold {
    let radius = a.radius + b.radius;
    if let Some(normal) = entered_by.map(Vec2::unit) {
        return Manifold { point: between_faces(a, b, normal), normal, depth: 0.0 };
    }
    if let Some((on_a, on_b)) = closest(a, b).filter(|(on_a, on_b)| radius > 0.0 && on_a != on_b) {
        let (normal, depth) = ((on_a - on_b).unit(), (radius - (on_a - on_b).length()).max(0.0));
        // Halfway through the overlap, unless that lies outside a small or thin part.
        let (near, far) = ((radius - depth - a.radius).max(-b.radius), b.radius.min(radius - depth + a.radius));
        return Manifold { point: on_b + normal * ((near + far) / 2.0), normal, depth };
    }
    let (mut depth, mut normal) = (f64::INFINITY, Vec2::X);
    for axis in axes(a, b).map(Vec2::unit) {
        let ((a_low, a_high), (b_low, b_high)) = (a.project(axis), b.project(axis));
        for (push, direction) in [(b_high - a_low, axis), (a_high - b_low, -axis)] {
            if push < depth {
                (depth, normal) = (push, direction);
            }
        }
    }
    let point = inside_both(a, b).unwrap_or_else(|| between_faces(a, b, normal));
    Manifold { point, normal, depth: depth.max(0.0) + radius }
}

/// The middle of the stretch where the sides that face each other lie opposite.
fn between_faces(a: &Convex, b: &Convex, normal: Vec2) -> Vec2 {
    let tangent = normal.perp();
    let (a_level, b_level) = (a.project(normal).0, b.project(normal).1);
    let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
    for (part, level) in [(a, a_level), (b, b_level)] {
        let face = part.points.iter().filter(|point| (point.dot(normal) - level).abs() < 1e-6);
        let along = face.map(|point| point.dot(tangent));
        low = low.max(along.clone().fold(f64::INFINITY, f64::min));
        high = high.min(along.fold(f64::NEG_INFINITY, f64::max));
    }
    normal * ((a_level + b_level) / 2.0) + tangent * ((low + high) / 2.0)
}

/// The mean of the corners of the region that both cores cover.
fn inside_both(a: &Convex, b: &Convex) -> Option<Vec2> {
    let (mut sum, mut count) = (Vec2::ZERO, 0.0);
    let mut add = |point| (sum, count) = (sum + point, count + 1.0);
    a.points.iter().filter(|&&point| b.contains(point)).for_each(|&point| add(point));
    b.points.iter().filter(|&&point| a.contains(point)).for_each(|&point| add(point));
    for (p, q) in a.edges() {
        for (r, s) in b.edges() {
            let across = (q - p).cross(s - r);
            let (t, u) = ((r - p).cross(s - r) / across, (r - p).cross(q - p) / across);
            if (0.0..=1.0).contains(&t) && (0.0..=1.0).contains(&u) {
                add(p.lerp(q, t));
            }
        }
    }
    (count > 0.0).then(|| sum * (1.0 / count))
}
