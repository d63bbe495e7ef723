//! Keeps track of what each spawner has brought.

use super::spawners::Streak;
use crate::world::{Handle, World};

impl World {
    /// The living entities that a spawner has brought, oldest first. The list is searched only if it reaches `limit` or
    /// has doubled, so if it is shorter than `limit`, only its last is sure to be alive.
    pub fn living_spawns(&mut self, spawner: usize, limit: usize) -> &[Handle] {
        let mut alive = std::mem::take(&mut self.spawners[spawner].alive);
        let is_alive = |handle: Handle| self.find_living(handle).is_some();
        let (length, removed) = self.spawners[spawner].pruned;
        if alive.len() > 2 * length || (alive.len() >= limit && removed != self.globals.removed) {
            alive.retain(|&handle| is_alive(handle));
            self.spawners[spawner].pruned = (alive.len(), self.globals.removed);
        } else {
            alive.truncate(alive.iter().rposition(|&handle| is_alive(handle)).map_or(0, |last| last + 1));
        }
        self.spawners[spawner].alive = alive;
        &self.spawners[spawner].alive
    }

    pub fn note_spawn(&mut self, spawner: usize, spawned: Handle) {
        let clock = self.clock();
        let state = &mut self.spawners[spawner];
        let earlier = if state.streak.kind == spawned.kind() { state.streak.length } else { 0 };
        state.streak = Streak { kind: spawned.kind(), length: earlier + 1 };
        state.last = Some(clock);
        state.alive.push(spawned);
        self.overrides.note_spawn(spawner);
    }
}
