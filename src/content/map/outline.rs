//! As much of a map as a later version of the scripts needs, to find its cells and tiles again by name.

use super::{CellRef, Maps, Tilemap};
use crate::formats::map::Grid;
use crate::values::Key;
use std::ops::Range;

pub struct MapOutline {
    name: String,
    layers: Vec<LayerOutline>,
    /// Of each tile.
    keys: Vec<Key>,
}

struct LayerOutline {
    name: String,
    cells: Range<u32>,
    grid: Option<Grid>,
}

impl MapOutline {
    pub fn of(map: &Tilemap) -> Self {
        let layers = map.layers.iter().map(|layer| LayerOutline {
            name: layer.name.clone(),
            cells: layer.first_cell..layer.first_cell + layer.cells.tiles().len() as u32,
            grid: layer.cells.grid().copied(),
        });
        let keys = map.tiles.iter().map(|tile| tile.key.clone()).collect();
        Self { name: map.name.clone(), layers: layers.collect(), keys }
    }

    /// The cell and the tile of newer maps that stand where these numbers stood. `None` if the cell is not of this map,
    /// or if either is gone.
    pub fn carry<'a>(&self, cell: u32, tile: u32, maps: &'a Maps) -> Option<(CellRef<'a>, u32)> {
        let place = self.layers.iter().position(|layer| layer.cells.contains(&cell))?;
        let old = &self.layers[place];
        let map = maps.all.iter().find(|map| map.name == self.name)?;
        // An editor lets two layers have one name.
        let namesakes_before = self.layers[..place].iter().filter(|layer| layer.name == old.name).count();
        let layer = map.layers.iter().filter(|layer| layer.name == old.name).nth(namesakes_before)?;
        let old_index = (cell - old.cells.start) as usize;
        let index = match (old.grid, layer.cells.grid()) {
            (Some(old), Some(new)) => new.index_at(old.area_of(old_index).center())?,
            (None, None) => old_index,
            _ => return None,
        };
        let declared = *layer.cells.tiles().get(index)?;
        let key = &self.keys[tile as usize];
        let tile = match tile {
            crate::formats::map::EMPTY => tile,
            _ if map.tiles[declared as usize].key == *key => declared,
            _ => map.tile_with_key(layer, key)?,
        };
        Some((CellRef { map, layer, index }, tile))
    }
}
