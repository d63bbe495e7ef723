//! Finds the game, and the other mods, for a mod that is named in the place of a game.

use super::mods::children;
use super::paths::{MANIFEST, file_stem, parent};
use super::{FoundPack, Packs, bundled};
use crate::fault::Fault;
use std::path::{Path, PathBuf};

/// The pack of this name: the game whose `mods` folder holds the mod, a bundled one, or one beside the mod or in the
/// current folder.
fn find(name: &str, beside: &Path) -> Option<FoundPack> {
    let is_it = |found: &FoundPack| found.name == name;
    let folder = parent(beside);
    let is_in_a_game = folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("mods"));
    let around =
        is_in_a_game.then(|| parent(folder)).filter(|game| game.join(MANIFEST).exists() || game.ends_with(name));
    let bundled = || {
        let is_game = bundled::games().any(|game| game == name);
        (is_game || bundled::mods().any(|example| example == name)).then(|| FoundPack::listed(Path::new(name), is_game))
    };
    // Opening a folder lists all that is in it, so only the likely ones are opened.
    let is_likely = |path: &PathBuf| file_stem(path).starts_with(name) || path.join(MANIFEST).exists();
    let neighbours = [folder, Path::new(".")].into_iter().flat_map(children).filter(is_likely);
    let mut neighbours = neighbours.filter_map(|path| FoundPack::open(&path, false).ok());
    let around = around.and_then(|game| FoundPack::open(game, true).ok()).filter(is_it);
    around.or_else(bundled).or_else(|| neighbours.find(is_it))
}

impl Packs {
    /// If the game is really a mod that requires one, that game with the mod and all else that it requires.
    pub(crate) fn with_implied_game(mut self) -> Result<Self, Fault> {
        let is_a_bundled_game = bundled::is_game(&self.game) && !self.game.is_file();
        if is_a_bundled_game || self.in_memory.contains_key(&self.game) {
            return Ok(self);
        }
        let named = FoundPack::listed(&self.game, false);
        if named.needs.is_empty() || named.is_game() {
            return Ok(self);
        }
        let given: Vec<FoundPack> = self.mods.iter().map(|path| FoundPack::listed(path, false)).collect();
        let mut needed = vec![named];
        let mut missing = None;
        let mut next = 0;
        while let Some(FoundPack { needs, path, .. }) = needed.get(next).cloned() {
            for name in needs {
                if needed.iter().all(|known| known.name != name) {
                    let found = given.iter().find(|given| given.name == name).cloned().or_else(|| find(&name, &path));
                    missing = missing.or(found.is_none().then_some(name));
                    needed.extend(found);
                }
            }
            next += 1;
        }
        let Some(game) = needed.iter().position(FoundPack::is_game) else {
            let Some(name) = missing else { return Ok(self) };
            let label = self.game.display();
            let fault =
                Fault::with_a_file(format!("{label} is a mod for `{name}`, which is neither bundled nor beside it"));
            return Err(fault.with_help(format!("name the game first: moonbox play GAME --mod {label}")));
        };
        self.game = needed.remove(game).path;
        self.mods.splice(..0, needed.into_iter().map(|found| found.path));
        Ok(self)
    }
}
