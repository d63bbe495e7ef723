//! What a spawner remembers.

use super::{Handle, Random, World};

#[derive(Clone, Default)]
pub struct SpawnerState {
    pub random: Random,
    /// The clock at the last spawn.
    pub last: Option<u32>,
    /// What the spawner has brought that may still be alive, oldest first.
    pub alive: Vec<Handle>,
    pub streak: Streak,
}

/// The type that came last, and how often in a row it has come.
#[derive(Clone, Copy, Default)]
pub struct Streak {
    pub kind: usize,
    pub length: usize,
}

impl World {
    /// The living entities that a spawner has brought, oldest first.
    pub fn living_spawns(&mut self, spawner: usize) -> &[Handle] {
        let mut alive = std::mem::take(&mut self.spawners[spawner].alive);
        alive.retain(|&handle| self.find_living(handle).is_some());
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
