//! Where the time of some ticks went, and which callbacks were translated.

use super::tick::PHASES;
use super::{Game, Hud};
use crate::content::Hook;
use crate::pack::Pos;
use crate::render::Frame;
use crate::script::{Account, Obstacle, Translating, Verdict};
use crate::system::uptime;
use serde_json::{Map, Value as Json, json};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

/// A callback that takes fewer microseconds than this is left out, unless it is the costliest.
const NEGLIGIBLE: f64 = 2.0;

/// All times are microseconds for one tick.
pub struct Profile {
    pub phases: Vec<(&'static str, f64)>,
    /// By where they are written, the costliest first.
    pub callbacks: Vec<(Pos, f64)>,
    /// Those of the types with the most turns come first.
    pub on_ticks: Vec<OnTick>,
}

/// How the `on_tick` of one type has been run.
pub struct OnTick {
    pub kind: String,
    pub pos: Pos,
    /// Of its turns, those that took no Lua.
    pub share: f64,
    pub verdict: Verdict,
}

impl OnTick {
    pub fn obstacle(&self) -> Option<&Obstacle> {
        match &self.verdict {
            Verdict::Translated(obstacle) => obstacle.as_ref().filter(|_| self.share < 1.0),
            Verdict::Refused(obstacle) | Verdict::NoGain(obstacle) => Some(obstacle),
            Verdict::TooFew | Verdict::TurnedOff => None,
        }
    }

    pub fn verdict_name(&self) -> &'static str {
        match self.verdict {
            Verdict::Translated(_) => "translated",
            Verdict::NoGain(_) => "no gain",
            Verdict::TooFew => "too few",
            Verdict::Refused(_) => "not translated",
            Verdict::TurnedOff => "turned off",
        }
    }
}

impl Game {
    /// For tests and benchmarks, in place of the environment's say.
    #[doc(hidden)]
    pub fn set_translating(&mut self, mode: Translating) {
        self.script.set_translating(mode);
    }

    /// For tests: no callback is translated, and no volley is shared.
    #[doc(hidden)]
    pub fn take_no_short_cuts(&mut self) {
        self.script.set_translating(Translating::Never);
        self.scratch.get_mut().turns.has_no_volleys = true;
    }

    /// For tests: how many turns have followed the lead of a volley.
    #[doc(hidden)]
    pub fn volley_followers(&self) -> u64 {
        self.scratch.borrow().turns.followers
    }

    /// Begins to measure afresh.
    pub(crate) fn start_profile(&mut self) {
        self.phase_times.replace(Some(Default::default()));
        self.script.costs.replace(Some(BTreeMap::new()));
        self.script.take_accounts();
    }

    /// Composes a frame, as a window would after each tick. A mistake in that is told elsewhere.
    pub(crate) fn draw_for_the_profile(&mut self, frame: &mut Frame) {
        let started = uptime();
        _ = self.quietly(|game| game.draw(frame, 1.0, Hud::default()));
        *self.drawing_time.get_or_insert_default() += uptime() - started;
    }

    pub(crate) fn is_profiled(&self) -> bool {
        self.phase_times.borrow().is_some()
    }

    /// Runs `work` without adding its time to the profile.
    pub(crate) fn unprofiled<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let phases = self.phase_times.take();
        let costs = self.script.costs.take();
        let result = work(self);
        self.phase_times.replace(phases);
        self.script.costs.replace(costs);
        result
    }

    /// Stops measuring, after so many ticks.
    pub(crate) fn take_profile(&mut self, ticks: u32) -> Profile {
        let for_a_tick = |time: Duration| time.as_secs_f64() * 1e6 / f64::from(ticks.max(1));
        let phases = self.phase_times.take().unwrap_or_default().map(for_a_tick);
        let drawing = self.drawing_time.take().map(|time| ("drawing", for_a_tick(time)));
        let phases: Vec<_> = PHASES.into_iter().zip(phases).chain(drawing).collect();

        let mut costs = Vec::from_iter(self.script.costs.take().unwrap_or_default());

        costs.sort_by_key(|&(_, time)| Reverse(time));
        costs.truncate(costs.partition_point(|&(_, time)| for_a_tick(time) >= NEGLIGIBLE).max(1));
        let mut accounts = self.script.take_accounts();
        let is_worth_a_word = |kind: usize| {
            self.content.kinds[kind].hooks(Hook::Tick).iter().any(|hook| costs.iter().any(|(costly, _)| costly == hook))
        };
        accounts.retain(|account| costs.is_empty() || account.was_in_a_crowd || is_worth_a_word(account.kind));
        accounts.sort_by_key(|account| Reverse(account.turns));
        Profile {
            phases,
            callbacks: costs.into_iter().map(|(it, time)| (self.script.definition(it), for_a_tick(time))).collect(),
            on_ticks: accounts.into_iter().map(|account| self.on_tick_of(account)).collect(),
        }
    }

    fn on_tick_of(&self, account: Account) -> OnTick {
        let kind = &self.content.kinds[account.kind];
        OnTick {
            kind: kind.name.clone(),
            pos: self.script.definition(kind.hooks(Hook::Tick)[0]),
            share: account.translated_turns as f64 / account.turns as f64,
            verdict: account.verdict,
        }
    }

    /// As `sim --profile` prints it.
    pub(crate) fn profile_as_json(&self, profile: &Profile) -> Json {
        let place = |pos: Pos| self.sources().describe(pos);
        let rounded = |number: f64| (number * 1000.0).round() / 1000.0;
        let phases: Map<_, _> =
            profile.phases.iter().map(|&(name, time)| (name.into(), rounded(time).into())).collect();
        let callback = |&(pos, time): &(Pos, f64)| json!({ "at": place(pos), "microseconds": rounded(time) });
        let on_tick = |on_tick: &OnTick| {
            json!({
                "type": on_tick.kind,
                "at": place(on_tick.pos),
                "verdict": on_tick.verdict_name(),
                "share": rounded(on_tick.share),
                "obstacle": on_tick.obstacle().map(|it| json!({ "at": place(it.pos), "reason": it.reason })),
            })
        };
        json!({
            "phases": phases,
            "callbacks": profile.callbacks.iter().map(callback).collect::<Json>(),
            "on_tick": profile.on_ticks.iter().map(on_tick).collect::<Json>(),
        })
    }

    /// For tests and benchmarks: how the `on_tick`s have been run since the last call, as in `sim --profile`.
    #[doc(hidden)]
    pub fn translation_report(&mut self) -> String {
        let profile = self.take_profile(1);
        self.profile_as_json(&profile)["on_tick"].to_string()
    }
}
