//! The value of an expression over a whole run.

use super::Game;
use super::past::{Bookmark, IsLate, Past};
use crate::fault::{Fault, FaultKind};
use crate::script::Expression;
use crate::values::Shown;

pub struct Change {
    pub tick: u32,
    /// `None` where the expression fails, as it does for an entity that is not there.
    pub value: Option<Shown>,
}

impl Change {
    pub fn is_true(&self) -> bool {
        self.value.as_ref().is_some_and(Shown::is_true)
    }
}

pub struct Watched {
    pub expression: Expression,
    /// Of a table.
    most_values: usize,
    /// In the order of their ticks.
    pub changes: Vec<Change>,
    bookmark: Bookmark,
    /// How it has last failed.
    pub fault: Option<Fault>,
}

impl Watched {
    pub fn new(expression: Expression, most_values: usize) -> Self {
        Self { expression, most_values, changes: Vec::new(), bookmark: Bookmark::default(), fault: None }
    }

    /// The ticks before this one have been looked at.
    pub fn known_until(&self) -> u32 {
        self.bookmark.next
    }

    /// An endless loop must not be run again for every tick.
    pub fn has_run_away(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| matches!(fault.kind(), FaultKind::Time | FaultKind::Memory))
    }

    /// `None` if it fails. The game may be at any tick.
    pub fn value_in(&mut self, game: &Game) -> Option<Shown> {
        if self.has_run_away() {
            return None;
        }
        game.evaluate(&self.expression, self.most_values).map_err(|fault| self.fault = Some(fault)).ok()
    }

    /// Call with the game at each tick in turn.
    pub fn note(&mut self, game: &Game) {
        let value = self.value_in(game);
        if self.changes.last().is_none_or(|last| last.value != value) {
            self.changes.push(Change { tick: game.tick(), value });
        }
    }

    /// Looks at the ticks that it has not seen yet, until it `is_late`.
    pub fn catch_up(&mut self, past: &mut Past, is_late: IsLate) {
        if self.has_run_away() {
            return;
        }
        let mut bookmark = std::mem::take(&mut self.bookmark);
        let last = *past.ticks().end();
        past.visit(&mut bookmark, last, is_late, &mut |game| self.note(game));
        self.bookmark = bookmark;
    }

    /// Call when the run goes another way from a tick on.
    pub fn forget_from(&mut self, tick: u32) {
        if tick <= self.bookmark.next {
            self.changes.truncate(self.changes.partition_point(|change| change.tick < tick));
            self.bookmark = Bookmark::at(tick);
        }
    }

    /// Call when the scripts have changed, since a mistake may have been mended.
    pub fn forget_fault(&mut self) {
        if self.has_run_away() {
            self.forget_from(0);
        }
        self.fault = None;
    }

    /// The ticks at which it has become true.
    pub fn onsets(&self) -> impl DoubleEndedIterator<Item = u32> {
        let was_true = |index: usize| index > 0 && self.changes[index - 1].is_true();
        let all = self.changes.iter().enumerate();
        all.filter(move |&(index, change)| change.is_true() && !was_true(index)).map(|(_, change)| change.tick)
    }

    /// The fault of an expression that has had no value at any tick.
    pub fn constant_fault(&self) -> Option<&Fault> {
        let has_had_a_value = self.changes.iter().any(|change| change.value.is_some());
        self.fault.as_ref().filter(|_| !has_had_a_value || self.has_run_away())
    }
}
