//! All that passes between the web player and its page. `web/requests.js` is the other side, and lists the requests.
//!
//! Calling JavaScript and C's allocator is `unsafe`.
#![allow(unsafe_code)]

use serde::de::DeserializeOwned;
use std::alloc::{GlobalAlloc, Layout};
use std::time::Duration;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    /// Gives the length of the answer, or -1 if there is none.
    fn request(name: *const u8, name_length: usize, body: *const u8, body_length: usize) -> isize;
    fn take_answer(room: *mut u8);
}

/// Has the page do something, and gives its answer, if it has one. What follows a space in `name` is an argument.
pub fn ask(name: &str, body: &[u8]) -> Option<Vec<u8>> {
    // SAFETY: the page only reads the two slices, and then writes exactly as many bytes as it has announced.
    unsafe {
        let length = request(name.as_ptr(), name.len(), body.as_ptr(), body.len());
        let mut answer = vec![0; usize::try_from(length).ok()?];
        take_answer(answer.as_mut_ptr());
        Some(answer)
    }
}

pub fn ask_for_text(name: &str, body: &[u8]) -> Option<String> {
    ask(name, body).map(|answer| String::from_utf8_lossy(&answer).into_owned())
}

pub fn ask_for_json<T: DeserializeOwned>(name: &str) -> Option<T> {
    serde_json::from_slice(&ask(name, &[])?).ok()
}

pub fn tell(name: &str, text: &str) {
    ask(name, text.as_bytes());
}

pub fn uptime() -> Duration {
    Duration::from_secs_f64(milliseconds() / 1000.0)
}

/// The browser paces the frames.
pub fn sleep(_: Duration) {}

pub fn write_line(text: &str) {
    tell("log", text);
}

/// Hands over the texts on the screen, if a test has asked the page for them.
pub fn tell_test(texts: impl FnOnce() -> String) {
    if super::HAS_TOOLS && ask("wants_texts", &[]).is_some() {
        tell("texts", &texts());
    }
}

/// Lua's C library has an allocator that takes all free memory for its own, so Rust must use that one too.
struct AllocatorOfC;

#[global_allocator]
static ALLOCATOR: AllocatorOfC = AllocatorOfC;

/// Every block of `malloc` has this much.
const USUAL_ALIGNMENT: usize = 16;

unsafe extern "C" {
    fn aligned_alloc(alignment: usize, size: usize) -> *mut u8;
    fn realloc(block: *mut u8, size: usize) -> *mut u8;
    fn free(block: *mut u8);
}

// SAFETY: C's functions give blocks of the size and alignment that are asked for, or null.
unsafe impl GlobalAlloc for AllocatorOfC {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { aligned_alloc(layout.align(), layout.size()) }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { free(block) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            if layout.align() <= USUAL_ALIGNMENT {
                return realloc(block, size);
            }
            let moved = aligned_alloc(layout.align(), size);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                free(block);
            }
            moved
        }
    }
}
