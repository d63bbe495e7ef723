//! Tilesets, and the maps that place their tiles.

use super::reader::{Packed, Reader};
use crate::formats::image::decoded::Decoded;

// Flags of a tileset.
const LINKS_TO_A_FILE: u32 = 1;
const HOLDS_ITS_TILES: u32 = 2;
const TILE_ZERO_IS_EMPTY: u32 = 4;

pub struct Tileset<'a> {
    pub id: u32,
    pub name: String,
    pub tile_count: u32,
    pub tile_width: usize,
    pub tile_height: usize,
    /// All tiles, one below the other. `None` if they are only in another file.
    pub pixels: Option<Packed<'a>>,
    is_tile_zero_empty: bool,
}

impl<'a> Tileset<'a> {
    pub fn read(mut chunk: Reader<'a>) -> Decoded<Self> {
        let id = chunk.dword()?;
        let flags = chunk.dword()?;
        let tile_count = chunk.dword()?;
        let tile_width = chunk.word()?.into();
        let tile_height = chunk.word()?.into();
        chunk.skip(16)?;
        let name = chunk.string()?;
        if flags & LINKS_TO_A_FILE != 0 {
            chunk.skip(8)?;
        }
        let mut pixels = None;
        if flags & HOLDS_ITS_TILES != 0 {
            // A tileset without tiles may end before its length.
            let length = if tile_count == 0 { 0 } else { chunk.dword()? as usize };
            pixels = Some(Packed { bytes: chunk.bytes(length)?, is_compressed: true });
        }
        let is_tile_zero_empty = flags & TILE_ZERO_IS_EMPTY != 0;
        Ok(Self { id, name, tile_count, tile_width, tile_height, pixels, is_tile_zero_empty })
    }

    pub fn pixel_count(&self) -> u64 {
        u64::from(self.tile_count) * self.tile_width as u64 * self.tile_height as u64
    }

    /// Which of the tileset's pixels shows at `x`, `y` inside a placed tile.
    pub fn pixel(&self, tile: Tile, x: usize, y: usize) -> TilePixel {
        if tile.id >= self.tile_count || (tile.id == 0 && self.is_tile_zero_empty) {
            return TilePixel::Empty;
        }
        let x = if tile.flip_x { self.tile_width - 1 - x } else { x };
        let y = if tile.flip_y { self.tile_height - 1 - y } else { y };
        let (x, y) = if tile.flip_diagonally { (y, x) } else { (x, y) };
        if x >= self.tile_width || y >= self.tile_height {
            return TilePixel::Erasing;
        }
        TilePixel::Number((tile.id as usize * self.tile_height + y) * self.tile_width + x)
    }
}

pub enum TilePixel {
    Number(usize),
    Empty,
    /// A tile that is not square no longer fills its place after a diagonal flip. Aseprite clears the rest of the
    /// place, with all that is below it.
    Erasing,
}

/// A tile as a map places it.
#[derive(Clone, Copy)]
pub struct Tile {
    id: u32,
    flip_x: bool,
    flip_y: bool,
    flip_diagonally: bool,
}

/// How a map stores a tile: in how many bits, and what each of them means.
#[derive(Clone, Copy)]
pub struct TileFormat {
    pub bits: u16,
    id_mask: u32,
    flip_x_mask: u32,
    flip_y_mask: u32,
    diagonal_mask: u32,
}

impl TileFormat {
    pub fn read(chunk: &mut Reader) -> Decoded<Self> {
        let bits = chunk.word()?;
        let id_mask = chunk.dword()?;
        let flip_x_mask = chunk.dword()?;
        let flip_y_mask = chunk.dword()?;
        let diagonal_mask = chunk.dword()?;
        chunk.skip(10)?;
        Ok(Self { bits, id_mask, flip_x_mask, flip_y_mask, diagonal_mask })
    }

    pub fn is_known(self) -> bool {
        matches!(self.bits, 8 | 16 | 32)
    }

    pub fn bytes_per_tile(self) -> usize {
        usize::from(self.bits / 8)
    }

    /// The tile with this number in an unpacked `map`.
    pub fn tile(self, map: &[u8], number: usize) -> Tile {
        let size = self.bytes_per_tile();
        let mut bytes = [0; 4];
        bytes[..size].copy_from_slice(&map[number * size..][..size]);
        let stored = u32::from_le_bytes(bytes);
        Tile {
            id: (stored & self.id_mask).unbounded_shr(self.id_mask.trailing_zeros()),
            flip_x: stored & self.flip_x_mask != 0,
            flip_y: stored & self.flip_y_mask != 0,
            flip_diagonally: stored & self.diagonal_mask != 0,
        }
    }
}
