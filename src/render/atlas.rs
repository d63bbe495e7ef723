//! One picture that holds every sprite frame, shape and glyph. It is laid out at once and painted on demand.

use super::Font;
use super::packer::RowPacker;
use super::region::{Region, SHEET_HEIGHT, WHITE, WHITE_BLOCK};
use super::stamp::{Silhouette, Stamp};
use super::variety::Variety;
use crate::collision::Shape;
use crate::content::{Content, HitboxSet, Kind, Sprite};
use crate::formats::image::Picture;
use crate::formats::map::Cut;
use crate::values::Color;
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// What the texels of a region have in common.
#[derive(Clone, Copy)]
pub enum Texels {
    Uniform(Color),
    Opaque,
    Mixed,
}

impl Texels {
    fn of(picture: &Picture) -> Self {
        match picture.pixels.split_first() {
            Some((first, rest)) if rest.iter().all(|texel| texel == first) => Self::Uniform(*first),
            _ if picture.pixels.iter().all(|texel| texel[3] == 255) => Self::Opaque,
            _ => Self::Mixed,
        }
    }
}

/// The fonts and a white block come first, in the same place in every atlas, and take this many rows.
const HEADER_ROWS: usize = SHEET_HEIGHT;
const LEAST_WIDTH: usize = 1024;
/// All silhouettes together get about this many pixels.
const SILHOUETTE_PIXELS: usize = 8 << 20;

pub struct Atlas {
    content: Option<Arc<Content>>,
    width: usize,
    height: usize,
    /// By sprite and frame.
    frames: Vec<Vec<Region>>,
    /// By type and hitbox set.
    stamps: Vec<Vec<Vec<Stamp>>>,
    /// As the maps number their images, and their tiles that are drawn as shapes.
    map_images: Vec<Region>,
    tile_stamps: Vec<Vec<Stamp>>,
    silhouettes: Vec<Silhouette>,
    /// By kind of particles.
    varieties: Vec<Variety>,
    picture: OnceLock<Arc<Picture>>,
    /// For each sprite frame. Only the software rasteriser asks.
    texels: OnceLock<FxHashMap<Region, Texels>>,
}

impl Atlas {
    /// Without content, the atlas holds only the fonts.
    pub fn new(content: Option<&Arc<Content>>) -> Self {
        let mut atlas = Self::with_width(content, content.map_or(LEAST_WIDTH, |content| least_width(content)));
        // A graphics card limits both sides of a texture to one power of two, so the atlas should fit the least square.
        while atlas.height > atlas.width {
            atlas = Self::with_width(content, atlas.width * 2);
        }
        atlas
    }

    fn with_width(content: Option<&Arc<Content>>, width: usize) -> Self {
        let sprites = content.map_or(&[][..], |content| &content.sprites);
        let kinds = content.map_or(&[][..], |content| &content.kinds);
        let mut packer = RowPacker::new(width, HEADER_ROWS);
        let maps = content.map(|content| &content.maps);
        let images = maps.map_or(&[][..], |maps| &maps.images);
        let drawn_shapes = maps.map_or(&[][..], |maps| &maps.drawn_shapes);
        let map_images =
            place_tallest_first(images, |image| image.height, |image| packer.place(image.width, image.height));
        let frames = place_frames(sprites, &mut packer);
        let of_kinds = kinds.iter().flat_map(|kind| kind.all_sets()).map(|set| set.shapes.len());
        let shape_count: usize = of_kinds.chain(drawn_shapes.iter().map(Vec::len)).sum();
        let longest_side = (SILHOUETTE_PIXELS / shape_count.max(1)).isqrt().clamp(2, 512);
        let mut stamper = Stamper { packer: &mut packer, longest_side, silhouettes: Vec::new() };
        let stamps = kinds.iter().map(|kind| stamper.of_kind(kind)).collect();
        let tile_stamps = drawn_shapes.iter().map(|shapes| stamper.of_shapes(shapes.iter())).collect();
        let silhouettes = stamper.silhouettes;
        Self {
            content: content.cloned(),
            width,
            height: packer.height(),
            frames,
            stamps,
            map_images,
            tile_stamps,
            silhouettes,
            varieties: content.iter().flat_map(|content| &content.particles).map(|_| Variety::default()).collect(),
            picture: OnceLock::new(),
            texels: OnceLock::new(),
        }
    }

    pub(super) fn frame(&self, sprite: usize, frame: usize) -> Region {
        self.frames[sprite][frame]
    }

    pub(super) fn stamps(&self, kind: usize, set: &HitboxSet) -> &[Stamp] {
        &self.stamps[kind][set.index]
    }

    pub(super) fn variety(&self, kind: usize) -> &Variety {
        &self.varieties[kind]
    }

    pub(super) fn tile_stamps(&self, index: usize) -> &[Stamp] {
        &self.tile_stamps[index]
    }

    #[inline]
    pub(super) fn cut(&self, cut: Cut) -> Region {
        let image = self.map_images[cut.image as usize];
        Region { x: image.x + cut.x, y: image.y + cut.y, width: cut.width, height: cut.height }
    }

    pub(super) fn texels(&self, region: Region) -> Texels {
        if region == WHITE {
            return Texels::Uniform([255; 4]);
        }
        let classify = || self.sprite_frames().map(|(frame, region)| (region, Texels::of(frame))).collect();
        self.texels.get_or_init(classify).get(&region).copied().unwrap_or(Texels::Mixed)
    }

    pub fn picture(&self) -> &Picture {
        self.picture.get_or_init(|| Arc::new(self.paint()))
    }

    /// Spares the painting, and the graphics card a new texture, if a save has changed no art.
    pub fn share_picture_of(&self, older: &Self) {
        let Some(picture) = older.picture.get() else { return };
        let silhouettes = self.silhouettes.iter().zip(&older.silhouettes);
        let is_same = (self.width, self.height) == (older.width, older.height)
            && self.frames == older.frames
            && self.map_images == older.map_images
            && self.silhouettes.len() == older.silhouettes.len()
            && silhouettes.into_iter().all(|(new, old)| new.looks_like(old))
            && self.images().zip(older.images()).all(|(new, old)| std::ptr::eq(new, old) || new == old);
        if is_same {
            _ = self.picture.set(picture.clone());
        }
    }

    fn images(&self) -> impl Iterator<Item = &Picture> {
        self.content.iter().flat_map(|content| images_of(content))
    }

    fn sprite_frames(&self) -> impl Iterator<Item = (&Picture, Region)> {
        let sprites = self.content.iter().flat_map(|content| &content.sprites);
        sprites.flat_map(|sprite| sprite.frames.iter()).zip(self.frames.iter().flatten().copied())
    }

    fn paint(&self) -> Picture {
        let mut atlas = Picture::filled(self.width, self.height, [0; 4]);
        for (region, glyph) in [Font::Normal, Font::Small].into_iter().flat_map(Font::pictures) {
            paste(&mut atlas, glyph, *region);
        }
        let white = Picture::filled(WHITE_BLOCK.width.into(), WHITE_BLOCK.height.into(), [255; 4]);
        paste(&mut atlas, &white, WHITE_BLOCK);
        for (frame, region) in self.sprite_frames() {
            paste(&mut atlas, frame, region);
        }
        for (image, &region) in self.content.iter().flat_map(|content| &content.maps.images).zip(&self.map_images) {
            paste(&mut atlas, image, region);
        }
        for silhouette in &self.silhouettes {
            paste(&mut atlas, &silhouette.picture(), silhouette.region);
        }
        atlas
    }
}

/// The frames of the sprites, and the images of the maps.
fn images_of(content: &Content) -> impl Iterator<Item = &Picture> {
    let frames = content.sprites.iter().flat_map(|sprite| sprite.frames.iter());
    frames.chain(content.maps.images.iter().map(Arc::as_ref))
}

/// No narrower atlas could hold the frames in a square.
fn least_width(content: &Content) -> usize {
    let frames = || images_of(content);
    let area: usize = frames().map(|frame| (frame.width + 1) * (frame.height + 1)).sum();
    let widest = frames().map(|frame| frame.width).max().unwrap_or(0);
    widest.max(area.isqrt()).max(LEAST_WIDTH).next_power_of_two()
}

/// That order wastes least. The places are in the order of `items`.
fn place_tallest_first<T, P: Clone + Default>(
    items: &[T],
    height: impl Fn(&T) -> usize,
    mut place: impl FnMut(&T) -> P,
) -> Vec<P> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(height(&items[index])));
    let mut places = vec![P::default(); items.len()];
    for index in order {
        places[index] = place(&items[index]);
    }
    places
}

fn place_frames(sprites: &[Sprite], packer: &mut RowPacker) -> Vec<Vec<Region>> {
    let place = |sprite: &Sprite| sprite.frames.iter().map(|frame| packer.place(frame.width, frame.height)).collect();
    place_tallest_first(sprites, |sprite| sprite.frames[0].height, place)
}

/// Makes the stamps of shapes, and takes room for those that need a picture.
struct Stamper<'a> {
    packer: &'a mut RowPacker,
    longest_side: usize,
    silhouettes: Vec<Silhouette>,
}

impl Stamper<'_> {
    /// By hitbox set.
    fn of_kind(&mut self, kind: &Kind) -> Vec<Vec<Stamp>> {
        let set_count = kind.all_sets().map(|set| set.index + 1).max().unwrap_or(0);
        let mut by_set = vec![Vec::new(); set_count];
        // A type that takes its hitbox from its pixels has a sprite to draw.
        for set in kind.all_sets().filter(|_| !kind.uses_pixels()) {
            by_set[set.index] = self.of_shapes(set.shapes.iter().map(|declared| &declared.shape));
        }
        by_set
    }

    fn of_shapes<'s>(&mut self, shapes: impl Iterator<Item = &'s Shape>) -> Vec<Stamp> {
        let mut stamps = Vec::new();
        for shape in shapes {
            if let Some(stamp) = Stamp::solid(shape) {
                stamps.push(stamp);
            } else if let Some(silhouette) = Silhouette::place(shape, self.longest_side, self.packer) {
                stamps.push(silhouette.stamp());
                self.silhouettes.push(silhouette);
            }
        }
        stamps
    }
}

/// Copies a picture into the atlas, from the top left corner of `region` on.
fn paste(atlas: &mut Picture, picture: &Picture, region: Region) {
    for (row, pixels) in picture.pixels.chunks(picture.width).enumerate() {
        let start = (usize::from(region.y) + row) * atlas.width + usize::from(region.x);
        atlas.pixels[start..][..pixels.len()].copy_from_slice(pixels);
    }
}

#[cfg(test)]
mod tests {
    use crate::{Game, Packs};

    #[test]
    fn large_shapes_make_the_atlas_wider_rather_than_tall() {
        let script = "game {} for i = 1, 30 do entity('moon' .. i) { hitboxes = { circle(0, 0, 256) } } end";
        let game = Game::load(&Packs::from_files("g", [("game.lua", script)]), 1).unwrap();
        let atlas = game.atlas();
        assert_eq!(atlas.width, 4096);
        assert!(atlas.height <= atlas.width, "{}", atlas.height);
    }
}
