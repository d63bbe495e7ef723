//! A player who presses keys at random.

use super::keys::Keys;
use super::{run, ways};
use crate::fault::Fault;
use crate::limits::REPLAY_TICKS;
use crate::runtime::{Game, Tool};
use crate::world::Random;
use std::collections::VecDeque;

pub struct RandomPlayer {
    random: Random,
    keys: Vec<u64>,
    /// The average number of ticks from one press or release to the next.
    pace: usize,
    held: u64,
}

impl RandomPlayer {
    /// Players with different seeds also differ in pace.
    pub fn new(seed: u64, keys: Keys) -> Self {
        Self { random: Random::new(seed), keys: keys.each(), pace: [12, 6, 30][seed as usize % 3], held: 0 }
    }

    /// What to hold in the game's next tick.
    pub fn next_input(&mut self) -> u64 {
        if !self.keys.is_empty() && self.random.index(self.pace) == 0 {
            self.held ^= self.keys[self.random.index(self.keys.len())];
        }
        self.held
    }
}

/// Plays a new run with a random player who cannot be hurt, for as long as `goes_on` says so between ticks.
/// It is asked in interludes too, and the player uses every key that leads to one.
pub fn play_at_random(game: &mut Game, seed: u64, goes_on: impl FnMut(&mut Game) -> bool) -> Result<(), Fault> {
    game.restart(seed)?;
    play_on_at_random(game, seed, goes_on)
}

/// The same for a run that has begun.
pub fn play_on_at_random(game: &mut Game, seed: u64, mut goes_on: impl FnMut(&mut Game) -> bool) -> Result<(), Fault> {
    let mut player = RandomPlayer::new(seed, Keys::not_ignored(&game.content));
    let mut way = VecDeque::new();
    game.apply(&Tool::Unhurtable(true))?;
    while goes_on(game) && !game.is_over() && game.tick() < REPLAY_TICKS as u32 {
        if !game.is_in_interlude() {
            way = VecDeque::from([player.next_input()]);
        } else if way.is_empty() {
            way.extend(ways::first(game)?.iter());
        }
        let Some(held) = way.pop_front() else { break };
        run::step(game, held)?;
    }
    Ok(())
}
