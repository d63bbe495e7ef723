//! What `check` says: its findings, the pack that can mend each, and what it left out.

pub mod blame;
pub mod finding;
pub mod skipped;
pub mod timing_table;
pub mod words;

use super::{Evidence, Finding, GoalReport, TypeTiming, Verdict};
use words::counted;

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

impl CheckReport {
    /// The verdict, in one line.
    pub fn summary(&self) -> String {
        match &self.verdict {
            Verdict::Survivable(runs) => {
                let ticks = runs.first().map_or(0, |run| run.ticks());
                let mut searched =
                    format!("{} of {}", counted(runs.len(), "whole run"), counted(ticks as usize, "tick"));
                if self.scenarios > 0 {
                    searched += &format!(", and {} of its spawn rules", counted(self.scenarios, "scenario"));
                }
                format!("survivable: {searched}")
            }
            Verdict::Impossible(Evidence { seed, tick, from_tick, .. }) => format!(
                "impossible: with seed {seed}, whatever is pressed after tick {from_tick}, the run ends by tick {tick}"
            ),
            Verdict::Unknown(reason) => format!("unknown: {reason}"),
        }
    }
}
