//! What `check` says: its findings, the pack that can mend each, and what it left out.

pub mod blame;
pub mod finding;
pub mod skipped;
pub mod words;

use super::{Finding, GoalReport, TypeTiming, Verdict};

pub struct CheckReport {
    /// Errors come first.
    pub findings: Vec<Finding>,
    pub verdict: Verdict,
    /// How many scenarios were searched.
    pub scenarios: usize,
    pub timings: Vec<TypeTiming>,
    pub goals: Vec<GoalReport>,
    /// Sentences about what was not searched or measured.
    pub skipped: Vec<String>,
}
