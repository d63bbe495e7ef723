//! Says whether a game's hitboxes are honest and whether it can be survived, from its real sprites and scripts.
//!
//! [`check`] first plays a `baseline`: a run in which the spawners are silent. Each `scenario` branches off a baseline
//! and makes one or two spawn rules come. The `survey` has the `search` look for a way through every scenario and
//! through some whole runs, and `verdict` says what that shows. The `lint` then compares hitboxes with art, at the
//! positions where the survey saw each type.
//!
//! Time is counted in ticks of play. `run` has the rules for that, and `ways` leads through what lies between them.
//!
//! A machine is not a person, so `timing`, `thrown`, `sequences` and `reaction` measure how hard the game is. `unseen`,
//! `harmless`, `idle` and `skipped` say where surviving proves little, and `blame` finds the pack that can mend a
//! finding.
//!
//! `goals` is a search of its own, for a way to each declared goal.

mod art;
mod autopilot;
mod baseline;
mod blame;
mod declared;
mod detour;
mod doubt;
mod drawing;
mod figure;
mod finding;
mod fit;
mod goals;
mod harmless;
mod idle;
mod inputs;
mod keys;
mod lint;
mod menus;
mod mismatch;
mod other_choices;
mod pass;
mod random_player;
mod reaction;
mod recording;
mod roles;
mod route;
mod run;
mod scenario;
mod search;
mod sequences;
mod sightings;
mod skipped;
mod survey;
mod territory;
mod thrown;
mod timing;
mod unseen;
mod verdict;
mod visibility;
mod ways;
mod window;
mod words;
mod workers;

pub use autopilot::Autopilot;
pub use finding::{Finding, Severity};
pub use fit::{Fit, fit};
pub use goals::{GoalReport, GoalVerdict, player_box};
pub use timing::{Timing, TypeTiming};
pub use verdict::{Evidence, Verdict};
pub use window::{EARLIEST, STRIDES, TimingWindow};
pub use words::{counted, ticks};

use crate::fault::Faults;
use crate::limits::REPLAY_TICKS;
use crate::pack::{Packs, Sources};
use crate::runtime::Game;
use crate::system::ProgressBar;
use baseline::Baseline;
use drawing::DrawnRun;
use skipped::Skipped;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};
use survey::Survey;
use timing::Measurement;
use workers::WorkerPool;

/// How long a whole run is, for a game that does not say.
const USUAL_TICKS: u32 = 3600;

pub struct Settings {
    /// One for each whole run.
    pub seeds: Vec<u64>,
    /// The length of a whole run, in place of the game's own.
    pub ticks: Option<u32>,
    /// For the search, again for the goals, and again for the lint.
    pub time: Duration,
}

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

pub fn check(packs: &Packs, settings: &Settings) -> Result<CheckReport, Faults> {
    let (mut report, game) = examine(packs, settings)?;
    // A finding in the game's own files may be due to a mod. Adding the mods one by one shows to which.
    let mut unexplained: Vec<&mut Finding> =
        report.findings.iter_mut().filter(|finding| blame::may_be_a_mods(&game, finding)).collect();
    for count in 0..game.sources().mod_names().len() {
        if unexplained.is_empty() {
            break;
        }
        let Ok((fewer, smaller_game)) = examine(&Packs { most_mods: Some(count), ..packs.clone() }, settings) else {
            continue;
        };
        for finding in unexplained.extract_if(.., |finding| blame::is_among(finding, &fewer.findings)) {
            blame::pass_to_last_mod(&smaller_game, finding);
        }
    }
    for finding in unexplained {
        blame::pass_to_last_mod(&game, finding);
    }
    Ok(report)
}

/// Gives the report, and the game that it is about.
fn examine(packs: &Packs, settings: &Settings) -> Result<(CheckReport, Game), Faults> {
    let pool = WorkerPool::new(Arc::new(Sources::read(packs)?), Instant::now() + settings.time)?;
    let mut game = pool.load_game()?;
    let content = game.content.clone();
    let own_ticks = content.game.check_ticks.unwrap_or(USUAL_TICKS).min(REPLAY_TICKS as u32);
    let ticks = settings.ticks.unwrap_or(own_ticks).min(REPLAY_TICKS as u32);
    let baselines = ProgressBar::during("a first run", || Baseline::all(&pool, &mut game, ticks))?;
    let mut survey = Survey::new(&pool, &content, &baselines, &settings.seeds, ticks)?;
    let drawn = ProgressBar::during("drawing a run", || DrawnRun::new(&pool, &mut game, Baseline::SEED, ticks));

    let missed_a_rule = baselines.iter().any(|baseline| baseline.has_missed_a_rule(&survey.seen));
    let (mut verdict, mut findings) =
        ProgressBar::during("the verdict", || verdict::judge(&pool, &game, packs, &survey, missed_a_rule))?;
    let was_late = pool.is_late();
    let mut goals = goals::search_all(&pool, &mut game, packs, settings)?;
    findings.append(&mut goals.findings);
    survey.seen.merge(&goals.seen);
    findings.extend(drawn.fault.map(|fault| Finding::error("script-error", fault)));
    let mut play_warnings = game.play_warnings();
    play_warnings.extend(drawn.dead_end);
    findings.extend(play_warnings.into_iter().map(|fault| Finding::warning("load-warning", fault)));
    findings.extend(game.warnings().iter().map(|fault| Finding::warning("load-warning", fault.clone())));
    let declared = declared::inspect(&game, &survey.seen, &baselines[0]);
    findings.extend(declared.findings);
    for Measurement { kind, timing, .. } in &survey.measurements {
        findings.extend(timing.as_ref().and_then(|timing| timing::finding(&game, pool.keys, *kind, timing)));
    }
    findings.extend(sequences::findings(&game, &survey.sequences));
    findings.extend(reaction::findings(&game, &survey.reactions));

    let mut skipped = Skipped::new(&content);
    skipped.note_search(&survey, ticks);
    skipped.note_phases(&survey);
    skipped.note_poses(&survey);
    skipped.note_scenes(&survey, &drawn.menus);
    skipped.note_choices(&survey);
    skipped.note_timing(&survey, pool.keys);
    skipped.note_art(&survey, &drawn.art);

    let has_failed = findings.iter().any(|finding| finding.code == "script-error");
    // That something never happened means little if the runs were not played to their end.
    let has_played = survey.attempts.iter().all(|attempt| attempt.route.end() > 0);
    let is_complete = has_played && !has_failed && !was_late;
    findings.extend(unseen::findings(
        &game,
        &survey.seen,
        &declared.absent,
        is_complete.then_some(ticks),
        &mut skipped,
    ));
    if is_complete {
        let excused = [survey.deadly_types(), declared.clipped].concat();
        findings.extend(harmless::findings(&mut game, pool.keys, &survey.seen.territories, &excused));
    }
    if is_complete && matches!(verdict, Verdict::Survivable(_)) {
        let play_idly = || idle::finding(&pool, &mut game, &settings.seeds, ticks.max(own_ticks));
        findings.extend(ProgressBar::during("runs without input", play_idly));
    }
    skipped.note_breaks(has_failed, was_late || (content.goals.is_empty() && pool.is_late()));

    let lint_deadline = Instant::now() + settings.time;
    findings.extend(lint::all_pairs(&pool, &content, &survey.seen, &drawn.art, &declared.absent, lint_deadline)?);

    // Any of the runs above may have been the first to change something outside the world.
    pool.note_hidden_state(&game);
    for fault in pool.hidden_state() {
        verdict = Verdict::Unknown(verdict::HIDDEN_STATE.to_owned());
        findings.retain(|finding| !["impossible", "idle"].contains(&finding.code));
        findings.push(Finding::warning("hidden-state", fault));
    }

    findings.sort_by_key(|finding| finding.level);
    let mut known = BTreeSet::new();
    findings.retain(|finding| known.insert(finding.fault.to_string()));
    let timings = survey.measurements.into_iter().filter_map(|measured| measured.timing).collect();
    let (scenarios, skipped) = (survey.scenarios, skipped.sentences);
    let report = CheckReport { findings, verdict, scenarios, timings, goals: goals.reports, skipped };
    Ok((report, game))
}
