//! One layer of a map as a game has it: cells that hold tiles, and pieces that are only drawn.

use crate::collision::{Aabb, BoxTree, Vec2};
use crate::formats::map::{Cells, LayerLook, Piece, Properties};
use crate::values::Data;
use std::cell::Cell;

pub struct MapLayer {
    pub name: String,
    /// The number of its first cell, among the cells of all maps.
    pub first_cell: u32,
    pub cells: Cells,
    pub is_solid: bool,
    /// The same for all layers in which the same tiles act alike.
    pub sort: usize,
    pub properties: Properties,
    /// A table for each object that spawns nothing.
    pub objects: Vec<Data>,
    /// What the shapes of any tile may cover, relative to its cell's top left. `None` if no tile has shapes.
    pub shape_reach: Option<Aabb>,
    /// The same for pictures.
    pub art_reach: Aabb,
    pub pieces: Pieces,
    pub look: LayerLook,
}

/// In the order of drawing.
#[derive(Default)]
pub struct Pieces {
    pub all: Vec<Piece>,
    tree: BoxTree,
}

impl Pieces {
    pub fn new(all: Vec<Piece>) -> Self {
        let areas: Vec<Aabb> = all.iter().map(|piece| piece.art.placing.bounds()).collect();
        Self { all, tree: BoxTree::new(areas.len(), |index| areas[index]) }
    }

    /// Those that may show in an area.
    pub fn near(&self, area: Aabb) -> impl Iterator<Item = &Piece> {
        let mut near = Vec::new();
        self.tree.search(&|around| around.meets(&area).then_some(0.0), &mut |index| near.push(index));
        near.sort_unstable();
        near.into_iter().map(|index| &self.all[index])
    }
}

impl MapLayer {
    /// The cell at a point. Of several loose ones, it is the last.
    pub fn index_at(&self, point: Vec2) -> Option<usize> {
        let (areas, tree) = match &self.cells {
            Cells::Grid { grid, .. } => return grid.index_at(point),
            Cells::Loose { areas, tree, .. } => (areas, tree),
        };
        let holds = |area: &Aabb| area.meets(&Aabb::at(point));
        let mut last = None;
        tree.search(&|around| holds(around).then_some(0.0), &mut |index| {
            last = last.max(holds(&areas[index]).then_some(index));
        });
        last
    }

    /// Visits the index and the top left of every cell whose shapes a travelling box may touch. What it would reach
    /// only after the share `limit` of its travel may be left out, and the visits may lower that. A negative one ends
    /// the walk.
    #[inline]
    pub fn cells_along(&self, area: Aabb, travel: Vec2, limit: &Cell<f64>, mut visit: impl FnMut(usize, Vec2)) {
        const MARGIN: f64 = 1.0 / 256.0;
        let Some(reach) = self.shape_reach else { return };
        let area = area.grown(MARGIN);
        match &self.cells {
            Cells::Grid { grid, .. } => {
                let corners = Aabb { min: area.min - reach.max, max: area.max - reach.min };
                grid.walk(corners, travel, limit, |column, row| {
                    visit(row * grid.columns + column, grid.corner(column, row));
                });
            }
            Cells::Loose { areas, tree, .. } => {
                let time = |around: &Aabb| area.time_of_meeting(around, travel).filter(|&time| time <= limit.get());
                tree.search(&time, &mut |index| {
                    if time(&areas[index]).is_some() {
                        visit(index, areas[index].min);
                    }
                });
            }
        }
    }
}
