//! Tile layers, and the tiles that their cells hold.

use super::data::{self, flips_of};
use super::element::Element;
use super::palette::{FLIP_BITS, Palette};
use crate::collision::{Aabb, Vec2};
use crate::fault::Fault;
use crate::formats::map::art::{Art, Placing};
use crate::formats::map::draft::{DraftTile, EMPTY};
use crate::formats::map::files::MapFiles;
use crate::formats::map::layer::Grid;
use crate::formats::map::shapes;
use rustc_hash::FxHashMap;

/// Every tile of the sets, and each way in which some cell has one flipped.
pub struct TileList<'a> {
    palette: &'a Palette,
    cell: Vec2,
    pub tiles: Vec<DraftTile>,
    /// What a cell of the draft holds, by what Tiled's holds.
    numbers: FxHashMap<u32, u32>,
}

/// A rectangle of cells that the file has in one piece.
struct Chunk<'a> {
    holder: Element<'a>,
    /// In cells.
    area: Aabb,
}

impl<'a> TileList<'a> {
    pub fn new(palette: &'a Palette, cell: Vec2) -> Self {
        let mut list = Self { palette, cell, tiles: Vec::new(), numbers: FxHashMap::default() };
        for (first, set) in &palette.0 {
            for gid in set.tiles.keys().filter_map(|number| first.checked_add(*number)) {
                // A set that has grown into the numbers of the next cannot be asked for those tiles.
                _ = list.number_of(gid);
            }
        }
        list
    }

    #[inline]
    fn number_of(&mut self, gid: u32) -> Result<u32, Fault> {
        if gid & !FLIP_BITS == 0 {
            return Ok(EMPTY);
        }
        if let Some(&number) = self.numbers.get(&gid) {
            return Ok(number);
        }
        self.tiles.push(self.make_tile(gid)?);
        self.numbers.insert(gid, self.tiles.len() as u32);
        Ok(self.tiles.len() as u32)
    }

    fn make_tile(&self, gid: u32) -> Result<DraftTile, Fault> {
        let (set, number) = self.palette.find(gid)?;
        let tile = &set.tiles[&number];
        let flips = flips_of(gid);
        let own_size = tile.cut.size();
        let in_cell = Aabb { min: Vec2::ZERO, max: self.cell };
        let upright = if set.fills_the_cell { set.fitted(own_size, in_cell).size() } else { own_size };
        let size = if flips.diagonal { Vec2::new(upright.y, upright.x) } else { upright };
        // A tile of another size than the cells stands on the bottom left corner of its own, unless it was fitted in.
        let is_centred = set.fills_the_cell && upright != self.cell;
        let corner = if is_centred { (self.cell - size) * 0.5 } else { Vec2::Y * (self.cell.y - size.y) };
        let placing = Placing::filling(Aabb { min: corner, max: corner + size }.moved(set.offset), flips);
        Ok(DraftTile {
            name: tile.class.clone(),
            number: Some((gid & !FLIP_BITS).into()),
            size: self.cell,
            art: Some(Art::new(tile.source.clone(), placing)),
            shapes: shapes::placed(&tile.shapes, placing, own_size),
            properties: tile.properties.clone(),
            flips,
            same_as: None,
            spot: tile.spot.clone(),
        })
    }

    /// The grid of a layer, before any offset, and its cells.
    pub fn read_layer(&mut self, layer: Element, files: &mut MapFiles) -> Result<(Grid, Vec<u32>), Fault> {
        let data = layer.child("data").ok_or_else(|| layer.fault("this layer has no <data>"))?;
        let chunks = chunks_of(layer, data)?;
        let whole = chunks.iter().map(|chunk| chunk.area).reduce(Aabb::union).unwrap_or_default();
        let first_cell = whole.min + layer.vector("x", "y", 0.0)?;
        let origin = Vec2::new(first_cell.x * self.cell.x, first_cell.y * self.cell.y);
        let grid = Grid { origin, cell: self.cell, columns: whole.size().x as usize, rows: whole.size().y as usize };
        files.count_cells(grid.columns, grid.rows).map_err(|fault| layer.spot().blame(fault))?;
        if chunks.iter().map(|chunk| chunk.area.size().x * chunk.area.size().y).sum::<f64>()
            > (grid.columns * grid.rows) as f64
        {
            return Err(data.fault("the chunks of this layer overlap"));
        }

        let mut cells = vec![EMPTY; grid.columns * grid.rows];
        for Chunk { holder, area } in chunks {
            let columns = area.size().x as usize;
            let gids = data::read(data, holder, columns * area.size().y as usize)?;
            let corner = area.min - whole.min;
            for (row, gids) in gids.chunks(columns).enumerate() {
                let first = (corner.y as usize + row) * grid.columns + corner.x as usize;
                for (column, (cell, &gid)) in cells[first..].iter_mut().zip(gids).enumerate() {
                    *cell = self.number_of(gid).map_err(|fault| {
                        let [x, y] = [area.min.x + column as f64, area.min.y + row as f64];
                        holder.spot().blame(fault.with_note(format!("it is in the cell {x}, {y}")))
                    })?;
                }
            }
        }
        Ok((grid, cells))
    }
}

/// A layer of a map that is not infinite is one chunk.
fn chunks_of<'a>(layer: Element<'a>, data: Element<'a>) -> Result<Vec<Chunk<'a>>, Fault> {
    let area_of = |sized: Element| {
        let corner = sized.vector("x", "y", 0.0)?;
        let [columns, rows] = [sized.needed_whole("width", 1)?, sized.needed_whole("height", 1)?];
        Ok(Aabb::new(corner.x.round(), corner.y.round(), columns as f64, rows as f64))
    };
    if data.child("chunk").is_some() {
        return data.all("chunk").map(|holder| Ok(Chunk { holder, area: area_of(holder)? })).collect();
    }
    // That is how an infinite map has a layer that is still empty.
    if data.inner_text().trim().is_empty() && data.child("tile").is_none() {
        return Ok(Vec::new());
    }
    Ok(vec![Chunk { holder: data, area: area_of(layer)? }])
}
