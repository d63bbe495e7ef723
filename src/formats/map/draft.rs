//! A map as its file has it, in the same form for every format.

use super::art::{Art, Flips};
use super::files::FilePosition;
use super::layer::{Cells, Grid, LayerLook, Piece};
use crate::collision::{Aabb, Shape, Vec2};
use crate::values::{Color, Data, DataValue, Key, Place};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Draft {
    pub bounds: Aabb,
    pub background: Option<Color>,
    /// From back to front.
    pub layers: Vec<DraftLayer>,
    /// A cell holds its tile's place here, counted from 1.
    pub tiles: Vec<DraftTile>,
    pub objects: Vec<DraftObject>,
    pub properties: Properties,
}

pub struct DraftLayer {
    pub name: String,
    /// The names of the groups that it is in.
    pub groups: Vec<String>,
    pub cells: Cells,
    pub pieces: Vec<Piece>,
    pub look: LayerLook,
    /// With those of its groups.
    pub properties: Properties,
    /// A table for each object that spawns nothing.
    pub objects: Vec<Data>,
    pub spot: Option<FilePosition>,
}

impl DraftLayer {
    /// A layer without cells.
    pub fn new(name: &str, look: LayerLook) -> Self {
        Self {
            name: name.to_owned(),
            groups: Vec::new(),
            cells: Cells::loose(Vec::new(), Vec::new()),
            pieces: Vec::new(),
            look,
            properties: Properties::new(),
            objects: Vec::new(),
            spot: None,
        }
    }

    pub fn with_grid(self, grid: Grid, tiles: Vec<u32>) -> Self {
        Self { cells: Cells::Grid { grid, tiles }, ..self }
    }
}

#[derive(Clone, Default)]
pub struct DraftTile {
    /// A character, a class or the name of a value. It is the tile's key if there is one, and else the number is.
    pub name: Option<String>,
    pub number: Option<i64>,
    /// Of its cell.
    pub size: Vec2,
    pub art: Option<Art>,
    /// Relative to the cell's top left. Without any, it is the whole cell that can be solid.
    pub shapes: Vec<Shape>,
    pub properties: Arc<Properties>,
    /// Its picture and its shapes have these already. They are for what it spawns.
    pub flips: Flips,
    /// The number of an earlier tile that it differs from only in what it spawns.
    pub same_as: Option<u32>,
    /// Where it has got its name and its properties.
    pub spot: Option<FilePosition>,
}

impl DraftTile {
    /// All that the tile can be called, with its key first.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.name.clone().map(Key::Text).into_iter().chain(self.number.map(Key::Int))
    }
}

/// Something that may spawn a type. If it does not, it may be a picture, or a shape of a solid layer.
pub struct DraftObject {
    pub layer: usize,
    pub class: String,
    /// The top left, before it is turned.
    pub position: Vec2,
    pub angle: f64,
    pub flips: Flips,
    pub opacity: f64,
    pub is_visible: bool,
    pub properties: Properties,
    /// Its size, name and so on, for a type that has `state` fields of those names.
    pub offered: Properties,
    pub art: Vec<Art>,
    /// In the map's coordinates.
    pub shapes: Vec<Shape>,
    pub spot: FilePosition,
}

impl DraftObject {
    pub fn new(layer: usize, spot: FilePosition) -> Self {
        Self {
            layer,
            class: String::new(),
            position: Vec2::ZERO,
            angle: 0.0,
            flips: Flips::default(),
            opacity: 1.0,
            is_visible: true,
            properties: Properties::new(),
            offered: Properties::new(),
            art: Vec::new(),
            shapes: Vec::new(),
            spot,
        }
    }

    /// Its properties, over the fields of an entity that its look asks for.
    pub fn fields(&self) -> Properties {
        let look = [
            ("angle", self.angle != 0.0, number_data(self.angle)),
            ("flip_x", self.flips.x, data(DataValue::Bool(true))),
            ("flip_y", self.flips.y, data(DataValue::Bool(true))),
            ("alpha", self.opacity != 1.0, number_data(self.opacity)),
            ("visible", !self.is_visible, data(DataValue::Bool(false))),
        ];
        let needed = look.into_iter().filter(|&(_, is_needed, _)| is_needed);
        needed.map(|(name, _, value)| (name.to_owned(), value)).chain(self.properties.clone()).collect()
    }
}

/// A value from a file, which has no place in a script.
pub fn data(value: DataValue) -> Data {
    Data { value, place: Place::default() }
}

/// An integer if it is whole, as a script would have written it.
pub fn number_data(number: f64) -> Data {
    data(if number as i64 as f64 == number { DataValue::Int(number as i64) } else { DataValue::Float(number) })
}

pub fn text_data(text: &str) -> Data {
    data(DataValue::Text(text.into()))
}

pub fn table_data(entries: impl IntoIterator<Item = (String, Data)>) -> Data {
    let keys = entries.into_iter().map(|(name, value)| (Key::Text(name), value)).collect();
    data(DataValue::Table(crate::values::DataTable { keys, ..Default::default() }))
}

pub fn list_data(list: Vec<Data>) -> Data {
    data(DataValue::Table(crate::values::DataTable { list, ..Default::default() }))
}

pub fn point_data(point: Vec2) -> Data {
    table_data([("x".to_owned(), number_data(point.x)), ("y".to_owned(), number_data(point.y))])
}

/// An opacity from 0 to 1 as the alpha of white.
pub fn white_with_opacity(opacity: f64) -> Color {
    [255, 255, 255, (opacity.clamp(0.0, 1.0) * 255.0).round() as u8]
}

/// The number of the tile in a cell that has none.
pub const EMPTY: u32 = 0;

pub type Properties = BTreeMap<String, Data>;
