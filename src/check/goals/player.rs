//! A player who tries things as a person would: one key held down, and another tapped now and then.

use crate::world::Random;

/// The mean number of ticks until the player tries another way of playing.
const PATIENCE: usize = 70;
/// The most ticks for which a tapped key is down, or up. One of these is chosen.
const PACES: [usize; 3] = [6, 20, 45];

#[derive(Clone, Copy, Default)]
pub struct Player {
    steady: u64,
    tapped: u64,
    pace: usize,
    is_tapping: bool,
    until_next_tap: usize,
    /// Nothing is pressed for so many ticks, since a lift or a guard may have to come first.
    waiting: usize,
}

fn some_key(random: &mut Random, actions: usize) -> u64 {
    if actions == 0 { 0 } else { 1 << random.index(actions) }
}

impl Player {
    /// Most often it goes on as it was, so that what has worked so far gets another chance.
    pub fn resume(&mut self, random: &mut Random, actions: usize) {
        match random.index(10) {
            _ if self.pace == 0 => self.change(random, actions),
            0..5 => self.until_next_tap = random.index(self.pace + 10),
            5 => self.waiting = random.index(150),
            6 | 7 => self.steady = some_key(random, actions),
            _ => self.change(random, actions),
        }
    }

    fn change(&mut self, random: &mut Random, actions: usize) {
        let count = [0, 1, 1, 1, 1, 1, 1, 2][random.index(8)];
        self.steady = (0..count).fold(0, |held, _| held | some_key(random, actions));
        if self.pace == 0 || random.index(2) == 0 {
            self.tapped = some_key(random, actions);
            self.pace = PACES[random.index(PACES.len())];
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting > 0
    }

    /// What to hold in the next tick.
    pub fn next_input(&mut self, random: &mut Random, actions: usize) -> u64 {
        if self.waiting > 0 {
            self.waiting -= 1;
            return 0;
        }
        if random.index(PATIENCE) == 0 {
            self.change(random, actions);
        }
        if self.until_next_tap == 0 {
            self.is_tapping = !self.is_tapping;
            self.until_next_tap = 1 + random.index(self.pace);
        }
        self.until_next_tap -= 1;
        self.steady & !self.tapped | if self.is_tapping { self.tapped } else { 0 }
    }
}
