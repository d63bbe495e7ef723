//! How far a body can travel before a solid one stops it.
//!
//! A sweep asks whether two shapes overlap, and rounding decides that for shapes that touch. Here a body is stopped only
//! by what it would really sink into, so one that rests on a floor passes the side of the next tile.

use super::convex::{self, Convex};
use super::hitbox::Part;
use super::transform::Transform;
use super::{Aabb, Body, Vec2};
use smallvec::SmallVec;

/// A path that would go no deeper into a solid than this passes it.
const SKIN: f64 = 1e-6;
/// A body that is deeper in a solid than this is inside it. Any less is rounding, and counts as touching.
const DEEP: f64 = 1e-4;
/// A smaller gap is none, so that a body at rest does not move by its last bits.
const TOUCHING: f64 = 1e-8;
/// A normal that leans no more than this is that of a level face.
const LEVEL: f64 = 1e-3;
/// A point or a segment moves as if it were this thick, or it would slip through the seam between two solids.
const THICKNESS_OF_THIN: f64 = 1.0 / 1024.0;

/// Where a body is stopped.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    /// The share of the travel that is free.
    pub share: f64,
    /// Toward the body. There is a second where corner meets corner, and either could be the surface.
    pub normal: Vec2,
    pub other_normal: Option<Vec2>,
    /// Between the two before the travel. Rounding may have left it a little below zero.
    pub gap: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Approach {
    Stopped(Stop),
    /// The body is inside before it travels.
    Inside,
}

/// A side that may keep two sharp parts apart.
#[derive(Clone, Copy)]
struct Face {
    normal: Vec2,
    gap: f64,
}

/// Tells `found` of each part of `solid` that is in the way of a part of `mover`. Neither has moved or turned in the
/// step. With `is_feet_only`, only the lowest parts of the mover count.
#[inline]
pub fn approach(mover: &Body, solid: &Body, travel: Vec2, is_feet_only: bool, mut found: impl FnMut(Approach)) {
    if mover.is_either_stretched(solid) {
        let mut test = |mover: &Body, solid: &Body| approach_plainly(mover, solid, travel, is_feet_only, &mut found);
        return Body::with_real_shapes([mover, solid], &mut test);
    }
    approach_plainly(mover, solid, travel, is_feet_only, &mut found);
}

#[inline]
fn approach_plainly(mover: &Body, solid: &Body, travel: Vec2, is_feet_only: bool, found: &mut impl FnMut(Approach)) {
    // Relative to the solid, so that large positions lose no precision.
    let own = mover.transform(mover.position - solid.position);
    let other = solid.transform(Vec2::ZERO);
    if let (Some(own_box), Some(other_box)) = (upright_box(mover, &own), upright_box(solid, &other)) {
        if let Some(approach) = between_faces(&box_faces(&own_box, &other_box), travel) {
            found(approach);
        }
        return;
    }
    between_parts([mover, solid], [own, other], travel, is_feet_only, found);
}

/// The body, if it is nothing but one upright box.
#[inline]
fn upright_box(body: &Body, transform: &Transform) -> Option<Aabb> {
    match &body.hitbox.tree.parts[..] {
        [only] if only.is_box && transform.is_upright() => Some(transform.cover(&only.bounds)),
        _ => None,
    }
}

#[inline]
fn box_faces(own: &Aabb, other: &Aabb) -> [Face; 4] {
    [
        Face { normal: -Vec2::Y, gap: other.min.y - own.max.y },
        Face { normal: Vec2::Y, gap: own.min.y - other.max.y },
        Face { normal: -Vec2::X, gap: other.min.x - own.max.x },
        Face { normal: Vec2::X, gap: own.min.x - other.max.x },
    ]
}

fn between_parts(
    [mover, solid]: [&Body; 2],
    [own, other]: [Transform; 2],
    travel: Vec2,
    is_feet_only: bool,
    found: &mut impl FnMut(Approach),
) {
    let place = |part: &Part, transform: &Transform| -> SmallVec<[Vec2; 8]> {
        part.points.iter().map(|&point| transform.point(point)).collect()
    };
    let margin = 2.0 * THICKNESS_OF_THIN;
    let mut lowest = f64::NEG_INFINITY;
    if is_feet_only && mover.hitbox.part_count > 1 {
        mover.hitbox.tree.any(&mover.hitbox.extent(), &mut |part| {
            lowest = lowest.max(Aabb::around(&place(part, &own)).max.y + part.radius);
            false
        });
    }
    let path_of_solid = other.cover(&solid.hitbox.extent()).swept(-travel).grown(margin);
    mover.hitbox.tree.any(&own.inverse().cover(&path_of_solid), &mut |own_part| {
        let points = place(own_part, &own);
        let bounds = Aabb::around(&points).grown(own_part.radius);
        if bounds.max.y < lowest - DEEP {
            return false;
        }
        let moving = Convex { points: &points, radius: own_part.radius };
        solid.hitbox.tree.any(&other.inverse().cover(&bounds.swept(travel).grown(margin)), &mut |other_part| {
            let still = Convex { points: &place(other_part, &other), radius: other_part.radius };
            let is_round = moving.radius + still.radius > THICKNESS_OF_THIN;
            let approach = if is_round { round(&moving, &still, travel) } else { sharp(&moving, &still, travel) };
            // Something round that is on its way through a row of planks would catch on the corner of the next.
            let is_plank = is_feet_only && other_part.is_box && other.is_upright();
            match approach {
                Some(Approach::Stopped(stop)) if is_plank && is_round && stop.normal.x.abs() > LEVEL => {}
                Some(approach) => found(approach),
                None => {}
            }
            false
        })
    });
}

fn sharp(moving: &Convex, still: &Convex, travel: Vec2) -> Option<Approach> {
    let thickness = if moving.points.len() > 2 { 0.0 } else { THICKNESS_OF_THIN };
    let mut faces = SmallVec::<[Face; 16]>::new();
    for axis in convex::axes(moving, still).map(Vec2::unit) {
        if faces.iter().any(|face| face.normal == axis) {
            continue;
        }
        // That of a small square. The same on every axis would put a step at the foot of each slope.
        let padding = thickness * (axis.x.abs() + axis.y.abs());
        let own = moving.project(axis);
        let other = still.project(axis);
        faces.push(Face { normal: axis, gap: own.low - other.high - padding });
        faces.push(Face { normal: -axis, gap: other.low - own.high - padding });
    }
    between_faces(&faces, travel)
}

/// Two sharp parts overlap while no face has a gap.
#[inline]
fn between_faces(faces: &[Face], travel: Vec2) -> Option<Approach> {
    let widest = faces.iter().fold(f64::NEG_INFINITY, |widest, face| if face.gap > widest { face.gap } else { widest });
    if widest < -DEEP {
        return Some(Approach::Inside);
    }
    let skin = SKIN - widest.min(0.0);
    let mut sinks_in = 0.0_f64;
    let mut comes_out = f64::INFINITY;
    let mut touches = 0.0_f64;
    for face in faces {
        let closing = -travel.dot(face.normal);
        let room = face.gap + skin;
        if room > 0.0 {
            if room > closing {
                return None;
            }
            sinks_in = sinks_in.max(room / closing);
            if face.gap > TOUCHING {
                touches = touches.max(face.gap / closing);
            }
        } else if closing < 0.0 {
            comes_out = comes_out.min(room / closing);
        }
    }
    if sinks_in >= comes_out {
        return None;
    }
    let is_met = |face: &&Face| face.gap + skin > 0.0 && face.gap + touches * travel.dot(face.normal) > -2.0 * skin;
    let mut met = faces.iter().filter(is_met).map(|face| face.normal);
    let mut normal = met.next()?;
    let mut other_normal = met.find(|other| other.cross(normal).abs() > SKIN);
    // Where a sharp corner meets another, more than two faces touch. The outermost leave the most ways on.
    if let Some(other) = &mut other_normal {
        for next in met {
            let farther = if next.dot(normal) < next.dot(*other) { normal } else { *other };
            if next.dot(farther) < normal.dot(*other) {
                (normal, *other) = (farther, next);
            }
        }
    }
    Some(Approach::Stopped(Stop { share: touches, normal, other_normal, gap: widest }))
}

fn round(moving: &Convex, still: &Convex, travel: Vec2) -> Option<Approach> {
    let radius = moving.radius + still.radius;
    let Some(nearest) = convex::nearest(moving, still) else { return Some(Approach::Inside) };
    let gap = nearest.gap().length() - radius;
    if gap < -DEEP {
        return Some(Approach::Inside);
    }
    let skin = SKIN - gap.min(0.0);
    // The gap between convex parts never closes faster than it does at first.
    let mut normal = nearest.gap().unit();
    if gap + skin > -travel.dot(normal) {
        return None;
    }
    let time_at =
        |radius: f64| convex::first_time(&Convex { radius, ..*moving }, &Convex { radius: 0.0, ..*still }, travel);
    let sinks_in = time_at(radius - skin)?;
    let mut share = 0.0;
    if gap > TOUCHING {
        share = time_at(radius).unwrap_or(sinks_in);
        let points: SmallVec<[Vec2; 8]> = moving.points.iter().map(|&point| point + travel * share).collect();
        normal = convex::nearest(&Convex { points: &points, ..*moving }, still)?.gap().unit();
    }
    Some(Approach::Stopped(Stop { share, normal, other_normal: None, gap }))
}
