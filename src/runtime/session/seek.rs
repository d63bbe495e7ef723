//! Going to a tick that takes more than a frame to reach. Until then the game stands still at the tick that it shows.

use super::{Event, Run, Session};
use crate::runtime::FastForward;
use crate::world::{Snapshot, TickInput};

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
        self.keep_tools();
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

    /// Plays on without sound and without keys, as [`travel`](Self::travel) finds the time.
    pub(crate) fn fast_forward(&mut self, fast_forward: FastForward) {
        self.hand_over_progress();
        self.give_up_seek();
        self.is_assisted = true;
        self.fast_forward = Some(fast_forward);
    }

    /// Where the game is heading and how far it is, while it is on its way.
    pub(crate) fn describe_progress(&self) -> Option<String> {
        let percent = 100.0 * self.progress()?;
        Some(match &self.fast_forward {
            Some(fast_forward) => format!("playing up to {}: {percent:.0}%", fast_forward.phase()),
            None => format!("going to tick {}: {percent:.0}%", self.destination()),
        })
    }

    fn play_forward(&mut self, is_late: &dyn Fn() -> bool) {
        while let Some(fast_forward) = &mut self.fast_forward
            && let Some(run) = &self.run
        {
            let next = fast_forward.next(&run.game).unwrap_or_else(|fault| {
                self.events.push(Event::Notice(fault.message().to_owned()));
                None
            });
            let Some(more_tools) = next else { return self.end_fast_forward() };
            let mut tools = self.take_tools();
            tools.extend(more_tools);
            if !self.attempt(|history, game| game.quietly(|game| history.play(game, TickInput::default(), tools))) {
                return self.end_fast_forward();
            }
            if is_late() {
                return;
            }
        }
    }

    pub(super) fn end_fast_forward(&mut self) {
        if let Some(tool) = self.fast_forward.take().and_then(|fast_forward| fast_forward.last_tool()) {
            self.preview_tool(tool);
        }
    }

    /// The share of the way that is done, while there is a seek.
    pub(crate) fn progress(&self) -> Option<f64> {
        if let Some(fast_forward) = &self.fast_forward {
            return Some(fast_forward.share_done());
        }
        let Seek { to, from, reached, .. } = *self.seek.as_ref()?;
        Some((f64::from(reached.saturating_sub(from)) / f64::from(to.saturating_sub(from).max(1))).min(1.0))
    }

    /// Works on the seek until it has arrived or `is_late`.
    pub(crate) fn travel(&mut self, is_late: &dyn Fn() -> bool) {
        self.play_forward(is_late);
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
        if self.fast_forward.is_some() {
            self.end_fast_forward();
            return true;
        }
        let had_one = self.seek.take().is_some();
        if let Some(Run { game, history, .. }) = self.run.as_mut().filter(|_| had_one) {
            history.follow(game);
        }
        had_one
    }
}
