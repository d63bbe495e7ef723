//! The editor's buttons, its list of shapes, and its status.

use super::Editor;
use super::shapes::NEW_SHAPES;
use crate::content::DeclaredShape;
use crate::design::gui::{code, color, dim, link, scrolling};
use crate::screens::ui::{ACCENT, BAD, GOOD, TEXT};
use egui::{Button, Frame, Panel, RichText};

/// A button's name, and what it does.
type Command = (&'static str, fn(&mut Editor));

impl Editor {
    pub(super) fn sidebar(&mut self, ui: &mut egui::Ui) {
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| self.title(ui));
        self.buttons(ui);
        ui.separator();
        self.set_heading(ui);
        Panel::bottom("status").frame(Frame::NONE).show_separator_line(false).show(ui, |ui| {
            let ink = if self.status.is_good { GOOD } else { BAD };
            ui.label(RichText::new(crate::fault::shorten(&self.status.text, 500)).color(color(ink)));
            ui.add_space(4.0);
        });
        scrolling("shapes").show(ui, |ui| self.shape_list(ui));
    }

    fn title(&mut self, ui: &mut egui::Ui) {
        let kind = self.kind();
        ui.heading(&kind.name);
        let place = self.sources.line_at(self.draft.declared.first().map_or(kind.place.pos, |shape| shape.place.pos));
        if link(ui, &place) {
            self.opened = Some(place);
        }
        if self.is_unsaved() {
            ui.label(RichText::new("unsaved").color(color(ACCENT)));
        }
    }

    fn row_of_buttons(&mut self, ui: &mut egui::Ui, word: &str, commands: &[Command]) {
        ui.horizontal_wrapped(|ui| {
            ui.label(dim(word));
            for (_, run) in commands.iter().filter(|(name, _)| ui.button(*name).clicked()) {
                run(self);
            }
        });
    }

    fn buttons(&mut self, ui: &mut egui::Ui) {
        ui.horizontal_wrapped(|ui| {
            if ui.add(Button::new("Save").selected(self.is_unsaved())).on_hover_text("Ctrl+S").clicked() {
                self.save();
            }
            if ui.button("Undo").on_hover_text("Ctrl+Z").clicked() {
                self.undo();
            }
            if ui.button("Close").on_hover_text("Esc").clicked() {
                self.close();
            }
        });
        ui.horizontal_wrapped(|ui| {
            if ui.add(Button::new(format!("Pose: {}", self.content.schema.poses[self.pose])).truncate()).clicked() {
                self.next_pose();
            }
            if ui.button(format!("Frame: {}", self.frame + 1)).clicked() {
                self.next_frame();
            }
        });
        ui.horizontal_wrapped(|ui| {
            ui.label(dim("Add"));
            for name in NEW_SHAPES.into_iter().filter(|name| ui.button(*name).clicked()) {
                self.add_shape(name);
            }
        });
        self.row_of_buttons(ui, "Shapes", &[("delete", Self::delete), ("fit to the art", Self::fit)]);
        self.row_of_buttons(ui, "Corner", &[("insert", Self::add_corner), ("remove", Self::remove_corner)]);
        let zooms: [Command; 3] = [
            ("in", |editor| editor.camera.zoom_by(1.0)),
            ("out", |editor| editor.camera.zoom_by(-1.0)),
            ("whole", |editor| editor.camera.reset()),
        ];
        self.row_of_buttons(ui, "Zoom", &zooms);
    }

    /// Says which set is being edited, since poses, frames and types may share one.
    fn set_heading(&self, ui: &mut egui::Ui) {
        let is_own = self.kind().sets.iter().any(|sets| sets.pose == self.pose);
        let whose = if is_own { "pose's own" } else { "default" };
        let frames = if self.has_set_for_each_frame() { "this frame" } else { "all frames" };
        ui.label(dim(format!("The {whose} set, for {frames}:")));
        if let Some(other) = self.type_sharing_set() {
            ui.label(RichText::new(format!("It is also the set of `{other}`.")).color(color(ACCENT)));
        }
    }

    /// Another type whose shapes come from the same calls, as by `extends`.
    pub(super) fn type_sharing_set(&self) -> Option<&str> {
        let own = self.draft.declared.first()?;
        let is_same_call = |shape: &DeclaredShape| {
            shape.name == own.name && shape.place.pos == own.place.pos && shape.place.nth == own.place.nth
        };
        for (index, kind) in self.content.kinds.iter().enumerate() {
            if index != self.kind && kind.all_sets().flat_map(|set| &set.shapes).any(is_same_call) {
                return Some(&kind.name);
            }
        }
        None
    }

    /// A list that is too long scrolls to keep the selected shape in sight.
    fn shape_list(&mut self, ui: &mut egui::Ui) {
        let has_new_selection = std::mem::replace(&mut self.revealed, self.selected) != self.selected;
        for index in 0..self.draft.pieces.len() {
            let is_selected = self.selected == Some(index);
            let text = code(self.draft.text(&self.draft.pieces[index]), TEXT);
            let row = ui.add(Button::selectable(is_selected, text).truncate());
            if is_selected && has_new_selection {
                row.scroll_to_me(None);
            }
            if row.clicked() {
                self.select(Some(index));
            }
        }
    }
}
