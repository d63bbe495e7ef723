//! Freezing, slowing, stepping and looping.

use crate::runtime::Session;

/// What a loop shows before a crash, and how long it goes on after it, to show whether a change helps.
const BEFORE: u32 = 120;
const AFTER: u32 = 45;

#[derive(Clone, Copy, Default)]
enum Stretch {
    #[default]
    None,
    From(u32),
    /// `waited` counts the ticks for which it has stood at a crash.
    Looping {
        from: u32,
        to: u32,
        version: u64,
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
        if self.is_slow { 0.25 } else { 1.0 }
    }

    pub fn is_looping(&self) -> bool {
        matches!(self.stretch, Stretch::Looping { .. })
    }

    /// The ticks that are marked.
    pub fn marks(&self) -> Option<(u32, Option<u32>)> {
        match self.stretch {
            Stretch::None => None,
            Stretch::From(from) => Some((from, None)),
            Stretch::Looping { from, to, .. } => Some((from, Some(to))),
        }
    }

    pub fn step(&mut self, session: &mut Session, forward: bool) {
        self.is_frozen = true;
        if forward { _ = session.step_recorded() } else { session.seek(session.tick().saturating_sub(1)) }
    }

    /// DrawList the start of a loop, marks its end, or ends it, and says which. At a crash, or after a rewind,
    /// the end is known already.
    pub fn mark(&mut self, session: &mut Session) -> &'static str {
        let (now, last) = (session.tick(), session.replay().map_or(0, |replay| replay.ticks()));
        let (from, to) = match self.stretch {
            Stretch::Looping { .. } => {
                self.stretch = Stretch::None;
                return "loop ended: play goes on from here";
            }
            Stretch::From(from) if from != now => (from.min(now), from.max(now)),
            _ if !session.is_running() => (now.saturating_sub(BEFORE), now + AFTER),
            _ if now < last => (now, last + AFTER),
            _ => {
                self.stretch = Stretch::From(now);
                return "the loop starts here: F6 marks its end";
            }
        };
        session.seek(from);
        session.bookmark();
        (self.stretch, self.is_frozen) = (Stretch::Looping { from, to, version: session.version(), waited: 0 }, false);
        "looping: every save plays it again; F6 ends it"
    }

    /// Plays one tick of the loop.
    pub fn play_loop(&mut self, session: &mut Session) {
        let Stretch::Looping { from, to, version, waited } = &mut self.stretch else { return };
        if std::mem::replace(version, session.version()) != session.version()
            || session.tick() >= *to
            || *waited >= AFTER
        {
            session.seek(*from);
            *waited = 0;
        } else if !session.step_recorded() && !session.is_halted() {
            *waited += 1;
        }
    }
}
