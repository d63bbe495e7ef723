//! A player who presses keys at random.

use crate::fault::Fault;
use crate::runtime::{Game, Tool};
use crate::world::Random;

pub struct Whim {
    random: Random,
    /// How many ticks it takes on average to press or release one.
    pace: usize,
    held: u64,
}

impl Whim {
    /// Players of different numbers also differ in pace.
    pub fn new(number: u64) -> Self {
        Self { random: Random::new(number), pace: [12, 6, 30][number as usize % 3], held: 0 }
    }

    /// What to hold next, of the first so many actions.
    pub fn next(&mut self, actions: usize) -> u64 {
        self.held ^= if actions > 0 && self.random.index(self.pace) == 0 { 1 << self.random.index(actions) } else { 0 };
        self.held
    }
}

/// Plays a new run at random and unhurtable, for as long as `goes_on` says so after each tick.
pub fn roam(game: &mut Game, seed: u64, mut goes_on: impl FnMut(&mut Game) -> bool) -> Result<(), Fault> {
    let mut whim = Whim::new(seed);
    game.restart(seed)?;
    game.apply(&Tool::Unhurtable(true))?;
    while goes_on(game) && !game.is_over() {
        game.step(whim.next(game.content.schema.actions.len()))?;
    }
    Ok(())
}
