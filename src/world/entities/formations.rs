//! Keeps a formation's own entity with its members.

use crate::collision::Vec2;
use crate::content::{Content, Field, NONE};
use crate::world::{EntityRef, Handle, Reason, World};
use rustc_hash::FxHashMap;

impl World {
    /// Moves a new entity from its offset to its place in a formation.
    pub fn join_formation(&mut self, member: EntityRef, formation: EntityRef) {
        let origin = self.table(formation).position(formation.row);
        let table = self.table_mut(member);
        let offset = table.position(member.row);
        table.set_position(member.row, origin + offset);
        table.set(Field::Formation, member.row, formation.handle.0 as f64);
        table.set(Field::FormationDx, member.row, offset.x);
        table.set(Field::FormationDy, member.row, offset.y);
    }

    /// Each formation's newest living member, with where that has the formation's origin.
    fn newest_members(&self) -> FxHashMap<Handle, (u64, Vec2)> {
        let mut newest = FxHashMap::<Handle, (u64, Vec2)>::default();
        for table in self.tables.iter().filter(|table| !table.is_unused(Field::Formation)) {
            for row in table.living().filter(|&row| table.get(Field::Formation, row) != NONE) {
                let offset = Vec2::new(table.get(Field::FormationDx, row), table.get(Field::FormationDy, row));
                let member = (table.ids[row].id(), table.position(row) - offset);
                let known = newest.entry(Handle(table.get(Field::Formation, row) as u64)).or_insert(member);
                if member.0 > known.0 {
                    *known = member;
                }
            }
        }
        newest
    }

    /// A formation goes where its last member goes, and is removed once it has none left.
    pub fn follow_members(&mut self, content: &Content) {
        if content.formations().iter().all(|&kind| self.tables[kind].count() == 0) {
            return;
        }
        let newest = self.newest_members();
        for &kind in content.formations() {
            for row in 0..self.tables[kind].ids.len() {
                let formation = self.tables[kind].entity(row);
                match newest.get(&formation.handle) {
                    Some(&(_, origin)) => self.tables[kind].teleport(row, origin),
                    None => self.remove(content, formation, Reason::Removed),
                }
            }
        }
    }
}
