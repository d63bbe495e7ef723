//! Windows. The calls to user32 and shell32 are `unsafe` because they are C; miniquad offers none of them.
#![allow(unsafe_code)]

use super::{Desktop, Mouse, Tracker};
use macroquad::miniquad::window;
use std::ffi::c_void;

const VK_LBUTTON: i32 = 1;
const VK_RBUTTON: i32 = 2;
const VK_MBUTTON: i32 = 4;
const SM_SWAPBUTTON: i32 = 23;

// SAFETY: these are the signatures in winuser.h. The functions take only numbers, and accept any.
#[link(name = "user32")]
unsafe extern "system" {
    safe fn GetActiveWindow() -> *mut c_void;
    safe fn GetAsyncKeyState(key: i32) -> i16;
    safe fn GetSystemMetrics(index: i32) -> i32;
}

// SAFETY: this is the signature in shellapi.h. A window's handle is a number that the system checks.
#[link(name = "shell32")]
unsafe extern "system" {
    safe fn DragAcceptFiles(window: *mut c_void, accepts: i32);
}

#[derive(Clone, Copy)]
struct Placement {
    position: (u32, u32),
    size: (f32, f32),
}

#[derive(Default)]
pub struct Windows {
    refuses_drops: bool,
    before_fullscreen: Option<Placement>,
}

impl Desktop for Windows {
    /// An input method would take the letters for itself, and open its box of candidates over the game.
    fn attach(&mut self, _: &mut Tracker) {
        window::set_ime_enabled(false);
    }

    /// miniquad aborts the process if a folder is dropped on the window. The window's handle is only to be had once
    /// the window is active.
    fn poll(&mut self, _: &mut Tracker) {
        let handle = GetActiveWindow();
        if !self.refuses_drops && !handle.is_null() {
            DragAcceptFiles(handle, 0);
            self.refuses_drops = true;
        }
    }

    fn has_mouse(&self) -> bool {
        true
    }

    fn mouse(&self) -> Mouse {
        // The codes are those of the physical buttons, which a left-handed user has swapped.
        let is_swapped = GetSystemMetrics(SM_SWAPBUTTON) != 0;
        let codes =
            if is_swapped { [VK_RBUTTON, VK_MBUTTON, VK_LBUTTON] } else { [VK_LBUTTON, VK_MBUTTON, VK_RBUTTON] };
        Mouse { at: None, is_down: codes.map(|code| GetAsyncKeyState(code) < 0) }
    }

    /// miniquad leaves full screen with a window that is as large as the screen.
    fn set_fullscreen(&mut self, is_on: bool) {
        window::set_fullscreen(is_on);
        if is_on {
            let placement = Placement { position: window::get_window_position(), size: window::screen_size() };
            self.before_fullscreen = Some(placement);
        } else if let Some(Placement { position: (x, y), size: (width, height) }) = self.before_fullscreen.take() {
            window::set_window_size(width as u32, height as u32);
            window::set_window_position(x, y);
        }
    }
}
