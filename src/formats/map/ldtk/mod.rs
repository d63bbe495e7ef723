//! One level of an LDtk project.

mod entities;
mod format;
mod layers;
mod pictures;

use super::art::{Art, ArtSource, Cut, Flips, Placing};
use super::draft::{Draft, DraftLayer, Properties, list_data, number_data, table_data, text_data};
use super::files::{FilePosition, MapFile, MapFiles};
use super::layer::{Grid, LayerLook, Piece};
use crate::collision::{Aabb, Vec2};
use crate::fault::{Fault, shorten, suggest};
use crate::limits;
use crate::pack::folded;
use crate::values::{Color, Scalar, parse_color};
use format::{Header, Level, Project};
use layers::LayerReader;
use serde::de::DeserializeOwned;
use std::rc::Rc;

/// The newest format that is known.
const KNOWN_VERSION: [u32; 2] = [1, 5];
const USUAL_GRID: u16 = 16;

fn major_and_minor(version: &str) -> [u32; 2] {
    let mut parts = version.split('.').map(|part| part.parse().unwrap_or(0));
    [parts.next().unwrap_or(0), parts.next().unwrap_or(0)]
}

fn parse<T: DeserializeOwned>(file: &MapFile, what: &str) -> Result<T, Fault> {
    serde_json::from_str(&file.text).map_err(|error| {
        let version = serde_json::from_str::<Header>(&file.text).ok().map(|header| header.json_version);
        let message = match version.filter(|version| major_and_minor(version) < [1, 0]) {
            Some(old) => format!("this is from LDtk {}; open it in a newer one, and save it", shorten(&old, 20)),
            None => format!("this is not a whole LDtk {what}: {error}"),
        };
        file.fault_at(error.line(), error.column(), message)
    })
}

fn color_of(text: Option<&str>) -> Option<Color> {
    parse_color(Scalar::Text(text?), "").ok()
}

/// An image that the project names. Its paths are the project's own, also where a level's file has them.
fn image(project: &Rc<MapFile>, path: &str, files: &mut MapFiles) -> Result<Cut, Fault> {
    files.image(project, path, None).map_err(|fault| FilePosition::Text(project.clone(), path.to_owned()).blame(fault))
}

/// Without a name, it is the first level. A name that the project lacks gives a fault without a place.
pub fn read(project_file: &Rc<MapFile>, name: Option<&str>, files: &mut MapFiles) -> Result<Draft, Fault> {
    let Project { json_version, default_grid_size, defs, mut levels, worlds } = parse(project_file, "project")?;
    if let Some(version) = json_version.filter(|version| major_and_minor(version) > KNOWN_VERSION) {
        let [major, minor] = KNOWN_VERSION;
        let message = format!("what LDtk {} has and {major}.{minor} has not is left out", shorten(&version, 20));
        files.warnings.add(&FilePosition::entry(project_file, "jsonVersion", &version), Fault::with_a_file(message));
    }
    levels.extend(worlds.into_iter().flat_map(|world| world.levels));
    let mut level = levels.swap_remove(find_level(&levels, name)?);
    let mut level_file = project_file.clone();
    if let Some(path) = level.external_rel_path.clone() {
        let opened = files.open_from(project_file, &path);
        level_file = opened.map_err(|fault| FilePosition::Text(project_file.clone(), path).blame(fault))?;
        level = parse(&level_file, "level")?;
    }

    let mut draft = Draft {
        bounds: Aabb::new(0.0, 0.0, level.px_wid.max(1).into(), level.px_hei.max(1).into()),
        background: color_of(level.color.as_deref()),
        properties: properties_of(&level, &levels, default_grid_size.unwrap_or(USUAL_GRID)),
        ..Draft::default()
    };
    draft.layers.extend(backdrop(&level, project_file, files)?);
    let layers = level.layer_instances.unwrap_or_default();
    if layers.len() > limits::MAP_LAYERS {
        return Err(Fault::past_limit(format!("a map may have {} layers", limits::MAP_LAYERS)));
    }
    let mut reader = LayerReader::new(&defs, project_file, &level_file, files, draft);
    for layer in layers.into_iter().rev() {
        let spot = FilePosition::entry(&level_file, "__identifier", &layer.name);
        reader.read(layer, &spot).map_err(|fault| spot.blame(fault))?;
    }
    Ok(reader.draft)
}

/// A level's fields, over its name, its place in the world and its neighbours among the `others`.
fn properties_of(level: &Level, others: &[Level], grid_size: u16) -> Properties {
    let mut neighbours = Vec::new();
    for neighbour in &level.neighbours {
        let is_meant = |other: &&Level| match &neighbour.level_iid {
            Some(id) => other.iid.as_ref() == Some(id),
            None => other.uid == neighbour.level_uid,
        };
        let Some(other) = others.iter().find(is_meant) else { continue };
        let entries = [("level", &other.identifier), ("direction", &neighbour.dir)];
        neighbours.push(table_data(entries.map(|(name, text)| (name.to_owned(), text_data(text)))));
    }
    let own = [
        ("name", text_data(&level.identifier)),
        ("world_x", number_data(level.world_x.into())),
        ("world_y", number_data(level.world_y.into())),
        ("world_depth", number_data(level.world_depth.into())),
        ("neighbours", list_data(neighbours)),
    ];
    let grid = Grid { cell: Vec2::new(grid_size.into(), grid_size.into()), ..Grid::default() };
    let fields = entities::properties_of(&level.field_instances, &grid);
    own.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(fields).collect()
}

fn find_level(levels: &[Level], name: Option<&str>) -> Result<usize, Fault> {
    let Some(name) = name else {
        return if levels.is_empty() { Err(Fault::with_a_file("this project has no level")) } else { Ok(0) };
    };
    let names = || levels.iter().map(|level| &level.identifier);
    let exact = names().position(|known| known == name);
    exact.or_else(|| names().position(|known| folded(known) == folded(name.trim()))).ok_or_else(|| {
        Fault::new(format!("the project has no level `{}`", shorten(name, 80))).with_help(suggest(name, names()))
    })
}

/// The level's background image, as a layer.
fn backdrop(level: &Level, project: &Rc<MapFile>, files: &mut MapFiles) -> Result<Option<DraftLayer>, Fault> {
    let (Some(path), Some(backdrop)) = (&level.bg_rel_path, &level.backdrop) else { return Ok(None) };
    let whole = image(project, path, files)?;
    let repeats = level.bg_pos.as_deref() == Some("Repeat");
    let (cut, area) = if repeats {
        let spare = Vec2::new(level.px_wid.into(), level.px_hei.into()) - whole.size();
        let [left, top] =
            [spare.x * f64::from(level.bg_pivot_x), spare.y * f64::from(level.bg_pivot_y)].map(f64::floor);
        (whole, Aabb::new(left, top, whole.size().x, whole.size().y))
    } else {
        let [x, y, width, height] = backdrop.crop_rect.map(|number| number as usize);
        let cut = whole.part([x, y], [width, height]).unwrap_or(whole);
        let [left, top] = backdrop.top_left_px.map(f64::from);
        let [across, down] = backdrop.scale.map(f64::from);
        (cut, Aabb::new(left, top, cut.size().x * across, cut.size().y * down))
    };
    let art = Art::new(ArtSource::Still(cut), Placing::filling(area, Flips::default()));
    let look = LayerLook { repeats: [repeats; 2], ..LayerLook::default() };
    Ok(Some(DraftLayer { pieces: vec![Piece { art, cell: None }], ..DraftLayer::new("background", look) }))
}
