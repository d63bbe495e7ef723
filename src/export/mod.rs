//! Makes a game into one file for its players, or serves it to a browser.

mod names;
mod players;
mod server;
mod site;
mod system;
mod windows;

pub use server::Server;
pub use system::System;

use crate::content::Content;
use crate::fault::{Fault, Faults};
use crate::pack::{Packs, write_atomically};
use crate::player::{Bundle, has_bundle};
use crate::runtime::Game;
use site::Site;
use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub struct Exported {
    pub path: PathBuf,
    pub bytes: usize,
    pub warnings: Vec<Fault>,
}

/// Writes the export into a folder, which is made if it has to be.
pub fn export(packs: &Packs, system: System, folder: &Path) -> Result<Exported, Faults> {
    let mut game = Game::load(packs, 1)?;
    game.try_drawing()?;
    let sources = game.sources();
    let path = folder.join(system.file_name(&names::of_file(sources)));
    check_that_it_may_go(&path)?;

    let id = names::of_data(sources, &game.content.game.title);
    let bundle = Bundle::new(id, game.content.game.release, sources).to_bytes();
    let bytes = with_player(bundle, &game.content, system)?;
    write(&path, &bytes, system)
        .map_err(|error| Fault::with_a_file(format!("cannot write {}: {error}", path.display())))?;
    Ok(Exported { path, bytes: bytes.len(), warnings: game.warnings().to_vec() })
}

fn with_player(bundle: Vec<u8>, content: &Content, system: System) -> Result<Vec<u8>, Fault> {
    let failed = |error: &dyn Display| Fault::new(format!("cannot make the export for {}: {error}", system.name()));
    let program = match system {
        System::Linux => players::program(system)?,
        System::Windows => windows::dress(players::program(system)?, content.icon()).map_err(|error| failed(&error))?,
        System::Web => {
            let site = Site::new(&content.game.title, content.icon(), Some(bundle))?;
            return site.zipped().map_err(|error| failed(&error));
        }
    };
    Ok([program, bundle].concat())
}

/// Only an earlier export may be replaced.
fn check_that_it_may_go(path: &Path) -> Result<(), Fault> {
    let Ok(old) = path.symlink_metadata() else { return Ok(()) };
    if old.is_file() && File::open(path).is_ok_and(|mut file| has_bundle(&mut file) || site::is_export(file)) {
        return Ok(());
    }
    let fault = Fault::with_a_file(format!("{} is there already, and is not an earlier export", path.display()));
    Err(fault.with_help("move it away, or name another folder with --out".to_owned()))
}

fn write(path: &Path, bytes: &[u8], system: System) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    write_atomically(path, bytes)?;
    if system == System::Linux {
        #[cfg(unix)]
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(())
}
