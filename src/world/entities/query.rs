//! Questions about which entities there are, and where.

use crate::collision::{self, Aabb, Body, Contact, Vec2};
use crate::content::Content;
use crate::content::map::Tilemap;
use crate::limits;
use crate::meter;
use crate::world::level::tiles::{RayHit, STOP};
use crate::world::{EntityRef, Handle, World};
use std::cell::Cell;

/// More than rounding can lose at the largest position.
pub(in crate::world) const MARGIN: f64 = 1e-2;

impl World {
    /// The oldest living entity of these types that was spawned after `after`.
    pub fn next_after(&self, kinds: &[usize], after: Handle) -> Option<EntityRef> {
        let mut best: Option<EntityRef> = None;
        // Each type's next row is looked at first, so that a long run of dead rows is not walked again at every step.
        for most_rows in [1, usize::MAX] {
            let mut has_met_dead = false;
            for table in kinds.iter().map(|&kind| &self.tables[kind]) {
                let first = table.ids.partition_point(|&id| id <= after).max(table.first_living);
                for row in (first..table.ids.len()).take(most_rows) {
                    if best.is_some_and(|best| best.handle < table.ids[row]) {
                        break;
                    }
                    if table.is_alive(row) {
                        best = Some(table.entity(row));
                        break;
                    }
                    has_met_dead = true;
                }
            }
            if !has_met_dead {
                break;
            }
        }
        best
    }

    /// Lists the living entities of these types in spawn order.
    pub fn in_order(&self, kinds: impl Iterator<Item = usize>, into: &mut Vec<EntityRef>) {
        into.clear();
        for table in kinds.map(|kind| &self.tables[kind]) {
            into.extend(table.living().map(|row| table.entity(row)));
        }
        meter::charge(2 * into.len());
        crate::world::sort_by_spawning(into);
    }

    pub(super) fn refresh_indexes(&mut self, kinds: &[usize]) {
        for &kind in kinds {
            self.tables[kind].refresh_index();
        }
    }

    /// Whether two entities are alive and overlap now.
    pub fn are_touching(&self, content: &Content, a: Handle, b: Handle) -> bool {
        let ribbons = [a, b].map(|handle| self.ribbon(content, handle.kind(), self.living_row(handle)?));
        let bodies = |side: usize| {
            let trail = ribbons[side].as_ref().map(|ribbon| Body::new(ribbon, Vec2::ZERO));
            self.body_of(content, [a, b][side]).into_iter().chain(trail)
        };
        bodies(0).any(|a| bodies(1).any(|b| collision::overlaps(&a, &b)))
    }

    /// Visits the trails that hit and may reach into an area, of the living entities of these types. No index knows of them.
    fn each_ribbon(&self, content: &Content, kinds: &[usize], area: Aabb, mut visit: impl FnMut(Handle, &Body)) {
        for &kind in kinds.iter().filter(|&&kind| content.kinds[kind].hitting_trail().is_some()) {
            for row in self.tables[kind].living() {
                if self.trail_bounds(content, kind, row).is_some_and(|bounds| bounds.grown(MARGIN).meets(&area))
                    && let Some(ribbon) = self.ribbon(content, kind, row)
                {
                    visit(self.tables[kind].ids[row], &Body::new(&ribbon, Vec2::ZERO));
                }
            }
        }
    }

    /// The map, if some of these types stand for its tiles.
    pub fn map_among<'a>(&self, content: &'a Content, kinds: &[usize]) -> Option<&'a Tilemap> {
        self.map(content).filter(|_| kinds.last().is_some_and(|&kind| content.kinds[kind].is_tile))
    }

    /// The entities that overlap `shape`, in spawn order, and then the tiles. The search ends soon after it has
    /// found more than [`limits::QUERY_RESULTS`].
    pub fn overlapping(&mut self, content: &Content, shape: &Body, kinds: &[usize]) -> Vec<Handle> {
        self.refresh_indexes(kinds);
        let mut found = Vec::new();
        for &kind in kinds.iter().filter(|&&kind| self.tables[kind].count() > 0) {
            let near = shape.bounds().grown(self.reach(content, kind) + MARGIN);
            self.tables[kind].search(
                |positions| near.meets(positions).then_some(0.0),
                |row| {
                    if self.body(content, kind, row).is_some_and(|body| collision::overlaps(shape, &body)) {
                        found.push(self.tables[kind].ids[row]);
                    }
                },
            );
        }
        if let Some(map) = self.map_among(content, kinds) {
            let limit = Cell::new(1.0);
            self.tiles_met_by(map, kinds, shape, &limit, collision::time_of_impact, |placed, _, _| {
                found.push(placed.handle);
                if found.len() > limits::QUERY_RESULTS {
                    limit.set(STOP);
                }
            });
        }
        self.each_ribbon(content, kinds, shape.bounds(), |handle, ribbon| {
            found.extend(collision::overlaps(shape, ribbon).then_some(handle));
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The first entity or tile on a ray. Of several at once, it is the oldest.
    pub fn first_on_ray(&mut self, content: &Content, from: Vec2, to: Vec2, kinds: &[usize]) -> Option<RayHit> {
        self.refresh_indexes(kinds);
        let ray = Body::point(to).coming_from(from);
        let first = Cell::new(self.map_among(content, kinds).and_then(|map| self.raycast_tiles(map, kinds, &ray)));
        let is_in_time = |time: &f64| first.get().is_none_or(|first| *time <= first.time);
        let consider = |handle: Handle, body: &Body, is_on_the_trail: bool| {
            if let Some(time) = collision::ray_time(from, to, body)
                && first.get().is_none_or(|first| (time, handle) < (first.time, first.handle))
            {
                first.set(Some(RayHit { handle, time, ends: [from, to], is_on_the_trail }));
            }
        };
        for &kind in kinds.iter().filter(|&&kind| self.tables[kind].count() > 0) {
            let near = Aabb::at(from).grown(self.reach(content, kind) + MARGIN);
            self.tables[kind].search(
                |positions| near.time_of_meeting(positions, to - from).filter(is_in_time),
                |row| {
                    self.body(content, kind, row)
                        .iter()
                        .for_each(|body| consider(self.tables[kind].ids[row], body, false))
                },
            );
        }
        self.each_ribbon(content, kinds, Aabb::around(&[from, to]), |handle, ribbon| consider(handle, ribbon, true));
        first.get()
    }

    /// The same, with the contact as the ray sees it.
    pub fn raycast(&mut self, content: &Content, from: Vec2, to: Vec2, kinds: &[usize]) -> Option<(Handle, Contact)> {
        let RayHit { handle, ends: [start, end], is_on_the_trail, .. } = self.first_on_ray(content, from, to, kinds)?;
        if is_on_the_trail {
            let ribbon = self.ribbon(content, handle.kind(), self.living_row(handle)?)?;
            let contact = collision::raycast(from, to, &Body::new(&ribbon, Vec2::ZERO))?;
            // No shape has this number, so the contact has no tag.
            return Some((handle, Contact { shapes: [0, usize::MAX], ..contact }));
        }
        let contact = collision::raycast(start, end, &self.body_of(content, handle)?)?;
        Some((handle, Contact { point: contact.point - (start - from), ..contact }))
    }

    /// The living entity of these types whose position is nearest, and within `range`. Of several, it is the oldest.
    pub fn nearest(&mut self, kinds: &[usize], from: Vec2, range: f64, except: Handle) -> Option<EntityRef> {
        self.refresh_indexes(kinds);
        let best = Cell::new((range * range, Handle(u64::MAX)));
        let mut nearest = None;
        for table in kinds.iter().map(|&kind| &self.tables[kind]) {
            let may_be_better = |squared: f64, first_row: usize| {
                let (least, oldest) = best.get();
                squared < least || (squared == least && table.ids[first_row] < oldest)
            };
            table.search_with_ties(
                |positions, first| Some(positions.squared_distance_to(from)).filter(|&it| may_be_better(it, first)),
                |row| {
                    if table.ids[row] != except {
                        best.set(((table.position(row) - from).squared(), table.ids[row]));
                        nearest = Some(table.entity(row));
                    }
                },
            );
        }
        nearest
    }
}
