//! Lua's allocator, which counts the bytes in use, and numbers the blocks in the order of their making.

use super::watchdog::Alarm;
use crate::limits;
use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ffi::c_void;

/// Past the stated limit the hook stops the script, which names the line. Past this, allocation fails outright.
pub const HARD_BYTES: usize = 3 * limits::LUA_BYTES;

/// One instruction that fills a block this large takes as long as thousands of others.
const SLOW_BLOCK_BYTES: usize = 1 << 20;

/// Before each block stands its number. Lua asks for no wider alignment than that of the number.
const HEADER: usize = size_of::<u64>();

pub struct Memory {
    used: Cell<usize>,
    /// The number of the newest block.
    pub newest: Cell<u64>,
    /// Whether Lua is running, and not Rust. Only then may an allocation fail.
    pub may_fail: Cell<bool>,
    pub alarm: Alarm,
}

impl Memory {
    pub fn new(alarm: Alarm) -> Self {
        Self { used: Cell::new(0), newest: Cell::new(0), may_fail: Cell::new(false), alarm }
    }

    #[inline]
    pub fn used(&self) -> usize {
        self.used.get()
    }
}

/// Where a block's number is.
///
/// # Safety
/// The block must have come from [`allocate`].
#[inline]
pub unsafe fn header(block: *const c_void) -> *mut u64 {
    // SAFETY: the header is part of the same allocation.
    unsafe { block.cast::<u64>().cast_mut().sub(1) }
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
        let layout = |size: usize| Layout::from_size_align_unchecked(size + HEADER, HEADER);
        let start = match (old, new) {
            (0, 0) => return std::ptr::null_mut(),
            (_, 0) => {
                alloc::dealloc(header(block).cast(), layout(old));
                return std::ptr::null_mut();
            }
            (0, _) => alloc::alloc(layout(new)),
            _ => alloc::realloc(header(block).cast(), layout(old), new + HEADER),
        };
        if start.is_null() {
            alloc::handle_alloc_error(layout(new));
        }
        if old == 0 {
            memory.newest.set(memory.newest.get() + 1);
            start.cast::<u64>().write(memory.newest.get());
        }
        start.add(HEADER).cast()
    }
}
