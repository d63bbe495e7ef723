//! From keys and buttons to a game's actions.

use super::{Input, Saved};
use crate::content::keys;
use crate::runtime::Game;
use crate::world::Latch;

#[derive(Clone)]
pub struct Binding {
    pub action: String,
    pub player: usize,
    pub keys: Vec<&'static str>,
}

impl Binding {
    /// As settings and `--press` write it: `jump`, or `fire:2` for the second player.
    pub fn name(&self) -> String {
        if self.player == 1 { self.action.clone() } else { format!("{}:{}", self.action, self.player) }
    }

    fn accepts(&self, name: &str, pad: usize) -> bool {
        (pad == 0 || pad == self.player) && self.keys.contains(&name)
    }
}

#[derive(Default)]
pub struct Controls {
    /// By input bit.
    pub bindings: Vec<Binding>,
    down: Vec<(&'static str, usize)>,
    pub latch: Latch,
}

impl Controls {
    /// Takes a game's keys, except where the player has chosen others.
    pub fn bind(&mut self, game: &Game, saved: &Saved) {
        let binding = |((action, player), keys): (&(String, usize), &Vec<&'static str>)| {
            let mut binding = Binding { action: action.clone(), player: *player, keys: keys.clone() };
            if let Some(chosen) = saved.keys.get(&binding.name()) {
                binding.keys = chosen.iter().filter_map(|name| keys::named(name).ok()).collect();
            }
            binding
        };
        self.bindings = game.content.schema.actions.iter().zip(&game.content.game.keys).map(binding).collect();
        self.update();
    }

    pub fn feed(&mut self, input: Input) {
        match input {
            Input::Button { name, pad, down } => {
                self.down.retain(|&held| held != (name, pad));
                self.down.extend(down.then_some((name, pad)));
            }
            // The window will not hear of keys that come up while it is away.
            Input::LostFocus => self.down.retain(|&(_, pad)| pad != 0),
            _ => return,
        }
        self.update();
    }

    fn update(&mut self) {
        let is_held = |binding: &Binding| self.down.iter().any(|&(name, pad)| binding.accepts(name, pad));
        let bits = self.bindings.iter().enumerate().map(|(bit, binding)| u64::from(is_held(binding)) << bit);
        self.latch.update(bits.sum());
    }

    pub fn is_down(&self, name: &str) -> bool {
        self.down.iter().any(|&(held, _)| held == name)
    }

    /// Whether the game has a use for a key.
    pub fn is_bound(&self, name: &str) -> bool {
        self.bindings.iter().any(|binding| binding.keys.contains(&name))
    }
}
