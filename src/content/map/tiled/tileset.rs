//! Tilesets: one image that is cut up, or a collection with an image for each tile.

use super::objects::ObjectData;
use super::properties;
use super::xml::Element;
use crate::collision::{Shape, Vec2};
use crate::content::animation::{Animation, MILLISECOND};
use crate::content::map::art::Film;
use crate::content::map::files::MapFiles;
use crate::content::map::{ArtSource, Cut, Properties};
use crate::fault::Fault;
use crate::limits;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Tileset {
    /// By their numbers in the set, which count from 0.
    pub tiles: BTreeMap<u32, SetTile>,
    /// Moves every tile's picture.
    pub offset: Vec2,
    /// The point of a tile object that its position gives, as shares of its size.
    pub alignment: Vec2,
    pub fit: Fit,
}

/// How large a tile is drawn in a cell.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fit {
    #[default]
    OwnSize,
    Stretched,
    KeepingProportions,
}

pub struct SetTile {
    pub cut: Cut,
    pub source: ArtSource,
    pub class: Option<String>,
    pub properties: Arc<Properties>,
    /// In the pixels of its picture.
    pub shapes: Vec<Shape>,
}

impl SetTile {
    fn plain(cut: Cut) -> Self {
        Self { cut, source: ArtSource::Still(cut), class: None, properties: Arc::default(), shapes: Vec::new() }
    }
}

pub fn read_image(image: Element, files: &mut MapFiles) -> Result<Cut, Fault> {
    let Some(path) = image.text("source") else {
        return Err(image.fault("this image is inside the map's file; save it as a file of its own"));
    };
    files.image(image.file, path, image.color("trans")?).map_err(|fault| image.blame("source", fault))
}

impl Tileset {
    pub fn read(set: Element, files: &mut MapFiles) -> Result<Self, Fault> {
        let mut tiles = match set.child("image") {
            Some(image) => cut_sheet(set, read_image(image, files)?)?,
            None => BTreeMap::new(),
        };
        for tile in set.all("tile") {
            let Some(image) = tile.child("image") else { continue };
            let whole = read_image(image, files)?;
            let corner = [tile.whole("x")?.unwrap_or(0), tile.whole("y")?.unwrap_or(0)];
            let width = tile.whole("width")?.unwrap_or(whole.width.into());
            let height = tile.whole("height")?.unwrap_or(whole.height.into());
            let cut =
                whole.part(corner, [width, height]).ok_or_else(|| tile.fault("this tile is outside its image"))?;
            tiles.insert(tile.needed_whole("id", 0)? as u32, SetTile::plain(cut));
        }
        for tile in set.all("tile") {
            let film = tile.child("animation").map(|animation| read_film(animation, &tiles)).transpose()?.flatten();
            // Tiled keeps what it knew of a tile that a smaller image no longer has.
            let Some(known) = tiles.get_mut(&(tile.needed_whole("id", 0)? as u32)) else { continue };
            known.class = tile.class().map(str::to_owned);
            known.properties = Arc::new(properties::read(tile)?);
            known.source = film.map_or(ArtSource::Still(known.cut), |film| ArtSource::Animated(Arc::new(film)));
            for object in tile.all("objectgroup").flat_map(|group| group.all("object")) {
                known.shapes.extend(ObjectData::default().changed_by(object)?.shapes(object)?);
            }
        }
        let offset = set.child("tileoffset").map(|offset| offset.vector("x", "y", 0.0)).transpose()?;
        let fit = match (set.text("tilerendersize"), set.text("fillmode")) {
            (Some("grid"), Some("preserve-aspect-fit")) => Fit::KeepingProportions,
            (Some("grid"), _) => Fit::Stretched,
            _ => Fit::OwnSize,
        };
        Ok(Self { tiles, offset: offset.unwrap_or_default(), alignment: alignment_of(set), fit })
    }
}

fn cut_sheet(set: Element, sheet: Cut) -> Result<BTreeMap<u32, SetTile>, Fault> {
    let size = [set.needed_whole("tilewidth", 1)?, set.needed_whole("tileheight", 1)?];
    let margin = set.whole("margin")?.unwrap_or(0);
    let spacing = set.whole("spacing")?.unwrap_or(0);
    let starts =
        |side: u16, length: usize| (margin..(usize::from(side) + 1).saturating_sub(length)).step_by(length + spacing);
    let count = starts(sheet.width, size[0]).len() * starts(sheet.height, size[1]).len();
    if count > limits::IMAGE_FRAMES {
        return Err(set.spot().blame(Fault::past_limit(format!("a tileset may have {} tiles", limits::IMAGE_FRAMES))));
    }
    let corners = starts(sheet.height, size[1]).flat_map(|y| starts(sheet.width, size[0]).map(move |x| [x, y]));
    Ok((0..).zip(corners.filter_map(|corner| sheet.part(corner, size)).map(SetTile::plain)).collect())
}

/// `None` for an animation without frames.
fn read_film(animation: Element, tiles: &BTreeMap<u32, SetTile>) -> Result<Option<Film>, Fault> {
    let mut cuts = Vec::new();
    let mut lengths = Vec::new();
    for frame in animation.all("frame") {
        let number = frame.needed_whole("tileid", 0)? as u32;
        cuts.push(tiles.get(&number).ok_or_else(|| frame.fault(format!("the tileset has no tile {number}")))?.cut);
        lengths.push(frame.needed_whole("duration", 0)?.max(1) as u64 * MILLISECOND);
    }
    Ok((!cuts.is_empty()).then(|| Film { cuts, animation: Animation::looping(lengths.into_iter().enumerate()) }))
}

fn alignment_of(set: Element) -> Vec2 {
    let name = set.text("objectalignment").filter(|&name| name != "unspecified").unwrap_or("bottomleft");
    let share = |first: &str, last: &str| match (name.contains(first), name.contains(last)) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => 0.5,
    };
    Vec2::new(share("left", "right"), share("top", "bottom"))
}
