//! Finds obstacles that a person gets past one by one, but hardly one after the other.
//!
//! A player who is only as exact as a person plays pairs of rules, and whole runs. Where that player cannot get on and
//! an exact one can, the dangers are left out one by one, to learn which of them it takes.

use super::thrown;
use super::window::{self, TIGHT};
use crate::check::Finding;
use crate::check::play::roles;
use crate::check::play::route::Route;
use crate::check::play::workers::WorkerPool;
use crate::check::report::{blame, words};
use crate::check::survival::scenario::Scenario;
use crate::check::survival::search::{MARGIN, Search};
use crate::fault::Fault;
use crate::runtime::{Game, Tool};
use crate::world::{Arrival, Isolation};
use std::collections::BTreeSet;

/// How many ticks before a crash the sequence may begin.
const LEAD: u32 = 180;
/// A run is given up after so many crashes.
const MOST_CRASHES: usize = 6;
/// Of the dangers before a crash, no more than these are told apart.
const MOST_DANGERS: usize = 16;

pub struct Sequence {
    /// In the order in which they come.
    kinds: Vec<usize>,
    tick: u32,
    /// Of each press.
    window: u32,
    /// Of the whole run that has it.
    pub seed: Option<u64>,
}

pub struct Timer<'a> {
    pub pool: &'a WorkerPool,
    /// The types that are too tight by themselves.
    pub tight: &'a [usize],
}

/// What was found in one route.
#[derive(Default)]
pub struct Timed {
    pub sequences: Vec<Sequence>,
    /// Whether some of it could not be timed.
    pub has_gaps: bool,
}

impl Timer<'_> {
    /// Plays on from the end of a route to the tick `end`.
    pub fn time(&self, game: &mut Game, route: &Route, end: u32) -> Timed {
        let mut timed = Timed::default();
        for phase in 0..TIGHT {
            timed.has_gaps = !self.play(game, route.clone(), end, phase, &mut timed.sequences);
            if timed.has_gaps || !timed.sequences.is_empty() {
                break;
            }
        }
        timed
    }

    fn imprecise(&self, game: &Game, phase: u32) -> Search {
        Search::imprecise(&game.content, self.pool.keys, self.pool.limit(), TIGHT, phase)
    }

    /// Says whether it got to the end.
    fn play(&self, game: &mut Game, mut route: Route, end: u32, phase: u32, found: &mut Vec<Sequence>) -> bool {
        for _ in 0..MOST_CRASHES {
            let mut search = self.imprecise(game, phase);
            if search.reaches(game, &mut route, end) {
                return true;
            }
            let crashed = route.clone();
            let past = end.min(crashed.end() + MARGIN);
            if !Search::thorough(&game.content, self.pool.keys, self.pool.limit()).reaches(game, &mut route, past) {
                return false;
            }
            // A script's error is for the search to find.
            found.extend(self.explain(game, &crashed, past, phase).unwrap_or(None));
        }
        false
    }

    /// The fewest dangers that keep the player of a crashed route from the tick `past`, if those are several.
    fn explain(&self, game: &mut Game, crashed: &Route, past: u32, phase: u32) -> Result<Option<Sequence>, Fault> {
        let tick = crashed.end();
        let from = tick.saturating_sub(LEAD).max(crashed.start());
        let mut needed = dangers_before(game, crashed, from, past)?;
        if needed.iter().any(|arrival| self.tight.contains(&arrival.kind)) {
            return Ok(None);
        }
        let mut scenario = Scenario { route: crashed.clone(), tick, end: past, speed: 0.0, signature: 0 };
        scenario.route.truncate(from);
        let mut fails_with = |game: &mut Game, dangers: &[Arrival]| {
            scenario.isolate(Isolation::Only(dangers.to_vec()));
            let mut search = self.imprecise(game, phase);
            !search.reaches(game, &mut scenario.route.clone(), past) && !search.has_run_out && !self.pool.is_late()
        };
        if !fails_with(game, &needed) {
            return Ok(None);
        }
        for arrival in needed.clone() {
            let others: Vec<Arrival> = needed.iter().copied().filter(|&other| other != arrival).collect();
            // What needs no contact to end a run, such as a pit, cannot be left out.
            if roles::collides(&game.content, arrival.kind) && fails_with(game, &others) {
                needed = others;
            }
        }
        // The members of a formation come in one tick, and are timed as one obstacle.
        if needed.iter().all(|arrival| arrival.clock == needed[0].clock) {
            return Ok(None);
        }
        scenario.isolate(Isolation::Only(needed.clone()));
        let window = window::of_every_press(self.pool, game, &scenario, TIGHT - 1, 0);
        let kinds = needed.iter().map(|arrival| arrival.kind).collect();
        Ok(Some(Sequence { kinds, tick, window, seed: None }).filter(|_| !self.pool.is_late()))
    }
}

/// The dangers that are there between two ticks of a route, oldest first.
fn dangers_before(game: &mut Game, route: &Route, from: u32, until: u32) -> Result<Vec<Arrival>, Fault> {
    let kinds = thrown::dangers(&game.content);
    let mut found = BTreeSet::new();
    route.go_to(game, from)?;
    game.apply(&Tool::Unhurtable(true))?;
    while game.played() < until && !game.is_over() {
        route.repeat_tick(game)?;
        let world = game.world();
        found.extend(kinds.iter().flat_map(|&kind| thrown::arrivals(&world, kind)).map(|(arrival, _)| arrival));
    }
    Ok(found.into_iter().take(MOST_DANGERS).collect())
}

/// A warning for the tightest sequence that each type is to blame for.
pub fn findings(game: &Game, sequences: &[Sequence]) -> Vec<Finding> {
    let blamed = |sequence: &Sequence| blame::latest(game, &sequence.kinds);
    let mut sorted: Vec<&Sequence> = sequences.iter().collect();
    sorted.sort_by_key(|sequence| (blamed(sequence), sequence.window, sequence.kinds.len(), sequence.tick));
    sorted.dedup_by_key(|sequence| blamed(sequence));
    sorted.retain(|sequence| blamed(sequence).is_some_and(|kind| !blame::is_accepted(game, "tight", kind, None)));
    sorted.into_iter().map(|sequence| finding(game, sequence)).collect()
}

fn finding(game: &Game, sequence: &Sequence) -> Finding {
    let Sequence { kinds, tick, window, seed } = sequence;
    let what = words::names(&game.content, kinds, "followed by");
    let run = seed.map_or(String::new(), |seed| format!(", with seed {seed}"));
    let within = words::ticks(*window);
    let message =
        format!("a person will hardly get past {what} at tick {tick}{run}: a press must fall within {within}");
    let help = "leave more room between them; if it is meant, add accept = { \"tight\" }";
    let fault = Fault::new(message).with_note("each of them alone is easier".to_owned()).with_help(help.to_owned());
    Finding::warning("tight", blame::on_latest(game, fault, kinds))
}
