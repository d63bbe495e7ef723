//! The editor's buttons, its list of shapes, and its status.

use super::Editor;
use super::shapes::NEW_SHAPES;
use crate::collision::{Aabb, Vec2};
use crate::content::DeclaredShape;
use crate::screens::ui::{ACCENT, BAD, DIM, GOOD, TEXT, clip, wrap};
use crate::screens::{ListArea, Ui};
use crate::values::Color;

/// The list of shapes leaves at most this many rows to the status.
const MOST_STATUS_ROWS: usize = 12;

/// Lays text and buttons out from the top down.
struct Column<'a> {
    ui: &'a mut Ui,
    room: Aabb,
    /// Where the next thing goes.
    at: Vec2,
}

impl Column<'_> {
    /// In characters.
    fn width(&self) -> usize {
        self.ui.columns(self.room.size().x)
    }

    fn rows_left(&self) -> usize {
        ((self.room.max.y - self.at.y) / self.ui.cell().y) as usize
    }

    /// Goes down by so many rows, and back to the left.
    fn go_down(&mut self, rows: f64) {
        self.at = Vec2::new(self.room.min.x, self.at.y + rows * self.ui.cell().y);
    }

    fn write(&mut self, text: &str, color: Color) {
        for line in wrap(text, self.width()) {
            self.ui.text(&line, self.at, color);
            self.go_down(1.0);
        }
    }

    fn button(&mut self, label: &str, is_lit: bool) -> bool {
        self.ui.button(label, is_lit, &mut self.at, self.room)
    }

    /// A new row of buttons, with a word in front that says what they do.
    fn begin_row(&mut self, word: &str) {
        self.go_down(1.3);
        self.ui.text(word, self.at, DIM);
        self.at.x += (word.chars().count() as f64 + 0.5) * self.ui.cell().x;
    }
}

impl Editor {
    pub(super) fn sidebar(&mut self, ui: &mut Ui, room: Aabb) {
        let column = &mut Column { ui, room, at: room.min };
        self.title(column);
        column.go_down(0.5);
        self.buttons(column);
        column.go_down(1.6);
        self.set_heading(column);
        self.shape_list(column);
        column.go_down(0.5);
        column.write(&self.status.text, if self.status.is_good { GOOD } else { BAD });
    }

    fn title(&self, column: &mut Column) {
        let kind = self.kind();
        let unsaved = if self.is_unsaved() { " (unsaved)" } else { "" };
        column.write(&format!("{}{unsaved}", kind.name), ACCENT);
        let place = self.draft.declared.first().map_or(kind.place.pos, |shape| shape.place.pos);
        column.write(&self.sources.describe(place), DIM);
    }

    fn buttons(&mut self, column: &mut Column) {
        let pose = clip(&format!("pose: {}", self.content.schema.poses[self.pose]), column.width() - 1);
        let frame = format!("frame: {}", self.frame + 1);
        if column.button(&pose, false) {
            self.next_pose();
        }
        if column.button(&frame, false) {
            self.next_frame();
        }
        column.begin_row("add");
        for name in NEW_SHAPES {
            if column.button(name, false) {
                self.add_shape(name);
            }
        }
        column.begin_row("corner");
        if column.button("insert", false) {
            self.add_corner();
        }
        if column.button("remove", false) {
            self.remove_corner();
        }
        column.begin_row("zoom");
        for (label, notches) in [("-", -1.0), ("+", 1.0)] {
            if column.button(label, false) {
                self.camera.zoom_by(notches);
            }
        }
        if column.button("whole", false) {
            self.camera.reset();
        }
        column.go_down(1.6);
        if column.button("delete", false) {
            self.delete();
        }
        if column.button("fit", false) {
            self.fit();
        }
        if column.button("undo", false) {
            self.undo();
        }
        if column.button("save", self.is_unsaved()) {
            self.save();
        }
        if column.button("close", false) {
            self.close();
        }
    }

    /// Says which set is being edited, since poses, frames and types may share one.
    fn set_heading(&self, column: &mut Column) {
        let is_own = self.kind().sets.iter().any(|sets| sets.pose == self.pose);
        let whose = if is_own { "pose's own" } else { "default" };
        let frames = if self.has_set_for_each_frame() { "this frame" } else { "all frames" };
        column.write(&format!("The {whose} set, for {frames}:"), DIM);
        if let Some(other) = self.type_sharing_set() {
            column.write(&format!("It is also the set of `{other}`."), ACCENT);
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
    fn shape_list(&mut self, column: &mut Column) {
        let status_rows = wrap(&self.status.text, column.width()).len().min(MOST_STATUS_ROWS);
        let fitting = column.rows_left().saturating_sub(status_rows + 1).max(1);
        let cell = column.ui.cell();
        let room = Aabb::new(column.room.min.x, column.at.y, column.room.size().x, fitting as f64 * cell.y);
        let list = ListArea { room, fitting, count: self.draft.pieces.len() };
        if let Some(selected) = self.selected.filter(|_| self.selected != self.revealed) {
            self.list_scroll.reveal(list, selected);
        }
        self.revealed = self.selected;
        self.list_scroll.operate(column.ui, list);
        self.list_scroll.draw(column.ui, list);
        for index in self.list_scroll.visible(list) {
            let row = Aabb::new(room.min.x, column.at.y, room.size().x, cell.y);
            if column.ui.clicked(row).is_some() {
                self.select(Some(index));
            }
            let color = if self.selected == Some(index) { ACCENT } else { TEXT };
            column.ui.cut_text(&self.draft.text(&self.draft.pieces[index]), row, color);
            column.go_down(1.0);
        }
    }
}
