//! Lets the search play, a little ahead of the running game.

use super::search::{Limit, Search};
use crate::check::play::inputs::input_for;
use crate::check::play::keys::Keys;
use crate::check::play::route::Route;
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::TickInput;
use std::collections::VecDeque;

/// How many ticks ahead of the game the plan should reach.
const LOOK_AHEAD: u32 = 100;
/// How much the autopilot may think in each tick, in ticks of a small world. It is counted and not timed, so a run
/// goes the same way on every machine. A search that is cut off is taken up again in the next tick.
const WORK_PER_TICK: u64 = 1500;

/// In a scene that it finds no way out of, it waits for so many ticks before it looks again.
const RETRY: usize = 300;

/// Plans for one course of events: after a reload, a rewind or a tool, make a new autopilot.
#[derive(Default)]
pub struct Autopilot {
    plan: Option<Plan>,
    /// How many ticks of play it has decided on.
    played: u32,
    /// The last of those, and the interlude after it, as far as they are still to come.
    decided: VecDeque<u64>,
}

struct Plan {
    search: Search,
    route: Route,
}

impl Autopilot {
    /// What to hold in the game's next tick.
    pub fn steer(&mut self, game: &mut Game) -> TickInput {
        if self.decided.is_empty() {
            // A script's error is left for the game itself to come to and report.
            self.decided = game.trial(|game| self.think(game)).unwrap_or_default();
        }
        input_for(game, self.decided.pop_front().unwrap_or(0))
    }

    fn think(&mut self, game: &mut Game) -> Result<VecDeque<u64>, Fault> {
        let now = self.played;
        let mut decided = VecDeque::new();
        let mut plan = match self.plan.take() {
            Some(plan) if plan.route.end() > now => plan,
            _ => {
                game.set_played(now);
                let route = Route::new(game)?;
                decided.extend(route.way_after(now));
                let keys = Keys::not_ignored(&game.content);
                Plan { search: Search::new(&game.content, keys, Limit::Work(0)), route }
            }
        };
        plan.search.limit = Limit::Work(plan.search.spent + WORK_PER_TICK);
        plan.search.floor = now;
        plan.route.forget_before(now);
        plan.search.extend(game, &mut plan.route, now + LOOK_AHEAD)?;
        self.played += 1;
        decided.push_back(plan.route.input(self.played));
        decided.extend(plan.route.way_after(self.played));
        if plan.route.end() == now {
            decided.resize(decided.len().max(RETRY), 0);
        }
        self.plan = Some(plan);
        Ok(decided)
    }
}
