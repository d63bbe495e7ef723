//! The format of a file of progress.

use super::file::Unusable;
use crate::content::saved::{self, SavedData};
use crate::fault::Fault;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// Version 1 had neither `removed` nor `writer`, and held only the fields that had changed.
const VERSION: i64 = 2;

/// One version of a game's progress.
#[derive(Clone, Default, PartialEq)]
pub struct Progress {
    /// With a null for each declared field that is gone.
    pub saved: SavedData,
    /// The same for all versions that one running copy has stored, each following on the last.
    pub writer: String,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    version: i64,
    /// Whose file it is, for a person who reads it.
    #[serde(default)]
    game: String,
    #[serde(default)]
    writer: String,
    saved: SavedData,
    /// The nulls of [`Progress::saved`], in their tables.
    #[serde(default, skip_serializing_if = "SavedData::is_empty")]
    removed: SavedData,
}

impl Progress {
    /// A file that a game with these `defaults` could not start from counts as damaged.
    pub fn parse(text: &str, label: &str, defaults: &SavedData) -> Result<Self, Unusable> {
        let damaged = |cause: &str| {
            Unusable::Damaged(Fault::with_a_file(format!("the saved progress is damaged: {cause}")).in_file(label))
        };
        let json: Json = serde_json::from_str(text).map_err(|error| damaged(&error.to_string()))?;
        if let Some(newer) = json["version"].as_i64().filter(|&version| version > VERSION) {
            return Err(Unusable::newer_version(newer));
        }
        let contents: Contents = serde_json::from_value(json).map_err(|error| damaged(&error.to_string()))?;
        let mut progress = Self { saved: contents.saved, writer: contents.writer };
        saved::put_nulls(&mut progress.saved, &contents.removed);
        saved::check_limits(&saved::completed(defaults, &progress.saved)).map_err(|fault| damaged(fault.message()))?;
        Ok(progress)
    }

    pub fn into_bytes(mut self, game: &str) -> serde_json::Result<Vec<u8>> {
        let removed = saved::take_nulls(&mut self.saved);
        let Self { saved, writer } = self;
        serde_json::to_vec(&Contents { version: VERSION, game: game.to_owned(), writer, saved, removed })
    }
}
