//! Tilesets: one image that is cut up, or a collection with an image for each tile.

use super::element::Element;
use super::objects::ObjectData;
use super::properties::Project;
use crate::collision::{Aabb, Shape, Vec2};
use crate::fault::Fault;
use crate::formats::image::{Animation, MILLISECOND};
use crate::formats::map::art::{ArtSource, Cut, TileAnimation};
use crate::formats::map::draft::Properties;
use crate::formats::map::files::{FilePosition, MapFiles};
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
    /// Whether a tile is drawn as large as a cell, and not at its own size.
    pub fills_the_cell: bool,
    /// Whether a tile that is drawn at another size keeps its proportions.
    keeps_proportions: bool,
}

pub struct SetTile {
    pub cut: Cut,
    pub source: ArtSource,
    pub class: Option<String>,
    pub properties: Arc<Properties>,
    /// In the pixels of its picture.
    pub shapes: Vec<Shape>,
    /// Where the file says more of it than its picture.
    pub spot: Option<FilePosition>,
}

impl SetTile {
    fn plain(cut: Cut) -> Self {
        let source = ArtSource::Still(cut);
        Self { cut, source, class: None, properties: Arc::default(), shapes: Vec::new(), spot: None }
    }
}

pub fn read_image(image: Element, files: &mut MapFiles) -> Result<Cut, Fault> {
    let Some(path) = image.text("source") else {
        return Err(image.fault("this image is inside the map's file; save it as a file of its own"));
    };
    files.image(image.file, path, image.color("trans")?).map_err(|fault| image.blame("source", fault))
}

impl Tileset {
    /// The part of an area that a picture of this size takes.
    pub fn fitted(&self, picture: Vec2, area: Aabb) -> Aabb {
        if !self.keeps_proportions {
            return area;
        }
        let half = picture * (0.5 * (area.size().x / picture.x).min(area.size().y / picture.y));
        Aabb { min: area.center() - half, max: area.center() + half }
    }

    pub fn read(set: Element, project: &Project, files: &mut MapFiles) -> Result<Self, Fault> {
        warn_of_properties(set, "a tileset", files);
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
            known.properties = Arc::new(project.properties_of(tile, files)?);
            known.spot = Some(tile.spot());
            known.source = film.map_or(ArtSource::Still(known.cut), |film| ArtSource::Animated(Arc::new(film)));
            for object in tile.all("objectgroup").flat_map(|group| group.all("object")) {
                warn_of_properties(object, "a collision shape", files);
                known.shapes.extend(ObjectData::default().changed_by(object, project, files)?.shapes(object, files));
            }
        }
        let offset = set.child("tileoffset").map(|offset| offset.vector("x", "y", 0.0)).transpose()?;
        Ok(Self {
            tiles,
            offset: offset.unwrap_or_default(),
            alignment: alignment_of(set),
            fills_the_cell: set.text("tilerendersize") == Some("grid"),
            keeps_proportions: set.text("fillmode") == Some("preserve-aspect-fit"),
        })
    }
}

fn warn_of_properties(owner: Element, what: &str, files: &mut MapFiles) {
    if let Some(first) = owner.child("properties").and_then(|list| list.child("property")) {
        let fault = Fault::with_a_file(format!("scripts cannot read the properties of {what}"));
        files.warnings.add(&first.spot(), fault.with_help("give them to the tiles".to_owned()));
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
fn read_film(animation: Element, tiles: &BTreeMap<u32, SetTile>) -> Result<Option<TileAnimation>, Fault> {
    let mut cuts = Vec::new();
    let mut lengths = Vec::new();
    for frame in animation.all("frame") {
        let number = frame.needed_whole("tileid", 0)? as u32;
        cuts.push(tiles.get(&number).ok_or_else(|| frame.fault(format!("the tileset has no tile {number}")))?.cut);
        lengths.push(frame.needed_whole("duration", 0)?.max(1) as u64 * MILLISECOND);
    }
    Ok((!cuts.is_empty())
        .then(|| TileAnimation { cuts, animation: Animation::looping(lengths.into_iter().enumerate()) }))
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
