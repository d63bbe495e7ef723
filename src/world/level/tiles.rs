//! The tiles of the map that is in play: which is where, changing them, and what meets them.

use crate::collision::{self, Aabb, Body, Vec2};
use crate::content::Content;
use crate::content::map::{CellRef, MapLayer, Tile, Tilemap};
use crate::formats::map::EMPTY;
use crate::meter;
use crate::world::{EntityRef, Handle, World};
use std::cell::Cell;
use std::sync::Arc;

const WORK_PER_CELL: usize = 3;

/// How far a shape without area is moved off the seam between two tiles.
const OFF_THE_SEAM: f64 = 1.0 / (1 << 16) as f64;

/// A tile in a cell.
#[derive(Clone, Copy)]
pub struct PlacedTile<'a> {
    pub handle: Handle,
    pub tile: &'a Tile,
    /// The top left of the cell.
    pub corner: Vec2,
}

impl<'a> PlacedTile<'a> {
    /// The tile that a handle stands for, and its cell, whether or not it is still in that.
    pub fn of(content: &'a Content, handle: Handle) -> Option<(Self, CellRef<'a>)> {
        let (cell, tile) = handle.cell_and_tile().filter(|_| handle.kind() != Handle::GONE)?;
        let cell = content.maps.cell(cell)?;
        Some((Self { handle, tile: cell.map.tiles.get(tile as usize)?, corner: cell.corner() }, cell))
    }

    /// A tile has no row, and each field reads as its default.
    #[inline]
    pub fn entity(self) -> EntityRef {
        EntityRef { handle: self.handle, row: 0 }
    }

    #[inline]
    pub fn body(self) -> Option<Body<'a>> {
        Some(Body::new(&self.tile.shapes.as_ref()?.hitbox, self.corner))
    }

    pub fn tag(self, shape: usize) -> Option<&'a Arc<str>> {
        self.tile.shapes.as_ref()?.tags.get(shape)?.as_ref()
    }
}

/// What a ray meets.
#[derive(Clone, Copy)]
pub struct RayHit {
    pub handle: Handle,
    pub(in crate::world) time: f64,
    /// Of the ray as it was tested, which may be a little off a seam.
    pub(in crate::world) ends: [Vec2; 2],
    pub(in crate::world) is_on_the_trail: bool,
}

/// A visit that sets the `limit` of a walk to this ends the walk.
pub(in crate::world) const STOP: f64 = -1.0;

impl World {
    #[inline]
    pub fn map<'a>(&self, content: &'a Content) -> Option<&'a Tilemap> {
        self.play_area(content).map.map(|map| &content.maps.all[map])
    }

    /// The number of the tile that a cell holds now.
    #[inline]
    pub fn tile_number(&self, layer: &MapLayer, index: usize) -> u32 {
        self.globals.tile_edits.get(layer.first_cell + index as u32).unwrap_or(layer.cells.tiles()[index])
    }

    #[inline(always)]
    fn tile_in<'a>(&self, cell: CellRef<'a>, corner: Vec2) -> Option<PlacedTile<'a>> {
        let number = self.tile_number(cell.layer, cell.index);
        let tile = &cell.map.tiles[number as usize];
        (number != EMPTY).then(|| PlacedTile {
            handle: Handle::of_tile(cell.number(), number, tile.kind),
            tile,
            corner,
        })
    }

    /// Whether a tile is in its cell, in the map that is in play.
    pub fn has_tile(&self, content: &Content, handle: Handle) -> bool {
        let Some((_, cell)) = PlacedTile::of(content, handle) else { return false };
        let is_in_play = self.map(content).is_some_and(|map| std::ptr::eq(map, cell.map));
        is_in_play && self.tile_in(cell, Vec2::ZERO).is_some_and(|placed| placed.handle == handle)
    }

    /// The tile at a point. Of several, it is the front one among those that meet things, or else the front one.
    pub fn tile_at<'a>(&self, content: &'a Content, at: Vec2, layers: &[&'a MapLayer]) -> Option<PlacedTile<'a>> {
        let map = self.map(content)?;
        let cells = layers.iter().filter_map(|&layer| Some(CellRef { map, layer, index: layer.index_at(at)? }));
        let tiles = cells.filter_map(|cell| self.tile_in(cell, cell.corner()));
        tiles.max_by_key(|placed| placed.tile.shapes.is_some())
    }

    pub fn set_tile(&mut self, cell: CellRef, tile: u32) {
        let is_as_declared = cell.layer.cells.tiles()[cell.index] == tile;
        self.globals.tile_edits.set(cell.number(), (!is_as_declared).then_some(tile));
    }

    /// Visits the tiles with shapes that a travelling box may touch. See [`MapLayer::cells_along`].
    #[inline]
    pub fn tiles_along<'a>(
        &self,
        map: &'a Tilemap,
        area: Aabb,
        travel: Vec2,
        limit: &Cell<f64>,
        mut visit: impl FnMut(PlacedTile<'a>, Body<'a>),
    ) {
        for layer in &map.layers {
            layer.cells_along(area, travel, limit, |index, corner| {
                meter::charge(WORK_PER_CELL);
                if let Some(placed) = self.tile_in(CellRef { map, layer, index }, corner)
                    && let Some(body) = placed.body()
                {
                    visit(placed, body);
                }
            });
        }
    }

    /// Visits each tile of these types that a body meets during its step, with the body as it was tested.
    /// `meets` gives the time of the meeting. Those after `limit` may be left out.
    #[inline]
    pub(in crate::world) fn tiles_met_by<'a, 'b>(
        &self,
        map: &'a Tilemap,
        kinds: &[usize],
        body: &Body<'b>,
        limit: &Cell<f64>,
        meets: impl Fn(&Body, &Body) -> Option<f64>,
        mut visit: impl FnMut(PlacedTile<'a>, &Body<'b>, f64),
    ) {
        let travel = body.position() - body.start();
        let area = body.coming_from(body.position()).swept_bounds().moved(-travel);
        let aside = off_the_seam(body, area.swept(travel));
        self.tiles_along(map, area, travel, limit, |placed, solid| {
            if !kinds.contains(&placed.tile.kind) {
                return;
            }
            if let Some(time) = meets(body, &solid) {
                return visit(placed, body, time);
            }
            let Some(aside) = aside else { return };
            let moved = body.standing_at(body.position() + aside).coming_from(body.start() + aside);
            if let Some(time) = meets(&moved, &solid)
                && self.is_in_a_seam(map, kinds, &moved, &solid, aside)
            {
                visit(placed, &moved, time);
            }
        });
    }

    /// Whether a body that meets a tile when it is moved aside has another tile on its other side.
    fn is_in_a_seam(&self, map: &Tilemap, kinds: &[usize], moved: &Body, solid: &Body, aside: Vec2) -> bool {
        let Some(contact) = collision::sweep(moved, solid) else { return false };
        let travel = moved.position() - moved.start();
        let onward = if travel == Vec2::ZERO { travel } else { travel.unit() * OFF_THE_SEAM };
        let other_side = Body::point(contact.point + onward - aside * 2.0);
        let mut is_covered = false;
        self.tiles_along(map, other_side.bounds(), Vec2::ZERO, &Cell::new(1.0), |placed, body| {
            is_covered |= kinds.contains(&placed.tile.kind) && collision::overlaps(&other_side, &body);
        });
        is_covered
    }

    /// The first tile of these types on a ray.
    pub(in crate::world) fn raycast_tiles(&self, map: &Tilemap, kinds: &[usize], ray: &Body) -> Option<RayHit> {
        let limit = Cell::new(1.0);
        let mut first: Option<RayHit> = None;
        let time_of = |ray: &Body, body: &Body| collision::ray_time(ray.start(), ray.position(), body);
        self.tiles_met_by(map, kinds, ray, &limit, time_of, |PlacedTile { handle, .. }, tested, time| {
            if first.is_none_or(|first| (time, handle) < (first.time, first.handle)) {
                first =
                    Some(RayHit { handle, time, ends: [tested.start(), tested.position()], is_on_the_trail: false });
                limit.set(time);
            }
        });
        first
    }
}

/// Shapes that share an edge do not hit, so a point or a level ray would pass between two tiles of a wall. This is how
/// to move such a body aside. `covered` is all that it passes over.
#[inline]
fn off_the_seam(body: &Body, covered: Aabb) -> Option<Vec2> {
    if !body.hitbox().is_thin() {
        return None;
    }
    let aside = |length: f64| if length == 0.0 { OFF_THE_SEAM } else { 0.0 };
    Some(Vec2::new(aside(covered.size().x), aside(covered.size().y))).filter(|&aside| aside != Vec2::ZERO)
}
