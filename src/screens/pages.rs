//! The pages that only show something.

use super::Ui;
use super::ui::{ACCENT, DIM, GOOD, Line, OPAQUE_PANEL, TEXT, TextSize, clip, length, wrap};
use crate::collision::{Aabb, Vec2};
use crate::device::{Binding, Controls, Purpose};
use crate::render::TextStyle;
use crate::values::Color;

/// The start screen names so many controls of each player.
const MAIN_KEYS: usize = 6;
const SHADE: Color = [14, 15, 26, 205];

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
    let left_width = rows.iter().map(|row| length(&row.left) + 2).max().unwrap_or(0).min(most_columns / 2);
    let right_width = rows.iter().map(|row| length(&row.right)).max().unwrap_or(0).min(most_columns - left_width);
    let width = left_width + right_width;
    let footer_width = footer.iter().map(|line| length(&line.text)).max().unwrap_or(0);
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
    controls.bindings.iter().filter(|binding| !matches!(binding.purpose, Purpose::Menu(_))).map(row).collect()
}

/// The first key of each control of a player, with what it does. The four keys of an axis are one control.
fn main_keys(controls: &Controls, player: usize) -> Vec<(String, String)> {
    let is_main = |binding: &&Binding| binding.player == player && !matches!(binding.purpose, Purpose::Menu(_));
    let bindings: Vec<&Binding> = controls.bindings.iter().filter(is_main).collect();
    let of_one_axis = |a: &&Binding, b: &&Binding| matches!((a.purpose, b.purpose), (Purpose::Axis(a, _), Purpose::Axis(b, _)) if a == b);
    let mut keys = Vec::new();
    for control in bindings.chunk_by(of_one_axis) {
        let firsts = control.iter().filter_map(|binding| Some(controls.layout.describe(binding.keys.first()?)));
        let name = match control[0].purpose {
            Purpose::Axis(..) => control[0].action.rsplit_once(' ').map_or("", |(axis, _)| axis),
            _ => &control[0].action,
        };
        keys.push((firsts.collect::<Vec<_>>().join(" "), name.replace('_', " ")));
    }
    keys.retain(|(keys, _)| !keys.is_empty());
    keys.truncate(MAIN_KEYS);
    keys
}

/// One centred line of keys on their caps, as many as fit. Gives those that did not.
fn key_line<'k>(ui: &mut Ui, keys: &'k [(String, String)], top: f64) -> &'k [(String, String)] {
    let cell = ui.cell();
    let cells_of = |(key, name): &(String, String)| (length(key) + length(name) + 4) as f64;
    let mut cells = 0.0;
    let fits = |entry: &&(String, String)| {
        cells += cells_of(entry);
        cells * cell.x < ui.screen().max.x
    };
    let (shown, rest) = keys.split_at(keys.iter().take_while(fits).count().max(1));
    let mut x = (ui.screen().max.x - (shown.iter().map(cells_of).sum::<f64>() - 2.5) * cell.x) / 2.0;
    for entry @ (key, name) in shown {
        if !key.is_empty() {
            ui.canvas.rect(Aabb::new(x, top, (length(key) + 1) as f64 * cell.x, cell.y + ui.scale), TEXT);
        }
        ui.text(key, Vec2::new(x + cell.x / 2.0 + ui.scale / 2.0, top), OPAQUE_PANEL);
        ui.text(name, Vec2::new(x + (length(key) as f64 + 1.7) * cell.x, top), TEXT);
        x += cells_of(entry) * cell.x;
    }
    rest
}

/// The game's title over its first picture, with the main keys.
pub fn start(ui: &mut Ui, title: &str, controls: &Controls) {
    let (screen, cell) = (ui.screen(), ui.cell());
    ui.canvas.rect(screen, SHADE);
    let columns = ui.columns(screen.max.x).saturating_sub(4).max(4);
    let size = (columns / length(title).max(1)).clamp(1, 4);
    let mut top = screen.max.y * 0.2;
    for line in wrap(title, columns / size).iter().take(3) {
        let style = TextStyle::plain(size as f64 * ui.scale, 0.5);
        ui.canvas.text(line, Vec2::new(screen.center().x, top), style, ACCENT);
        top += size as f64 * cell.y;
    }
    top += 2.0 * cell.y;

    let players = controls.bindings.iter().map(|binding| binding.player).max().unwrap_or(0);
    for player in 1..=players {
        let mut keys = main_keys(controls, player);
        if players > 1 {
            keys.insert(0, (String::new(), format!("Player {player}")));
        }
        let mut rest = &keys[..];
        while !rest.is_empty() && top < screen.max.y - 6.0 * cell.y {
            rest = key_line(ui, rest, top);
            top += 1.7 * cell.y;
        }
    }
    ui.aligned("Press Enter to start", Vec2::new(screen.center().x, top + 1.5 * cell.y), 0.5, GOOD);
    ui.aligned("Esc: menu    F10: all keys", Vec2::new(screen.center().x, screen.max.y - 2.0 * cell.y), 0.5, DIM);
}

/// Lists Moonbox's own keys, and then the game's.
pub fn help(ui: &mut Ui, mut own_keys: Vec<Row>, controls: &Controls) {
    own_keys.extend(game_keys(controls));
    table(ui, "Keys", &own_keys, &[]);
}

pub struct Ending<'a> {
    /// What the script said, if the run was won.
    pub won: Option<&'a str>,
    pub score: String,
    pub can_rewind: bool,
}

/// A narrow band along the edge of `room` that is further from the player, so that the play stays in view.
pub fn ending(ui: &mut Ui, room: Aabb, is_at_top: bool, ending: &Ending) {
    let cell = ui.cell();
    let columns = ui.columns(room.size().x);
    let (headline, color) = match ending.won {
        None => ("GAME OVER", ACCENT),
        Some("") => ("YOU WIN", GOOD),
        Some(text) => (text, GOOD),
    };
    let rewind = if ending.can_rewind { "    Backspace: rewind" } else { "" };
    let details = format!("{}    Enter: again{rewind}", ending.score);
    let headlines = wrap(headline, columns).into_iter().take(3).map(|line| Line::new(line, color));
    let lines: Vec<Line> =
        headlines.chain(wrap(&details, columns).into_iter().map(|line| Line::new(line, TEXT))).collect();
    let width = (lines.iter().map(|line| length(&line.text)).max().unwrap_or(0) + 2) as f64 * cell.x;
    let height = (lines.len() as f64 + 0.5) * cell.y;
    let top = if is_at_top { room.min.y } else { room.max.y - height };
    ui.canvas.rect(Aabb::new(room.center().x - width / 2.0, top, width, height), SHADE);
    for (row, line) in lines.iter().enumerate() {
        ui.aligned(&line.text, Vec2::new(room.center().x, top + (0.25 + row as f64) * cell.y), 0.5, line.color);
    }
}
