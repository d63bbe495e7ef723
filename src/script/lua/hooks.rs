//! What the patched Lua calls and counts in. lua/moonbox.h has the other side.

use super::raw::{Pointer, TValue};
use mlua::ffi::lua_State;
use std::cell::Cell;
use std::ffi::{c_int, c_uint};

pub type Refill = unsafe extern "C" fn(*mut lua_State) -> c_int;
pub type Note = unsafe extern "C" fn(*mut lua_State, c_uint, *const TValue) -> c_uint;
/// Is given a handle and the address of a name. It says whether it has read or written the value.
pub type AccessField = unsafe extern "C" fn(*mut lua_State, usize, usize, *mut TValue) -> c_int;

#[repr(C)]
pub struct Hooks {
    pub work: Cell<i64>,
    pub births: Cell<u64>,
    pub pins: Cell<Option<Pointer>>,
    refill: Refill,
    note: Note,
    pub get_field: Cell<AccessField>,
    pub set_field: Cell<AccessField>,
    /// The work that the script has left besides its slice, which is `work`. Lua does not know of it.
    pub left: Cell<i64>,
}

impl Hooks {
    pub fn new(refill: Refill, note: Note) -> Self {
        Self {
            work: Cell::new(crate::meter::UNLIMITED),
            births: Cell::new(0),
            pins: Cell::new(None),
            refill,
            note,
            get_field: Cell::new(leave_to_the_metatable),
            set_field: Cell::new(leave_to_the_metatable),
            left: Cell::new(0),
        }
    }

    /// Has `refill` asked after so much more work. What the script has left in all stays the same.
    pub fn set_slice(&self, units: i64) {
        let unused = self.work.replace(units);
        self.left.update(|left| left + unused - units);
    }
}

extern "C" fn leave_to_the_metatable(_: *mut lua_State, _: usize, _: usize, _: *mut TValue) -> c_int {
    0
}

// SAFETY, for both: nothing else in a program has these names.

#[unsafe(no_mangle)]
extern "C" fn moonbox_pow(base: f64, exponent: f64) -> f64 {
    crate::meter::charge(20);
    libm::pow(base, exponent)
}

#[unsafe(no_mangle)]
extern "C" fn moonbox_upkeep(units: usize) {
    crate::meter::charge(units);
}
