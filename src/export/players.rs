//! Finds the players that `tools/build-players` has made.

use super::System;
use crate::fault::Fault;
use crate::player::BUILD;
use std::fs;
use std::path::{Path, PathBuf};

/// A player that was built from the same source as this program.
pub struct Player {
    pub folder: PathBuf,
    pub program: Vec<u8>,
}

/// Where to look, in order: beside the program as in a release archive, and in the source that it was built from.
fn folders() -> Vec<PathBuf> {
    if let Some(chosen) = std::env::var_os("MOONBOX_PLAYERS").filter(|path| !path.is_empty()) {
        return vec![chosen.into()];
    }
    let beside = std::env::current_exe().map(|program| program.with_file_name("players"));
    beside.into_iter().chain([Path::new(env!("CARGO_MANIFEST_DIR")).join("target/players")]).collect()
}

pub fn find(system: System) -> Result<Player, Fault> {
    let name = if system == System::Studio { System::Web } else { system }.name();
    let folders = folders();
    let mut fault = Fault::with_a_file(format!("there is no player for {name} in {}", folders[0].display()));
    for folder in folders.iter().map(|folder| folder.join(name)) {
        let Ok(program) = fs::read(folder.join(system.program_name())) else { continue };
        if memchr::memmem::find(&program, BUILD.as_bytes()).is_some() {
            return Ok(Player { folder, program });
        }
        let place = folder.display();
        fault = Fault::with_a_file(format!("the player in {place} is outdated: it is from another build of Moonbox"));
    }
    let help =
        format!("run `tools/build-players {name}` in Moonbox's source, or use a release archive, which has them");
    Err(fault.with_help(help))
}

/// The code of a player. For the system that it runs on, Moonbox is its own.
pub fn program(system: System) -> Result<Vec<u8>, Fault> {
    if System::this_one() != Some(system) {
        return Ok(find(system)?.program);
    }
    let own = std::env::current_exe().and_then(fs::read);
    own.map_err(|error| Fault::with_a_file(format!("cannot read the moonbox program itself: {error}")))
}
