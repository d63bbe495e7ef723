//! Tries every input on every tick, shortest runs first. Only this can show that a goal is out of reach.
//!
//! Worlds that are the same are tried once. The clock and the camera are left out of "the same" for as long as nothing
//! has made use of them. If something does, the search begins again with them in.

use super::Outcome;
use super::picture::Ground;
use super::tracker::{GoalStatus, GoalTracker, Progress, elapsed, player_box};
use crate::check::play::inputs::{combinations, menu_inputs, samples_where, step as step_game};
use crate::fault::Fault;
use crate::runtime::Game;
use crate::system::uptime;
use crate::world::{Relevant, Snapshot};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::time::Duration;

const MOST_ACTIONS: usize = 8;
/// In ticks of a small world.
const MOST_WORK: u64 = 1_200_000;
const MOST_BYTES: usize = 512 << 20;

/// How a world was first come to.
struct Step {
    /// The step before, by its place among all.
    from: usize,
    held: u64,
}

struct Waiting {
    snapshot: Snapshot,
    progress: Progress,
    step: usize,
}

/// What tells worlds apart. Waiting in a title changes nothing, even if play then goes by the clock.
struct Relevance {
    in_title: Relevant,
    in_play: Relevant,
}

impl Relevance {
    fn of(&mut self, game: &Game) -> &mut Relevant {
        if game.played() == 0 && game.is_in_interlude() { &mut self.in_title } else { &mut self.in_play }
    }

    /// Adds what has been made use of since the last call, and says whether there was anything new.
    fn widen(&mut self, game: &Game) -> bool {
        let has_read_the_tick = game.take_tick_read() && !self.in_play.tick;
        for relevant in [&mut self.in_title, &mut self.in_play].into_iter().filter(|_| has_read_the_tick) {
            relevant.tick = true;
            relevant.clock = true;
        }
        game.widen(self.of(game)) || has_read_the_tick
    }
}

/// The game must be at its start.
pub fn exhaust(
    game: &mut Game,
    tracker: &GoalTracker,
    ground: &mut Ground,
    deadline: Duration,
) -> Result<Outcome, Fault> {
    if game.content.samples.len() > MOST_ACTIONS || !game.content.are_samples_complete() {
        return Ok(Outcome::GaveUp);
    }
    let start = game.snapshot()?;
    let mut relevant =
        Relevance { in_title: Relevant::timeless(&game.content), in_play: Relevant::timeless(&game.content) };
    loop {
        game.restore(&start)?;
        relevant.widen(game);
        if let Some(outcome) = search(game, tracker, ground, &mut relevant, deadline)? {
            return Ok(outcome);
        }
    }
}

/// `None` if more has become `relevant`.
fn search(
    game: &mut Game,
    tracker: &GoalTracker,
    ground: &mut Ground,
    relevant: &mut Relevance,
    deadline: Duration,
) -> Result<Option<Outcome>, Fault> {
    let all = samples_where(&game.content, |_| true);
    let mut steps = vec![Step { from: 0, held: 0 }];
    // For each world, the least time that it has taken.
    let mut known = FxHashMap::default();
    let mut queue = VecDeque::from([Waiting { snapshot: game.snapshot()?, progress: tracker.begin(game), step: 0 }]);
    let mut work = 0;
    while let Some(waiting) = queue.pop_front() {
        if work > MOST_WORK || queue.len() * waiting.snapshot.bytes() > MOST_BYTES || uptime() > deadline {
            return Ok(Some(Outcome::GaveUp));
        }
        game.restore(&waiting.snapshot)?;
        let deeds = [vec![0], menu_inputs(game)].concat();
        for held in deeds.into_iter().flat_map(|deed| combinations(all).map(move |keys| deed | keys)) {
            game.restore(&waiting.snapshot)?;
            work += 1 + game.world().population() as u64 / 10;
            let mut progress = waiting.progress.clone();
            let step = Step { from: waiting.step, held };
            let status = match step_game(game, held).and_then(|()| tracker.judge(game, &mut progress)) {
                Ok(GoalStatus::Reached) => return Ok(Some(Outcome::Way(inputs_to(&step, &steps)))),
                Ok(status) => status,
                Err(fault) => return Ok(Some(Outcome::Failed(inputs_to(&step, &steps), fault))),
            };
            if relevant.widen(game) {
                return Ok(None);
            }
            if status != GoalStatus::Open {
                continue;
            }
            let key = (
                game.search_key(relevant.of(game))?,
                progress.stage,
                progress.target_count(),
                progress.touched().clone(),
            );
            let least = known.entry(key).or_insert(u32::MAX);
            if elapsed(game) < *least {
                *least = elapsed(game);
                ground.note(game, player_box(game));
                queue.push_back(Waiting { snapshot: game.snapshot()?, progress, step: steps.len() });
                steps.push(step);
            }
        }
    }
    Ok(Some(Outcome::NoWay))
}

fn inputs_to(last: &Step, steps: &[Step]) -> Vec<u64> {
    let backward = std::iter::successors(Some(last), |step| (step.from != 0).then(|| &steps[step.from]));
    let mut inputs: Vec<u64> = backward.map(|step| step.held).collect();
    inputs.reverse();
    inputs
}
