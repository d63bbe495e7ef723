//! The games and mods that the menu offers.

use crate::formats::image::{Picture, load_image};
use crate::pack::{About, FoundPack, Packs, Sources, bundled, mods_in};
use crate::storage::Storage;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// No screen shows a pack's picture larger.
const PICTURE_SIDE: usize = 640;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It is on for this launch alone.
    CommandLine,
    /// In `./mods`.
    CurrentFolder,
    /// In the data folder, or the browser's storage.
    Kept,
    Bundled,
    /// It is on, though it is in none of those places.
    Unknown,
}

pub struct Offer {
    pub found: FoundPack,
    pub origin: Origin,
    pub about: About,
    picture: OnceCell<Option<Arc<Picture>>>,
}

impl Offer {
    fn new(found: FoundPack, origin: Origin) -> Self {
        Self { about: found.about(), found, origin, picture: OnceCell::new() }
    }

    /// `None` also if it cannot be read.
    pub fn picture(&self) -> Option<&Arc<Picture>> {
        let load = || {
            let (name, bytes) = self.found.picture()?;
            let first = load_image(name, &bytes, None).ok()?.frames.into_iter().next()?;
            Some(Arc::new(first.within(PICTURE_SIDE)))
        };
        self.picture.get_or_init(load).as_ref()
    }
}

pub struct Catalog {
    /// What the command line named, or an export holds. Its `--at` and `--set` belong to its game alone.
    pub launched: Packs,
    /// An exported game offers no other, and no examples.
    pub is_exported: bool,
    local_folder: Option<PathBuf>,
    pub storage: Storage,
    pub games: Vec<Offer>,
    /// For the game that they were last looked for.
    pub mods: Vec<Offer>,
    /// The names of that game, and of the packs that come with it.
    always_on: Vec<String>,
}

/// A game loads the packs of its own `mods` folder in any case.
fn is_inside(folder: &Path, game: &Path) -> bool {
    let (Ok(folder), Ok(game)) = (folder.canonicalize(), game.canonicalize()) else { return false };
    folder.parent() == Some(&game)
}

impl Catalog {
    pub fn new(launched: Packs, is_exported: bool, local_folder: Option<PathBuf>, storage: Storage) -> Self {
        Self {
            launched,
            is_exported,
            local_folder,
            storage,
            games: Vec::new(),
            mods: Vec::new(),
            always_on: Vec::new(),
        }
    }

    /// A game without the mods that are chosen in the menu.
    pub fn plain(&self, game: &Path) -> Packs {
        if game == self.launched.game { self.launched.clone() } else { Packs::new(game) }
    }

    /// A game with the mods that were left on. Those that are not here now are passed over.
    pub fn as_last_played(&mut self, game: &Path) -> Packs {
        let mut packs = self.plain(game);
        let names = Sources::read(&packs).map_or(Vec::new(), |sources| self.storage.mods_on(&sources.identity()));
        if !names.is_empty() {
            self.look_for_mods(&packs);
        }
        for offer in names.iter().filter_map(|name| self.mod_named(name)) {
            packs = self.with(&packs, &offer.found);
        }
        packs
    }

    /// The path by which a bundled game is played.
    pub fn path_of_game(&self, name: &str) -> PathBuf {
        if self.launched.game.as_os_str().eq_ignore_ascii_case(name) { self.launched.game.clone() } else { name.into() }
    }

    /// The one that was named at launch is among them, and so is the one that is `playing`.
    pub fn look_for_games(&mut self, playing: &Packs) {
        let own = [&self.launched, playing].into_iter().filter(|packs| !bundled::is_game(&packs.game));
        let mut found: Vec<FoundPack> = own.map(|packs| packs.found(&packs.game)).collect();
        found.dedup_by(|a, b| a.path == b.path);
        found.extend(bundled::games().map(|name| FoundPack::listed(&self.path_of_game(name), true)));
        self.games = found.into_iter().map(|found| Offer::new(found, Origin::Bundled)).collect();
    }

    /// Reads the folders again, so that a mod can be added while the game runs. The player's own come first.
    pub fn look_for_mods(&mut self, playing: &Packs) {
        let plain = self.plain(&playing.game);
        let game_name = plain.found(&plain.game).name;
        let given = if self.is_exported { &[][..] } else { &plain.mods };
        let mut own = plain.clone();
        given.iter().for_each(|path| own.remove(path));
        // A broken mod keeps the game from loading, and the list is needed most then.
        let names = Sources::read(&own).map(|sources| sources.pack_names().map(str::to_owned).collect());
        self.always_on = names.unwrap_or(vec![game_name.clone()]);

        let local = self.local_folder.as_deref().filter(|folder| !is_inside(folder, &plain.game));
        let examples = if self.is_exported { Vec::new() } else { bundled::mods_for(&game_name) };
        let mut all = Vec::new();
        all.extend(given.iter().map(|path| (plain.found(path), Origin::CommandLine)));
        all.extend(local.into_iter().flat_map(mods_in).map(|found| (found, Origin::CurrentFolder)));
        all.extend(self.storage.kept_mods().into_iter().map(|found| (found, Origin::Kept)));
        all.extend(examples.into_iter().map(|name| (FoundPack::listed(Path::new(name), false), Origin::Bundled)));
        // A mod that is on can always be switched off, even if its file has gone.
        let is_listed = |path: &PathBuf| own.mods.contains(path) || all.iter().any(|(found, _)| found.path == *path);
        let unlisted: Vec<FoundPack> =
            playing.mods.iter().filter(|path| !is_listed(path)).map(|path| playing.found(path)).collect();
        all.extend(unlisted.into_iter().map(|found| (found, Origin::Unknown)));

        let is_on = |found: &FoundPack| playing.mods.contains(&found.path);
        let mut names: Vec<String> = all.iter().map(|(found, _)| found.name.clone()).collect();
        // A mod that needs one for another game is for that game too.
        for _ in 0..all.len() {
            let is_there = |name: &String| self.always_on.contains(name) || names.contains(name);
            all.retain(|(found, origin)| {
                is_on(found) || *origin == Origin::CommandLine || found.needs.iter().all(is_there)
            });
            if std::mem::replace(&mut names, all.iter().map(|(found, _)| found.name.clone()).collect()).len()
                == all.len()
            {
                break;
            }
        }
        self.mods.clear();
        // Two packs of one name cannot be loaded together, so only one is offered.
        for (found, origin) in all {
            match self.mods.iter().position(|offer| offer.found.name == found.name) {
                None => self.mods.push(Offer::new(found, origin)),
                Some(first) if is_on(&found) => self.mods[first] = Offer::new(found, origin),
                Some(_) => {}
            }
        }
    }

    pub fn mod_named(&self, name: &str) -> Option<&Offer> {
        self.mods.iter().find(|offer| offer.found.name == name)
    }

    pub fn mod_at(&self, path: &Path) -> Option<&Offer> {
        self.mods.iter().find(|offer| offer.found.path == path)
    }

    /// Whether a name is that of the game, or of a pack that comes with it.
    pub fn is_always_on(&self, name: &str) -> bool {
        self.always_on.iter().any(|known| known == name)
    }

    /// The first name that a mod needs, and that is neither the game nor one of its mods.
    pub fn lacking_for<'a>(&self, found: &'a FoundPack) -> Option<&'a String> {
        found.needs.iter().find(|name| !self.is_always_on(name) && self.mod_named(name).is_none())
    }

    /// The mods that are on, and were not named at launch.
    pub fn chosen<'a>(&'a self, playing: &'a Packs) -> impl Iterator<Item = &'a Offer> {
        playing.mods.iter().filter_map(|path| self.mod_at(path)).filter(|offer| offer.origin != Origin::CommandLine)
    }

    /// With a mod in the place of any other of its name, and with those that it needs.
    pub fn with(&self, packs: &Packs, found: &FoundPack) -> Packs {
        let mut packs = packs.clone();
        if let Some(namesake) = self.mod_named(&found.name).filter(|offer| offer.found.path != found.path) {
            packs.remove(&namesake.found.path);
        }
        let mut added = vec![found.name.clone()];
        let mut waiting = vec![found];
        while let Some(found) = waiting.pop() {
            if !packs.mods.contains(&found.path) || added.len() == 1 && found.is_in_memory() {
                packs.add(found);
            }
            for offer in found.needs.iter().filter_map(|name| self.mod_named(name)) {
                if !added.contains(&offer.found.name) {
                    added.push(offer.found.name.clone());
                    waiting.push(&offer.found);
                }
            }
        }
        packs
    }

    /// Without a mod, and without those that need it.
    pub fn without(&self, packs: &Packs, found: &FoundPack) -> Packs {
        let mut packs = packs.clone();
        let mut waiting = vec![found];
        while let Some(found) = waiting.pop() {
            packs.remove(&found.path);
            let others = self.mods.iter().map(|offer| &offer.found);
            waiting
                .extend(others.filter(|other| packs.mods.contains(&other.path) && other.needs.contains(&found.name)));
        }
        packs
    }
}
