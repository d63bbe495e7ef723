//! Plays a run once more in freshly loaded games, so that its replay is known to do what is said of it.

use super::inputs::input_for;
use crate::content::saved::SavedData;
use crate::fault::{Fault, Faults};
use crate::pack::{Packs, Sources};
use crate::runtime::{Game, Replay, Tool};
use std::sync::Arc;

pub struct Recording {
    /// Played by the rules of `check`, under which a restart ends the run.
    pub judged: Game,
    /// Played as a person's game is.
    plain: Game,
    pub replay: Replay,
}

impl Recording {
    pub fn begin(sources: &Arc<Sources>, packs: &Packs, scene: Option<usize>, seed: u64) -> Result<Self, Faults> {
        Self::begin_with(sources, packs, scene, seed, &SavedData::new())
    }

    /// The fields of `saved` take the place of the usual ones.
    pub fn begin_with(
        sources: &Arc<Sources>,
        packs: &Packs,
        scene: Option<usize>,
        seed: u64,
        saved: &SavedData,
    ) -> Result<Self, Faults> {
        let start = || -> Result<Game, Faults> {
            let mut game = Game::unstarted(sources, true)?;
            game.saved_at_start.extend(saved.clone());
            game.restart_in(scene, seed)?;
            Ok(game)
        };
        let (judged, plain) = (start()?, start()?);
        let replay = Replay::begin(packs, &plain);
        Ok(Self { judged, plain, replay })
    }

    /// Adds a tick, even one that fails. `step` is what plays it in the judged game.
    pub fn play(
        &mut self,
        held: u64,
        tools: &[Tool],
        step: fn(&mut Game, u64) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.replay.record(&mut self.plain, input_for(&self.judged, held), tools.iter().cloned())?;
        for tool in tools {
            self.judged.apply(tool)?;
        }
        step(&mut self.judged, held)
    }
}
