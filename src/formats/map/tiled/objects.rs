//! The objects of an object layer, and those that give a tile its collision shapes.

use super::data::flips_of;
use super::element::Element;
use super::properties::Project;
use super::tileset::Tileset;
use crate::collision::{Aabb, Shape, Vec2};
use crate::fault::Fault;
use crate::formats::map::art::{Art, Flips, Placing};
use crate::formats::map::draft::{
    DraftObject, Properties, list_data, number_data, point_data, text_data, white_with_opacity,
};
use crate::formats::map::files::MapFiles;
use crate::formats::map::shapes;
use std::rc::Rc;

#[derive(Clone, Default)]
enum Outline {
    #[default]
    Box,
    Ellipse,
    Capsule,
    Point,
    Text(String),
    Polygon(Vec<Vec2>),
    Line(Vec<Vec2>),
}

/// A tile of a set, as an object shows it.
#[derive(Clone)]
pub struct ShownTile {
    pub set: Rc<Tileset>,
    pub number: u32,
    pub flips: Flips,
}

/// What a template and then the object itself say.
#[derive(Clone, Default)]
pub struct ObjectData {
    name: String,
    class: Option<String>,
    pub position: Vec2,
    size: Vec2,
    rotation: f64,
    is_hidden: bool,
    opacity: Option<f64>,
    outline: Outline,
    pub tile: Option<ShownTile>,
    properties: Properties,
}

impl ObjectData {
    /// Takes all but the tile, for which the tilesets are needed.
    pub fn changed_by(mut self, object: Element, project: &Project, files: &mut MapFiles) -> Result<Self, Fault> {
        self.name = object.text("name").map_or(self.name, str::to_owned);
        self.class = object.class().map(str::to_owned).or(self.class);
        self.position = object.vector("x", "y", 0.0)?;
        self.size.x = object.number("width")?.unwrap_or(self.size.x).abs();
        self.size.y = object.number("height")?.unwrap_or(self.size.y).abs();
        self.rotation = object.number("rotation")?.unwrap_or(self.rotation);
        self.is_hidden = !object.flag("visible", !self.is_hidden);
        self.opacity = object.number("opacity")?.or(self.opacity);
        self.properties.extend(project.own_properties(object, files)?);
        for child in object.children() {
            self.outline = match child.name() {
                "ellipse" => Outline::Ellipse,
                "capsule" => Outline::Capsule,
                "point" => Outline::Point,
                "text" => Outline::Text(child.inner_text().to_owned()),
                "polygon" => Outline::Polygon(child.points()?),
                "polyline" => Outline::Line(child.points()?),
                _ => continue,
            };
        }
        Ok(self)
    }

    pub fn show(&mut self, set: Rc<Tileset>, number: u32, gid: u32) {
        self.tile = Some(ShownTile { set, number, flips: flips_of(gid) });
    }

    fn place(&self, point: Vec2) -> Vec2 {
        self.position + point.turned(Vec2::from_degrees(self.rotation))
    }

    pub fn shapes(&self, object: Element, files: &mut MapFiles) -> Vec<Shape> {
        let area = Aabb { min: Vec2::ZERO, max: self.size };
        let shapes = match &self.outline {
            Outline::Polygon(corners) => shapes::polygon(corners).unwrap_or_else(|fault| {
                files.warnings.add(&object.spot(), fault.with_note("only its outline can be solid".to_owned()));
                shapes::closed_line(corners)
            }),
            Outline::Line(points) => shapes::line(points),
            Outline::Point | Outline::Text(_) => Vec::new(),
            _ if self.size == Vec2::ZERO => Vec::new(),
            _ if self.size.x == 0.0 || self.size.y == 0.0 => shapes::line(&[area.min, area.max]),
            Outline::Box => vec![Shape::Rect { corner: Vec2::ZERO, size: self.size }],
            Outline::Ellipse => vec![shapes::ellipse(area)],
            Outline::Capsule => vec![shapes::capsule(area)],
        };
        shapes.iter().map(|shape| shape.mapped(|point| self.place(point))).collect()
    }

    /// `layer` is its layer's place in the draft.
    pub fn into_draft(
        self,
        object: Element,
        layer: usize,
        project: &Project,
        files: &mut MapFiles,
    ) -> Result<DraftObject, Fault> {
        let tile = self.tile.as_ref().map(|shown| &shown.set.tiles[&shown.number]);
        let mut draft = DraftObject {
            class: self.class.clone().or_else(|| tile?.class.clone()).unwrap_or_default(),
            position: self.position,
            angle: self.rotation,
            opacity: self.opacity.unwrap_or(1.0).clamp(0.0, 1.0),
            is_visible: !self.is_hidden,
            properties: project.defaults(self.class.as_deref(), files)?,
            ..DraftObject::new(layer, object.spot())
        };
        let mut size = self.size;
        match &self.tile {
            Some(shown) => size = self.add_tile(shown, &mut draft),
            None => draft.shapes = self.shapes(object, files),
        }
        draft.offered.extend([
            ("name".to_owned(), text_data(&self.name)),
            ("object".to_owned(), number_data(object.whole("id")?.unwrap_or(0) as f64)),
            ("w".to_owned(), number_data(size.x)),
            ("h".to_owned(), number_data(size.y)),
        ]);
        if let Outline::Polygon(points) | Outline::Line(points) = &self.outline {
            let points = points.iter().map(|&point| point_data(self.place(point))).collect();
            draft.offered.insert("points".to_owned(), list_data(points));
        }
        if let Outline::Text(text) = &self.outline {
            draft.offered.insert("text".to_owned(), text_data(text));
        }
        draft.properties.extend(self.properties);
        Ok(draft)
    }

    /// Gives the draft what it takes from its tile, and says how large it is.
    fn add_tile(&self, ShownTile { set, number, flips }: &ShownTile, draft: &mut DraftObject) -> Vec2 {
        let tile = &set.tiles[number];
        let own_size = tile.cut.size();
        let size = if self.size.x > 0.0 && self.size.y > 0.0 { self.size } else { own_size };
        let top_left = -Vec2::new(set.alignment.x * size.x, set.alignment.y * size.y);
        let area = set.fitted(own_size, Aabb { min: top_left, max: top_left + size });
        let offset = Vec2::new(set.offset.x * area.size().x / own_size.x, set.offset.y * area.size().y / own_size.y);
        let placing = Placing::filling(area.moved(offset), *flips).turned_and_moved(self.rotation, self.position);

        draft.position = self.place(top_left);
        draft.flips = *flips;
        draft.art.push(Art { color: white_with_opacity(draft.opacity), ..Art::new(tile.source.clone(), placing) });
        let whole = [Shape::Rect { corner: Vec2::ZERO, size: own_size }];
        draft.shapes = shapes::placed(if tile.shapes.is_empty() { &whole } else { &tile.shapes }, placing, own_size);
        draft.properties.extend((*tile.properties).clone());
        size
    }
}
