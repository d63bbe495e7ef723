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

/// Tells `found` of each part of `solid` that is in the way of a part of `mover`, with the place of the travel that it
/// is in the way of. Neither has moved or turned in the step. With `is_feet_only`, only the lowest parts of the mover count.
#[inline(always)]
pub fn approach<const N: usize>(
    mover: &Body,
    solid: &Body,
    travels: [Vec2; N],
    is_feet_only: bool,
    mut found: impl FnMut(usize, Approach),
) {
    // Relative to the solid, so that large positions lose no precision.
    let Some([own, other]) =
        upright_box(mover, mover.position - solid.position).zip(upright_box(solid, Vec2::ZERO)).map(<[_; 2]>::from)
    else {
        let mut test = |mover: &Body, solid: &Body| between_parts(mover, solid, &travels, is_feet_only, &mut found);
        return if mover.is_either_stretched(solid) {
            Body::with_real_shapes([mover, solid], &mut test)
        } else {
            test(mover, solid)
        };
    };
    between_boxes(&own, &other, &travels, &mut found);
}

#[inline(always)]
fn between_boxes(own: &Aabb, other: &Aabb, travels: &[Vec2], found: &mut (impl FnMut(usize, Approach) + ?Sized)) {
    let faces = box_faces(own, other);
    for (index, &travel) in travels.iter().enumerate() {
        if let Some(approach) = between_faces(&faces, travel) {
            found(index, approach);
        }
    }
}

/// The body at an origin, if it is nothing but one upright box and is not stretched.
#[inline(always)]
fn upright_box(body: &Body, origin: Vec2) -> Option<Aabb> {
    match &body.hitbox.tree.parts[..] {
        [only] if only.is_box && body.is_only_moved() => Some(only.bounds.moved(origin)),
        [only] if only.is_box && !body.is_either_stretched(body) => {
            Some(body.transform(origin)).filter(Transform::is_upright).map(|transform| transform.cover(&only.bounds))
        }
        _ => None,
    }
}

#[inline(always)]
fn box_faces(own: &Aabb, other: &Aabb) -> [Face; 4] {
    [
        Face { normal: -Vec2::Y, gap: other.min.y - own.max.y },
        Face { normal: Vec2::Y, gap: own.min.y - other.max.y },
        Face { normal: -Vec2::X, gap: other.min.x - own.max.x },
        Face { normal: Vec2::X, gap: own.min.x - other.max.x },
    ]
}

/// The corners of a part, which are its own unless the body is turned or away from the origin.
#[inline(always)]
fn placed<'a>(part: &'a Part, transform: Option<&Transform>, room: &'a mut SmallVec<[Vec2; 8]>) -> Convex<'a> {
    let Some(transform) = transform else { return part.convex() };
    room.clear();
    for &point in &part.points {
        room.push(transform.point(point));
    }
    Convex { points: room, radius: part.radius }
}

fn between_parts(
    mover: &Body,
    solid: &Body,
    travels: &[Vec2],
    is_feet_only: bool,
    found: &mut dyn FnMut(usize, Approach),
) {
    let gap = mover.position - solid.position;
    // They may have been stretched boxes.
    if let (Some(own), Some(other)) = (upright_box(mover, gap), upright_box(solid, Vec2::ZERO)) {
        return between_boxes(&own, &other, travels, found);
    }
    let own = mover.transform(gap);
    let other = solid.transform(Vec2::ZERO);
    let [mut own_room, mut other_room] = [SmallVec::new(), SmallVec::new()];
    let mut lowest = f64::NEG_INFINITY;
    if is_feet_only && mover.hitbox.part_count > 1 {
        mover.hitbox.tree.each(&mut |part| {
            lowest = lowest.max(Aabb::around(placed(part, Some(&own), &mut own_room).points).max.y + part.radius);
        });
    }
    let reach = travels
        .iter()
        .fold(Aabb::default(), |reach, &travel| reach.union(Aabb::at(travel)))
        .grown(2.0 * THICKNESS_OF_THIN);
    let extent = other.cover(&solid.hitbox.extent());
    let path_of_solid = Aabb { min: extent.min - reach.max, max: extent.max - reach.min };
    mover.hitbox.tree.any(&own.inverse().cover(&path_of_solid), &mut |own_part| {
        let moving = placed(own_part, Some(&own), &mut own_room);
        let bounds = Aabb::around(moving.points).grown(own_part.radius);
        if bounds.max.y < lowest - DEEP {
            return false;
        }
        let path = Aabb { min: bounds.min + reach.min, max: bounds.max + reach.max };
        solid.hitbox.tree.any(&other.inverse().cover(&path), &mut |other_part| {
            let still = placed(other_part, (!solid.is_only_moved()).then_some(&other), &mut other_room);
            if moving.radius + still.radius > THICKNESS_OF_THIN {
                // Something round that is on its way through a row of planks would catch on the corner of the next.
                let is_plank = is_feet_only && other_part.is_box && other.is_upright();
                let nearest =
                    convex::nearest(&moving, &still).map(|nearest| (nearest.gap().length(), nearest.gap().unit()));
                for (index, &travel) in travels.iter().enumerate() {
                    match nearest.map_or(Some(Approach::Inside), |nearest| round(&moving, &still, nearest, travel)) {
                        Some(Approach::Stopped(stop)) if is_plank && stop.normal.x.abs() > LEVEL => {}
                        Some(approach) => found(index, approach),
                        None => {}
                    }
                }
            } else {
                let faces = sharp_faces(&moving, &still);
                for (index, &travel) in travels.iter().enumerate() {
                    between_faces(&faces, travel).into_iter().for_each(|approach| found(index, approach));
                }
            }
            false
        })
    });
}

#[inline(always)]
fn sharp_faces(moving: &Convex, still: &Convex) -> SmallVec<[Face; 16]> {
    let thickness = if moving.points.len() > 2 { 0.0 } else { THICKNESS_OF_THIN };
    let mut faces = SmallVec::<[Face; 16]>::new();
    convex::axes(moving, still).for_each(|axis| {
        let axis = axis.unit();
        if faces.iter().any(|face| face.normal == axis) {
            return;
        }
        // That of a small square. The same on every axis would put a step at the foot of each slope.
        let padding = thickness * (axis.x.abs() + axis.y.abs());
        let own = moving.project(axis);
        let other = still.project(axis);
        faces.push(Face { normal: axis, gap: own.low - other.high - padding });
        faces.push(Face { normal: -axis, gap: other.low - own.high - padding });
    });
    faces
}

/// Two sharp parts overlap while no face has a gap.
#[inline(always)]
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

/// The cores are this far apart, in the direction of the normal.
#[inline]
fn round(moving: &Convex, still: &Convex, (distance, mut normal): (f64, Vec2), travel: Vec2) -> Option<Approach> {
    let radius = moving.radius + still.radius;
    let gap = distance - radius;
    if gap < -DEEP {
        return Some(Approach::Inside);
    }
    let skin = SKIN - gap.min(0.0);
    // The gap between convex parts never closes faster than it does at first.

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
