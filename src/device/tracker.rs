//! Keeps track of what is held, so that each press is reported once and is followed by its release. No system promises
//! that: a key can come up in another window, and a mouse button beyond the window's edge.

use super::{InputEvent, Keystroke};
use crate::collision::Vec2;
use std::path::PathBuf;

pub const MOUSE_BUTTONS: [&str; 3] = ["mouse_left", "mouse_middle", "mouse_right"];

const FINGER_BUTTONS: [&str; 2] = ["touch", "mouse_left"];

/// A key of the keyboard. The code is the system's, and stays the same if the layout changes while the key is held.
#[derive(Clone, Copy)]
pub struct HeldKey {
    pub code: u32,
    pub name: &'static str,
}

#[derive(Default)]
pub struct Tracker {
    events: Vec<InputEvent>,
    keys: Vec<HeldKey>,
    buttons: Vec<&'static str>,
    /// By their ids. The pointer follows the first.
    fingers: Vec<u64>,
    dropped_files: Vec<PathBuf>,
}

impl Tracker {
    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<InputEvent> {
        // The window will not hear of what comes up while it is away.
        if self.events.contains(&InputEvent::LostFocus) {
            self.set_held_keys(&[]);
            self.fingers.clear();
            for name in self.buttons.clone() {
                self.button_up(name);
            }
        }
        std::mem::take(&mut self.events)
    }

    pub fn push(&mut self, event: InputEvent) {
        self.events.push(event);
    }

    /// The newest event, if that is a keystroke.
    pub fn last_keystroke(&mut self) -> Option<&mut Keystroke> {
        match self.events.last_mut() {
            Some(InputEvent::Key(stroke)) => Some(stroke),
            _ => None,
        }
    }

    fn release(&mut self, name: &'static str) {
        self.events.push(InputEvent::Button { name, pad: 0, down: false });
    }

    fn holds_key(&self, code: u32) -> bool {
        self.keys.iter().any(|key| key.code == code)
    }

    /// The system's word that a key repeats is believed only of a key that is known to be down.
    pub fn key_down(&mut self, code: u32, mut stroke: Keystroke) {
        stroke.is_repeat &= self.holds_key(code);
        if !stroke.is_repeat {
            self.key_up(code);
            self.keys.push(HeldKey { code, name: stroke.name });
        } else if !self.keys.iter().any(|key| key.code == code && key.name == stroke.name) {
            // The layout has changed under the key, and its release will be reported by its old name.
            return;
        }
        self.events.push(InputEvent::Key(stroke));
    }

    pub fn key_up(&mut self, code: u32) {
        if let Some(index) = self.keys.iter().position(|key| key.code == code) {
            let key = self.keys.remove(index);
            self.release(key.name);
        }
    }

    /// Catches up with what happened while the window did not have the keyboard.
    pub fn set_held_keys(&mut self, held: &[HeldKey]) {
        for key in self.keys.clone() {
            if !held.iter().any(|other| other.code == key.code) {
                self.key_up(key.code);
            }
        }
        for key in held {
            if !self.holds_key(key.code) {
                self.key_down(key.code, Keystroke { meaning: None, ..Keystroke::plain(key.name) });
            }
        }
    }

    pub fn holds_a_button(&self) -> bool {
        !self.buttons.is_empty()
    }

    pub fn button_down(&mut self, name: &'static str) {
        self.button_up(name);
        self.buttons.push(name);
        self.events.push(InputEvent::Button { name, pad: 0, down: true });
    }

    pub fn button_up(&mut self, name: &'static str) {
        if self.buttons.contains(&name) {
            self.buttons.retain(|&held| held != name);
            self.release(name);
        }
    }

    /// All fingers together are one press, which lasts until the last is lifted.
    pub fn finger_down(&mut self, id: u64, at: Vec2) {
        self.fingers.retain(|&other| other != id);
        self.fingers.push(id);
        self.finger_moved(id, at);
        if self.fingers.len() == 1 {
            FINGER_BUTTONS.into_iter().for_each(|name| self.button_down(name));
        }
    }

    pub fn finger_moved(&mut self, id: u64, at: Vec2) {
        if self.fingers.first() == Some(&id) {
            self.events.push(InputEvent::Pointer(at));
        }
    }

    pub fn finger_up(&mut self, id: u64) {
        self.fingers.retain(|&other| other != id);
        if self.fingers.is_empty() {
            FINGER_BUTTONS.into_iter().for_each(|name| self.button_up(name));
        }
    }

    pub fn add_dropped_files(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.dropped_files.extend(files);
    }

    pub fn take_dropped_files(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.dropped_files)
    }

    pub fn lose_focus(&mut self) {
        self.events.push(InputEvent::LostFocus);
    }

    /// A loss within the same frame does not count: X11 takes the focus away and gives it straight back when it merely
    /// changes how it is held.
    pub fn regain_focus(&mut self) {
        self.events.retain(|&event| event != InputEvent::LostFocus);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPACE: HeldKey = HeldKey { code: 1, name: "space" };
    const TAB: HeldKey = HeldKey { code: 2, name: "tab" };

    fn repeat(name: &'static str) -> Keystroke {
        Keystroke { is_repeat: true, ..Keystroke::plain(name) }
    }

    fn press(name: &'static str) -> InputEvent {
        InputEvent::Key(Keystroke::plain(name))
    }

    fn release(name: &'static str) -> InputEvent {
        InputEvent::Button { name, pad: 0, down: false }
    }

    fn holding(key: HeldKey) -> Tracker {
        let mut tracker = Tracker::default();
        tracker.key_down(key.code, Keystroke::plain(key.name));
        tracker.take_events();
        tracker
    }

    #[test]
    fn a_key_that_came_up_in_another_window_does_not_repeat() {
        let mut tracker = holding(SPACE);
        tracker.key_down(SPACE.code, repeat("space"));
        tracker.lose_focus();
        assert_eq!(tracker.take_events(), [InputEvent::Key(repeat("space")), InputEvent::LostFocus, release("space")]);
        tracker.regain_focus();
        tracker.key_down(SPACE.code, repeat("space"));
        assert_eq!(tracker.take_events(), [press("space")]);
    }

    #[test]
    fn a_short_absence_does_not_pause_and_changes_only_the_keys_that_changed() {
        let mut tracker = holding(SPACE);
        tracker.lose_focus();
        tracker.regain_focus();
        tracker.set_held_keys(&[SPACE]);
        assert_eq!(tracker.take_events(), []);
        tracker.set_held_keys(&[TAB]);
        let meaningless_tab = InputEvent::Key(Keystroke { meaning: None, ..Keystroke::plain("tab") });
        assert_eq!(tracker.take_events(), [release("space"), meaningless_tab]);
    }

    #[test]
    fn a_second_press_brings_the_release_that_was_missed() {
        let mut tracker = holding(SPACE);
        tracker.key_down(SPACE.code, Keystroke::plain("space"));
        assert_eq!(tracker.take_events(), [release("space"), press("space")]);

        tracker.button_up("mouse_left");
        tracker.button_down("mouse_left");
        tracker.button_down("mouse_left");
        let click = InputEvent::Button { name: "mouse_left", pad: 0, down: true };
        assert_eq!(tracker.take_events(), [click, release("mouse_left"), click]);
    }

    #[test]
    fn a_second_finger_neither_presses_nor_points_and_the_last_lets_go() {
        let mut tracker = Tracker::default();
        tracker.finger_down(7, Vec2::X);
        assert_eq!(tracker.take_events().len(), 3);
        tracker.finger_down(8, Vec2::Y);
        tracker.finger_moved(8, Vec2::ZERO);
        tracker.finger_up(8);
        assert_eq!(tracker.take_events(), []);
        tracker.finger_up(7);
        assert_eq!(tracker.take_events(), FINGER_BUTTONS.map(release));
    }

    #[test]
    fn a_key_keeps_its_name_while_it_is_held() {
        let mut tracker = holding(SPACE);
        tracker.key_down(SPACE.code, repeat("tab"));
        tracker.key_up(SPACE.code);
        assert_eq!(tracker.take_events(), [release("space")]);
    }
}
