//! Lua's allocator, which counts.

use super::watchdog::Alarm;
use crate::limits;
use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ffi::c_void;

/// Past the stated limit the hook stops the script, which names the line. Past this, allocation fails outright.
pub const HARD_BYTES: usize = 3 * limits::LUA_BYTES;

/// One instruction that fills a block this large takes as long as thousands of others.
const SLOW_BLOCK_BYTES: usize = 1 << 20;

const ALIGNMENT: usize = 16;

pub struct Memory {
    used: Cell<usize>,
    /// Whether Lua is running, and not Rust. Only then may an allocation fail.
    pub may_fail: Cell<bool>,
    pub alarm: Alarm,
}

impl Memory {
    pub fn new(alarm: Alarm) -> Self {
        Self { used: Cell::new(0), may_fail: Cell::new(false), alarm }
    }

    #[inline]
    pub fn used(&self) -> usize {
        self.used.get()
    }
}

/// Makes, resizes or frees a block.
pub unsafe extern "C" fn allocate(memory: *mut c_void, block: *mut c_void, old: usize, new: usize) -> *mut c_void {
    // SAFETY: Lua passes back the pointer that it was given, and blocks with the sizes that they were made with.
    unsafe {
        let memory = &*memory.cast::<Memory>();
        // For a new block, Lua passes the type of the object in place of a size.
        let old = if block.is_null() { 0 } else { old };
        let used = (memory.used() - old).saturating_add(new);
        if new > old && (used > limits::LUA_BYTES || new > SLOW_BLOCK_BYTES) {
            memory.alarm.ring();
            if used > HARD_BYTES && memory.may_fail.get() {
                return std::ptr::null_mut();
            }
        }
        memory.used.set(used);
        let layout = |size| Layout::from_size_align_unchecked(size, ALIGNMENT);
        let moved = match (old, new) {
            (0, 0) => return std::ptr::null_mut(),
            (_, 0) => {
                alloc::dealloc(block.cast(), layout(old));
                return std::ptr::null_mut();
            }
            (0, _) => alloc::alloc(layout(new)),
            _ => alloc::realloc(block.cast(), layout(old), new),
        };
        if moved.is_null() { alloc::handle_alloc_error(layout(new)) } else { moved.cast() }
    }
}
