//! How a session takes up a new version of its files.

use super::{Event, Run, Session};
use crate::fault::{Fault, Faults};
use crate::pack::{Change, Packs, SETTLE, Sources, Watch, Watcher};
use crate::runtime::Game;
use std::sync::Arc;
use std::time::Duration;

/// A version that would cost the world something, held back in case it is half a save.
pub struct HeldVersion {
    game: Game,
    files: Vec<String>,
    waited: Duration,
}

impl Session {
    /// Chooses how [`poll`](Self::poll) learns of saves.
    pub fn watch(&mut self, watch: Watch) {
        self.watcher = Watcher::start(self.packs.clone(), self.newest.clone(), watch);
        if watch == Watch::Native && !self.watcher.is_native() {
            self.events.push(Event::Notice("native file watching is not available, so files are polled".to_owned()));
        }
    }

    /// Takes up a save, if there has been one. Call it between ticks, with the time since the last call: a save that
    /// looks unfinished is believed only once those times add up to 0.7 seconds.
    pub fn poll(&mut self, elapsed: Duration) {
        if let Some(Change { sources, files }) = self.watcher.change(elapsed) {
            self.newest = sources;
            self.load_newest(files);
        } else if let Some(held) = &mut self.held_version {
            held.waited = held.waited.saturating_add(elapsed);
            if held.waited >= SETTLE {
                self.release_held_version();
            }
        }
    }

    /// Reads the files now, and takes them as they are.
    pub fn reload(&mut self) {
        self.take_up(self.packs.clone(), Vec::new());
    }

    /// The same with other packs, for when a new version is handed over in memory. It is not watched.
    pub(crate) fn take_up(&mut self, packs: Packs, changed: Vec<String>) {
        self.packs = packs;
        let older = std::mem::replace(&mut self.newest, Sources::read(&self.packs).map(Arc::new));
        if let (Ok(older), Ok(newest)) = (&older, &self.newest) {
            older.compare(newest);
        }
        self.load_newest(changed);
        self.release_held_version();
    }

    fn release_held_version(&mut self) {
        if let Some(held) = self.held_version.take() {
            self.swap_in(held.game, held.files);
        }
    }

    pub(super) fn newest_game(&self) -> Result<Game, Faults> {
        Game::unstarted(&self.newest.clone()?, false)
    }

    pub(super) fn load_newest(&mut self, files: Vec<String>) {
        self.held_version = None;
        match self.newest_game() {
            Err(faults) => self.refuse(faults),
            Ok(game) if self.losses(&game).is_empty() => self.swap_in(game, files),
            Ok(game) => self.held_version = Some(HeldVersion { game, files, waited: Duration::ZERO }),
        }
    }

    /// What of the running world has no place in a newer version.
    fn losses(&self, newer: &Game) -> Vec<String> {
        match self.game() {
            Some(old) if old.tick() > 0 => old.losses_under(newer),
            _ => Vec::new(),
        }
    }

    pub(super) fn refuse(&mut self, faults: Faults) {
        self.events.push(Event::Failed(faults.clone()));
        self.refusal = Some(faults);
    }

    fn swap_in(&mut self, game: Game, files: Vec<String>) {
        self.hand_over_progress();
        let mut notices = self.losses(&game);
        if let Some(old) = self.game().filter(|old| old.tick() > 0) {
            notices.extend(old.world().restarts(&game.content.schema));
        }
        let warnings = game.warnings().to_vec();
        self.give_up_seek();
        self.end_preview();
        let swapped = match &mut self.run {
            Some(run) if run.has_begun() => run.carry_over(game).map(|more| notices.extend(more)),
            _ => Run::start(&self.packs, game, self.seed, self.store.as_deref()).map(|run| self.run = Some(run)),
        };
        self.begin_preview();
        if let Err(fault) = swapped {
            return self.refuse(fault.into());
        }
        self.refusal = None;
        self.halt = None;
        self.version += 1;
        self.events.push(Event::Reloaded(files));
        self.events.extend(notices.into_iter().map(Event::Notice));
        self.warned.clear();
        self.warn(warnings);
    }
}

impl Run {
    /// Whether there is anything to keep. A run that failed in its first tick starts afresh.
    fn has_begun(&self) -> bool {
        self.game.tick() > 0 || self.history.replay.ticks() > 1
    }

    /// All or nothing: the newer version takes a copy of the world, and must manage a tick and a draw on that copy.
    fn carry_over(&mut self, mut newer: Game) -> Result<Vec<String>, Fault> {
        let next_input = self.history.replay.input(self.game.tick() + 1);
        let notices = newer.take_over(&self.game, next_input)?;
        newer.atlas().share_picture_of(self.game.atlas());
        self.history.drop_keyframes_after(newer.tick());
        self.history.add_keyframe(&newer);
        self.history.replay.note_reload(&newer);
        self.game = newer;
        Ok(notices)
    }
}
