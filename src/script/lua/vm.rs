//! One Lua state, and the limits of work and memory that it runs under.

use super::allocator::{self, Memory};
use super::call::Failure;
use super::hooks::Hooks;
use super::raw::{Raw, TValue};
use super::{Embedder, Stack, anchor};
use crate::heap::Id;
use crate::{limits, meter};
use mlua::ffi::{self, lua_State};
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int, c_uint};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A script gets its work in slices. Between two, its memory and the engine's count are looked at too.
const SLICE: i64 = 2048;

/// The registry's place for the table of what has an id.
pub const PINS: u32 = anchor::ANCHORS + 1;

/// Why a script may not go on. It holds for the rest of the scope, so `pcall` cannot swallow it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Work,
    Memory,
    /// A native panicked, and may have left its work half done.
    Panic,
}

/// All that belongs to a state. Lua keeps its address beside each of the state's threads.
#[repr(C)]
pub(super) struct Shared<H> {
    /// It comes first, since it begins with the hooks.
    pub memory: Memory,
    pub context: H,
    pub main_thread: Cell<*mut lua_State>,
    /// The units of work for one scope.
    allowance: i64,
    /// How many scopes have begun.
    scopes: Cell<u64>,
    /// With more bytes in use than this, it is worth looking how much of that is garbage.
    collect_at: Cell<usize>,
    pub stop: Cell<Option<Stop>>,
    /// How many calls from Rust into Lua are open.
    pub depth: Cell<u32>,
    pub is_traced: Cell<bool>,
    pub anchors: RefCell<anchor::Anchors>,
    pub changes: RefCell<Vec<(Id, Option<Raw>)>>,
}

pub struct Vm<H: Embedder> {
    shared: *mut Shared<H>,
}

/// Work is counted against the limit until this is dropped.
pub struct MeteredScope<'a> {
    _counting: meter::Counting,
    hooks: &'a Hooks,
    stop: &'a Cell<Option<Stop>>,
}

impl Drop for MeteredScope<'_> {
    fn drop(&mut self) {
        self.hooks.work.set(meter::UNLIMITED);
        self.stop.set(None);
    }
}

unsafe extern "C-unwind" {
    fn moonbox_lua_next(state: *mut lua_State) -> c_int;
    fn moonbox_lua_pairs(state: *mut lua_State) -> c_int;
}

impl<H: Embedder> Vm<H> {
    /// A state with the libraries that cannot reach outside. The sandbox picks from them.
    pub fn new(context: H) -> Self {
        let shared = Box::into_raw(Box::new(Shared {
            memory: Memory::new(Hooks::new(refill::<H>, note::<H>)),
            context,
            main_thread: Cell::new(std::ptr::null_mut()),
            allowance: i64::from(limits::work_milliseconds()) * meter::UNITS_PER_MILLISECOND,
            scopes: Cell::new(0),
            collect_at: Cell::new(limits::LUA_BYTES),
            stop: Cell::new(None),
            depth: Cell::new(0),
            is_traced: Cell::new(false),
            anchors: RefCell::default(),
            changes: RefCell::default(),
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
            let state = ffi::lua_newstate(allocator::allocate, shared.cast());
            ffi::lua_getextraspace(state).cast::<*mut Shared<H>>().write(shared);
            (*shared).main_thread.set(state);
            for (name, open) in libraries {
                ffi::luaL_requiref(state, name.as_ptr(), open, 1);
            }
            ffi::lua_register(state, c"next".as_ptr(), moonbox_lua_next);
            ffi::lua_register(state, c"pairs".as_ptr(), moonbox_lua_pairs);
            ffi::lua_settop(state, 0);
        }
        let vm = Self { shared };
        let stack = vm.stack();
        for slot in [anchor::ANCHORS, PINS] {
            let table = stack.pointer(stack.push_table(0, 0));
            table.inspect(|table| table.set_id(Id::PRIVATE));
            stack.hooks().pins.set(table);
            stack.register_as(slot);
        }
        vm
    }

    #[inline]
    pub fn stack(&self) -> Stack<'_, H> {
        // SAFETY: the state is open for as long as `self` is borrowed.
        unsafe { Stack::new((*self.shared).main_thread.get()) }
    }

    /// Gives one load, tick or draw its allowance. A thread can be in only one scope at a time.
    pub fn start_metered_scope(&self) -> MeteredScope<'_> {
        let shared = self.stack().shared();
        let hooks = &shared.memory.hooks;
        shared.stop.set(None);
        shared.scopes.update(|scopes| scopes + 1);
        hooks.left.set(shared.allowance - SLICE);
        hooks.work.set(SLICE);
        MeteredScope { _counting: meter::start(shared.allowance), hooks, stop: &shared.stop }
    }
}

impl<H: Embedder> Drop for Vm<H> {
    fn drop(&mut self) {
        // SAFETY: no script can have set a finaliser, and nothing uses the state or `shared` again.
        unsafe {
            ffi::lua_close(self.stack().state());
            drop(Box::from_raw(self.shared));
        }
    }
}

/// Says whether the script may go on.
unsafe extern "C" fn refill<H: Embedder>(state: *mut lua_State) -> c_int {
    // SAFETY: Lua passes a running state, at a point at which it may collect.
    let stack = unsafe { Stack::<H>::new(state) };
    let shared = stack.shared();
    if shared.memory.used() > shared.collect_at.get() && shared.stop.get().is_none() {
        // SAFETY: as above.
        unsafe { ffi::lua_gc(state, ffi::LUA_GCCOLLECT) };
        // Collecting at every slice would take a script that is near the limit for ever.
        let used = shared.memory.used();
        let is_over = used > limits::LUA_BYTES;
        shared.collect_at.set(limits::LUA_BYTES.max(if is_over { 0 } else { used + limits::LUA_BYTES / 8 }));
    }
    let check = || stack.check_limits(shared.collect_at.get()).is_ok();
    if !catch_unwind(AssertUnwindSafe(check)).unwrap_or(false) {
        return 0;
    }
    stack.hooks().set_slice(SLICE);
    1
}

/// Gives the change's place in the list, counted from 1.
unsafe extern "C" fn note<H: Embedder>(state: *mut lua_State, id: c_uint, key: *const TValue) -> c_uint {
    // SAFETY: Lua passes a state of this context, and a key or null.
    let (stack, key) = unsafe { (Stack::<H>::new(state), key.as_ref()) };
    let mut changes = stack.shared().changes.borrow_mut();
    changes.push((Id(id), key.map(TValue::get)));
    changes.len() as c_uint
}

impl<'a, H: Embedder> Stack<'a, H> {
    #[inline(always)]
    pub fn context(self) -> &'a H {
        &self.shared().context
    }

    #[inline(always)]
    pub(super) fn hooks(self) -> &'a Hooks {
        &self.shared().memory.hooks
    }

    /// The number of the load, tick or draw that is running.
    pub fn scope(self) -> u64 {
        self.shared().scopes.get()
    }

    /// Runs `work` in the middle of a scope, which then goes on as if that had not been.
    pub fn with_own_allowance(self, work: impl FnOnce()) {
        let shared = self.shared();
        let hooks = self.hooks();
        let left = hooks.left.replace(shared.allowance - SLICE);
        let slice = hooks.work.replace(SLICE);
        let stop = shared.stop.take();
        meter::with_own_allowance(shared.allowance, work);
        shared.stop.set(stop);
        hooks.work.set(slice);
        hooks.left.set(left);
    }

    /// Fails once the script must stop. For Rust loops whose length a script decides.
    #[inline]
    pub fn check(self) -> Result<(), H::Error> {
        // Much of what lies past the stated limit may be garbage, which only `refill` can collect.
        self.check_limits(allocator::HARD_BYTES)
    }

    #[inline]
    fn check_limits(self, most_bytes: usize) -> Result<(), H::Error> {
        let shared = self.shared();
        let stop = match shared.stop.get() {
            Some(stop) => stop,
            None if shared.memory.used() > most_bytes => Stop::Memory,
            None if meter::is_spent() || self.hooks().left.get() + self.hooks().work.get() < 0 => Stop::Work,
            None => return Ok(()),
        };
        Err(self.stop(stop))
    }

    #[cold]
    pub(super) fn stop(self, stop: Stop) -> H::Error {
        self.shared().stop.set(Some(stop));
        self.hooks().work.set(-meter::UNLIMITED);
        H::explain(self, Failure::Stopped(stop))
    }
}
