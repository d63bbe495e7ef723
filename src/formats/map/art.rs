//! What a tile, or any other piece of a map, looks like.

use crate::collision::{Aabb, Vec2};
use crate::formats::image::Animation;
use crate::values::Color;
use std::sync::Arc;

/// A rectangle of one of the maps' images.
#[derive(Clone, Copy)]
pub struct Cut {
    pub image: u32,
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
}

impl Cut {
    pub fn size(self) -> Vec2 {
        Vec2::new(self.width.into(), self.height.into())
    }
}

pub struct TileAnimation {
    pub cuts: Vec<Cut>,
    /// Its frames are places among the cuts.
    pub animation: Animation,
}

impl TileAnimation {
    pub fn cut_at(&self, tick: u32) -> Cut {
        self.cuts[self.animation.frame(tick)]
    }
}

#[derive(Clone)]
pub enum ArtSource {
    /// Nothing but the colour.
    Plain,
    Still(Cut),
    Animated(Arc<TileAnimation>),
    /// Without a frame, the sprite plays its default animation.
    Sprite {
        sprite: usize,
        frame: Option<usize>,
    },
    /// The cell's place chooses one of the frames. With edges, which sides of the cell are open is added to that.
    Varied {
        sprite: usize,
        frames: Arc<[usize]>,
        has_edges: bool,
    },
    /// By their place among the maps' drawn shapes. They say themselves where they are.
    Shapes(usize),
}

/// Where a picture goes: a parallelogram, whose sides are the picture's top and left.
#[derive(Clone, Copy)]
pub struct Placing {
    pub corner: Vec2,
    pub across: Vec2,
    pub down: Vec2,
}

/// How a picture is mirrored. The diagonal comes first, and swaps x with y.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Flips {
    pub x: bool,
    pub y: bool,
    pub diagonal: bool,
}

impl Placing {
    /// Fills an upright box.
    pub fn filling(area: Aabb, flips: Flips) -> Self {
        let size = area.size();
        let place = |across: f64, down: f64| {
            let [x, y] = if flips.diagonal { [down, across] } else { [across, down] };
            let x = if flips.x { 1.0 - x } else { x };
            let y = if flips.y { 1.0 - y } else { y };
            area.min + Vec2::new(x * size.x, y * size.y)
        };
        let corner = place(0.0, 0.0);
        Self { corner, across: place(1.0, 0.0) - corner, down: place(0.0, 1.0) - corner }
    }

    /// Turned about the origin, and then moved.
    pub fn turned_and_moved(self, degrees: f64, by: Vec2) -> Self {
        let rotation = Vec2::from_degrees(degrees);
        let [corner, across, down] = [self.corner, self.across, self.down].map(|vector| vector.turned(rotation));
        Self { corner: corner + by, across, down }
    }

    /// Where a point of a picture of this size ends up.
    pub fn point(self, point: Vec2, size: Vec2) -> Vec2 {
        // Dividing the sides, and not the point, is exact when nothing is stretched.
        let unit = |side: Vec2, length: f64| Vec2::new(side.x / length, side.y / length);
        self.corner + unit(self.across, size.x) * point.x + unit(self.down, size.y) * point.y
    }

    pub fn bounds(self) -> Aabb {
        Aabb::at(self.corner).swept(self.across).swept(self.down)
    }
}

/// A tile's is relative to the top left of its cell.
#[derive(Clone)]
pub struct Art {
    pub source: ArtSource,
    pub placing: Placing,
    pub color: Color,
}

impl Art {
    pub fn new(source: ArtSource, placing: Placing) -> Self {
        Self { source, placing, color: [255; 4] }
    }
}
