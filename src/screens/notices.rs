//! Short messages that go away by themselves.

use super::Ui;
use super::ui::{Line, wrap};
use crate::collision::{Aabb, Vec2};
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

    /// At the bottom left of `room`. Games keep their scores at the top.
    pub fn draw(&self, ui: &mut Ui, room: Aabb) {
        let cell = ui.cell();
        let columns = ui.columns(room.size().x) - 2;
        let parts_of = |line: &Line| {
            let color = line.color;
            wrap(&line.text, columns).into_iter().take(MOST_LINES_OF_ONE).map(move |part| Line::new(part, color))
        };
        let lines: Vec<Line> = self.lines().flat_map(parts_of).collect();
        let mut at = Vec2::new(room.min.x + cell.x / 2.0, room.max.y - (lines.len() as f64 + 0.3) * cell.y);
        for line in lines {
            ui.label(&line.text, at, line.color);
            at.y += cell.y;
        }
    }
}
