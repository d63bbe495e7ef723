//! How much `check` is to search.

use std::time::Duration;

pub struct Settings {
    /// One for each whole run.
    pub seeds: Vec<u64>,
    /// The length of a whole run, in place of the game's own.
    pub ticks: Option<u32>,
    /// For the search, again for the goals, and again for the lint.
    pub time: Duration,
}

impl Settings {
    pub const FIRST_SEED: u64 = 1;
    pub const RUNS: u16 = 4;
    pub const SECONDS: u32 = 120;

    pub fn new(first_seed: u64, runs: u16, seconds: u32) -> Self {
        let seeds = (0..runs).map(|run| first_seed.wrapping_add(run.into())).collect();
        Self { seeds, ticks: None, time: Duration::from_secs(seconds.into()) }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Self::FIRST_SEED, Self::RUNS, Self::SECONDS)
    }
}
