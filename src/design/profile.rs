//! Time per phase, the costliest callbacks, and which `on_tick`s are translated.

use super::file_and_line;
use crate::runtime::{self, Game};
use crate::screens::ui::{ACCENT, DIM, Line, TEXT};
use crate::script::Verdict;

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
        if game.is_profiled() {
            if is_wanted && (1..TICKS).contains(&ticks) && !self.lines.is_empty() {
                return;
            }
            let measured = game.take_profile(ticks);
            if is_wanted && ticks > 0 {
                self.lines = lines_of(game, &measured);
            }
        }
        self.since = game.tick();
        if is_wanted {
            game.start_profile();
        }
    }
}

fn lines_of(game: &Game, profile: &runtime::Profile) -> Vec<Line> {
    let mut lines = Vec::new();
    for (phase, microseconds) in &profile.phases {
        lines.push(Line::new(format!("{microseconds:>7.1} {phase}"), DIM));
    }
    for &(pos, microseconds) in profile.callbacks.iter().take(SHOWN_CALLBACKS) {
        lines.push(Line::new(format!("{microseconds:>7.1} {}", file_and_line(game, pos)), TEXT));
    }
    if !profile.on_ticks.is_empty() {
        lines.push(Line::new("on_tick", ACCENT));
    }
    for on_tick in &profile.on_ticks {
        let how = match on_tick.verdict {
            Verdict::Translated(_) => format!("{}% translated", (on_tick.share * 100.0).floor()),
            Verdict::TooFew => "in Lua, while few".to_owned(),
            Verdict::NoGain(_) | Verdict::Refused(_) | Verdict::TurnedOff => "in Lua".to_owned(),
        };
        lines.push(Line::new(format!("{}: {how}", on_tick.kind), TEXT));
        if let Some(obstacle) = on_tick.obstacle() {
            lines.push(Line::new(format!("  {} has", file_and_line(game, obstacle.pos)), DIM));
            lines.push(Line::new(format!("  {}", obstacle.reason), DIM));
        }
    }
    lines
}
