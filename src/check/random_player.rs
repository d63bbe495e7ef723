//! A player who presses keys at random.

use super::inputs::step;
use crate::fault::Fault;
use crate::runtime::{Game, Tool};
use crate::world::Random;

pub struct RandomPlayer {
    random: Random,
    /// The average number of ticks from one press or release to the next.
    pace: usize,
    held: u64,
}

impl RandomPlayer {
    /// Players with different seeds also differ in pace.
    pub fn new(seed: u64) -> Self {
        Self { random: Random::new(seed), pace: [12, 6, 30][seed as usize % 3], held: 0 }
    }

    /// What to hold in the game's next tick.
    pub fn next_input(&mut self, game: &Game) -> u64 {
        let actions = game.content.samples.len();
        if actions > 0 && self.random.index(self.pace) == 0 {
            self.held ^= 1 << self.random.index(actions);
        }
        self.held
    }
}

/// Plays a new run with a random player who cannot be hurt, for as long as `goes_on` says so between ticks.
pub fn play_at_random(game: &mut Game, seed: u64, goes_on: impl FnMut(&mut Game) -> bool) -> Result<(), Fault> {
    game.restart(seed)?;
    play_on_at_random(game, seed, goes_on)
}

/// The same for a run that has begun.
pub fn play_on_at_random(game: &mut Game, seed: u64, mut goes_on: impl FnMut(&mut Game) -> bool) -> Result<(), Fault> {
    let mut player = RandomPlayer::new(seed);
    game.apply(&Tool::Unhurtable(true))?;
    while goes_on(game) && !game.is_over() {
        let held = player.next_input(game);
        step(game, held)?;
    }
    Ok(())
}
