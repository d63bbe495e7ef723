//! `moonbox check`.

use super::SetupOptions;
use super::files::{save, save_replay};
use super::outcome::{Failure, Outcome, print};
use super::pack_options::PackOptions;
use crate::check::{self, Finding, GoalReport, GoalVerdict, Severity, Verdict, timing_table};
use crate::check::{CheckReport, Settings};
use crate::fault::{Fault, FaultKind, printable};
use crate::formats::image::Picture;
use crate::limits;
use crate::render::png;
use crate::runtime::Replay;
use clap::{Args, value_parser};
use serde_json::{Value as Json, json};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    packs: PackOptions,
    #[command(flatten)]
    setup: SetupOptions,
    /// Print one JSON object in place of text
    #[arg(long)]
    json: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// The seed of the first whole run
    #[arg(long, default_value_t = Settings::FIRST_SEED)]
    seed: u64,
    /// How many whole runs to search
    #[arg(long, default_value_t = Settings::RUNS, value_parser = value_parser!(u16).range(1..))]
    seeds: u16,
    /// How long a whole run is [default: the game's check.ticks, or 3600]
    #[arg(long, value_parser = value_parser!(u32).range(1..=limits::REPLAY_TICKS as i64))]
    ticks: Option<u32>,
    /// Give up searching after this long
    #[arg(long, default_value_t = Settings::SECONDS, value_parser = value_parser!(u32).range(1..))]
    seconds: u32,
    /// The folder for pictures and replays
    #[arg(long, value_name = "DIR", default_value = "moonbox-check")]
    out: PathBuf,
}

pub fn run(options: &Options) -> Outcome {
    options.packs.require_game()?;
    let settings = Settings { ticks: options.ticks, ..Settings::new(options.seed, options.seeds, options.seconds) };
    let packs = options.setup.added_to(options.packs.packs(None)?, None)?;
    let report = match check::check(&packs, &settings) {
        Ok(report) => report,
        Err(faults) if faults.0[0].kind() == FaultKind::Usage => return Err(faults.into()),
        Err(faults) => CheckReport {
            findings: faults.0.into_iter().map(|fault| Finding::error("load-error", fault)).collect(),
            verdict: Verdict::Unknown("the game does not load".to_owned()),
            scenarios: 0,
            timings: Vec::new(),
            goals: Vec::new(),
            skipped: Vec::new(),
        },
    };
    let mut findings = Vec::new();
    for (finding, number) in report.findings.iter().zip(1..) {
        findings.push(file_finding(finding, number, &options.out)?);
    }
    let survival = file_verdict(&report, &findings, &options.out)?;
    let mut goals = Vec::new();
    for (goal, number) in report.goals.iter().zip(1..) {
        goals.push(file_goal(goal, number, &options.out)?);
    }
    if options.json {
        let timing = timing_table::json(&report.timings);
        let skipped = &report.skipped;
        print(
            json!({ "findings": findings, "survival": survival, "goals": goals, "timing": timing, "skipped": skipped }),
        )?;
    } else {
        print(printable(&text(&report, &findings, &goals, &survival)))?;
    }
    let fails = |finding: &Finding| options.strict || finding.level == Severity::Error;
    if report.findings.iter().any(fails) { Err(Failure::Reported) } else { Ok(()) }
}

fn path_in(folder: &Path, name: String) -> Result<PathBuf, Fault> {
    std::fs::create_dir_all(folder)
        .map_err(|error| Fault::with_a_file(format!("cannot make the folder {}: {error}", folder.display())))?;
    Ok(folder.join(name))
}

/// Writes a finding's picture and replay, and gives its JSON.
fn file_finding(finding: &Finding, number: usize, folder: &Path) -> Result<Json, Fault> {
    let Finding { code, level, fault, picture, replay } = finding;
    let level = if *level == Severity::Error { "error" } else { "warning" };
    let mut json =
        json!({ "code": code, "level": level, "file": fault.file(), "line": fault.line(), "message": fault.message() });
    file_evidence(&format!("{number}-{code}"), picture.as_ref(), replay.as_ref(), folder, &mut json)?;
    Ok(json)
}

/// Writes a picture and a replay under one name, and adds their paths to `json`.
fn file_evidence(
    name: &str,
    picture: Option<&Picture>,
    replay: Option<&Replay>,
    folder: &Path,
    json: &mut Json,
) -> Result<(), Fault> {
    if let Some(picture) = picture {
        let path = path_in(folder, format!("{name}.png"))?;
        save(&path, png(picture))?;
        json["picture"] = path.to_string_lossy().into();
    }
    if let Some(replay) = replay {
        let path = path_in(folder, format!("{name}.replay"))?;
        save_replay(replay, &path)?;
        json["replay"] = path.to_string_lossy().into();
    }
    Ok(())
}

/// Writes a goal's replay and picture, and gives its JSON.
fn file_goal(goal: &GoalReport, number: usize, folder: &Path) -> Result<Json, Fault> {
    let mut json = json!({ "name": goal.name, "verdict": goal.verdict.name() });
    file_evidence(&format!("goal-{number}"), goal.picture.as_ref(), goal.replay.as_ref(), folder, &mut json)?;
    Ok(json)
}

/// Writes the replays that prove a game survivable, and gives the verdict's JSON.
fn file_verdict(report: &CheckReport, findings: &[Json], folder: &Path) -> Result<Json, Fault> {
    let mut json = match &report.verdict {
        Verdict::Unknown(reason) => json!({ "verdict": "unknown", "reason": reason }),
        Verdict::Impossible(check::Evidence { seed, tick, from_tick, obstacles, ending }) => {
            let finding = findings.iter().find(|finding| finding["code"] == "impossible").unwrap_or(&Json::Null);
            json!({
                "verdict": "impossible", "seed": seed, "tick": tick, "from_tick": from_tick, "obstacles": obstacles,
                "ending": ending, "picture": finding["picture"], "replay": finding["replay"],
            })
        }
        Verdict::Survivable(replays) => {
            let mut runs = Vec::new();
            for replay in replays {
                let path = path_in(folder, format!("survivable-{}.replay", replay.seed))?;
                save_replay(replay, &path)?;
                runs.push(json!({ "seed": replay.seed, "ticks": replay.ticks(), "replay": path.to_string_lossy() }));
            }
            json!({ "verdict": "survivable", "replay": runs.first().map(|run| &run["replay"]), "runs": runs })
        }
    };
    json["scenes"] = report.scenarios.into();
    Ok(json)
}

fn text(report: &CheckReport, findings: &[Json], goals: &[Json], survival: &Json) -> String {
    let mut paragraphs = Vec::new();
    for (finding, json) in report.findings.iter().zip(findings) {
        paragraphs.push(finding_text(finding, json));
    }
    paragraphs.extend(timing_table::text(&report.timings));
    if !report.skipped.is_empty() {
        paragraphs.push(format!("Not checked:\n  {}", report.skipped.join("\n  ")));
    }
    if !goals.is_empty() {
        let lines: Vec<String> = report.goals.iter().zip(goals).map(|(goal, json)| goal_text(goal, json)).collect();
        paragraphs.push(format!("Goals:\n  {}", lines.join("\n  ")));
    }
    let proof = survival["replay"].as_str().filter(|_| matches!(report.verdict, Verdict::Survivable(_)));
    let watch_it = proof.map(|path| format!("\nwatch one: moonbox play --replay {path}"));
    paragraphs.push(report.summary() + &watch_it.unwrap_or_default());
    paragraphs.join("\n\n")
}

fn goal_text(goal: &GoalReport, json: &Json) -> String {
    match (&goal.replay, json["replay"].as_str()) {
        (Some(replay), Some(path)) if goal.verdict == GoalVerdict::Reached => {
            format!("{}: reached in {}\n    moonbox play --replay {path}", goal.name, check::ticks(replay.ticks()))
        }
        _ => format!("{}: {}", goal.name, goal.verdict.name()),
    }
}

/// The fault, with the finding's code after its level and the files that were written for it as notes.
fn finding_text(finding: &Finding, json: &Json) -> String {
    let mut fault = finding.fault.clone();
    for what in ["picture", "replay"] {
        if let Some(path) = json[what].as_str() {
            fault = fault.with_note(format!("{what}: {path}"));
        }
    }
    fault.to_string().replacen(':', &format!("[{}]:", finding.code), 1)
}
