//! The list of all keys.

use super::Ui;
use super::ui::{DIM, TEXT, clip, length};
use crate::collision::Vec2;
use crate::device::Controls;

/// A row of a table of keys.
pub struct Row {
    pub left: String,
    pub right: String,
}

/// Lists Moonbox's own keys, and then the game's.
pub fn help(ui: &mut Ui, mut rows: Vec<Row>, controls: &Controls) {
    let bindings = controls.bindings.iter().filter(|binding| !binding.is_for_menus());
    rows.extend(bindings.map(|binding| Row { left: controls.title_of(binding), right: controls.key_list(binding) }));

    let cell = ui.cell();
    let largest = ui.largest_dialog();
    let most_columns = ui.columns(largest.x).max(8);
    rows.truncate((largest.y / cell.y) as usize);
    let left_width = rows.iter().map(|row| length(&row.left) + 2).max().unwrap_or(0).min(most_columns / 2);
    let right_width = rows.iter().map(|row| length(&row.right)).max().unwrap_or(0).min(most_columns - left_width);
    let mut at =
        ui.dialog("Keys", Vec2::new((left_width + right_width) as f64 * cell.x, rows.len() as f64 * cell.y)).min;
    for row in rows {
        ui.text(&clip(&row.left, left_width - 1), at, DIM);
        ui.text(&clip(&row.right, right_width), at + Vec2::X * (left_width as f64 * cell.x), TEXT);
        at.y += cell.y;
    }
}
