//! How a session takes up a new version of its files.

use super::{Event, Run, Session};
use crate::fault::{Fault, Faults};
use crate::pack::{Change, PackFile, SETTLE, Sources, Watch, Watcher, is_script};
use crate::runtime::Game;
use crate::world::Snapshot;
use std::sync::Arc;
use std::time::Duration;

/// A version that would cost the world something, or has an asset that cannot be read. It is held back in case it is
/// half a save.
pub struct HeldVersion {
    game: Result<Game, Faults>,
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
            self.take_up_save(files);
        } else if let Some(held) = &mut self.held_version {
            held.waited = held.waited.saturating_add(elapsed);
            if held.waited >= SETTLE {
                self.release_held_version();
            }
        }
    }

    /// The watcher names the files that differ from its last reading, which may be none or not the running version.
    fn take_up_save(&mut self, files: Vec<String>) {
        let (Some(game), Ok(newest), true) = (self.game(), &self.newest, files.is_empty() || self.is_tried_out) else {
            return self.load_newest(files);
        };
        let differing = game.sources().compare(newest).files;
        if differing.is_empty() && self.faults().is_none() {
            // It is what a tool has written, and is running already.
            self.is_tried_out = false;
            self.held_version = None;
        } else {
            self.load_newest(if differing.is_empty() { files } else { differing });
        }
    }

    /// Takes up a file as if it had been saved, but without a word. If that fails, all stays as it is.
    ///
    /// While the tick stays the same, each in a series starts from the world as it was before the first. Otherwise a
    /// default that is dragged past a field's own value would take that along.
    pub(crate) fn try_out(&mut self, file: &PackFile) -> Result<(), Faults> {
        let Some(running) = self.game() else { return Ok(()) };
        let sources = Arc::new(running.sources().with_file(file)?);
        let game = Game::unstarted(&sources, true)?;
        game.script.set_quiet(false);
        self.replace_game(game, true)?;
        self.is_tried_out = true;
        Ok(())
    }

    /// Ends such a series.
    pub(crate) fn end_trying(&mut self) {
        self.before_trying = None;
    }

    /// Reads the files now, and takes them as they are.
    pub fn reload(&mut self) {
        let older = std::mem::replace(&mut self.newest, Sources::read(&self.packs).map(Arc::new));
        if let (Ok(older), Ok(newest)) = (&older, &self.newest) {
            older.compare(newest);
        }
        self.load_newest(Vec::new());
        self.release_held_version();
    }

    /// Has [`poll`](Self::poll) take a new version of packs that are in memory for a save.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn take_up(&mut self, packs: crate::pack::Packs) {
        self.watcher = Watcher::of_handed_over(packs.clone(), self.newest.clone());
        self.packs = packs;
    }

    fn release_held_version(&mut self) {
        match self.held_version.take() {
            Some(HeldVersion { game: Ok(game), files, .. }) => self.swap_in(game, files),
            Some(HeldVersion { game: Err(faults), .. }) => self.refuse(faults),
            None => {}
        }
    }

    pub(super) fn newest_game(&self) -> Result<Game, Faults> {
        Game::unstarted(&self.newest.clone()?, false)
    }

    pub(super) fn load_newest(&mut self, files: Vec<String>) {
        self.held_version = None;
        let has_new_asset = files.iter().any(|file| !is_script(file));
        match self.newest_game() {
            Err(faults) if !has_new_asset => self.refuse(faults),
            Ok(game) if self.losses(&game).is_empty() => self.swap_in(game, files),
            game => self.held_version = Some(HeldVersion { game, files, waited: Duration::ZERO }),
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
        let mut notices = self.losses(&game);
        if let Some(old) = self.game().filter(|old| old.tick() > 0) {
            notices.extend(old.world().restarts(&game.content.schema));
        }
        let warnings = game.warnings().to_vec();
        match self.replace_game(game, false) {
            Ok(more) => notices.extend(more),
            Err(fault) => return self.refuse(fault.into()),
        }
        self.refusal = None;
        self.is_tried_out = false;
        self.events.push(Event::Reloaded(files));
        self.events.extend(notices.into_iter().map(Event::Notice));
        self.warned.clear();
        self.warn(warnings);
    }

    /// Says what could not go on in the new code.
    fn replace_game(&mut self, game: Game, is_one_of_a_series: bool) -> Result<Vec<String>, Fault> {
        self.hand_over_progress();
        self.give_up_seek();
        self.end_preview();
        let replaced = match &mut self.run {
            Some(run) if run.has_begun() => {
                let earlier =
                    self.before_trying.take().filter(|world| is_one_of_a_series && world.tick() == run.game.tick());
                let world = earlier.unwrap_or_else(|| run.game.copy());
                let carried = run.carry_over(game, &world);
                self.before_trying = is_one_of_a_series.then_some(world);
                carried
            }
            _ => Run::start(&self.packs, game, self.seed, self.store.as_deref()).map(|run| {
                self.run = Some(run);
                Vec::new()
            }),
        };
        self.begin_preview();
        let notices = replaced?;
        self.halt = None;
        self.version += 1;
        Ok(notices)
    }
}

impl Run {
    /// Whether there is anything to keep. A run that failed in its first tick starts afresh.
    fn has_begun(&self) -> bool {
        self.game.tick() > 0 || self.history.replay.ticks() > 1
    }

    /// All or nothing: the newer version takes a copy of the world, and must manage a tick and a draw on that copy.
    fn carry_over(&mut self, mut newer: Game, world: &Snapshot) -> Result<Vec<String>, Fault> {
        let next_input = self.history.replay.input(self.game.tick() + 1);
        let notices = newer.take_over(&self.game, world, next_input)?;
        newer.atlas().share_picture_of(self.game.atlas());
        self.history.drop_keyframes_after(newer.tick());
        self.history.note_rewritten(newer.tick());
        self.history.add_keyframe(&newer);
        self.prints.add(&newer, newer.tick());
        self.history.replay.note_reload(&newer);
        let older = std::mem::replace(&mut self.game, newer);
        if older.is_version_of(self.history.start_for(self.game.tick().saturating_sub(1))) {
            self.history.earlier.keep(Box::new(older));
        }
        Ok(notices)
    }
}
