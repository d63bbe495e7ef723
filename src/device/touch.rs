//! The on-screen controls that a game needs on a touch screen. They are the first player's.

use super::{Binding, Controls, Purpose};
use crate::content::DIRECTIONS;
use serde::Serialize;

/// A touch of the picture itself is both of these.
const OF_THE_PICTURE: [&str; 2] = ["touch", "mouse_left"];

#[derive(Debug, PartialEq, Serialize)]
pub struct TouchButton {
    pub label: String,
    /// The key or button that it presses.
    pub key: &'static str,
    /// Its place on the cross, if it has one.
    pub direction: Option<&'static str>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct TouchStick {
    pub label: String,
    /// 0 for the left one, and 1 for the right.
    pub index: usize,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct TouchControls {
    pub buttons: Vec<TouchButton>,
    pub sticks: Vec<TouchStick>,
    /// They take the place of the others while the game shows a menu, whose own rows are too low for a finger.
    pub menu_buttons: Vec<TouchButton>,
    pub can_rewind: bool,
    pub game_size: [f64; 2],
}

/// The first for each direction goes on the cross.
fn buttons_for<'a>(bindings: impl Iterator<Item = &'a Binding>) -> Vec<TouchButton> {
    let mut buttons: Vec<TouchButton> = Vec::new();
    for binding in bindings {
        let Some(key) = binding.keys.iter().find(|key| !OF_THE_PICTURE.contains(key)) else { continue };
        let direction = binding.direction().map(|(_, side)| DIRECTIONS[side].0);
        let direction = direction.filter(|_| buttons.iter().all(|earlier| earlier.direction != direction));
        let label = if binding.action == "menu_select" && binding.label.is_none() {
            "choose".to_owned()
        } else {
            binding.words()
        };
        buttons.push(TouchButton { label, key, direction });
    }
    buttons
}

impl Controls {
    /// A stick for each axis that has one, and a button for all else.
    pub fn for_touch(&self, can_rewind: bool) -> TouchControls {
        let stick = |index| {
            let axis = self.axes.iter().find(|axis| axis.player == 1 && axis.stick == Some(index))?;
            Some(TouchStick { label: axis.name.clone(), index })
        };
        let own = || self.bindings.iter().filter(|binding| binding.player == 1);
        let is_for_menus = |binding: &&Binding| binding.action.starts_with("menu_");
        let has_a_stick =
            |binding: &&Binding| matches!(binding.purpose, Purpose::Axis(axis, _) if self.axes[axis].stick.is_some());
        TouchControls {
            buttons: buttons_for(own().filter(|binding| !is_for_menus(binding) && !has_a_stick(binding))),
            sticks: [0, 1].into_iter().filter_map(stick).collect(),
            menu_buttons: buttons_for(own().filter(is_for_menus)),
            can_rewind,
            game_size: [self.screen.x, self.screen.y],
        }
    }
}
