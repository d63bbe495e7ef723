//! One Lua state, and the limits of time and memory that it runs under.

use super::allocator::{self, Memory};
use super::call::{Failure, run_native};
use super::stack::BeforeRawAccess;
use super::watchdog::{self, Alarm};
use super::{Birth, Embedder, Stack, anchor, power};
use crate::limits;
use crate::meter::{self, Meter};
use mlua::ffi::{self, lua_State};
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int};

/// Where no watchdog can interrupt a script, a hook looks at the clock after so many instructions.
const INSTRUCTIONS_PER_LOOK: c_int = 256;

/// Why a script may not go on. It holds for the rest of the scope, so `pcall` cannot swallow it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Time,
    Memory,
    /// A native panicked, and may have left its work half done.
    Panic,
}

/// All that belongs to a state. Lua keeps its address beside each of the state's threads.
pub(super) struct Shared<H> {
    pub context: H,
    pub memory: Memory,
    pub meter: Meter,
    pub has_watchdog: bool,
    pub stop: Cell<Option<Stop>>,
    /// How many calls from Rust into Lua are open.
    pub depth: Cell<u32>,
    pub anchors: RefCell<anchor::Anchors>,
    /// The birth of the last thing that was made before this scope.
    pub scope_began: Cell<Birth>,
    pub before_raw_access: Cell<Option<BeforeRawAccess<H>>>,
}

pub struct Vm<H: Embedder> {
    shared: *mut Shared<H>,
}

/// Work is measured against the time limit until this is dropped.
pub struct TimedScope<'a> {
    _measuring: meter::Measuring<'a>,
    stop: &'a Cell<Option<Stop>>,
}

impl Drop for TimedScope<'_> {
    fn drop(&mut self) {
        watchdog::disconnect();
        power::set_in_script(false);
        self.stop.set(None);
    }
}

impl<H: Embedder> Vm<H> {
    /// A state with the libraries that cannot reach outside. The sandbox picks from them.
    pub fn new(context: H) -> Self {
        let has_watchdog = watchdog::is_available();
        let shared = Box::into_raw(Box::new(Shared {
            context,
            memory: Memory::new(Alarm::new(hook::<H>)),
            meter: Meter::new(limits::script_time(), has_watchdog),
            has_watchdog,
            stop: Cell::new(None),
            depth: Cell::new(0),
            anchors: RefCell::default(),
            scope_began: Cell::new(Birth(0)),
            before_raw_access: Cell::new(None),
        }));
        let libraries: [(&CStr, ffi::lua_CFunction); 6] = [
            (c"_G", ffi::luaopen_base),
            (c"coroutine", ffi::luaopen_coroutine),
            (c"math", ffi::luaopen_math),
            (c"string", ffi::luaopen_string),
            (c"table", ffi::luaopen_table),
            (c"utf8", ffi::luaopen_utf8),
        ];
        // SAFETY: `shared` lives until `drop` has closed the state, and new threads inherit the extra space.
        unsafe {
            let state = ffi::lua_newstate(allocator::allocate, (&raw mut (*shared).memory).cast());
            ffi::lua_getextraspace(state).cast::<*mut Shared<H>>().write(shared);
            (*shared).memory.alarm.state.set(state);
            make_all_tables_strong(state);
            for (name, open) in libraries {
                ffi::luaL_requiref(state, name.as_ptr(), open, 1);
            }
            ffi::lua_settop(state, 0);
        }
        let vm = Self { shared };
        let stack = vm.stack();
        stack.push_table(0, 0);
        stack.register_as(anchor::ANCHORS);
        stack.rest_hook();
        if has_watchdog {
            watchdog::start(stack.meter().prompt());
        }
        vm
    }

    #[inline]
    pub fn stack(&self) -> Stack<'_, H> {
        // SAFETY: the state is open for as long as `self` is borrowed.
        unsafe { Stack::new((*self.shared).memory.alarm.state.get()) }
    }

    /// Starts the clock for one load, tick or draw. A thread can be in only one scope at a time.
    pub fn start_timed_scope(&self) -> TimedScope<'_> {
        let shared = self.stack().shared();
        shared.stop.set(None);
        power::set_in_script(true);
        shared.scope_began.set(Birth(shared.memory.newest.get()));
        // SAFETY: the scope disconnects the alarm, and so does `drop` in case the scope was leaked.
        unsafe { watchdog::connect(&shared.memory.alarm) };
        TimedScope { _measuring: shared.meter.start(), stop: &shared.stop }
    }
}

impl<H: Embedder> Drop for Vm<H> {
    fn drop(&mut self) {
        let stack = self.stack();
        watchdog::forget(&stack.shared().memory.alarm);
        // SAFETY: no script can have set a finaliser, and nothing uses the state or `shared` again.
        unsafe {
            ffi::lua_close(stack.state());
            drop(Box::from_raw(self.shared));
        }
    }
}

/// A weak table loses entries when the collector happens to run, which differs between runs. The collector knows such a
/// table by one string, `__mode`, that it made with the state. Once that string is spelt otherwise, a script's `__mode`
/// is another string, and a field like any other, whenever it is set.
///
/// # Safety
/// The state must be new.
unsafe fn make_all_tables_strong(state: *mut lua_State) {
    // SAFETY: the string lies in a block from our allocator, and is never freed. Its length and its hash stay.
    unsafe {
        let name = ffi::lua_pushlstring(state, c"__mode".as_ptr(), 6);
        name.cast_mut().cast::<[u8; 6]>().write(*b"\xff\x93\xc0\xfe\x81\xf7");
        ffi::lua_settop(state, 0);
    }
}

/// Checks the limits between two instructions. Once one is exceeded, it raises at every instruction.
unsafe extern "C-unwind" fn hook<H: Embedder>(state: *mut lua_State, _: *mut ffi::lua_Debug) {
    let check = |_: &H, stack: Stack<H>| {
        let shared = stack.shared();
        if !shared.has_watchdog {
            shared.meter.read_clock();
        }
        if shared.memory.used() > limits::LUA_BYTES && shared.stop.get().is_none() {
            // SAFETY: a hook may collect.
            unsafe { ffi::lua_gc(stack.state(), ffi::LUA_GCCOLLECT) };
        }
        if let Err(error) = stack.check_limits(limits::LUA_BYTES) {
            stack.set_hook(1);
            return Err(error);
        }
        stack.rest_hook();
        Ok(0)
    };
    // SAFETY: Lua calls a hook with a running state, and lets it raise.
    unsafe { run_native(state, check) };
}

impl<'a, H: Embedder> Stack<'a, H> {
    #[inline(always)]
    pub fn context(self) -> &'a H {
        &self.shared().context
    }

    #[inline]
    pub fn meter(self) -> &'a Meter {
        &self.shared().meter
    }

    /// Fails once the script must stop. For Rust loops whose length a script decides.
    #[inline]
    pub fn check(self) -> Result<(), H::Error> {
        // Much of what lies past the stated limit may be garbage, which only the hook can collect.
        self.check_limits(allocator::HARD_BYTES)
    }

    #[inline]
    fn check_limits(self, most_bytes: usize) -> Result<(), H::Error> {
        let shared = self.shared();
        let stop = match shared.stop.get() {
            Some(stop) => stop,
            None if shared.memory.used() > most_bytes => Stop::Memory,
            None if shared.meter.is_spent() => Stop::Time,
            None => return Ok(()),
        };
        Err(self.stop(stop))
    }

    #[cold]
    pub(super) fn stop(self, stop: Stop) -> H::Error {
        self.shared().stop.set(Some(stop));
        self.set_hook(1);
        H::explain(self, Failure::Stopped(stop))
    }

    /// Puts the hook back to what it is while all is well. A coroutine calls this once, as it starts.
    pub fn rest_hook(self) {
        let shared = self.shared();
        // The watchdog knows only the main thread.
        let is_watched = shared.has_watchdog && self.state() == shared.memory.alarm.state.get();
        self.set_hook(if is_watched { 0 } else { INSTRUCTIONS_PER_LOOK });
    }

    /// Runs the hook after every so many instructions, or with 0 never.
    fn set_hook(self, instructions: c_int) {
        let mask = if instructions == 0 { 0 } else { ffi::LUA_MASKCOUNT };
        // SAFETY: the state is open, and belongs to this thread.
        unsafe { ffi::lua_sethook(self.state(), Some(hook::<H>), mask, instructions) }
    }
}
