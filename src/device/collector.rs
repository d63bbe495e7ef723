//! Takes miniquad's events, except those that the desktop knows better.

use super::layout::shortcut_of;
use super::tracker::{MOUSE_BUTTONS, Tracker};
use super::{InputEvent, Keystroke, Modifiers};
use crate::collision::Vec2;
use crate::content::keys::{self, KEYBOARD};
use KeyCode::*;
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, TouchPhase, window};
use std::cell::{RefCell, RefMut};
use std::rc::Rc;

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
    Backslash, GraveAccent, EXTRA_KEY,
];

/// What miniquad reports for one notch of the wheel.
const WHEEL_NOTCH: f64 = if cfg!(windows) {
    120.0
} else if cfg!(target_os = "macos") {
    10.0
} else if cfg!(target_arch = "wasm32") {
    100.0
} else {
    1.0
};

/// macOS has the arrows and the like type these private characters.
const MAC_FUNCTION_KEYS: std::ops::RangeInclusive<char> = '\u{f700}'..='\u{f8ff}';

const EXTRA_KEY: KeyCode = if cfg!(windows) { World2 } else { World1 };

#[rustfmt::skip]
pub const RESERVED: [(KeyCode, &str); 14] = [
    (Escape, "escape"), (Backspace, "backspace"), (F1, "f1"), (F2, "f2"), (F3, "f3"), (F4, "f4"), (F5, "f5"),
    (F6, "f6"), (F7, "f7"), (F8, "f8"), (F9, "f9"), (F10, "f10"), (F11, "f11"), (F12, "f12"),
];

fn key_name(key: KeyCode) -> Option<&'static str> {
    BINDABLE.into_iter().zip(KEYBOARD).chain(RESERVED).find(|&(known, _)| known == key).map(|(_, name)| name)
}

fn button_name(button: MouseButton) -> Option<&'static str> {
    match button {
        MouseButton::Left => Some("mouse_left"),
        MouseButton::Right => Some("mouse_right"),
        MouseButton::Middle => Some("mouse_middle"),
        MouseButton::Unknown => None,
    }
}

/// With Ctrl held, the letters type the control characters 1 to 26.
fn without_ctrl(character: char) -> char {
    match character {
        '\x01'..='\x1a' => char::from(character as u8 - 1 + b'a'),
        _ => character,
    }
}

pub struct Collector {
    pub tracker: Rc<RefCell<Tracker>>,
    /// Says whether the window stays open. It is dropped once it has said no.
    pub frame: Option<Box<dyn FnMut() -> bool>>,
    /// Whether the keys and the focus are taken from miniquad.
    pub takes_keys: bool,
    /// Whether the releases of mouse buttons are.
    pub takes_releases: bool,
}

impl Collector {
    fn tracker(&self) -> RefMut<'_, Tracker> {
        self.tracker.borrow_mut()
    }
}

impl EventHandler for Collector {
    fn update(&mut self) {}

    fn draw(&mut self) {
        if self.frame.as_mut().is_some_and(|frame| !frame()) {
            // On some systems the process ends with the window.
            self.frame = None;
            window::order_quit();
        }
    }

    fn quit_requested_event(&mut self) {
        if self.frame.is_some() {
            window::cancel_quit();
            self.tracker().push(InputEvent::Quit);
        }
    }

    fn files_dropped_event(&mut self) {
        self.tracker().add_dropped_files((0..window::dropped_file_count()).filter_map(window::dropped_file_path));
    }

    fn key_down_event(&mut self, key: KeyCode, mods: KeyMods, is_repeat: bool) {
        if self.takes_keys
            && let Some(name) = key_name(key)
        {
            let modifiers = Modifiers { ctrl: mods.ctrl, alt: mods.alt, cmd: mods.logo };
            self.tracker().key_down(key as u32, Keystroke { modifiers, is_repeat, ..Keystroke::plain(name) });
        }
    }

    /// Windows and macOS name a key by its place, and then say what it typed. On X11 the character comes first, and
    /// miniquad's name is that of the character already.
    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        if !cfg!(target_os = "linux") {
            take_character(&mut self.tracker(), character);
        }
        if self.takes_keys && !character.is_control() && !MAC_FUNCTION_KEYS.contains(&character) {
            self.tracker().push(InputEvent::Text(character));
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        if !self.takes_keys {
            return;
        }
        self.tracker().key_up(key as u32);
        // macOS does not report the keys that come up while Cmd is held.
        if cfg!(target_os = "macos") && matches!(key, LeftSuper | RightSuper) {
            self.tracker().set_held_keys(&[]);
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.tracker().push(InputEvent::Pointer(Vec2::new(x.into(), y.into())));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.tracker().push(InputEvent::Wheel(f64::from(y) / WHEEL_NOTCH));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        if let Some(name) = button_name(button) {
            self.tracker().button_down(name);
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        if let Some(name) = button_name(button).filter(|_| self.takes_releases) {
            self.tracker().button_up(name);
        }
    }

    fn mouse_enter_event(&mut self, held: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        if self.takes_releases && held == MouseButton::Unknown {
            MOUSE_BUTTONS.into_iter().for_each(|name| self.tracker().button_up(name));
        }
    }

    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        let at = Vec2::new(x.into(), y.into());
        match phase {
            TouchPhase::Started => self.tracker().finger_down(id, at),
            TouchPhase::Moved => self.tracker().finger_moved(id, at),
            TouchPhase::Ended | TouchPhase::Cancelled => self.tracker().finger_up(id),
        }
    }

    fn window_restored_event(&mut self) {
        if self.takes_keys {
            self.tracker().regain_focus();
            // Any key may have come up meanwhile. One that is still held is taken up again when it repeats.
            self.tracker().set_held_keys(&[]);
        }
    }

    fn window_minimized_event(&mut self) {
        if self.takes_keys {
            self.tracker().lose_focus();
        }
    }
}

/// Gives the keystroke just before a character the meaning of that character.
fn take_character(tracker: &mut Tracker, character: char) {
    // Enter, Tab and Backspace type control characters too, so they must not be taken for letters.
    if let Some(stroke) = tracker.last_keystroke()
        && keys::types_a_character(stroke.name)
        && let Some(meaning) = shortcut_of(without_ctrl(character))
    {
        stroke.meaning = Some(meaning);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn collector() -> Collector {
        Collector { tracker: Rc::default(), frame: None, takes_keys: true, takes_releases: true }
    }

    #[test]
    fn a_key_means_the_character_that_follows_it() {
        let cases = [
            (Y, '\x1a', "y", "z"),
            (Semicolon, 'm', "semicolon", "m"),
            (Key0, '=', "0", "equal"),
            (M, 'ь', "m", "m"),
            (Enter, '\r', "enter", "enter"),
        ];
        for (key, character, name, meaning) in cases {
            let mut collector = collector();
            collector.key_down_event(key, KeyMods::default(), false);
            take_character(&mut collector.tracker(), character);
            let stroke = Keystroke { meaning: Some(meaning), ..Keystroke::plain(name) };
            assert_eq!(collector.tracker().take_events(), [InputEvent::Key(stroke)]);
        }
    }

    #[test]
    fn a_pointer_that_comes_back_with_no_button_releases_them_all() {
        let mut collector = collector();
        collector.mouse_button_down_event(MouseButton::Left, 0.0, 0.0);
        collector.mouse_button_down_event(MouseButton::Right, 0.0, 0.0);
        collector.mouse_button_up_event(MouseButton::Middle, 0.0, 0.0);
        assert!(collector.tracker().holds_a_button());
        collector.mouse_enter_event(MouseButton::Unknown, 0.0, 0.0);
        assert!(!collector.tracker().holds_a_button());
    }
}
