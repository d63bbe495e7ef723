//! The file that holds `world.saved` for one game with one set of mods.
//!
//! It is only ever replaced whole, and nothing is merged. A version that this copy has not begun from is first kept
//! beside the file.

use super::Storage;
use super::file::{Parse, StoredFile, Unusable};
use super::folder::Lock;
use super::progress_format::Progress;
use crate::content::saved::SavedData;
use crate::fault::Fault;
use crate::pack::{GameKey, Identity};
use crate::system::random_number;
use serde::{Deserialize, Serialize};
use std::io;

/// A version that was kept beside the file.
pub struct OtherProgress {
    pub file_name: String,
    /// The fields in which it differs from the progress that is being played, with its values.
    pub differences: String,
}

/// The small file that says which of a game's files of progress was written last.
#[derive(Serialize, Deserialize)]
struct Latest {
    version: i64,
    file: String,
}

pub struct ProgressFile {
    file: StoredFile,
    identity: Identity,
    mods: Vec<String>,
    game_name: String,
    /// What the file held when a run last began from it, or this copy last wrote it.
    known: Option<Progress>,
    unwritten: Option<SavedData>,
    writer: String,
}

fn file_name(key: &GameKey, mods: &[String]) -> String {
    format!("{}.saved.json", key.file_stem(mods))
}

fn latest_name(key: &GameKey) -> String {
    format!("{}.latest", key.file_stem(&[]))
}

fn new_writer() -> String {
    format!("{:016x}", random_number())
}

/// For a file that no run is about to begin from, and that may therefore be of any size.
fn parse_any(text: &str, label: &str) -> Result<Progress, Unusable> {
    Progress::parse(text, label, &SavedData::new())
}

/// The name of the game's file that was written last. It is only a hint, so one that is damaged counts as none.
fn read_latest(storage: &Storage, key: &GameKey) -> Option<String> {
    let bytes = storage.read(&latest_name(key)).ok()??;
    let latest: Latest = serde_json::from_slice(&bytes).ok()?;
    Some(latest.file).filter(|name| !name.contains(['/', '\\']))
}

impl ProgressFile {
    /// `mods` must be sorted.
    pub fn new(storage: &Storage, identity: Identity, mods: Vec<String>, game_name: &str) -> Self {
        let stem = format!("{}.saved", identity.key.file_stem(&mods));
        Self {
            file: StoredFile::new(storage, stem, "json", "progress is not being kept"),
            identity,
            mods,
            game_name: game_name.to_owned(),
            known: None,
            unwritten: None,
            writer: new_writer(),
        }
    }

    pub fn is_for(&self, identity: &Identity, mods: &[String]) -> bool {
        self.identity.key == identity.key && self.mods == mods
    }

    /// What a new run begins with. Reading needs no lock, so a folder that cannot be written still gives its progress.
    pub fn load(&mut self, defaults: &SavedData) -> SavedData {
        self.write();
        if let Some(unwritten) = &self.unwritten {
            return unwritten.clone();
        }
        let parse = |text: &str, label: &str| Progress::parse(text, label, defaults);
        let found = match self.file.storage.parse(&self.file.name, &parse) {
            Ok(None) => {
                self.known = None;
                let inherited = self.inherit(&parse);
                if let Some(saved) = &inherited {
                    self.store(saved.clone());
                }
                return inherited.unwrap_or_default();
            }
            Ok(found) => found,
            Err(_) => {
                let attempt = self.file.lock().and_then(|lock| self.file.read_or_set_aside(&lock, &parse));
                attempt.unwrap_or_else(|error| {
                    self.file.report(Err(error));
                    None
                })
            }
        };
        if found != self.known {
            if self.others().iter().any(|(_, other)| other.writer == self.writer) {
                self.tell_of_other();
            }
            self.writer = new_writer();
            self.known = found;
        }
        self.known.clone().unwrap_or_default().saved
    }

    /// For a set of mods that has no file: what it had under a former name, or else the game's latest.
    fn inherit(&self, parse: Parse<Progress>) -> Option<SavedData> {
        let storage = &self.file.storage;
        // Somebody has deleted the file, and wants to start afresh.
        if read_latest(storage, &self.identity.key).as_ref() == Some(&self.file.name) {
            return None;
        }
        let of_this_set = self.identity.keys().map(|key| file_name(key, &self.mods));
        let mut names: Vec<String> = of_this_set.collect();
        for key in self.identity.keys() {
            names.extend(storage.with_former().find_map(|storage| read_latest(&storage, key)));
            names.push(file_name(key, &[]));
        }
        Some(storage.find(&names, parse)?.saved)
    }

    /// What cannot be written now is kept for [`write`](Self::write).
    pub fn store(&mut self, saved: SavedData) {
        self.unwritten = Some(saved);
        self.write();
    }

    /// Writes what has not been written yet.
    pub fn write(&mut self) {
        let Some(saved) = self.unwritten.clone() else { return };
        let written = self.file.lock().and_then(|lock| self.replace(&lock, saved));
        self.file.report(written);
    }

    fn replace(&mut self, lock: &Lock, saved: SavedData) -> io::Result<()> {
        let found = self.file.read_or_set_aside(lock, &parse_any)?;
        if let Some(theirs) = found.filter(|found| Some(found) != self.known.as_ref()) {
            self.keep_beside(lock, theirs)?;
        }
        let progress = Progress { saved, writer: self.writer.clone() };
        self.file.storage.write(lock, &self.file.name, &progress.clone().into_bytes(&self.game_name)?)?;
        self.known = Some(progress);
        self.unwritten = None;
        self.mark_as_latest(lock)
    }

    fn mark_as_latest(&self, lock: &Lock) -> io::Result<()> {
        let StoredFile { storage, name, .. } = &self.file;
        if read_latest(storage, &self.identity.key).as_ref() == Some(name) {
            return Ok(());
        }
        let latest = serde_json::to_vec(&Latest { version: 1, file: name.clone() })?;
        storage.write(lock, &latest_name(&self.identity.key), &latest)
    }

    fn prefix_of_others(&self) -> String {
        format!("{}.other-", self.file.stem)
    }

    /// The versions beside the file, each with its name, in the order of their numbers.
    fn others(&self) -> Vec<(String, Progress)> {
        let storage = &self.file.storage;
        let prefix = self.prefix_of_others();
        let mut names = storage.names();
        names.retain(|name| name.starts_with(&prefix));
        names.sort_by_key(|name| (name.len(), name.clone()));
        let with_progress = |name: String| {
            let progress = storage.parse(&name, &parse_any).ok()??;
            Some((name, progress))
        };
        names.into_iter().filter_map(with_progress).collect()
    }

    /// Two copies may write by turns for hours, so a version takes the place of the one that it has followed on.
    fn keep_beside(&mut self, lock: &Lock, theirs: Progress) -> io::Result<()> {
        let is_earlier = |other: &Progress| other.writer == theirs.writer && !theirs.writer.is_empty();
        let earlier = self.others().into_iter().find(|(_, other)| is_earlier(other));
        let name = match earlier {
            Some((name, _)) => name,
            None => {
                self.tell_of_other();
                self.file.storage.free_name(lock, &self.prefix_of_others())
            }
        };
        self.file.storage.write(lock, &name, &theirs.into_bytes(&self.game_name)?)
    }

    fn tell_of_other(&mut self) {
        let message = "another copy of the game has stored progress too; both are kept, and the menu has the other";
        let label = self.file.storage.label(&self.file.name);
        self.file.warnings.push(Fault::with_a_file(message).in_file(label).warning());
    }

    pub fn other_versions(&self) -> Vec<OtherProgress> {
        let own = self.unwritten.as_ref().or(self.known.as_ref().map(|known| &known.saved));
        let describe = |(file_name, other): (String, Progress)| {
            let differing =
                other.saved.iter().filter(|&(name, value)| own.and_then(|own| own.get(name)) != Some(value));
            let fields: Vec<String> = differing.map(|(name, value)| format!("{name} {value}")).collect();
            OtherProgress { file_name, differences: fields.join(", ") }
        };
        self.others().into_iter().map(describe).collect()
    }

    /// Puts one of the [`other_versions`](Self::other_versions) in the file's place, and keeps the file's beside it.
    pub fn go_back_to(&mut self, file_name: &str) {
        self.write();
        if self.unwritten.is_none() {
            let swapped = self.file.lock().and_then(|lock| self.swap_with(&lock, file_name));
            self.file.report(swapped);
        }
    }

    /// Both versions are in some file after each step.
    fn swap_with(&mut self, lock: &Lock, file_name: &str) -> io::Result<()> {
        let other = self.others().into_iter().find(|(name, _)| name == file_name);
        let (_, other) = other.ok_or(io::ErrorKind::NotFound)?;
        let storage = self.file.storage.clone();
        if let Some(current) = self.file.read_or_set_aside(lock, &parse_any)? {
            // Its writer may still be running, and must not put a later version in this one's place.
            let kept = Progress { writer: new_writer(), ..current };
            let name = storage.free_name(lock, &self.prefix_of_others());
            storage.write(lock, &name, &kept.into_bytes(&self.game_name)?)?;
        }
        let chosen = Progress { writer: new_writer(), ..other };
        storage.write(lock, file_name, &chosen.into_bytes(&self.game_name)?)?;
        storage.rename(lock, file_name, &self.file.name)?;
        self.writer = new_writer();
        self.mark_as_latest(lock)
    }

    /// What the player should be told.
    pub fn take_warnings(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.file.warnings)
    }
}
