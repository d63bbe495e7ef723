//! What a spawner remembers.

use crate::world::{Handle, Random};

#[derive(Clone, Default)]
pub struct SpawnerState {
    pub random: Random,
    /// The clock at the last spawn.
    pub last: Option<u32>,
    /// What the spawner has brought that may still be alive, oldest first.
    pub alive: Vec<Handle>,
    /// How long that list was, and how many entities had been removed, when it last held only the living.
    pub(in crate::world) pruned: (usize, u64),
    pub streak: Streak,
}

/// The type that came last, and how often in a row it has come.
#[derive(Clone, Copy, Default)]
pub struct Streak {
    pub kind: usize,
    pub length: usize,
}
