//! Questions about which entities there are, and where.

use super::{EntityRef, Handle, World};
use crate::collision::{self, Aabb, Body, Contact, Vec2};
use crate::content::Content;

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
        into.sort_by_key(|entity| entity.handle);
    }

    /// The living entities of these types that could reach into `area`.
    fn bodies_near<'a>(
        &'a self,
        content: &'a Content,
        kinds: &'a [usize],
        area: Aabb,
    ) -> impl Iterator<Item = (EntityRef, Body<'a>)> {
        kinds.iter().flat_map(move |&kind| {
            let table = &self.tables[kind];
            let near = area.grown(self.reach(content, kind) + 1e-3);
            let rows = table.living().filter(move |&row| near.meets(&Aabb::at(table.position(row))));
            rows.filter_map(move |row| Some((table.entity(row), self.body(content, kind, row)?)))
        })
    }

    /// Whether two entities are alive and overlap now.
    pub fn are_touching(&self, content: &Content, a: Handle, b: Handle) -> bool {
        let body = |handle: Handle| self.body(content, handle.kind(), self.living_row(handle)?);
        body(a).zip(body(b)).is_some_and(|(a, b)| collision::overlaps(&a, &b))
    }

    /// The entities that overlap `shape`, in spawn order.
    pub fn overlapping(&self, content: &Content, shape: &Body, kinds: &[usize]) -> Vec<Handle> {
        let near = self.bodies_near(content, kinds, shape.bounds());
        let overlapping = near.filter(|(_, body)| collision::overlaps(shape, body));
        let mut found: Vec<Handle> = overlapping.map(|(entity, _)| entity.handle).collect();
        found.sort_unstable();
        found
    }

    /// The first entity on a ray, with the contact as the ray sees it.
    pub fn raycast(&self, content: &Content, from: Vec2, to: Vec2, kinds: &[usize]) -> Option<(EntityRef, Contact)> {
        let near = self.bodies_near(content, kinds, Aabb::around(&[from, to]));
        let hits = near.filter_map(|(entity, body)| Some((entity, collision::raycast(from, to, &body)?)));
        hits.min_by(|(a, on_a), (b, on_b)| on_a.time.total_cmp(&on_b.time).then(a.handle.cmp(&b.handle)))
    }
}
