//! What every stored file has: a version, a way to be set aside when it is damaged, and a warning when it is not kept.

use super::Storage;
use super::folder::{Lock, PATIENCE};
use crate::fault::Fault;
use crate::pack::decode;
use std::io;
use std::time::Duration;

/// Why a file cannot be used.
pub enum Unusable {
    /// It may be set aside.
    Damaged(Fault),
    /// It must be left alone.
    Unreadable(io::Error),
}

impl Unusable {
    pub fn newer_version(version: i64) -> Self {
        Self::Unreadable(io::Error::other(format!("a newer Moonbox wrote this file, in format version {version}")))
    }
}

/// Takes a file's text and its label.
pub type Parse<'a, T> = &'a dyn Fn(&str, &str) -> Result<T, Unusable>;

impl Storage {
    /// `None` if there is no such file.
    pub(super) fn parse<T>(&self, name: &str, parse: Parse<T>) -> Result<Option<T>, Unusable> {
        let label = self.label(name);
        let bytes = self.read(name).map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => {
                Unusable::Damaged(Fault::with_a_file(format!("this file is damaged: {error}")).in_file(&label))
            }
            _ => Unusable::Unreadable(error),
        })?;
        let Some(bytes) = bytes else { return Ok(None) };
        let text = decode(&bytes, &label).map_err(Unusable::Damaged)?;
        parse(&text, &label).map(Some)
    }

    /// The first usable file of one of these names, here or in a former place.
    pub(super) fn find<T>(&self, names: &[String], parse: Parse<T>) -> Option<T> {
        names.iter().find_map(|name| self.with_former().find_map(|storage| storage.parse(name, parse).ok()?))
    }
}

pub struct StoredFile {
    pub storage: Storage,
    /// Its name, without the ending.
    pub stem: String,
    pub name: String,
    /// The start of the warning that it cannot be written.
    failure: &'static str,
    /// Whether the last attempt failed. Only the first failure in a row is reported.
    is_failing: bool,
    /// What the player should be told.
    pub warnings: Vec<Fault>,
}

impl StoredFile {
    pub fn new(storage: &Storage, stem: String, ending: &str, failure: &'static str) -> Self {
        let name = format!("{stem}.{ending}");
        Self { storage: storage.clone(), stem, name, failure, is_failing: false, warnings: Vec::new() }
    }

    pub fn lock(&self) -> io::Result<Lock> {
        self.storage.lock(if self.is_failing { Duration::ZERO } else { PATIENCE })
    }

    /// `None` if there is no file, or if it was damaged and has now been set aside.
    pub fn read_or_set_aside<T>(&mut self, lock: &Lock, parse: Parse<T>) -> io::Result<Option<T>> {
        match self.storage.parse(&self.name, parse) {
            Ok(found) => Ok(found),
            Err(Unusable::Unreadable(error)) => Err(error),
            Err(Unusable::Damaged(fault)) => {
                let aside = self.storage.free_name(lock, &format!("{}.damaged-", self.stem));
                self.storage.rename(lock, &self.name, &aside)?;
                let note = format!("the file was set aside as {}", self.storage.label(&aside));
                self.warnings.push(fault.with_note(note).warning());
                Ok(None)
            }
        }
    }

    /// Takes note of how an attempt to write went.
    pub fn report(&mut self, attempt: io::Result<()>) {
        if let Err(error) = &attempt
            && !self.is_failing
        {
            let fault = Fault::with_a_file(format!("{}: {error}", self.failure))
                .in_file(self.storage.label(&self.name))
                .with_note("Moonbox keeps trying for as long as it runs".to_owned());
            self.warnings.push(fault.warning());
        }
        self.is_failing = attempt.is_err();
    }
}
