//! The objects of an object layer, and those that give a tile its collision shapes.

use super::tileset::Tileset;
use super::xml::Element;
use super::{flips_of, properties};
use crate::collision::{Aabb, Hitbox, Shape, Vec2};
use crate::content::DataValue;
use crate::content::map::art::{Flips, Placing};
use crate::content::map::draft::{DraftObject, data, list_data, number_data, point_data};
use crate::content::map::{Art, Properties};
use crate::fault::Fault;
use std::rc::Rc;

/// How many corners stand in for an ellipse that is no circle.
const ELLIPSE_CORNERS: u32 = 24;

#[derive(Clone, Default)]
enum Outline {
    #[default]
    Box,
    Ellipse,
    /// A point or a text, neither of which can be solid.
    Mark,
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
    outline: Outline,
    pub tile: Option<ShownTile>,
    properties: Properties,
}

impl ObjectData {
    /// Takes all but the tile, for which the tilesets are needed.
    pub fn changed_by(mut self, object: Element) -> Result<Self, Fault> {
        self.name = object.text("name").map_or(self.name, str::to_owned);
        self.class = object.class().map(str::to_owned).or(self.class);
        self.position = object.vector("x", "y", 0.0)?;
        self.size.x = object.number("width")?.unwrap_or(self.size.x).abs();
        self.size.y = object.number("height")?.unwrap_or(self.size.y).abs();
        self.rotation = object.number("rotation")?.unwrap_or(self.rotation);
        self.is_hidden = !object.flag("visible", !self.is_hidden);
        self.properties.extend(properties::read(object)?);
        for child in object.children() {
            self.outline = match child.name() {
                "ellipse" => Outline::Ellipse,
                "point" | "text" => Outline::Mark,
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

    /// The outline as shapes. It is a fault if they cannot collide.
    pub fn shapes(&self, object: Element) -> Result<Vec<Shape>, Fault> {
        let shapes = self.unchecked_shapes();
        match Hitbox::new(&shapes) {
            Ok(_) => Ok(shapes),
            Err(error) => Err(object.fault(error.to_string())),
        }
    }

    fn unchecked_shapes(&self) -> Vec<Shape> {
        let half = self.size * 0.5;
        let shapes = match &self.outline {
            Outline::Polygon(corners) => vec![Shape::Polygon(corners.clone())],
            Outline::Line(points) => points.array_windows().map(|&[from, to]| Shape::Segment(from, to)).collect(),
            _ if half.x == 0.0 || half.y == 0.0 => Vec::new(),
            Outline::Mark => Vec::new(),
            Outline::Box => vec![Shape::Rect { corner: Vec2::ZERO, size: self.size }],
            Outline::Ellipse if half.x == half.y => vec![Shape::Circle { center: half, radius: half.x }],
            Outline::Ellipse => {
                let corner = |index| Vec2::from_degrees(360.0 * f64::from(index) / f64::from(ELLIPSE_CORNERS));
                let corners = (0..ELLIPSE_CORNERS).map(corner).map(|unit| Vec2::new(unit.x * half.x, unit.y * half.y));
                vec![Shape::Polygon(corners.map(|corner| half + corner).collect())]
            }
        };
        shapes.iter().map(|shape| shape.mapped(|point| self.place(point))).collect()
    }

    /// `layer` is its layer's place in the draft.
    pub fn into_draft(self, object: Element, layer: usize) -> Result<DraftObject, Fault> {
        let mut draft = DraftObject {
            layer,
            class: self.class.clone().unwrap_or_default(),
            position: self.position,
            fields: Properties::new(),
            offered: Properties::new(),
            art: None,
            shapes: self.unchecked_shapes(),
            spot: object.spot(),
        };
        let size = match &self.tile {
            Some(shown) => self.add_tile(shown, &mut draft),
            None => self.size,
        };
        if self.rotation != 0.0 {
            draft.fields.insert("angle".to_owned(), number_data(self.rotation));
        }
        draft.offered.extend([
            ("name".to_owned(), data(DataValue::Text(self.name.as_str().into()))),
            ("object".to_owned(), number_data(object.whole("id")?.unwrap_or(0) as f64)),
            ("w".to_owned(), number_data(size.x)),
            ("h".to_owned(), number_data(size.y)),
        ]);
        if let Outline::Polygon(points) | Outline::Line(points) = &self.outline {
            let points = points.iter().map(|&point| point_data(self.place(point))).collect();
            draft.offered.insert("points".to_owned(), list_data(points));
        }
        draft.fields.extend(self.properties);
        Ok(draft)
    }

    /// Gives the draft what it takes from its tile, and says how large it is.
    fn add_tile(&self, ShownTile { set, number, flips }: &ShownTile, draft: &mut DraftObject) -> Vec2 {
        let tile = &set.tiles[number];
        let own_size = tile.cut.size();
        let size = if self.size.x > 0.0 && self.size.y > 0.0 { self.size } else { own_size };
        let top_left = -Vec2::new(set.alignment.x * size.x, set.alignment.y * size.y);
        let offset = Vec2::new(set.offset.x * size.x / own_size.x, set.offset.y * size.y / own_size.y);
        let area = Aabb { min: top_left, max: top_left + size }.moved(offset);
        let placing = Placing::filling(area, *flips).turned_and_moved(self.rotation, self.position);

        draft.position = self.place(top_left);
        draft.class = self.class.clone().or(tile.class.clone()).unwrap_or_default();
        draft.art = (!self.is_hidden).then(|| Art::new(tile.source.clone(), placing));
        let whole = [Shape::Rect { corner: Vec2::ZERO, size: own_size }];
        let shapes = if tile.shapes.is_empty() { &whole[..] } else { &tile.shapes };
        draft.shapes = shapes.iter().map(|shape| shape.mapped(|point| placing.point(point, own_size))).collect();
        draft.fields.extend((*tile.properties).clone());
        if flips.x {
            draft.fields.insert("flip_x".to_owned(), data(DataValue::Bool(true)));
        }
        size
    }
}
