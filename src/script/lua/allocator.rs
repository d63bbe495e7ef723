//! Lua's allocator, which counts the bytes in use.

use super::hooks::Hooks;
use super::pool::Pool;
use crate::limits;
use std::cell::Cell;
use std::ffi::c_void;

/// Past the stated limit the script is stopped, which names the line. Past this, allocation fails outright.
pub const HARD_BYTES: usize = 3 * limits::LUA_BYTES;

#[repr(C)]
pub struct Memory {
    /// They come first, since the patch finds them by the allocator's pointer.
    pub hooks: Hooks,
    used: Cell<usize>,
    /// Whether Lua is running, and not Rust. Only then may an allocation fail.
    pub may_fail: Cell<bool>,
    pool: Pool,
}

impl Memory {
    pub fn new(hooks: Hooks) -> Self {
        Self { hooks, used: Cell::new(0), may_fail: Cell::new(false), pool: Pool::new() }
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
        if used > limits::LUA_BYTES && new > old && memory.may_fail.get() {
            if used > HARD_BYTES {
                return std::ptr::null_mut();
            }
            // A string that keeps doubling would get that far within one slice.
            memory.hooks.set_slice(-1);
        }
        memory.used.set(used);
        memory.pool.resize(block.cast(), old, new).cast()
    }
}
