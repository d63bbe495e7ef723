//! What scripts give out besides changes to the world: printed lines, sounds and drawing.

use crate::collision::Vec2;
use crate::content::Cue;
use crate::fault::{printable, shorten};
use crate::limits;
use crate::render::{DrawList, Lens};
use crate::system::write_line;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

/// How many printed lines the overlay can show.
const KEPT_LINES: usize = 6;
const MOST_LINE_BYTES: usize = 8000;
/// No mixer has the voices for more, and a program that only steps the game never takes them.
const MOST_CUES: usize = 64;

/// What `on_draw` works with.
#[derive(Default)]
pub struct Drawing {
    pub list: DrawList,
    pub lens: Lens,
    pub drawer: Drawer,
    pub high_score: f64,
    pub tick_ms: f64,
}

/// Whose `on_draw` is running.
#[derive(Clone, Copy, Default)]
pub enum Drawer {
    #[default]
    Game,
    Entity {
        /// Added to every position in the world, so that it keeps up with the entity between two ticks.
        shift: Vec2,
        parallax: f64,
    },
}

#[derive(Default)]
pub struct Output {
    /// Set while ticks are only tried, or run again.
    pub is_quiet: Cell<bool>,
    cues: RefCell<Vec<Cue>>,
    last_lines: RefCell<VecDeque<String>>,
    lines_in_scope: Cell<usize>,
}

impl Output {
    pub fn begin_scope(&self) {
        self.lines_in_scope.set(0);
    }

    pub fn print(&self, text: &[u8]) {
        let earlier = self.lines_in_scope.get();
        if self.is_quiet.get() || earlier > limits::PRINTED_LINES {
            return;
        }
        self.lines_in_scope.set(earlier + 1);
        let line = if earlier == limits::PRINTED_LINES {
            format!("(more than {} lines in one tick; the rest are dropped)", limits::PRINTED_LINES)
        } else {
            let start = String::from_utf8_lossy(&text[..text.len().min(2 * MOST_LINE_BYTES)]);
            printable(&shorten(&start, MOST_LINE_BYTES))
        };
        write_line(&line);
        let mut last_lines = self.last_lines.borrow_mut();
        last_lines.push_back(line);
        if last_lines.len() > KEPT_LINES {
            last_lines.pop_front();
        }
    }

    pub fn last_lines(&self) -> Vec<String> {
        self.last_lines.borrow().iter().cloned().collect()
    }

    pub fn play(&self, cue: Cue) {
        let mut cues = self.cues.borrow_mut();
        // The same sound twice in one tick would only be louder.
        if !self.is_quiet.get() && cues.len() < MOST_CUES && !cues.contains(&cue) {
            cues.push(cue);
        }
    }

    pub fn take_cues(&self) -> Vec<Cue> {
        self.cues.take()
    }
}
