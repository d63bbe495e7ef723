//! The cards that lie on a game's picture: before a run, after it, and while its player is away.

use super::Ui;
use super::ui::{ACCENT, DIM, GOOD, OPAQUE_PANEL, PANEL, TEXT, length, wrap};
use crate::collision::{Aabb, Vec2};
use crate::device::{Controls, Device, Hint};
use crate::values::Color;

const PAPER: Color = [255, 247, 226, 255];
const INK: Color = [44, 40, 72, 255];
const FAINT_INK: Color = [116, 108, 136, 255];
const TITLE_INK: Color = [226, 76, 60, 255];
const PROMPT_INK: Color = [16, 122, 84, 255];
const LARGEST_TITLE: usize = 4;
const MOST_HEADLINES: usize = 3;
/// Between two hints, in cells.
const GAP: usize = 3;

enum Row {
    /// With how many times as large it is.
    Text(String, f64, Color),
    Hints(Vec<Hint>),
    Gap,
}

fn cells_of(hint: &Hint) -> usize {
    length(&hint.keys) + length(&hint.does) + 2
}

impl Row {
    /// In cells.
    fn size(&self) -> Vec2 {
        match self {
            Self::Text(text, times, _) => Vec2::new(length(text) as f64, 1.0) * *times,
            Self::Hints(hints) => {
                Vec2::new((hints.iter().map(|hint| cells_of(hint) + GAP).sum::<usize>() - GAP) as f64, 1.5)
            }
            Self::Gap => Vec2::Y * 0.4,
        }
    }
}

/// Rows, one under another and each in the middle.
struct Card {
    rows: Vec<Row>,
    columns: usize,
}

impl Card {
    fn new(ui: &Ui, room: Aabb) -> Self {
        Self { rows: Vec::new(), columns: ui.columns(room.size().x).saturating_sub(4).max(4) }
    }

    /// As large as one line has room for, up to `largest`.
    fn headline(&mut self, text: &str, largest: usize, color: Color) {
        let times = (self.columns / length(text).max(1)).clamp(1, largest);
        let lines = wrap(text, self.columns / times).into_iter().take(MOST_HEADLINES);
        self.rows.extend(lines.map(|line| Row::Text(line, times as f64, color)));
    }

    fn line(&mut self, text: &str, color: Color) {
        self.headline(text, 1, color);
    }

    fn hints(&mut self, hints: Vec<Hint>) {
        let mut used = usize::MAX;
        for hint in hints {
            used = used.saturating_add(GAP + cells_of(&hint));
            match self.rows.last_mut() {
                Some(Row::Hints(row)) if used <= self.columns => row.push(hint),
                _ => {
                    used = cells_of(&hint);
                    self.rows.push(Row::Hints(vec![hint]));
                }
            }
        }
    }

    fn size(&self, ui: &Ui) -> Vec2 {
        let sizes = self.rows.iter().map(Row::size);
        let cells = sizes.fold(Vec2::ZERO, |all, row| Vec2::new(all.x.max(row.x), all.y + row.y)) + Vec2::new(4.0, 1.0);
        Vec2::new(cells.x * ui.cell().x, cells.y * ui.cell().y)
    }

    /// It stays inside `room`, as near to `center` as that lets it.
    fn draw(&self, ui: &mut Ui, center: Vec2, room: Aabb, [paper, edge]: [Color; 2]) {
        let (cell, size) = (ui.cell(), self.size(ui));
        let corner = (center - size * 0.5).min(room.max - size).max(room.min);
        let corner = Vec2::new(corner.x.floor(), corner.y.floor());
        let area = Aabb { min: corner, max: corner + size };
        ui.canvas.rect(area, paper);
        ui.canvas.frame(area, ui.scale, edge);
        let mut at = Vec2::new(area.center().x, corner.y + cell.y / 2.0);
        for row in &self.rows {
            match row {
                Row::Text(text, times, color) => ui.large(text, at, 0.5, *times, *color),
                Row::Hints(hints) => draw_hints(ui, hints, at + Vec2::new(-row.size().x * cell.x / 2.0, cell.y / 4.0)),
                Row::Gap => {}
            }
            at.y += (row.size().y * cell.y).round();
        }
    }
}

/// Each key is on its cap.
fn draw_hints(ui: &mut Ui, hints: &[Hint], mut at: Vec2) {
    let cell = ui.cell();
    for hint in hints {
        let cap = (length(&hint.keys) + 1) as f64 * cell.x;
        ui.canvas.rect(Aabb::new(at.x, at.y - ui.scale, cap, cell.y + 2.0 * ui.scale), INK);
        ui.text(&hint.keys, at + Vec2::X * ((cell.x + ui.scale) / 2.0), PAPER);
        ui.text(&hint.does, at + Vec2::X * (cap + cell.x), INK);
        at.x += (cells_of(hint) + GAP) as f64 * cell.x;
    }
}

/// The words for a keyboard, a pad or a touch screen.
fn for_device<'a>(ui: &Ui, [keyboard, pad, touch]: [&'a str; 3]) -> &'a str {
    match ui.display.device {
        Device::Keyboard => keyboard,
        Device::Pad => pad,
        Device::Touch => touch,
    }
}

/// Where a game is on the screen.
#[derive(Clone, Copy)]
pub struct Stand {
    pub picture: Aabb,
    /// The picture with its margins.
    pub room: Aabb,
}

impl Stand {
    /// In the middle of the picture, or above it where a card of this size would hide most of it.
    fn center_for(self, size: Vec2) -> Vec2 {
        let fits_above = self.picture.min.y - self.room.min.y >= size.y;
        let y = if fits_above && size.y > 0.7 * self.picture.size().y {
            self.picture.min.y - 0.55 * size.y
        } else {
            self.picture.center().y
        };
        Vec2::new(self.picture.center().x, y)
    }
}

/// The game's title and its controls.
pub fn start(ui: &mut Ui, stand: Stand, title: &str, controls: &Controls) {
    let mut card = Card::new(ui, stand.room);
    card.headline(title, LARGEST_TITLE.min(ui.rows() / 8).max(1), TITLE_INK);
    let players = if ui.is_touched() { 1 } else { controls.player_count() };
    for player in 1..=players {
        card.rows.push(Row::Gap);
        if players > 1 {
            card.line(&format!("Player {player}"), FAINT_INK);
        }
        card.hints(controls.hints(player));
    }
    card.rows.push(Row::Gap);
    card.line(for_device(ui, ["Press Enter to start", "Press A to start", "Tap to start"]), PROMPT_INK);
    card.line(for_device(ui, ["Esc: menu", "Start: menu", ""]), FAINT_INK);
    card.draw(ui, stand.center_for(card.size(ui)), stand.room, [PAPER, INK]);
}

pub fn away(ui: &mut Ui, stand: Stand) {
    let mut card = Card::new(ui, stand.room);
    card.headline("Paused", 2, ACCENT);
    card.line(for_device(ui, ["Any key goes on", "Any button goes on", "Tap to go on"]), TEXT);
    card.draw(ui, stand.center_for(card.size(ui)), stand.room, [OPAQUE_PANEL, DIM]);
}

pub struct Ending<'a> {
    /// What the script said, if the run was won.
    pub won: Option<&'a str>,
    pub score: String,
    pub can_rewind: bool,
    /// On the screen.
    pub player: Option<Aabb>,
}

/// Where a card is near the player and leaves the crash in view: above, or else below or at a side.
fn center_beside(player: Aabb, size: Vec2, stand: Stand) -> Option<Vec2> {
    let (middle, half) = (player.center(), size * 0.5);
    let places = [
        (stand.picture.min.y - stand.room.min.y >= size.y, Vec2::new(middle.x, stand.picture.min.y - half.y)),
        (player.min.y - stand.room.min.y >= size.y, Vec2::new(middle.x, player.min.y - half.y)),
        (stand.room.max.y - player.max.y >= size.y, Vec2::new(middle.x, player.max.y + half.y)),
        (stand.room.max.x - player.max.x >= 1.25 * size.x, Vec2::new(player.max.x + 0.75 * size.x, middle.y)),
        (player.min.x - stand.room.min.x >= size.x, Vec2::new(player.min.x - half.x, middle.y)),
    ];
    // Above the picture is near only if that is small.
    let skipped = usize::from(stand.picture.size().y > 2.0 * size.y);
    places.into_iter().skip(skipped).find_map(|(fits, center)| fits.then_some(center))
}

pub fn ending(ui: &mut Ui, stand: Stand, ending: &Ending) {
    let (headline, color) = match ending.won {
        None => ("GAME OVER", ACCENT),
        Some("") => ("YOU WIN", GOOD),
        Some(text) => (text, GOOD),
    };
    let mut card = Card::new(ui, stand.room);
    card.headline(headline, 2, color);
    card.line(&ending.score, TEXT);
    card.rows.push(Row::Gap);
    card.line(for_device(ui, ["Enter: play again", "A: play again", "Tap to play again"]), GOOD);
    if ending.can_rewind {
        card.line(for_device(ui, ["Backspace: rewind", "", ""]), DIM);
    }
    let size = card.size(ui);
    let player = ending.player.filter(|player| player.meets(&stand.picture));
    let beside_the_player = player.and_then(|player| center_beside(player.grown(2.0 * ui.cell().y), size, stand));
    let room = stand.room.grown(-ui.cell().x);
    card.draw(ui, beside_the_player.unwrap_or(stand.center_for(size)), room, [PANEL, color]);
}
