//! An entity without a sprite is drawn as its shapes, with one stamp for each.

use super::packer::RowPacker;
use super::region::{Region, WHITE};
use crate::collision::{Aabb, Body, Hitbox, Shape, Vec2, overlaps};
use crate::formats::image::Picture;

/// A parallelogram in an entity's own coordinates, and the part of the atlas that it shows.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub corner: Vec2,
    pub across: Vec2,
    pub down: Vec2,
    pub region: Region,
}

impl Stamp {
    #[inline]
    pub fn upright(area: Aabb, region: Region) -> Self {
        Self { corner: area.min, across: Vec2::X * area.size().x, down: Vec2::Y * area.size().y, region }
    }

    /// Boxes and lines need no picture, so they stay sharp at any size. What has no area is a pixel thick.
    /// `None` for the shapes that need a [`Silhouette`].
    pub fn solid(shape: &Shape) -> Option<Self> {
        Some(match *shape {
            Shape::Point(center) => Self::bar(center, Vec2::X, Vec2::ZERO),
            Shape::Circle { center, radius } if radius <= 0.75 => Self::bar(center, Vec2::X, Vec2::ZERO),
            Shape::Rect { corner, size } => Self::bar(corner + size * 0.5, Vec2::X, size),
            Shape::Obb { center, size, angle } => Self::bar(center, Vec2::from_degrees(angle), size),
            Shape::Segment(from, to) | Shape::Capsule { from, to, radius: ..=0.5 } => {
                Self::bar(from.lerp(to, 0.5), (to - from).unit(), Vec2::X * (to - from).length())
            }
            _ => return None,
        })
    }

    /// A white box whose width runs in the direction `along`.
    fn bar(center: Vec2, along: Vec2, size: Vec2) -> Self {
        let across = along * size.x.max(1.0);
        let down = along.perp() * size.y.max(1.0);
        Self { corner: center - (across + down) * 0.5, across, down, region: WHITE }
    }
}

/// A white picture of a round or many-sided shape.
pub struct Silhouette {
    shape: Shape,
    hitbox: Hitbox,
    /// What the picture shows, in the entity's coordinates.
    area: Aabb,
    pub region: Region,
}

impl Silhouette {
    /// Takes room in the atlas, at most `longest_side` pixels each way.
    pub fn place(shape: &Shape, longest_side: usize, packer: &mut RowPacker) -> Option<Self> {
        let hitbox = Hitbox::new(std::slice::from_ref(shape)).ok()?;
        let Aabb { min, max } = hitbox.extent();
        let area = Aabb { min: Vec2::new(min.x.floor(), min.y.floor()), max: Vec2::new(max.x.ceil(), max.y.ceil()) };
        let side = |length: f64| (length as usize).clamp(1, longest_side);
        let region = packer.place(side(area.size().x), side(area.size().y));
        Some(Self { shape: shape.clone(), hitbox, area, region })
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        self.shape == other.shape && self.region == other.region
    }

    pub fn stamp(&self) -> Stamp {
        Stamp::upright(self.area, self.region)
    }

    pub fn picture(&self) -> Picture {
        let Region { width, height, .. } = self.region;
        let probe = Hitbox::new(&[Shape::point(0.0, 0.0)]).expect("a point is valid");
        let body = Body::new(&self.hitbox, Vec2::ZERO);
        let cell = Vec2::new(self.area.size().x / f64::from(width), self.area.size().y / f64::from(height));
        Picture::from_fn(width.into(), height.into(), |x, y| {
            let center = self.area.min + Vec2::new((x as f64 + 0.5) * cell.x, (y as f64 + 0.5) * cell.y);
            if overlaps(&Body::new(&probe, center), &body) { [255; 4] } else { [0; 4] }
        })
    }
}
