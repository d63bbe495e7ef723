//! Windows. The calls to user32, shell32 and comctl32 are `unsafe` because they are C; miniquad offers none of them.
#![allow(unsafe_code)]

use super::{Desktop, Mouse, Tracker};
use macroquad::miniquad::window;
use std::ffi::{OsString, c_void};
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

const VK_LBUTTON: i32 = 1;
const VK_RBUTTON: i32 = 2;
const VK_MBUTTON: i32 = 4;
const SM_SWAPBUTTON: i32 = 23;
const WM_DROPFILES: u32 = 0x233;
/// In place of a file's index, it asks how many there are.
const COUNT: u32 = u32::MAX;

type Subclass = unsafe extern "system" fn(*mut c_void, u32, usize, isize, usize, usize) -> isize;

/// Windows calls back with no way to the tracker.
static DROPPED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

// SAFETY: these are the signatures in winuser.h. The functions take only numbers, and accept any.
#[link(name = "user32")]
unsafe extern "system" {
    safe fn GetActiveWindow() -> *mut c_void;
    safe fn GetAsyncKeyState(key: i32) -> i16;
    safe fn GetSystemMetrics(index: i32) -> i32;
}

// SAFETY: these are the signatures in shellapi.h.
#[link(name = "shell32")]
unsafe extern "system" {
    fn DragQueryFileW(drop: usize, index: u32, buffer: *mut u16, length: u32) -> u32;
    fn DragFinish(drop: usize);
}

// SAFETY: these are the signatures in commctrl.h. A window's handle is a number that the system checks.
#[link(name = "comctl32")]
unsafe extern "system" {
    safe fn SetWindowSubclass(window: *mut c_void, subclass: Subclass, id: usize, data: usize) -> i32;
    fn DefSubclassProc(window: *mut c_void, message: u32, first: usize, second: isize) -> isize;
}

/// Gets the window's messages before miniquad, which aborts the process if a folder is dropped, and reports no drop.
unsafe extern "system" fn take_drops(
    window: *mut c_void,
    message: u32,
    first: usize,
    second: isize,
    _: usize,
    _: usize,
) -> isize {
    // SAFETY: the system passes a message with its own parameters, of which the first is here the handle of a drop.
    // Each buffer has the length that is given with it.
    unsafe {
        if message != WM_DROPFILES {
            return DefSubclassProc(window, message, first, second);
        }
        for index in 0..DragQueryFileW(first, COUNT, std::ptr::null_mut(), 0) {
            let mut path = vec![0; DragQueryFileW(first, index, std::ptr::null_mut(), 0) as usize + 1];
            let length = DragQueryFileW(first, index, path.as_mut_ptr(), path.len() as u32);
            DROPPED
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(OsString::from_wide(&path[..length as usize]).into());
        }
        DragFinish(first);
    }
    0
}

#[derive(Clone, Copy)]
struct Placement {
    position: (u32, u32),
    size: (f32, f32),
}

#[derive(Default)]
pub struct Windows {
    takes_drops: bool,
    before_fullscreen: Option<Placement>,
}

impl Desktop for Windows {
    /// An input method would take the letters for itself, and open its box of candidates over the game.
    fn attach(&mut self, _: &mut Tracker) {
        window::set_ime_enabled(false);
    }

    /// The window's handle is only to be had once the window is active.
    fn poll(&mut self, tracker: &mut Tracker) {
        let handle = GetActiveWindow();
        if !self.takes_drops && !handle.is_null() {
            self.takes_drops = SetWindowSubclass(handle, take_drops, 1, 0) != 0;
        }
        tracker.add_dropped_files(DROPPED.lock().unwrap_or_else(PoisonError::into_inner).drain(..));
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
