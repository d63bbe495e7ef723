//! The window's events, in Moonbox's own names.

use crate::collision::{Aabb, Vec2};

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
    /// A key went down or repeats, with all that the window knows of it. Only the window makes these.
    Key(Keystroke),
    /// The keyboard's layout gives a key this character, or `None` for one outside ASCII.
    KeyLabel { name: &'static str, label: Option<char> },
    /// The pointer moved to this place, in the window's pixels.
    Pointer(Vec2),
    /// A pad's stick moved.
    Stick {
        /// Counted from 1.
        pad: usize,
        /// 0 for the left one, and 1 for the right.
        stick: usize,
        /// From -1 to 1 each way, with y down.
        tilt: Vec2,
    },
    /// The wheel turned by so many notches, away from the user if positive.
    Wheel(f64),
    /// A key typed this character. It follows the key's own event.
    Text(char),
    /// The keyboard went to another window.
    LostFocus,
    /// A click has brought the keyboard back, and means nothing else.
    ClickedBack,
    /// On-screen controls leave this part of the window to the game, or with `None` are gone.
    TouchControls(Option<Aabb>),
    /// The graphics card has lost all that it was given.
    GraphicsReset,
    /// The window is being closed, or the program was interrupted.
    Quit,
}

/// One press of a key. A game knows the key by its place, and Moonbox's shortcuts by what it types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keystroke {
    /// The name of the key in this place on a US keyboard.
    pub(crate) name: &'static str,
    /// The name of the key that a shortcut takes it for: `z` for the key marked Z, wherever that lies.
    /// `None` for a key that went down in another window, since that press was not meant for Moonbox.
    pub(crate) meaning: Option<&'static str>,
    pub(crate) modifiers: Modifiers,
    pub(crate) is_repeat: bool,
}

impl Keystroke {
    /// A first press of a key that means what its name says.
    pub(crate) fn plain(name: &'static str) -> Self {
        Self { name, meaning: Some(name), modifiers: Modifiers::default(), is_repeat: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Modifiers {
    pub ctrl: bool,
    pub alt: bool,
    /// Cmd on a Mac, and the Windows or Super key elsewhere.
    pub cmd: bool,
}

/// What the player has in hand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Device {
    /// With the mouse.
    #[default]
    Keyboard,
    Pad,
    Touch,
}

impl Device {
    pub fn of_key(name: &str) -> Self {
        match name {
            "touch" => Self::Touch,
            _ if name.starts_with("pad_") => Self::Pad,
            _ => Self::Keyboard,
        }
    }
}
