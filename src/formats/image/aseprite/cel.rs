//! What one layer holds in one frame.

use super::layer::{Layer, LayerKind};
use super::reader::{Packed, Reader};
use super::tiles::TileFormat;
use crate::formats::image::decoded::{Decoded, Refusal};

// The types of cel.
const RAW: u16 = 0;
const LINKED: u16 = 1;
const COMPRESSED: u16 = 2;
const TILEMAP: u16 = 3;

pub struct Cel<'a> {
    pub x: i64,
    pub y: i64,
    pub opacity: u8,
    /// By how many layers the cel is moved to the front.
    pub z_index: i64,
    pub cells: Cells<'a>,
}

/// A cel's pixels or tiles, which the cels that are linked to it share.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub columns: usize,
    pub rows: usize,
    pub data: Packed<'a>,
    /// `None` if the cells are pixels.
    pub tile_format: Option<TileFormat>,
}

impl<'a> Cel<'a> {
    /// Reads on from the number of the layer. `in_frame` gives the layer's cells in an earlier frame.
    pub fn read(mut chunk: Reader<'a>, layer: &Layer, in_frame: impl Fn(usize) -> Option<Cells<'a>>) -> Decoded<Self> {
        let x = chunk.short()?.into();
        let y = chunk.short()?.into();
        let opacity = chunk.byte()?;
        let cel_type = chunk.word()?;
        let z_index = chunk.short()?.into();
        chunk.skip(5)?;
        let damaged = |problem: &str| Refusal::Damaged(format!("a cel of its layer `{}` {problem}", layer.name));
        let cells = match (cel_type, layer.kind) {
            (LINKED, _) => in_frame(chunk.word()?.into()).ok_or_else(|| damaged("is linked to no earlier cel"))?,
            (RAW | COMPRESSED, LayerKind::Image | LayerKind::Tilemap { .. }) | (TILEMAP, LayerKind::Tilemap { .. }) => {
                read_cells(chunk, cel_type)?
            }
            (RAW | COMPRESSED | TILEMAP, _) => return Err(damaged("is of the wrong type for that layer")),
            _ => return Err(layer.unsupported(&format!("has a cel of an unknown type, number {cel_type}"))),
        };
        if let Some(format) = cells.tile_format
            && !format.is_known()
        {
            return Err(layer.unsupported(&format!("has tiles of {} bits", format.bits)));
        }
        Ok(Self { x, y, opacity, z_index, cells })
    }
}

fn read_cells(mut chunk: Reader, cel_type: u16) -> Decoded<Cells> {
    let columns = chunk.word()?.into();
    let rows = chunk.word()?.into();
    let tile_format = if cel_type == TILEMAP { Some(TileFormat::read(&mut chunk)?) } else { None };
    let data = Packed { bytes: chunk.rest(), is_compressed: cel_type != RAW };
    Ok(Cells { columns, rows, data, tile_format })
}
