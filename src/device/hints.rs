//! A game's controls as a player would say them, for the device in hand.

use super::{Binding, Controls, Device, Purpose};
use crate::content::keys;

/// The start screen names so many of each player's.
const MOST_HINTS: usize = 6;
/// Letters are read as they lie: up, left, down, right.
const ORDER_OF_LETTERS: [usize; 4] = [2, 0, 3, 1];

/// Such as `Arrows` and `move`.
pub struct Hint {
    pub keys: String,
    pub does: String,
}

impl Controls {
    /// The second player's keys are on the keyboard, whatever the first has in hand.
    fn key_for(&self, binding: &Binding) -> Option<&'static str> {
        match self.device() {
            Device::Touch => None,
            device => binding.key_on(device).or_else(|| binding.key_on(Device::Keyboard)),
        }
    }

    /// What `draw:key_name` gives, by input bit.
    pub fn key_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for binding in &self.bindings {
            if let Purpose::Action(bit) | Purpose::Menu(bit) = binding.purpose {
                names.resize(names.len().max(bit + 1), String::new());
                names[bit] = self.key_for(binding).map_or(String::new(), |key| self.layout.label(key));
            }
        }
        names
    }

    /// On a touch screen there are none for what has a labelled control.
    pub fn hints(&self, player: usize) -> Vec<Hint> {
        let is_own = |binding: &&Binding| binding.player == player && !binding.is_for_menus();
        let mut left: Vec<&Binding> = self.bindings.iter().filter(is_own).collect();
        if self.device() == Device::Touch {
            let is_tapped = |binding: &&Binding| binding.keys.iter().any(|key| matches!(*key, "touch" | "mouse_left"));
            let hint = |binding: &Binding| Hint { keys: keys::label("touch"), does: binding.words() };
            return left.into_iter().filter(is_tapped).map(hint).collect();
        }
        let mut hints = self.hints_for_sticks(player, &mut left);
        while !left.is_empty() {
            let first = left.remove(0);
            let stem = first.direction().map(|(stem, _)| stem);
            let is_alike = |other: &mut &Binding| stem.is_some() && other.direction().map(|(stem, _)| stem) == stem;
            let others: Vec<&Binding> = left.extract_if(.., is_alike).collect();
            hints.push(match stem.filter(|_| !others.is_empty()) {
                Some(stem) => self.hint_for_directions(stem, &[&[first], &others[..]].concat()),
                None => Hint {
                    keys: self.key_for(first).map_or(String::new(), |key| self.layout.label(key)),
                    does: first.words(),
                },
            });
        }
        // An axis that no key moves is what the mouse stands in for.
        let has_keys =
            |index| self.bindings.iter().any(|it| matches!(it.purpose, Purpose::Axis(axis, _) if axis == index));
        let aimed = self.axes.iter().enumerate().find(|(index, axis)| axis.player == player && !has_keys(*index));
        if let Some((_, axis)) = aimed.filter(|_| self.has_pointer && self.device() == Device::Keyboard) {
            hints.push(Hint { keys: "Mouse".to_owned(), does: axis.name.clone() });
        }
        hints.retain(|hint| !hint.keys.is_empty());
        hints.truncate(MOST_HINTS);
        hints
    }

    /// Takes the keys of those axes out of `bindings`.
    fn hints_for_sticks(&self, player: usize, bindings: &mut Vec<&Binding>) -> Vec<Hint> {
        let mut hints = Vec::new();
        for (index, axis) in self.axes.iter().enumerate().filter(|(_, axis)| axis.player == player) {
            if let Some(stick) = axis.stick.filter(|_| self.device() == Device::Pad) {
                bindings.retain(|binding| !matches!(binding.purpose, Purpose::Axis(own, _) if own == index));
                hints.push(Hint { keys: ["Left stick", "Right stick"][stick].to_owned(), does: axis.name.clone() });
            }
        }
        hints
    }

    fn hint_for_directions(&self, stem: String, bindings: &[&Binding]) -> Hint {
        let mut by_side = [None; 4];
        for binding in bindings {
            by_side[binding.direction().map_or(0, |(_, side)| side)] = self.key_for(binding);
        }
        let labels = by_side.map(|key| key.map(|key| self.layout.label(key)));
        let is_a_letter = |label: &Option<String>| label.as_ref().is_some_and(|label| label.len() == 1);
        let keys = match by_side {
            [Some("left"), Some("right"), Some("up"), Some("down")] => "Arrows".to_owned(),
            _ if by_side.iter().flatten().any(|key| Device::of_key(key) == Device::Pad) => "D-pad".to_owned(),
            _ if labels.iter().all(is_a_letter) => {
                ORDER_OF_LETTERS.iter().filter_map(|&side| labels[side].clone()).collect()
            }
            _ => labels.into_iter().flatten().collect::<Vec<_>>().join(" "),
        };
        Hint { keys, does: if stem.is_empty() { "move".to_owned() } else { stem } }
    }
}
