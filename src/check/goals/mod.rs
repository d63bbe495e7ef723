//! Looks for a way to each `goal`, with no hint but what the goal says.
//!
//! `explore` plays at random from the places that it has got to, which finds a way through an ordinary level. If it
//! does not, and the level is small, `exhaust` tries every input. Both judge a run by its `tracker`.

mod archive;
mod exhaust;
mod explore;
mod milestones;
mod picture;
mod player;
mod shorten;
mod stages;
mod tracker;

use super::Finding;
use super::hitboxes::sightings::Sightings;
use super::play::inputs::step;
use super::play::recording::Recording;
use super::play::run;
use super::play::workers::WorkerPool;
use super::report::words;
use super::settings::Settings;
use crate::content::Goal;
use crate::fault::{Fault, Faults};
use crate::formats::image::Picture;
use crate::pack::Packs;
use crate::runtime::{Game, Replay};
use crate::system::uptime;
use crate::world::Snapshot;
use picture::Ground;
use stages::Explored;
use std::time::Duration;
pub use tracker::player_box;
use tracker::{GoalStatus, GoalTracker, Progress};

/// Every input is tried only if the player has got to no more places than this.
const SMALL_LEVEL: usize = 400;
/// How many ticks an intro may take before a player comes.
const LONGEST_INTRO: u32 = 600;

#[derive(Clone, Copy, PartialEq)]
pub enum GoalVerdict {
    Reached,
    Unreachable,
    Unknown,
}

impl GoalVerdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Reached => "reached",
            Self::Unreachable => "unreachable",
            Self::Unknown => "unknown",
        }
    }
}

pub struct GoalReport {
    pub name: String,
    pub verdict: GoalVerdict,
    /// The way to the goal, or else the run that came nearest.
    pub replay: Option<Replay>,
    /// Of where the player got to, unless the goal was reached.
    pub picture: Option<Picture>,
}

#[derive(Default)]
pub struct Goals {
    pub reports: Vec<GoalReport>,
    pub findings: Vec<Finding>,
    /// On the ways that were found.
    pub seen: Sightings,
}

/// What a search came to. Each list is the input of a run, tick by tick.
enum Outcome {
    Way(Vec<u64>),
    /// Every input was tried.
    NoWay,
    GaveUp,
    Failed(Vec<u64>, Fault),
}

/// With `--scene`, the goals of other scenes are left out.
pub fn search_all(pool: &WorkerPool, game: &mut Game, packs: &Packs, settings: &Settings) -> Result<Goals, Faults> {
    if game.content.goals.is_empty() {
        return Ok(Goals::default());
    }
    let first_scene = game.first_scene()?;
    let is_wanted = |goal: &&Goal| packs.setup.scene.is_none() || goal.scene.or(first_scene) == first_scene;
    let wanted: Vec<&Goal> = game.content.goals.iter().filter(is_wanted).collect();
    let deadline = uptime() + settings.time;
    let search = |game: &mut Game, goal: &&Goal| {
        let search = Search { goal, packs, scene: goal.scene.or(first_scene), seed: settings.seeds[0], deadline };
        search.run(game)
    };
    let mut all = Goals::default();
    for mut one in pool.run("goals", &wanted, search)? {
        all.reports.append(&mut one.reports);
        all.findings.append(&mut one.findings);
        all.seen.merge(&one.seen);
    }
    Ok(all)
}

/// Takes the game from the start of a run to where its first player comes, and gives that world.
fn opening(game: &mut Game, start: &Snapshot) -> Result<Snapshot, Fault> {
    let mut played = Ok(());
    if game.menu().is_some() {
        played = run::leave_interlude(game, &[], &mut Vec::new());
    }
    while played.is_ok() && player_box(game).is_none() && game.played() < LONGEST_INTRO && !game.is_over() {
        played = run::tick(game, 0);
    }
    // A script's error is for the search to find.
    if played.is_err() || player_box(game).is_none() {
        game.restore(start)?;
    }
    game.snapshot()
}

struct Search<'a> {
    goal: &'a Goal,
    packs: &'a Packs,
    scene: Option<usize>,
    seed: u64,
    deadline: Duration,
}

impl Search<'_> {
    fn run(&self, game: &mut Game) -> Goals {
        let mut goals = Goals::default();
        let usual_saved = game.saved_at_start.clone();
        game.saved_at_start.extend(self.goal.saved.clone());
        let report = self.try_to_run(game, &mut goals).unwrap_or_else(|fault| {
            let fault = fault.with_note(format!("on the way to the goal `{}`", self.goal.name));
            goals.findings.push(Finding::error("script-error", fault));
            self.report(GoalVerdict::Unknown)
        });
        game.saved_at_start = usual_saved;
        goals.reports.push(report);
        goals
    }

    fn report(&self, verdict: GoalVerdict) -> GoalReport {
        GoalReport { name: self.goal.name.clone(), verdict, replay: None, picture: None }
    }

    fn try_to_run(&self, game: &mut Game, goals: &mut Goals) -> Result<GoalReport, Fault> {
        let at_its_place = |fault| game.sources().place(fault, self.goal.place.pos, "saved");
        game.check_saved_names(&self.goal.saved).map_err(at_its_place)?;
        game.restart_in(self.scene, self.seed)?;
        let start = game.snapshot()?;
        let tracker = GoalTracker::new(game, self.goal);
        let opening = opening(game, &start)?;
        let mut ground = Ground::new(game)?;
        let Explored { mut outcome, places, ticks, nearest, .. } =
            stages::explore(game, &start, &tracker, &mut ground, self.deadline)?;
        if matches!(outcome, Outcome::GaveUp) && places <= SMALL_LEVEL {
            game.restore(&start)?;
            outcome = exhaust::exhaust(game, &tracker, &mut ground, self.deadline)?;
        }
        game.restore(&start)?;
        let (verdict, inputs) = match outcome {
            Outcome::Way(inputs) => (GoalVerdict::Reached, inputs),
            Outcome::NoWay => (GoalVerdict::Unreachable, nearest),
            Outcome::GaveUp => (GoalVerdict::Unknown, nearest),
            Outcome::Failed(inputs, fault) => {
                let (replay, ..) = self.play_again(game, &inputs, &mut goals.seen)?;
                let note = format!("in tick {}, on the way to the goal `{}`", inputs.len(), self.goal.name);
                goals.findings.push(Finding::error("script-error", fault.with_note(note)).with_replay(replay));
                return Ok(self.report(GoalVerdict::Unknown));
            }
        };
        let (replay, status, progress) = self.play_again(game, &inputs, &mut goals.seen)?;
        if verdict == GoalVerdict::Reached && status == GoalStatus::Reached {
            return Ok(GoalReport { replay: Some(replay), ..self.report(verdict) });
        }

        let verdict = if verdict == GoalVerdict::Reached { GoalVerdict::Unknown } else { verdict };
        let picture = ground.picture(game, &Vec::from_iter(progress.missed()));
        game.restore(&opening)?;
        let effort = format!(
            "the search played {ticks} ticks at random, and the player got to {}",
            words::counted(places, "place")
        );
        let finding = self.finding(game, verdict, &tracker, &progress, effort);
        let finding = finding.with_picture(picture).with_replay(replay.clone());
        let picture = finding.picture.clone();
        goals.findings.push(finding);
        Ok(GoalReport { replay: Some(replay), picture, ..self.report(verdict) })
    }

    fn play_again(
        &self,
        old: &Game,
        inputs: &[u64],
        seen: &mut Sightings,
    ) -> Result<(Replay, GoalStatus, Progress), Fault> {
        let begun = Recording::begin_with(old.sources(), self.packs, self.scene, self.seed, &self.goal.saved);
        let mut recording = begun.map_err(|mut faults| faults.0.remove(0))?;
        if let Some(scene) = self.scene.filter(|&scene| old.content.game.first_scene != Some(scene)) {
            recording.replay.setup.scene = Some(old.content.schema.scenes[scene].clone());
        }
        let tracker = GoalTracker::new(old, self.goal);
        let mut progress = tracker.begin(&recording.judged);
        let mut status = GoalStatus::Open;
        for &held in inputs {
            let played = recording.play(held, &[], step);
            let game = &recording.judged;
            // The search has reported the error already.
            status = played.and_then(|()| tracker.judge(game, &mut progress)).unwrap_or(GoalStatus::Lost);
            seen.observe(&game.content, &game.world());
            if status != GoalStatus::Open {
                break;
            }
        }
        Ok((recording.replay, status, progress))
    }

    fn finding(
        &self,
        game: &Game,
        verdict: GoalVerdict,
        tracker: &GoalTracker,
        progress: &Progress,
        effort: String,
    ) -> Finding {
        let Goal { name, place, within, aims, .. } = self.goal;
        let mut fault =
            match verdict {
                GoalVerdict::Unreachable => Fault::new(format!("the goal `{name}` cannot be reached"))
                    .with_note(format!("every input was tried for {}, with seed {}", words::ticks(*within), self.seed)),
                _ if uptime() > self.deadline => Fault::new(format!("no way to the goal `{name}` was found in time"))
                    .with_note(effort)
                    .with_help("raise --seconds".to_owned()),
                _ => Fault::new(format!("no way to the goal `{name}` was found")).with_note(effort).with_note(
                    "it then stopped getting anywhere new, and there are too many inputs to try all".to_owned(),
                ),
            };
        if aims.len() > 1 {
            fault = fault.with_note(format!(
                "the best run got through {} of the {} in `via`",
                progress.stage,
                aims.len() - 1
            ));
        }
        if tracker.takes_each(progress.stage) {
            let (count, all) = (progress.count(), progress.target_count());
            fault = fault.with_note(format!("the best run touched {count} of {all}"));
        }
        if let Some(why) = tracker.flaw(game) {
            fault = fault.with_help(why);
        }
        let fault = game.sources().place(fault, place.pos, "");
        match verdict {
            GoalVerdict::Unreachable => Finding::error("unreachable", fault),
            _ => Finding::warning("unreached", fault),
        }
    }
}
