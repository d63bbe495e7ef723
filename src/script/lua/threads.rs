//! The coroutines that Rust runs: those of tasks and of tests.

use super::{Embedder, Index, Stack};
use mlua::ffi::{self, lua_State};
use std::ffi::c_int;

unsafe extern "C-unwind" {
    fn moonbox_begin_task(thread: *mut lua_State);
}

/// Below its function, a thread has the handler of its errors.
const FIRST_ARGUMENT: Index = 3;

// SAFETY, for every block below: the state is open, and the thread is kept alive by its place on the stack.
impl<'a, H: Embedder> Stack<'a, H> {
    /// Gives its index.
    pub fn push_thread(self) -> Index {
        unsafe { ffi::lua_newthread(self.state()) };
        self.top()
    }

    /// The stack of the thread at an index, for as long as it stays there.
    pub fn thread(self, index: Index) -> Self {
        let thread = unsafe { ffi::lua_tothread(self.state(), index) };
        assert!(!thread.is_null());
        unsafe { Self::new(thread) }
    }

    /// What tells this thread from others.
    pub fn thread_address(self) -> usize {
        self.state().addr()
    }

    pub fn is_main_thread(self) -> bool {
        self.state() == self.shared().main_thread.get()
    }

    pub fn can_yield(self) -> bool {
        unsafe { ffi::lua_isyieldable(self.state()) != 0 }
    }

    pub fn has_yielded(self) -> bool {
        unsafe { ffi::lua_status(self.state()) == ffi::LUA_YIELD }
    }

    /// Moves a function and its arguments, so many values in all, to a thread that is new or has ended well.
    pub fn prepare_thread(self, thread: Index, count: c_int) -> Result<(), H::Error> {
        let thread = self.thread(thread);
        thread.set_top(0);
        thread.reserve(count as usize + 1)?;
        thread.push_error_handler();
        unsafe {
            moonbox_begin_task(thread.state());
            ffi::lua_xmove(self.state(), thread.state(), count);
        }
        Ok(())
    }

    /// Pushes a value of a thread that is not running: an argument of the function that has yielded, or else with 2
    /// the function that it is to run. Says whether there is one.
    pub fn push_from_thread(self, thread: Index, index: Index) -> bool {
        let thread = self.thread(thread);
        let is_there = index <= thread.top() && thread.try_reserve(1);
        if is_there {
            thread.push_copy(index);
            unsafe { ffi::lua_xmove(thread.state(), self.state(), 1) };
        }
        is_there
    }

    /// Runs a thread until it yields, and gives the whole number that it has yielded, or 0. `None` once it has ended.
    pub fn resume(self, thread: Index) -> Result<Option<i64>, H::Error> {
        let thread = self.thread(thread);
        let arguments = match unsafe { ffi::lua_status(thread.state()) } {
            ffi::LUA_YIELD => 0,
            ffi::LUA_OK if thread.top() >= FIRST_ARGUMENT - 1 => thread.top() - (FIRST_ARGUMENT - 1),
            // A script has got hold of it, and has run it to its end.
            _ => return Ok(None),
        };
        let mut results = 0;
        self.run_protected(|| {
            match unsafe { ffi::lua_resume(thread.state(), self.state(), arguments, &mut results) } {
                ffi::LUA_YIELD => ffi::LUA_OK,
                // Lua refuses to begin when calls are nested too deeply.
                ffi::LUA_ERRRUN if unsafe { ffi::lua_status(thread.state()) } != ffi::LUA_ERRRUN => ffi::LUA_ERRERR,
                status => status,
            }
        })?;
        // No hook tells that a thread has yielded.
        if self.is_traced() {
            H::trace(self, true);
        }
        let first = if results > 0 { thread.as_integer(-results) } else { None };
        thread.pop(results);
        Ok(thread.has_yielded().then_some(first.unwrap_or(0)))
    }
}
