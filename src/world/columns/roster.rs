//! Walks over the entities of many types in the order of spawning, without asking every type at every step.

use crate::content::Content;
use crate::world::{EntityRef, Handle, World};

/// Up to this many types are asked at every step.
const FEW_TYPES: usize = 2;

/// The entities of one selector. It is no part of the world, and is made only once the steps have cost as much.
#[derive(Default)]
pub struct Roster {
    /// Some may have been removed since.
    entities: Vec<EntityRef>,
    /// It knows all entities up to this id.
    newest: u64,
    /// The entities before this are all removed.
    first_living: usize,
    /// Where the next step is likely to go on.
    next: usize,
    /// The types that have been asked, since it last caught up.
    work: usize,
}

impl Roster {
    /// `None` if it knows of none, though there may be newer ones.
    fn next_after(&mut self, world: &World, after: Handle) -> Option<EntityRef> {
        let is_next = self.next.checked_sub(1).is_some_and(|last| self.entities[last].handle == after);
        let from = if is_next { self.next } else { self.entities.partition_point(|entity| entity.handle <= after) };
        let from = from.max(self.first_living);
        let dead = self.entities[from..].iter().take_while(|&&entity| !world.is_alive(entity)).count();
        if from == self.first_living {
            self.first_living += dead;
        }
        let found = *self.entities.get(from + dead)?;
        self.next = from + dead + 1;
        Some(found)
    }

    fn catch_up_if_it_pays(&mut self, world: &World, kinds: &[usize]) {
        self.work += kinds.len();
        let rows: usize = kinds.iter().map(|&kind| world.tables[kind].ids.len()).sum();
        if self.work < rows.saturating_sub(self.entities.len()) {
            return;
        }
        let known = self.entities.len();
        for table in kinds.iter().map(|&kind| &world.tables[kind]) {
            let first = table.ids.partition_point(|handle| handle.id() <= self.newest);
            self.entities.extend((first..table.ids.len()).map(|row| table.entity(row)));
        }
        sort_by_spawning(&mut self.entities[known..]);
        self.newest = world.last_id();
        self.work = 0;
    }
}

/// Entities that came one after the other are put straight into their places.
pub fn sort_by_spawning(entities: &mut [EntityRef]) {
    if entities.is_sorted_by_key(|entity| entity.handle) {
        return;
    }
    let ids = || entities.iter().map(|entity| entity.handle.id());
    let oldest = ids().min().unwrap_or(0);
    let span = ids().max().unwrap_or(0) - oldest + 1;
    if span > 8 * entities.len() as u64 {
        return entities.sort_by_key(|entity| entity.handle);
    }
    const NOBODY: u32 = u32::MAX;
    let mut by_id = vec![NOBODY; span as usize];
    for (id, index) in ids().zip(0..) {
        by_id[(id - oldest) as usize] = index;
    }
    let unsorted = entities.to_vec();
    for (place, &index) in entities.iter_mut().zip(by_id.iter().filter(|&&index| index != NOBODY)) {
        *place = unsorted[index as usize];
    }
}

impl World {
    /// As [`next_after`](Self::next_after), for the types of a selector.
    pub fn next_in(&mut self, content: &Content, selector: usize, after: Handle) -> Option<EntityRef> {
        let kinds = &content.selectors[selector];
        if kinds.len() <= FEW_TYPES {
            return self.next_after(kinds, after);
        }
        let mut rosters = std::mem::take(&mut self.rosters);
        let roster = rosters.entry(selector).or_default();
        let mut next = roster.next_after(self, after);
        if next.is_none() && roster.newest < self.last_id() {
            roster.catch_up_if_it_pays(self, kinds);
            next = self.next_after(kinds, after);
        }
        self.rosters = rosters;
        next
    }
}
