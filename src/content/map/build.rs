//! From `tilemap` declarations to [`Maps`].

mod layers;
mod map_builder;
mod objects;

use super::legend::{Known, Legend, spawns_a_type};
use super::spawns::{self, Wanted};
use super::{Maps, Rows, TextMap};
use crate::collision::Vec2;
use crate::content::problems::{Fields, Problems};
use crate::content::{Content, Declaration, Schema, Sprite, remember};
use crate::fault::Fault;
use crate::formats::image::Picture;
use crate::formats::map::{Draft, FilePosition, MapFiles, ldtk, text, tiled};
use crate::limits;
use crate::values::{Checked, Data, Place, Problem};
use map_builder::MapBuilder;
use std::sync::Arc;

pub const FIELDS: [&str; 8] = ["extends", "tile", "rows", "legend", "file", "level", "solid", "layers"];
const USUAL_TILE: f64 = 16.0;

struct DeclaredMap<'d> {
    name: &'d str,
    fields: Fields<'d>,
    legend: Legend<'d>,
    /// `None` if the map could not be read.
    draft: Option<Draft>,
}

/// The maps as their files have them. The rest of the content needs to know some of it before they can be finished.
pub struct MapDrafts<'d> {
    maps: Vec<DeclaredMap<'d>>,
    images: Vec<Arc<Picture>>,
    problems: &'d Problems<'d>,
}

/// The types that stand for tiles.
pub struct TileKinds {
    /// Each with the layer whose tiles it stands for.
    pub by_layer: Vec<(Option<usize>, usize)>,
    pub solid_layer: Option<usize>,
}

impl TileKinds {
    fn of(&self, layer: Option<usize>) -> usize {
        self.by_layer.iter().find(|(own, _)| *own == layer).expect("every layer of a tile has a type").1
    }
}

/// What is left to check once all else is known.
pub struct UncheckedSpawns<'d>(Vec<Vec<Wanted<'d>>>);

impl<'d> MapDrafts<'d> {
    pub fn read(declared: impl Iterator<Item = &'d Declaration>, problems: &'d Problems) -> Self {
        let mut files = MapFiles::new(problems.sources);
        let mut maps = Vec::new();
        for Declaration { name, table, .. } in declared {
            let fields = problems.fields(table, &FIELDS);
            let format = fields.read("file", Data::text).map_or(Format::Text, Format::of);
            let legend = Legend::read(fields.get("legend"), format == Format::Text, problems);
            let draft = problems.ok(read_draft(&fields, format, &legend, &mut files));
            problems.add_all(files.warnings.take());
            maps.push(DeclaredMap { name, fields, legend, draft });
        }
        Self { maps, images: files.images, problems }
    }

    /// The values that put a tile in a layer, and so make that layer exist.
    pub fn layer_uses(&self) -> impl Iterator<Item = &'d Data> {
        self.maps.iter().flat_map(|map| map.legend.values_of("layer")).map(|(_, layer)| layer)
    }

    /// The layers that may have tiles, with `None` for the tiles that are in none.
    pub fn tile_layers(&self, layers: &[String]) -> Vec<Option<usize>> {
        if self.maps.is_empty() {
            return Vec::new();
        }
        let drafts = || self.maps.iter().flat_map(|map| &map.draft);
        let of_tiles = drafts().flat_map(|draft| &draft.tiles).map(|tile| &*tile.properties);
        let of_layers = drafts().flat_map(|draft| &draft.layers).map(|layer| &layer.properties);
        let of_objects = drafts().flat_map(|draft| &draft.objects).map(|object| &object.properties);
        let mut names = vec!["solid"];
        let values = of_tiles.chain(of_layers).chain(of_objects).filter_map(|all| layers::property(all, "layer"));
        names.extend(values.filter_map(|layer| layer.text().ok()));
        names.extend(self.layer_uses().filter_map(|layer| layer.text().ok()));
        let used = (0..layers.len()).filter(|&layer| names.contains(&layers[layer].as_str()));
        used.map(Some).chain([None]).collect()
    }

    /// The `sprite` of each entry of the legends, with a name for it.
    pub fn sprite_uses(&self) -> Vec<(String, &'d Data)> {
        let mut uses = Vec::new();
        for map in &self.maps {
            uses.extend(
                map.legend.values_of("sprite").map(|(key, data)| (format!("tilemap:{}:{key}", map.name), data)),
            );
        }
        uses
    }

    pub fn finish(
        self,
        kinds: &TileKinds,
        schema: &Schema,
        layers: &[String],
        sprites: &[Sprite],
        sprite_of: &dyn Fn(&Data) -> Checked<usize>,
    ) -> (Maps, UncheckedSpawns<'d>) {
        let known = Known { layers, sprites, sprite_of };
        let mut maps = Maps { images: self.images, ..Maps::default() };
        let mut unchecked = Vec::new();
        let mut next_cell = 0;
        for declared in self.maps {
            // An editor's objects name types as the script that names its file would.
            let place = &declared.fields.get("file").unwrap_or(declared.fields.whole).place;
            let as_written = |name: &String| schema.scopes.as_written_by(name, place).to_owned();
            let type_names: Vec<String> = schema.kind_names().iter().map(as_written).collect();
            let builder = MapBuilder::new(&declared.fields, &declared.legend, &known, kinds, &type_names);
            let (map, wanted) = builder.build(declared.name, declared.draft, &mut next_cell, &mut maps.drawn_shapes);
            if next_cell as usize > limits::MAP_CELLS || map.tiles.len() > limits::MAP_TILES {
                let (cells, tiles) = (limits::MAP_CELLS, limits::MAP_TILES);
                let message = format!("the maps may have {cells} cells together, and each {tiles} different tiles");
                self.problems.add(declared.fields.whole.problem(Fault::past_limit(message)));
            }
            maps.property_names.extend(map.tiles.iter().flat_map(|tile| tile.properties.keys()).cloned());
            maps.do_damage |= map.tiles.iter().any(|tile| tile.damage.is_some());
            maps.all.push(map);
            unchecked.push(wanted);
        }
        (maps, UncheckedSpawns(unchecked))
    }
}

impl UncheckedSpawns<'_> {
    pub fn check(self, content: &mut Content, problems: &Problems) {
        for (index, wanted) in self.0.iter().enumerate() {
            let checked = spawns::check(wanted, content, problems);
            let is_whole = checked.len() == wanted.len();
            let spawns = &mut content.maps.all[index].spawns;
            (spawns.members, spawns.hashes) = checked.into_iter().unzip();
            if is_whole {
                spawns.remembered = remember::objects_of(spawns, &content.kinds);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Text,
    Tiled,
    Ldtk,
    Unknown,
}

impl Format {
    fn of(path: &str) -> Self {
        match path.trim().rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "txt" => Self::Text,
            "tmx" | "tmj" | "json" | "xml" => Self::Tiled,
            "ldtk" => Self::Ldtk,
            _ => Self::Unknown,
        }
    }
}

fn read_draft(fields: &Fields, format: Format, legend: &Legend, files: &mut MapFiles) -> Checked<Draft> {
    let misfits: &[&str] = match format {
        Format::Text => &["level", "solid"],
        Format::Tiled => &["level", "tile"],
        Format::Ldtk | Format::Unknown => &["tile"],
    };
    if let Some((name, data)) = misfits.iter().find_map(|name| Some((name, fields.get(name)?))) {
        let owner = match *name {
            "level" => "an LDtk project",
            "solid" => "a map from Tiled or LDtk; here, write solid = true in the legend",
            _ => "a text map; an editor's map has its own",
        };
        return Err(data.error(format!("`{name}` is for {owner}")));
    }
    let path = match (fields.get("rows"), fields.get("file")) {
        (Some(rows), None) => return read_rows(rows, fields, legend, files),
        (None, Some(path)) => path,
        _ => return Err(fields.whole.error("a tilemap needs either `rows` or `file`")),
    };
    if format == Format::Unknown {
        let fault = Fault::new(format!("`{}` is not a .tmx, .tmj, .ldtk or .txt file", path.text()?));
        return Err(path
            .problem(fault.with_help("in Tiled, save the map as .tmx or .tmj; of LDtk, name the project".to_owned())));
    }
    // A fault that has no place in the map's own file is at the line that names the file.
    let as_problem = |fault: Fault| match fault.file() {
        Some(_) => Problem { fault, place: Place::default() },
        None => path.problem(fault),
    };
    let file = files.open(fields.problems.sources.pack_at(path.place.pos), path.text()?).map_err(as_problem)?;
    match format {
        Format::Tiled => tiled::read(&file, files).map_err(as_problem),
        Format::Ldtk => {
            let level = fields.get("level").map(Data::text).transpose()?;
            ldtk::read(&file, level, files).map_err(|fault| match fields.get("level") {
                Some(level) if fault.file().is_none() => level.problem(fault),
                _ => as_problem(fault),
            })
        }
        _ => text::read(&file.text, read_cell(fields)?, &legend.symbols(fields.problems), files).map_err(|refusal| {
            as_problem(FilePosition::Text(file, refusal.row.unwrap_or_default()).blame(refusal.fault))
        }),
    }
}

fn text_map(fields: &Fields, legend: &Legend) -> Option<TextMap> {
    let rows = match (fields.get("rows"), fields.get("file")) {
        _ if !legend.is_of_characters => return None,
        (Some(rows), _) => {
            let texts = rows.items().ok()?.iter().map(|row| row.text().map(str::to_owned));
            Rows::InScript(rows.place.pos, texts.collect::<Checked<_>>().ok()?)
        }
        (None, path) => Rows::InFile(fields.problems.sources.pack_at(path?.place.pos), path?.text().ok()?.to_owned()),
    };
    let type_of =
        |entry: &Data| entry.as_table().map_or(Some(entry), |table| table.list.first())?.text().ok().map(str::to_owned);
    let symbols = legend.entries.iter().filter_map(|(key, entry)| {
        Some((key.to_string().parse().ok()?, if spawns_a_type(entry) { type_of(entry) } else { None }))
    });
    Some(TextMap { rows, symbols: symbols.collect() })
}

fn read_cell(fields: &Fields) -> Checked<Vec2> {
    let side = |data: &Data| data.whole(1, limits::IMAGE_SIDE).map(|side| side as f64);
    let [width, height] = match fields.get("tile") {
        None => [USUAL_TILE; 2],
        Some(pair) if pair.as_table().is_some() => pair.pair(side)?,
        Some(number) => [side(number)?; 2],
    };
    Ok(Vec2::new(width, height))
}

/// `rows` is one text, or a list with a text for each row.
fn read_rows(rows: &Data, fields: &Fields, legend: &Legend, files: &mut MapFiles) -> Checked<Draft> {
    let lines: Vec<&str> = rows.items()?.iter().map(Data::text).collect::<Checked<_>>()?;
    let symbols = legend.symbols(fields.problems);
    text::read(&lines.join("\n"), read_cell(fields)?, &symbols, files).map_err(|text::Refusal { fault, row }| {
        let line_of_row = || {
            let script = fields.problems.sources.scripts.get(rows.place.pos.script as usize)?;
            let mut later_lines = (1..).zip(script.text.lines()).skip(rows.place.pos.line.saturating_sub(1) as usize);
            let row = row?;
            later_lines.find(|(_, line)| line.contains(&row)).map(|(number, _)| number)
        };
        match line_of_row() {
            Some(line) => Problem { fault, place: Place::at(crate::pack::Pos { line, ..rows.place.pos }) },
            None => rows.problem(fault),
        }
    })
}
