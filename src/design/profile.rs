//! Time per phase, and the costliest callbacks.

use super::file_and_line;
use crate::runtime::{Game, PHASES};
use crate::screens::ui::{DIM, Line, TEXT};
use std::cmp::Reverse;
use std::time::Duration;

/// The times are averaged over this many ticks.
const TICKS: u32 = 30;
const SHOWN_CALLBACKS: usize = 4;

#[derive(Default)]
pub struct Profile {
    /// The tick at which the current measurement began.
    since: u32,
    pub lines: Vec<Line>,
}

impl Profile {
    /// Keeps the game measuring for as long as the profile `is_wanted`, and renews the lines when enough is measured.
    pub fn update(&mut self, game: &mut Game, is_wanted: bool) {
        let ticks = game.tick().saturating_sub(self.since);
        if let Some(measured) = game.swap_profile(None)
            && is_wanted
            && ticks > 0
        {
            if ticks < TICKS && !self.lines.is_empty() {
                game.swap_profile(Some(measured));
                return;
            }
            let text = |name: &str, time: Duration| {
                let microseconds = time.as_secs_f64() * 1e6 / f64::from(ticks);
                format!("{microseconds:>7.1} {name}")
            };
            self.lines.clear();
            for (phase, time) in PHASES.iter().zip(measured.phases) {
                self.lines.push(Line::new(text(phase, time), DIM));
            }
            let mut costs: Vec<_> = measured.callbacks.into_iter().collect();
            costs.sort_by_key(|&(_, time)| Reverse(time));
            for (callback, time) in costs.into_iter().take(SHOWN_CALLBACKS) {
                let place = file_and_line(game, game.definition(callback));
                self.lines.push(Line::new(text(&place, time), TEXT));
            }
        }
        self.since = game.tick();
        game.swap_profile(is_wanted.then(Default::default));
    }
}
