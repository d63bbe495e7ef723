//! What outlasts a run: the high score, the settings, the last run and the recording that was asked for.

use super::InputSource;
use crate::fault::Fault;
use crate::pack::Sources;
use crate::runtime::{Replay, Session};
use crate::storage::{Settings, SettingsFile, Storage};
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
    /// Of the game that is being played, once it has loaded.
    file: Option<SettingsFile>,
    /// The set of mods that it is played with.
    mods: Vec<String>,
    /// Of games that were played before, and that still have something to write.
    unsaved_files: Vec<SettingsFile>,
    since_retry: Duration,
    /// What counts until there is a file.
    defaults: Settings,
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
            file: None,
            mods: Vec::new(),
            unsaved_files: Vec::new(),
            since_retry: Duration::ZERO,
            defaults: Settings::default(),
            record_path,
            unwritten_recording: None,
            warnings: Vec::new(),
        }
    }

    pub fn settings(&self) -> &Settings {
        self.file.as_ref().map_or(&self.defaults, |file| &file.settings)
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Settings)) {
        match &mut self.file {
            Some(file) => file.update(change),
            None => change(&mut self.defaults),
        }
    }

    /// With the mods that are being played.
    pub fn high_score(&self) -> f64 {
        self.settings().high_score(&self.mods)
    }

    pub fn raise_high_score(&mut self, score: f64) {
        let mods = self.mods.clone();
        self.change(|settings| settings.raise_high_score(&mods, score));
    }

    /// Turns to the scores and settings of these packs.
    pub fn select(&mut self, sources: &Sources) {
        let identity = sources.identity();
        if let Some(mut old) = self.file.take_if(|file| !file.is_for(&identity)) {
            self.warnings.extend(old.take_warnings());
            if old.has_unsaved_changes() {
                self.unsaved_files.push(old);
            }
        }
        let file = self.file.get_or_insert_with(|| {
            let unsaved = self.unsaved_files.extract_if(.., |file| file.is_for(&identity)).next();
            unsaved.unwrap_or_else(|| SettingsFile::open(&self.storage, identity, sources.game_name()))
        });
        self.mods = sources.mod_set();
        file.take_over_set(&self.mods);
    }

    /// Call once a frame.
    pub fn update(&mut self, elapsed: Duration) {
        self.since_retry = self.since_retry.saturating_add(elapsed);
        if self.since_retry >= RETRY_INTERVAL {
            self.retry_files();
        }
    }

    fn retry_files(&mut self) {
        self.since_retry = Duration::ZERO;
        for file in self.file.iter_mut().chain(&mut self.unsaved_files) {
            file.retry();
            self.warnings.extend(file.take_warnings());
        }
        self.unsaved_files.retain(SettingsFile::has_unsaved_changes);
    }

    /// Stores the score and the replay of the run so far. The recording waits for [`write_recording`](Self::write_recording).
    pub fn keep_run(&mut self, session: &Session, input: &InputSource) -> Kept {
        let mut kept = Kept::default();
        let Some(game) = session.game() else { return kept };
        let Some(mut replay) = session.recording().filter(|replay| replay.ticks() > 0) else { return kept };
        let score = game.score();
        if is_fair(session, input) && score > self.high_score() {
            kept.is_new_best = true;
            self.raise_high_score(score);
        }
        if self.record_path.is_some() {
            self.unwritten_recording = Some(replay.clone());
        }
        // Watching the last run must not replace it.
        if !input.is_replay() {
            replay.name_packs(&session.packs().with_absolute_paths());
            match self.storage.keep_last_run(replay) {
                Ok(path) => kept.last_run_path = path,
                Err(fault) => self.warnings.push(fault.warning()),
            }
        }
        kept
    }

    /// Writes the run that was last kept to the file that was asked for, unless it is there already.
    pub fn write_recording(&mut self) -> Result<(), Fault> {
        if let (Some(path), Some(replay)) = (&self.record_path, &self.unwritten_recording) {
            self.storage.save_replay(replay, path)?;
            self.unwritten_recording = None;
        }
        Ok(())
    }

    /// The last chance for all that is unsaved. Fails if the recording cannot be written.
    pub fn finish(&mut self) -> Result<(), Fault> {
        self.retry_files();
        self.write_recording()
    }

    /// What the player should be told.
    pub fn take_warnings(&mut self) -> Vec<Fault> {
        if let Some(file) = &mut self.file {
            self.warnings.extend(file.take_warnings());
        }
        std::mem::take(&mut self.warnings)
    }
}
