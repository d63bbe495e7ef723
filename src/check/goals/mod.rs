//! Looks for a way to each `goal`, with no hint but the goal itself.
//!
//! `explore` plays at random from the places that it has got to, which finds a way through an ordinary level. If it
//! does not, and the level is small, `exhaust` tries every input. Both judge a run by its `quest`.

mod archive;
mod exhaust;
mod explore;
mod milestones;
mod picture;
mod player;
mod quest;
mod shorten;

use super::inputs::{input_for, scene_past_the_title};
use super::sightings::Sightings;
use super::workers::WorkerPool;
use super::{Finding, Settings, words};
use crate::content::{Aim, Goal, Picture};
use crate::fault::{Fault, Faults};
use crate::pack::Packs;
use crate::runtime::{Game, Replay};
use picture::Ground;
pub use quest::player_box;
use quest::{Progress, Quest, Standing};
use std::time::Instant;

/// Every input is tried only if the player has got to no more places than this.
const SMALL_LEVEL: usize = 400;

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
    // The survey has reported an error in the title.
    let first_scene = scene_past_the_title(game, settings.seeds[0]).or_else(|_| game.first_scene())?;
    let is_wanted = |goal: &&Goal| packs.setup.scene.is_none() || goal.scene.or(first_scene) == first_scene;
    let wanted: Vec<&Goal> = game.content.goals.iter().filter(is_wanted).collect();
    let deadline = Instant::now() + settings.time;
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

struct Search<'a> {
    goal: &'a Goal,
    packs: &'a Packs,
    scene: Option<usize>,
    seed: u64,
    deadline: Instant,
}

impl Search<'_> {
    fn run(&self, game: &mut Game) -> Goals {
        let mut goals = Goals::default();
        let report = self.try_to_run(game, &mut goals).unwrap_or_else(|fault| {
            let fault = fault.with_note(format!("on the way to the goal `{}`", self.goal.name));
            goals.findings.push(Finding::error("script-error", fault));
            self.report(GoalVerdict::Unknown)
        });
        goals.reports.push(report);
        goals
    }

    fn report(&self, verdict: GoalVerdict) -> GoalReport {
        GoalReport { name: self.goal.name.clone(), verdict, replay: None, picture: None }
    }

    fn try_to_run(&self, game: &mut Game, goals: &mut Goals) -> Result<GoalReport, Fault> {
        game.restart_in(self.scene, self.seed)?;
        let start = game.snapshot()?;
        let quest = Quest::new(game, self.goal);
        let mut ground = Ground::new(game);
        let explored = explore::explore(game, &quest, &mut ground, self.deadline)?;
        let mut outcome = explored.outcome;
        if matches!(outcome, Outcome::GaveUp) && explored.places <= SMALL_LEVEL {
            game.restore(&start)?;
            outcome = exhaust::exhaust(game, &quest, &mut ground, self.deadline)?;
        }
        game.restore(&start)?;
        let is_trusted = game.hidden_state().is_empty();
        let (verdict, inputs) = match outcome {
            Outcome::Way(inputs) => (GoalVerdict::Reached, shorten::shorten(game, &quest, inputs)?),
            Outcome::NoWay if is_trusted => (GoalVerdict::Unreachable, explored.nearest),
            Outcome::NoWay | Outcome::GaveUp => (GoalVerdict::Unknown, explored.nearest),
            Outcome::Failed(inputs, fault) => {
                let (replay, ..) = self.play_again(game, &inputs, &mut goals.seen)?;
                let note = format!("in tick {}, on the way to the goal `{}`", inputs.len(), self.goal.name);
                goals.findings.push(Finding::error("script-error", fault.with_note(note)).with_replay(replay));
                return Ok(self.report(GoalVerdict::Unknown));
            }
        };
        let (replay, standing, progress) = self.play_again(game, &inputs, &mut goals.seen)?;
        if verdict == GoalVerdict::Reached && standing == Standing::Reached {
            return Ok(GoalReport { replay: Some(replay), ..self.report(verdict) });
        }

        let verdict = if verdict == GoalVerdict::Reached { GoalVerdict::Unknown } else { verdict };
        game.restore(&start)?;
        let picture = ground.picture(game, &quest.missed(&progress));
        let finding = self.finding(game, verdict, &quest, &progress).with_picture(picture).with_replay(replay.clone());
        let picture = finding.picture.clone();
        goals.findings.push(finding);
        Ok(GoalReport { replay: Some(replay), picture, ..self.report(verdict) })
    }

    /// Records a run in a freshly loaded game, so that its replay is known to do what is said of it.
    fn play_again(
        &self,
        old: &Game,
        inputs: &[u64],
        seen: &mut Sightings,
    ) -> Result<(Replay, Standing, Progress), Fault> {
        let mut game = Game::unstarted(old.sources(), true).map_err(|mut faults| faults.0.remove(0))?;
        game.restart_in(self.scene, self.seed)?;
        let mut replay = Replay::begin(self.packs, &game);
        if let Some(scene) = self.scene.filter(|&scene| game.content.game.first_scene != Some(scene)) {
            replay.setup.scene = Some(game.content.schema.scenes[scene].clone());
        }
        let quest = Quest::new(&game, self.goal);
        let mut progress = Progress::default();
        let mut standing = Standing::Open;
        for &held in inputs {
            // The search has reported the error already.
            let input = input_for(&game, held);
            let played = replay.record(&mut game, input, []);
            standing = played.and_then(|()| quest.judge(&game, &mut progress)).unwrap_or(Standing::Lost);
            seen.observe(&game.content, &game.world());
            if standing != Standing::Open {
                break;
            }
        }
        Ok((replay, standing, progress))
    }

    fn finding(&self, game: &Game, verdict: GoalVerdict, quest: &Quest, progress: &Progress) -> Finding {
        let Goal { name, place, within, aim, .. } = self.goal;
        let mut fault = match verdict {
            GoalVerdict::Unreachable => Fault::new(format!("the goal `{name}` cannot be reached")).with_note(format!(
                "every input was tried for {}, with seed {}",
                words::ticks(*within),
                self.seed
            )),
            _ if Instant::now() > self.deadline => Fault::new(format!("no way to the goal `{name}` was found in time"))
                .with_help("raise --seconds".to_owned()),
            _ => Fault::new(format!("no way to the goal `{name}` was found"))
                .with_note("the search stopped getting anywhere new; there are too many inputs to try all".to_owned()),
        };
        if let Aim::Each(_) = aim {
            let (count, all) = (progress.count(), quest.target_count());
            fault = fault.with_note(format!("the best run touched {count} of {all}"));
        }
        if let Some(why) = quest.flaw(game) {
            fault = fault.with_help(why);
        }
        let fault = game.sources().place(fault, place.pos, "");
        match verdict {
            GoalVerdict::Unreachable => Finding::error("unreachable", fault),
            _ => Finding::warning("unreached", fault),
        }
    }
}
