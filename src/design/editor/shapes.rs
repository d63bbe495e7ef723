//! Adding shapes to the draft, and corners to a polygon.

use super::{Editor, Status};
use crate::collision::Vec2;

/// What the sidebar has a button for.
pub const NEW_SHAPES: [&str; 4] = ["box", "circle", "capsule", "polygon"];

/// The corners of a new polygon, in halves of its radius.
const PENTAGON: [(f64, f64); 5] = [(0.0, -2.0), (2.0, -0.5), (1.0, 2.0), (-1.0, 2.0), (-2.0, -0.5)];

impl Editor {
    /// A new shape goes in the middle of what is shown, on whole pixels, and is about a third as wide as that.
    pub(super) fn add_shape(&mut self, name: &'static str) {
        let shown = self.shown.unwrap_or_else(|| self.area());
        let x = shown.center().x.round();
        let y = shown.center().y.round();
        let radius = (shown.size().x.min(shown.size().y) / 6.0).ceil().max(1.0);
        let half = (radius / 2.0).ceil();
        let numbers = match name {
            "box" => vec![x - radius, y - radius, 2.0 * radius, 2.0 * radius],
            "circle" => vec![x, y, radius],
            "capsule" => vec![x - radius, y, x + radius, y, half],
            _ => PENTAGON.iter().flat_map(|(dx, dy)| [x + (dx * half).round(), y + (dy * half).round()]).collect(),
        };
        self.change(|draft| draft.add(name, &numbers));
        self.select(Some(self.draft.pieces.len() - 1));
    }

    fn selected_polygon(&mut self) -> Option<usize> {
        let polygon = self.selected.filter(|&index| self.draft.pieces[index].name == "polygon");
        if polygon.is_none() {
            self.status = Status::bad("First select a polygon.");
        }
        polygon
    }

    /// Splits the edge after the corner that was last held, or else the longest edge.
    pub(super) fn add_corner(&mut self) {
        let Some(index) = self.selected_polygon() else { return };
        let corners = self.draft.pieces[index].handles();
        let next = |corner: usize| corners[(corner + 1) % corners.len()];
        let length = |&corner: &usize| (next(corner) - corners[corner]).length();
        let longest = (0..corners.len()).max_by(|a, b| length(a).total_cmp(&length(b)));
        let Some(before) = self.handle.or(longest) else { return };
        let Vec2 { x, y } = corners[before].lerp(next(before), 0.5);
        let at = 2 * (before + 1);
        self.change(|draft| _ = draft.pieces[index].numbers.splice(at..at, [x.round(), y.round()]));
        self.handle = Some(before + 1);
    }

    pub(super) fn remove_corner(&mut self) {
        let Some(index) = self.selected_polygon() else { return };
        if self.draft.pieces[index].handles().len() <= 3 {
            self.status = Status::bad("A polygon needs three corners.");
        } else if let Some(corner) = self.handle.take() {
            self.change(|draft| _ = draft.pieces[index].numbers.drain(2 * corner..2 * corner + 2));
        } else {
            self.status = Status::bad("First click one of its corners.");
        }
    }
}
