//! The window's events, in Moonbox's own names.

use crate::collision::Vec2;
use crate::content::keys::KEYBOARD;
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, TouchPhase};

/// Something that the player did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputEvent {
    /// A key or button went down or came up.
    Button {
        /// As a game's `actions` write it, or `escape`, `backspace`, `f1` to `f12` or `pad_start`.
        name: &'static str,
        /// Counted from 1, and 0 for the keyboard and the pointer.
        pad: usize,
        down: bool,
    },
    /// A key that is being held repeats.
    Repeat(&'static str),
    /// The pointer moved to this place, in the window's pixels.
    Pointer(Vec2),
    /// The keyboard went to another window.
    LostFocus,
    /// The window is being closed, or the program was interrupted.
    Quit,
}

use KeyCode::*;

/// In the order of [`KEYBOARD`].
#[rustfmt::skip]
const BINDABLE: [KeyCode; KEYBOARD.len()] = [
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9,
    Space, Enter, Tab, Up, Down, Left, Right,
    LeftShift, RightShift, LeftControl, RightControl, LeftAlt, RightAlt,
    Insert, Delete, Home, End, PageUp, PageDown,
    Comma, Period, Slash, Semicolon, Apostrophe, Minus, Equal, LeftBracket, RightBracket,
    Kp0, Kp1, Kp2, Kp3, Kp4, Kp5, Kp6, Kp7, Kp8, Kp9, KpEnter,
];

#[rustfmt::skip]
const RESERVED: [(KeyCode, &str); 14] = [
    (Escape, "escape"), (Backspace, "backspace"), (F1, "f1"), (F2, "f2"), (F3, "f3"), (F4, "f4"), (F5, "f5"),
    (F6, "f6"), (F7, "f7"), (F8, "f8"), (F9, "f9"), (F10, "f10"), (F11, "f11"), (F12, "f12"),
];

fn key_name(key: KeyCode) -> Option<&'static str> {
    BINDABLE.into_iter().zip(KEYBOARD).chain(RESERVED).find(|&(known, _)| known == key).map(|(_, name)| name)
}

#[derive(Default)]
pub struct Collector {
    pub events: Vec<InputEvent>,
}

impl Collector {
    fn button(&mut self, name: Option<&'static str>, down: bool) {
        if let Some(name) = name {
            self.events.push(InputEvent::Button { name, pad: 0, down });
        }
    }

    fn mouse(&mut self, button: MouseButton, down: bool) {
        let name = match button {
            MouseButton::Left => Some("mouse_left"),
            MouseButton::Right => Some("mouse_right"),
            MouseButton::Middle => Some("mouse_middle"),
            MouseButton::Unknown => None,
        };
        self.button(name, down);
    }
}

impl EventHandler for Collector {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, repeat: bool) {
        match key_name(key) {
            Some(name) if repeat => self.events.push(InputEvent::Repeat(name)),
            name => self.button(name, true),
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.button(key_name(key), false);
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push(InputEvent::Pointer(Vec2::new(x.into(), y.into())));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.mouse(button, true);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.mouse(button, false);
    }

    fn touch_event(&mut self, phase: TouchPhase, _: u64, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        if phase != TouchPhase::Moved {
            self.button(Some("touch"), phase == TouchPhase::Started);
        }
    }

    /// X11 takes the focus away and gives it straight back when it merely changes how it is held.
    fn window_restored_event(&mut self) {
        self.events.retain(|&event| event != InputEvent::LostFocus);
    }

    fn window_minimized_event(&mut self) {
        self.events.push(InputEvent::LostFocus);
    }
}
