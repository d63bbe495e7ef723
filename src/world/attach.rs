//! Entities that follow a parent.

use super::{Handle, Reason, World};
use crate::collision::Vec2;
use crate::content::{Content, Field, NONE};
use crate::fault::Fault;
use crate::limits::ATTACH_DEPTH;

impl World {
    fn parent(&self, kind: usize, row: usize) -> Option<Handle> {
        Some(self.tables[kind].get(Field::Parent, row))
            .filter(|&parent| parent != NONE)
            .map(|parent| Handle(parent as u64))
    }

    fn offset(&self, kind: usize, row: usize) -> Vec2 {
        Vec2::new(self.tables[kind].get(Field::ParentDx, row), self.tables[kind].get(Field::ParentDy, row))
    }

    pub fn attach(
        &mut self,
        (child, row): (Handle, usize),
        parent: (Handle, usize),
        offset: Vec2,
    ) -> Result<(), Fault> {
        let line = std::iter::successors(Some(parent.0), |&handle| self.parent(handle.kind(), self.row(handle)?));
        if line.enumerate().any(|(depth, ancestor)| ancestor == child || depth == ATTACH_DEPTH) {
            return Err(Fault::new(format!("attachments cannot go in a circle, or more than {ATTACH_DEPTH} deep")));
        }
        let at = self.tables[parent.0.kind()].position(parent.1) + offset;
        let table = &mut self.tables[child.kind()];
        for (field, value) in
            [(Field::Parent, parent.0.0 as f64), (Field::ParentDx, offset.x), (Field::ParentDy, offset.y)]
        {
            table.set(field, row, value);
        }
        table.teleport(row, at);
        Ok(())
    }

    fn attached(&self) -> Vec<(usize, usize)> {
        let tables = self.tables.iter().enumerate().filter(|(_, table)| !table.is_unused(Field::Parent));
        let rows = tables.flat_map(|(kind, table)| table.living().map(move |row| (kind, row)));
        rows.filter(|&(kind, row)| self.parent(kind, row).is_some()).collect()
    }

    /// The top of an entity's chain of parents and the offset from it, or `None` if one of them is gone.
    fn root(&self, mut kind: usize, mut row: usize) -> Option<(usize, usize, Vec2)> {
        let mut offset = Vec2::ZERO;
        for _ in 0..ATTACH_DEPTH {
            let Some(parent) = self.parent(kind, row) else { break };
            offset = offset + self.offset(kind, row);
            (kind, row) = (parent.kind(), self.living_row(parent)?);
        }
        Some((kind, row, offset))
    }

    #[inline]
    pub fn is_orphan(&self, kind: usize, row: usize) -> bool {
        self.parent(kind, row).is_some() && self.root(kind, row).is_none()
    }

    pub fn follow_parents(&mut self, content: &Content) {
        self.remove_orphans(content);
        for (kind, row) in self.attached() {
            let Some((root, root_row, offset)) = self.root(kind, row) else { continue };
            let (from, to) = (self.tables[root].start(root_row), self.tables[root].position(root_row));
            self.tables[kind].set_position(row, to + offset);
            // Its path is its parent's, so a parent's jump is not swept for the child either.
            self.tables[kind].set_start(row, from + offset);
        }
    }

    pub fn remove_orphans(&mut self, content: &Content) {
        for (kind, row) in self.attached() {
            if self.is_orphan(kind, row) {
                self.remove(content, kind, row, Reason::Parent);
            }
        }
    }
}
