//! The pages that only show something.

use super::Ui;
use super::ui::{ACCENT, DIM, GOOD, Line, PANEL, TEXT, TextSize, clip};
use crate::collision::{Aabb, Vec2};
use crate::device::{Binding, Controls};

/// A row of a table of keys.
pub struct Row {
    pub left: String,
    pub right: String,
}

/// Rows of two columns, and centred lines under them.
fn table(ui: &mut Ui, title: &str, rows: &[Row], footer: &[Line]) {
    let cell = ui.cell();
    let most_columns = ui.columns(ui.screen().max.x).saturating_sub(4).max(8);
    let most_rows = ui.rows().saturating_sub(footer.len() + 5);
    let rows = &rows[..rows.len().min(most_rows)];
    let left_width = rows.iter().map(|row| row.left.len() + 2).max().unwrap_or(0).min(most_columns / 2);
    let right_width = rows.iter().map(|row| row.right.len()).max().unwrap_or(0).min(most_columns - left_width);
    let width = left_width + right_width;
    let footer_width = footer.iter().map(|line| line.text.len()).max().unwrap_or(0);
    let gap = usize::from(!rows.is_empty() && !footer.is_empty());
    let room = ui.dialog(title, TextSize { columns: width.max(footer_width), rows: rows.len() + gap + footer.len() });

    let mut at = Vec2::new(room.center().x - width as f64 * cell.x / 2.0, room.min.y);
    for row in rows {
        ui.text(&clip(&row.left, left_width - 1), at, DIM);
        ui.text(&clip(&row.right, right_width), at + Vec2::X * (left_width as f64 * cell.x), TEXT);
        at.y += cell.y;
    }
    let mut at = Vec2::new(room.center().x, room.max.y - footer.len() as f64 * cell.y);
    for line in footer {
        ui.aligned(&line.text, at, 0.5, line.color);
        at.y += cell.y;
    }
}

fn game_keys(controls: &Controls) -> Vec<Row> {
    let has_several_players = controls.bindings.iter().any(|binding| binding.player > 1);
    let row = |binding: &Binding| {
        let who = if has_several_players { format!("P{} ", binding.player) } else { String::new() };
        Row { left: format!("{who}{}", binding.action), right: controls.key_list(binding) }
    };
    controls.bindings.iter().map(row).collect()
}

pub fn start(ui: &mut Ui, title: &str, controls: &Controls) {
    let footer =
        [Line::new("Press one of these, or Enter, to start", GOOD), Line::new("Esc: menu    F10: all keys", DIM)];
    table(ui, title, &game_keys(controls), &footer);
}

/// Lists Moonbox's own keys, and then the game's.
pub fn help(ui: &mut Ui, mut own_keys: Vec<Row>, controls: &Controls) {
    own_keys.extend(game_keys(controls));
    table(ui, "Keys", &own_keys, &[]);
}

/// A strip at the top of `room`, so that the crash itself stays in view.
pub fn game_over(ui: &mut Ui, room: Aabb, score: &str) {
    let cell = ui.cell();
    let hint = "Enter: again    Backspace: rewind";
    let width = (score.len().max(hint.len()) + 3) as f64 * cell.x;
    let middle = room.center().x.max(width / 2.0);
    let top = room.min.y + 2.5 * cell.y;
    ui.canvas.rect(Aabb::new(middle - width / 2.0, top, width, 4.4 * cell.y), PANEL);
    let lines = [Line::new("GAME OVER", ACCENT), Line::new(score, TEXT), Line::new(hint, DIM)];
    for (row, line) in lines.iter().enumerate() {
        ui.aligned(&line.text, Vec2::new(middle, top + (0.5 + 1.2 * row as f64) * cell.y), 0.5, line.color);
    }
}
