//! Says whether a game's hitboxes are honest and whether it can be survived, from its real sprites and scripts.
//!
//! [`check`] first plays a `baseline`: a run in which the spawners are silent. Each `scenario` branches off a baseline
//! and makes one or two spawn rules come. The `survey` has the `search` look for a way through every scenario and
//! through some whole runs, and `verdict` says what that shows. The `lint` then compares hitboxes with art, at the
//! positions where the survey saw each type.

mod autopilot;
mod baseline;
mod declared;
mod detour;
mod drawing;
mod figure;
mod finding;
mod fit;
mod lint;
mod mismatch;
mod pass;
mod random_player;
mod route;
mod scenario;
mod search;
mod sightings;
mod survey;
mod timing;
mod verdict;
mod workers;

pub use autopilot::Autopilot;
pub use finding::{Finding, Severity};
pub use fit::{Fit, fit};
pub use timing::{EARLIEST, STRIDES, Timing, TimingWindow};
pub use verdict::{Evidence, Verdict};

use crate::fault::Faults;
use crate::limits::REPLAY_TICKS;
use crate::pack::{Packs, Sources};
use baseline::Baseline;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};
use survey::Survey;
use workers::WorkerPool;

/// How long a whole run is, for a game that does not say.
const USUAL_TICKS: u32 = 3600;

pub struct Settings {
    /// One for each whole run.
    pub seeds: Vec<u64>,
    /// The length of a whole run, in place of the game's own.
    pub ticks: Option<u32>,
    /// For the search, and again for the lint.
    pub time: Duration,
}

pub struct CheckReport {
    /// Errors come first.
    pub findings: Vec<Finding>,
    pub verdict: Verdict,
    /// How many scenarios were searched.
    pub scenarios: usize,
    /// By the name of a type: its timing at the earliest and at the latest tick that it comes.
    pub timings: Vec<(String, Vec<Timing>)>,
}

pub fn check(packs: &Packs, settings: &Settings) -> Result<CheckReport, Faults> {
    let pool = WorkerPool::new(Arc::new(Sources::read(packs)?), Instant::now() + settings.time);
    let mut game = pool.load_game()?;
    let ticks = settings.ticks.or(game.content.game.check_ticks).unwrap_or(USUAL_TICKS).min(REPLAY_TICKS as u32);
    let baselines = Baseline::all(&pool, &mut game, ticks)?;
    let survey = Survey::new(&pool, &game.content, &baselines, &settings.seeds, ticks)?;
    pool.note_hidden_state(&game);

    let missed_a_rule = baselines.iter().any(|baseline| baseline.has_missed_a_rule(&survey.seen));
    let (verdict, mut findings) = verdict::judge(&pool, packs, &survey, missed_a_rule)?;
    if let Some(fault) = drawing::first_fault(&mut game, Baseline::SEED, ticks, || pool.is_late()) {
        findings.push(Finding::error("script-error", fault));
    }
    pool.note_hidden_state(&game);
    for fault in pool.hidden_state() {
        findings.push(Finding::warning("hidden-state", fault));
    }
    for fault in game.warnings() {
        findings.push(Finding::warning("load-warning", fault.clone()));
    }
    let declared = declared::inspect(&game, &survey.seen, &baselines[0]);
    findings.extend(declared.findings);
    let mut timings = Vec::new();
    for (kind, of_kind) in survey.timings {
        findings.extend(timing::finding(&game, kind, &of_kind));
        timings.push((game.content.kinds[kind].name.clone(), of_kind));
    }
    let lint_deadline = Instant::now() + settings.time;
    findings.extend(lint::all_pairs(&pool, &game.content, &survey.seen, &declared.absent, lint_deadline)?);

    findings.sort_by_key(|finding| finding.level);
    let mut known = BTreeSet::new();
    findings.retain(|finding| known.insert(finding.fault.to_string()));
    Ok(CheckReport { findings, verdict, scenarios: survey.scenarios, timings })
}
