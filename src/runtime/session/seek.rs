//! Going to a tick that takes more than a frame to reach. Until then the game stands still at the tick that it shows.

use super::{Run, Session};
use crate::world::Snapshot;

pub struct Seek {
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
        let seek = self.seek.get_or_insert(Seek { to, shown: None, from: start, reached: start });
        seek.to = to;
        seek.from = seek.from.min(start);
    }

    /// The tick that the game is heading for, or else the one that it is at.
    pub(crate) fn destination(&self) -> u32 {
        self.seek.as_ref().map_or(self.tick(), |seek| seek.to)
    }

    /// The share of the way that is done, while there is a seek.
    pub(crate) fn progress(&self) -> Option<f64> {
        let Seek { to, from, reached, .. } = *self.seek.as_ref()?;
        Some((f64::from(reached.saturating_sub(from)) / f64::from(to.saturating_sub(from).max(1))).min(1.0))
    }

    /// Works on the seek until it has arrived or `is_late`.
    pub(crate) fn travel(&mut self, is_late: &dyn Fn() -> bool) {
        let Some(mut seek) = self.seek.take() else { return };
        let mut is_under_way = false;
        self.attempt(|history, game| {
            // A keyframe that the rewind has gone past is shown at once, so that a heavy game is seen to go back.
            let passed = history.keyframe_from(seek.to).filter(|passed| passed.tick() < game.tick());
            let shown = passed.cloned().or(seek.shown.take()).or_else(|| game.snapshot().ok());
            let Some(shown) = shown else { return history.go_back(game, seek.to) };
            if history.go_toward(game, seek.to, is_late)? {
                return Ok(());
            }
            seek.reached = game.tick();
            game.restore(seek.shown.insert(shown))?;
            is_under_way = true;
            Ok(())
        });
        self.seek = is_under_way.then_some(seek);
    }

    /// Stays at the tick that is on show. Says whether there was a seek.
    pub(crate) fn give_up_seek(&mut self) -> bool {
        let had_one = self.seek.take().is_some();
        if let Some(Run { game, history, .. }) = self.run.as_mut().filter(|_| had_one) {
            history.follow(game);
        }
        had_one
    }
}
