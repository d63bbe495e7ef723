//! Keeps one game's high score and settings in step with their file, which other running copies may change too.

use super::saved::Unusable;
use super::storage::Lock;
use super::{Saved, Storage};
use crate::digest::Digest;
use crate::fault::Fault;
use crate::pack::Sources;
use std::io;
use std::time::Duration;

/// A copy that was suspended while it held the lock must not hang this one.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);

pub struct Store {
    storage: Storage,
    /// The file's name, without `.toml`.
    stem: String,
    /// What the player sees, whether it has been written or not.
    pub saved: Saved,
    /// What the file held when it was last read or written.
    stored: Saved,
    /// Whether the last attempt to write failed. Only the first failure in a row is reported.
    is_failing: bool,
    /// What the player should be told.
    pub troubles: Vec<Fault>,
}

pub(super) fn game_name(sources: &Sources) -> &str {
    sources.pack_name(sources.game_pack())
}

fn sorted_mod_names(sources: &Sources) -> Vec<String> {
    let mut mods: Vec<String> = sources.mod_names().into_iter().map(str::to_owned).collect();
    mods.sort();
    mods
}

/// A pack's name may be anything, so only its plain letters go into a path, and a hash tells the rest.
pub(super) fn file_stem(sources: &Sources) -> String {
    let game = game_name(sources);
    let mut hash = Digest::of(0, game.as_bytes());
    for name in sorted_mod_names(sources) {
        hash = Digest::of(hash, name.as_bytes());
    }
    if let Some(path) = sources.nameless_game() {
        hash = Digest::of(hash, path.as_os_str().as_encoded_bytes());
    }
    let plain: String = game.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
    format!("{plain}-{hash:016x}")
}

impl Store {
    /// Writes nothing unless the file is damaged, so a folder that cannot be written still gives its scores.
    pub fn open(storage: &Storage, sources: &Sources) -> Self {
        let saved = Saved::new(game_name(sources).to_owned(), sorted_mod_names(sources));
        let mut store = Self {
            storage: storage.clone(),
            stem: file_stem(sources),
            stored: saved.clone(),
            saved,
            is_failing: false,
            troubles: Vec::new(),
        };
        match store.read() {
            Ok(Some(Ok(found))) => store.take_up(found),
            Ok(None) => {}
            // This sets a damaged file aside, or reports why the file cannot be used.
            Ok(Some(Err(_))) | Err(_) => store.update(|_| {}),
        }
        store
    }

    pub fn is_for(&self, sources: &Sources) -> bool {
        file_stem(sources) == self.stem
    }

    fn file_name(&self) -> String {
        format!("{}.toml", self.stem)
    }

    /// Makes a change to what is on disk now, so that what another running copy has stored is kept. A change that
    /// cannot be written stays in `saved`, and goes out with the next update or [`retry`](Self::retry).
    pub fn update(&mut self, change: impl FnOnce(&mut Saved)) {
        let patience = if self.is_failing { Duration::ZERO } else { PATIENCE };
        let locked = self.storage.lock(patience).and_then(|lock| {
            let has_file = self.refresh(&lock)?;
            Ok((lock, has_file))
        });
        change(&mut self.saved);
        let written = match locked {
            Ok((_lock, true)) if !self.has_unsaved_changes() => Ok(()),
            Ok((lock, _)) => self.write(&lock),
            Err(error) => Err(error),
        };
        if let Err(error) = &written
            && !self.is_failing
        {
            let fault = Fault::with_a_file(format!("scores and settings are not being kept: {error}"))
                .in_file(self.storage.label(&self.file_name()))
                .with_note("Moonbox keeps trying for as long as it runs".to_owned());
            self.troubles.push(fault.warning());
        }
        self.is_failing = written.is_err();
    }

    pub fn has_unsaved_changes(&self) -> bool {
        self.saved != self.stored
    }

    /// Writes what could not be written before.
    pub fn retry(&mut self) {
        if self.has_unsaved_changes() {
            self.update(|_| {});
        }
    }

    /// `None` if there is no file.
    fn read(&self) -> io::Result<Option<Result<Saved, Unusable>>> {
        let name = self.file_name();
        let bytes = self.storage.read(&name)?;
        Ok(bytes.map(|bytes| Saved::parse(&bytes, &self.storage.label(&name))))
    }

    fn take_up(&mut self, found: Saved) {
        self.saved.merge(&self.stored, &found);
        self.stored = found.named_as(&self.saved);
    }

    /// Takes up what is in the file. Says whether there is a good file.
    fn refresh(&mut self, lock: &Lock) -> io::Result<bool> {
        match self.read()? {
            None => Ok(false),
            Some(Ok(found)) => {
                self.take_up(found);
                Ok(true)
            }
            Some(Err(Unusable::NewerVersion(version))) => {
                Err(io::Error::other(format!("a newer Moonbox wrote this file, in format version {version}")))
            }
            Some(Err(Unusable::Damaged(fault))) => {
                let aside = self.storage.set_aside(lock, &self.file_name(), &self.stem)?;
                self.troubles.push(fault.with_note(format!("the file was set aside as {aside}")).warning());
                Ok(false)
            }
        }
    }

    fn write(&mut self, lock: &Lock) -> io::Result<()> {
        let text = self.saved.to_text().map_err(io::Error::other)?;
        self.storage.write(lock, &self.file_name(), text.as_bytes())?;
        self.stored = self.saved.clone();
        Ok(())
    }
}
