//! The ribbons that types with a `trail` leave.

use crate::collision::{Hitbox, Vec2};
use crate::content::{Content, Field};
use crate::world::{Table, World};

impl Table {
    /// Where the entity began each of its last ticks, oldest first, and then where it is now.
    pub fn path(&self, row: usize) -> Vec<Vec2> {
        let remembered = self.trail(row).iter().copied().filter(|point| !point.x.is_nan());
        remembered.chain([self.position(row)]).collect()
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
                let start = table.start(row);
                let trail = table.trail_mut(row);
                trail[0] = start;
                trail.rotate_left(1);
            }
        }
    }

    /// The width of an entity's trail, which follows its `scale`.
    pub fn trail_width(&self, content: &Content, kind: usize, row: usize) -> f64 {
        content.kinds[kind].trail.map_or(0.0, |trail| trail.width) * self.tables[kind].get(Field::Scale, row)
    }

    /// The hitbox of an entity's trail, in the world's coordinates, if it has one that hits.
    pub(in crate::world) fn ribbon(&self, content: &Content, kind: usize, row: usize) -> Option<Hitbox> {
        content.kinds[kind].hitting_trail()?;
        let path = self.tables[kind].path(row);
        (path.len() > 1).then(|| Hitbox::ribbon(&path, self.trail_width(content, kind, row) / 2.0))
    }
}
