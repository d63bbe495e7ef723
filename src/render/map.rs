//! Draws the layers of a map. Only the cells in view are looked at, so the size of the map costs nothing.

use super::region::{Region, WHITE};
use super::{Atlas, Canvas, Projection, Quad, snap};
use crate::collision::{Aabb, Vec2};
use crate::content::map::{MapLayer, Tilemap};
use crate::content::{Content, DEFAULT_POSE};
use crate::formats::map::{Art, ArtSource, EMPTY, Grid, Placing};
use crate::limits::FRAME_QUADS;
use crate::values::{Color, tinted};
use crate::world::{Random, World};
use std::ops::Range;

/// A picture that repeats is not drawn smaller than this, where there would be no end of it.
const SMALLEST_REPEAT: f64 = 2.0;

pub struct LayerPainter<'a> {
    pub world: &'a World,
    pub content: &'a Content,
    pub atlas: &'a Atlas,
    pub map: &'a Tilemap,
    pub layer: &'a MapLayer,
    pub projection: Projection,
}

impl LayerPainter<'_> {
    pub fn draw(&self, canvas: &mut Canvas) {
        let in_view = self.projection.area_back(canvas.clip);
        if self.layer.look.repeats != [false; 2] {
            return self.draw_repeated(canvas, in_view);
        }
        let edits = &self.world.globals.tile_edits;
        for piece in self.layer.pieces.near(in_view) {
            if piece.cell.is_none_or(|cell| edits.get(self.layer.first_cell + cell).is_none()) {
                self.draw_art(canvas, &piece.art, Vec2::ZERO);
            }
        }
        match self.layer.cells.grid() {
            Some(grid) => self.draw_grid(canvas, grid, in_view),
            None => self.draw_loose_cells(canvas, in_view),
        }
    }

    fn draw_grid(&self, canvas: &mut Canvas, grid: &Grid, in_view: Aabb) {
        let reach = self.layer.art_reach;
        let columns = grid.columns_between(in_view.min.x - reach.max.x, in_view.max.x - reach.min.x);
        let rows = grid.rows_between(in_view.min.y - reach.max.y, in_view.max.y - reach.min.y);
        // Where many cells share a pixel, one of them stands for all.
        let stride = (1.0 / (self.projection.scale * grid.cell.x.min(grid.cell.y))).ceil();
        let [are_columns_reversed, are_rows_reversed] = self.layer.look.is_reversed;
        for row in in_order(rows, are_rows_reversed, stride as usize) {
            for column in in_order(columns.clone(), are_columns_reversed, stride as usize) {
                if let Some(art) = self.art_of_cell(row * grid.columns + column) {
                    let Placing { corner, across, down } = art.placing;
                    let placing = Placing { corner: corner * stride, across: across * stride, down: down * stride };
                    let variant = self.variant(art, grid, column, row);
                    self.draw_placed(canvas, variant.as_ref().unwrap_or(art), placing, grid.corner(column, row));
                }
            }
        }
    }

    #[inline]
    fn variant(&self, art: &Art, grid: &Grid, column: usize, row: usize) -> Option<Art> {
        let &ArtSource::Varied { sprite, ref frames, has_edges } = &art.source else { return None };
        let first = frames[Random::new((row as u64) << 32 | column as u64).index(frames.len())];
        let frame = first + if has_edges { self.open_sides(grid, column, row) } else { 0 };
        Some(Art { source: ArtSource::Sprite { sprite, frame: Some(frame) }, ..*art })
    }

    /// An open top adds 1, the right 2, the bottom 4 and
    /// the left 8. The map goes on beyond its border.
    fn open_sides(&self, grid: &Grid, column: usize, row: usize) -> usize {
        let tile_at = |column: usize, row: usize| self.world.tile_number(self.layer, row * grid.columns + column);
        let own = tile_at(column, row);
        let joins = |number: u32| {
            let Some(other) = self.map.tiles.get(number as usize).filter(|_| number != EMPTY) else { return false };
            let is_of_its_layer = other.shapes.is_some() && other.kind == self.map.tiles[own as usize].kind;
            number == own || (is_of_its_layer && !other.is_one_way)
        };
        let mut sides = 0;
        for (bit, (across, down)) in [(0, -1), (1, 0), (0, 1), (-1, 0)].into_iter().enumerate() {
            let column = column.checked_add_signed(across).filter(|&column| column < grid.columns);
            let row = row.checked_add_signed(down).filter(|&row| row < grid.rows);
            let is_open = column.zip(row).is_some_and(|(column, row)| !joins(tile_at(column, row)));
            sides += usize::from(is_open) << bit;
        }
        sides
    }

    fn draw_loose_cells(&self, canvas: &mut Canvas, in_view: Aabb) {
        let mut near = Vec::new();
        self.layer.cells_along(in_view, Vec2::ZERO, &1.0.into(), |index, corner| near.push((index, corner)));
        near.sort_unstable_by_key(|&(index, _)| index);
        for (index, corner) in near {
            if let Some(art) = self.art_of_cell(index) {
                self.draw_art(canvas, art, corner);
            }
        }
    }

    #[inline]
    fn art_of_cell(&self, index: usize) -> Option<&Art> {
        let tile = match self.layer.look.is_shown_by_pieces {
            true => self.world.globals.tile_edits.get(self.layer.first_cell + index as u32)?,
            false => self.world.tile_number(self.layer, index),
        };
        if tile == EMPTY { None } else { self.map.tiles[tile as usize].art.as_ref() }
    }

    fn draw_repeated(&self, canvas: &mut Canvas, in_view: Aabb) {
        for piece in &self.layer.pieces.all {
            let area = piece.art.placing.bounds();
            let size = area.size();
            let [repeats_x, repeats_y] = self.layer.look.repeats;
            let copies = |repeats: bool, low: f64, high: f64, size: f64| match repeats {
                true if size * self.projection.scale >= SMALLEST_REPEAT.min(size) => {
                    (low / size).floor() as i64..(high / size).ceil() as i64
                }
                _ => 0..1,
            };
            let seen = in_view.moved(-area.min);
            for row in copies(repeats_y, seen.min.y, seen.max.y, size.y) {
                for column in copies(repeats_x, seen.min.x, seen.max.x, size.x) {
                    self.draw_art(canvas, &piece.art, Vec2::new(column as f64 * size.x, row as f64 * size.y));
                }
            }
        }
    }

    fn draw_art(&self, canvas: &mut Canvas, art: &Art, origin: Vec2) {
        self.draw_placed(canvas, art, art.placing, origin);
    }

    #[inline]
    fn draw_placed(&self, canvas: &mut Canvas, art: &Art, placing: Placing, origin: Vec2) {
        let tick = self.world.play_area_clock();
        let color = tinted(art.color, self.layer.look.color);
        let region = match &art.source {
            ArtSource::Plain => WHITE,
            ArtSource::Still(cut) => self.atlas.cut(*cut),
            ArtSource::Animated(film) => self.atlas.cut(film.cut_at(tick)),
            &ArtSource::Sprite { sprite, frame } => {
                let playing = || self.content.sprites[sprite].frame(DEFAULT_POSE, tick);
                self.atlas.frame(sprite, frame.unwrap_or_else(playing))
            }
            ArtSource::Varied { sprite, frames, .. } => self.atlas.frame(*sprite, frames[0]),
            &ArtSource::Shapes(index) => {
                for stamp in self.atlas.tile_stamps(index) {
                    let placing = Placing { corner: stamp.corner, across: stamp.across, down: stamp.down };
                    self.put(canvas, placing, origin, stamp.region, color);
                }
                return;
            }
        };
        self.put(canvas, placing, origin, region, color);
    }

    #[inline]
    fn put(&self, canvas: &mut Canvas, placing: Placing, origin: Vec2, region: Region, color: Color) {
        if canvas.quads.len() >= FRAME_QUADS {
            return;
        }
        let Placing { corner, across, down } = placing;
        let mut points = [corner, corner + across, corner + down].map(|point| self.projection.point(origin + point));
        // Each edge is rounded by itself, so two neighbours share theirs at any zoom, and no seam opens.
        if across.x * across.y == 0.0 {
            points = points.map(snap);
        }
        let [corner, right, below] = points;
        canvas.push(Quad::new(corner, right - corner, below - corner, region, color));
    }
}

/// Those numbers of a range that are multiples of `stride`, and the last such one before it.
fn in_order(range: Range<usize>, is_reversed: bool, stride: usize) -> impl Iterator<Item = usize> {
    let steps = range.start / stride..range.end.div_ceil(stride);
    let last = (steps.start + steps.end).saturating_sub(1);
    steps.map(move |step| stride * if is_reversed { last - step } else { step })
}
