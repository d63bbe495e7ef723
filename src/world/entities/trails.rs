//! The ribbons that types with a `trail` leave.

use crate::collision::{Aabb, Hitbox, Vec2};
use crate::content::{Content, Field};
use crate::world::{Table, World};

impl Table {
    /// Where the entity began each of its last ticks, oldest first, and then where it is now.
    pub fn path(&self, row: usize) -> Vec<Vec2> {
        self.trail(row).chain([self.position(row)]).collect()
    }
}

impl World {
    /// Call once everything has moved.
    pub fn extend_trails(&mut self) {
        for kind in 0..self.tables.len() {
            if self.tables[kind].layout.trail_ticks == 0 {
                continue;
            }
            for row in self.sleepers(kind)..self.tables[kind].settled {
                let table = &mut self.tables[kind];
                table.extend_trail(row, table.start(row));
            }
        }
    }

    /// The width of an entity's trail, which follows its `scale`.
    pub fn trail_width(&self, content: &Content, kind: usize, row: usize) -> f64 {
        content.kinds[kind].trail.map_or(0.0, |trail| trail.width) * self.tables[kind].get(Field::Scale, row)
    }

    /// The box around its [`ribbon`](Self::ribbon), at a small part of the cost.
    pub(in crate::world) fn trail_bounds(&self, content: &Content, kind: usize, row: usize) -> Option<Aabb> {
        let table = &self.tables[kind];
        table.trail(row).next()?;
        crate::meter::charge(table.layout.trail_ticks);
        let path = table.trail(row).fold(Aabb::at(table.position(row)), |area, point| area.union(Aabb::at(point)));
        Some(path.grown(self.trail_width(content, kind, row) / 2.0))
    }

    /// The hitbox of an entity's trail, in the world's coordinates, if it has one that hits.
    pub(in crate::world) fn ribbon(&self, content: &Content, kind: usize, row: usize) -> Option<Hitbox> {
        content.kinds[kind].hitting_trail()?;
        let path = self.tables[kind].path(row);
        (path.len() > 1).then(|| Hitbox::ribbon(&path, self.trail_width(content, kind, row) / 2.0))
    }
}
