//! Who hangs on whom, worked out once, so that following parents and finding orphans need no searches.
//!
//! The fields of the entities are the truth. This is no part of the world, and is made again whenever it may be wrong.

use crate::collision::Vec2;
use crate::content::Field;
use crate::world::{EntityRef, Handle, Table};
use rustc_hash::FxHashMap;

/// An attached entity, and the top of its chain of parents.
#[derive(Clone, Copy)]
pub struct Link {
    pub child: EntityRef,
    pub root: EntityRef,
    /// From the root to the child.
    pub offset: Vec2,
}

#[derive(Default)]
pub struct Family {
    /// One for each living entity that has a parent, if that is known.
    pub links: Option<Vec<Link>>,
    /// Those who have been removed or attached since orphans were last looked for. `None` if that is not known.
    pub suspects: Option<Vec<Handle>>,
    /// By parent, and perhaps with some that have let go since. It is made only in a tick that has many rounds of removals.
    pub children: Option<FxHashMap<Handle, Vec<Handle>>>,
    /// How often all entities have been searched for orphans in this tick.
    pub searches: u32,
}

/// Whether any entity of a table may be a parent or a child.
#[inline]
fn is_involved(table: &Table) -> bool {
    table.column(Field::Parent).is_some() || table.column(Field::ChainBelow).is_some()
}

impl Family {
    #[inline]
    pub fn note_change_in(&mut self, table: &Table) {
        if is_involved(table) {
            self.links = None;
        }
    }

    #[inline]
    pub fn note_removal(&mut self, handle: Handle, table: &Table) {
        if is_involved(table) {
            self.suspect(handle);
        }
    }

    pub fn note_attachment(&mut self, child: Handle, parent: Handle) {
        self.suspect(child);
        if let Some(children) = &mut self.children {
            children.entry(parent).or_default().push(child);
        }
    }

    fn suspect(&mut self, handle: Handle) {
        self.links = None;
        if let Some(suspects) = &mut self.suspects {
            suspects.push(handle);
        }
    }

    pub fn end_tick(&mut self) {
        self.children = None;
        self.searches = 0;
    }
}
