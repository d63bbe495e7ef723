//! The collision module by itself, against parry2d and against plain loops.

use crate::for_all;
use moonbox::collision::*;
use parry2d_f64::math::{Pose, Vector};
use parry2d_f64::query::{self, ShapeCastOptions};
use parry2d_f64::shape::SharedShape;
use proptest::prelude::*;
use std::ops::ControlFlow;

fn vec2(reach: f64) -> impl Strategy<Value = Vec2> {
    (-reach..reach, -reach..reach).prop_map(|(x, y)| Vec2::new(x, y))
}

fn mask() -> impl Strategy<Value = Mask> {
    prop::collection::vec(any::<bool>(), 30).prop_map(|cells| Mask::new(6, 5, |x, y| cells[y * 6 + x] || x + y == 0))
}

fn shape() -> impl Strategy<Value = Shape> {
    // Corners in order around a centre make a simple polygon, mostly a concave one.
    let star = (prop::collection::vec(2.0..9.0, 3..9), any::<bool>()).prop_map(|(radii, backward): (Vec<f64>, _)| {
        let step = if backward { -360.0 } else { 360.0 } / radii.len() as f64;
        Shape::Polygon(
            radii.iter().zip(0..).map(|(&radius, i)| Vec2::from_degrees(step * f64::from(i)) * radius).collect(),
        )
    });
    prop_oneof![
        vec2(3.0).prop_map(Shape::Point),
        (vec2(3.0), 0.5..8.0).prop_map(|(at, radius)| Shape::circle(at.x, at.y, radius)),
        (vec2(5.0), 0.5..12.0, 0.5..12.0).prop_map(|(at, width, height)| Shape::rect(at.x, at.y, width, height)),
        (vec2(3.0), 0.5..12.0, 0.5..12.0, 0.0..360.0)
            .prop_map(|(at, width, height, angle)| Shape::obb(at.x, at.y, width, height, angle)),
        (vec2(9.0), vec2(9.0)).prop_map(|(from, to)| Shape::Segment(from, to)),
        (vec2(7.0), vec2(7.0), 0.5..4.0).prop_map(|(from, to, radius)| Shape::Capsule { from, to, radius }),
        star,
        (mask(), vec2(5.0), 0.5..2.0).prop_map(|(mask, corner, scale)| Shape::Pixels { mask, corner, scale }),
    ]
}

#[derive(Clone, Debug)]
struct Placed {
    shapes: Vec<Shape>,
    from: Vec2,
    to: Vec2,
    angle: f64,
    mirror: Option<f64>,
}

fn placed() -> impl Strategy<Value = Placed> {
    let parts = (
        prop::collection::vec(shape(), 1..3),
        vec2(30.0),
        vec2(9.0),
        prop_oneof![Just(0.0), 0.0..360.0],
        prop::option::of(-2.0..2.0),
    );
    parts.prop_map(|(shapes, from, to, angle, mirror)| Placed { shapes, from, to, angle, mirror })
}

impl Placed {
    fn body<'a>(&self, hitbox: &'a Hitbox) -> Body<'a> {
        let body = Body::new(hitbox, self.to).coming_from(self.from).turned(self.angle);
        self.mirror.map_or(body, |axis| body.mirrored(axis))
    }

    /// Convex pieces for parry, turned and mirrored here without Moonbox's help.
    fn pieces(&self) -> Vec<SharedShape> {
        let turn = |p: Vec2, degrees: f64| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            Vec2::new(p.x * cos - p.y * sin, p.x * sin + p.y * cos)
        };
        let put = |p: Vec2| vector(turn(Vec2::new(self.mirror.map_or(p.x, |axis| 2.0 * axis - p.x), p.y), self.angle));
        let hull =
            |points: &[Vec2]| SharedShape::convex_hull(&points.iter().map(|&p| put(p)).collect::<Vec<_>>()).unwrap();
        let corners = |at: Vec2, size: Vec2| {
            [(0.0, 0.0), (size.x, 0.0), (size.x, size.y), (0.0, size.y)].map(|(x, y)| at + Vec2::new(x, y))
        };
        let pieces = |shape: &Shape| match *shape {
            Shape::Point(at) => vec![SharedShape::capsule(put(at), put(at), 0.0)],
            Shape::Circle { center, radius } => vec![SharedShape::capsule(put(center), put(center), radius)],
            Shape::Rect { corner, size } => vec![hull(&corners(corner, size))],
            Shape::Obb { center, size, angle } => {
                vec![hull(&corners(size * -0.5, size).map(|p| center + turn(p, angle)))]
            }
            Shape::Segment(from, to) => vec![SharedShape::segment(put(from), put(to))],
            Shape::Capsule { from, to, radius } => vec![SharedShape::capsule(put(from), put(to), radius)],
            Shape::Polygon(ref all) => {
                (0..all.len()).map(|i| hull(&[Vec2::ZERO, all[i], all[(i + 1) % all.len()]])).collect()
            }
            Shape::Pixels { ref mask, corner, scale } => {
                let cells = (0..30).map(|i| (i % 6, i / 6)).filter(|&(x, y)| mask.get(x, y));
                cells
                    .map(|(x, y)| {
                        hull(&corners(corner + Vec2::new(x as f64, y as f64) * scale, Vec2::new(scale, scale)))
                    })
                    .collect()
            }
            _ => unreachable!(),
        };
        self.shapes.iter().flat_map(pieces).collect()
    }

    fn pose(&self, time: f64) -> Pose {
        Pose::from_translation(vector(self.from + (self.to - self.from) * time))
    }
}

fn vector(v: Vec2) -> Vector {
    Vector::new(v.x, v.y)
}

fn least(a: &Placed, b: &Placed, measure: impl Fn(&SharedShape, &SharedShape) -> f64) -> f64 {
    let others = b.pieces();
    a.pieces().iter().flat_map(|p| others.iter().map(|q| measure(p, q))).fold(f64::INFINITY, f64::min)
}

fn distance(a: &Placed, b: &Placed, time: f64) -> f64 {
    least(a, b, |p, q| query::distance(&a.pose(time), &**p, &b.pose(time), &**q).unwrap().distance)
}

#[test]
fn overlap_agrees_with_parry() {
    let cases = (placed(), placed());
    for_all(3000, cases, |(a, b)| {
        let (first, second) = (Hitbox::new(&a.shapes).unwrap(), Hitbox::new(&b.shapes).unwrap());
        let (gap, (p, q)) = (distance(&a, &b, 1.0), (a.body(&first), b.body(&second)));
        if (1e-9..1e-4).contains(&gap) {
            return;
        }
        assert_eq!([overlaps(&p, &q), overlaps(&q, &p), contact(&p, &q).is_some()], [gap < 1e-9; 3]);
    });
}

#[test]
fn time_of_impact_agrees_with_parry_and_is_symmetric() {
    let cases = (placed(), placed());
    for_all(3000, cases, |(a, b)| {
        let (first, second) = (Hitbox::new(&a.shapes).unwrap(), Hitbox::new(&b.shapes).unwrap());
        let (p, q, [u, v]) = (a.body(&first), b.body(&second), [&a, &b].map(|side| vector(side.to - side.from)));
        let cast = |p: &SharedShape, q: &SharedShape| {
            query::cast_shapes(
                &a.pose(0.0),
                u,
                &**p,
                &b.pose(0.0),
                v,
                &**q,
                ShapeCastOptions::with_max_time_of_impact(1.0),
            )
        };
        let expected = least(&a, &b, |p, q| cast(p, q).unwrap().map_or(f64::INFINITY, |hit| hit.time_of_impact));
        let found = time_of_impact(&p, &q).unwrap_or(f64::INFINITY);
        assert!(found == expected || (found - expected).abs() < 2e-3, "{found} and not {expected}");
        assert_eq!(sweep(&q, &p).is_some(), found <= 1.0);
        if let Some((ours, theirs)) = sweep(&p, &q).zip(sweep(&q, &p)) {
            assert!(
                (ours.time - found).abs() < 1e-9
                    && (theirs.time - found).abs() < 1e-9
                    && (ours.normal.length() - 1.0).abs() < 1e-9
            );
            if found > 0.0 {
                let point = Placed {
                    shapes: vec![Shape::point(0.0, 0.0)],
                    from: ours.point,
                    to: ours.point,
                    angle: 0.0,
                    mirror: None,
                };
                assert!(distance(&a, &point, found).max(distance(&b, &point, found)) < 1e-4, "the point lies on both");
                assert!((ours.normal + theirs.normal).length() < 1e-5 && ours.depth == 0.0);
                assert!(vector(ours.normal).dot(u - v) <= 1e-9, "the normal points against the approach");
            }
        }
    });
}

#[test]
fn masks_agree_with_a_loop_over_their_pixels() {
    let cases = (mask(), mask(), -7i32..7, -6i32..6);
    for_all(3000, cases, |(a, b, dx, dy)| {
        let cell =
            |i: i32| a.get((i % 6) as usize, (i / 6) as usize) && b.get((i % 6 - dx) as usize, (i / 6 - dy) as usize);
        let [first, second] = [&a, &b]
            .map(|mask| Hitbox::new(&[Shape::Pixels { mask: mask.clone(), corner: Vec2::ZERO, scale: 1.0 }]).unwrap());
        assert_eq!(
            overlaps(&Body::new(&first, Vec2::ZERO), &Body::new(&second, Vec2::new(dx.into(), dy.into()))),
            (0..30).any(cell)
        );
    });
}

/// Specks, a huge boss, lasers, a heap in one spot, and things far away, on whole pixels.
fn boxes() -> impl Strategy<Value = Vec<Aabb>> {
    let one = prop_oneof![
        20 => (0..200, 0..200, 0..6, 0..6),
        1 => (-300..200, -300..200, 200..900, 200..900),
        2 => (-900..200, 0..200, 500..5000, 0..2),
        2 => (0..200, -900..200, 0..2, 500..5000),
        4 => (50..51, 50..51, 2..3, 2..3),
        2 => (999_990..1_000_000, -1_000_000..-999_990, 1..9, 1..9),
    ];
    prop::collection::vec(
        one.prop_map(|(x, y, w, h): (i32, i32, i32, i32)| Aabb::new(x.into(), y.into(), w.into(), h.into())),
        0..400,
    )
}

#[test]
fn the_broad_phase_gives_exactly_the_pairs_that_meet() {
    let cases = (boxes(), boxes());
    for_all(150, cases, |(a, b)| {
        let proxies =
            |boxes: &[Aabb]| boxes.iter().zip(0..).map(|(&area, id)| Proxy::new(area, id)).collect::<Vec<_>>();
        let all = |other: &[Aabb]| {
            (0..a.len())
                .flat_map(|i| (0..other.len()).map(move |j| (i, j)))
                .filter(|&(i, j)| a[i].meets(&other[j]))
                .collect::<Vec<_>>()
        };
        let (mut broad, mut within, mut between) = (BroadPhase::default(), Vec::new(), Vec::new());
        let _ = broad.within(&proxies(&a), |i, j| {
            within.push((i.min(j) as usize, i.max(j) as usize));
            ControlFlow::Continue(())
        });
        let _ = broad.between(&proxies(&a), &proxies(&b), |i, j| {
            between.push((i as usize, j as usize));
            ControlFlow::Continue(())
        });
        within.sort_unstable();
        between.sort_unstable();
        assert_eq!(within, all(&a).into_iter().filter(|(i, j)| i < j).collect::<Vec<_>>());
        assert_eq!(between, all(&b));
    });
}

#[test]
fn a_game_finds_exactly_the_contacts_of_testing_all_pairs() {
    for seed in 1..=6 {
        crate::common::Dir::new().run(&format!("test @tests/packs/all_pairs --seed {seed}")).passed();
    }
}

fn hits(a: Shape, b: Shape, at: Vec2) -> bool {
    let (a, b) = (Hitbox::new(&[a]).unwrap(), Hitbox::new(&[b]).unwrap());
    let (a, b) = (Body::new(&a, at), Body::new(&b, at));
    assert_eq!(overlaps(&a, &b), overlaps(&b, &a));
    overlaps(&a, &b)
}

#[test]
fn edges_zero_sizes_and_large_coordinates() {
    let (square, triangle) = (
        Shape::rect(0.0, 0.0, 4.0, 4.0),
        Shape::Polygon([(4.0, 0.0), (9.0, 2.0), (4.0, 4.0)].map(|(x, y)| Vec2::new(x, y)).to_vec()),
    );
    let cases = [
        (square.clone(), Shape::rect(4.0, 0.0, 4.0, 4.0), false),
        (square.clone(), Shape::rect(4.0, 4.0, 4.0, 4.0), false),
        (square.clone(), Shape::rect(3.999, 0.0, 4.0, 4.0), true),
        (square.clone(), Shape::obb(6.0, 2.0, 9.0, 4.0, 90.0), false),
        (square.clone(), triangle, false),
        (square.clone(), Shape::circle(7.0, 8.0, 5.0), false),
        (square.clone(), Shape::point(4.0, 2.0), false),
        (square.clone(), Shape::segment(-1.0, 0.0, 9.0, 0.0), false),
        (square.clone(), Shape::capsule(0.0, 5.0, 9.0, 5.0, 1.0), false),
        (square.clone(), Shape::rect(2.0, 2.0, 0.0, 0.0), true),
        (square.clone(), Shape::circle(2.0, 2.0, 0.0), true),
        (square, Shape::segment(2.0, 2.0, 2.0, 2.0), true),
        (Shape::circle(0.0, 0.0, 2.0), Shape::circle(3.0, 4.0, 3.0), false),
        (Shape::point(1.0, 1.0), Shape::point(1.0, 1.0), true),
        (Shape::point(1.0, 1.0), Shape::segment(0.0, 0.0, 1.0, 1.0), true),
        (Shape::point(2.0, 2.0), Shape::segment(0.0, 0.0, 1.0, 1.0), false),
        (Shape::segment(0.0, 0.0, 2.0, 0.0), Shape::segment(2.0, 0.0, 5.0, 0.0), true),
        (Shape::segment(0.0, 0.0, 2.0, 0.0), Shape::segment(3.0, 0.0, 5.0, 0.0), false),
    ];
    for ((a, b, expected), at) in cases.iter().flat_map(|case| [0.0, 1e12].map(|far| (case, Vec2::new(far, -far)))) {
        assert_eq!(hits(a.clone(), b.clone(), at), *expected, "{a:?} and {b:?} at {at:?}");
    }
}

#[test]
fn depth_and_normal_part_the_shapes() {
    let [a, b, ball] =
        [Shape::rect(0.0, 0.0, 4.0, 4.0), Shape::rect(3.0, -5.0, 9.0, 20.0), Shape::circle(2.0, 6.0, 3.0)]
            .map(|shape| Hitbox::new(&[shape]).unwrap());
    let met = |other| {
        contact(&Body::new(&a, Vec2::ZERO), &Body::new(other, Vec2::ZERO)).map(|found| (found.normal, found.depth))
    };
    assert_eq!([met(&b), met(&ball)], [Some((Vec2::new(-1.0, 0.0), 1.0)), Some((Vec2::new(0.0, -1.0), 1.0))]);
}

#[test]
fn bad_shapes_are_refused() {
    let bow = Shape::Polygon([(0.0, 0.0), (4.0, 4.0), (4.0, 0.0), (0.0, 4.0)].map(|(x, y)| Vec2::new(x, y)).to_vec());
    assert!(matches!(Hitbox::new(&[bow]), Err(ShapeError::SelfCrossing(..))));
    assert_eq!(Hitbox::new(&[Shape::circle(0.0, 0.0, -1.0)]).unwrap_err(), ShapeError::NegativeSize);
    assert_eq!(Hitbox::new(&[Shape::point(f64::NAN, 0.0)]).unwrap_err(), ShapeError::NotFinite);
}
