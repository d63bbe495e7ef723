//! The high score and settings of one game with one set of mods, and their file format.

use crate::content::keys;
use crate::fault::Fault;
use crate::pack::decode;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Version 2 adds `whole_pixels`. A file without it stays at 1, which older releases can read.
const VERSION: i64 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Saved {
    version: i64,
    /// Whose file it is, for a person who reads it.
    game: String,
    mods: Vec<String>,
    pub high_score: f64,
    /// In percent.
    pub volume: u8,
    pub muted: bool,
    /// Whether the game is enlarged by a whole number only.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub whole_pixels: bool,
    /// The keys that the player has chosen, by action.
    pub keys: BTreeMap<String, Vec<String>>,
}

impl Default for Saved {
    fn default() -> Self {
        Self {
            // A file that states no version is not one of ours.
            version: 0,
            game: String::new(),
            mods: Vec::new(),
            high_score: 0.0,
            volume: 70,
            muted: false,
            whole_pixels: false,
            keys: BTreeMap::new(),
        }
    }
}

/// Why a file cannot be used.
pub enum Unusable {
    Damaged(Fault),
    NewerVersion(i64),
}

impl Saved {
    pub(super) fn new(game: String, mods: Vec<String>) -> Self {
        Self { version: 1, game, mods, ..Self::default() }
    }

    pub(super) fn parse(bytes: &[u8], label: &str) -> Result<Self, Unusable> {
        let text = decode(bytes, label).map_err(Unusable::Damaged)?;
        let version = text.parse::<toml::Table>().ok().and_then(|table| table.get("version")?.as_integer());
        match version {
            Some(newer) if newer > VERSION => Err(Unusable::NewerVersion(newer)),
            _ => Self::parse_text(&text, label).map_err(Unusable::Damaged),
        }
    }

    fn parse_text(text: &str, label: &str) -> Result<Self, Fault> {
        let damaged = |cause: &str| {
            Fault::with_a_file(format!("the saved scores and settings are damaged: {cause}")).in_file(label)
        };
        let saved: Self = toml::from_str(text)
            .map_err(|error| damaged(error.message()).at_bytes(text, error.span().unwrap_or_default()))?;
        if saved.version < 1 || !saved.high_score.is_finite() || saved.volume > 100 {
            return Err(damaged("they need `version = 1`, a finite `high_score` and a `volume` up to 100"));
        }
        for name in saved.keys.values().flatten() {
            let at = text.find(name.as_str()).unwrap_or(0);
            let key = name.strip_prefix(keys::BY_PLACE).unwrap_or(name);
            keys::named(key).map_err(|fault| fault.in_file(label).at_bytes(text, at..at + name.len()))?;
        }
        Ok(saved)
    }

    /// Takes what another copy has changed between `base` and `theirs`, except where this one has changed it too.
    pub(super) fn merge(&mut self, base: &Self, theirs: &Self) {
        if self.high_score == base.high_score || theirs.high_score > self.high_score {
            self.high_score = theirs.high_score;
        }
        if self.volume == base.volume {
            self.volume = theirs.volume;
        }
        if self.muted == base.muted {
            self.muted = theirs.muted;
        }
        if self.whole_pixels == base.whole_pixels {
            self.whole_pixels = theirs.whole_pixels;
        }
        for action in base.keys.keys().chain(theirs.keys.keys()) {
            if self.keys.get(action) == base.keys.get(action) {
                match theirs.keys.get(action) {
                    Some(keys) => self.keys.insert(action.clone(), keys.clone()),
                    None => self.keys.remove(action),
                };
            }
        }
    }

    pub(super) fn to_text(&self) -> Result<String, toml::ser::Error> {
        toml::to_string(&Self { version: if self.whole_pixels { VERSION } else { 1 }, ..self.clone() })
    }

    /// With the owner's names of `other`, since those in a file are only a remark.
    pub(super) fn named_as(self, other: &Self) -> Self {
        Self { version: other.version, game: other.game.clone(), mods: other.mods.clone(), ..self }
    }
}
