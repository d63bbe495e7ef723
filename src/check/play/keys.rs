//! The samples that a game is played with, as opposed to those that pause it, restart it or work its menus.

use super::inputs::{samples_where, singles};
use super::run;
use crate::content::Content;
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::Relevant;

/// A bit for each sample.
#[derive(Clone, Copy)]
pub struct Keys(pub u64);

impl Keys {
    /// All that `check.ignore` does not name.
    pub fn not_ignored(content: &Content) -> Self {
        Self(samples_where(content, |sample| !sample.is_ignored))
    }

    /// Tries each key at the start of a run.
    pub fn for_playing(game: &mut Game, seed: u64) -> Self {
        let candidates = samples_where(&game.content, |sample| !sample.is_ignored && !sample.is_for_menus);
        // A script's error is for the search to find.
        Self(singles(candidates).filter(|&key| !only_stops_play(game, seed, key).unwrap_or(false)).sum())
    }

    pub fn each(self) -> Vec<u64> {
        singles(self.0).collect()
    }

    /// The bit and the name of each that is player 1's.
    pub fn of_first_player(self, content: &Content) -> impl Iterator<Item = (u64, &str)> {
        let samples = content.samples.iter().enumerate().map(|(index, sample)| (1 << index, sample));
        let own = samples.filter(move |(bit, sample)| self.0 & bit != 0 && sample.player == 1);
        own.map(|(bit, sample)| (bit, sample.name.as_str()))
    }
}

/// Whether a key begins the run again, or an interlude after which all is as it would have been anyway.
fn only_stops_play(game: &mut Game, seed: u64, key: u64) -> Result<bool, Fault> {
    run::begin(game, seed)?;
    let start = game.snapshot()?;
    let relevant = Relevant::likely(&game.content);
    run::tick(game, 0)?;
    run::tick(game, 0)?;
    let without_it = game.search_key(&relevant)?;
    if game.is_over() {
        return Ok(false);
    }

    game.restore(&start)?;
    run::step(game, key)?;
    if !game.is_in_interlude() {
        return Ok(game.loss().is_some());
    }
    run::leave_interlude(game, &[], &mut Vec::new())?;
    run::tick(game, 0)?;
    Ok(game.search_key(&relevant)? == without_it)
}
