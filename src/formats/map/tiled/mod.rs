//! Maps from Tiled, as XML or as JSON.

mod cells;
mod data;
mod document;
mod element;
mod json;
mod objects;
mod palette;
mod properties;
mod tileset;
mod xml;

use super::art::{Art, ArtSource, Flips, Placing};
use super::draft::{Draft, DraftLayer, Properties, white_with_opacity};
use super::files::{MapFile, MapFiles};
use super::layer::{LayerLook, Parallax, Piece};
use crate::collision::{Aabb, Vec2};
use crate::fault::{Fault, shorten};
use crate::limits;
use crate::values::tinted;
use cells::TileList;
use element::Element;
use objects::ObjectData;
use palette::Palette;
use properties::Project;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Each with its number as a [`BlendMode`](crate::formats::image::BlendMode).
#[rustfmt::skip]
const BLEND_MODES: [(&str, u8); 13] = [
    ("normal", 0), ("multiply", 1), ("screen", 2), ("overlay", 3), ("darken", 4), ("lighten", 5), ("color-dodge", 6),
    ("color-burn", 7), ("hard-light", 8), ("soft-light", 9), ("difference", 10), ("exclusion", 11), ("add", 16),
];

pub fn read(file: &Rc<MapFile>, files: &mut MapFiles) -> Result<Draft, Fault> {
    let root = document::read(file, "map", files)?;
    let map = Element::new(&root, file);
    let orientation = map.text("orientation").unwrap_or("orthogonal");
    if orientation != "orthogonal" {
        let message = format!("this map is {}, and only orthogonal maps can be played", shorten(orientation, 40));
        return Err(map.blame("orientation", Fault::with_a_file(message)));
    }
    let cell = Vec2::new(map.needed_whole("tilewidth", 1)? as f64, map.needed_whole("tileheight", 1)? as f64);
    let size = map.vector("width", "height", 0.0)?;
    let order = map.text("renderorder").unwrap_or_default();
    let is_reversed = [order.starts_with("left"), order.ends_with("up")];

    let origin = map.vector("parallaxoriginx", "parallaxoriginy", 0.0)?;
    let look = LayerLook { is_reversed, parallax_rule: Some(Parallax::from(origin)), ..LayerLook::default() };

    let project = Project::of(file, files)?;
    let properties = project.properties_of(map, files)?;
    let palette = Palette::read(map, &project, files)?;
    let mut reader = Reader {
        files,
        project: &project,
        palette: &palette,
        tiles: TileList::new(&palette, cell),
        templates: BTreeMap::new(),
        painted: None,
        draft: Draft { properties, ..Draft::default() },
    };
    reader.read_group(map, &Inherited { look, ..Inherited::default() })?;

    let declared = Aabb { min: Vec2::ZERO, max: Vec2::new(size.x * cell.x, size.y * cell.y).max(cell) };
    let bounds = reader.painted.filter(|_| map.flag("infinite", false)).unwrap_or(declared);
    Ok(Draft { bounds, background: map.color("backgroundcolor")?, tiles: reader.tiles.tiles, ..reader.draft })
}

/// What a layer says of itself, together with what its groups say.
#[derive(Clone, Default)]
struct Inherited {
    groups: Vec<String>,
    offset: Vec2,
    look: LayerLook,
    properties: Properties,
}

impl Inherited {
    fn by(&self, layer: Element, project: &Project, files: &mut MapFiles) -> Result<Self, Fault> {
        let parallax = layer.vector("parallaxx", "parallaxy", 1.0)?;
        let opacity = white_with_opacity(layer.number("opacity")?.unwrap_or(1.0));
        let color = tinted(layer.color("tintcolor")?.unwrap_or([255; 4]), opacity);
        let look = LayerLook {
            is_visible: self.look.is_visible && layer.flag("visible", true),
            parallax: Vec2::new(self.look.parallax.x * parallax.x, self.look.parallax.y * parallax.y),
            color: tinted(self.look.color, color),
            repeats: [layer.flag("repeatx", false), layer.flag("repeaty", false)],
            blend_mode: blend_mode_of(layer, files),
            ..self.look
        };
        // Old versions give an image layer a position in place of an offset.
        let is_positioned = layer.name() == "imagelayer" && layer.text("offsetx").is_none();
        let [x, y] = if is_positioned && layer.text("offsety").is_none() { ["x", "y"] } else { ["offsetx", "offsety"] };
        files.count_details(self.properties.len()).map_err(|fault| layer.spot().blame(fault))?;
        let mut properties = self.properties.clone();
        properties.extend(project.properties_of(layer, files)?);
        Ok(Self { groups: self.groups.clone(), offset: self.offset + layer.vector(x, y, 0.0)?, look, properties })
    }
}

/// As in Tiled, a layer does not take the mode of its group.
fn blend_mode_of(layer: Element, files: &mut MapFiles) -> u8 {
    let name = layer.text("mode").unwrap_or("normal");
    let known = BLEND_MODES.into_iter().find(|&(known, _)| known == name);
    if known.is_none() {
        let message = format!("the blend mode `{}` is unknown, so this layer is drawn as usual", shorten(name, 40));
        files.warnings.add(&layer.spot_of("mode"), Fault::with_a_file(message));
    }
    known.map_or(0, |(_, number)| number)
}

struct Reader<'a, 'f> {
    files: &'a mut MapFiles<'f>,
    project: &'a Project,
    palette: &'a Palette,
    tiles: TileList<'a>,
    /// By their paths.
    templates: BTreeMap<String, ObjectData>,
    /// The box around all chunks.
    painted: Option<Aabb>,
    draft: Draft,
}

impl Reader<'_, '_> {
    fn read_group(&mut self, group: Element, outer: &Inherited) -> Result<(), Fault> {
        let is_a_layer = |child: &Element| ["group", "layer", "objectgroup", "imagelayer"].contains(&child.name());
        for element in group.children().filter(is_a_layer) {
            if outer.groups.len() == limits::NESTING || self.draft.layers.len() == limits::MAP_LAYERS {
                let (layers, depth) = (limits::MAP_LAYERS, limits::NESTING);
                let message = format!("a map may have {layers} layers, in groups that are {depth} deep");
                return Err(element.spot().blame(Fault::past_limit(message)));
            }
            let name = element.text("name").unwrap_or_default();
            let mut own = outer.by(element, self.project, self.files)?;
            let mut layer = DraftLayer::new(name, own.look.clone());
            layer.groups = own.groups.clone();
            layer.properties = own.properties.clone();
            layer.spot = Some(element.spot());
            match element.name() {
                "layer" => layer = self.read_tiles(element, layer, own.offset)?,
                "imagelayer" => layer.pieces.extend(self.read_image(element, own.offset)?),
                "objectgroup" => self.read_objects(element, own.offset)?,
                _ => {
                    own.groups.push(name.to_owned());
                    self.read_group(element, &own)?;
                    continue;
                }
            }
            self.draft.layers.push(layer);
        }
        Ok(())
    }

    fn read_tiles(&mut self, element: Element, layer: DraftLayer, offset: Vec2) -> Result<DraftLayer, Fault> {
        let (mut grid, cells) = self.tiles.read_layer(element, self.files)?;
        if !cells.is_empty() {
            let area = Aabb { min: grid.origin, max: grid.corner(grid.columns, grid.rows) };
            self.painted = Some(self.painted.map_or(area, |painted| painted.union(area)));
        }
        grid.origin = grid.origin + offset;
        Ok(layer.with_grid(grid, cells))
    }

    fn read_image(&mut self, layer: Element, offset: Vec2) -> Result<Option<Piece>, Fault> {
        let Some(image) = layer.child("image").filter(|image| image.text("source") != Some("")) else {
            return Ok(None);
        };
        let cut = tileset::read_image(image, self.files)?;
        let placing = Placing::filling(Aabb { min: offset, max: offset + cut.size() }, Flips::default());
        Ok(Some(Piece { art: Art::new(ArtSource::Still(cut), placing), cell: None }))
    }

    fn read_objects(&mut self, layer: Element, offset: Vec2) -> Result<(), Fault> {
        let mut objects = Vec::new();
        for element in layer.all("object") {
            let template = element.text("template").map(|path| self.template(element, path)).transpose()?;
            let mut object = self.read_object(template.unwrap_or_default(), element, self.palette)?;
            object.position = object.position + offset;
            objects.push((object, element));
        }
        if layer.text("draworder") != Some("index") {
            objects.sort_by(|(a, _), (b, _)| a.position.y.total_cmp(&b.position.y));
        }
        for (object, element) in objects {
            let draft = object.into_draft(element, self.draft.layers.len(), self.project, self.files)?;
            self.draft.objects.push(draft);
        }
        Ok(())
    }

    fn template(&mut self, user: Element, path: &str) -> Result<ObjectData, Fault> {
        if let Some(known) = self.templates.get(path) {
            return Ok(known.clone());
        }
        let file = self.files.open_from(user.file, path).map_err(|fault| user.blame("template", fault))?;
        let node = document::read(&file, "template", self.files)?;
        let root = Element::new(&node, &file);
        let element = root.child("object").ok_or_else(|| root.fault("this template has no <object>"))?;
        let palette = Palette::read(root, self.project, self.files)?;
        let object = self.read_object(ObjectData::default(), element, &palette)?;
        self.templates.insert(path.to_owned(), object.clone());
        Ok(object)
    }

    fn read_object(&mut self, template: ObjectData, element: Element, palette: &Palette) -> Result<ObjectData, Fault> {
        let mut object = template.changed_by(element, self.project, self.files)?;
        if let Some(gid) = element.whole("gid")?.filter(|&gid| gid != 0) {
            let (set, number) = palette.find(gid as u32).map_err(|fault| element.blame("gid", fault))?;
            object.show(set.clone(), number, gid as u32);
        }
        Ok(object)
    }
}
