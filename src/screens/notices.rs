//! Short messages that fade by themselves.

use super::Ui;
use super::ui::wrap;
use crate::collision::Vec2;
use crate::content::Color;
use std::time::{Duration, Instant};

const MOST: usize = 4;

#[derive(Default)]
pub struct Notices(Vec<(String, Color, Instant)>);

impl Notices {
    pub fn add(&mut self, text: String, color: Color) {
        let reading = Duration::from_millis(1500 + 40 * text.len().min(150) as u64);
        self.0.retain(|(earlier, ..)| *earlier != text);
        self.0.push((text, color, Instant::now() + reading));
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    pub fn draw(&mut self, ui: &mut Ui) {
        self.0.retain(|(.., until)| *until > Instant::now());
        let (mut at, columns) = (ui.cell() * 0.5, ui.columns(ui.screen().max.x) - 2);
        for (text, color, _) in &self.0 {
            for line in wrap(text, columns).iter().take(3) {
                ui.label(line, at, *color);
                at = at + Vec2::Y * ui.cell().y;
            }
        }
    }
}
