//! One pass of `check` over one set of packs: each search in its turn, and then the report.

use super::difficulty::timing::{self, Measurement};
use super::difficulty::{reaction, sequences};
use super::hitboxes::declared::{self, Inspection};
use super::hitboxes::drawing::DrawnRun;
use super::hitboxes::lint;
use super::play::workers::WorkerPool;
use super::report::skipped::Skipped;
use super::survival::baseline::Baseline;
use super::survival::survey::Survey;
use super::survival::{harmless, idle, unseen, verdict};
use super::{CheckReport, Finding, Settings, Verdict, goals};
use crate::content::Content;
use crate::fault::Faults;
use crate::limits::REPLAY_TICKS;
use crate::pack::{Packs, Sources};
use crate::runtime::Game;
use crate::system::{ProgressBar, uptime};
use std::collections::BTreeSet;
use std::sync::Arc;

/// How long a whole run is, for a game that does not say.
const USUAL_TICKS: u32 = 3600;

/// Gives the report, and the game that it is about.
pub fn examine(packs: &Packs, settings: &Settings) -> Result<(CheckReport, Game), Faults> {
    let pool = WorkerPool::new(Arc::new(Sources::read(packs)?), uptime() + settings.time)?;
    let mut game = pool.load_game()?;
    let content = game.content.clone();
    let own_ticks = content.game.check_ticks.unwrap_or(USUAL_TICKS).min(REPLAY_TICKS as u32);
    let ticks = settings.ticks.unwrap_or(own_ticks).min(REPLAY_TICKS as u32);
    let baselines = ProgressBar::during("a first run", || Baseline::all(&pool, &mut game, ticks))?;
    let mut survey = Survey::new(&pool, &content, &baselines, &settings.seeds, ticks)?;
    let drawn = ProgressBar::during("drawing a run", || DrawnRun::new(&pool, &mut game, Baseline::SEED, ticks));

    let missed_a_rule = baselines.iter().any(|baseline| baseline.has_missed_a_rule(&survey.seen));
    let (verdict, mut findings) =
        ProgressBar::during("the verdict", || verdict::judge(&game, packs, &survey, missed_a_rule))?;
    let was_late = pool.is_late();
    let mut goals = goals::search_all(&pool, &mut game, packs, settings)?;
    findings.append(&mut goals.findings);
    survey.seen.merge(&goals.seen);
    findings.extend(script_findings(&game, &drawn));
    let mut declared = declared::inspect(&game, &survey.seen, &baselines[0]);
    findings.append(&mut declared.findings);
    findings.extend(difficulty_findings(&pool, &game, &survey));

    let mut skipped = what_was_skipped(&pool, &content, &survey, &drawn, ticks);
    let has_failed = findings.iter().any(|finding| finding.code == "script-error");
    // That something never happened means little if the runs were not played to their end.
    let has_played = survey.attempts.iter().all(|attempt| attempt.route.end() > 0);
    let is_complete = has_played && !has_failed && !was_late;
    let complete_ticks = is_complete.then_some(ticks);
    findings.extend(unseen::findings(&game, &survey.seen, &declared.absent, complete_ticks, &mut skipped));
    if is_complete {
        findings.extend(harmless_findings(&pool, &mut game, &survey, &declared));
    }
    if is_complete && matches!(verdict, Verdict::Survivable(_)) {
        let play_idly = || idle::finding(&pool, &mut game, &settings.seeds, ticks.max(own_ticks));
        findings.extend(ProgressBar::during("runs without input", play_idly));
    }
    skipped.note_breaks(has_failed, was_late || (content.goals.is_empty() && pool.is_late()));

    let lint_deadline = uptime() + settings.time;
    findings.extend(lint::all_pairs(&pool, &content, &survey.seen, &drawn.art, &declared.absent, lint_deadline)?);

    let mut report = CheckReport {
        findings,
        verdict,
        scenarios: survey.scenarios,
        timings: survey.measurements.into_iter().filter_map(|measured| measured.timing).collect(),
        goals: goals.reports,
        skipped: skipped.sentences,
    };
    sort_without_repeats(&mut report.findings);
    Ok((report, game))
}

/// The errors and warnings of loading, playing and drawing.
fn script_findings(game: &Game, drawn: &DrawnRun) -> Vec<Finding> {
    let error = drawn.fault.clone().map(|fault| Finding::error("script-error", fault));
    let warnings = game.play_warnings().into_iter().chain(drawn.dead_end.clone()).chain(game.warnings().to_vec());
    error.into_iter().chain(warnings.map(|fault| Finding::warning("load-warning", fault))).collect()
}

fn difficulty_findings(pool: &WorkerPool, game: &Game, survey: &Survey) -> Vec<Finding> {
    let mut findings = Vec::new();
    for Measurement { kind, timing, .. } in &survey.measurements {
        findings.extend(timing.as_ref().and_then(|timing| timing::finding(game, pool.keys, *kind, timing)));
    }
    findings.extend(sequences::findings(game, &survey.sequences));
    findings.extend(reaction::findings(game, &survey.reactions));
    findings
}

fn harmless_findings(pool: &WorkerPool, game: &mut Game, survey: &Survey, declared: &Inspection) -> Vec<Finding> {
    let exempt = [&survey.deadly_types()[..], &declared.clipped].concat();
    harmless::findings(game, pool.keys, &survey.seen.territories, &exempt)
}

fn what_was_skipped<'a>(
    pool: &WorkerPool,
    content: &'a Content,
    survey: &Survey,
    drawn: &DrawnRun,
    ticks: u32,
) -> Skipped<'a> {
    let mut skipped = Skipped::new(content);
    skipped.note_search(survey, ticks);
    skipped.note_phases(survey);
    skipped.note_poses(survey);
    skipped.note_scenes(survey, &drawn.menus);
    skipped.note_choices(survey);
    skipped.note_timing(survey, pool.keys);
    skipped.note_art(survey, &drawn.art);
    skipped
}

fn sort_without_repeats(findings: &mut Vec<Finding>) {
    findings.sort_by_key(|finding| finding.level);
    let mut known = BTreeSet::new();
    findings.retain(|finding| known.insert(finding.fault.to_string()));
}
