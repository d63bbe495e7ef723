//! The file that holds one game's `world.saved`.
//!
//! Only changes are ever stored, and each is merged into what the file holds by then. So a rewind, which changes
//! nothing here, costs no progress, and nor does another running copy.

use super::Storage;
use super::storage::Lock;
use super::store::{PATIENCE, file_stem, game_name};
use crate::content::saved::SavedData;
use crate::fault::Fault;
use crate::pack::{Sources, decode};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::collections::BTreeSet;
use std::io;

const VERSION: i64 = 1;

#[derive(Serialize, Deserialize)]
struct Contents {
    version: i64,
    /// Whose file it is, for a person who reads it.
    #[serde(default)]
    game: String,
    saved: SavedData,
}

pub struct Progress {
    storage: Storage,
    stem: String,
    game: String,
    /// What the file held when it was last read or written.
    stored: SavedData,
    /// The same with the changes since.
    current: SavedData,
    /// Whether the last attempt failed. Only the first failure in a row is reported.
    is_failing: bool,
    /// What the player should be told.
    pub troubles: Vec<Fault>,
}

impl Progress {
    pub fn new(storage: &Storage, sources: &Sources) -> Self {
        Self {
            storage: storage.clone(),
            stem: format!("{}.saved", file_stem(sources)),
            game: game_name(sources).to_owned(),
            stored: SavedData::new(),
            current: SavedData::new(),
            is_failing: false,
            troubles: Vec::new(),
        }
    }

    pub fn is_for(&self, sources: &Sources) -> bool {
        self.stem.strip_suffix(".saved") == Some(&file_stem(sources))
    }

    fn file_name(&self) -> String {
        format!("{}.json", self.stem)
    }

    /// What a new run begins with. It needs no lock, so a folder that cannot be written still gives its progress.
    pub fn latest(&mut self) -> SavedData {
        match self.read() {
            Ok(Ok(found)) => self.take_up(found),
            // This sets a damaged file aside, or reports why the file cannot be used.
            Ok(Err(_)) | Err(_) => self.attempt(),
        }
        self.current.clone()
    }

    /// Takes note that a script has changed `world.saved` from one thing to another.
    pub fn change(&mut self, from: &SavedData, to: &SavedData) {
        self.current = merged_fields(from, to, &self.current);
    }

    pub fn has_unsaved_changes(&self) -> bool {
        self.current != self.stored
    }

    /// Writes the changes, if there are any. Those that cannot be written are kept for the next call.
    pub fn write(&mut self) {
        if self.has_unsaved_changes() {
            self.attempt();
        }
    }

    fn attempt(&mut self) {
        let patience = if self.is_failing { Default::default() } else { PATIENCE };
        let written = self.storage.lock(patience).and_then(|lock| self.bring_in_step(&lock));
        if let Err(error) = &written
            && !self.is_failing
        {
            let fault = Fault::with_a_file(format!("progress is not being kept: {error}"))
                .in_file(self.storage.label(&self.file_name()))
                .with_note("Moonbox keeps trying for as long as it runs".to_owned());
            self.troubles.push(fault.warning());
        }
        self.is_failing = written.is_err();
    }

    fn bring_in_step(&mut self, lock: &Lock) -> io::Result<()> {
        match self.read()? {
            Ok(found) => self.take_up(found),
            Err(damage) => {
                let aside = self.storage.set_aside(lock, &self.file_name(), &self.stem)?;
                self.troubles.push(damage.with_note(format!("the file was set aside as {aside}")).warning());
                self.stored.clear();
            }
        }
        if self.has_unsaved_changes() {
            let contents = Contents { version: VERSION, game: self.game.clone(), saved: self.current.clone() };
            self.storage.write(lock, &self.file_name(), &serde_json::to_vec(&contents)?)?;
            self.stored = contents.saved;
        }
        Ok(())
    }

    fn take_up(&mut self, found: SavedData) {
        self.current = merged_fields(&self.stored, &self.current, &found);
        self.stored = found;
    }

    /// The inner error is for a file that is damaged.
    fn read(&self) -> io::Result<Result<SavedData, Fault>> {
        let name = self.file_name();
        let Some(bytes) = self.storage.read(&name)? else { return Ok(Ok(SavedData::new())) };
        let label = self.storage.label(&name);
        let text = match decode(&bytes, &label) {
            Ok(text) => text,
            Err(fault) => return Ok(Err(fault)),
        };
        let version = serde_json::from_str::<Json>(&text).ok().and_then(|json| json.get("version")?.as_i64());
        if let Some(newer) = version.filter(|&version| version > VERSION) {
            return Err(io::Error::other(format!("a newer Moonbox wrote this file, in format version {newer}")));
        }
        let contents = serde_json::from_str::<Contents>(&text);
        let damaged = |error| Fault::with_a_file(format!("the saved progress is damaged: {error}")).in_file(&label);
        Ok(contents.map(|contents| contents.saved).map_err(damaged))
    }
}

/// `theirs`, with the changes from `base` to `ours`.
fn merged_fields(base: &SavedData, ours: &SavedData, theirs: &SavedData) -> SavedData {
    let names: BTreeSet<&String> = ours.keys().chain(theirs.keys()).collect();
    let field = |name: &String| Some((name.clone(), merged(base.get(name), ours.get(name), theirs.get(name))?));
    names.into_iter().filter_map(field).collect()
}

fn merged(base: Option<&Json>, ours: Option<&Json>, theirs: Option<&Json>) -> Option<Json> {
    if ours == base {
        return theirs.cloned();
    }
    let (Some(our_value), Some(their_value)) = (ours, theirs) else { return ours.cloned() };
    Some(match (our_value, their_value) {
        _ if theirs == base => our_value.clone(),
        (Json::Object(ours), Json::Object(theirs)) => {
            merged_fields(base.and_then(Json::as_object).unwrap_or(&SavedData::new()), ours, theirs).into()
        }
        (Json::Array(ours), Json::Array(theirs)) => {
            merged_list(base.and_then(Json::as_array).map_or(&[], Vec::as_slice), ours, theirs).into()
        }
        // Both have changed one number. Progress may be up, as with a level, or down, as with a time, so the one
        // counts that has gone further the way that ours went.
        _ => match [base, ours, theirs].map(|json| json?.as_f64()) {
            [Some(base), Some(ours), Some(theirs)] if (theirs - ours) * (ours - base) > 0.0 => their_value.clone(),
            _ => our_value.clone(),
        },
    })
}

/// A list of numbers or flags goes by place, as with a time for each level. Any other is a collection.
fn merged_list(base: &[Json], ours: &[Json], theirs: &[Json]) -> Vec<Json> {
    if ours.iter().all(|item| item.is_number() || item.is_boolean()) {
        let item = |index: usize| merged(base.get(index), ours.get(index), theirs.get(index));
        return (0..ours.len().max(theirs.len())).filter_map(item).collect();
    }
    let known: BTreeSet<String> = base.iter().chain(ours).map(Json::to_string).collect();
    ours.iter().chain(theirs.iter().filter(|item| !known.contains(&item.to_string()))).cloned().collect()
}
