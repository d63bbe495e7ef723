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
