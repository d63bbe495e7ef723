//! One picture that holds every sprite frame, shape and glyph. It is laid out at once and painted on demand.

use super::Font;
use super::font::GLYPHS;
use crate::collision::{Aabb, Body, Hitbox, Shape, Vec2, overlaps};
use crate::content::{Content, HitboxSet, Picture};
use std::sync::{Arc, OnceLock};

/// Left, top, width and height in the atlas.
pub type Region = [u16; 4];

/// How one shape of an entity without a sprite is drawn.
pub struct Stamp {
    pub corner: Vec2,
    pub across: Vec2,
    pub down: Vec2,
    pub region: Region,
}

pub struct Atlas {
    content: Option<Arc<Content>>,
    size: (usize, usize),
    /// By sprite and frame.
    frames: Vec<Vec<Region>>,
    /// By type and hitbox set.
    stamps: Vec<Vec<Vec<Stamp>>>,
    /// Shapes that need a picture: the hitbox, the area to show, and where.
    outlines: Vec<(Hitbox, Aabb, Region)>,
    picture: OnceLock<Picture>,
}

/// The fonts and a white block come first, in the same place in every atlas.
pub const WHITE: Region = [481, 1, 1, 1];
const HEADER: usize = 16;
const SHAPE_PIXELS: usize = 8 << 20;

/// Puts regions side by side in rows, a pixel apart.
struct Shelves {
    width: usize,
    x: usize,
    y: usize,
    bottom: usize,
}

impl Shelves {
    fn place(&mut self, width: usize, height: usize) -> Region {
        if self.x + width > self.width {
            (self.x, self.y) = (0, self.bottom);
        }
        self.x += width + 1;
        self.bottom = self.bottom.max(self.y + height + 1);
        [self.x - width - 1, self.y, width, height].map(|value| value as u16)
    }
}

impl Atlas {
    /// Without content it holds only the fonts.
    pub fn new(content: Option<&Arc<Content>>) -> Self {
        let (sprites, kinds) = content.map_or((&[][..], &[][..]), |content| (&content.sprites, &content.kinds));
        let frames = || sprites.iter().flat_map(|sprite| &sprite.frames);
        let shape_count: usize = kinds.iter().flat_map(|kind| kind.all_sets()).map(|set| set.shapes.len()).sum();
        let longest = (SHAPE_PIXELS / shape_count.max(1)).isqrt().clamp(2, 512);
        let area: usize = frames().map(|frame| (frame.width + 1) * (frame.height + 1)).sum();
        let width = frames().map(|frame| frame.width).fold(area.isqrt().max(1024), usize::max).next_power_of_two();
        let mut shelves = Shelves { width, x: 0, y: HEADER, bottom: HEADER };

        // Tallest first wastes least.
        let mut order: Vec<usize> = (0..sprites.len()).collect();
        order.sort_by_key(|&sprite| std::cmp::Reverse(sprites[sprite].frames[0].height));
        let mut frames = vec![Vec::new(); sprites.len()];
        for sprite in order {
            frames[sprite] =
                sprites[sprite].frames.iter().map(|frame| shelves.place(frame.width, frame.height)).collect();
        }
        let mut outlines = Vec::new();
        let mut stamp = |shape: &Shape| {
            solid_stamp(shape).or_else(|| {
                let hitbox = Hitbox::new(std::slice::from_ref(shape)).ok()?;
                let Aabb { min, max } = hitbox.extent();
                let area =
                    Aabb { min: Vec2::new(min.x.floor(), min.y.floor()), max: Vec2::new(max.x.ceil(), max.y.ceil()) };
                let side = |length: f64| (length as usize).clamp(1, longest);
                let region = shelves.place(side(area.size().x), side(area.size().y));
                outlines.push((hitbox, area, region));
                Some(Stamp { corner: area.min, across: Vec2::X * area.size().x, down: Vec2::Y * area.size().y, region })
            })
        };
        let mut set = |set: &HitboxSet| set.shapes.iter().filter_map(|declared| stamp(&declared.shape)).collect();
        let stamps = kinds.iter().map(|kind| {
            let mut sets: Vec<Vec<Stamp>> = Vec::new();
            for own in kind.all_sets() {
                sets.resize_with(sets.len().max(own.index + 1), Vec::new);
                sets[own.index] = if kind.uses_pixels() { Vec::new() } else { set(own) };
            }
            sets
        });
        let stamps = stamps.collect();
        Self {
            content: content.cloned(),
            size: (width, shelves.bottom),
            frames,
            stamps,
            outlines,
            picture: OnceLock::new(),
        }
    }

    pub(super) fn frame(&self, sprite: usize, frame: usize) -> Region {
        self.frames[sprite][frame]
    }

    pub(super) fn stamps(&self, kind: usize, set: &HitboxSet) -> &[Stamp] {
        &self.stamps[kind][set.index]
    }

    pub(super) fn glyph(font: Font, character: u8) -> Region {
        let ((width, height), index) = (font.glyph_size(), usize::from(character.wrapping_sub(b' ')));
        let index = if index < GLYPHS { index } else { usize::from(b'?' - b' ') };
        [index * width, if font == Font::Normal { 0 } else { 10 }, width, height].map(|value| value as u16)
    }

    pub fn picture(&self) -> &Picture {
        self.picture.get_or_init(|| {
            let mut atlas = Picture::filled(self.size.0, self.size.1, [0; 4]);
            let mut paste = |picture: &Picture, [x, y, ..]: Region| {
                for (row, pixels) in picture.pixels.chunks(picture.width).enumerate() {
                    atlas.pixels[(usize::from(y) + row) * atlas.width + usize::from(x)..][..pixels.len()]
                        .copy_from_slice(pixels);
                }
            };
            [Font::Normal, Font::Small].into_iter().for_each(|font| paste(&font.sheet(), Self::glyph(font, b' ')));
            paste(&Picture::filled(3, 3, [255; 4]), [WHITE[0] - 1, 0, 3, 3]);
            for (sprite, regions) in self.content.iter().flat_map(|content| &content.sprites).zip(&self.frames) {
                sprite.frames.iter().zip(regions).for_each(|(frame, &region)| paste(frame, region));
            }
            self.outlines.iter().for_each(|(hitbox, area, region)| paste(&silhouette(hitbox, *area, *region), *region));
            atlas
        })
    }
}

/// Boxes and lines need no picture, so they stay sharp at any size. What has no area is a pixel thick.
fn solid_stamp(shape: &Shape) -> Option<Stamp> {
    let (center, along, size) = match *shape {
        Shape::Point(center) => (center, Vec2::X, Vec2::ZERO),
        Shape::Circle { center, radius } if radius <= 0.75 => (center, Vec2::X, Vec2::ZERO),
        Shape::Rect { corner, size } => (corner + size * 0.5, Vec2::X, size),
        Shape::Obb { center, size, angle } => (center, Vec2::from_degrees(angle), size),
        Shape::Segment(from, to) | Shape::Capsule { from, to, radius: ..=0.5 } => {
            (from.lerp(to, 0.5), (to - from).unit(), Vec2::X * (to - from).length())
        }
        _ => return None,
    };
    let (across, down) = (along * size.x.max(1.0), along.perp() * size.y.max(1.0));
    Some(Stamp { corner: center - (across + down) * 0.5, across, down, region: WHITE })
}

fn silhouette(hitbox: &Hitbox, area: Aabb, [_, _, width, height]: Region) -> Picture {
    let (tip, body) =
        (Hitbox::new(&[Shape::point(0.0, 0.0)]).expect("a point is valid"), Body::new(hitbox, Vec2::ZERO));
    let cell = Vec2::new(area.size().x / f64::from(width), area.size().y / f64::from(height));
    Picture::from_fn(width.into(), height.into(), |x, y| {
        let center = area.min + Vec2::new((x as f64 + 0.5) * cell.x, (y as f64 + 0.5) * cell.y);
        if overlaps(&Body::new(&tip, center), &body) { [255; 4] } else { [0; 4] }
    })
}
