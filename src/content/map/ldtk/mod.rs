//! One level of an LDtk project.

mod entities;
mod format;
mod layers;

use super::art::{Flips, Placing};
use super::draft::{Draft, DraftLayer};
use super::files::{MapFile, MapFiles, Spot};
use super::layer::{LayerLook, Piece};
use super::{Art, ArtSource, Cut};
use crate::collision::{Aabb, Vec2};
use crate::content::{Color, Scalar, parse_color};
use crate::fault::{Fault, shorten, suggest};
use crate::limits;
use crate::pack::folded;
use format::{Level, Project};
use layers::LayerReader;
use serde::de::DeserializeOwned;
use std::rc::Rc;

fn parse<T: DeserializeOwned>(file: &MapFile, what: &str) -> Result<T, Fault> {
    serde_json::from_str(&file.text).map_err(|error| {
        file.fault_at(error.line(), error.column(), format!("this is not a whole LDtk {what}: {error}"))
    })
}

fn color_of(text: Option<&str>) -> Option<Color> {
    parse_color(Scalar::Text(text?), "").ok()
}

/// An image that the project names. Its paths are the project's own, also where a level's file has them.
fn image(project: &Rc<MapFile>, path: &str, files: &mut MapFiles) -> Result<Cut, Fault> {
    files.image(project, path, None).map_err(|fault| Spot::Text(project.clone(), path.to_owned()).blame(fault))
}

/// Without a name, it is the first level. A name that the project lacks gives a fault without a place.
pub fn read(project_file: &Rc<MapFile>, name: Option<&str>, files: &mut MapFiles) -> Result<Draft, Fault> {
    let Project { defs, mut levels, worlds } = parse(project_file, "project")?;
    levels.extend(worlds.into_iter().flat_map(|world| world.levels));
    let mut level = levels.swap_remove(find_level(&levels, name)?);
    let mut level_file = project_file.clone();
    if let Some(path) = level.external_rel_path.clone() {
        let opened = files.open_from(project_file, &path);
        level_file = opened.map_err(|fault| Spot::Text(project_file.clone(), path).blame(fault))?;
        level = parse(&level_file, "level")?;
    }

    let mut draft = Draft {
        bounds: Aabb::new(0.0, 0.0, level.px_wid.max(1).into(), level.px_hei.max(1).into()),
        background: color_of(level.color.as_deref()),
        ..Draft::default()
    };
    draft.layers.extend(backdrop(&level, project_file, files)?);
    let layers = level.layer_instances.unwrap_or_default();
    if layers.len() > limits::MAP_LAYERS {
        return Err(Fault::past_limit(format!("a map may have {} layers", limits::MAP_LAYERS)));
    }
    let mut reader = LayerReader::new(&defs, project_file, &level_file, files, draft);
    for layer in layers.into_iter().rev() {
        let spot = Spot::Text(level_file.clone(), format!("\"__identifier\": \"{}\"", layer.name));
        reader.read(layer).map_err(|fault| spot.blame(fault))?;
    }
    Ok(reader.draft)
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
    let [x, y, width, height] = backdrop.crop_rect.map(|number| number as usize);
    let cut = whole.part([x, y], [width, height]).unwrap_or(whole);
    let [left, top] = backdrop.top_left_px.map(f64::from);
    let size = Vec2::new(cut.size().x * f64::from(backdrop.scale[0]), cut.size().y * f64::from(backdrop.scale[1]));
    let placing = Placing::filling(Aabb::new(left, top, size.x, size.y), Flips::default());
    let pieces = vec![Piece { art: Art::new(ArtSource::Still(cut), placing), cell: None }];
    Ok(Some(DraftLayer { pieces, ..DraftLayer::new("background", LayerLook::default()) }))
}
