//! How far a light gets in each direction. What blocks it is lit itself, and the shadow begins behind that.
//!
//! Directions and distances go by a square around the light and not by a circle, which needs no trigonometry.

use crate::collision::{Aabb, Body, Vec2};
use std::ops::Range;
use std::sync::LazyLock;

const DIRECTIONS: usize = 512;
/// Of the square, whose sides are 2 long.
const PER_UNIT: f64 = DIRECTIONS as f64 / 8.0;
/// Blockers with no more pixels than this between them are one.
const SEAM: f32 = 0.01;
const CORNERS_OF_A_CIRCLE: usize = 16;

/// For each direction, the share of the light's diameter, as two bytes of a texel.
#[derive(Clone, Copy)]
pub struct Depths([[u8; 4]; DIRECTIONS]);

/// From 0 to [`DIRECTIONS`], clockwise from the top right.
fn place_on_square(Vec2 { x, y }: Vec2) -> f64 {
    let along = match x.abs() >= y.abs() {
        true if x == 0.0 => 1.0,
        true => y / x + if x > 0.0 { 1.0 } else { 5.0 },
        false => -x / y + if y > 0.0 { 3.0 } else { 7.0 },
    };
    along * PER_UNIT
}

/// The x, and then the y, of each direction's point on the square.
static RAYS: LazyLock<[[f32; DIRECTIONS]; 2]> = LazyLock::new(|| {
    let ray = |index: usize| {
        let along = (index as f64 + 0.5) / PER_UNIT;
        Vec2::new(1.0, along % 2.0 - 1.0).turned(Vec2::from_degrees(90.0 * (along / 2.0).floor()))
    };
    [std::array::from_fn(|index| ray(index).x as f32), std::array::from_fn(|index| ray(index).y as f32)]
});

static ROUND: LazyLock<[Vec2; CORNERS_OF_A_CIRCLE]> = LazyLock::new(|| {
    std::array::from_fn(|index| Vec2::from_degrees(360.0 * index as f64 / CORNERS_OF_A_CIRCLE as f64))
});

impl Depths {
    pub const WIDTH: usize = DIRECTIONS;
    pub(super) const OPEN: Self = Self([[255; 4]; DIRECTIONS]);

    pub fn bytes(rows: &[Self]) -> Vec<u8> {
        rows.iter().map(|row| row.0.as_flattened()).collect::<Vec<_>>().concat()
    }

    /// From 0 in the shadow to 1 in the light. Four neighbouring directions have a say, which makes the edge soft.
    pub(super) fn openness(&self, offset: Vec2, radius: f64) -> f64 {
        let distance = offset.x.abs().max(offset.y.abs());
        let place = place_on_square(offset) - 0.5 + DIRECTIONS as f64;
        let open = |step: usize| {
            let [high, low, ..] = self.0[(place as usize - 1 + step) % DIRECTIONS];
            let depth = f64::from(u16::from_be_bytes([high, low])) / 65535.0 * 2.0 * radius;
            (depth - distance + 0.5).clamp(0.0, 1.0)
        };
        (open(0) * (1.0 - place.fract()) + open(1) + open(2) + open(3) * place.fract()) / 3.0
    }
}

/// Calls `visit` with each direction that crosses an edge, and how far away it does. The edge goes clockwise.
#[inline]
fn each_crossing(from: Vec2, to: Vec2, mut visit: impl FnMut(usize, f32)) {
    let [first, end] = [from, to].map(|corner| (place_on_square(corner) + 0.5) as usize);
    let ranges = if first <= end { [first..end, 0..0] } else { [first..DIRECTIONS, 0..end] };
    let [ray_x, ray_y] = &*RAYS;
    let [area, along_x, along_y] = [from.cross(to), to.x - from.x, to.y - from.y].map(|number| number as f32);
    for range in ranges {
        for index in range.start..range.end.min(DIRECTIONS) {
            visit(index, area / (ray_x[index] * along_y - ray_y[index] * along_x));
        }
    }
}

/// Gathers the blockers of one light after another.
#[derive(Default)]
pub struct ShadowCaster {
    /// Relative to the light, and clockwise for each polygon.
    corners: Vec<Vec2>,
    /// Each is convex, and has the square of its distance.
    polygons: Vec<(f64, Range<usize>)>,
}

impl ShadowCaster {
    /// `place` takes a point of the world to where it is from the light.
    pub fn add(&mut self, body: &Body, place: impl Fn(Vec2) -> Vec2) {
        body.each_convex(&mut |points, radius| {
            let first = self.corners.len();
            if radius == 0.0 {
                self.corners.extend(points.iter().map(|&point| place(point)));
            } else {
                let farthest = |way: Vec2| points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
                self.corners.extend(ROUND.iter().filter_map(|&way| Some(place(farthest(way)? + way * radius))));
            }
            let corners = &mut self.corners[first..];
            if edges(corners).map(|(from, to)| from.cross(to)).sum::<f64>() < 0.0 {
                corners.reverse();
            }
            self.polygons.push((Aabb::around(corners).squared_distance_to(Vec2::ZERO), first..self.corners.len()));
        });
    }

    pub fn finish(&mut self, radius: f64) -> Depths {
        // In each direction, where the nearest blockers that lie against each other begin and end.
        let mut nearest = [[f32::INFINITY; 2]; DIRECTIONS];
        let mut entries = [0.0; DIRECTIONS];
        self.polygons.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        for (_, corners) in self.polygons.drain(..) {
            let corners = &self.corners[corners];
            let facing = || edges(corners).filter(|(from, to)| from.cross(*to) < 0.0);
            // A torch shines out of the wall that holds it.
            if facing().next().is_none() {
                continue;
            }
            for (from, to) in facing() {
                each_crossing(to, from, |index, distance| entries[index] = distance);
            }
            for (from, to) in edges(corners).filter(|(from, to)| from.cross(*to) > 0.0) {
                each_crossing(from, to, |index, exit| {
                    let [start, end] = nearest[index];
                    if exit < start - SEAM {
                        nearest[index] = [entries[index], exit];
                    } else if entries[index] <= end + SEAM {
                        nearest[index] = [start.min(entries[index]), end.max(exit)];
                    }
                });
            }
        }
        self.corners.clear();
        let per_pixel = (65535.0 / (2.0 * radius)) as f32;
        Depths(nearest.map(|[_, end]| {
            let [high, low] = ((end * per_pixel) as u16).to_be_bytes();
            [high, low, 0, 255]
        }))
    }
}

#[inline]
fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    let next = |index: usize| corners[if index + 1 == corners.len() { 0 } else { index + 1 }];
    (0..corners.len()).map(move |index| (corners[index], next(index)))
}
