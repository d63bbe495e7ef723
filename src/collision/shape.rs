use super::{Aabb, Mask, Vec2};
use std::fmt;

/// One piece of a [`Hitbox`](super::Hitbox), relative to its owner's position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    Point(Vec2),
    Circle {
        center: Vec2,
        radius: f64,
    },
    Rect {
        corner: Vec2,
        size: Vec2,
    },
    Obb {
        center: Vec2,
        size: Vec2,
        angle: f64,
    },
    Segment(Vec2, Vec2),
    Capsule {
        from: Vec2,
        to: Vec2,
        radius: f64,
    },
    /// Convex or concave, in either winding.
    Polygon(Vec<Vec2>),
    /// The set cells of a mask, each `scale` pixels wide, with the first at `corner`.
    Pixels {
        mask: Mask,
        corner: Vec2,
        scale: f64,
    },
}

impl Shape {
    pub fn point(x: f64, y: f64) -> Self {
        Self::Point(Vec2::new(x, y))
    }

    pub fn circle(x: f64, y: f64, radius: f64) -> Self {
        Self::Circle { center: Vec2::new(x, y), radius }
    }

    pub fn rect(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self::Rect { corner: Vec2::new(x, y), size: Vec2::new(width, height) }
    }

    pub fn obb(x: f64, y: f64, width: f64, height: f64, angle: f64) -> Self {
        Self::Obb { center: Vec2::new(x, y), size: Vec2::new(width, height), angle }
    }

    pub fn segment(x1: f64, y1: f64, x2: f64, y2: f64) -> Self {
        Self::Segment(Vec2::new(x1, y1), Vec2::new(x2, y2))
    }

    pub fn capsule(x1: f64, y1: f64, x2: f64, y2: f64, radius: f64) -> Self {
        Self::Capsule { from: Vec2::new(x1, y1), to: Vec2::new(x2, y2), radius }
    }
}

impl Shape {
    /// The shape with its points moved, turned, mirrored or stretched. What is round stays round, and pixels only move.
    pub(crate) fn mapped(&self, map: impl Fn(Vec2) -> Vec2) -> Self {
        let scaled = |radius: f64| (map(Vec2::X * radius) - map(Vec2::ZERO)).length();
        match *self {
            Self::Point(at) => Self::Point(map(at)),
            Self::Circle { center, radius } => Self::Circle { center: map(center), radius: scaled(radius) },
            Self::Segment(from, to) => Self::Segment(map(from), map(to)),
            Self::Capsule { from, to, radius } => {
                Self::Capsule { from: map(from), to: map(to), radius: scaled(radius) }
            }
            Self::Polygon(ref corners) => Self::Polygon(corners.iter().copied().map(map).collect()),
            Self::Pixels { ref mask, corner, scale } => Self::Pixels { mask: mask.clone(), corner: map(corner), scale },
            Self::Obb { center, size, angle } => {
                let upright = Aabb { min: size * -0.5, max: size * 0.5 };
                Self::Polygon(upright.corners().map(|at| map(center + at.turned(Vec2::from_degrees(angle)))).to_vec())
            }
            Self::Rect { corner, size } => {
                let corners = Aabb { min: corner, max: corner + size }.corners().map(map);
                let around = Aabb::around(&corners);
                if corners.iter().all(|corner| around.corners().contains(corner)) {
                    Self::Rect { corner: around.min, size: around.size() }
                } else {
                    Self::Polygon(corners.to_vec())
                }
            }
        }
    }
}

/// Why a shape was refused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShapeError {
    NotFinite,
    NegativeSize,
    TooFewCorners,
    TooManyCorners,
    /// Two edges of a polygon cross or touch. Each is given by its two ends.
    SelfCrossing([Vec2; 2], [Vec2; 2]),
}

impl fmt::Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotFinite => write!(f, "a coordinate is NaN or infinite"),
            Self::NegativeSize => write!(f, "a size is negative"),
            Self::TooFewCorners => write!(f, "a polygon needs three corners that are not in one line"),
            Self::TooManyCorners => write!(f, "a polygon may have at most {} corners", super::polygon::MAX_CORNERS),
            Self::SelfCrossing(first, second) => {
                let edge = |[a, b]: &[Vec2; 2]| format!("({}, {}) to ({}, {})", a.x, a.y, b.x, b.y);
                write!(f, "the polygon crosses itself: edge {} meets edge {}", edge(first), edge(second))
            }
        }
    }
}

impl std::error::Error for ShapeError {}
