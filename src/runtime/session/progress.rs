//! Hands `world.saved` over to be stored, exactly as it was at the end of the last live tick.
//!
//! Copying it after every tick would cost too much. So it is copied now and then, and before anything but a live tick
//! changes the world.

use super::{Event, Session};
use crate::content::saved::{self, SavedData};
use crate::runtime::Game;
use crate::world::TickInput;

/// Where the progress of each game and set of mods is kept.
pub trait ProgressStore {
    fn load(&self, game: &Game) -> SavedData;
    fn store(&self, game: &Game, progress: SavedData);
}

/// How far the store has followed one run.
pub struct Handover {
    /// What the run began with, or what was last handed over.
    progress: SavedData,
    fingerprint: Option<u64>,
    /// Whether the world is at the end of a live tick that has not been looked at.
    is_due: bool,
}

impl Handover {
    /// For a run that is about to start. What `on_start` writes then counts with the first tick.
    pub fn new(game: &Game) -> Self {
        let declared = saved::completed(&game.content.game.saved, &game.saved_at_start);
        Self { progress: game.progress_with(declared), fingerprint: None, is_due: false }
    }
}

impl Session {
    /// As [`step_with`](Self::step_with), for a player's own input. Only such a tick is ever stored.
    pub(crate) fn step_live(&mut self, input: TickInput) -> bool {
        let has_played = self.step_with(input);
        if let Some(run) = self.run.as_mut().filter(|_| has_played) {
            let is_plain_run = self.packs.setup.is_empty() && !run.history.replay.has_tools();
            run.handover.is_due = is_plain_run && run.game.content.schema.saved.is_some();
        }
        has_played
    }

    /// As [`hand_over_progress`](Self::hand_over_progress), but a `saved` that has not changed is not even copied.
    pub(crate) fn hand_over_changed_progress(&mut self) {
        let Some(run) = self.run.as_mut().filter(|run| run.handover.is_due) else { return };
        let fingerprint = Some(run.game.script.saved_fingerprint());
        if fingerprint == run.handover.fingerprint {
            return;
        }
        self.hand_over_progress();
        if let Some(run) = &mut self.run {
            run.handover.fingerprint = fingerprint;
        }
    }

    /// Call before anything but a live tick changes the world.
    pub(crate) fn hand_over_progress(&mut self) {
        let Some(run) = self.run.as_mut().filter(|run| run.handover.is_due) else { return };
        run.handover.is_due = false;
        run.handover.fingerprint = None;
        let progress = match run.game.saved_with_nulls() {
            Ok(declared) => run.game.progress_with(declared),
            Err(fault) => {
                let fault = fault.with_note("so the progress was not stored".to_owned());
                return self.events.push(Event::Warning(fault.warning()));
            }
        };
        if let Some(store) = self.store.as_ref().filter(|_| progress != run.handover.progress) {
            store.store(&run.game, progress.clone());
            run.handover.progress = progress;
        }
    }
}
