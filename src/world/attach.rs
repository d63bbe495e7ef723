//! Entities that follow a parent.

use super::{EntityRef, Handle, Reason, World};
use crate::collision::Vec2;
use crate::content::{Content, Field, NONE};
use crate::fault::Fault;
use crate::limits::ATTACH_DEPTH;

/// The top of a chain of parents.
struct Root {
    entity: EntityRef,
    /// From the top to the entity that the chain began with.
    offset: Vec2,
}

impl World {
    #[inline]
    fn parent(&self, child: EntityRef) -> Option<Handle> {
        let stored = self.get(child, Field::Parent);
        (stored != NONE).then_some(Handle(stored as u64))
    }

    /// An entity, its parent, and so on, as far as they still have rows.
    fn chain_from(&self, entity: EntityRef) -> Vec<EntityRef> {
        std::iter::successors(Some(entity), |&link| self.find(self.parent(link)?)).collect()
    }

    pub fn attach(&mut self, child: EntityRef, parent: EntityRef, offset: Vec2) -> Result<(), Fault> {
        let above = self.chain_from(parent);
        let is_too_deep = |world: &Self| above.len() + world.get(child, Field::ChainBelow) as usize > ATTACH_DEPTH;
        if is_too_deep(self) {
            // The chains that the field counts may have been taken apart since.
            self.measure_chains();
        }
        if above.contains(&child) || is_too_deep(self) {
            let message = format!("attachments cannot go in a circle, or more than {ATTACH_DEPTH} deep");
            return Err(Fault::past_limit(message).about("attach"));
        }
        self.note_chain(&above, self.get(child, Field::ChainBelow) + 1.0);

        let at = self.table(parent).position(parent.row) + offset;
        let table = self.table_mut(child);
        table.set(Field::Parent, child.row, parent.handle.0 as f64);
        table.set(Field::ParentDx, child.row, offset.x);
        table.set(Field::ParentDy, child.row, offset.y);
        table.teleport(child.row, at);
        Ok(())
    }

    pub fn detach(&mut self, child: EntityRef) {
        self.table_mut(child).set(Field::Parent, child.row, NONE);
    }

    /// Notes that a chain of this length hangs below the first of `links`, and a longer one below each that follows.
    fn note_chain(&mut self, links: &[EntityRef], mut length: f64) {
        for &link in links {
            if self.get(link, Field::ChainBelow) < length {
                self.table_mut(link).set(Field::ChainBelow, link.row, length);
            }
            length += 1.0;
        }
    }

    /// Makes [`Field::ChainBelow`] exact.
    fn measure_chains(&mut self) {
        for table in self.tables.iter_mut().filter(|table| !table.is_unused(Field::ChainBelow)) {
            for row in 0..table.ids.len() {
                table.set(Field::ChainBelow, row, 0.0);
            }
        }
        for child in self.attached() {
            self.note_chain(&self.chain_from(child), 0.0);
        }
    }

    /// The living entities that have a parent.
    fn attached(&self) -> Vec<EntityRef> {
        let tables = self.tables.iter().filter(|table| !table.is_unused(Field::Parent));
        let living = tables.flat_map(|table| table.living().map(|row| table.entity(row)));
        living.filter(|&entity| self.parent(entity).is_some()).collect()
    }

    /// `None` if one of the entity's parents is gone.
    fn root(&self, entity: EntityRef) -> Option<Root> {
        let mut root = Root { entity, offset: Vec2::ZERO };
        while let Some(parent) = self.parent(root.entity) {
            let offset = Vec2::new(self.get(root.entity, Field::ParentDx), self.get(root.entity, Field::ParentDy));
            root = Root { entity: self.find_living(parent)?, offset: root.offset + offset };
        }
        Some(root)
    }

    #[inline]
    pub(super) fn is_orphan(&self, entity: EntityRef) -> bool {
        self.parent(entity).is_some() && self.root(entity).is_none()
    }

    pub fn follow_parents(&mut self, content: &Content) {
        self.remove_orphans(content);
        for child in self.attached() {
            let Some(Root { entity: root, offset }) = self.root(child) else { continue };
            let from = self.table(root).start(root.row);
            let to = self.table(root).position(root.row);
            let table = self.table_mut(child);
            table.set_position(child.row, to + offset);
            // The child's path is its parent's, so a parent's jump is not swept for the child either.
            table.set_start(child.row, from + offset);
        }
    }

    pub fn remove_orphans(&mut self, content: &Content) {
        for child in self.attached() {
            if self.is_orphan(child) {
                self.remove(content, child, Reason::Parent);
            }
        }
    }
}
