//! `^`, with the same result on every system.
//!
//! Lua calls C's `pow` for it, which each system rounds in its own way, and there is no setting for that short of
//! changing Lua's source. So the program has a `pow` of its own, which the linker takes before the system's. Outside
//! scripts it hands each call on, so that nothing changes for a program that uses Moonbox as a library.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::LazyLock;

type Function = extern "C" fn(f64, f64) -> f64;

thread_local! {
    static IS_IN_SCRIPT: Cell<bool> = const { Cell::new(false) };
}

/// Holds for this thread until it is called again.
#[inline]
pub(super) fn set_in_script(is_in_script: bool) {
    IS_IN_SCRIPT.set(is_in_script);
}

// SAFETY: this has the signature and the meaning of the C function whose place it takes.
#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    // SAFETY: the address is null, or that of a `pow`.
    static OF_SYSTEM: LazyLock<Option<Function>> =
        LazyLock::new(|| unsafe { std::mem::transmute::<*mut c_void, Option<Function>>(find_system_pow()) });

    if !IS_IN_SCRIPT.get()
        && let Some(system_pow) = *OF_SYSTEM
    {
        return system_pow(base, exponent);
    }
    libm::pow(base, exponent)
}

#[cfg(unix)]
fn find_system_pow() -> *mut c_void {
    // SAFETY: the name ends in a zero byte.
    unsafe { libc::dlsym(libc::RTLD_NEXT, c"pow".as_ptr()) }
}

#[cfg(windows)]
fn find_system_pow() -> *mut c_void {
    use std::ffi::c_char;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleA(name: *const c_char) -> *mut c_void;
        fn GetProcAddress(module: *mut c_void, name: *const c_char) -> *mut c_void;
    }
    // SAFETY: the names end in a zero byte. With a null module, only the program itself is searched.
    unsafe { GetProcAddress(GetModuleHandleA(c"ucrtbase.dll".as_ptr()), c"pow".as_ptr()) }
}

#[cfg(not(any(unix, windows)))]
fn find_system_pow() -> *mut c_void {
    std::ptr::null_mut()
}
