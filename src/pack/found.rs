//! The mods that lie in a folder, for the menu to offer. None of their scripts is run.

use super::bundled;
use super::mods::children;
use super::open::Pack;
use super::paths::{file_stem, has_extension, is_leftover, is_script};
use std::path::{Path, PathBuf};

pub struct FoundMod {
    pub path: PathBuf,
    /// As another pack would require it.
    pub name: String,
    /// The game and the mods that it says it needs.
    pub needs: Vec<String>,
}

/// In the order of their file names. A pack that cannot be opened is listed too: switching it on says what is wrong.
pub fn mods_in(folder: &Path) -> Vec<FoundMod> {
    let mut found = Vec::new();
    for path in children(folder) {
        let is_pack = path.is_dir() || is_script(&path) || has_extension(&path, "zip");
        if !is_pack || is_leftover(&file_stem(&path)) {
            continue;
        }
        match Pack::open(&path, false) {
            // A folder may hold only the pictures of a mod that is one script.
            Ok(pack) if pack.scripts.is_empty() => {}
            Ok(pack) => found.push(FoundMod { path, needs: needs_of(&pack), name: pack.manifest.name }),
            Err(_) => found.push(FoundMod { name: file_stem(&path), needs: Vec::new(), path }),
        }
    }
    found
}

fn needs_of(pack: &Pack) -> Vec<String> {
    let mut needs: Vec<String> = pack.manifest.required_names().map(str::to_owned).collect();
    if let [only_script] = &pack.scripts[..]
        && let Ok((_, _, text)) = pack.read_text(only_script)
    {
        needs.extend(bundled::game_meant_by(&text).map(str::to_owned));
    }
    needs
}
