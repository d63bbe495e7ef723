//! The high scores and settings of one game, and their file format.

use super::file::Unusable;
use crate::content::keys;
use crate::fault::Fault;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Up to version 2, each set of mods had a file of its own.
const VERSION: i64 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    version: i64,
    /// Whose file it is, for a person who reads it.
    game: String,
    /// The same remark, up to version 2.
    #[serde(skip_serializing)]
    mods: Vec<String>,
    /// Without mods.
    high_score: f64,
    /// In percent.
    pub volume: u8,
    /// In percent of that.
    #[serde(skip_serializing_if = "is_full")]
    pub music_volume: u8,
    #[serde(skip_serializing_if = "is_full")]
    pub sound_volume: u8,
    pub muted: bool,
    /// Whether the game is enlarged by a whole number only.
    pub whole_pixels: bool,
    /// The names of the mods that were switched on in the menu, in the order of loading.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mods_on: Vec<String>,
    /// The keys that the player has chosen, by action.
    pub keys: BTreeMap<String, Vec<String>>,
    /// By the names of the mods.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    high_scores_with_mods: BTreeMap<String, f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            // A file that states no version is not one of ours.
            version: 0,
            game: String::new(),
            mods: Vec::new(),
            high_score: 0.0,
            volume: 70,
            music_volume: 100,
            sound_volume: 100,
            muted: false,
            whole_pixels: false,
            mods_on: Vec::new(),
            keys: BTreeMap::new(),
            high_scores_with_mods: BTreeMap::new(),
        }
    }
}

fn is_full(percent: &u8) -> bool {
    *percent == 100
}

fn name_of_set(mods: &[String]) -> String {
    mods.join(" + ")
}

/// Takes their value, unless we have changed ours.
fn merge_value<T: Clone + PartialEq>(ours: &mut T, base: &T, theirs: &T) {
    if ours == base {
        ours.clone_from(theirs);
    }
}

fn merge_score(ours: &mut f64, base: f64, theirs: f64) {
    *ours = if *ours == base { theirs } else { ours.max(theirs) };
}

impl Settings {
    /// `mods` must be sorted.
    pub fn high_score(&self, mods: &[String]) -> f64 {
        match mods {
            [] => self.high_score,
            _ => self.high_scores_with_mods.get(&name_of_set(mods)).copied().unwrap_or(0.0),
        }
    }

    pub fn raise_high_score(&mut self, mods: &[String], score: f64) {
        let best = match mods {
            [] => &mut self.high_score,
            _ => self.high_scores_with_mods.entry(name_of_set(mods)).or_default(),
        };
        *best = best.max(score);
    }

    pub(super) fn has_score_for(&self, mods: &[String]) -> bool {
        mods.is_empty() || self.high_scores_with_mods.contains_key(&name_of_set(mods))
    }

    /// Takes in the file that a set of mods had up to version 2. What has been chosen for the game itself stays.
    pub(super) fn take_over_set(&mut self, mods: &[String], old: &Self) {
        self.raise_high_score(mods, old.high_score);
        self.merge_choices(&Self::default(), old);
    }

    pub(super) fn parse(text: &str, label: &str) -> Result<Self, Unusable> {
        let version = text.parse::<toml::Table>().ok().and_then(|table| table.get("version")?.as_integer());
        if let Some(newer) = version.filter(|&version| version > VERSION) {
            return Err(Unusable::newer_version(newer));
        }
        let settings = Self::parse_text(text, label).map_err(Unusable::Damaged)?;
        // The version and the remarks are the file's, and make no difference between two settings.
        Ok(Self { version: 0, game: String::new(), mods: Vec::new(), ..settings })
    }

    fn parse_text(text: &str, label: &str) -> Result<Self, Fault> {
        let damaged = |cause: &str| {
            Fault::with_a_file(format!("the saved scores and settings are damaged: {cause}")).in_file(label)
        };
        let settings: Self = toml::from_str(text)
            .map_err(|error| damaged(error.message()).at_bytes(text, error.span().unwrap_or_default()))?;
        let scores = settings.high_scores_with_mods.values();
        let are_scores_finite = scores.chain([&settings.high_score]).all(|score| score.is_finite());
        if settings.version < 1
            || !are_scores_finite
            || [settings.volume, settings.music_volume, settings.sound_volume].iter().any(|&it| it > 100)
        {
            return Err(damaged("they need a `version`, finite high scores and a `volume` up to 100"));
        }
        for name in settings.keys.values().flatten() {
            let at = text.find(name.as_str()).unwrap_or(0);
            let key = name.strip_prefix(keys::BY_PLACE).unwrap_or(name);
            keys::named(key).map_err(|fault| fault.in_file(label).at_bytes(text, at..at + name.len()))?;
        }
        Ok(settings)
    }

    /// Takes what another copy has changed between `base` and `theirs`, except where this one has changed it too.
    pub(super) fn merge(&mut self, base: &Self, theirs: &Self) {
        merge_score(&mut self.high_score, base.high_score, theirs.high_score);
        for (set, &score) in &theirs.high_scores_with_mods {
            let before = base.high_scores_with_mods.get(set).copied().unwrap_or(0.0);
            merge_score(self.high_scores_with_mods.entry(set.clone()).or_default(), before, score);
        }
        self.merge_choices(base, theirs);
    }

    fn merge_choices(&mut self, base: &Self, theirs: &Self) {
        merge_value(&mut self.volume, &base.volume, &theirs.volume);
        merge_value(&mut self.music_volume, &base.music_volume, &theirs.music_volume);
        merge_value(&mut self.sound_volume, &base.sound_volume, &theirs.sound_volume);
        merge_value(&mut self.muted, &base.muted, &theirs.muted);
        merge_value(&mut self.whole_pixels, &base.whole_pixels, &theirs.whole_pixels);
        merge_value(&mut self.mods_on, &base.mods_on, &theirs.mods_on);
        for action in base.keys.keys().chain(theirs.keys.keys()) {
            if self.keys.get(action) == base.keys.get(action) {
                match theirs.keys.get(action) {
                    Some(keys) => self.keys.insert(action.clone(), keys.clone()),
                    None => self.keys.remove(action),
                };
            }
        }
    }

    pub(super) fn to_text(&self, game: &str) -> Result<String, toml::ser::Error> {
        toml::to_string(&Self { version: VERSION, game: game.to_owned(), ..self.clone() })
    }
}
