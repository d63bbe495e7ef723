//! A player who tries things as a person would: one key held down, and another tapped now and then.

use crate::check::play::inputs::toward_item;
use crate::check::play::ways::top_scene;
use crate::runtime::Game;
use crate::world::Random;

/// The mean number of ticks until the player tries another way of playing.
const PATIENCE: usize = 70;
/// The most ticks for which a tapped key is down, or up. One of these is chosen.
const PACES: [usize; 3] = [6, 20, 45];
/// How long a menu is left alone after a choice, since a fade may follow. One of these is chosen.
const MENU_WAITS: [usize; 6] = [1, 1, 1, 8, 50, 2000];

/// A scene, and an item of its menu.
pub type Choice = (Option<usize>, usize);

#[derive(Clone, Copy, Default)]
pub struct Player {
    steady: u64,
    tapped: u64,
    pace: usize,
    is_tapping: bool,
    until_next_tap: usize,
    /// Nothing is pressed for so many ticks, since a lift or a guard may have to come first.
    waiting: usize,
    until_next_choice: usize,
    /// The item that the player is scrolling to.
    wanted: Option<usize>,
    /// One of the choices so far. Runs that differ in it are kept apart, so each choice is followed up.
    pub choice: Option<Choice>,
}

fn some_key(random: &mut Random, keys: &[u64]) -> u64 {
    if keys.is_empty() { 0 } else { keys[random.index(keys.len())] }
}

impl Player {
    /// Most often it goes on as it was, so that what has worked so far gets another chance.
    pub fn resume(&mut self, random: &mut Random, keys: &[u64]) {
        if self.until_next_choice > 0 && random.index(2) == 0 {
            self.until_next_choice = 0;
        }
        match random.index(10) {
            _ if self.pace == 0 => self.change(random, keys),
            0..5 => self.until_next_tap = random.index(self.pace + 10),
            5 => self.waiting = random.index(150),
            6 | 7 => self.steady = some_key(random, keys),
            _ => self.change(random, keys),
        }
    }

    fn change(&mut self, random: &mut Random, keys: &[u64]) {
        let count = [0, 1, 1, 1, 1, 1, 1, 2][random.index(8)];
        self.steady = (0..count).fold(0, |held, _| held | some_key(random, keys));
        if self.pace == 0 || random.index(2) == 0 {
            self.tapped = some_key(random, keys);
            self.pace = PACES[random.index(PACES.len())];
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting > 0 || self.wanted.is_some()
    }

    /// What to hold in the game's next tick.
    pub fn next_input(&mut self, game: &Game, random: &mut Random, keys: &[u64]) -> u64 {
        self.next_keys(random, keys) | self.next_in_menu(game, random)
    }

    fn next_in_menu(&mut self, game: &Game, random: &mut Random) -> u64 {
        if game.menu().is_none() {
            self.until_next_choice = 0;
            self.wanted = None;
            return 0;
        }
        if self.until_next_choice > 0 {
            self.until_next_choice -= 1;
            return 0;
        }
        let item = self.wanted.take().unwrap_or_else(|| random.index(game.menu_items().len().max(1)));
        let (deed, is_chosen) = toward_item(game, item);
        if !is_chosen {
            self.wanted = Some(item);
            return deed;
        }
        self.until_next_choice = MENU_WAITS[random.index(MENU_WAITS.len())];
        if self.choice.is_none() || random.index(2) == 0 {
            self.choice = Some((top_scene(game), item));
        }
        deed
    }

    fn next_keys(&mut self, random: &mut Random, keys: &[u64]) -> u64 {
        if self.waiting > 0 {
            self.waiting -= 1;
            return 0;
        }
        if random.index(PATIENCE) == 0 {
            self.change(random, keys);
        }
        if self.until_next_tap == 0 {
            self.is_tapping = !self.is_tapping;
            self.until_next_tap = 1 + random.index(self.pace);
        }
        self.until_next_tap -= 1;
        self.steady & !self.tapped | if self.is_tapping { self.tapped } else { 0 }
    }
}
