//! What Lua knows of functions: where they are written, what they capture, and which are running.

use super::{Embedder, Index, Pointer, Raw, Stack, Type};
use mlua::ffi::{self, lua_Debug, lua_State};
use std::ffi::{CStr, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A line of a chunk.
pub struct Location {
    pub chunk: Vec<u8>,
    pub line: u32,
}

/// # Safety
/// `info` must hold the source of a function that is still alive.
unsafe fn location(info: &lua_Debug, line: c_int) -> Location {
    // SAFETY: the function keeps its source's name alive, and the name is copied at once.
    let source = unsafe { CStr::from_ptr(info.source) }.to_bytes();
    // The first byte says what sort of name follows.
    Location { chunk: source.get(1..).unwrap_or_default().to_vec(), line: line.max(0) as u32 }
}

unsafe extern "C-unwind" fn hook<H: Embedder>(state: *mut lua_State, info: *mut lua_Debug) {
    // SAFETY: Lua passes a running state of this context, and what it is about to do.
    let (stack, event) = unsafe { (Stack::<H>::new(state), (*info).event) };
    // Whether `self.x` takes a call depends on caches, and every pass over a tick must see the same events.
    // SAFETY: as above, and Lua leaves a string that lives for ever in `namewhat`.
    let ends_a_native_metamethod = event == ffi::LUA_HOOKRET
        && unsafe {
            ffi::lua_getinfo(state, c"nl".as_ptr(), info);
            (*info).currentline < 0 && CStr::from_ptr((*info).namewhat) == c"metamethod"
        };
    if ends_a_native_metamethod {
        return;
    }
    let may_fail = stack.shared().memory.may_fail.replace(false);
    _ = catch_unwind(AssertUnwindSafe(|| H::trace(stack, event == ffi::LUA_HOOKRET)));
    stack.shared().memory.may_fail.set(may_fail);
}

// SAFETY, for every block below: the state is open, and these calls raise no error.
impl<H: Embedder> Stack<'_, H> {
    /// Has [`Embedder::trace`] called. Call it on the main thread, whose hook the others take as they are resumed.
    pub fn set_traced(self, is_on: bool) {
        self.shared().is_traced.set(is_on);
        let events = if is_on { ffi::LUA_MASKLINE | ffi::LUA_MASKRET } else { 0 };
        unsafe { ffi::lua_sethook(self.state(), Some(hook::<H>), events, 0) };
    }

    #[inline(always)]
    pub fn is_traced(self) -> bool {
        self.shared().is_traced.get()
    }

    /// Calls `visit` with the name of each local of the call so many levels up, and then of each variable that its
    /// function has captured. The value is on top meanwhile. It needs room for two values.
    pub fn each_variable(self, level: c_int, mut visit: impl FnMut(&str)) {
        let Some(mut info) = self.frame(level) else { return };
        unsafe { ffi::lua_getinfo(self.state(), c"f".as_ptr(), &mut info) };
        let function = self.top();
        let locals = (1..).map_while(|number| {
            let name = unsafe { ffi::lua_getlocal(self.state(), &info, number) };
            (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned())
        });
        for name in locals.chain((1..).map_while(|number| self.push_captured(function, number))) {
            // Lua's own have names such as `(for state)`.
            if !name.starts_with(['(', '_']) {
                visit(&name);
            }
            self.set_top(function);
        }
        self.pop(1);
    }

    /// Has a function use `variable` in the place of the one that it has captured under a name, if it has.
    pub fn share_variable(self, function: Index, name: &str, variable: Pointer) {
        let mut names = (1..).map_while(|number| self.push_captured(function, number).inspect(|_| self.pop(1)));
        if let (Some(index), Some(function)) = (names.position(|own| own == name), self.pointer(function)) {
            self.set_part(function, 1 + index, Raw::Object(variable));
        }
    }

    /// The call that is so many levels up, where 0 is the running one.
    fn frame(self, level: c_int) -> Option<lua_Debug> {
        let mut info: lua_Debug = unsafe { std::mem::zeroed() };
        let exists = unsafe { ffi::lua_getstack(self.state(), level, &mut info) } != 0;
        exists.then_some(info)
    }

    pub fn has_caller(self, level: c_int) -> bool {
        self.frame(level).is_some()
    }

    /// The line that is running, so many calls up.
    pub fn caller(self, level: c_int) -> Option<Location> {
        let mut info = self.frame(level)?;
        unsafe {
            ffi::lua_getinfo(self.state(), c"Sl".as_ptr(), &mut info);
            Some(location(&info, info.currentline))
        }
    }

    /// The [`address`](Self::address) of the function that is running, so many calls up.
    pub fn caller_address(self, level: c_int) -> Option<usize> {
        let mut info = self.frame(level)?;
        unsafe { ffi::lua_getinfo(self.state(), c"f".as_ptr(), &mut info) };
        let address = self.address(-1);
        self.pop(1);
        Some(address)
    }

    /// The first line of a function.
    pub fn definition(self, function: Index) -> Location {
        assert_eq!(self.type_of(function), Type::Function);
        self.push_copy(function);
        unsafe {
            let mut info: lua_Debug = std::mem::zeroed();
            ffi::lua_getinfo(self.state(), c">S".as_ptr(), &mut info);
            location(&info, info.linedefined)
        }
    }

    /// How many parameters a function has. One that takes any number has 255.
    pub fn parameters(self, function: Index) -> u8 {
        assert_eq!(self.type_of(function), Type::Function);
        self.push_copy(function);
        let mut info: lua_Debug = unsafe { std::mem::zeroed() };
        unsafe { ffi::lua_getinfo(self.state(), c">u".as_ptr(), &mut info) };
        if info.isvararg == 0 { info.nparams } else { u8::MAX }
    }

    /// As [`push_captured`](Self::push_captured), but gives only the value's index.
    pub fn push_only_captured(self, function: Index, number: c_int) -> Option<Index> {
        let name = unsafe { ffi::lua_getupvalue(self.state(), function, number) };
        (!name.is_null()).then(|| self.top())
    }

    pub(super) fn has_upvalues(self, function: Index) -> bool {
        !unsafe { ffi::lua_upvalueid(self.state(), function, 1) }.is_null()
    }

    /// Pushes the value of a function's captured variable, counted from 1, and gives its name if it has so many.
    pub fn push_captured(self, function: Index, number: c_int) -> Option<String> {
        let name = unsafe { ffi::lua_getupvalue(self.state(), function, number) };
        (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned())
    }
}
