//! The order in which tables and functions were made. Unlike their addresses, it is the same in every run.

use super::allocator::header;
use super::{Embedder, Index, Stack, Type};
use mlua::ffi;

/// Of two things, the one that was made later has the greater birth. The number itself means nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Birth(pub u64);

impl<H: Embedder> Stack<'_, H> {
    /// Where the birth of a table or function is noted. A C function without upvalues is never made, and has none.
    #[inline]
    fn birth_record(self, index: Index) -> Option<*mut u64> {
        // SAFETY: the state is open. The address of a table or a closure is that of its block.
        unsafe {
            let is_block = match self.type_of(index) {
                Type::Table => true,
                Type::Function => ffi::lua_iscfunction(self.state(), index) == 0 || self.has_upvalues(index),
                _ => false,
            };
            is_block.then(|| header(ffi::lua_topointer(self.state(), index)))
        }
    }

    #[inline]
    pub fn birth(self, index: Index) -> Option<Birth> {
        // SAFETY: the value is on the stack, and so its block is alive.
        self.birth_record(index).map(|record| Birth(unsafe { record.read() }))
    }

    /// Gives a copy its original's place in the order.
    pub fn inherit_birth(self, copy: Index, original: Index) {
        if let (Some(record), Some(Birth(birth))) = (self.birth_record(copy), self.birth(original)) {
            // SAFETY: the copy is on the stack, and so its block is alive.
            unsafe { record.write(birth) }
        }
    }

    /// Whether something was made in the load, tick or draw that is running.
    pub fn is_of_this_scope(self, birth: Birth) -> bool {
        birth > self.shared().scope_began.get()
    }
}
