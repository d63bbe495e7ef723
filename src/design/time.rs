//! Freezing, slowing, stepping and looping.

use crate::runtime::Session;

/// How many ticks a loop shows before a crash, and how many after, to show whether a change helps.
const BEFORE: u32 = 120;
const AFTER: u32 = 45;
const SLOW_SPEED: f64 = 0.25;

#[derive(Clone, Copy, Default)]
enum Stretch {
    #[default]
    None,
    /// Only the start has been marked.
    From(u32),
    Looping {
        from: u32,
        to: u32,
        /// The version of the scripts that this round began under.
        version: u64,
        /// The ticks for which this round has stood at a crash.
        waited: u32,
    },
}

#[derive(Default)]
pub struct Time {
    pub is_frozen: bool,
    pub is_slow: bool,
    stretch: Stretch,
}

impl Time {
    pub fn speed(&self) -> f64 {
        if self.is_slow { SLOW_SPEED } else { 1.0 }
    }

    pub fn is_looping(&self) -> bool {
        matches!(self.stretch, Stretch::Looping { .. })
    }

    /// The first tick of the loop, and its last once that is marked.
    pub fn marks(&self) -> Option<(u32, Option<u32>)> {
        match self.stretch {
            Stretch::None => None,
            Stretch::From(from) => Some((from, None)),
            Stretch::Looping { from, to, .. } => Some((from, Some(to))),
        }
    }

    pub fn step(&mut self, session: &mut Session, forward: bool) {
        self.is_frozen = true;
        if forward {
            session.step_recorded();
        } else {
            session.seek(session.tick().saturating_sub(1));
        }
    }

    /// Marks the start of a loop, marks its end, or ends the loop, and says which. At a crash, or after a rewind,
    /// the end is known already.
    pub fn mark(&mut self, session: &mut Session) -> &'static str {
        let now = session.tick();
        let last = session.replay().map_or(0, |replay| replay.ticks());
        let ticks = match self.stretch {
            Stretch::Looping { .. } => {
                self.stretch = Stretch::None;
                return "loop ended: play goes on from here";
            }
            Stretch::From(from) if from != now => from.min(now)..from.max(now),
            _ if !session.is_running() => now.saturating_sub(BEFORE)..now + AFTER,
            _ if now < last => now..last + AFTER,
            _ => {
                self.stretch = Stretch::From(now);
                return "the loop starts here: F6 marks its end";
            }
        };
        session.seek(ticks.start);
        session.bookmark();
        self.stretch = Stretch::Looping { from: ticks.start, to: ticks.end, version: session.version(), waited: 0 };
        self.is_frozen = false;
        "looping: every save plays it again; F6 ends it"
    }

    /// Plays one tick of the loop.
    pub fn play_loop(&mut self, session: &mut Session) {
        let Stretch::Looping { from, to, version, waited } = &mut self.stretch else { return };
        let has_reloaded = *version != session.version();
        if has_reloaded || session.tick() >= *to || *waited >= AFTER {
            *version = session.version();
            session.seek(*from);
            *waited = 0;
        } else if !session.step_recorded() && !session.is_halted() {
            *waited += 1;
        }
    }
}
