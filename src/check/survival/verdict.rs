//! From the searches to a verdict that claims no more than they showed.

use super::doubt::Doubt;
use super::search::{DeadEnd, Outcome, touched_by_players};
use super::survey::{Attempt, Survey};
use crate::check::Finding;
use crate::check::play::recording::Recording;
use crate::check::play::route::Route;
use crate::check::play::{roles, run, ways};
use crate::check::report::{blame, words};
use crate::content::Spawner;
use crate::fault::{Fault, Faults};
use crate::formats::image::Picture;
use crate::pack::Packs;
use crate::render::PaintBudget;
use crate::runtime::{Game, Hud, Replay, Tool};
use crate::world::Loss;

/// The picture of a crash is enlarged until its longer side has this many pixels.
const PICTURE_SIDE: f64 = 900.0;

/// With this seed, no run outlasts `tick`, whatever is pressed after `from_tick`.
pub struct Evidence {
    pub seed: u64,
    pub tick: u32,
    pub from_tick: u32,
    pub obstacles: Vec<String>,
    /// How the longest run ends.
    pub ending: &'static str,
}

pub enum Verdict {
    /// With a replay of each whole run.
    Survivable(Vec<Replay>),
    /// The first finding with the code `impossible` has the picture and the replay.
    Impossible(Evidence),
    Unknown(String),
}

pub fn judge(
    game: &Game,
    packs: &Packs,
    survey: &Survey,
    missed_a_rule: bool,
) -> Result<(Verdict, Vec<Finding>), Faults> {
    let mut tally = Tally::default();
    for attempt in &survey.attempts {
        let mut recording = Recording::begin(game.sources(), packs, game.first_scene()?, attempt.seed)?;
        let recorded = record(&mut recording, &attempt.route);
        let Recording { mut judged, replay, .. } = recording;
        match recorded {
            Ok(()) => tally.add(&mut judged, attempt, replay),
            Err(fault) => tally.add_script_error(attempt, fault, replay),
        }
    }
    if survey.cut_short || missed_a_rule {
        tally.doubt("the search did not get as far as trying every spawn rule");
    }
    let verdict = match (tally.evidence.into_iter().next(), tally.first_doubt) {
        (Some(evidence), _) => Verdict::Impossible(evidence),
        (None, Some(reason)) => Verdict::Unknown(reason),
        (None, None) => Verdict::Survivable(tally.survived),
    };
    Ok((verdict, tally.findings))
}

/// Plays a route from the start of a run, to its end or to game over.
fn record(recording: &mut Recording, route: &Route) -> Result<(), Fault> {
    for tick in 0..=route.end() {
        if tick > 0 && !recording.judged.is_over() {
            let tools: Vec<Tool> = route.tools_at(tick).cloned().collect();
            recording.play(route.input(tick), &tools, run::step)?;
        }
        for &held in route.way_after(tick) {
            recording.play(held, &[], run::step)?;
        }
    }
    if route.is_held_up(&recording.judged) {
        run::give_up_if_stuck(&mut recording.judged);
    }
    Ok(())
}

/// What the attempts have shown so far.
#[derive(Default)]
struct Tally {
    findings: Vec<Finding>,
    survived: Vec<Replay>,
    evidence: Vec<Evidence>,
    /// Why the verdict cannot be `survivable`.
    first_doubt: Option<String>,
}

impl Tally {
    fn doubt(&mut self, reason: &str) {
        self.first_doubt.get_or_insert_with(|| reason.to_owned());
    }

    fn add_script_error(&mut self, attempt: &Attempt, fault: Fault, replay: Replay) {
        if self.findings.iter().all(|known| known.fault.message() != fault.message()) {
            let fault = fault.with_note(format!("in tick {}, with seed {}", replay.ticks(), attempt.seed));
            self.findings.push(Finding::error("script-error", fault).with_replay(replay));
        }
        self.doubt("a script failed");
    }

    /// `game` is where the attempt's replay ended.
    fn add(&mut self, game: &mut Game, attempt: &Attempt, replay: Replay) {
        match &attempt.outcome {
            Ok(Outcome::Survived) if !game.has_lost() => self.survived.push(replay),
            Ok(Outcome::Impossible(dead_end)) if game.has_lost() => {
                self.add_impossible(game, attempt, dead_end, replay)
            }
            Ok(Outcome::Unproven(Some(doubt @ Doubt::NoPlay(_)))) => self.doubt(&doubt.reason(&game.content)),
            Ok(Outcome::Unproven(doubt)) => {
                if game.has_lost() && self.findings.iter().all(|known| known.code != "unproven") {
                    self.findings.push(unproven(game, attempt, *doubt).with_replay(replay));
                }
                let why = doubt.map_or("the search ran out of budget".to_owned(), |it| it.reason(&game.content));
                self.doubt(&format!("near tick {}, with seed {}, {why}", game.tick(), attempt.seed));
            }
            _ => self.doubt("a run did not play the same way twice"),
        }
    }

    fn add_impossible(&mut self, game: &mut Game, attempt: &Attempt, dead_end: &DeadEnd, replay: Replay) {
        let mut kinds = attempt.forced.clone();
        // A formation stands for its members.
        let brought: Vec<usize> = kinds.iter().flat_map(|&kind| roles::brought_by(&game.content, kind)).collect();
        kinds.extend(dead_end.culprits().into_iter().filter(|kind| !brought.contains(kind)));
        let obstacles: Vec<String> = kinds.iter().map(|&kind| game.content.kinds[kind].name.clone()).collect();
        if self.evidence.iter().any(|known| known.obstacles == obstacles) {
            return;
        }
        let brings_all =
            |spawner: &Spawner| kinds.iter().all(|&kind| spawner.rules.iter().any(|rule| rule.kind == kind));
        let is_sequence = attempt.forced == kinds && game.content.spawners.iter().any(brings_all);
        let what = list_names(game, &kinds, if is_sequence { "followed by" } else { "together with" });

        let from_tick = attempt.route.replay_ticks(dead_end.from_tick).min(game.tick());
        let ending = match game.loss() {
            None => "game over",
            Some(Loss::Restart | Loss::StartedOver) => "restart",
            Some(Loss::Stuck) => "standstill",
        };
        let evidence = Evidence { seed: attempt.seed, tick: game.tick(), from_tick, obstacles, ending };
        let Evidence { seed, tick, from_tick, .. } = evidence;
        let fault = Fault::new(format!("nothing gets past {what} at tick {tick}, with seed {seed}"))
            .with_note(format!("every input on every tick after tick {from_tick} was tried"));
        let fault = with_its_ending(fault, game);
        let finding = Finding::error("impossible", blame::on_latest(game, fault, &kinds));
        self.findings.push(finding.with_picture(crash_picture(game)).with_replay(replay));
        self.evidence.push(evidence);
    }
}

/// For a crash that the search could neither avoid nor prove.
fn unproven(game: &mut Game, attempt: &Attempt, doubt: Option<Doubt>) -> Finding {
    let mut kinds = if attempt.forced.is_empty() { touched_by_players(game) } else { attempt.forced.clone() };
    kinds.sort_unstable();
    kinds.dedup();
    let what = list_names(game, &kinds, "and");
    let why = match doubt {
        Some(doubt) => doubt.reason(&game.content),
        None if game.content.are_samples_complete() => "there are too many inputs to try them all".to_owned(),
        None => "sticks and the pointer are tried in only eight directions".to_owned(),
    };
    let fault = Fault::new(format!("no way past {what} was found at tick {}, with seed {}", game.tick(), attempt.seed))
        .with_note(why);
    let fault = with_its_ending(fault, game);
    Finding::warning("unproven", blame::on_latest(game, fault, &kinds)).with_picture(crash_picture(game))
}

/// A replay that ends without a game over needs a word.
fn with_its_ending(fault: Fault, game: &Game) -> Fault {
    let scene = ways::top_scene(game).map_or("", |scene| &game.content.schema.scenes[scene]);
    match game.loss() {
        Some(Loss::Restart) => fault.with_note("the run ends with a restart, which is a loss".to_owned()),
        Some(Loss::Stuck) => fault.with_note(format!("the run ends in `{scene}`, where play stands still")),
        Some(Loss::StartedOver) | None => fault,
    }
}

fn list_names(game: &Game, kinds: &[usize], conjunction: &str) -> String {
    if kinds.is_empty() { "the end of the game".to_owned() } else { words::names(&game.content, kinds, conjunction) }
}

fn crash_picture(game: &mut Game) -> Result<Picture, Fault> {
    let size = game.content.game.size;
    let scale = (PICTURE_SIDE / size.x.max(size.y)).ceil() as usize;
    Ok(game.picture(Hud::default(), &mut PaintBudget::default())?.enlarged(scale))
}
