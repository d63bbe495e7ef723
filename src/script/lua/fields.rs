//! Lets `handle.name` and `handle.name = value` go straight to Rust, without the call of a metamethod.

use super::raw::{Raw, TValue};
use super::{Embedder, Stack};
use mlua::ffi::lua_State;
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Both run in the middle of an instruction, so they must leave the stack alone and make nothing in Lua. With `None`,
/// the handle's metatable is asked after all. `name` is the address of a string.
pub trait FieldAccess<H> {
    fn get(stack: Stack<H>, handle: usize, name: usize, give: impl Fn(Raw)) -> Option<()>;

    fn set(stack: Stack<H>, handle: usize, name: usize, value: Raw) -> Option<()>;
}

// SAFETY, for both: Lua passes a running state of this context, and a place that holds a value.

unsafe extern "C" fn get<H: Embedder, F: FieldAccess<H>>(
    state: *mut lua_State,
    handle: usize,
    name: usize,
    value: *mut TValue,
) -> c_int {
    let read = || F::get(unsafe { Stack::new(state) }, handle, name, |raw| unsafe { (*value).set(raw) });
    matches!(catch_unwind(AssertUnwindSafe(read)), Ok(Some(()))).into()
}

unsafe extern "C" fn set<H: Embedder, F: FieldAccess<H>>(
    state: *mut lua_State,
    handle: usize,
    name: usize,
    value: *mut TValue,
) -> c_int {
    let write = || unsafe { F::set(Stack::new(state), handle, name, (*value).get()) };
    matches!(catch_unwind(AssertUnwindSafe(write)), Ok(Some(()))).into()
}

impl<H: Embedder> Stack<'_, H> {
    pub fn use_field_access<F: FieldAccess<H>>(self) {
        self.hooks().get_field.set(get::<H, F>);
        self.hooks().set_field.set(set::<H, F>);
    }
}
