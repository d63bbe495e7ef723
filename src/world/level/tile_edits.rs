//! The cells of the map that scripts have changed. A copy of the world shares all but the chunks that change later.

use crate::digest::Digest;
use rustc_hash::FxHashMap;
use std::sync::Arc;

const CHUNK: usize = 256;
const UNCHANGED: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct TileEdits {
    /// By the number of their first cell, divided by [`CHUNK`].
    chunks: Option<Arc<FxHashMap<u32, Arc<[u32; CHUNK]>>>>,
    /// The sum of a hash of each edit, so that hashing a world does not have to walk them.
    sum: u64,
    count: usize,
}

fn hash_of(cell: u32, tile: u32) -> u64 {
    if tile == UNCHANGED { 0 } else { Digest::of(cell.into(), &tile.to_le_bytes()) }
}

impl TileEdits {
    /// The tile that a script has put in a cell.
    #[inline]
    pub fn get(&self, cell: u32) -> Option<u32> {
        let tile = self.chunks.as_ref()?.get(&(cell / CHUNK as u32))?[cell as usize % CHUNK];
        (tile != UNCHANGED).then_some(tile)
    }

    /// With `None`, the cell holds again what its map says.
    pub(in crate::world) fn set(&mut self, cell: u32, tile: Option<u32>) {
        if self.get(cell) == tile {
            return;
        }
        let chunks = Arc::make_mut(self.chunks.get_or_insert_default());
        let chunk = chunks.entry(cell / CHUNK as u32).or_insert_with(|| Arc::new([UNCHANGED; CHUNK]));
        let tile = tile.unwrap_or(UNCHANGED);
        let old = std::mem::replace(&mut Arc::make_mut(chunk)[cell as usize % CHUNK], tile);
        self.sum = self.sum.wrapping_sub(hash_of(cell, old)).wrapping_add(hash_of(cell, tile));
        self.count = self.count + usize::from(tile != UNCHANGED) - usize::from(old != UNCHANGED);
    }

    /// Each cell with its tile, in no order.
    pub(in crate::world) fn all(&self) -> impl Iterator<Item = (u32, u32)> {
        let chunks = self.chunks.iter().flat_map(|chunks| chunks.iter());
        let cells = chunks.flat_map(|(&chunk, tiles)| (chunk * CHUNK as u32..).zip(tiles.iter().copied()));
        cells.filter(|&(_, tile)| tile != UNCHANGED)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// 0 if there are none.
    pub fn hash(&self) -> u64 {
        self.sum
    }

    /// At most this much is held by a copy and by no earlier one.
    pub(in crate::world) fn bytes(&self) -> usize {
        self.chunks.as_ref().map_or(0, |chunks| chunks.len() * (16 + 4 * CHUNK))
    }
}
