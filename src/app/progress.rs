//! Stores what live play writes to `world.saved`.

use crate::content::saved::{self, SavedData};
use crate::device::{Progress, Storage};
use crate::fault::Fault;
use crate::pack::Sources;
use crate::runtime::{Game, SavedSource};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

/// A script may count every tick in `saved`, and each write waits for the disk.
const WRITE_INTERVAL: Duration = Duration::from_secs(1);

/// Those of every game that has been played. A session reads them whenever a run begins.
struct Files {
    storage: Storage,
    all: Vec<Progress>,
}

impl Files {
    fn of(&mut self, sources: &Sources) -> &mut Progress {
        let index = self.all.iter().position(|file| file.is_for(sources)).unwrap_or_else(|| {
            self.all.push(Progress::new(&self.storage, sources));
            self.all.len() - 1
        });
        &mut self.all[index]
    }
}

pub struct ProgressKeeper {
    files: Rc<RefCell<Files>>,
    since_write: Duration,
}

impl ProgressKeeper {
    pub fn new(storage: Storage) -> Self {
        Self { files: Rc::new(RefCell::new(Files { storage, all: Vec::new() })), since_write: WRITE_INTERVAL }
    }

    pub fn source(&self) -> SavedSource {
        let files = self.files.clone();
        Box::new(move |sources| files.borrow_mut().of(sources).latest())
    }

    /// What to compare with after a live tick. `None` if nothing of this run is to be stored.
    pub fn before_tick(game: &Game) -> Option<SavedData> {
        if game.content.schema.saved.is_none() || game.sources().setup.saved.is_some() {
            return None;
        }
        // What `on_start` has written counts with the first tick.
        match game.tick() {
            0 => Some(saved::completed(&game.content.game.saved, &game.saved_at_start)),
            _ => game.saved().ok(),
        }
    }

    pub fn after_tick(&mut self, game: &Game, before: &SavedData) {
        if let Some(now) = game.saved().ok().filter(|now| now != before) {
            self.files.borrow_mut().of(game.sources()).change(before, &now);
        }
    }

    /// Call once a frame.
    pub fn update(&mut self, elapsed: Duration) {
        self.since_write = self.since_write.saturating_add(elapsed);
        if self.since_write >= WRITE_INTERVAL && self.files.borrow().all.iter().any(Progress::has_unsaved_changes) {
            self.write();
        }
    }

    pub fn write(&mut self) {
        self.since_write = Duration::ZERO;
        for file in &mut self.files.borrow_mut().all {
            file.write();
        }
    }

    pub fn take_warnings(&mut self) -> Vec<Fault> {
        self.files.borrow_mut().all.iter_mut().flat_map(|file| std::mem::take(&mut file.troubles)).collect()
    }
}
