//! Stands in for pads on Linux, where they need libudev's headers and so the cargo feature `gamepad`.

use super::InputEvent;

pub struct Pads;

impl Pads {
    pub fn open() -> Self {
        Self
    }

    pub fn poll(&mut self, _: &mut Vec<InputEvent>) {}
}
