//! Tries every input on every tick, shortest runs first. Only this can show that a goal is out of reach.
//!
//! Worlds that are the same are tried once. The tick and the camera are left out of "the same" for as long as nothing
//! has made use of them. If something does, the search begins again with them in.

use super::Outcome;
use super::picture::Ground;
use super::quest::{Progress, Quest, Standing, player_box};
use crate::check::inputs::step as step_game;
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::{Relevant, Snapshot};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::time::Instant;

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

/// The game must be at its start.
pub fn exhaust(game: &mut Game, quest: &Quest, ground: &mut Ground, deadline: Instant) -> Result<Outcome, Fault> {
    if game.content.samples.len() > MOST_ACTIONS || !game.content.are_samples_complete() {
        return Ok(Outcome::GaveUp);
    }
    let start = game.snapshot()?;
    let mut relevant = Relevant::everything(&game.content);
    relevant.tick = false;
    relevant.camera = false;
    loop {
        game.restore(&start)?;
        game.widen(&mut relevant);
        if let Some(outcome) = search(game, quest, ground, &mut relevant, deadline)? {
            return Ok(outcome);
        }
    }
}

/// `None` if more has become `relevant`.
fn search(
    game: &mut Game,
    quest: &Quest,
    ground: &mut Ground,
    relevant: &mut Relevant,
    deadline: Instant,
) -> Result<Option<Outcome>, Fault> {
    let combinations = 1 << game.content.samples.len();
    let mut steps = vec![Step { from: 0, held: 0 }];
    let mut known = FxHashSet::default();
    let mut queue = VecDeque::from([Waiting { snapshot: game.snapshot()?, progress: Progress::default(), step: 0 }]);
    let mut work = 0;
    while let Some(waiting) = queue.pop_front() {
        if work > MOST_WORK || queue.len() * waiting.snapshot.bytes() > MOST_BYTES || Instant::now() > deadline {
            return Ok(Some(Outcome::GaveUp));
        }
        for held in 0..combinations {
            game.restore(&waiting.snapshot)?;
            work += 1 + game.world().population() as u64 / 10;
            let mut progress = waiting.progress.clone();
            let step = Step { from: waiting.step, held };
            let standing = match step_game(game, held).and_then(|()| quest.judge(game, &mut progress)) {
                Ok(Standing::Reached) => return Ok(Some(Outcome::Way(inputs_to(&step, &steps)))),
                Ok(standing) => standing,
                Err(fault) => return Ok(Some(Outcome::Failed(inputs_to(&step, &steps), fault))),
            };
            if game.widen(relevant) {
                return Ok(None);
            }
            if standing == Standing::Open && known.insert((game.search_key(relevant)?, progress.clone())) {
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
