//! Going to a tick that takes more than a frame to reach. Until then the game stands still at the tick that it shows.

use super::{Run, Session};
use crate::world::Snapshot;

pub struct Journey {
    to: u32,
    /// The world on show, once the game has had to be taken from it.
    shown: Option<Snapshot>,
    /// The tick from which the way is being played, and the one that it has got to.
    from: u32,
    reached: u32,
}

impl Session {
    /// As [`seek`](Self::seek), but the work is done by [`travel`](Self::travel).
    pub(crate) fn head_for(&mut self, tick: u32) {
        self.hand_over_progress();
        self.take_tools();
        self.halt = None;
        self.is_assisted = true;
        let Some(Run { history, .. }) = &self.run else { return };
        let to = tick.min(history.replay.ticks());
        let start = history.start_for(to).tick();
        let journey = self.journey.get_or_insert(Journey { to, shown: None, from: start, reached: start });
        journey.to = to;
        journey.from = journey.from.min(start);
    }

    /// The tick that the game is heading for, or else the one that it is at.
    pub(crate) fn destination(&self) -> u32 {
        self.journey.as_ref().map_or(self.tick(), |journey| journey.to)
    }

    /// The share of the way that is done, while there is a journey.
    pub(crate) fn progress(&self) -> Option<f64> {
        let Journey { to, from, reached, .. } = *self.journey.as_ref()?;
        Some((f64::from(reached.saturating_sub(from)) / f64::from(to.saturating_sub(from).max(1))).min(1.0))
    }

    /// Works on the journey until it has arrived or `is_late`.
    pub(crate) fn travel(&mut self, is_late: &dyn Fn() -> bool) {
        let Some(mut journey) = self.journey.take() else { return };
        let mut is_under_way = false;
        self.attempt(|history, game| {
            // A keyframe that the rewind has gone past is shown at once, so that a heavy game is seen to go back.
            let passed = history.keyframe_from(journey.to).filter(|passed| passed.tick() < game.tick());
            let shown = passed.cloned().or(journey.shown.take()).or_else(|| game.snapshot().ok());
            let Some(shown) = shown else { return history.go_back(game, journey.to) };
            if history.go_toward(game, journey.to, is_late)? {
                return Ok(());
            }
            journey.reached = game.tick();
            game.restore(journey.shown.insert(shown))?;
            is_under_way = true;
            Ok(())
        });
        self.journey = is_under_way.then_some(journey);
    }

    /// Stays at the tick that is on show. Says whether there was a journey.
    pub(crate) fn give_up_journey(&mut self) -> bool {
        let had_one = self.journey.take().is_some();
        if let Some(Run { game, history, .. }) = self.run.as_mut().filter(|_| had_one) {
            history.follow(game);
        }
        had_one
    }
}
