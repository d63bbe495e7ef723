//! Goes through an interlude as a person would: chooses an item or taps a key, and waits for what comes of that.

use super::{Collector, Ways, top_scene};
use crate::check::play::inputs::{menu_choices, samples_in, singles};
use crate::check::survival::doubt::Doubt;
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::{Relevant, Snapshot};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// How many ticks are waited after a press. Only if that leads nowhere are keys held, and is the wait long.
const BRIEF_WAIT: usize = 300;
const LONG_WAIT: usize = 7200;
/// In ticks.
const MOST_WORK: u64 = 60_000;

/// A moment at which the interlude waits for the player.
struct Stop {
    snapshot: Snapshot,
    way: Vec<u64>,
}

/// Some presses, and what is held after them.
struct Attempt {
    presses: Vec<u64>,
    held: u64,
}

struct Finder {
    collector: Collector,
    /// How many ways are enough.
    wanted: usize,
    /// The keys that were pressed as the interlude began. They are the likeliest to end it.
    opener: u64,
    stops: VecDeque<Stop>,
    known: FxHashSet<(Option<usize>, usize, u64, u64)>,
    /// Whether a wait has ended while something was still going on, in a scene with no menu.
    was_impatient: bool,
}

pub fn find(game: &mut Game, wanted: usize) -> Result<Ways, Fault> {
    let start = Stop { snapshot: game.snapshot()?, way: Vec::new() };
    let globals = &start.snapshot.world.globals;
    let mut relevant = Relevant::timeless(&game.content);
    relevant.buttons = false;
    let mut finder = Finder {
        collector: Collector::new(game, relevant),
        wanted,
        opener: samples_in(globals.input, &game.content) & !samples_in(globals.last_input, &game.content),
        stops: VecDeque::new(),
        known: FxHashSet::default(),
        was_impatient: false,
    };
    finder.search(game, &start, BRIEF_WAIT)?;
    let Ways { open, losing, .. } = &finder.collector.ways;
    if open.is_empty() && (losing.is_none() || finder.was_impatient) {
        finder.search(game, &start, LONG_WAIT)?;
    }
    game.restore(&start.snapshot)?;
    let mut ways = finder.collector.ways;
    if ways.work > MOST_WORK {
        ways.doubt = Some(Doubt::Choices(top_scene(game)));
    }
    Ok(ways)
}

impl Finder {
    fn is_done(&self) -> bool {
        let ways = &self.collector.ways;
        ways.open.len() >= self.wanted || ways.work > MOST_WORK
    }

    fn search(&mut self, game: &mut Game, start: &Stop, patience: usize) -> Result<(), Fault> {
        self.known.clear();
        // One tick lets go of all keys, and shows which the scripts ask for.
        self.try_from(game, start, &Attempt { presses: Vec::new(), held: 0 }, 1)?;
        while let Some(stop) = self.stops.pop_front() {
            game.restore(&stop.snapshot)?;
            for attempt in self.attempts(game, patience) {
                if self.is_done() {
                    return Ok(());
                }
                self.try_from(game, &stop, &attempt, patience)?;
            }
        }
        Ok(())
    }

    fn attempts(&self, game: &Game, patience: usize) -> Vec<Attempt> {
        let asked = self.collector.asked;
        let taps = |keys: u64| singles(keys).map(|key| vec![key]);
        let presses = taps(asked & self.opener).chain(menu_choices(game)).chain(taps(asked & !self.opener));
        let mut attempts: Vec<Attempt> = presses.chain([vec![]]).map(|presses| Attempt { presses, held: 0 }).collect();
        if patience == LONG_WAIT {
            attempts.extend(singles(asked).map(|held| Attempt { presses: Vec::new(), held }));
        }
        attempts
    }

    /// Plays on until the interlude ends, shows another scene or comes to rest.
    fn try_from(&mut self, game: &mut Game, stop: &Stop, attempt: &Attempt, patience: usize) -> Result<(), Fault> {
        game.restore(&stop.snapshot)?;
        let scene = (top_scene(game), game.world().depth());
        let mut way = stop.way.clone();
        for &held in &attempt.presses {
            way.push(held);
            if !self.collector.step(game, &way)? {
                return Ok(());
            }
        }
        let mut relevant = Relevant::timeless(&game.content);
        game.forget_what_was_read();
        let mut last_key = None;
        for _ in 0..patience {
            way.push(attempt.held);
            if !self.collector.step(game, &way)? {
                return Ok(());
            }
            game.widen(&mut relevant);
            let key = if relevant.clock { None } else { Some(game.search_key(&relevant)?) };
            if key.is_some() && key == last_key {
                return self.add_stop(game, way, key);
            }
            if scene != (top_scene(game), game.world().depth()) {
                return self.add_stop(game, way, key);
            }
            last_key = key;
        }
        if patience == 1 {
            return self.add_stop(game, way, last_key);
        }
        self.was_impatient |= game.menu().is_none();
        // In a scene that never rests, only a press can have led to something new.
        let has_found_an_end = !self.collector.ways.open.is_empty() || self.collector.ways.losing.is_some();
        let is_worth_it = !attempt.presses.is_empty() && (self.wanted > 1 || !has_found_an_end);
        let may_ask_for_more = !has_found_an_end && attempt.presses.is_empty();
        if is_worth_it || may_ask_for_more { self.add_stop(game, way, None) } else { Ok(()) }
    }

    /// A world that is in motion has no `key`, and is known by the game's own `state`.
    fn add_stop(&mut self, game: &Game, way: Vec<u64>, key: Option<u64>) -> Result<(), Fault> {
        let key = key.map_or_else(|| game.state_key(&self.collector.relevant), Ok)?;
        if self.known.insert((top_scene(game), game.world().depth(), self.collector.asked, key)) {
            self.stops.push_back(Stop { snapshot: game.snapshot()?, way });
        }
        Ok(())
    }
}
