//! Switches mods on and off, takes those that are dropped on the window, and says in a player's words why one fails.

use super::{App, Mode};
use crate::fault::{Fault, Faults, shorten};
use crate::limits;
use crate::pack::{FoundPack, Packs, Setup, bundled, has_extension, read_file};
use crate::runtime::Game;
use crate::screens::ui::{DIM, GOOD, Line, TEXT};
use crate::screens::{Choice, Origin};
use std::path::{Path, PathBuf};

const LONGEST_CAUSE: usize = 240;

/// The name and the bytes of the file that a mod is kept as.
type ModFile = (String, Vec<u8>);

/// `--scene` and the like may name something of a mod that is going.
fn try_out(packs: &Packs) -> Result<Game, Faults> {
    Game::tried(&Packs { setup: Setup::default(), ..packs.clone() })
}

/// For whoever made the mod.
fn cause(fault: &Fault) -> Line {
    let file = fault.file().and_then(|file| file.rsplit(['/', '\\']).next());
    let place = file.zip(fault.line()).map_or(String::new(), |(file, line)| format!("{file}, line {line}: "));
    Line::new(shorten(&format!("{place}{}", fault.message()), LONGEST_CAUSE), DIM)
}

/// A zip is kept as it came, and so is a script that needs no other file. Anything else is packed.
fn file_to_keep(found: &FoundPack, game: &Game) -> Result<ModFile, Fault> {
    let path = &found.path;
    let zipped = || game.sources().zipped(game.sources().pack_called(&found.name)?, &game.requirable_scripts());
    if path.is_dir() || !has_extension(path, "zip") && zipped()?.file_count > 1 {
        return zipped().map(|zipped| (zipped.file_name, zipped.bytes));
    }
    let bytes = read_file(path, limits::PACK_BYTES).map_err(|error| Fault::with_a_file(error.to_string()))?;
    Ok((path.file_name().unwrap_or_default().to_string_lossy().into_owned(), bytes.to_vec()))
}

impl App {
    /// Takes a file or folder that was dropped on the window. A mod is tried, kept and switched on, and a game is played.
    pub fn drop_file(&mut self, path: &Path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match FoundPack::open(path, false) {
            Ok(found) if found.is_game() && !self.stage.catalog.is_exported => {
                let packs = self.stage.catalog.as_last_played(path);
                match try_out(&packs) {
                    Ok(_) => self.begin_with_page_closed(packs),
                    Err(faults) => self.refuse(format!("“{}” does not load.", found.title()), Some(&faults)),
                }
            }
            found => self.take_dropped(&name, found, file_to_keep),
        }
    }

    pub(super) fn take_dropped(
        &mut self,
        file_name: &str,
        found: Result<FoundPack, Fault>,
        file: impl FnOnce(&FoundPack, &Game) -> Result<ModFile, Fault>,
    ) {
        let found = match found {
            _ if !self.stage.config.allowed().mods => return self.refuse("This game takes no mods.".to_owned(), None),
            Err(fault) => return self.refuse(format!("“{file_name}” cannot be opened as a mod."), Some(&fault.into())),
            Ok(found) if !found.may_have_scripts() => return self.refuse(format!("“{file_name}” holds no mod."), None),
            Ok(found) if found.is_game() => {
                return self.refuse(format!("“{}” is a game, and no mod.", found.title()), None);
            }
            Ok(found) => found,
        };
        let playing = self.packs_for(&found);
        if let Some(game) = self.try_adding(&playing, &found) {
            let kept = self.keep(&found, || file(&found, &game));
            let packs = self.stage.catalog.with(&playing, &kept);
            self.begin_with_page_closed(packs);
            self.remember_mods();
            self.stage.notices.add(format!("“{}” is on", kept.title()), GOOD);
        }
        self.look_around();
    }

    /// The refusal of another file of the same drop stays up.
    fn begin_with_page_closed(&mut self, packs: Packs) {
        self.begin(packs);
        if !(self.mode() == Mode::Menu && self.menu.has_refusal()) {
            self.modes.close_page();
        }
    }

    /// Those that are playing, or else the bundled game that a mod is for. The catalog then has their mods.
    fn packs_for(&mut self, found: &FoundPack) -> Packs {
        let catalog = &mut self.stage.catalog;
        let playing = self.stage.session.packs();
        catalog.look_for_mods(playing);
        let is_bundled = |name: &&String| !catalog.is_exported && bundled::games().any(|game| game == *name);
        let Some(other) = found.needs.iter().find(is_bundled).filter(|name| !catalog.is_always_on(name)) else {
            return playing.clone();
        };
        let packs = catalog.as_last_played(&catalog.path_of_game(other));
        catalog.look_for_mods(&packs);
        packs
    }

    /// Gives the game with the mod, or else tells the player why not.
    fn try_adding(&mut self, playing: &Packs, found: &FoundPack) -> Option<Game> {
        let catalog = &self.stage.catalog;
        let title = found.title();
        if let Some(name) = catalog.lacking_for(found) {
            self.refuse(format!("“{title}” needs “{name}”, which is neither this game nor one of its mods."), None);
            return None;
        }
        let packs = catalog.with(playing, found);
        let faults = match try_out(&packs) {
            Ok(game) => return Some(game),
            Err(faults) => faults,
        };
        let works_alone = try_out(&catalog.with(&catalog.plain(&packs.game), found)).is_ok();
        let is_in_the_way = |other: &&FoundPack| {
            let others = catalog.without(&packs, other);
            works_alone && others.mods.contains(&found.path) && try_out(&others).is_ok()
        };
        let reason = match catalog.chosen(playing).map(|offer| &offer.found).find(is_in_the_way) {
            Some(other) => {
                format!("“{title}” and “{}” cannot be on together. Switch that one off first.", other.title())
            }
            None => format!("“{title}” does not work with this game, which stays as it was."),
        };
        self.refuse(reason, Some(&faults));
        None
    }

    /// Gives the copy that is kept, or else the mod itself.
    fn keep(&mut self, found: &FoundPack, file: impl FnOnce() -> Result<ModFile, Fault>) -> FoundPack {
        let catalog = &self.stage.catalog;
        let namesake = catalog.mod_named(&found.name);
        let is_the_same = |other: &Path| {
            other.canonicalize().is_ok_and(|other| found.path.canonicalize().is_ok_and(|own| own == other))
        };
        if let Some(offer) = namesake.filter(|offer| {
            offer.origin != Origin::CommandLine && !found.is_in_memory() && is_the_same(&offer.found.path)
        }) {
            return offer.found.clone();
        }
        let older = namesake.filter(|offer| offer.origin == Origin::Kept).map(|offer| &offer.found);
        let stored = file().map_err(|fault| fault.message().to_owned());
        let stored = stored.and_then(|(name, bytes)| {
            catalog.storage.keep_mod(&name, &bytes, older).map_err(|error| error.to_string())
        });
        stored.unwrap_or_else(|why| {
            self.stage.warn(&Fault::new(format!("“{}” is on only until you leave: {why}", found.title())).warning());
            found.clone()
        })
    }

    fn refuse(&mut self, reason: String, faults: Option<&Faults>) {
        self.stage.log(&reason);
        faults.inspect(|faults| self.stage.log(faults));
        if !self.stage.config.is_unattended {
            let lines = [Line::new(reason, TEXT)].into_iter().chain(faults.map(|faults| cause(&faults.0[0])));
            self.menu.tell_refusal(lines.collect(), self.mode() == Mode::Menu);
            self.modes.enter(Mode::Menu);
        }
    }

    /// Stores which are on. The names of mods that are not here now stay, for when they are.
    fn remember_mods(&mut self) {
        let stage = &mut self.stage;
        stage.catalog.look_for_mods(stage.session.packs());
        if stage.session.game().is_none() {
            return;
        }
        let chosen: Vec<String> =
            stage.catalog.chosen(stage.session.packs()).map(|offer| offer.found.name.clone()).collect();
        let offers = stage.catalog.mods.iter().filter(|offer| offer.origin != Origin::CommandLine);
        let offered: Vec<String> = offers.map(|offer| offer.found.name.clone()).collect();
        stage.change_settings(|settings| {
            settings.mods_on.retain(|name| !offered.contains(name));
            settings.mods_on.extend(chosen);
        });
    }

    /// The menu stays open, for the next.
    pub(super) fn switch_mod(&mut self, path: &Path) {
        let Some(found) = self.stage.catalog.mod_at(path).map(|offer| offer.found.clone()) else { return };
        let playing = self.stage.session.packs().clone();
        if playing.mods.contains(&found.path) {
            self.begin(self.stage.catalog.without(&playing, &found));
        } else if self.stage.session.game().is_none() || self.try_adding(&playing, &found).is_some() {
            self.begin(self.stage.catalog.with(&playing, &found));
        }
        self.remember_mods();
    }

    pub(super) fn remove_mod(&mut self, path: &Path) {
        let Some(found) = self.stage.catalog.mod_at(path).map(|offer| offer.found.clone()) else { return };
        if self.stage.session.packs().mods.contains(&found.path) {
            self.switch_mod(path);
        }
        match self.stage.catalog.storage.remove_mod(&found) {
            Ok(()) => self.stage.notices.add(format!("“{}” is removed", found.title()), TEXT),
            Err(error) => self.stage.warn(&Fault::new(format!("cannot remove “{}”: {error}", found.title())).warning()),
        }
        self.look_around();
    }

    pub(super) fn open_mods_folder(&mut self) {
        let Some(folder) = self.stage.catalog.storage.mods_folder() else { return };
        if let Err(error) = self.stage.open_folder(&folder) {
            self.stage.warn(&Fault::new(format!("cannot open {}: {error}", folder.display())).warning());
        }
    }

    /// Call when a game has begun with the mods that were left on. One that no longer loads must not cost the game.
    pub(super) fn leave_out_broken_mods(&mut self) {
        let stage = &self.stage;
        let playing = stage.session.packs();
        let chosen: Vec<FoundPack> = stage.catalog.chosen(playing).map(|offer| offer.found.clone()).collect();
        let mut packs = stage.catalog.plain(&playing.game);
        if stage.session.game().is_some() || chosen.is_empty() || try_out(&packs).is_err() || try_out(playing).is_ok() {
            return;
        }
        for found in chosen {
            if self.try_adding(&packs, &found).is_some() {
                packs = self.stage.catalog.with(&packs, &found);
            }
        }
        self.begin(packs);
        self.remember_mods();
    }

    /// Offers a way out of an error that a mod from the menu may have caused. Call once a frame.
    pub(super) fn follow_failure(&mut self) {
        let session = &self.stage.session;
        let is_halted = session.is_halted();
        if std::mem::replace(&mut self.was_halted, is_halted) == is_halted {
            return;
        }
        let (Some(game), Some(faults), true) = (session.game(), session.faults(), is_halted) else {
            if self.mode() == Mode::Menu && self.menu.forget_failure() {
                self.modes.close_page();
            }
            return;
        };
        let fault = &faults.0[0];
        let files = || fault.file().into_iter().chain(fault.frames().iter().map(|frame| frame.line.file.as_str()));
        let chosen: Vec<&FoundPack> = self.stage.catalog.chosen(session.packs()).map(|offer| &offer.found).collect();
        let script = fault.file().and_then(|file| game.sources().script_labelled(file));
        // An error in a file that can be edited is its designer's to mend.
        let is_being_designed = script.is_some_and(|script| game.sources().scripts[script].file.is_some());
        let (suspects, reason, way_out) = match chosen.iter().find(|found| files().any(|file| found.has_file(file))) {
            _ if self.designer.is_open || self.stage.config.is_unattended => return,
            Some(found) => (vec![*found], format!("“{}” has run into an error.", found.title()), "Go on without it"),
            None if chosen.is_empty() || is_being_designed => return,
            None => {
                (chosen, "The game has run into an error, perhaps because of a mod.".to_owned(), "Go on without mods")
            }
        };
        let choice = Choice::GoOnWithout(suspects.iter().map(|found| found.path.clone()).collect());
        self.menu.tell_failure(
            vec![Line::new(reason, TEXT), cause(fault)],
            (way_out, choice),
            self.mode() == Mode::Menu,
        );
        self.modes.enter(Mode::Menu);
    }

    pub(super) fn go_on_without(&mut self, paths: &[PathBuf]) {
        let catalog = &self.stage.catalog;
        let offers = paths.iter().filter_map(|path| catalog.mod_at(path));
        let packs =
            offers.fold(self.stage.session.packs().clone(), |packs, offer| catalog.without(&packs, &offer.found));
        if self.stage.resume_interrupted(&packs) {
            self.designer = Default::default();
            self.modes.enter(Mode::Playing);
            self.modes.enter(Mode::Away);
        } else {
            self.begin(packs);
            self.modes.close_page();
        }
        self.remember_mods();
    }
}
