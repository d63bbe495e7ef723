//! What scripts give out besides changes to the world: printed lines, sounds and drawing.

use crate::collision::Vec2;
use crate::content::Cue;
use crate::fault::{printable, shorten};
use crate::limits;
use crate::pack::Pos;
use crate::render::{DrawList, Lens};
use crate::system::write_line;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

/// A program that only steps the game never takes the printed lines.
const KEPT_LINES: usize = 2 * limits::PRINTED_LINES;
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
        /// Where it comes among those of its `z`, if the scene sorts by y. Otherwise it is infinite.
        y: f64,
    },
}

/// What a script wants of the application around the game.
#[derive(Clone, Copy, PartialEq)]
pub enum HostRequest {
    MainMenu,
    SoundMenu,
    KeysMenu,
    ModsMenu,
    Quit,
}

pub struct Printed {
    pub text: String,
    pub pos: Option<Pos>,
}

#[derive(Default)]
pub struct Output {
    /// Set while ticks are only tried, or run again.
    pub is_quiet: Cell<bool>,
    cues: RefCell<Vec<Cue>>,
    /// Where `pause()` was called, until that is taken.
    pub pause: Cell<Option<Pos>>,
    pub host_request: Cell<Option<HostRequest>>,
    printed: RefCell<VecDeque<Printed>>,
    lines_in_scope: Cell<usize>,
}

impl Output {
    pub fn begin_scope(&self) {
        self.lines_in_scope.set(0);
    }

    pub fn print(&self, text: &[u8], pos: Option<Pos>) {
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
        let mut printed = self.printed.borrow_mut();
        printed.push_back(Printed { text: line, pos });
        if printed.len() > KEPT_LINES {
            printed.pop_front();
        }
    }

    pub fn take_printed(&self) -> VecDeque<Printed> {
        self.printed.take()
    }

    pub fn play(&self, cue: Cue) {
        let mut cues = self.cues.borrow_mut();
        // The same sound twice in one tick would only be louder.
        if !self.is_quiet.get() && cues.len() < MOST_CUES && !cues.contains(&cue) {
            cues.push(cue);
        }
    }

    pub fn ask_host(&self, request: HostRequest) {
        if !self.is_quiet.get() {
            self.host_request.set(Some(request));
        }
    }

    pub fn take_cues(&self) -> Vec<Cue> {
        self.cues.take()
    }
}
