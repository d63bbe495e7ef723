//! Entities that follow a parent.

use super::family::Link;
use crate::collision::Vec2;
use crate::content::{Content, Field, NONE};
use crate::fault::Fault;
use crate::limits::ATTACH_DEPTH;
use crate::world::{EntityRef, Handle, Reason, World};
use rustc_hash::{FxHashMap, FxHashSet};

/// A tick searches all entities for orphans this often, and from then on goes from parents to their children.
const MOST_SEARCHES: u32 = 4;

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
        self.family.note_attachment(child.handle, parent.handle);
        Ok(())
    }

    pub fn detach(&mut self, child: EntityRef) {
        self.table_mut(child).set(Field::Parent, child.row, NONE);
        self.family.links = None;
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

    /// `None` if one of the entity's parents is gone. `near` is the row of the parent that was found last.
    fn link(&self, child: EntityRef, near: &mut usize) -> Option<Link> {
        let mut link = Link { child, root: child, offset: Vec2::ZERO };
        while let Some(parent) = self.parent(link.root) {
            let offset = Vec2::new(self.get(link.root, Field::ParentDx), self.get(link.root, Field::ParentDy));
            link.offset = link.offset + offset;
            link.root = self.find_near(parent, *near).filter(|&parent| self.is_alive(parent))?;
            *near = link.root.row;
        }
        Some(link)
    }

    #[inline]
    pub(in crate::world) fn is_orphan(&self, entity: EntityRef) -> bool {
        self.parent(entity).is_some() && self.link(entity, &mut { entity.row }).is_none()
    }

    pub fn follow_parents(&mut self, content: &Content) {
        self.remove_orphans(content);
        let links = self.family.links.take().unwrap_or_else(|| self.find_links().0);
        for &Link { child, root, offset } in &links {
            let from = self.table(root).start(root.row);
            let to = self.table(root).position(root.row);
            let table = self.table_mut(child);
            table.set_position(child.row, to + offset);
            // The child's path is its parent's, so a parent's jump is not swept for the child either.
            table.set_start(child.row, from + offset);
        }
        self.family.links = Some(links);
    }

    /// Those of all attached entities, and apart from them the orphans.
    fn find_links(&self) -> (Vec<Link>, Vec<EntityRef>) {
        let mut links = Vec::new();
        let mut orphans = Vec::new();
        let mut near = 0;
        for child in self.attached() {
            match self.link(child, &mut near) {
                Some(link) => links.push(link),
                None => orphans.push(child),
            }
        }
        (links, orphans)
    }

    /// They are removed by type, and then by row.
    pub fn remove_orphans(&mut self, content: &Content) {
        let mut links = None;
        let orphans = match self.family.suspects.take() {
            Some(suspects) if suspects.is_empty() => return self.family.suspects = Some(suspects),
            Some(suspects) if self.family.searches >= MOST_SEARCHES => self.orphans_under(suspects),
            _ => {
                self.family.searches += 1;
                let (found, orphans) = self.find_links();
                links = Some(found);
                orphans
            }
        };
        for orphan in orphans {
            self.remove(content, orphan, Reason::Parent);
        }
        self.family.links = links;
        self.family.suspects = Some(Vec::new());
    }

    /// The orphans among these entities and all who hang on them.
    fn orphans_under(&mut self, mut pending: Vec<Handle>) -> Vec<EntityRef> {
        let children = self.family.children.take().unwrap_or_else(|| self.children_by_parent());
        let mut met = FxHashSet::default();
        let mut orphans = Vec::new();
        while let Some(handle) = pending.pop() {
            if met.insert(handle) {
                orphans.extend(self.find_living(handle).filter(|&entity| self.is_orphan(entity)));
                pending.extend(children.get(&handle).into_iter().flatten());
            }
        }
        self.family.children = Some(children);
        orphans.sort_by_key(|orphan| (orphan.kind(), orphan.row));
        orphans
    }

    fn children_by_parent(&self) -> FxHashMap<Handle, Vec<Handle>> {
        let mut children = FxHashMap::<Handle, Vec<Handle>>::default();
        for child in self.attached() {
            children.entry(Handle(self.get(child, Field::Parent) as u64)).or_default().push(child.handle);
        }
        children
    }
}
