//! Ticks before a save are played again by the code that first played them. New code would make up another past.

use super::Game;
use crate::pack::Sources;
use crate::world::Snapshot;
use std::cell::Cell;
use std::sync::Arc;

fn sources_of(snapshot: &Snapshot) -> Option<&Arc<Sources>> {
    snapshot.world.schema.sources.as_ref()
}

pub fn are_of_one_version(first: &Snapshot, second: &Snapshot) -> bool {
    sources_of(first).map(Arc::as_ptr) == sources_of(second).map(Arc::as_ptr)
}

impl Game {
    pub(super) fn is_version_of(&self, snapshot: &Snapshot) -> bool {
        sources_of(snapshot).is_some_and(|sources| Arc::ptr_eq(sources, self.sources()))
    }
}

/// Keeps the one that was last needed, which is likely to be needed next.
#[derive(Default)]
pub struct EarlierVersion(Cell<Option<Box<Game>>>);

impl EarlierVersion {
    /// The game that made a snapshot, unless that is the `current` one. [Keep](Self::keep) it afterwards.
    pub fn take_for(&self, snapshot: &Snapshot, current: &Game) -> Option<Box<Game>> {
        if current.is_version_of(snapshot) {
            return None;
        }
        let load = || {
            let mut game = Game::unstarted(sources_of(snapshot)?, true).ok()?;
            game.saved_at_start = current.saved_at_start.clone();
            game.restore(snapshot).ok()?;
            Some(Box::new(game))
        };
        self.0.take().filter(|kept| kept.is_version_of(snapshot)).or_else(load)
    }

    pub fn keep(&self, game: Box<Game>) {
        self.0.set(Some(game));
    }

    /// Does some work in the game that made a snapshot.
    pub fn with<T>(&self, snapshot: &Snapshot, current: &mut Game, work: impl FnOnce(&mut Game) -> T) -> T {
        let Some(mut earlier) = self.take_for(snapshot, current) else { return work(current) };
        let result = work(&mut earlier);
        self.keep(earlier);
        result
    }
}
