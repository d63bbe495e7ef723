//! One look of one type, as the lint sees it: its pixels and its hitbox on a small grid.

use super::placements::{Lanes, Placements};
use crate::collision::{self, Aabb, Body, Hitbox, Shape, Vec2};
use crate::content::{Content, Field, Picture};
use crate::render::{Atlas, Canvas, PaintBudget, Placement, draw_look, draw_quads};
use crate::world::Look;

/// A row of cells is one number, so larger figures are compared at a coarser scale.
pub const SIDE: f64 = 124.0;
const MOST_FRAMES: usize = 64;

pub struct Figure<'a> {
    pub kind: usize,
    pub look: Look<'a>,
    pub hitbox: &'a Hitbox,
    pub lanes: [Lanes; 2],
}

/// Every look that a type can collide in.
pub fn figures<'a>(content: &'a Content, kind: usize, seen: &Placements) -> Vec<Figure<'a>> {
    let defaults = &content.schema.kinds[kind].defaults;
    let own = |pose| content.kinds[kind].sprites.of(pose);
    let mut looks: Vec<_> = seen.of(kind).map(|(pose, sprite, lanes)| (pose, sprite, lanes.clone())).collect();
    // Where scripts change the sprite, only they know which one goes with a pose that was not seen.
    if looks.iter().all(|&(pose, sprite, _)| sprite == own(pose)) {
        let has = |&pose: &usize| content.kinds[kind].has_pose(pose, own(pose).map(|sprite| &content.sprites[sprite]));
        let is_used = |&pose: &usize| pose > 0 || defaults[Field::Pose as usize] == 0.0;
        let unseen = (0..content.schema.poses.len())
            .filter(has)
            .filter(is_used)
            .filter(|&pose| seen.of(kind).all(|look| look.0 != pose));
        looks.extend(unseen.map(|pose| (pose, own(pose), seen.of_any_pose(kind))));
    }
    let mut figures = Vec::new();
    for (pose, sprite, lanes) in looks.into_iter().filter(|_| defaults[Field::Visible as usize] != 0.0) {
        for frame in
            sprite.map_or(vec![0], |sprite| content.sprites[sprite].frames_of(pose)).into_iter().take(MOST_FRAMES)
        {
            let look = Look::new(content, kind, sprite, pose, frame);
            figures.extend(look.set.map(|set| Figure { kind, look, hitbox: &set.hitbox, lanes: lanes.clone() }));
        }
    }
    figures
}

pub struct Grid {
    pub rows: Vec<u128>,
    pub columns: usize,
    /// Where the entity's position is, in cells.
    pub anchor: Vec2,
    pub pixels: u32,
    /// The side of a square as large as the box around its pixels, in cells.
    pub size: f64,
    /// The share of its pixels that its shapes cover, and of its shapes that its pixels fill.
    pub covered: f64,
    pub filled: f64,
}

impl Figure<'_> {
    pub fn area(&self) -> Aabb {
        self.look.area().union(self.hitbox.extent())
    }

    /// Its shapes, whatever its `bounds` are.
    pub fn unclipped(&self) -> Hitbox {
        let shapes: Vec<Shape> =
            self.look.set.iter().flat_map(|set| &set.shapes).map(|declared| declared.shape.clone()).collect();
        Hitbox::new(&shapes).expect("it was loaded")
    }

    /// At `zoom` cells to a pixel.
    pub fn grid(&self, atlas: &Atlas, zoom: f64) -> Grid {
        // The art is put on whole cells, so that the grid shows it as the game does.
        let (area, art) = (self.area(), self.look.area().min * zoom);
        let margin = (self.look.area().min - area.min) * zoom;
        let anchor = Vec2::new(margin.x.ceil() + 1.0, margin.y.ceil() + 1.0) - art;
        let [columns, height] = [area.size().x, area.size().y].map(|side| (side * zoom).ceil() as usize + 3);
        let (mut canvas, mut picture) =
            (Canvas::new(Vec2::new(columns as f64, height as f64)), Picture::filled(columns, height, [0; 4]));
        draw_look(&mut canvas, atlas, self.kind, &self.look, Placement::upright(anchor, zoom), [255; 4]);
        draw_quads(&mut picture, &canvas.quads, atlas, &mut PaintBudget::default())
            .expect("the most shapes on the largest grid are within the budget");

        let (shapes, tip) =
            (self.unclipped(), Hitbox::new(&[Shape::circle(0.0, 0.0, 0.3 / zoom)]).expect("a circle is valid"));
        let (mask, mut rows, mut spots, mut solid, mut both) =
            (picture.mask(), vec![0u128; height], Vec::new(), 0.0, 0.0);
        for (x, y) in (0..height).flat_map(|y| (0..columns).map(move |x| (x, y))) {
            let cell = Vec2::new(x as f64 + 0.5, y as f64 + 0.5);
            let is_solid =
                collision::overlaps(&Body::new(&tip, (cell - anchor) * (1.0 / zoom)), &Body::new(&shapes, Vec2::ZERO));
            rows[y] |= u128::from(mask.get(x, y)) << x;
            spots.extend(mask.get(x, y).then_some(cell));
            (solid, both) = (solid + f64::from(is_solid), both + f64::from(is_solid && mask.get(x, y)));
        }
        let (extent, pixels) = (Aabb::around(&spots).grown(0.5).size(), spots.len() as u32);
        let (covered, filled) = (both / f64::from(pixels.max(1)), both / solid.max(1.0));
        Grid { rows, columns, anchor, pixels, size: (extent.x * extent.y).sqrt(), covered, filled }
    }
}

impl Grid {
    /// How many pixels it shares with `other`, whose first cell is at `(x, y)` of this.
    pub fn overlap(&self, other: &Self, x: i32, y: i32) -> u32 {
        let (own, others) = (self.rows.iter().skip(y.max(0) as usize), other.rows.iter().skip((-y).max(0) as usize));
        own.zip(others).map(|(own, other)| if x >= 0 { own >> x & other } else { own & other >> -x }.count_ones()).sum()
    }
}
