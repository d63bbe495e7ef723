//! What outlasts a run: the high score, the settings, the last run and the recording that was asked for.

use super::InputSource;
use crate::device::{Saved, Storage, Store};
use crate::fault::Fault;
use crate::pack::Sources;
use crate::runtime::{Replay, Session};
use std::path::PathBuf;
use std::time::Duration;

/// How often what could not be written is tried again.
const RETRY_INTERVAL: Duration = Duration::from_secs(5);

/// Whether the score of the run so far may be a high score.
pub fn is_fair(session: &Session, input: &InputSource) -> bool {
    !session.is_assisted() && input.is_live()
}

pub struct Records {
    storage: Storage,
    /// Of the game and mods that are being played, once they have loaded.
    store: Option<Store>,
    /// Of games that were played before, and that still have something to write.
    unsaved_stores: Vec<Store>,
    since_retry: Duration,
    /// What counts until there is a store.
    defaults: Saved,
    record_path: Option<PathBuf>,
    /// The run that is to be at `record_path`, for as long as it could not be written there.
    unwritten_recording: Option<Replay>,
    warnings: Vec<Fault>,
}

/// What came of keeping a run.
#[derive(Default)]
pub struct Kept {
    pub is_new_best: bool,
    pub last_run_path: Option<PathBuf>,
}

impl Records {
    pub fn new(storage: Storage, record_path: Option<PathBuf>) -> Self {
        Self {
            storage,
            store: None,
            unsaved_stores: Vec::new(),
            since_retry: Duration::ZERO,
            defaults: Saved::default(),
            record_path,
            unwritten_recording: None,
            warnings: Vec::new(),
        }
    }

    pub fn saved(&self) -> &Saved {
        self.store.as_ref().map_or(&self.defaults, |store| &store.saved)
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Saved)) {
        match &mut self.store {
            Some(store) => store.update(change),
            None => change(&mut self.defaults),
        }
    }

    /// Turns to the scores and settings of these packs.
    pub fn select(&mut self, sources: &Sources) {
        if self.store.as_ref().is_some_and(|store| store.is_for(sources)) {
            return;
        }
        if let Some(mut old) = self.store.take() {
            self.warnings.append(&mut old.troubles);
            if old.has_unsaved_changes() {
                self.unsaved_stores.push(old);
            }
        }
        let unsaved = self.unsaved_stores.extract_if(.., |store| store.is_for(sources)).next();
        self.store = Some(unsaved.unwrap_or_else(|| Store::open(&self.storage, sources)));
    }

    /// Call once a frame.
    pub fn update(&mut self, elapsed: Duration) {
        self.since_retry = self.since_retry.saturating_add(elapsed);
        if self.since_retry >= RETRY_INTERVAL {
            self.retry_stores();
        }
    }

    fn retry_stores(&mut self) {
        self.since_retry = Duration::ZERO;
        for store in self.store.iter_mut().chain(&mut self.unsaved_stores) {
            store.retry();
            self.warnings.append(&mut store.troubles);
        }
        self.unsaved_stores.retain(Store::has_unsaved_changes);
    }

    /// Stores the score and the replay of the run so far. The recording waits for [`write_recording`](Self::write_recording).
    pub fn keep_run(&mut self, session: &Session, input: &InputSource) -> Kept {
        let mut kept = Kept::default();
        let Some(game) = session.game() else { return kept };
        let Some(mut replay) = session.recording().filter(|replay| replay.ticks() > 0) else { return kept };
        let score = game.score();
        if is_fair(session, input) && score > self.saved().high_score {
            kept.is_new_best = true;
            self.change(|saved| saved.high_score = saved.high_score.max(score));
        }
        if self.record_path.is_some() {
            self.unwritten_recording = Some(replay.clone());
        }
        // Watching the last run must not replace it.
        if !input.is_replay() {
            replay.name_packs(&session.packs().with_absolute_paths());
            match self.storage.keep_last_run(&replay) {
                Ok(path) => kept.last_run_path = path,
                Err(fault) => self.warnings.push(fault.warning()),
            }
        }
        kept
    }

    /// Writes the run that was last kept to the file that was asked for, unless it is there already.
    pub fn write_recording(&mut self) -> Result<(), Fault> {
        if let (Some(path), Some(replay)) = (&self.record_path, &self.unwritten_recording) {
            replay.save(path)?;
            self.unwritten_recording = None;
        }
        Ok(())
    }

    /// The last chance for all that is unsaved. Fails if the recording cannot be written.
    pub fn finish(&mut self) -> Result<(), Fault> {
        self.retry_stores();
        self.write_recording()
    }

    /// What the player should be told.
    pub fn take_warnings(&mut self) -> Vec<Fault> {
        if let Some(store) = &mut self.store {
            self.warnings.append(&mut store.troubles);
        }
        std::mem::take(&mut self.warnings)
    }
}
