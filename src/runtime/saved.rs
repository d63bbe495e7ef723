//! `world.saved` as it outlasts a run, and a reload that declares other fields.

use super::Game;
use crate::content::Schema;
use crate::content::saved::{self, SavedData};
use crate::fault::Fault;

impl Game {
    /// `world.saved` as it is now.
    pub(crate) fn saved(&self) -> Result<SavedData, Fault> {
        self.script.saved()
    }

    /// The same with a null for each declared field that is gone, so that it comes back exactly as it is.
    pub(super) fn saved_with_nulls(&self) -> Result<SavedData, Fault> {
        Ok(saved::with_nulls(&self.content.game.saved, &self.script.saved_as_it_is()?))
    }

    /// Has the next run begin from what was stored.
    pub(super) fn begin_from(&mut self, stored: SavedData) {
        self.earlier_saved = stored.clone();
        self.saved_at_start = stored;
    }

    /// What there is to store, given the fields that are `declared` now.
    pub(super) fn progress_with(&self, declared: SavedData) -> SavedData {
        let is_undeclared = |(name, _): &(&String, _)| !declared.contains_key(*name);
        let undeclared = self.earlier_saved.iter().filter(is_undeclared);
        let mut progress: SavedData = undeclared.map(|(name, value)| (name.clone(), value.clone())).collect();
        progress.extend(declared);
        progress
    }

    /// Call once a world of an older version of the scripts is in place.
    pub(super) fn carry_saved_from(&self, older: &Schema) -> Result<(), Fault> {
        let old_defaults = older.saved.map(|field| saved::to_json(&older.game.state[field].default));
        let old_defaults = old_defaults.transpose()?.unwrap_or_default();
        // Another table in its place would no longer be the one that `state` may refer to.
        if old_defaults == self.content.game.saved {
            return Ok(());
        }
        let carried = saved::with_nulls(&old_defaults, &self.script.saved_as_it_is()?);
        self.script.set_saved(&self.progress_with(carried))
    }
}
