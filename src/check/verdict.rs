//! From the searches to a verdict that claims no more than they showed. Every route is played once more in a
//! freshly loaded game, so that its replay is known to do in `sim` what is said of it.

use super::inputs::input_for;
use super::route::Route;
use super::search::{DeadEnd, Outcome, touched_by_players};
use super::survey::{Attempt, Survey};
use super::workers::WorkerPool;
use super::{Finding, blame, roles, words};
use crate::content::{Picture, Spawner};
use crate::fault::{Fault, Faults};
use crate::pack::Packs;
use crate::render::PaintBudget;
use crate::runtime::{Game, Hud, Replay};

/// The picture of a crash is enlarged until its longer side has this many pixels.
const PICTURE_SIDE: f64 = 900.0;

/// Why the verdict is `unknown` wherever hidden state was found.
pub const HIDDEN_STATE: &str = "a script keeps state outside the world, so copies of it cannot be trusted";

/// With this seed, no run outlasts `tick`, whatever is pressed after `from_tick`.
pub struct Evidence {
    pub seed: u64,
    pub tick: u32,
    pub from_tick: u32,
    pub obstacles: Vec<String>,
}

pub enum Verdict {
    /// With a replay of each whole run.
    Survivable(Vec<Replay>),
    /// The first finding with the code `impossible` has the picture and the replay.
    Impossible(Evidence),
    Unknown(String),
}

pub fn judge(
    pool: &WorkerPool,
    packs: &Packs,
    survey: &Survey,
    missed_a_rule: bool,
) -> Result<(Verdict, Vec<Finding>), Faults> {
    let mut tally = Tally { has_hidden_state: !pool.hidden_state().is_empty(), ..Tally::default() };
    if tally.has_hidden_state {
        tally.doubt(HIDDEN_STATE);
    }
    for attempt in &survey.attempts {
        let mut game = pool.load_game()?;
        game.restart(attempt.seed)?;
        let mut replay = Replay::begin(packs, &game);
        match record(&mut game, &attempt.route, &mut replay) {
            Ok(()) => tally.add(&mut game, attempt, replay),
            Err(fault) => tally.add_script_error(&game, attempt, fault, replay),
        }
        pool.note_hidden_state(&game);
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
fn record(game: &mut Game, route: &Route, replay: &mut Replay) -> Result<(), Fault> {
    for tick in 1..=route.end() {
        if game.is_over() {
            break;
        }
        replay.record(game, input_for(game, route.input(tick)), route.tools_at(tick).cloned())?;
    }
    Ok(())
}

/// What the attempts have shown so far.
#[derive(Default)]
struct Tally {
    has_hidden_state: bool,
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

    fn add_script_error(&mut self, game: &Game, attempt: &Attempt, fault: Fault, replay: Replay) {
        if self.findings.iter().all(|known| known.fault.message() != fault.message()) {
            let fault = fault.with_note(format!("in tick {}, with seed {}", game.tick(), attempt.seed));
            self.findings.push(Finding::error("script-error", fault).with_replay(replay));
        }
        self.doubt("a script failed");
    }

    /// `game` is where the attempt's replay ended.
    fn add(&mut self, game: &mut Game, attempt: &Attempt, replay: Replay) {
        let is_true_crash = game.has_lost() && !self.has_hidden_state;
        match &attempt.outcome {
            Ok(Outcome::Survived) if !game.has_lost() => self.survived.push(replay),
            Ok(Outcome::Impossible(dead_end)) if is_true_crash => self.add_impossible(game, attempt, dead_end, replay),
            Ok(Outcome::OutOfBudget) => {
                if is_true_crash && self.findings.iter().all(|known| known.code != "unproven") {
                    self.findings.push(unproven(game, attempt).with_replay(replay));
                }
                let tick = attempt.route.end();
                self.doubt(&format!("the search ran out of budget near tick {tick}, with seed {}", attempt.seed));
            }
            _ => self.doubt("a run did not play the same way twice; does `check.ignore` name something that matters?"),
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

        let evidence = Evidence { seed: attempt.seed, tick: game.tick(), from_tick: dead_end.from_tick, obstacles };
        let Evidence { seed, tick, from_tick, .. } = evidence;
        let fault = Fault::new(format!("nothing gets past {what} at tick {tick}, with seed {seed}"))
            .with_note(format!("every input on every tick after tick {from_tick} was tried"));
        let finding = Finding::error("impossible", blame::on_latest(game, fault, &kinds));
        self.findings.push(finding.with_picture(crash_picture(game)).with_replay(replay));
        self.evidence.push(evidence);
    }
}

/// For a crash that the search could neither avoid nor prove.
fn unproven(game: &mut Game, attempt: &Attempt) -> Finding {
    let mut kinds = if attempt.forced.is_empty() { touched_by_players(game) } else { attempt.forced.clone() };
    kinds.sort_unstable();
    kinds.dedup();
    let what = list_names(game, &kinds, "and");
    let why = match game.content.are_samples_complete() {
        true => "there are too many inputs to try them all",
        false => "sticks and the pointer are tried in only eight directions",
    };
    let fault = Fault::new(format!("no way past {what} was found at tick {}, with seed {}", game.tick(), attempt.seed))
        .with_note(why.to_owned())
        .with_help("if a counter makes no difference to survival, name it in the game's `check.ignore`".to_owned());
    Finding::warning("unproven", blame::on_latest(game, fault, &kinds)).with_picture(crash_picture(game))
}

fn list_names(game: &Game, kinds: &[usize], conjunction: &str) -> String {
    if kinds.is_empty() { "the end of the game".to_owned() } else { words::names(&game.content, kinds, conjunction) }
}

fn crash_picture(game: &mut Game) -> Result<Picture, Fault> {
    let size = game.content.game.size;
    let scale = (PICTURE_SIDE / size.x.max(size.y)).ceil() as usize;
    Ok(game.picture(Hud::default(), &mut PaintBudget::default())?.enlarged(scale))
}
