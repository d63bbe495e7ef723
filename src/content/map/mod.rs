//! Tile maps. `build` lays a declaration and its `legend` over the draft that `formats::map` has read, and `spawns`
//! checks the objects against the types.

mod build;
mod layer;
mod legend;
mod outline;
mod spawns;

#[cfg(test)]
pub use build::FIELDS;
pub use build::{MapDrafts, TileKinds};
pub use layer::MapLayer;
#[cfg(test)]
pub use legend::FIELDS as TILE_FIELDS;
pub use outline::MapOutline;

use super::{Member, Remember};
use crate::collision::{Aabb, Hitbox, Shape, Vec2};
use crate::digest::Digest;
use crate::formats::image::Picture;
use crate::formats::map::{Art, Properties};
use crate::pack::Pos;
use crate::values::{Color, Key};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// All the maps of a game.
#[derive(Default)]
pub struct Maps {
    pub all: Vec<Tilemap>,
    /// Whole tilesets and image layers. A [`Cut`] is a part of one.
    pub images: Vec<Arc<Picture>>,
    /// The shapes of each tile that is drawn as its shapes.
    pub drawn_shapes: Vec<Vec<Shape>>,
    /// Those of all tiles.
    pub property_names: BTreeSet<String>,
    /// Whether any tile has `damage`.
    pub do_damage: bool,
}

pub struct Tilemap {
    pub name: String,
    pub bounds: Aabb,
    pub background: Option<Color>,
    /// From back to front.
    pub layers: Vec<MapLayer>,
    /// By the number that cells hold.
    pub tiles: Vec<Tile>,
    /// The tile that each key stands for, for each [sort](MapLayer::sort) of layer.
    pub by_key: Vec<BTreeMap<Key, u32>>,
    pub spawns: Spawns,
    /// Of Tiled's map or LDtk's level.
    pub properties: Properties,
    /// `None` for an editor's map.
    pub text: Option<TextMap>,
}

/// What a cell can hold.
pub struct Tile {
    pub key: Key,
    /// The type that stands for the tiles of its layer. It has no entities, but lets tiles take part in pairs.
    pub kind: usize,
    /// `None` for a tile that is in no layer, and so meets nothing.
    pub shapes: Option<Arc<TileShapes>>,
    pub is_one_way: bool,
    pub damage: Option<f64>,
    pub art: Option<Art>,
    pub properties: Arc<Properties>,
}

/// Relative to the top left of the cell.
pub struct TileShapes {
    pub shapes: Vec<Shape>,
    pub tags: Vec<Option<Arc<str>>>,
    pub hitbox: Hitbox,
}

/// One cell of one layer of one map.
#[derive(Clone, Copy)]
pub struct CellRef<'a> {
    pub map: &'a Tilemap,
    pub layer: &'a MapLayer,
    pub index: usize,
}

impl CellRef<'_> {
    /// Its number among the cells of all maps.
    #[inline]
    pub fn number(self) -> u32 {
        self.layer.first_cell + self.index as u32
    }

    pub fn area(self) -> Aabb {
        self.layer.cells.area_of(self.index)
    }

    /// The top left, which shapes are relative to.
    #[inline]
    pub fn corner(self) -> Vec2 {
        self.area().min
    }
}

impl Maps {
    /// The cell with this [number](CellRef::number).
    pub fn cell(&self, number: u32) -> Option<CellRef<'_>> {
        let mut layers = self.all.iter().flat_map(|map| map.layers.iter().map(move |layer| (map, layer)));
        layers.find_map(|(map, layer)| {
            let index = number.checked_sub(layer.first_cell)? as usize;
            (index < layer.cells.tiles().len()).then_some(CellRef { map, layer, index })
        })
    }
}

impl Tilemap {
    /// The tile that a key stands for in one of the map's layers.
    pub fn tile_with_key(&self, layer: &MapLayer, key: &Key) -> Option<u32> {
        self.by_key[layer.sort].get(key).copied()
    }
}

#[derive(Default)]
pub struct Spawns {
    /// Each a type with its fields.
    pub members: Vec<Member>,
    /// In the order of spawning: a place among the members, and the position.
    pub placed: Vec<(usize, Vec2)>,
    /// For each member, a hash of its type's name and its fields.
    pub hashes: Vec<u64>,
    /// In the same order as they are placed.
    pub remembered: Vec<RememberedObject>,
}

/// One that is placed, and whose type has `remember`.
pub struct RememberedObject {
    /// Its place among those that are placed, and its [key](Spawns::keys).
    pub index: usize,
    pub key: u64,
    pub kind: usize,
    /// That of its entry in the memory.
    pub name: String,
    pub lasting: Remember,
}

impl Spawns {
    pub fn remembered_at(&self, index: usize) -> Option<&RememberedObject> {
        self.remembered.binary_search_by_key(&index, |object| object.index).ok().map(|found| &self.remembered[found])
    }

    /// For each that is placed, what a later version of the map knows it by.
    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.placed.iter().map(|&(member, at)| {
            let mut digest = Digest::default();
            for word in [self.hashes[member], at.x.to_bits(), at.y.to_bits()] {
                digest.word(word);
            }
            digest.finish()
        })
    }
}

/// Where the rows of a text map are written.
pub enum Rows {
    /// As `rows`, at or near this line: one text, or one for each row.
    InScript(Pos, Vec<String>),
    /// A pack's asset.
    InFile(usize, String),
}

/// What it takes to paint a text map.
pub struct TextMap {
    pub rows: Rows,
    /// Each character of the legend, with the name of the type if it spawns one.
    pub symbols: Vec<(char, Option<String>)>,
}
