//! From keys and buttons to a game's actions.

use super::layout::Layout;
use super::{InputEvent, Keystroke, Saved};
use crate::runtime::Game;
use crate::world::{Latch, TickInput};

/// The keys and buttons of one action of one player.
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

    fn accepts(&self, button: Button) -> bool {
        (!button.is_on_pad() || button.pad == self.player) && self.keys.contains(&button.name)
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Button {
    name: &'static str,
    pad: usize,
}

impl Button {
    fn is_on_pad(self) -> bool {
        self.pad != 0
    }
}

#[derive(Default)]
pub struct Controls {
    /// By input bit.
    pub bindings: Vec<Binding>,
    pub layout: Layout,
    down: Vec<Button>,
    latch: Latch,
}

impl Controls {
    /// Takes a game's keys, except where the player has chosen others.
    pub fn bind(&mut self, game: &Game, saved: &Saved) {
        self.bindings.clear();
        for ((action, player), declared) in game.content.schema.actions.iter().zip(&game.content.game.keys) {
            let mut binding = Binding { action: action.clone(), player: *player, keys: declared.clone() };
            if let Some(chosen) = saved.keys.get(&binding.name()) {
                binding.keys = chosen.iter().filter_map(|name| self.layout.key_of_setting(name)).collect();
            }
            self.bindings.push(binding);
        }
        self.update_latch();
    }

    /// As the player reads them: `space, pad a`.
    pub fn key_list(&self, binding: &Binding) -> String {
        let keys: Vec<String> = binding.keys.iter().map(|key| self.layout.describe(key)).collect();
        keys.join(", ")
    }

    pub fn feed(&mut self, event: InputEvent) {
        match event {
            InputEvent::Button { name, pad, down } => self.set_down(Button { name, pad }, down),
            // A key that repeats is down, even if it went down in another window.
            InputEvent::Key(Keystroke { name, .. }) | InputEvent::Repeat(name) => {
                self.set_down(Button { name, pad: 0 }, true);
            }
            // The window will not hear of keys that come up while it is away.
            InputEvent::LostFocus => self.down.retain(|button| button.is_on_pad()),
            _ => return,
        }
        self.update_latch();
    }

    fn set_down(&mut self, button: Button, is_down: bool) {
        self.down.retain(|&held| held != button);
        if is_down {
            self.down.push(button);
        }
    }

    fn update_latch(&mut self) {
        let mut held = 0;
        for (bit, binding) in self.bindings.iter().enumerate() {
            if self.down.iter().any(|&button| binding.accepts(button)) {
                held |= 1 << bit;
            }
        }
        self.latch.update(held);
    }

    /// The input of the next tick.
    pub fn take_input(&mut self) -> TickInput {
        TickInput::holding(self.latch.take())
    }

    /// Forgets taps that were made while the game stood still.
    pub fn forget_taps(&mut self) {
        self.latch.forget_taps();
    }

    pub fn is_down(&self, name: &str) -> bool {
        self.down.iter().any(|button| button.name == name)
    }

    /// Whether the game has a use for a key.
    pub fn is_bound(&self, name: &str) -> bool {
        self.bindings.iter().any(|binding| binding.keys.contains(&name))
    }
}
