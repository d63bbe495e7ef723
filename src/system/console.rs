//! An exported game on Windows has no console, so what it writes is lost unless it does one of these. Elsewhere they
//! do nothing. The calls to Windows are `unsafe` because they are C.
#![cfg_attr(windows, allow(unsafe_code))]

/// Writes to the console that the program was started from, if there is one.
pub fn use_parents_console() {
    #[cfg(windows)]
    {
        // SAFETY: this is the signature in consoleapi.h. The function takes any number.
        #[link(name = "kernel32")]
        unsafe extern "system" {
            safe fn AttachConsole(process: u32) -> i32;
        }
        const PARENT: u32 = u32::MAX;
        AttachConsole(PARENT);
    }
}

/// Shows an error in a box of its own, and waits until that is closed.
#[cfg(windows)]
pub fn show_error(text: &str) {
    #[link(name = "user32")]
    unsafe extern "system" {
        fn MessageBoxW(owner: *mut std::ffi::c_void, text: *const u16, title: *const u16, manner: u32) -> i32;
    }
    const WITH_ERROR_SIGN: u32 = 0x10;
    let text: Vec<u16> = text.encode_utf16().chain([0]).collect();
    // SAFETY: the text ends in a zero, and both the owner and the title may be null.
    unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), std::ptr::null(), WITH_ERROR_SIGN) };
}

#[cfg(not(windows))]
pub fn show_error(_: &str) {}
