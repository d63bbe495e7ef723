//! Lets the search play, a little ahead of the running game.

use super::inputs::input_for;
use super::route::Route;
use super::search::{Limit, Search};
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::TickInput;

/// How many ticks ahead of the game the plan should reach.
const LOOK_AHEAD: u32 = 100;
/// How much the autopilot may think in each tick, in ticks of a small world. It is counted and not timed, so a run
/// goes the same way on every machine. A search that is cut off is taken up again in the next tick.
const WORK_PER_TICK: u64 = 1500;

/// Plans for one course of events: after a reload, a rewind or a tool, make a new autopilot.
#[derive(Default)]
pub struct Autopilot {
    plan: Option<Plan>,
}

struct Plan {
    search: Search,
    route: Route,
}

impl Autopilot {
    /// What to hold in the game's next tick.
    pub fn steer(&mut self, game: &mut Game) -> TickInput {
        // A script's error is left for the game itself to come to and report.
        let held = game.trial(|game| self.think(game)).unwrap_or(0);
        input_for(game, held)
    }

    fn think(&mut self, game: &mut Game) -> Result<u64, Fault> {
        let now = game.tick();
        let mut plan = match self.plan.take() {
            Some(plan) if plan.route.end() >= now => plan,
            _ => Plan { search: Search::new(&game.content, Limit::Work(0)), route: Route::new(game)? },
        };
        plan.search.limit = Limit::Work(plan.search.spent + WORK_PER_TICK);
        plan.search.floor = now;
        plan.route.forget_before(now);
        plan.search.extend(game, &mut plan.route, now + LOOK_AHEAD)?;
        let held = plan.route.input(now + 1);
        self.plan = Some(plan);
        Ok(held)
    }
}
