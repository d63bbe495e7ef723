//! The files of progress of every game that has been played, as a session's store.

use crate::content::saved::SavedData;
use crate::fault::Fault;
use crate::runtime::{Game, ProgressStore};
use crate::storage::{ProgressFile, Storage};
use std::cell::{RefCell, RefMut};

pub struct ProgressFiles {
    storage: Storage,
    all: RefCell<Vec<ProgressFile>>,
}

impl ProgressFiles {
    pub fn new(storage: Storage) -> Self {
        Self { storage, all: RefCell::default() }
    }

    pub fn of(&self, game: &Game) -> RefMut<'_, ProgressFile> {
        let sources = game.sources();
        let identity = sources.identity();
        let mods = sources.mod_set();
        let mut all = self.all.borrow_mut();
        let index = all.iter().position(|file| file.is_for(&identity, &mods)).unwrap_or(all.len());
        if index == all.len() {
            all.push(ProgressFile::new(&self.storage, identity, mods, sources.game_name()));
        }
        RefMut::map(all, |all| &mut all[index])
    }

    /// Tries again what could not be written.
    pub fn retry(&self) {
        for file in self.all.borrow_mut().iter_mut() {
            file.write();
        }
    }

    pub fn take_warnings(&self) -> Vec<Fault> {
        self.all.borrow_mut().iter_mut().flat_map(ProgressFile::take_warnings).collect()
    }
}

impl ProgressStore for ProgressFiles {
    fn load(&self, game: &Game) -> SavedData {
        self.of(game).load(&game.content.game.saved)
    }

    fn store(&self, game: &Game, progress: SavedData) {
        self.of(game).store(progress);
    }
}
