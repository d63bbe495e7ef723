//! The games and mods that the menu offers, and which mods each game was last played with.

use crate::pack::{FoundMod, Packs, bundled, mods_in};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A mod that can be switched on or off.
pub struct OfferedMod {
    pub name: String,
    /// Where it is from, in a word or two.
    pub origin: &'static str,
    pub is_on: bool,
    /// What is played once it has been switched.
    pub switched: Packs,
}

/// A folder in which the user keeps mods.
#[derive(Clone)]
pub struct ModFolder {
    pub path: PathBuf,
    /// As the menu calls it.
    pub label: &'static str,
}

pub struct Catalog {
    /// What the command line named. Its `--at` and `--set` belong to its game alone.
    launched: Packs,
    /// By game.
    mods_last_on: BTreeMap<PathBuf, Vec<PathBuf>>,
    folders: Vec<ModFolder>,
    /// Each with the label of its folder.
    found: Vec<(FoundMod, &'static str)>,
}

/// A pack's file or folder name, without `.lua` or `.zip`.
pub fn short_name(path: &Path) -> String {
    let is_file = path.extension().is_some_and(|end| ["lua", "zip"].iter().any(|kind| end.eq_ignore_ascii_case(kind)));
    let name = if is_file { path.file_stem() } else { path.file_name() };
    name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// A game loads the packs of its own `mods` folder in any case.
fn is_inside(folder: &Path, game: &Path) -> bool {
    let (Ok(folder), Ok(game)) = (folder.canonicalize(), game.canonicalize()) else { return false };
    folder.parent() == Some(&game)
}

impl Catalog {
    pub fn new(launched: Packs, folders: Vec<ModFolder>) -> Self {
        Self { launched, mods_last_on: BTreeMap::new(), folders, found: Vec::new() }
    }

    /// Reads the folders again, so that a mod can be added while the game runs.
    pub fn look_for_mods(&mut self, game: &Path) {
        self.found.clear();
        for folder in self.folders.iter().filter(|folder| !is_inside(&folder.path, game)) {
            self.found.extend(mods_in(&folder.path).into_iter().map(|found| (found, folder.label)));
        }
    }

    /// Notes which mods a game has on, for when it is chosen again.
    pub fn remember(&mut self, packs: &Packs) {
        self.mods_last_on.insert(packs.game.clone(), packs.mods.clone());
    }

    /// Every game, as it would be played now. The one that was named at launch is among them.
    pub fn games(&self) -> Vec<Packs> {
        let launched = &self.launched.game;
        let mut games = Vec::new();
        if !bundled::is_game(launched) {
            games.push(self.packs_of(launched));
        }
        for name in bundled::games() {
            let is_launched = launched.as_os_str().eq_ignore_ascii_case(name);
            games.push(self.packs_of(if is_launched { launched } else { Path::new(name) }));
        }
        games
    }

    fn packs_of(&self, game: &Path) -> Packs {
        let mut packs = if game == self.launched.game { self.launched.clone() } else { Packs::new(game) };
        if let Some(mods) = self.mods_last_on.get(game) {
            packs.mods = mods.clone();
        }
        packs
    }

    /// The user's own mods, and then the examples. `game_name` is the name of the game's pack.
    pub fn mods(&self, playing: &Packs, game_name: &str) -> Vec<OfferedMod> {
        let mut offered = Vec::new();
        for (path, origin) in self.mod_paths(playing, game_name) {
            let is_on = playing.mods.contains(&path);
            let mut switched = Packs { mods: playing.mods.clone(), ..self.packs_of(&playing.game) };
            if is_on {
                switched.mods.retain(|other| *other != path);
            } else {
                switched.mods.push(path.clone());
            }
            offered.push(OfferedMod { name: short_name(&path), origin, is_on, switched });
        }
        offered
    }

    fn mod_paths(&self, playing: &Packs, game_name: &str) -> Vec<(PathBuf, &'static str)> {
        let examples = bundled::mods_for(game_name);
        let mut paths = Vec::new();
        if playing.game == self.launched.game {
            paths.extend(self.launched.mods.iter().map(|path| (path.clone(), "command line")));
        }

        let can_be_loaded = |name: &String| {
            let is_a_mod = self.found.iter().any(|(found, _)| found.name == *name)
                || playing.mods.iter().any(|path| short_name(path) == *name);
            name == game_name || examples.contains(&name.as_str()) || is_a_mod
        };
        let fitting = self.found.iter().filter(|(found, _)| found.needs.iter().all(can_be_loaded));
        let own = fitting.map(|(found, origin)| (found.path.clone(), *origin));
        // Two packs of one name cannot be loaded together, so only the first is offered.
        for (path, origin) in own.chain(examples.iter().map(|name| (name.into(), "example"))) {
            if !paths.iter().any(|(listed, _)| short_name(listed).eq_ignore_ascii_case(&short_name(&path))) {
                paths.push((path, origin));
            }
        }

        // A mod that is on can always be switched off, even if its file has gone.
        for path in &playing.mods {
            if !paths.iter().any(|(listed, _)| listed == path) {
                paths.push((path.clone(), ""));
            }
        }
        paths
    }
}
