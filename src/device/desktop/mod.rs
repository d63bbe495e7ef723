//! What each system needs beyond miniquad.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(target_os = "linux")]
mod keymap;
#[cfg(not(any(target_os = "linux", windows, target_arch = "wasm32")))]
mod macos;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;
#[cfg(target_os = "linux")]
mod xdnd;

use super::tracker::{MOUSE_BUTTONS, Tracker};
use crate::collision::Vec2;
use macroquad::miniquad::window;

/// Until a game has loaded.
pub const TITLE: &str = "Moonbox";

/// The mouse as it is now, also outside the window.
#[derive(Default)]
pub struct Mouse {
    pub at: Option<Vec2>,
    /// In the order of [`MOUSE_BUTTONS`].
    pub is_down: [bool; MOUSE_BUTTONS.len()],
}

/// Each method does what miniquad does, unless a system has a better way.
pub trait Desktop {
    /// What the window is opened with.
    fn first_title(&self, title: &str) -> String {
        title.to_owned()
    }

    /// miniquad cannot change it.
    fn set_title(&self, _: &str) {}

    /// Called once, when the window has opened.
    fn attach(&mut self, _: &mut Tracker) {}

    /// Called in every frame.
    fn poll(&mut self, _: &mut Tracker) {}

    /// Whether [`poll`](Self::poll) reports the keys and the focus.
    fn reports_keys(&self) -> bool {
        false
    }

    /// Changes when the graphics card has forgotten everything. `None` while nothing can be drawn.
    fn graphics_context(&self) -> Option<u32> {
        Some(0)
    }

    /// For a system on which miniquad misses the release of a button outside the window.
    fn has_mouse(&self) -> bool {
        false
    }

    /// Only asked if [`has_mouse`](Self::has_mouse).
    fn mouse(&self) -> Mouse {
        Mouse::default()
    }

    fn set_fullscreen(&mut self, is_on: bool) {
        window::set_fullscreen(is_on);
    }

    fn copy(&self, text: &str) {
        window::clipboard_set(text);
    }
}

struct Plain;

impl Desktop for Plain {}

#[cfg(target_os = "linux")]
fn native() -> Option<impl Desktop> {
    x11::X11::connect().ok()
}

#[cfg(target_arch = "wasm32")]
fn native() -> Option<impl Desktop> {
    Some(browser::Browser)
}

#[cfg(windows)]
fn native() -> Option<impl Desktop> {
    Some(windows::Windows::default())
}

#[cfg(not(any(target_os = "linux", windows, target_arch = "wasm32")))]
fn native() -> Option<impl Desktop> {
    cfg!(target_os = "macos").then_some(macos::MacOs)
}

/// Call before the window opens.
pub fn open() -> Box<dyn Desktop> {
    match native() {
        Some(desktop) => Box::new(desktop),
        None => Box::new(Plain),
    }
}
