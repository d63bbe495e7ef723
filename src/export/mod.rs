//! Makes a game into one file for its players, or serves it in the studio.

mod game_id;
mod names;
mod players;
mod program;
mod site;
mod studio;
mod system;
mod windows;

pub use program::is_export;
pub use studio::Server;
pub use system::System;

use crate::content::Content;
use crate::fault::{Fault, Faults};
use crate::pack::{Identity, Packs, read_file, write_atomically};
use crate::player::Bundle;
use crate::runtime::Game;
use site::Site;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// No export is larger.
const MOST_BYTES: usize = 1 << 30;

pub struct Exported {
    pub path: PathBuf,
    pub bytes: usize,
    pub warnings: Vec<Fault>,
    pub notes: Vec<String>,
}

/// Writes the export into a folder, which is made if it has to be.
pub fn export(packs: &Packs, system: System, folder: &Path) -> Result<Exported, Faults> {
    let mut game = Game::load(packs, 1)?;
    game.try_drawing()?;
    let sources = game.sources();
    let identity_with = |id| Identity::of_export(id, sources.game_name(), &game.content.game.title);
    let path = folder.join(system.file_name(&names::of_file(sources)));
    check_that_it_may_go(&path, system, &identity_with(sources.game_id()))?;
    let program = players::program(system)?;

    let mut notes = Vec::new();
    let id = game_id::ensure(packs, sources, &mut notes);
    let identity = identity_with(id.as_deref());
    let bytes = with_player(&game, identity, program, system)?;
    write(&path, &bytes, system)
        .map_err(|error| Fault::with_a_file(format!("cannot write {}: {error}", path.display())))?;
    let mut warnings = game.warnings().to_vec();
    warnings
        .extend(warn_of_browser_shortcuts(&game.content).filter(|_| matches!(system, System::Web | System::Studio)));
    Ok(Exported { path, bytes: bytes.len(), warnings, notes })
}

/// A browser keeps Ctrl with W, T and N for itself, whatever the page asks.
fn warn_of_browser_shortcuts(content: &Content) -> Option<Fault> {
    let inputs = &content.game.inputs;
    let of_axes = inputs.axes.iter().flat_map(|axis| &axis.keys);
    let keys: Vec<&str> = inputs.actions.iter().map(|action| &action.keys).chain(of_axes).flatten().copied().collect();
    let letter = ["w", "t", "n"].into_iter().find(|letter| keys.contains(letter))?.to_uppercase();
    let message = format!("the game uses Ctrl and {letter}, and a browser takes Ctrl+{letter} to close or open a tab");
    let fault = Fault::new(message).with_help("bind another key in place of Ctrl".to_owned()).warning();
    keys.iter().any(|key| key.ends_with("_ctrl")).then_some(fault)
}

fn with_player(game: &Game, identity: Identity, mut program: Vec<u8>, system: System) -> Result<Vec<u8>, Fault> {
    let failed = |error: &dyn Display| Fault::new(format!("cannot make the export for {}: {error}", system.name()));
    let (content, sources) = (&game.content, game.sources());
    if system == System::Studio {
        let mut site = Site::of_studio(&content.game.title, content.icon())?;
        site.0.insert(studio::PROJECT.to_owned(), studio::static_project(game, &identity)?);
        return site.zipped().map_err(|error| failed(&error));
    }
    let bundle = Bundle {
        data_folders: names::of_data(&identity),
        release: content.game.release,
        export: sources.as_export(identity),
        packs: sources.packed(&game.requirable_scripts()),
    };
    let bundle = bundle.to_bytes();
    if system == System::Web {
        let site = Site::of_game(&content.game.title, content.icon(), bundle, content.game.release.tools)?;
        return site.zipped().map_err(|error| failed(&error));
    }
    program::prepare(&mut program);
    if system == System::Windows {
        program = windows::dress(program, content.icon()).map_err(|error| failed(&error))?;
    }
    program.extend(bundle);
    Ok(program)
}

/// Only an earlier export of the same game may be replaced.
fn check_that_it_may_go(path: &Path, system: System, identity: &Identity) -> Result<(), Fault> {
    let Ok(old) = path.symlink_metadata() else { return Ok(()) };
    let bytes = read_file(path, MOST_BYTES).ok().filter(|_| old.is_file()).unwrap_or_default();
    let in_zip = |name| site::file_in(&bytes, name, MOST_BYTES).unwrap_or_default();
    let holds_the_game = |bytes: &[u8]| identity.keys().filter_map(|key| Bundle::is_of(bytes, key)).max();
    let is_of_the_game = match system {
        System::Linux | System::Windows => holds_the_game(&bytes),
        System::Web => holds_the_game(&in_zip(site::GAME)),
        System::Studio => studio::is_project_of(&in_zip(studio::PROJECT), identity),
    };
    let what = match is_of_the_game {
        Some(true) => return Ok(()),
        Some(false) => "is the export of another game, or of this one under another `id` or title",
        None => "is not an earlier export",
    };
    let fault = Fault::with_a_file(format!("{} is there already, and {what}", path.display()));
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
