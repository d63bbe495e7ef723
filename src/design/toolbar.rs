//! The buttons above the game, which do all that the F keys do, and the bar under it that stands for the whole run.

use super::action::Action;
use super::gui::{code, color};
use super::{Designer, Request};
use crate::runtime::Session;
use crate::screens::ui::{ACCENT, DIM, GOOD, RAISED, TEXT};
use crate::system::IS_BROWSER;
use egui::{Align, Button, Layout, Rangef, Rect, Sense, vec2};

const BAR_HEIGHT: f32 = 22.0;
const KNOB_WIDTH: f32 = 6.0;

fn button(ui: &mut egui::Ui, name: &str, is_lit: bool, help: &str) -> bool {
    ui.add(Button::new(name).selected(is_lit)).on_hover_text(help).clicked()
}

impl Designer {
    pub(super) fn toolbar(&mut self, ui: &mut egui::Ui, session: &mut Session) {
        ui.add_space(2.0);
        ui.horizontal_wrapped(|ui| {
            self.time.is_frozen ^= button(ui, "Freeze", self.time.is_frozen, "Stops time, or lets it go on (F8)");
            for (name, is_forward, help) in [("<", false, "One tick back (,)"), (">", true, "One tick on (.)")] {
                if button(ui, name, false, help) {
                    self.time.step(session, is_forward);
                }
            }
            self.time.is_slow ^= button(ui, "Slow", self.time.is_slow, "A quarter of the speed (F7)");
            if button(ui, "Loop", self.time.marks().is_some(), "Repeats a stretch with the recorded keys (F6)") {
                self.mark_loop(session);
            }
            let is_unhurtable = session.game().is_some_and(|game| game.is_unhurtable());
            if button(ui, "Unhurtable", is_unhurtable, "Nothing hurts the player (F4)") {
                self.toggle_unhurtable(session);
            }
            if button(ui, "Restart", false, "Starts a new run (F5)") {
                self.requests.push(Request::Restart);
            }
            if button(ui, "Hitboxes", false, "Edits the hitboxes of the selected entity (F3)") {
                self.edit(session);
            }
            ui.menu_button("More", |ui| self.more(ui));
            self.is_open ^= button(ui, "Close", false, "Leaves design mode (F2 or `)");
        });
    }

    fn more(&mut self, ui: &mut egui::Ui) {
        ui.checkbox(&mut self.shows_hitboxes, "Keep the outlines outside design mode");
        let items = [
            ("Save a screenshot", "F12", Request::SaveScreenshot),
            ("Save a clip", "F9", Request::SaveClip),
            ("Full screen", "F11", Request::ToggleFullscreen),
            ("All keys", "F10", Request::OpenHelp),
            ("Menu", "Esc", Request::OpenMenu),
        ];
        for (name, key, request) in items {
            let saves_a_file = matches!(request, Request::SaveScreenshot | Request::SaveClip);
            if !(saves_a_file && IS_BROWSER) && ui.add(Button::new(name).shortcut_text(key)).clicked() {
                self.requests.push(request);
            }
        }
    }

    pub(super) fn time_bar(&mut self, ui: &mut egui::Ui, session: &Session) {
        let last_tick = session.replay().map_or(0, |replay| replay.ticks()).max(1);
        let label = format!("tick {:>digits$}/{last_tick}", session.tick(), digits = last_tick.to_string().len());
        let row = vec2(ui.available_width(), BAR_HEIGHT);
        ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            ui.label(code(label, TEXT));
            let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
            let track = area.x_range().shrink(KNOB_WIDTH / 2.0);
            if let Some(pointer) = response.interact_pointer_pos() {
                let share = ((pointer.x - track.min) / track.span()).clamp(0.0, 1.0);
                self.actions.push(Action::GoTo((f64::from(share) * f64::from(last_tick)).round() as u32));
            }

            let x_of = |tick: u32| track.min + track.span() * tick.min(last_tick) as f32 / last_tick as f32;
            let fill = |left: f32, right: f32, height: f32, ink| {
                let rows = Rangef::point(area.center().y).expand(height / 2.0);
                ui.painter().rect_filled(Rect::from_x_y_ranges(left..=right, rows), 2.0, color(ink));
            };
            let now = x_of(session.tick());
            fill(track.min, track.max, 8.0, RAISED);
            fill(track.min, now, 8.0, DIM);
            if let Some((from, to)) = self.time.marks() {
                fill(x_of(from), x_of(to.unwrap_or(last_tick)).max(x_of(from) + 2.0), 12.0, GOOD);
            }
            fill(now - KNOB_WIDTH / 2.0, now + KNOB_WIDTH / 2.0, BAR_HEIGHT - 2.0, ACCENT);
        });
    }
}
