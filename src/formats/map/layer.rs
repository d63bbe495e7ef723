//! What every layer of a map has, whatever its format: a grid of cells, loose pieces, and a look.

use super::art::Art;
use crate::collision::{Aabb, BoxTree, Vec2};
use crate::values::Color;
use std::cell::Cell;

#[derive(Clone)]
pub struct LayerLook {
    pub is_visible: bool,
    pub z: f64,
    pub parallax: Vec2,
    /// An editor's. Without one, parallax is as that of an entity.
    pub parallax_rule: Option<Parallax>,
    /// The number of a [`BlendMode`](crate::formats::image::BlendMode).
    pub blend_mode: u8,
    /// The tint, with the opacity as its alpha.
    pub color: Color,
    /// Along x and y: whether the layer's one piece is repeated without end.
    pub repeats: [bool; 2],
    /// Along x and y: whether cells are drawn from the last to the first.
    pub is_reversed: [bool; 2],
    /// The pieces show the cells, so a cell's own picture is drawn only once a script has changed the cell.
    pub is_shown_by_pieces: bool,
}

/// The editors measure parallax from the middle of the view.
#[derive(Clone, Copy)]
pub struct Parallax {
    /// When this is in the middle, parallax moves nothing.
    pub origin: Vec2,
    /// LDtk draws a distant layer smaller, toward its `corner`.
    pub scale: f64,
    pub corner: Vec2,
}

impl From<Vec2> for Parallax {
    fn from(origin: Vec2) -> Self {
        Self { origin, scale: 1.0, corner: Vec2::ZERO }
    }
}

impl Default for LayerLook {
    fn default() -> Self {
        Self {
            is_visible: true,
            z: 0.0,
            parallax: Vec2::new(1.0, 1.0),
            parallax_rule: None,
            blend_mode: 0,
            color: [255; 4],
            repeats: [false; 2],
            is_reversed: [false; 2],
            is_shown_by_pieces: false,
        }
    }
}

/// A picture that lies anywhere.
pub struct Piece {
    pub art: Art,
    /// The cell of the layer that it shows. It goes when a script changes that cell.
    pub cell: Option<u32>,
}

/// Where the cells of a layer lie.
#[derive(Clone, Copy, Default)]
pub struct Grid {
    pub origin: Vec2,
    pub cell: Vec2,
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    #[inline]
    pub fn corner(&self, column: usize, row: usize) -> Vec2 {
        self.origin + Vec2::new(column as f64 * self.cell.x, row as f64 * self.cell.y)
    }

    pub fn area_of(&self, index: usize) -> Aabb {
        let min = self.corner(index % self.columns, index / self.columns);
        Aabb { min, max: min + self.cell }
    }

    /// A cell holds its top and left edges.
    pub fn index_at(&self, point: Vec2) -> Option<usize> {
        let column = ((point.x - self.origin.x) / self.cell.x).floor();
        let row = ((point.y - self.origin.y) / self.cell.y).floor();
        let is_inside = (0.0..self.columns as f64).contains(&column) && (0.0..self.rows as f64).contains(&row);
        is_inside.then(|| row as usize * self.columns + column as usize)
    }

    /// The columns whose left edge lies past `low`, and up to `high`.
    #[inline]
    pub fn columns_between(&self, low: f64, high: f64) -> std::ops::Range<usize> {
        between(low - self.origin.x, high - self.origin.x, self.cell.x, self.columns)
    }

    /// The rows whose top edge lies past `low`, and up to `high`.
    #[inline]
    pub fn rows_between(&self, low: f64, high: f64) -> std::ops::Range<usize> {
        between(low - self.origin.y, high - self.origin.y, self.cell.y, self.rows)
    }

    /// Visits the cells whose top left corner a box passes over, roughly in the order in which it does.
    #[inline]
    pub fn walk(&self, area: Aabb, travel: Vec2, limit: &Cell<f64>, mut visit: impl FnMut(usize, usize)) {
        let whole = area.swept(travel);
        let rows = self.rows_between(whole.min.y, whole.max.y);
        let columns = self.columns_between(whole.min.x, whole.max.x);
        if rows.len() * columns.len() <= FEW_CELLS {
            for row in rows {
                columns.clone().for_each(|column| visit(column, row));
            }
            return;
        }
        for step in 0..rows.len() {
            let row = if travel.y < 0.0 { rows.end - 1 - step } else { rows.start + step };
            let (enter, exit) = passing(area.min.y, area.max.y, travel.y, self.corner(0, row).y);
            if enter > limit.get() {
                return;
            }
            let [first, last] = [enter, exit].map(|share| travel.x * share);
            let columns = self.columns_between(area.min.x + first.min(last), area.max.x + first.max(last));
            for step in 0..columns.len() {
                let column = if travel.x < 0.0 { columns.end - 1 - step } else { columns.start + step };
                if passing(area.min.x, area.max.x, travel.x, self.corner(column, 0).x).0 > limit.get() {
                    break;
                }
                visit(column, row);
            }
        }
    }
}

/// With no more cells than this around a path, looking at all is quickest.
const FEW_CELLS: usize = 16;

/// The numbers below `count` whose multiple of `step` lies past `low`, and up to `high`.
#[inline]
fn between(low: f64, high: f64, step: f64, count: usize) -> std::ops::Range<usize> {
    // A cast rounds toward zero, and takes what is negative to zero.
    let past = |length: f64| ((length / step + 1.0).min(count as f64) as u32) as usize;
    past(low)..past(high)
}

/// The shares of its travel between which a stretch covers a place.
#[inline]
fn passing(low: f64, high: f64, travel: f64, place: f64) -> (f64, f64) {
    if travel == 0.0 {
        return (0.0, 1.0);
    }
    let [first, second] = [(place - high) / travel, (place - low) / travel];
    (first.min(second).max(0.0), first.max(second).min(1.0))
}

pub enum Cells {
    /// The tiles are row after row.
    Grid { grid: Grid, tiles: Vec<u32> },
    /// The shapes of an object layer, each a cell that is as large as itself.
    Loose { areas: Vec<Aabb>, tiles: Vec<u32>, tree: BoxTree },
}

impl Cells {
    pub fn loose(areas: Vec<Aabb>, tiles: Vec<u32>) -> Self {
        let tree = BoxTree::new(areas.len(), |index| areas[index]);
        Self::Loose { areas, tiles, tree }
    }

    #[inline]
    pub fn tiles(&self) -> &[u32] {
        let (Self::Grid { tiles, .. } | Self::Loose { tiles, .. }) = self;
        tiles
    }

    pub fn tiles_mut(&mut self) -> &mut [u32] {
        let (Self::Grid { tiles, .. } | Self::Loose { tiles, .. }) = self;
        tiles
    }

    pub fn grid(&self) -> Option<&Grid> {
        match self {
            Self::Grid { grid, .. } => Some(grid),
            Self::Loose { .. } => None,
        }
    }

    pub fn area_of(&self, index: usize) -> Aabb {
        match self {
            Self::Grid { grid, .. } => grid.area_of(index),
            Self::Loose { areas, .. } => areas[index],
        }
    }
}
