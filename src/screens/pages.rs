//! The pages that only show something.

use super::Ui;
use super::ui::{ACCENT, DIM, GOOD, TEXT, clip};
use crate::collision::{Aabb, Vec2};
use crate::device::Controls;

const KEYS: [(&str, &str); 17] = [
    ("Esc, P", "pause and menu"),
    ("M, -, =", "mute, quieter, louder"),
    ("Backspace", "hold to rewind"),
    (", and .", "one tick back, one tick on"),
    ("F1", "show hitboxes"),
    ("F2", "design mode: scrub, inspect, spawn"),
    ("F3", "edit the selected entity's hitboxes"),
    ("F4", "make the player unhurtable"),
    ("F5", "restart"),
    ("F6", "loop a stretch with its inputs"),
    ("F7", "slow motion"),
    ("F8", "freeze time"),
    ("F9", "save the last seconds as a clip"),
    ("F10", "this list"),
    ("F11", "full screen"),
    ("F12", "save a screenshot"),
    ("In F3", "arrows, Tab, Del, Ctrl+Z, Ctrl+S"),
];

/// Rows of two columns, and centred lines under them.
fn table(ui: &mut Ui, title: &str, rows: &[(String, String)], footer: &[(&str, crate::content::Color)]) {
    let (cell, most) = (ui.cell(), ui.columns(ui.screen().max.x).saturating_sub(4).max(8));
    let rows = &rows[..rows.len().min(((ui.screen().max.y / cell.y) as usize).saturating_sub(footer.len() + 5))];
    let left = rows.iter().map(|(name, _)| name.len() + 2).max().unwrap_or(0).min(most / 2);
    let width = (left + rows.iter().map(|(_, text)| text.len()).max().unwrap_or(0)).min(most);
    let columns = footer.iter().map(|(text, _)| text.len()).fold(width, usize::max);
    let room =
        ui.dialog(title, columns, rows.len() + footer.len() + usize::from(!rows.is_empty() && !footer.is_empty()));
    let mut at = Vec2::new(room.center().x - width as f64 * cell.x / 2.0, room.min.y);
    for (name, text) in rows {
        ui.text(&clip(name, left - 1), at, DIM);
        ui.text(&clip(text, width - left), at + Vec2::X * (left as f64 * cell.x), TEXT);
        at.y += cell.y;
    }
    for (&(text, color), line) in footer.iter().rev().zip(1..) {
        ui.aligned(text, Vec2::new(room.center().x, room.max.y - f64::from(line) * cell.y), 0.5, color);
    }
}

fn game_keys(controls: &Controls) -> Vec<(String, String)> {
    let several = controls.bindings.iter().any(|binding| binding.player > 1);
    let row = |binding: &crate::device::Binding| {
        let who = if several { format!("P{} ", binding.player) } else { String::new() };
        (format!("{who}{}", binding.action), binding.keys.join(", ").replace('_', " "))
    };
    controls.bindings.iter().map(row).collect()
}

pub fn start(ui: &mut Ui, title: &str, controls: &Controls) {
    table(
        ui,
        title,
        &game_keys(controls),
        &[("Press one of these, or Enter, to start", GOOD), ("Esc: menu    F10: all keys", DIM)],
    );
}

pub fn help(ui: &mut Ui, controls: &Controls) {
    let own = KEYS.map(|(key, text)| (key.to_owned(), text.to_owned()));
    table(ui, "Keys", &[&own[..], &game_keys(controls)].concat(), &[]);
}

/// A strip at the top, so that the crash itself stays in view.
pub fn game_over(ui: &mut Ui, score: &str) {
    let (cell, middle) = (ui.cell(), ui.screen().center().x);
    let lines = [("GAME OVER", ACCENT), (score, TEXT), ("Enter: again    Backspace: rewind", DIM)];
    let width = (score.len().max(lines[2].0.len()) + 3) as f64 * cell.x;
    let top = 2.5 * cell.y;
    ui.canvas.rect(Aabb::new(middle - width / 2.0, top, width, 4.4 * cell.y), super::ui::PANEL);
    for ((text, color), line) in lines.into_iter().zip(0..) {
        ui.aligned(text, Vec2::new(middle, top + (0.5 + 1.2 * f64::from(line)) * cell.y), 0.5, color);
    }
}
