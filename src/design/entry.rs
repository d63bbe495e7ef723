//! One line of text while it is being typed.

use crate::collision::{Aabb, Vec2};
use crate::screens::Ui;
use crate::screens::ui::{ACCENT, OPAQUE_PANEL, RAISED, TEXT, length};

#[derive(Clone)]
pub struct Entry {
    characters: Vec<char>,
    /// How many characters lie before the cursor.
    cursor: usize,
    /// At first the whole text is selected, so that typing replaces it.
    is_selected: bool,
}

impl Entry {
    pub fn new(text: &str) -> Self {
        let characters: Vec<char> = text.chars().collect();
        Self { cursor: characters.len(), characters, is_selected: true }
    }

    pub fn text(&self) -> String {
        self.characters.iter().collect()
    }

    fn clear(&mut self) {
        self.characters.clear();
        self.cursor = 0;
    }

    pub fn insert(&mut self, character: char) {
        if std::mem::take(&mut self.is_selected) {
            self.clear();
        }
        self.characters.insert(self.cursor, character);
        self.cursor += 1;
    }

    pub fn press(&mut self, key: &str) {
        let length = self.characters.len();
        match key {
            "backspace" | "delete" if self.is_selected => self.clear(),
            "backspace" if self.cursor > 0 => {
                self.cursor -= 1;
                self.characters.remove(self.cursor);
            }
            "delete" if self.cursor < length => _ = self.characters.remove(self.cursor),
            "left" => self.cursor = self.cursor.saturating_sub(1),
            "right" => self.cursor = (self.cursor + 1).min(length),
            "home" => self.cursor = 0,
            "end" => self.cursor = length,
            _ => return,
        }
        self.is_selected = false;
    }

    /// Shows as much as fits around the cursor.
    pub fn draw(&self, ui: &mut Ui, area: Aabb) {
        let cell = ui.cell();
        let columns = ui.columns(area.size().x) - 1;
        let first = self.cursor.saturating_sub(columns);
        // The cursor needs one cell for each character.
        let in_font = |&character: &char| if length(&format!("a{character}")) == 2 { character } else { '□' };
        let shown: String = self.characters[first..].iter().take(columns).map(in_font).collect();

        let margin = Vec2::X * (2.0 * ui.scale);
        ui.canvas.rect(Aabb { min: area.min - margin, ..area }, RAISED);
        let cursor_x = area.min.x + (self.cursor - first) as f64 * cell.x;
        if self.is_selected {
            ui.canvas.rect(Aabb { min: area.min - margin, max: Vec2::new(cursor_x + ui.scale, area.max.y) }, ACCENT);
        } else {
            ui.canvas.rect(Aabb::new(cursor_x - ui.scale, area.min.y, ui.scale, cell.y), ACCENT);
        }
        ui.text(&shown, area.min, if self.is_selected { OPAQUE_PANEL } else { TEXT });
    }
}
