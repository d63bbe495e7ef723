//! What the scripts have printed in a run, by tick. It outlasts saves and rewinds.

use crate::fault::SourceLine;
use crate::runtime::Game;
use std::collections::VecDeque;

/// The oldest are dropped.
const MOST_LINES: usize = 10_000;

pub struct PrintedLine {
    pub tick: u32,
    pub at: Option<SourceLine>,
    pub text: String,
}

#[derive(Default)]
pub struct Prints {
    /// In the order of their ticks.
    of_ticks: VecDeque<PrintedLine>,
    /// What `on_draw` prints, it prints again in every frame.
    of_last_frame: Vec<PrintedLine>,
}

fn take_from(game: &Game, tick: u32) -> impl Iterator<Item = PrintedLine> {
    let printed = game.script.take_printed().into_iter();
    printed.map(move |line| PrintedLine { tick, at: line.pos.map(|pos| game.sources().line_at(pos)), text: line.text })
}

impl Prints {
    pub fn count(&self) -> usize {
        self.of_ticks.len() + self.of_last_frame.len()
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &PrintedLine> {
        self.of_ticks.iter().chain(&self.of_last_frame)
    }

    /// Takes what a load, or the start of a run, has printed.
    pub(super) fn add(&mut self, game: &Game, tick: u32) {
        let end = self.of_ticks.partition_point(|line| line.tick <= tick);
        for (index, line) in (end..).zip(take_from(game, tick)) {
            self.of_ticks.insert(index, line);
        }
        self.of_ticks.drain(..self.of_ticks.len().saturating_sub(MOST_LINES));
    }

    /// Takes what a tick has printed, in the place of what it printed the last time.
    pub(super) fn add_tick(&mut self, game: &Game, tick: u32) {
        let [start, end] = [tick, tick + 1].map(|tick| self.of_ticks.partition_point(|line| line.tick < tick));
        self.of_ticks.drain(start..end);
        self.add(game, tick);
    }

    pub(super) fn add_frame(&mut self, game: &Game) {
        self.of_last_frame.clear();
        self.of_last_frame.extend(take_from(game, game.tick()));
    }

    pub(super) fn forget_after(&mut self, tick: u32) {
        self.of_ticks.truncate(self.of_ticks.partition_point(|line| line.tick <= tick));
    }
}
