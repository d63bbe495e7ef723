//! Finds a pack that lies deeper than the folder or zip that was named, as it often does after a download.
//!
//! `src/game.lua` beside `art/hero.png` looks just like a pack in `src` with a picture beside it. So the root moves
//! only on clear evidence, and otherwise both readings work. Hashes depend on the paths of scripts, which is one more
//! reason to leave them as they are.

use super::listing::Listing;
use super::paths::{MANIFEST, below, folded, is_script};
use serde::{Deserialize, Serialize};

/// How many folders deep a pack is looked for.
const DEEPEST: usize = 8;

/// Each folder is a path that ends in `/`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PackFolders {
    /// From what was named to the pack's root, if the two differ.
    pub root: Option<String>,
    /// The folders below the root that hold all scripts, the outermost first. A path may start from any of them.
    pub script_folders: Vec<String>,
}

impl PackFolders {
    /// What else the folded names in a `require` may mean, the likeliest first.
    pub fn other_module_names(&self, names: &[String]) -> Vec<String> {
        let dotted = |folder: &String| folded(&folder.replace('/', "."));
        let mut others = Vec::new();
        for folder in self.script_folders.iter().map(dotted) {
            others.extend(names.iter().map(|name| format!("{folder}{name}")));
        }
        if let Some(root) = self.root.as_ref().map(dotted) {
            others.extend(names.iter().filter_map(|name| name.strip_prefix(&root)).map(str::to_owned));
        }
        others
    }
}

/// The folders that hold all scripts, the outermost first. A manifest at the top settles that the pack is there.
pub fn script_folders(listing: &Listing) -> Vec<String> {
    if listing.paths.iter().any(|path| path.eq_ignore_ascii_case(MANIFEST)) {
        return Vec::new();
    }
    let Some(first) = listing.scripts().next() else { return Vec::new() };
    let folders = first.match_indices('/').take(DEEPEST).map(|(at, _)| &first[..=at]);
    let shared = folders.take_while(|folder| listing.scripts().all(|script| script.starts_with(folder)));
    shared.map(str::to_owned).collect()
}

/// The folder of all scripts that has what only a pack's root has: a manifest, or a game's `mods` folder.
pub fn deeper_root(listing: &Listing, is_game: bool) -> Option<String> {
    if listing.has_mods {
        return None;
    }
    // A `mods` folder with nothing but scripts may be the game's own modules. They run either way.
    let is_of_a_mod = |path: &str| is_game && below(path, "mods/").is_some() && !is_script(path);
    let marks_a_root = |path: &str| path.eq_ignore_ascii_case(MANIFEST) || is_of_a_mod(path);
    let is_root = |folder: &String| listing.paths.iter().filter_map(|path| path.strip_prefix(folder)).any(marks_a_root);
    script_folders(listing).into_iter().find(is_root)
}
