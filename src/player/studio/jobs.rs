//! What the studio has a worker do, so that the page and the game never wait. `web/studio/worker.js` is the other side.

use super::files::Files;
use super::problem::Problem;
use crate::check::{self, CheckReport, Finding, GoalReport, Settings, Verdict, timing_table};
use crate::fault::{Fault, Faults};
use crate::formats::image::Picture;
use crate::pack::{FoundPack, Packs, Sources, harmless, zip_of};
use crate::render::png;
use crate::runtime::{Game, Replay};
use crate::system::{ProgressBar, page};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::sync::Arc;

const TEST_SEED: u64 = 1;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Job {
    Test {
        packs: Vec<String>,
    },
    Check,
    /// As `moonbox pack` does.
    Pack {
        pack: String,
    },
    /// Every file, also of a pack that does not load.
    ZipAll {
        pack: String,
    },
    /// The bytes are asked for next.
    Unpack {
        file_name: String,
    },
}

/// Hands bytes to the page, and gives the number under which that has them.
fn hand_over(bytes: &[u8]) -> Json {
    page::ask_for_text("output", bytes).and_then(|number| number.parse::<u32>().ok()).into()
}

fn evidence(picture: Option<&Picture>, replay: Option<&Replay>) -> Json {
    let picture = picture.and_then(|picture| png(picture).ok()).map(|bytes| hand_over(&bytes));
    let replay = replay.and_then(|replay| replay.to_bytes().ok()).map(|bytes| hand_over(&bytes));
    json!({ "picture": picture, "replay": replay })
}

fn test(packs: Packs, chosen_packs: &[String]) -> Result<Json, Faults> {
    let sources = Arc::new(Sources::read(&Packs { tests: true, ..packs })?);
    let mut game = Game::unstarted(&sources, true)?;
    let chosen_packs: Vec<usize> = chosen_packs.iter().filter_map(|name| sources.pack_labelled(name)).collect();
    let is_chosen = |index: &usize| chosen_packs.contains(&sources.pack_at(game.tests()[*index].pos));
    let chosen: Vec<usize> = (0..game.tests().len()).filter(is_chosen).collect();
    let progress = ProgressBar::start("tests", chosen.len());
    let run = |index: usize| {
        let problem = game.run_test(index, TEST_SEED).err().map(|fault| Problem::of(&fault));
        progress.advance();
        json!({ "name": game.tests()[index].name, "problem": problem })
    };
    Ok(chosen.into_iter().map(run).collect())
}

fn report_for_the_page(report: &CheckReport) -> Json {
    let of_finding = |Finding { code, fault, picture, replay, .. }: &Finding| json!({ "code": code, "problem": Problem::of(fault), "evidence": evidence(picture.as_ref(), replay.as_ref()) });
    let of_goal = |goal: &GoalReport| {
        let evidence = evidence(goal.picture.as_ref(), goal.replay.as_ref());
        json!({ "name": goal.name, "verdict": goal.verdict.name(), "evidence": evidence })
    };
    let proof = if let Verdict::Survivable(runs) = &report.verdict { runs.first() } else { None };
    json!({
        "verdict": report.summary(),
        "evidence": evidence(None, proof),
        "findings": report.findings.iter().map(of_finding).collect::<Json>(),
        "goals": report.goals.iter().map(of_goal).collect::<Json>(),
        "timing": timing_table::text(&report.timings),
        "skipped": report.skipped,
    })
}

fn pack(packs: &Packs, name: &str) -> Result<Json, Faults> {
    let game = Game::tried(packs)?;
    let index = game.sources().pack_labelled(name).ok_or_else(|| Fault::new("that pack is not loaded"))?;
    let zipped = game.sources().zipped(index, &game.requirable_scripts())?;
    if !FoundPack::of_file(&zipped.file_name, zipped.bytes[..].into())?.may_have_scripts() {
        return Err(Fault::with_a_file("it has no script").into());
    }
    Ok(json!({ "file_name": zipped.file_name, "zip": hand_over(&zipped.bytes) }))
}

fn zip_all(files: &Files, name: &str) -> Result<Json, Faults> {
    let in_folder = files.of_pack(name).into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes));
    Ok(json!({ "file_name": format!("{name}-all.zip"), "zip": hand_over(&zip_of(&in_folder.collect())?) }))
}

fn unpack(file_name: &str) -> Result<Json, Faults> {
    let found = FoundPack::to_edit(file_name, page::ask("input", &[]).unwrap_or_default().into())?;
    let contents = found.contents().filter(|_| found.may_have_scripts() && !found.is_game());
    let contents = contents.ok_or_else(|| Fault::with_a_file("it holds no mod"))?;
    let unreadable = |error| Fault::with_a_file(format!("it cannot be unpacked: {error}"));
    let mut files = Vec::new();
    for (path, stored) in contents.files().map_err(unreadable)? {
        files.push(json!([path, hand_over(&stored.read().map_err(unreadable)?)]));
    }
    Ok(json!({ "name": harmless(&found.name), "files": files }))
}

/// Says whether the page has asked for one.
pub fn do_job() -> bool {
    let Some(job) = page::ask_for_json("job") else { return false };
    let mut files = Files::new(None);
    files.follow_page();
    let result = match job {
        Job::Test { packs } => test(files.packs(), &packs),
        Job::Check => check::check(&files.packs(), &Settings::default()).map(|report| report_for_the_page(&report)),
        Job::Pack { pack: name } => pack(&files.packs(), &name),
        Job::ZipAll { pack } => zip_all(&files, &pack),
        Job::Unpack { file_name } => unpack(&file_name),
    };
    let outcome = match result {
        Ok(value) => json!({ "value": value }),
        Err(faults) => json!({ "problems": faults.0.iter().map(Problem::of).collect::<Vec<_>>() }),
    };
    page::tell("outcome", &outcome.to_string());
    true
}
