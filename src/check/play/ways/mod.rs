//! Finds ways out of an interlude: inputs after which play goes on.
//!
//! `choices` does what a person would: it chooses an item or taps a key, and waits for what comes of that. `every` tries
//! all inputs on all ticks, for a proof. Both leave the game as it was.

mod choices;
mod every;

use super::inputs::samples_where;
use super::run;
use crate::check::survival::doubt::Doubt;
use crate::content::Sampled;
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::{Loss, Relevant};
pub use every::{Waits, every};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// What is held in each tick of an interlude.
pub type Way = Arc<[u64]>;

#[derive(Default)]
pub struct Ways {
    /// One to each different world in which the run goes on or is won.
    pub open: Vec<Way>,
    /// The first that ends with a script's error, and the first that loses.
    pub failing: Option<Way>,
    losing: Option<Way>,
    /// Set if these may not be all.
    pub doubt: Option<Doubt>,
    /// How many ticks were played to find them.
    pub work: u64,
}

/// The simplest way that does not lose, if there is one. It is empty if none at all is found.
pub fn first(game: &mut Game) -> Result<Way, Fault> {
    let world = game.world();
    if !world.is_waiting(&game.content) {
        return Ok(vec![0; world.globals.flow.frozen as usize].into());
    }
    drop(world);
    let Ways { open, failing, losing, .. } = choices::find(game, 1)?;
    Ok(open.into_iter().next().or(failing).or(losing).unwrap_or_default())
}

/// One way for each thing that can be chosen.
pub fn choices(game: &mut Game) -> Result<Ways, Fault> {
    choices::find(game, usize::MAX)
}

pub fn top_scene(game: &Game) -> Option<usize> {
    let world = game.world();
    world.scene_at(world.depth())
}

/// Plays the ticks of an interlude, and collects where they lead.
struct Collector {
    ways: Ways,
    /// What tells the worlds apart that the ways lead to.
    relevant: Relevant,
    reached: FxHashSet<u64>,
    /// The samples that may make a difference in the interlude: those that its scripts have asked for.
    asked: u64,
}

impl Collector {
    fn new(game: &Game, relevant: Relevant) -> Self {
        game.take_actions_read();
        game.forget_what_was_read();
        let asked = samples_where(&game.content, |sample| !matches!(sample.input, Sampled::Action(_)));
        Self { ways: Ways::default(), relevant, reached: FxHashSet::default(), asked }
    }

    /// Plays the last tick of `way`, and says whether the interlude goes on.
    fn step(&mut self, game: &mut Game, way: &[u64]) -> Result<bool, Fault> {
        self.ways.work += 1;
        let played = run::step(game, way[way.len() - 1]);
        let read = game.take_actions_read();
        let is_read = |input| matches!(input, Sampled::Action(bit) if read >> bit & 1 == 1);
        self.asked |= samples_where(&game.content, |sample| is_read(sample.input));
        if played.is_err() {
            self.ways.failing.get_or_insert_with(|| way.into());
        } else if game.is_in_interlude() {
            return Ok(true);
        } else if game.has_lost() {
            self.ways.losing.get_or_insert_with(|| way.into());
            if game.loss() == Some(Loss::StartedOver) {
                self.ways.doubt = Some(Doubt::StartsOver);
            }
        } else if self.reached.insert(game.search_key(&self.relevant)?) {
            self.ways.open.push(way.into());
        }
        Ok(false)
    }
}
