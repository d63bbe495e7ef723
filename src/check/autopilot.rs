//! Lets the search play, a little ahead of the running game.

use super::route::Route;
use super::search::Search;
use crate::runtime::Game;
use std::time::{Duration, Instant};

const LOOK_AHEAD: u32 = 100;
/// What it may think for in each tick. Work that is cut off is taken up again in the next.
const THINKING: Duration = Duration::from_millis(9);

/// It plans for one course of events: after a reload, a rewind or a tool, make a new one.
#[derive(Default)]
pub struct Autopilot(Option<(Search, Route)>);

impl Autopilot {
    /// What to hold in the game's next tick.
    pub fn steer(&mut self, game: &mut Game) -> u64 {
        let now = game.tick();
        // A script's error is left for the game itself to come to and report.
        let planned = game.trial(|game| {
            let (mut search, mut route) = match self.0.take().filter(|(_, route)| route.end() >= now) {
                Some(plan) => plan,
                None => (Search::new(&game.content, Instant::now()), Route::new(game)?),
            };
            (search.deadline, search.floor) = (Instant::now() + THINKING, now);
            route.forget_before(now);
            search.extend(game, &mut route, now + LOOK_AHEAD)?;
            Ok(self.0.insert((search, route)).1.input(now + 1))
        });
        planned.unwrap_or(0)
    }
}
