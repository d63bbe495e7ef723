//! One look of one type, as the lint sees it: its pixels and its hitbox on a small grid.

use super::art::{Art, DrawnArt};
use super::sightings::{Appearance, Sightings, Whereabouts};
use crate::check::report::blame;
use crate::collision::{self, Aabb, Body, Hitbox, Mask, Shape, Vec2};
use crate::content::{Content, Field, Hook};
use crate::formats::image::Picture;
use crate::render::{Atlas, Canvas, PaintBudget, Placement, Quad, draw_look, draw_quads};
use crate::runtime::Game;
use crate::values::Color;
use crate::world::Look;

/// A row of cells must fit into one `u128`, so figures that are larger than this are compared at a coarser scale.
pub const LONGEST_SIDE: f64 = 124.0;
/// Of one pose.
pub const MOST_FRAMES: usize = 64;

pub struct Figure<'a> {
    pub kind: usize,
    pub look: Look<'a>,
    pub hitbox: &'a Hitbox,
    pub whereabouts: Whereabouts,
    /// What its `on_draw` adds to the look.
    pub drawn: Option<&'a Art>,
    /// Whether its pack has accepted that `bounds` cut its shapes off.
    pub is_clipped_on_purpose: bool,
}

/// Every look that a type can collide in. Of a type with an `on_draw`, only those that were seen drawn are known.
pub fn figures<'a>(game: &'a Game, kind: usize, seen: &Sightings, art: &'a DrawnArt) -> Vec<Figure<'a>> {
    let content = &*game.content;
    if !seen.shows(content, kind) && !content.kinds[kind].has_hook(Hook::Draw) {
        return Vec::new();
    }
    let mut appearances: Vec<_> = seen.of(kind).map(|(appearance, at)| (appearance, at.clone())).collect();
    for appearance in unseen_appearances(content, kind, seen) {
        appearances.push((appearance, seen.of_any_pose(kind)));
    }
    let mut figures = Vec::new();
    for (appearance, whereabouts) in appearances {
        let Appearance { pose, sprite, .. } = appearance;
        let drawn = art.of(appearance);
        if drawn.is_none() && content.kinds[kind].has_hook(Hook::Draw) {
            continue;
        }
        let is_clipped_on_purpose = blame::is_accepted(game, "clipped-hitbox", kind, Some(pose));
        let sprite = sprite.or(content.kinds[kind].sprites.skin);
        let frames = sprite.map_or(vec![0], |sprite| content.sprites[sprite].frames_of(pose));
        for frame in frames.into_iter().take(MOST_FRAMES) {
            let look = Look::new(content, kind, sprite, pose, frame);
            if let Some(set) = look.set {
                let (hitbox, whereabouts) = (&set.hitbox, whereabouts.clone());
                figures.push(Figure { kind, look, hitbox, whereabouts, drawn, is_clipped_on_purpose });
            }
        }
    }
    figures
}

/// The poses that a type declares and was not seen in, each with its declared sprite.
fn unseen_appearances(content: &Content, kind: usize, seen: &Sightings) -> Vec<Appearance> {
    let declared = &content.kinds[kind];
    // Where scripts change the sprite, only they know which one goes with a pose that was not seen.
    if seen.of(kind).any(|(appearance, _)| appearance.sprite != declared.sprites.of(appearance.pose)) {
        return Vec::new();
    }
    let starts_in_default_pose = content.schema.kinds[kind].defaults[Field::Pose as usize] == 0.0;
    let mut unseen = Vec::new();
    for pose in 0..content.schema.poses.len() {
        let sprite = declared.sprites.of(pose);
        let has_pose = declared.has_pose(pose, sprite.map(|sprite| &content.sprites[sprite]));
        let is_used = pose > 0 || starts_in_default_pose;
        if has_pose && is_used && seen.of(kind).all(|(appearance, _)| appearance.pose != pose) {
            unseen.push(Appearance { kind, pose, sprite });
        }
    }
    unseen
}

/// A figure's picture as solid and clear cells.
pub struct Bitmap {
    /// A bit for each cell, with the leftmost in the lowest.
    pub rows: Vec<u128>,
    pub columns: usize,
    /// Where the entity's position is, in cells.
    pub anchor: Vec2,
    /// How many cells are solid.
    pub pixels: u32,
    /// The side of a square as large as the box around the solid cells.
    pub size: f64,
    /// The share of the picture that the shapes cover.
    pub covered: f64,
    /// The share of the shapes that the picture fills.
    pub filled: f64,
}

impl Figure<'_> {
    /// The box around both the picture and the shapes.
    pub fn area(&self) -> Aabb {
        let own = self.look.area().union(self.hitbox.extent());
        self.drawn_body().iter().map(Quad::bounds).fold(own, Aabb::union)
    }

    fn drawn_body(&self) -> &[Quad] {
        self.drawn.map_or(&[], |art| &art.body)
    }

    fn has_own_look(&self) -> bool {
        self.drawn.is_none_or(|art| art.has_own_look)
    }

    /// Whether the picture is nothing but the shapes.
    pub fn is_drawn_as_shapes(&self) -> bool {
        self.look.sprite.is_none() && self.has_own_look() && self.drawn_body().is_empty()
    }

    /// Draws the picture, with the entity's position at `anchor`.
    pub fn draw(&self, canvas: &mut Canvas, atlas: &Atlas, anchor: Vec2, zoom: f64, tint: Color) {
        if self.has_own_look() {
            draw_look(canvas, atlas, self.kind, &self.look, Placement::upright(anchor, zoom), tint);
        }
        for quad in self.drawn_body() {
            canvas.push(quad.placed(anchor, zoom));
        }
    }

    /// The figure's shapes, whatever its `bounds` are.
    pub fn unclipped(&self) -> Hitbox {
        let declared = self.look.set.iter().flat_map(|set| &set.shapes);
        let shapes: Vec<Shape> = declared.map(|declared| declared.shape.clone()).collect();
        Hitbox::new(&shapes).expect("the shapes were checked at load")
    }

    /// At `zoom` cells to a pixel.
    pub fn bitmap(&self, atlas: &Atlas, zoom: f64) -> Bitmap {
        // The art is put on whole cells, so that the bitmap shows it as the game does.
        let area = self.area();
        let art_corner = self.look.area().min;
        let margin = (art_corner - area.min) * zoom;
        let anchor = Vec2::new(margin.x.ceil() + 1.0, margin.y.ceil() + 1.0) - art_corner * zoom;
        let width = (area.size().x * zoom).ceil() as usize + 3;
        let height = (area.size().y * zoom).ceil() as usize + 3;

        let mut canvas = Canvas::new(Vec2::new(width as f64, height as f64));
        self.draw(&mut canvas, atlas, anchor, zoom, [255; 4]);
        let art = solid_cells(&canvas, atlas);
        canvas.quads.clear();
        for quad in self.drawn.iter().flat_map(|drawn| &drawn.all).filter(|quad| quad.color[3] > 0) {
            canvas.push(Quad { color: [255; 4], ..quad.placed(anchor, zoom) });
        }
        let ever_drawn = solid_cells(&canvas, atlas);

        let shapes = self.unclipped();
        let body = Body::new(&shapes, Vec2::ZERO);
        let probe = Hitbox::new(&[Shape::circle(0.0, 0.0, 0.3 / zoom)]).expect("a circle is valid");
        let mut rows = vec![0u128; height];
        let mut art_cells = Vec::new();
        let mut in_shapes = 0u32;
        let mut in_both = 0u32;
        for (y, row) in rows.iter_mut().enumerate() {
            for x in 0..width {
                let center = Vec2::new(x as f64 + 0.5, y as f64 + 0.5);
                let is_in_shapes = collision::overlaps(&Body::new(&probe, (center - anchor) * (1.0 / zoom)), &body);
                in_shapes += u32::from(is_in_shapes);
                if art.get(x, y) || (is_in_shapes && ever_drawn.get(x, y)) {
                    *row |= 1 << x;
                    art_cells.push(center);
                    in_both += u32::from(is_in_shapes);
                }
            }
        }
        let extent = Aabb::around(&art_cells).grown(0.5).size();
        let pixels = art_cells.len() as u32;
        Bitmap {
            rows,
            columns: width,
            anchor,
            pixels,
            size: (extent.x * extent.y).sqrt(),
            covered: f64::from(in_both) / f64::from(pixels.max(1)),
            filled: f64::from(in_both) / f64::from(in_shapes.max(1)),
        }
    }
}

/// A drawing that is too much to paint has no solid cells, and so is not judged.
fn solid_cells(canvas: &Canvas, atlas: &Atlas) -> Mask {
    let size = canvas.clip.size();
    let mut picture = Picture::filled(size.x as usize, size.y as usize, [0; 4]);
    _ = draw_quads(&mut picture, &canvas.quads, atlas, &mut PaintBudget::default());
    picture.mask()
}

impl Bitmap {
    /// How many solid cells this bitmap shares with `other`, whose first cell lies on the cell `x`, `y` of this one.
    pub fn overlap(&self, other: &Self, x: i32, y: i32) -> u32 {
        let own_rows = self.rows.iter().skip(y.max(0) as usize);
        let other_rows = other.rows.iter().skip((-y).max(0) as usize);
        let shared = |own: &u128, other: &u128| if x >= 0 { own >> x & other } else { own & other >> -x };
        own_rows.zip(other_rows).map(|(own, other)| shared(own, other).count_ones()).sum()
    }
}
