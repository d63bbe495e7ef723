//! Time per phase, and the costliest callbacks.

use super::panel::Lines;
use crate::runtime::{Game, PHASES};
use crate::screens::ui::{DIM, TEXT};
use std::time::Duration;

/// It is averaged over this many ticks.
const TICKS: u32 = 30;

#[derive(Default)]
pub struct Profile {
    since: u32,
    pub lines: Lines,
}

impl Profile {
    pub fn update(&mut self, game: &mut Game, is_wanted: bool) {
        let ticks = game.tick().checked_sub(self.since);
        if let (Some(measured), Some(ticks @ 1..), true) = (game.swap_profile(None), ticks, is_wanted) {
            if ticks < TICKS && !self.lines.is_empty() {
                game.swap_profile(Some(measured));
                return;
            }
            let line = |name: &str, time: Duration, color| {
                (format!("{:>7.1} {name}", time.as_secs_f64() * 1e6 / f64::from(ticks)), color)
            };
            let mut costs: Vec<_> = measured.callbacks.into_iter().collect();
            costs.sort_by_key(|&(_, time)| std::cmp::Reverse(time));
            let callbacks = costs.into_iter().take(4).map(|(callback, time)| {
                let place = game.sources().describe(game.definition(callback));
                line(place.rsplit(['/', '\\']).next().unwrap_or_default(), time, TEXT)
            });
            self.lines =
                PHASES.iter().zip(measured.phases).map(|(name, time)| line(name, time, DIM)).chain(callbacks).collect();
        }
        self.since = game.tick();
        game.swap_profile(is_wanted.then(Default::default));
    }
}
