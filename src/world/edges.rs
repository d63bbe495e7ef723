//! What happens at the edge of the screen.

use super::table::SEEN;
use super::{Reason, World};
use crate::collision::{Aabb, Vec2};
use crate::content::{Content, Edges, Field, NONE};

pub(super) const CHUNK: usize = 64;

/// A bit for each coordinate that is not strictly between `low` and `high`.
#[inline(always)]
pub(super) fn outside(values: &[f64], (low, high): (f64, f64)) -> u64 {
    let is_outside = |&value: &f64| (value <= low) | (value >= high);
    if !values.iter().fold(false, |any, value| any | is_outside(value)) {
        return 0;
    }
    values.iter().enumerate().fold(0, |bits, (i, value)| bits | u64::from(is_outside(value)) << i)
}

fn shows(outer: Aabb, size: Vec2) -> bool {
    let inside = |low: f64, high: f64, size: f64| low < size && (high > 0.0 || low >= 0.0);
    inside(outer.min.x, outer.max.x, size.x) && inside(outer.min.y, outer.max.y, size.y)
}

/// The shift and the new speed along one axis, for what is `back` from being inside and has `room` to move in.
fn bounce(back: f64, speed: f64, room: f64) -> (f64, f64) {
    // Only what heads outward bounces, so that an entity can enter from outside.
    if back * speed >= 0.0 {
        return (0.0, speed);
    }
    // It may be fast enough to reach the other edge too, and to come back from there.
    let beyond = if room > 0.0 { back.abs().min(speed.abs()) % (2.0 * room) } else { 0.0 };
    let (inward, speed) = if beyond > room.max(0.0) { (2.0 * room - beyond, speed) } else { (beyond, -speed) };
    (back + inward.copysign(back), speed)
}

impl World {
    /// Waits until after the contacts, because a fast bullet can hit something on its way out, and bounce back.
    pub fn remove_departed(&mut self, content: &Content) {
        for index in 0..self.departing.len() {
            let (kind, row) = self.departing[index];
            if !shows(self.outer_box(content, kind, row), content.game.size) {
                self.remove(content, kind, row, Reason::Edge);
            }
        }
    }

    /// For each axis, the positions between which no entity of a type needs its edge rule.
    pub(super) fn safe_ranges(&self, content: &Content, kind: usize) -> [(f64, f64); 2] {
        let margin = match self.tables[kind].shared(Field::Edges).map(Edges::from_stored) {
            Some(Edges::None) => f64::NEG_INFINITY,
            Some(Edges::Wrap) => 0.0,
            _ => self.reach(content, kind),
        };
        [content.game.size.x, content.game.size.y].map(|side| (margin, side - margin))
    }

    /// Nearly all are well inside, so it goes by the bits that the move has left in `near_edge`.
    pub(super) fn apply_edges(&mut self, content: &Content, kind: usize) {
        let shared = self.tables[kind].shared(Field::Edges).map(Edges::from_stored);
        for (chunk, first) in (0..self.tables[kind].settled).step_by(CHUNK).enumerate() {
            let table = &mut self.tables[kind];
            let (rows, mut near) =
                (first..table.settled.min(first + CHUNK), self.near_edge[0][chunk] | self.near_edge[1][chunk]);
            if shared.is_none() || (shared == Some(Edges::Remove) && !table.is_unused(Field::Parent)) {
                for row in rows.filter(|row| near >> (row - first) & 1 == 0) {
                    let is_free = table.get(Field::Parent, row) == NONE;
                    table.flags[row] |= if is_free && Edges::from_stored(table.get(Field::Edges, row)) == Edges::Remove
                    {
                        SEEN
                    } else {
                        0
                    };
                }
            } else if shared == Some(Edges::Remove) {
                let flags = table.flags[rows].iter_mut();
                match near {
                    0 => flags.for_each(|flags| *flags |= SEEN),
                    _ => flags.enumerate().for_each(|(i, flags)| *flags |= if near >> i & 1 == 0 { SEEN } else { 0 }),
                }
            }
            while near != 0 {
                self.at_edge(content, kind, first + near.trailing_zeros() as usize);
                near &= near - 1;
            }
        }
    }

    fn at_edge(&mut self, content: &Content, kind: usize, row: usize) {
        let (table, size) = (&self.tables[kind], content.game.size);
        let (at, from, edges) =
            (table.position(row), table.start(row), Edges::from_stored(table.get(Field::Edges, row)));
        if edges == Edges::None || table.get(Field::Parent, row) != NONE {
            return;
        }
        if edges == Edges::Wrap {
            let wrapped = Vec2::new(at.x.rem_euclid(size.x), at.y.rem_euclid(size.y));
            return if wrapped != at {
                self.tables[kind].teleport(row, wrapped)
            };
        }
        let outer = self.outer_box(content, kind, row);
        let table = &mut self.tables[kind];
        // How far it must move to be wholly on screen.
        let back = (-outer.min).max(Vec2::ZERO) + (size - outer.max).min(Vec2::ZERO);
        match edges {
            Edges::Clamp => table.set_position(row, at + back),
            Edges::Bounce => {
                let (velocity, room) = (table.velocity(row), size - outer.size());
                let ((dx, vx), (dy, vy)) = (bounce(back.x, velocity.x, room.x), bounce(back.y, velocity.y, room.y));
                table.set_position(row, at + Vec2::new(dx, dy));
                table.set_velocity(row, Vec2::new(vx, vy));
            }
            _ => {
                let shows = |outer: Aabb| shows(outer, size);
                let far = Aabb { min: Vec2::ZERO, max: size }.grown(size.x.max(size.y).max(256.0));
                if shows(outer) {
                    table.flags[row] |= SEEN;
                } else if table.flags[row] & SEEN != 0
                    || shows(outer.moved(from - at))
                    || (!far.meets(&outer) && (at - from).dot(back) < 0.0)
                {
                    self.departing.push((kind, row));
                }
            }
        }
    }
}
