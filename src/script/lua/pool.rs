//! Keeps the small blocks that Lua frees. Its collector frees them by the thousand, more than the system's allocator
//! keeps at hand, and scripts soon want as many again.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::null_mut;

/// Lua asks for no wider alignment.
const ALIGNMENT: usize = size_of::<u64>();
/// The size of a small block is rounded up to a multiple of this.
const STEP: usize = 8;
const LARGEST: usize = 384;
const MOST_BYTES: usize = 2 << 20;

pub struct Pool {
    /// By size, the first free block. Each holds the address of the next.
    free: [Cell<*mut u8>; LARGEST / STEP + 1],
    room: Cell<usize>,
}

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size.next_multiple_of(STEP), ALIGNMENT).expect("the limit of memory comes first")
}

fn checked(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() { alloc::handle_alloc_error(layout(size)) } else { block }
}

// SAFETY, for every block below: each block in a list was made with the layout of that list, and nothing else has it.
impl Pool {
    pub fn new() -> Self {
        // Valgrind must see each block freed, to tell if it is used after that.
        let room = if std::env::var_os("MOONBOX_TEST_VALGRIND").is_some() { 0 } else { MOST_BYTES };
        Self { free: [const { Cell::new(null_mut()) }; _], room: Cell::new(room) }
    }

    /// Makes a block if `old` is 0, and frees it if `new` is.
    ///
    /// # Safety
    /// Unless `old` is 0, this pool must have given the block that size. It is not used afterwards.
    #[inline(always)]
    pub unsafe fn resize(&self, block: *mut u8, old: usize, new: usize) -> *mut u8 {
        match (old, new) {
            (0, 0) => null_mut(),
            (0, _) => self.take(new),
            (_, 0) => {
                unsafe { self.give_back(block, old) };
                null_mut()
            }
            _ => checked(unsafe { alloc::realloc(block, layout(old), layout(new).size()) }, new),
        }
    }

    #[inline(always)]
    fn take(&self, size: usize) -> *mut u8 {
        let Some(list) = self.free.get(size.div_ceil(STEP)).filter(|list| !list.get().is_null()) else {
            return checked(unsafe { alloc::alloc(layout(size)) }, size);
        };
        self.room.update(|room| room + size.next_multiple_of(STEP));
        list.replace(unsafe { list.get().cast::<*mut u8>().read() })
    }

    #[inline(always)]
    unsafe fn give_back(&self, block: *mut u8, size: usize) {
        let room = self.room.get().checked_sub(size.next_multiple_of(STEP));
        let Some((list, room)) = self.free.get(size.div_ceil(STEP)).zip(room) else {
            return unsafe { alloc::dealloc(block, layout(size)) };
        };
        self.room.set(room);
        unsafe { block.cast::<*mut u8>().write(list.replace(block)) };
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        for (steps, list) in self.free.iter().enumerate() {
            while !list.get().is_null() {
                unsafe { alloc::dealloc(self.take(steps * STEP), layout(steps * STEP)) };
            }
        }
    }
}
