//! What happens at the bounds of the world.

use crate::collision::{Aabb, Vec2};
use crate::content::{Content, Edges, Field, NONE};
use crate::world::columns::table::SEEN;
use crate::world::{Reason, Table, World};
use std::ops::Range;

/// How many rows share one word of bits.
pub(in crate::world) const CHUNK: usize = 64;

/// Along one axis: the positions strictly between these need no edge rule.
#[derive(Clone, Copy)]
pub(in crate::world) struct SafeRange {
    low: f64,
    high: f64,
}

impl SafeRange {
    /// A bit for each of up to [`CHUNK`] positions that is outside.
    #[inline(always)]
    pub fn outside(self, positions: &[f64]) -> u64 {
        // `|` and `fold` have no branch, so these loops are vectorised.
        let is_outside = |&position: &f64| (position <= self.low) | (position >= self.high);
        if !positions.iter().fold(false, |any, position| any | is_outside(position)) {
            return 0;
        }
        positions.iter().enumerate().fold(0, |bits, (bit, position)| bits | u64::from(is_outside(position)) << bit)
    }
}

fn is_in_bounds(outer: Aabb, bounds: Aabb) -> bool {
    let is_inside = |low: f64, high: f64, size: f64| low < size && (high > 0.0 || low >= 0.0);
    let outer = outer.moved(-bounds.min);
    is_inside(outer.min.x, outer.max.x, bounds.size().x) && is_inside(outer.min.y, outer.max.y, bounds.size().y)
}

/// How far a box must move to be wholly in bounds.
fn way_back(outer: Aabb, bounds: Aabb) -> Vec2 {
    (bounds.min - outer.min).max(Vec2::ZERO) + (bounds.max - outer.max).min(Vec2::ZERO)
}

/// A bounce along one axis.
struct Bounce {
    shift: f64,
    velocity: f64,
}

impl Bounce {
    /// For what is `back` from being inside, and has `room` to move in.
    fn new(back: f64, velocity: f64, room: f64) -> Self {
        // Only what heads outward bounces, so that an entity can enter from outside.
        if back * velocity >= 0.0 {
            return Self { shift: 0.0, velocity };
        }
        // An entity may be fast enough to reach the other edge too, and to come back from there.
        let beyond = if room > 0.0 { back.abs().min(velocity.abs()) % (2.0 * room) } else { 0.0 };
        if beyond > room.max(0.0) {
            Self { shift: back + (2.0 * room - beyond).copysign(back), velocity }
        } else {
            Self { shift: back + beyond.copysign(back), velocity: -velocity }
        }
    }
}

impl Table {
    /// An attached entity goes where its parent goes.
    #[inline]
    fn edge_rule(&self, row: usize) -> Edges {
        if self.get(Field::Parent, row) == NONE { Edges::from_stored(self.get(Field::Edges, row)) } else { Edges::None }
    }

    /// Notes that an entity has been in bounds if it needs no edge rule, and says whether that is so.
    #[inline]
    pub(in crate::world) fn note_if_well_inside(&mut self, row: usize, [across, down]: [SafeRange; 2]) -> bool {
        let at = self.position(row);
        let near = across.outside(&[at.x]) | down.outside(&[at.y]);
        self.mark_seen(row..row + 1, near);
        near == 0
    }

    /// Notes that the rows of a chunk have been in bounds, except those with a bit in `near`.
    #[inline]
    fn mark_seen(&mut self, rows: Range<usize>, near: u64) {
        let shared = self.shared(Field::Edges).map(Edges::from_stored);
        if shared.is_some_and(|rule| rule != Edges::Remove) {
            return;
        }
        if shared.is_none() || !self.is_unused(Field::Parent) {
            for (bit, row) in rows.enumerate() {
                if near >> bit & 1 == 0 && self.edge_rule(row) == Edges::Remove {
                    self.edit_row(row).flags[row] |= SEEN;
                }
            }
        } else if near == 0 {
            for flags in &mut self.edit(rows.clone()).flags[rows] {
                *flags |= SEEN;
            }
        } else {
            for (bit, flags) in self.edit(rows.clone()).flags[rows].iter_mut().enumerate() {
                *flags |= if near >> bit & 1 == 0 { SEEN } else { 0 };
            }
        }
    }
}

impl World {
    /// Waits until after the contacts, because a fast bullet can hit something on its way out, and bounce back.
    pub fn remove_departed(&mut self, content: &Content) {
        for index in 0..self.departing.len() {
            let entity = self.departing[index];
            let bounds = self.bounds(content);
            let is_trail_in_bounds = self.table(entity).trail(entity.row).rev().any(|at| bounds.meets(&Aabb::at(at)));
            if !is_in_bounds(self.outer_box(content, entity.kind(), entity.row), bounds) && !is_trail_in_bounds {
                self.remove(content, entity, Reason::Edge);
            }
        }
    }

    /// For a type, along x and along y.
    pub(in crate::world) fn safe_ranges(&self, content: &Content, kind: usize) -> [SafeRange; 2] {
        let margin = match self.tables[kind].shared(Field::Edges).map(Edges::from_stored) {
            Some(Edges::None) => f64::NEG_INFINITY,
            Some(Edges::Wrap) => 0.0,
            _ => self.reach(content, kind),
        };
        let Aabb { min, max } = self.bounds(content);
        [(min.x, max.x), (min.y, max.y)].map(|(low, high)| SafeRange { low: low + margin, high: high - margin })
    }

    /// Nearly all entities are well inside, so this goes by the bits that the move has left in `near_edge`.
    pub(super) fn apply_edges(&mut self, content: &Content, kind: usize) {
        let settled = self.tables[kind].settled;
        for (chunk, first) in (0..settled).step_by(CHUNK).enumerate() {
            let mut near = self.near_edge[0][chunk] | self.near_edge[1][chunk];
            self.tables[kind].mark_seen(first..settled.min(first + CHUNK), near);
            while near != 0 {
                self.at_edge(content, kind, first + near.trailing_zeros() as usize);
                // Clears the lowest bit.
                near &= near - 1;
            }
        }
    }

    /// Holds the move of one that is about to slide inside, so that solids have the last word on where it ends.
    pub(in crate::world) fn clamp_early(&mut self, content: &Content, kind: usize, row: usize) {
        if self.tables[kind].edge_rule(row) == Edges::Clamp {
            self.at_edge(content, kind, row);
        }
    }

    pub(in crate::world) fn at_edge(&mut self, content: &Content, kind: usize, row: usize) {
        let bounds = self.bounds(content);
        let at = self.tables[kind].position(row);
        match self.tables[kind].edge_rule(row) {
            _ if self.is_asleep(self.tables[kind].ids[row]) => {}
            Edges::None => {}
            Edges::Wrap => {
                let wrap = |at: f64, low: f64, high: f64| {
                    if (low..high).contains(&at) { at } else { low + (at - low).rem_euclid(high - low) }
                };
                let wrapped = Vec2::new(wrap(at.x, bounds.min.x, bounds.max.x), wrap(at.y, bounds.min.y, bounds.max.y));
                if wrapped != at {
                    self.tables[kind].teleport(row, wrapped);
                }
            }
            Edges::Clamp => {
                let back = way_back(self.outer_box(content, kind, row), bounds);
                self.tables[kind].set_position(row, at + back);
            }
            Edges::Bounce => self.bounce(content, kind, row),
            Edges::Remove => self.notice_departure(content, kind, row),
        }
    }

    fn bounce(&mut self, content: &Content, kind: usize, row: usize) {
        let outer = self.outer_box(content, kind, row);
        let back = way_back(outer, self.bounds(content));
        let room = self.bounds(content).size() - outer.size();
        let table = &mut self.tables[kind];
        let velocity = table.velocity(row);
        let x = Bounce::new(back.x, velocity.x, room.x);
        let y = Bounce::new(back.y, velocity.y, room.y);
        table.set_position(row, table.position(row) + Vec2::new(x.shift, y.shift));
        table.set_velocity(row, Vec2::new(x.velocity, y.velocity));
    }

    fn notice_departure(&mut self, content: &Content, kind: usize, row: usize) {
        let bounds = self.bounds(content);
        let outer = self.outer_box(content, kind, row);
        let table = &mut self.tables[kind];
        if is_in_bounds(outer, bounds) {
            table.edit_row(row).flags[row] |= SEEN;
            return;
        }
        let from = table.start(row);
        let at = table.position(row);
        let was_in_bounds = table.flags[row] & SEEN != 0 || is_in_bounds(outer.moved(from - at), bounds);
        let surroundings = bounds.grown(bounds.size().x.max(bounds.size().y).max(256.0));
        let is_lost = !surroundings.meets(&outer) && (at - from).dot(way_back(outer, bounds)) < 0.0;
        if was_in_bounds || is_lost {
            self.departing.push(table.entity(row));
        }
    }
}
