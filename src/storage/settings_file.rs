//! Keeps one game's high scores and settings in step with their file, which other running copies may change too.

use super::file::StoredFile;
use super::folder::Lock;
use super::{Settings, Storage};
use crate::fault::Fault;
use crate::pack::Identity;
use std::io;

pub struct SettingsFile {
    file: StoredFile,
    identity: Identity,
    game_name: String,
    /// What the player sees, whether it has been written or not.
    pub settings: Settings,
    /// What the file held when it was last read or written.
    stored: Settings,
}

impl SettingsFile {
    /// It needs no lock unless the file must change, so a folder that cannot be written still gives its scores.
    pub fn open(storage: &Storage, identity: Identity, game_name: &str) -> Self {
        let stem = identity.key.file_stem(&[]);
        let mut opened = Self {
            file: StoredFile::new(storage, stem, "toml", "scores and settings are not being kept"),
            identity,
            game_name: game_name.to_owned(),
            settings: Settings::default(),
            stored: Settings::default(),
        };
        match storage.parse(&opened.file.name, &Settings::parse) {
            Ok(Some(found)) => opened.take_up(found),
            Ok(None) => {
                if let Some(former) = opened.find_former(&[]) {
                    opened.update(|settings| settings.merge(&Settings::default(), &former));
                }
            }
            // This sets a damaged file aside, or reports why the file cannot be used.
            Err(_) => opened.update(|_| {}),
        }
        opened
    }

    fn find_former(&self, mods: &[String]) -> Option<Settings> {
        let names: Vec<String> = self.identity.keys().map(|key| format!("{}.toml", key.file_stem(mods))).collect();
        self.file.storage.find(&names, &Settings::parse)
    }

    /// Call for each set of mods that is played. Release 0.1 gave each a file of its own, which is taken in once.
    pub fn take_over_set(&mut self, mods: &[String]) {
        if !self.settings.has_score_for(mods)
            && let Some(old) = self.find_former(mods)
        {
            self.update(|settings| settings.take_over_set(mods, &old));
        }
    }

    pub fn is_for(&self, identity: &Identity) -> bool {
        self.identity.key == identity.key
    }

    /// Makes a change to what is on disk now, so that what another running copy has stored is kept. A change that
    /// cannot be written stays in `settings`, and goes out with the next update or [`retry`](Self::retry).
    pub fn update(&mut self, change: impl FnOnce(&mut Settings)) {
        let locked = self.file.lock().and_then(|lock| {
            let has_file = self.refresh(&lock)?;
            Ok((lock, has_file))
        });
        change(&mut self.settings);
        let written = match locked {
            Ok((_lock, true)) if !self.has_unsaved_changes() => Ok(()),
            Ok((lock, _)) => self.write(&lock),
            Err(error) => Err(error),
        };
        self.file.report(written);
    }

    pub fn has_unsaved_changes(&self) -> bool {
        self.settings != self.stored
    }

    /// Writes what could not be written before.
    pub fn retry(&mut self) {
        if self.has_unsaved_changes() {
            self.update(|_| {});
        }
    }

    /// What the player should be told.
    pub fn take_warnings(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.file.warnings)
    }

    fn take_up(&mut self, found: Settings) {
        self.settings.merge(&self.stored, &found);
        self.stored = found;
    }

    /// Takes up what is in the file. Says whether there is a good file.
    fn refresh(&mut self, lock: &Lock) -> io::Result<bool> {
        let Some(found) = self.file.read_or_set_aside(lock, &Settings::parse)? else { return Ok(false) };
        self.take_up(found);
        Ok(true)
    }

    fn write(&mut self, lock: &Lock) -> io::Result<()> {
        let text = self.settings.to_text(&self.game_name).map_err(io::Error::other)?;
        self.file.storage.write(lock, &self.file.name, text.as_bytes())?;
        self.stored = self.settings.clone();
        Ok(())
    }
}
