//! `moonbox pack`.

use super::outcome::{Outcome, log_all, print};
use crate::fault::{Fault, Faults};
use crate::pack::{FoundPack, Packs, bundled, write_atomically};
use crate::runtime::Game;
use clap::Args;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Options {
    /// A mod or a game: a folder, or a .lua file
    dir: PathBuf,
    /// The game to load a mod on [default: the one that it requires, or else runner]
    #[arg(long = "for", value_name = "GAME")]
    game: Option<PathBuf>,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

impl Options {
    /// With the pack itself as the game, or as one of the mods.
    fn packs(&self, found: &FoundPack) -> Result<Packs, Fault> {
        let on = |game: &Path| Ok(Packs::new(game).with_mod(&self.dir));
        match &self.game {
            _ if found.is_game() => Ok(Packs::new(&self.dir)),
            Some(game) => on(game),
            None if found.needs.is_empty() => on(Path::new(bundled::DEFAULT_GAME)),
            None => Packs::new(&self.dir).with_implied_game(),
        }
    }
}

/// The packs with a zip in the place of the one that it was made from.
fn with_zip(mut packs: Packs, made_from: &Path, file_name: &str, zip: &[u8]) -> Result<Packs, Faults> {
    if packs.game == made_from {
        return Ok(Packs::from_zip(file_name, zip));
    }
    packs.remove(made_from);
    packs.add(&FoundPack::of_file(file_name, zip.into())?);
    Ok(packs)
}

pub fn run(options: &Options) -> Outcome {
    let dir = &options.dir;
    let found = FoundPack::open(dir, bundled::is_game(dir))?;
    let packs = options.packs(&found)?;
    let game = Game::tried(&packs)?;
    log_all(game.warnings());
    let zipped = game.sources().zipped(game.sources().pack_called(&found.name)?, &game.requirable_scripts())?;
    // What is passed on must load as the folder did.
    Game::tried(&with_zip(packs, dir, &zipped.file_name, &zipped.bytes)?)?;

    let path = options.out.join(&zipped.file_name);
    let path = path.strip_prefix(".").unwrap_or(&path);
    let is_another_file = path.exists() && FoundPack::open(path, false).ok().is_none_or(|old| old.name != found.name);
    if is_another_file || path.canonicalize().is_ok_and(|path| dir.canonicalize().is_ok_and(|dir| dir == path)) {
        let fault =
            Fault::with_a_file(format!("{} is there already, and is not an earlier zip of this pack", path.display()));
        return Err(fault.with_help("move it away, or name another folder with --out".to_owned()).into());
    }
    let written = std::fs::create_dir_all(&options.out).and_then(|()| write_atomically(path, &zipped.bytes));
    written.map_err(|error| Fault::with_a_file(format!("cannot write {}: {error}", path.display())))?;
    let kilobytes = zipped.bytes.len().div_ceil(1000);
    Ok(print(format!("wrote {} ({} files, {kilobytes} kB)", path.display(), zipped.file_count))?)
}
