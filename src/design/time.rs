//! Freezing, slowing, stepping and looping.

use crate::runtime::{Session, Tool};
use std::ops::RangeInclusive;

/// How many ticks a loop shows before a crash, and how many after, to show whether a change helps.
const BEFORE: u32 = 120;
const AFTER: u32 = 45;
const SLOW_SPEED: f64 = 0.25;

#[derive(Clone, Copy, Default)]
enum LoopMarks {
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
    marks: LoopMarks,
}

impl Time {
    pub fn speed(&self) -> f64 {
        if self.is_slow { SLOW_SPEED } else { 1.0 }
    }

    pub fn is_looping(&self) -> bool {
        matches!(self.marks, LoopMarks::Looping { .. })
    }

    /// The first tick of the loop, and its last once that is marked.
    pub fn marks(&self) -> Option<(u32, Option<u32>)> {
        match self.marks {
            LoopMarks::None => None,
            LoopMarks::From(from) => Some((from, None)),
            LoopMarks::Looping { from, to, .. } => Some((from, Some(to))),
        }
    }

    pub fn looped_ticks(&self) -> Option<RangeInclusive<u32>> {
        self.marks().and_then(|(from, to)| Some(from..=to?))
    }

    pub fn end_loop(&mut self) {
        self.marks = LoopMarks::None;
    }

    /// Goes to the start of the loop, if there is one. Call it before the scripts are changed by a tool.
    pub fn restart_loop(&mut self, session: &mut Session) {
        if let LoopMarks::Looping { from, waited, .. } = &mut self.marks {
            session.seek(*from);
            *waited = 0;
        }
    }

    pub fn step(&mut self, session: &mut Session, forward: bool) {
        self.is_frozen = true;
        if forward {
            session.step_recorded();
        } else {
            session.head_for(session.destination().saturating_sub(1));
        }
    }

    /// Marks the start of a loop, marks its end, or ends the loop, and says which. At a crash, or after a rewind,
    /// the end is known already.
    pub fn mark(&mut self, session: &mut Session) -> &'static str {
        let now = session.tick();
        let last = session.replay().map_or(0, |replay| replay.ticks());
        let ticks = match self.marks {
            LoopMarks::Looping { .. } => {
                self.marks = LoopMarks::None;
                return "loop ended: play goes on from here";
            }
            LoopMarks::From(from) if from != now => from.min(now)..from.max(now),
            _ if !session.is_running() => now.saturating_sub(BEFORE)..now + AFTER,
            _ if now < last => now..last + AFTER,
            _ => {
                // An edit that has just been made belongs before the loop.
                if session.has_tools() {
                    session.step_recorded();
                }
                self.marks = LoopMarks::From(session.tick());
                return "the loop starts here: do that again at its end";
            }
        };
        let waiting = session.take_tools();
        session.seek(ticks.start);
        session.bookmark();
        self.marks = LoopMarks::Looping { from: ticks.start, to: ticks.end, version: session.version(), waited: 0 };
        self.is_frozen = false;
        for tool in waiting {
            self.use_in_loop(session, tool);
        }
        "looping: every change plays it again"
    }

    /// Makes a tool part of every round, and keeps the recorded keys. An edit goes to the start of the loop, or else
    /// each round would begin without it. Says whether it went there.
    pub fn use_in_loop(&mut self, session: &mut Session, tool: Tool) -> bool {
        let LoopMarks::Looping { from, to, waited, .. } = &mut self.marks else { return false };
        let now = session.tick();
        session.seek(*from);
        let can_act_at_start = match &tool {
            Tool::Spawn(_) => false,
            _ => tool.entity().is_none_or(|id| session.game().is_some_and(|game| game.entity_with_id(id).is_some())),
        };
        if !can_act_at_start {
            session.seek(now);
        }
        if !session.is_running() {
            return false;
        }
        session.use_tool(tool);
        session.step_recorded();
        if can_act_at_start {
            // The loop moves on by the tick that holds the tool, so that no round shows the world without it.
            session.bookmark();
            *to += session.tick().saturating_sub(*from);
            *from = session.tick();
            *waited = 0;
        }
        can_act_at_start
    }

    /// Plays one tick of the loop.
    pub fn play_loop(&mut self, session: &mut Session) {
        let LoopMarks::Looping { from, to, version, waited } = &mut self.marks else { return };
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
