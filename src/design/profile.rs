//! Time per phase, the costliest callbacks, and which `on_tick`s are translated.

use super::action::Actions;
use super::gui::{code, dim, scrolling};
use crate::fault::SourceLine;
use crate::runtime::{self, Game};
use crate::screens::ui::TEXT;
use crate::script::Verdict;

/// The times are averaged over this many ticks.
const TICKS: u32 = 30;
const SHOWN_CALLBACKS: usize = 6;

/// What one measurement found. Its places outlast a reload.
#[derive(Default)]
struct Measured {
    phases: Vec<(String, f64)>,
    callbacks: Vec<(SourceLine, f64)>,
    /// Each in words, with what keeps it from being translated.
    on_ticks: Vec<(String, Option<(SourceLine, String)>)>,
}

#[derive(Default)]
pub struct Profile {
    /// The tick at which the current measurement began.
    since: u32,
    measured: Option<Measured>,
}

impl Measured {
    fn of(game: &Game, profile: &runtime::Profile) -> Self {
        let line_at = |pos| game.sources().line_at(pos);
        let mut on_ticks = Vec::new();
        for on_tick in &profile.on_ticks {
            let how = match on_tick.verdict {
                Verdict::Translated(_) => format!("{}% translated", (on_tick.share * 100.0).floor()),
                Verdict::TooFew => "in Lua, while few".to_owned(),
                Verdict::NoGain(_) | Verdict::Refused(_) | Verdict::TurnedOff => "in Lua".to_owned(),
            };
            let obstacle = on_tick.obstacle().map(|obstacle| (line_at(obstacle.pos), obstacle.reason.to_string()));
            on_ticks.push((format!("{}: {how}", on_tick.kind), obstacle));
        }
        Self {
            phases: profile.phases.iter().map(|(phase, time)| (phase.to_string(), *time)).collect(),
            callbacks: profile
                .callbacks
                .iter()
                .take(SHOWN_CALLBACKS)
                .map(|&(pos, time)| (line_at(pos), time))
                .collect(),
            on_ticks,
        }
    }
}

fn timed_row(ui: &mut egui::Ui, microseconds: f64, name: impl FnOnce(&mut egui::Ui)) {
    ui.horizontal(|ui| {
        ui.label(code(format!("{microseconds:>7.1}"), TEXT));
        name(ui);
    });
}

impl Profile {
    /// Keeps the game measuring for as long as the profile `is_wanted`, and renews the figures when enough is measured.
    pub fn update(&mut self, game: &mut Game, is_wanted: bool) {
        let ticks = game.tick().saturating_sub(self.since);
        if game.is_profiled() {
            if is_wanted && (1..TICKS).contains(&ticks) && self.measured.is_some() {
                return;
            }
            let profile = game.take_profile(ticks);
            if is_wanted && ticks > 0 {
                self.measured = Some(Measured::of(game, &profile));
            }
        }
        self.since = game.tick();
        if is_wanted {
            game.start_profile();
        }
    }

    pub fn show(&self, ui: &mut egui::Ui, actions: &mut Actions) {
        let Some(measured) = &self.measured else {
            ui.label(dim("Measured while time runs."));
            return;
        };
        ui.spacing_mut().interact_size.y = 17.0;
        ui.spacing_mut().item_spacing.y = 1.0;
        scrolling("profile").show(ui, |ui| {
            ui.columns_const(|[phases, callbacks, on_ticks]| {
                phases.label(dim("Microseconds a tick"));
                for (phase, time) in &measured.phases {
                    timed_row(phases, *time, |ui| _ = ui.label(phase));
                }
                callbacks.label(dim("The costliest callbacks"));
                for (place, time) in &measured.callbacks {
                    timed_row(callbacks, *time, |ui| actions.link(ui, place));
                }
                on_ticks.label(dim("How on_tick runs"));
                for (how, obstacle) in &measured.on_ticks {
                    on_ticks.horizontal_wrapped(|ui| {
                        ui.label(how);
                        if let Some((place, reason)) = obstacle {
                            actions.link(ui, place);
                            ui.label(dim(format!("has {reason}")));
                        }
                    });
                }
            });
        });
    }
}
