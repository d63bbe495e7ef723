//! The game and the mods that a command is given.

use super::outcome::{Failure, log};
use crate::fault::Fault;
use crate::pack::{Packs, bundled};
use crate::runtime::Replay;
use clap::Args;
use std::path::{Path, PathBuf};

#[derive(Args, Clone)]
pub struct PackOptions {
    /// A bundled game (runner, shooter, storm, breakout, cavern, swarm, ember), a folder, a .lua file or a .zip file; a mod brings its game
    pub game: Option<PathBuf>,
    /// A mod to load on top; may be given more than once
    #[arg(long = "mod", value_name = "PACK")]
    pub mods: Vec<PathBuf>,
}

impl PackOptions {
    /// With no game named: the replay's packs, or else the default game.
    pub fn packs(&self, replay: Option<&Replay>) -> Result<Packs, Failure> {
        let mut packs = match (&self.game, replay) {
            (Some(game), _) => Packs::new(game),
            (None, Some(replay)) => replay.packs(),
            (None, None) => Packs::new(bundled::DEFAULT_GAME),
        };
        packs.mods.extend(self.mods.iter().cloned());
        packs = packs.with_implied_game()?;
        packs.check_names().map_err(Failure::Usage)?;
        if bundled::is_game(&packs.game) && packs.game.is_dir() {
            log(format!(
                "note: `{0}` is the bundled game; for the folder of that name, write ./{0}",
                packs.game.display()
            ));
        }
        Ok(packs)
    }

    pub fn require_game(&self) -> Result<(), Failure> {
        if self.game.is_none() {
            return Err(Failure::Usage(Fault::new("name a game, such as `runner` or a folder")));
        }
        Ok(())
    }
}

/// Whether a word is the name of a bundled game, a file or a folder.
pub fn is_game(word: &Path) -> bool {
    Packs::new(word).check_names().is_ok() || bundled::mods().any(|name| word == Path::new(name))
}
