//! Short messages that go away by themselves.

use super::Ui;
use super::ui::{Line, wrap};
use crate::values::Color;
use std::time::Duration;

const MOST_NOTICES: usize = 4;
const MOST_LINES_OF_ONE: usize = 3;

struct Notice {
    line: Line,
    time_left: Duration,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn add(&mut self, text: String, color: Color) {
        let reading_time = Duration::from_millis(1500 + 40 * text.len().min(150) as u64);
        self.0.retain(|earlier| earlier.line.text != text);
        if self.0.len() == MOST_NOTICES {
            self.0.remove(0);
        }
        self.0.push(Notice { line: Line::new(text, color), time_left: reading_time });
    }

    pub fn take_back(&mut self, color: Color) {
        self.0.retain(|notice| notice.line.color != color);
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.0.iter().map(|notice| &notice.line)
    }

    pub fn age(&mut self, elapsed: Duration) {
        for notice in &mut self.0 {
            notice.time_left = notice.time_left.saturating_sub(elapsed);
        }
        self.0.retain(|notice| !notice.time_left.is_zero());
    }

    pub fn draw(&self, ui: &mut Ui) {
        let columns = ui.columns(ui.screen().max.x) - 2;
        let mut at = ui.cell() * 0.5;
        for line in self.lines() {
            for part in wrap(&line.text, columns).iter().take(MOST_LINES_OF_ONE) {
                ui.label(part, at, line.color);
                at.y += ui.cell().y;
            }
        }
    }
}
