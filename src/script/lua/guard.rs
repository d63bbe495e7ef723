//! Natives that stand in front of Lua's own functions.
//!
//! A guard answers a call itself, refuses it, or hands it on. The original then runs in the guard's own frame, so its
//! errors name the script's line and count the arguments as they do in plain Lua.

use super::call::run_native;
use super::{Embedder, Index, Stack};
use mlua::ffi::{self, lua_State};
use std::ffi::c_int;
use std::marker::PhantomData;

/// No count of results is negative.
const HANDED_ON: c_int = -1;

pub struct Guard<H>(ffi::lua_CFunction, PhantomData<fn(&H)>);

impl<H: Embedder> Guard<H> {
    /// As [`Native::new`](super::Native::new), but `None` hands the call on, with all that is on the stack as its arguments.
    pub const fn new<F: Fn(&H, Stack<H>) -> Result<Option<Index>, H::Error> + Copy>(_function: F) -> Self {
        const { assert!(size_of::<F>() == 0) };
        Self(trampoline::<H, F>, PhantomData)
    }
}

unsafe extern "C-unwind" fn trampoline<H: Embedder, F>(state: *mut lua_State) -> c_int
where
    F: Fn(&H, Stack<H>) -> Result<Option<Index>, H::Error> + Copy,
{
    // SAFETY: `F` has no size, and `Guard::new` was given a value of it. The original may raise, since this frame owns
    // nothing, and it needs no upvalue of its own.
    unsafe {
        let guard = |context: &H, stack: Stack<H>| Ok(std::mem::zeroed::<F>()(context, stack)?.unwrap_or(HANDED_ON));
        let count = run_native(state, guard);
        if count != HANDED_ON {
            return count;
        }
        ffi::lua_tocfunction(state, ffi::lua_upvalueindex(1)).map_or(0, |original| original(state))
    }
}

impl<H: Embedder> Stack<'_, H> {
    /// Puts a guard in the place of the function that a table has under `name`.
    pub fn add_guard(self, table: Index, name: &str, guard: &Guard<H>) {
        let original = self.push_field(table, name);
        // SAFETY: the state is open, and the guard is for states of this context.
        unsafe {
            assert!(ffi::lua_iscfunction(self.state(), original) != 0 && !self.has_upvalues(original), "{name}");
            ffi::lua_pushcclosure(self.state(), guard.0, 1);
        }
        self.set_field(table, name);
    }
}
