//! Explores toward one aim of a goal after another. If a stage leads nowhere, it is come to in another way.

use super::Outcome;
use super::archive::Inputs;
use super::explore::{End, Explorer};
use super::picture::Ground;
use super::player::Player;
use super::shorten::shorten;
use super::tracker::{GoalTracker, Progress};
use crate::fault::Fault;
use crate::runtime::Game;
use crate::system::uptime;
use crate::world::Snapshot;
use std::time::Duration;

/// How often the search goes back a stage before it gives up.
const MOST_SETBACKS: u64 = 4;

pub struct Explored {
    pub outcome: Outcome,
    /// How many places the player got to.
    pub places: usize,
    /// How many ticks were played.
    pub ticks: u64,
    /// The input of the run that came nearest.
    pub nearest: Vec<u64>,
    /// The stage that that run got to.
    stage: usize,
}

impl Explored {
    fn add(&mut self, explorer: &Explorer) {
        self.places = self.places.max(explorer.places());
        self.ticks += explorer.ticks;
        if explorer.stage >= self.stage {
            (self.stage, self.nearest) = (explorer.stage, explorer.nearest());
        }
    }
}

/// Where a stage begins.
struct Origin {
    snapshot: Snapshot,
    inputs: Inputs,
    progress: Progress,
}

impl Origin {
    /// `way` leads from the start of the run, through this, to `stage`. The game is taken there by a shorter one.
    fn after(&self, game: &mut Game, tracker: &GoalTracker, way: &[u64], stage: usize) -> Result<Self, Fault> {
        game.restore(&self.snapshot)?;
        let (mut inputs, mut progress) = (self.inputs.clone(), self.progress.clone());
        let rest = way[inputs.by_tick().len()..].to_vec();
        for held in shorten(game, tracker, &mut progress, rest, stage)? {
            inputs.push(held);
        }
        Ok(Self { snapshot: game.snapshot()?, inputs, progress })
    }
}

/// The game must be where play begins, and `start` is where the run does.
pub fn explore(
    game: &mut Game,
    start: &Snapshot,
    tracker: &GoalTracker,
    ground: &mut Ground,
    deadline: Duration,
) -> Result<Explored, Fault> {
    let mut first = Explorer::new(game, tracker, 1, 0, deadline);
    game.restore(start)?;
    let progress = tracker.begin(game);
    first.begin(game, &Inputs::default(), &progress, Player::default())?;
    let origin = Origin { snapshot: start.clone(), inputs: Inputs::default(), progress };

    let mut explored = Explored { outcome: Outcome::GaveUp, places: 0, ticks: 0, nearest: Vec::new(), stage: 0 };
    let mut explorers = vec![(first, origin)];
    let mut setbacks = 0;
    let mut furthest = 0;
    while let Some((explorer, origin)) =
        explorers.last_mut().filter(|_| setbacks <= MOST_SETBACKS && uptime() < deadline)
    {
        if !explorer.has_patience() {
            explored.add(explorer);
            explorers.pop();
            explorers.last_mut().into_iter().for_each(|(earlier, _)| earlier.take_heart());
            setbacks += 1;
            continue;
        }
        match explorer.go_on(game, ground)? {
            End::GoesOn => {}
            End::Stage(inputs, progress, player) => {
                let origin = origin.after(game, tracker, &inputs.by_tick(), progress.stage)?;
                if progress.stage > furthest {
                    furthest = progress.stage;
                    *ground = Ground::new(game)?;
                }
                let mut next = Explorer::new(game, tracker, 1 + setbacks, explorer.bytes, deadline);
                next.begin(game, &origin.inputs, &origin.progress, player)?;
                explorers.push((next, origin));
            }
            End::Search(Outcome::Way(inputs)) => {
                explored.outcome = Outcome::Way(origin.after(game, tracker, &inputs, usize::MAX)?.inputs.by_tick());
                break;
            }
            End::Search(outcome) => {
                explored.outcome = outcome;
                break;
            }
        }
    }
    explorers.iter().for_each(|(explorer, _)| explored.add(explorer));
    Ok(explored)
}
