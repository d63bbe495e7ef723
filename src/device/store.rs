//! High scores and settings: one file for each game and set of mods, in the platform's data folder.

use crate::content::keys;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::limits;
use crate::pack::{Sources, decode, read_file, write_atomically};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

const VERSION: i64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Saved {
    version: i64,
    game: String,
    mods: Vec<String>,
    pub high_score: f64,
    /// In percent.
    pub volume: u8,
    pub muted: bool,
    /// The keys that the player has chosen, by action.
    pub keys: BTreeMap<String, Vec<String>>,
}

impl Default for Saved {
    fn default() -> Self {
        let (game, mods, keys) = Default::default();
        Self { version: 0, game, mods, high_score: 0.0, volume: 70, muted: false, keys }
    }
}

#[derive(Default)]
pub struct Store {
    key: u64,
    path: Option<PathBuf>,
    pub saved: Saved,
    /// What the player should be told.
    pub troubles: Vec<Fault>,
}

impl Store {
    pub fn folder() -> Option<PathBuf> {
        let usual = || directories::ProjectDirs::from("", "", "moonbox").map(|dirs| dirs.data_dir().to_owned());
        std::env::var_os("MOONBOX_DATA_DIR").filter(|path| !path.is_empty()).map(PathBuf::from).or_else(usual)
    }

    pub fn open(folder: Option<&Path>, sources: &Sources) -> Self {
        let (game, mods) = Self::owner(sources);
        // A pack's name may be anything, so only its plain letters go into a path, and a hash tells the rest.
        let plain: String = game.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        let key = Self::key(sources);
        let path = folder.map(|folder| folder.join(format!("{plain}-{key:016x}.toml")));
        let mut store =
            Self { key, path, saved: Saved { version: VERSION, game, mods, ..Saved::default() }, troubles: Vec::new() };
        if store.path.as_ref().is_some_and(|path| path.exists()) {
            store.update(|_| {});
        }
        store
    }

    fn owner(sources: &Sources) -> (String, Vec<String>) {
        let mut mods: Vec<String> = sources.mod_names().into_iter().map(str::to_owned).collect();
        mods.sort();
        (sources.pack_name(sources.game_pack()).to_owned(), mods)
    }

    fn key(sources: &Sources) -> u64 {
        let ((game, mods), place) = (Self::owner(sources), sources.nameless_game());
        let names = [&game].into_iter().chain(&mods).map(String::as_bytes);
        names.chain(place.iter().map(|path| path.as_os_str().as_encoded_bytes())).fold(0, Digest::of)
    }

    pub fn is_for(&self, sources: &Sources) -> bool {
        Self::key(sources) == self.key
    }

    /// Makes a change to what is on disk now, so that what another running copy has stored is kept.
    pub fn update(&mut self, change: impl FnOnce(&mut Saved)) {
        let Some(path) = self.path.clone() else { return change(&mut self.saved) };
        let read = lock(&path).and_then(|lock| self.read(&path).map(|found| (lock, found)));
        let before = self.saved.clone();
        change(&mut self.saved);
        let written = read.and_then(|(_lock, found)| match found && self.saved == before {
            true => Ok(()),
            false => write_atomically(&path, toml::to_string(&self.saved).map_err(io::Error::other)?.as_bytes()),
        });
        if let Err(error) = written {
            self.path = None;
            self.troubles.push(
                Fault::new(format!("scores and settings are not being kept: {error}"))
                    .in_file(path.display())
                    .warning(),
            );
        }
    }

    /// Says whether there was a good file.
    fn read(&mut self, path: &Path) -> io::Result<bool> {
        let bytes = match read_file(path, limits::SCRIPT_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
            bytes => bytes?,
        };
        let label = path.display().to_string();
        let text = decode(&bytes, &label);
        let version =
            text.as_ref().ok().and_then(|text| text.parse::<toml::Table>().ok()?.get("version")?.as_integer());
        if let Some(newer) = version.filter(|&version| version > VERSION) {
            return Err(io::Error::other(format!("a newer Moonbox wrote this file, in format version {newer}")));
        }
        match text.and_then(|text| parse(&text, &label)) {
            Ok(saved) => self.saved = Saved { game: self.saved.game.clone(), mods: self.saved.mods.clone(), ..saved },
            Err(fault) => {
                let aside =
                    (1..).map(|number| path.with_extension(format!("damaged-{number}"))).find(|aside| !aside.exists());
                let aside = aside.unwrap_or_default();
                fs::rename(path, &aside)?;
                self.troubles.push(fault.with_note(format!("the file was set aside as {}", aside.display())).warning());
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn lock(path: &Path) -> io::Result<fs::File> {
    path.parent().into_iter().try_for_each(fs::create_dir_all)?;
    let file = fs::File::create(path.with_file_name("lock"))?;
    // A copy that was suspended while it held the lock must not hang this one.
    for _ in 0..400 {
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) => std::thread::sleep(std::time::Duration::from_millis(5)),
            result => return Ok(result.map(|()| file)?),
        }
    }
    Err(io::Error::other("another copy of Moonbox is holding on to them"))
}

fn parse(text: &str, label: &str) -> Result<Saved, Fault> {
    let damaged =
        |cause: &str| Fault::new(format!("the saved scores and settings are damaged: {cause}")).in_file(label);
    let saved: Saved = toml::from_str(text)
        .map_err(|error| damaged(error.message()).at_bytes(text, error.span().unwrap_or_default()))?;
    if saved.version != VERSION || !saved.high_score.is_finite() || saved.volume > 100 {
        return Err(damaged("they need `version = 1`, a finite `high_score` and a `volume` up to 100"));
    }
    for name in saved.keys.values().flatten() {
        let at = text.find(name.as_str()).unwrap_or(0);
        keys::named(name).map_err(|fault| fault.in_file(label).at_bytes(text, at..at + name.len()))?;
    }
    Ok(saved)
}
