//! The on-screen controls that a game needs on a touch screen. They are the first player's.

use super::{Controls, Purpose};
use serde::Serialize;

/// A touch of the picture itself is both of these.
const OF_THE_PICTURE: [&str; 2] = ["touch", "mouse_left"];

#[derive(Debug, PartialEq, Serialize)]
pub struct TouchButton {
    pub label: String,
    /// The key or button that it presses.
    pub key: &'static str,
}

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct TouchControls {
    pub buttons: Vec<TouchButton>,
    /// 0 for the left one, and 1 for the right.
    pub sticks: Vec<usize>,
    pub can_rewind: bool,
}

impl Controls {
    /// A stick for each axis that has one, and a button for all else. A menu's items are touched themselves.
    pub fn for_touch(&self, can_rewind: bool) -> TouchControls {
        let mut sticks: Vec<usize> =
            self.stick_of_axis.iter().flatten().filter(|(player, _)| *player == 1).map(|&(_, stick)| stick).collect();
        sticks.sort_unstable();
        sticks.dedup();
        let mut buttons = Vec::new();
        for binding in self.bindings.iter().filter(|binding| binding.player == 1) {
            let needs_a_button = match binding.purpose {
                Purpose::Action(_) => true,
                Purpose::Axis(axis, _) => self.stick_of_axis[axis].is_none(),
                Purpose::Menu(_) => false,
            };
            if needs_a_button && let Some(key) = binding.keys.iter().find(|key| !OF_THE_PICTURE.contains(key)) {
                buttons.push(TouchButton { label: binding.action.replace('_', " "), key });
            }
        }
        TouchControls { buttons, sticks, can_rewind }
    }
}
