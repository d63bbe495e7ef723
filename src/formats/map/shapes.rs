//! From what an editor lets one draw to shapes that can collide.

use super::art::Placing;
use crate::collision::{Aabb, Hitbox, Shape, Vec2};
use crate::fault::Fault;
use crate::limits::MAP_POLYGON_CORNERS;
use i_triangle::float::custom::CustomTriangulatable;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::int::validation::Validation;

/// How many corners stand in for a curve that is no circle.
const ROUND_CORNERS: u32 = 24;
/// Of a convex piece of a polygon.
const PIECE_CORNERS: usize = 32;

pub fn can_collide(shape: &Shape) -> bool {
    Hitbox::new(std::slice::from_ref(shape)).is_ok()
}

pub fn line(points: &[Vec2]) -> Vec<Shape> {
    points.array_windows().map(|&[from, to]| Shape::Segment(from, to)).collect()
}

pub fn closed_line(corners: &[Vec2]) -> Vec<Shape> {
    line(&[corners, &corners[..corners.len().min(1)]].concat())
}

/// Any corners will do. As in the editor, a point is inside if an odd number of edges lie to its left.
pub fn polygon(corners: &[Vec2]) -> Result<Vec<Shape>, Fault> {
    let whole = Shape::Polygon(corners.to_vec());
    if can_collide(&whole) {
        return Ok(vec![whole]);
    }
    if corners.len() > MAP_POLYGON_CORNERS || crossings(corners).nth(MAP_POLYGON_CORNERS).is_some() {
        return Err(Fault::past_limit(format!(
            "a polygon may have {MAP_POLYGON_CORNERS} corners, and as many crossings"
        )));
    }
    let contour: Vec<[f64; 2]> = corners.iter().map(|corner| [corner.x, corner.y]).collect();
    let triangles = contour.custom_triangulate(Validation::with_fill_rule(FillRule::EvenOdd));
    let pieces = triangles.into_delaunay().to_convex_polygons_with_max_vertices(PIECE_CORNERS, Default::default());
    let as_shape = |piece: Vec<[f64; 2]>| Shape::Polygon(piece.into_iter().map(|[x, y]| Vec2::new(x, y)).collect());
    let shapes: Vec<Shape> = pieces.into_iter().map(as_shape).filter(can_collide).collect();
    Ok(if shapes.is_empty() { closed_line(corners) } else { shapes })
}

/// An item for each two edges that cross.
fn crossings(corners: &[Vec2]) -> impl Iterator<Item = usize> {
    let edge = |index: usize| [corners[index], corners[(index + 1) % corners.len()]];
    let parts =
        |[from, to]: [Vec2; 2], [a, b]: [Vec2; 2]| (to - from).cross(a - from) * (to - from).cross(b - from) < 0.0;
    (0..corners.len()).flat_map(move |first| {
        let own = edge(first);
        (0..first).filter(move |&second| parts(own, edge(second)) && parts(edge(second), own))
    })
}

fn around_the_clock() -> impl Iterator<Item = Vec2> {
    (0..ROUND_CORNERS).map(|index| Vec2::from_degrees(360.0 * f64::from(index) / f64::from(ROUND_CORNERS)))
}

pub fn ellipse(area: Aabb) -> Shape {
    let half = area.size() * 0.5;
    if half.x == half.y {
        return Shape::Circle { center: area.center(), radius: half.x };
    }
    Shape::Polygon(around_the_clock().map(|unit| area.center() + Vec2::new(unit.x * half.x, unit.y * half.y)).collect())
}

pub fn capsule(area: Aabb) -> Shape {
    let radius = area.size().x.min(area.size().y) / 2.0;
    let Aabb { min: from, max: to } = area.grown(-radius);
    Shape::Capsule { from, to, radius }
}

/// Shapes that are drawn on a picture of this size, as they are where that is placed.
pub fn placed(shapes: &[Shape], placing: Placing, size: Vec2) -> Vec<Shape> {
    let is_even = (placing.across.length() / size.x - placing.down.length() / size.y).abs() < 1e-9;
    let with_corners = |from: Vec2, to: Vec2, radius: f64| {
        let corner = |unit: Vec2| unit * radius + if unit.dot(to - from) > 0.0 { to } else { from };
        Shape::Polygon(around_the_clock().map(corner).collect())
    };
    let stretchable = |shape: &Shape| match *shape {
        Shape::Circle { center, radius } if !is_even => with_corners(center, center, radius),
        Shape::Capsule { from, to, radius } if !is_even => with_corners(from, to, radius),
        _ => shape.clone(),
    };
    shapes.iter().map(|shape| stretchable(shape).mapped(|point| placing.point(point, size))).collect()
}
