//! The raw Lua boundary, and the only unsafe code that scripts can reach. mlua's safe userdata costs
//! four times as much for each field access, which is most of what scripts do.
//!
//! Lua raises errors with `longjmp`, which must never cross a Rust frame that holds a borrow or a
//! destructor. Three rules see to that:
//! - [`Stack`] offers only raw operations, which run no metamethod, and Lua is only called under `pcall`.
//! - Allocation never fails while Rust is running, so those operations cannot raise.
//! - A native returns its error, and the trampoline raises it once everything has been dropped.
//!
//! Callers in this folder keep the C API's own discipline: valid indices, and text is borrowed only
//! while its string is still reachable. Debug builds of Lua check the former.
#![allow(unsafe_code)]

use super::Host;
use super::errors;
use super::watchdog::Watchdog;
use crate::content::Scalar;
use crate::fault::Fault;
use crate::limits;
use mlua::ffi::{self, lua_State};
use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

const _: () = assert!(size_of::<usize>() == 8, "a handle is a 64-bit pointer value");

/// How many values a native left on the stack.
pub type Returns = Result<c_int, Fault>;

/// Past the stated limit a hook stops the script, which names the line. Past this, allocation fails outright.
const HARD_BYTES: usize = 3 * limits::LUA_BYTES;

struct Shared {
    host: Host,
    state: Cell<*mut lua_State>,
    used: Cell<usize>,
    in_lua: Cell<bool>,
    depth: Cell<u32>,
    watchdog: Arc<Watchdog>,
}

pub struct Vm {
    shared: *mut Shared,
}

impl Vm {
    pub fn new(host: Host) -> Self {
        let (state, watchdog) = (Cell::new(std::ptr::null_mut()), Arc::<Watchdog>::default());
        let (used, in_lua, depth) = Default::default();
        let shared = Box::into_raw(Box::new(Shared { host, state, used, in_lua, depth, watchdog: watchdog.clone() }));
        // SAFETY: `shared` lives until `drop` has closed the state, and threads inherit the extra space.
        let address = unsafe {
            let state = ffi::lua_newstate(allocate, shared.cast());
            ffi::lua_getextraspace(state).cast::<*mut Shared>().write(shared);
            (*shared).state.set(state);
            // The prelude picks from these; no pack ever sees them as they are.
            let libraries: [(&CStr, ffi::lua_CFunction); 6] = [
                (c"_G", ffi::luaopen_base),
                (c"coroutine", ffi::luaopen_coroutine),
                (c"math", ffi::luaopen_math),
                (c"string", ffi::luaopen_string),
                (c"table", ffi::luaopen_table),
                (c"utf8", ffi::luaopen_utf8),
            ];
            for (name, open) in libraries {
                ffi::luaL_requiref(state, name.as_ptr(), open, 1);
            }
            ffi::lua_settop(state, 0);
            state.expose_provenance()
        };
        // SAFETY: `drop` dismisses the watchdog before it closes the state, and `lua_sethook` is made to be
        // called asynchronously: the standalone interpreter calls it from a signal handler.
        watchdog
            .start(limits::script_time(), move || unsafe { arm(std::ptr::with_exposed_provenance_mut(address), 1) });
        Self { shared }
    }

    pub fn stack(&self) -> Stack<'_> {
        // SAFETY: see `new`.
        Stack(unsafe { (*self.shared).state.get() }, PhantomData)
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        let stack = self.stack();
        stack.watchdog().dismiss();
        // SAFETY: the watchdog has let go, no script can have set a finaliser, and nothing uses either again.
        unsafe {
            ffi::lua_close(stack.0);
            drop(Box::from_raw(self.shared));
        }
    }
}

unsafe fn arm(state: *mut lua_State, every: c_int) {
    // SAFETY: the caller passes an open state.
    unsafe { ffi::lua_sethook(state, Some(hook), ffi::LUA_MASKCOUNT, every) }
}

/// While a limit is exceeded this raises at every instruction, so `pcall` cannot carry on.
unsafe extern "C-unwind" fn hook(state: *mut lua_State, _: *mut ffi::lua_Debug) {
    let check = |_: &Host, stack: Stack| {
        let shared = stack.shared();
        // SAFETY: a hook may collect, and may change hooks.
        unsafe {
            if shared.used.get() > limits::LUA_BYTES && shared.host.stopped.borrow().is_none() {
                ffi::lua_gc(stack.0, ffi::LUA_GCCOLLECT);
            }
            let verdict = stack.check_limits(limits::LUA_BYTES);
            match (verdict.is_ok(), stack.0 == shared.state.get()) {
                (true, true) => ffi::lua_sethook(stack.0, None, 0, 0),
                (true, false) => {}
                (false, _) => arm(stack.0, 1),
            }
            verdict.map(|()| 0)
        }
    };
    // SAFETY: Lua calls hooks with a running state, and they may raise.
    unsafe { run_native(state, check) };
}

unsafe extern "C" fn allocate(shared: *mut c_void, block: *mut c_void, old: usize, new: usize) -> *mut c_void {
    // SAFETY: Lua passes back our pointer, and blocks with the sizes that they were made with.
    unsafe {
        let shared = &*shared.cast::<Shared>();
        let old = if block.is_null() { 0 } else { old };
        let used = (shared.used.get() - old).saturating_add(new);
        if new > old && used > limits::LUA_BYTES {
            arm(shared.state.get(), 1);
            if used > HARD_BYTES && shared.in_lua.get() {
                return std::ptr::null_mut();
            }
        }
        shared.used.set(used);
        let layout = |size| Layout::from_size_align_unchecked(size, 16);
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

#[inline(always)]
unsafe fn run_native(state: *mut lua_State, native: impl Fn(&Host, Stack) -> Returns) -> c_int {
    let stack = Stack(state, PhantomData);
    let shared = stack.shared();
    shared.in_lua.set(false);
    let count = match catch_unwind(AssertUnwindSafe(|| native(&shared.host, stack))) {
        Ok(Ok(count)) => count,
        Ok(Err(fault)) => errors::push_raised(&shared.host, stack, fault),
        Err(_) => errors::push_raised(&shared.host, stack, Fault::new("internal error: this is a bug in Moonbox")),
    };
    shared.in_lua.set(true);
    // SAFETY: the error's text is on top, and this frame and its caller own nothing any more.
    if count < 0 { unsafe { ffi::lua_error(state) } } else { count }
}

unsafe extern "C-unwind" fn trampoline<F: Fn(&Host, Stack) -> Returns + Copy>(state: *mut lua_State) -> c_int {
    const { assert!(size_of::<F>() == 0, "a native cannot capture anything") };
    // SAFETY: `F` has no size, and `push_closure` was given a value of it.
    unsafe { run_native(state, std::mem::zeroed::<F>()) }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Type {
    Nil,
    Bool,
    Number,
    Text,
    Table,
    Function,
    Handle,
    Other,
}

#[derive(Clone, Copy)]
pub struct Stack<'a>(*mut lua_State, PhantomData<&'a Vm>);

// SAFETY, for every block below: the state is open for `'a`, and the rules at the top of the file hold.
impl<'a> Stack<'a> {
    #[inline(always)]
    fn shared(self) -> &'a Shared {
        unsafe { &**ffi::lua_getextraspace(self.0).cast::<*mut Shared>() }
    }

    #[inline(always)]
    pub fn host(self) -> &'a Host {
        &self.shared().host
    }

    #[inline]
    pub fn watchdog(self) -> &'a Watchdog {
        &self.shared().watchdog
    }

    /// For Rust loops whose length a script decides.
    #[inline]
    pub fn check(self) -> Result<(), Fault> {
        self.check_limits(HARD_BYTES)
    }

    #[inline]
    fn check_limits(self, most_bytes: usize) -> Result<(), Fault> {
        let too_large = self.shared().used.get() > most_bytes;
        if too_large || self.watchdog().expired.load(Relaxed) { Err(errors::stopped(self, too_large)) } else { Ok(()) }
    }

    #[inline]
    pub fn top(self) -> c_int {
        unsafe { ffi::lua_gettop(self.0) }
    }

    #[inline]
    pub fn set_top(self, top: c_int) {
        unsafe { ffi::lua_settop(self.0, top) }
    }

    #[inline]
    pub fn pop(self, count: c_int) {
        self.set_top(-count - 1);
    }

    /// Makes room for more values. Twenty are always there.
    pub fn reserve(self, count: usize) -> Result<(), Fault> {
        let fits = c_int::try_from(count).is_ok_and(|count| unsafe { ffi::lua_checkstack(self.0, count) } != 0);
        if fits { Ok(()) } else { Err(Fault::new("stack overflow")) }
    }

    /// Moves the top value to `index`, and drops all above that.
    pub fn keep_top_at(self, index: c_int) {
        unsafe { ffi::lua_copy(self.0, -1, index) };
        self.set_top(index);
    }

    /// The index of a value that was bound by [`push_closure`](Self::push_closure).
    pub fn bound(number: c_int) -> c_int {
        ffi::lua_upvalueindex(number)
    }

    pub fn rebind(self, number: c_int) {
        unsafe { ffi::lua_replace(self.0, Self::bound(number)) }
    }

    #[inline]
    pub fn type_of(self, index: c_int) -> Type {
        match unsafe { ffi::lua_type(self.0, index) } {
            ffi::LUA_TNUMBER => Type::Number,
            ffi::LUA_TNIL | ffi::LUA_TNONE => Type::Nil,
            ffi::LUA_TBOOLEAN => Type::Bool,
            ffi::LUA_TSTRING => Type::Text,
            ffi::LUA_TTABLE => Type::Table,
            ffi::LUA_TFUNCTION => Type::Function,
            ffi::LUA_TLIGHTUSERDATA => Type::Handle,
            _ => Type::Other,
        }
    }

    /// A number, and not a string that reads as one.
    #[inline(always)]
    pub fn only_number(self, index: c_int) -> Option<Scalar<'a>> {
        unsafe {
            if ffi::lua_isinteger(self.0, index) != 0 {
                return Some(Scalar::Int(ffi::lua_tointeger(self.0, index)));
            }
            (ffi::lua_type(self.0, index) == ffi::LUA_TNUMBER).then(|| Scalar::Float(ffi::lua_tonumber(self.0, index)))
        }
    }

    #[inline(always)]
    pub fn scalar(self, index: c_int) -> Scalar<'a> {
        self.only_number(index).unwrap_or_else(|| self.other_scalar(index, self.type_of(index)))
    }

    fn other_scalar(self, index: c_int, of: Type) -> Scalar<'a> {
        match of {
            Type::Nil => Scalar::Nil,
            Type::Bool => Scalar::Bool(self.truthy(index)),
            Type::Text => str::from_utf8(self.bytes(index).unwrap_or_default())
                .map_or(Scalar::Other("a string that is not UTF-8"), Scalar::Text),
            Type::Table => Scalar::Other("a table"),
            Type::Function => Scalar::Other("a function"),
            _ => Scalar::Other(super::handles::Target::at(self, index).describe()),
        }
    }

    #[inline]
    pub fn truthy(self, index: c_int) -> bool {
        unsafe { ffi::lua_toboolean(self.0, index) != 0 }
    }

    /// A number, or a string that reads as one.
    #[inline]
    pub fn as_number(self, index: c_int) -> Option<f64> {
        let mut is_number = 0;
        Some(unsafe { ffi::lua_tonumberx(self.0, index, &mut is_number) }).filter(|_| is_number != 0)
    }

    pub fn as_integer(self, index: c_int) -> Option<i64> {
        let mut is_integer = 0;
        Some(unsafe { ffi::lua_tointegerx(self.0, index, &mut is_integer) }).filter(|_| is_integer != 0)
    }

    /// A string's bytes. A number is turned into a string in place first.
    pub fn bytes(self, index: c_int) -> Option<&'a [u8]> {
        let mut length = 0;
        let start = unsafe { ffi::lua_tolstring(self.0, index, &mut length) };
        (!start.is_null()).then(|| unsafe { std::slice::from_raw_parts(start.cast(), length) })
    }

    /// The value of a handle, or 0.
    #[inline]
    pub fn handle(self, index: c_int) -> u64 {
        unsafe { ffi::lua_touserdata(self.0, index).addr() as u64 }
    }

    /// What tells tables, functions and strings apart. Equal short strings share one.
    #[inline]
    pub fn address(self, index: c_int) -> usize {
        unsafe { ffi::lua_topointer(self.0, index).addr() }
    }

    #[inline(always)]
    pub fn push(self, value: Scalar) {
        unsafe {
            match value {
                Scalar::Nil | Scalar::Other(_) => ffi::lua_pushnil(self.0),
                Scalar::Bool(value) => ffi::lua_pushboolean(self.0, value.into()),
                Scalar::Int(value) => ffi::lua_pushinteger(self.0, value),
                Scalar::Float(value) => ffi::lua_pushnumber(self.0, value),
                Scalar::Text(text) => self.push_bytes(text.as_bytes()),
            }
        }
    }

    pub fn push_bytes(self, bytes: &[u8]) {
        unsafe { ffi::lua_pushlstring(self.0, bytes.as_ptr().cast(), bytes.len()) };
    }

    #[inline]
    pub fn push_handle(self, value: u64) {
        unsafe { ffi::lua_pushlightuserdata(self.0, std::ptr::without_provenance_mut(value as usize)) }
    }

    #[inline]
    pub fn push_copy(self, index: c_int) {
        unsafe { ffi::lua_pushvalue(self.0, index) }
    }

    /// Gives the new table's index.
    pub fn push_table(self, list: usize, keyed: usize) -> c_int {
        unsafe { ffi::lua_createtable(self.0, list as c_int, keyed as c_int) };
        self.top()
    }

    /// Makes a native that is bound to the top `bound` values.
    #[inline]
    pub fn push_closure<F: Fn(&Host, Stack) -> Returns + Copy>(self, _native: F, bound: c_int) {
        unsafe { ffi::lua_pushcclosure(self.0, trampoline::<F>, bound) }
    }

    #[inline]
    pub fn push_registered(self, number: u32) {
        unsafe { ffi::lua_rawgeti(self.0, ffi::LUA_REGISTRYINDEX, number.into()) };
    }

    pub fn register_as(self, number: u32) {
        unsafe { ffi::lua_rawseti(self.0, ffi::LUA_REGISTRYINDEX, number.into()) }
    }

    #[inline]
    fn table(self, index: c_int) -> c_int {
        assert_eq!(self.type_of(index), Type::Table);
        index
    }

    /// Replaces the key on top with its value.
    pub fn get(self, table: c_int) {
        unsafe { ffi::lua_rawget(self.0, self.table(table)) };
    }

    #[inline]
    pub fn get_at(self, table: c_int, key: i64) {
        unsafe { ffi::lua_rawgeti(self.0, self.table(table), key) };
    }

    /// Pops a key and a value into a table.
    pub fn set(self, table: c_int) {
        let key = self.type_of(-2);
        assert!(key != Type::Nil && !(key == Type::Number && self.as_number(-2).is_some_and(f64::is_nan)));
        unsafe { ffi::lua_rawset(self.0, self.table(table)) }
    }

    #[inline]
    pub fn set_at(self, table: c_int, key: i64) {
        unsafe { ffi::lua_rawseti(self.0, self.table(table), key) }
    }

    /// Calls `visit` with each key's index; its value is the next. The table must not gain keys meanwhile.
    #[inline]
    pub fn each(self, table: c_int, mut visit: impl FnMut(c_int) -> Result<(), Fault>) -> Result<(), Fault> {
        let table = unsafe { ffi::lua_absindex(self.0, self.table(table)) };
        self.reserve(12)?;
        self.push(Scalar::Nil);
        let key = self.top();
        while unsafe { ffi::lua_next(self.0, table) } != 0 {
            visit(key)?;
            self.set_top(key);
        }
        Ok(())
    }

    pub fn push_metatable(self, index: c_int) -> bool {
        unsafe { ffi::lua_getmetatable(self.0, index) != 0 }
    }

    /// Pops a table, and makes it the metatable of a value.
    pub fn set_metatable(self, index: c_int) {
        // A script may have added these after `setmetatable` looked, and a finaliser could not be stopped.
        ["__gc", "__mode"].into_iter().for_each(|name| self.put(self.top(), name, Scalar::Nil));
        unsafe { ffi::lua_setmetatable(self.0, index) };
    }

    /// Pushes a function's captured variable, counted from 1, and gives its name and identity.
    pub fn push_captured(self, function: c_int, number: c_int) -> Option<(&'a str, usize)> {
        unsafe {
            let function = ffi::lua_absindex(self.0, function);
            let name = ffi::lua_getupvalue(self.0, function, number);
            let name = (!name.is_null()).then(|| CStr::from_ptr(name).to_str().unwrap_or_default())?;
            Some((name, ffi::lua_upvalueid(self.0, function, number).addr()))
        }
    }

    /// Pushes the function for a text chunk, with the table on top as its globals if `own_globals`.
    pub fn compile(self, text: &str, name: &str, own_globals: bool) -> Result<(), String> {
        /// Some long files take Lua quadratic time, so it is fed piece by piece, and no more once time is up.
        unsafe extern "C-unwind" fn feed(state: *mut lua_State, rest: *mut c_void, size: *mut usize) -> *const c_char {
            let (rest, is_late) =
                (unsafe { &mut *rest.cast::<&[u8]>() }, Stack(state, PhantomData).watchdog().expired.load(Relaxed));
            let piece = rest.split_off(..if is_late { 0 } else { rest.len().min(4096) }).unwrap_or_default();
            unsafe { size.write(piece.len()) };
            piece.as_ptr().cast()
        }
        let (name, mut rest) = (CString::new(format!("={name}")).unwrap_or_default(), text.as_bytes());
        unsafe {
            if ffi::lua_load(self.0, feed, (&raw mut rest).cast(), name.as_ptr(), c"t".as_ptr()) != ffi::LUA_OK {
                let message = String::from_utf8_lossy(self.bytes(-1).unwrap_or_default()).into_owned();
                self.pop(1);
                return Err(message);
            }
            if own_globals {
                self.push_copy(-2);
                ffi::lua_setupvalue(self.0, -2, 1);
            }
        }
        Ok(())
    }

    /// Calls what `push` pushes: a function and its arguments. `read` then gets the index of the one result.
    #[inline]
    pub fn call<T>(self, push: impl FnOnce(), read: impl FnOnce(c_int) -> T) -> Result<T, Fault> {
        let (shared, base) = (self.shared(), self.top());
        if shared.depth.get() >= limits::CALL_DEPTH {
            return Err(errors::too_deep());
        }
        self.reserve(48)?;
        self.push_closure(errors::catch, 0);
        push();
        shared.depth.set(shared.depth.get() + 1);
        shared.in_lua.set(true);
        let status = unsafe { ffi::lua_pcall(self.0, self.top() - base - 2, 1, base + 1) };
        shared.in_lua.set(false);
        shared.depth.set(shared.depth.get() - 1);
        let result = if status == ffi::LUA_OK {
            Ok(read(base + 2))
        } else {
            Err(errors::caught(self, status == ffi::LUA_ERRMEM))
        };
        self.set_top(base);
        result
    }

    /// The chunk's name and current line, some calls up the stack.
    pub fn caller(self, level: c_int) -> Option<(&'a [u8], u32)> {
        unsafe {
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            (ffi::lua_getstack(self.0, level, &mut info) != 0).then_some(())?;
            ffi::lua_getinfo(self.0, c"Sl".as_ptr(), &mut info);
            Some((&CStr::from_ptr(info.source).to_bytes()[1..], info.currentline.max(0) as u32))
        }
    }

    /// The chunk's name and first line of a function.
    pub fn definition(self, function: c_int) -> (&'a [u8], u32) {
        assert_eq!(self.type_of(function), Type::Function);
        self.push_copy(function);
        unsafe {
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            ffi::lua_getinfo(self.0, c">S".as_ptr(), &mut info);
            (&CStr::from_ptr(info.source).to_bytes()[1..], info.linedefined.max(0) as u32)
        }
    }

    /// The watchdog only knows the main thread, so a test's coroutine checks the limits itself.
    pub fn watch_this_thread(self) {
        unsafe { arm(self.0, 100) }
    }
}
