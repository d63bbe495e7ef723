//! Tries every input on every tick of an interlude, shortest ways first.
//!
//! Most interludes stand still until a key is pressed, so they have few different worlds. The clock, the camera and
//! each action count only once something has made use of them. The search then begins again.

use super::{Collector, Ways, top_scene};
use crate::check::play::inputs::{combinations, menu_inputs, samples_where};
use crate::check::survival::doubt::Doubt;
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::{Relevant, Snapshot};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// In ticks.
const MOST_WORK: u64 = 5_000;

/// Whether ways that differ only in how long they take are wanted, although the interlude makes nothing of that.
#[derive(Clone, Copy, PartialEq)]
pub enum Waits {
    Merged,
    Apart,
}

struct Finder {
    collector: Collector,
    /// What tells the worlds inside the interlude apart.
    relevant: Relevant,
    known: FxHashSet<u64>,
    queue: VecDeque<(Snapshot, Vec<u64>)>,
    /// Whether the clock of play has gone on, as it does in a menu that is not pushed.
    has_let_time_pass: bool,
}

pub fn every(game: &mut Game, waits: Waits) -> Result<Ways, Fault> {
    let start = game.snapshot()?;
    let scene = top_scene(game);
    let mut finder = Finder {
        collector: Collector::new(game, Relevant::everything(&game.content)),
        relevant: Relevant::timeless(&game.content),
        known: FxHashSet::default(),
        queue: VecDeque::new(),
        has_let_time_pass: false,
    };
    finder.relevant.clock = waits == Waits::Apart;
    while !finder.search(game, &start)? {}
    game.restore(&start)?;
    let mut ways = finder.collector.ways;
    if ways.work > MOST_WORK || (finder.has_let_time_pass && !ways.open.is_empty()) {
        ways.doubt = Some(Doubt::Waiting(scene));
    }
    Ok(ways)
}

impl Finder {
    /// Says whether it has come to its end, and need not begin again.
    fn search(&mut self, game: &mut Game, start: &Snapshot) -> Result<bool, Fault> {
        let all = samples_where(&game.content, |_| true);
        let asked = self.collector.asked;
        self.known.clear();
        self.queue = VecDeque::from([(start.clone(), Vec::new())]);
        while let Some((snapshot, way)) = self.queue.pop_front() {
            game.restore(&snapshot)?;
            let frozen = snapshot.world.globals.flow.frozen;
            let (keys, deeds) = match frozen {
                0 => (asked, [vec![0], menu_inputs(game)].concat()),
                // Taps count after a hit stop, whenever in it they were made.
                1 => (all, vec![0]),
                _ => (0, vec![0]),
            };
            if frozen == 0 {
                self.has_let_time_pass |= snapshot.world.depth() == 0;
                if game.widen(&mut self.relevant) {
                    return Ok(false);
                }
            }
            for held in deeds.into_iter().flat_map(|deed| combinations(keys).map(move |keys| deed | keys)) {
                // What is held as the interlude ends decides what counts as a press afterwards.
                for others in combinations(if frozen == 0 { all & !asked } else { 0 }) {
                    if self.collector.ways.work > MOST_WORK {
                        return Ok(true);
                    }
                    game.restore(&snapshot)?;
                    let is_leaving = self.try_tick(game, [&way[..], &[held | others]].concat())?;
                    if self.collector.asked != asked || game.widen_by_reads(&mut self.relevant) {
                        return Ok(false);
                    }
                    if !is_leaving {
                        break;
                    }
                }
            }
        }
        Ok(true)
    }

    /// Plays the last tick of `way`. Says whether play goes on after it, at once or after a hit stop.
    fn try_tick(&mut self, game: &mut Game, way: Vec<u64>) -> Result<bool, Fault> {
        if !self.collector.step(game, &way)? {
            return Ok(!game.is_over());
        }
        if self.known.insert(game.search_key(&self.relevant)?) {
            self.queue.push_back((game.snapshot()?, way));
        }
        Ok(game.world().globals.flow.frozen > 0)
    }
}
