//! What the scripts have printed, each line with its tick and its place.

use super::action::{Action, Actions};
use super::gui::{code, dim, scrolling};
use crate::runtime::{PrintedLine, Session};
use crate::screens::ui::{ACCENT, DIM, TEXT};
use egui::{CursorIcon, Label, Sense, TextEdit};

const ROW_HEIGHT: f32 = 18.0;
/// With fewer lines than this, a search would only take their room.
const FEWEST_SEARCHED: usize = 20;

#[derive(Default)]
pub struct Log {
    search: String,
}

impl Log {
    pub fn show(&mut self, ui: &mut egui::Ui, session: &Session, actions: &mut Actions) {
        let Some(prints) = session.prints().filter(|prints| prints.count() > 0) else {
            ui.label(dim("What the scripts print shows here. A click on a line goes to its tick."));
            return;
        };
        if prints.count() >= FEWEST_SEARCHED || !self.search.is_empty() {
            ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY));
        }
        let lines: Vec<&PrintedLine> = prints.lines().filter(|line| line.text.contains(&self.search)).collect();
        let digits = session.replay().map_or(0, |replay| replay.ticks()).to_string().len();
        ui.spacing_mut().interact_size.y = ROW_HEIGHT;
        ui.spacing_mut().item_spacing.y = 1.0;
        scrolling("log").stick_to_bottom(true).show_rows(ui, ROW_HEIGHT, lines.len(), |ui, rows| {
            for line in &lines[rows] {
                ui.horizontal(|ui| show_line(ui, line, session.tick(), digits, actions));
            }
        });
    }
}

/// The lines of ticks that are yet to come are dim.
fn show_line(ui: &mut egui::Ui, line: &PrintedLine, now: u32, digits: usize, actions: &mut Actions) {
    let clickable = |ui: &mut egui::Ui, text| {
        ui.add(Label::new(text).sense(Sense::CLICK).truncate()).on_hover_cursor(CursorIcon::PointingHand).clicked()
    };
    let mut is_clicked =
        clickable(ui, code(format!("{:>digits$}", line.tick), if line.tick == now { ACCENT } else { DIM }));
    if let Some(place) = &line.at {
        actions.link(ui, place);
    }
    is_clicked |= clickable(ui, code(line.text.replace(['\n', '\t'], "  "), if line.tick > now { DIM } else { TEXT }));
    if is_clicked {
        actions.push(Action::GoTo(line.tick));
    }
}
