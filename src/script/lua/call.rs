//! Calls in both directions, and compiling.

use super::{Embedder, Index, Stack, Stop};
use crate::{limits, meter};
use mlua::ffi::{self, lua_State};
use std::ffi::{CString, c_char, c_int, c_void};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The room for a function and its arguments, and for what the caller does with the result.
const ROOM_FOR_A_CALL: usize = 48;
/// Some long files take Lua quadratic time, so it gets them in pieces, and no more once the work is used up.
const SOURCE_PIECE_BYTES: usize = 4096;
const WORK_PER_SOURCE_BYTE: usize = 10;
const WORK_PER_CALL: usize = 30;

/// A native gives this in place of a count to suspend its coroutine, which must be able to yield.
pub const YIELD: Index = -2;

/// Why Lua could not do what was asked.
#[derive(Clone, Copy)]
pub enum Failure {
    /// An error that [`Embedder::note_error`] has seen.
    Raised,
    OutOfMemory,
    StackOverflow,
    /// Rust and Lua have called each other too many times over.
    TooDeep,
    Stopped(Stop),
}

/// A Rust function that Lua can call. It gives the number of values that it has left on the stack.
pub struct Native<H>(ffi::lua_CFunction, PhantomData<fn(&H)>);

impl<H: Embedder> Native<H> {
    /// The function cannot capture anything. What it needs, it gets from the context or from upvalues.
    pub const fn new<F: Fn(&H, Stack<H>) -> Result<Index, H::Error> + Copy>(_function: F) -> Self {
        const { assert!(size_of::<F>() == 0) };
        Self(trampoline::<H, F>, PhantomData)
    }
}

unsafe extern "C-unwind" fn trampoline<H: Embedder, F>(state: *mut lua_State) -> c_int
where
    F: Fn(&H, Stack<H>) -> Result<Index, H::Error> + Copy,
{
    // SAFETY: `F` has no size, and `Native::new` was given a value of it.
    unsafe { run_native(state, std::mem::zeroed::<F>()) }
}

/// # Safety
/// Lua must have called the caller, which must own nothing that needs dropping.
#[inline(always)]
pub(super) unsafe fn run_native<H: Embedder>(
    state: *mut lua_State,
    native: impl Fn(&H, Stack<H>) -> Result<Index, H::Error> + Copy,
) -> c_int {
    // SAFETY: the state is running.
    let stack = unsafe { Stack::<H>::new(state) };
    let shared = stack.shared();
    shared.memory.may_fail.set(false);
    let count = match catch_unwind(AssertUnwindSafe(|| native(&shared.context, stack))) {
        Ok(Ok(count)) => Some(count),
        Ok(Err(error)) => push_error(stack, error),
        Err(_) => push_error(stack, stack.stop(Stop::Panic)),
    };
    shared.memory.may_fail.set(true);
    match count {
        // SAFETY: this frame owns nothing any more.
        Some(YIELD) => unsafe { ffi::lua_yieldk(state, 0, 0, None) },
        Some(count) => count,
        // SAFETY: the error is on top, and this frame owns nothing any more.
        None => unsafe { ffi::lua_error(state) },
    }
}

#[cold]
fn push_error<H: Embedder>(stack: Stack<H>, error: H::Error) -> Option<c_int> {
    // A native may have failed with its stack full.
    if !stack.try_reserve(2) {
        stack.pop(2);
    }
    H::push_error(stack, error);
    None
}

impl<H: Embedder> Stack<'_, H> {
    /// Pushes a native, which takes the top so many values as its upvalues.
    #[inline]
    pub fn push_closure(self, native: &Native<H>, upvalues: c_int) {
        // SAFETY: the native is for states of this context.
        unsafe { ffi::lua_pushcclosure(self.state(), native.0, upvalues) }
    }

    /// Pushes the handler for `xpcall` that shows an error to [`Embedder::note_error`].
    #[inline]
    pub fn push_error_handler(self) {
        let note = |_: &H, stack: Stack<H>| {
            H::note_error(stack);
            stack.set_top(1);
            Ok(1)
        };
        self.push_closure(&Native::new(note), 0);
    }

    /// Calls what `push` pushes: a function and its arguments.
    #[inline]
    pub fn call(self, push: impl FnOnce()) -> Result<(), H::Error> {
        let base = self.call_above_handler(push, 0)?;
        self.set_top(base);
        Ok(())
    }

    /// As [`call`](Self::call), but leaves the first result on top, and gives its index.
    #[inline]
    pub fn call_for_value(self, push: impl FnOnce()) -> Result<Index, H::Error> {
        let result = self.call_above_handler(push, 1)? + 1;
        self.keep_top_at(result);
        Ok(result)
    }

    /// As [`call`](Self::call), but leaves all results on top, and gives the index of the first.
    pub fn call_for_values(self, push: impl FnOnce()) -> Result<Index, H::Error> {
        let first = self.call_above_handler(push, ffi::LUA_MULTRET)? + 2;
        self.reserve(ROOM_FOR_A_CALL).map(|()| first)
    }

    /// Gives the top as it was before. If all goes well, the handler and the results lie above that.
    #[inline]
    fn call_above_handler(self, push: impl FnOnce(), results: c_int) -> Result<Index, H::Error> {
        self.reserve(ROOM_FOR_A_CALL)?;
        let base = self.top();
        self.push_error_handler();
        push();
        let arguments = self.top() - base - 2;
        // SAFETY: the call is protected, so no error leaves it.
        let called = self.run_protected(|| unsafe { ffi::lua_pcall(self.state(), arguments, results, base + 1) });
        called.map(|()| base).inspect_err(|_| self.set_top(base))
    }

    /// `run` lets Lua run, and gives its status.
    #[inline(always)]
    pub(super) fn run_protected(self, run: impl FnOnce() -> c_int) -> Result<(), H::Error> {
        let shared = self.shared();
        if shared.depth.get() >= limits::CALL_DEPTH {
            return Err(H::explain(self, Failure::TooDeep));
        }
        meter::charge(WORK_PER_CALL);
        shared.depth.set(shared.depth.get() + 1);
        shared.memory.may_fail.set(true);
        let status = run();
        shared.memory.may_fail.set(false);
        shared.depth.set(shared.depth.get() - 1);
        let failure = match (shared.stop.get(), status) {
            (None, ffi::LUA_OK) => return Ok(()),
            // Even if a script has caught it.
            (Some(stop), _) => Failure::Stopped(stop),
            (_, ffi::LUA_ERRMEM) => Failure::OutOfMemory,
            // There was no room to call the handler.
            (_, ffi::LUA_ERRERR) => Failure::StackOverflow,
            _ => Failure::Raised,
        };
        Err(H::explain(self, failure))
    }

    /// Pushes the function for a chunk of source, or gives Lua's message. `globals` is a table in place of Lua's own.
    /// If the work is used up, the result is that of only a part of the source.
    pub fn compile(self, source: &[u8], name: &str, globals: Option<Index>) -> Result<(), String> {
        let name = CString::new(format!("={name}")).unwrap_or_default();
        let mut unread = source;
        // SAFETY: `lua_load` is protected, and `unread` outlives it. Binary chunks are refused.
        let status =
            unsafe { ffi::lua_load(self.state(), feed, (&raw mut unread).cast(), name.as_ptr(), c"t".as_ptr()) };
        if status != ffi::LUA_OK {
            let message = self.text(-1).map(|text| String::from_utf8_lossy(&text).into_owned());
            self.pop(1);
            return Err(message.unwrap_or_default());
        }
        if let Some(globals) = globals {
            self.push_copy(globals);
            // SAFETY: a main chunk has exactly one upvalue, its globals.
            unsafe { ffi::lua_setupvalue(self.state(), -2, 1) };
        }
        Ok(())
    }
}

/// Gives `lua_load` the next piece of the source.
unsafe extern "C-unwind" fn feed(_: *mut lua_State, unread: *mut c_void, size: *mut usize) -> *const c_char {
    // SAFETY: Lua passes the pointer that `compile` gave it, and a place for the size.
    unsafe {
        let unread = &mut *unread.cast::<&[u8]>();
        let length = if meter::is_spent() { 0 } else { unread.len().min(SOURCE_PIECE_BYTES) };
        meter::charge(WORK_PER_SOURCE_BYTE * length);
        let piece = unread.split_off(..length).unwrap_or_default();
        size.write(piece.len());
        piece.as_ptr().cast()
    }
}
