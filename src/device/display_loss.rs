//! A last word before the process ends with its display. When the X server goes away, Xlib calls `exit` from inside
//! whichever call noticed, so no `Drop` runs and the frame loop never returns.

use std::cell::Cell;

thread_local! {
    static LAST_WORD: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) };
}

/// Has `last_word` called if this thread's display is lost. The process then exits with status 1.
pub fn on_display_loss(last_word: impl FnOnce() + 'static) {
    LAST_WORD.set(Some(Box::new(last_word)));
    #[cfg(target_os = "linux")]
    xlib::install_handler();
}

/// Drops the last word, once the window has closed in good order.
pub fn forget_display_loss() {
    LAST_WORD.take();
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod xlib {
    use std::ffi::{c_int, c_void};

    type Handler = extern "C" fn(display: *mut c_void) -> c_int;
    type SetHandler = unsafe extern "C" fn(Option<Handler>) -> Option<Handler>;

    extern "C" fn handle_io_error(_display: *mut c_void) -> c_int {
        if let Some(last_word) = super::LAST_WORD.take() {
            last_word();
        }
        // SAFETY: `_exit` may be called anywhere. `exit` would run the GL driver's clean-up, from inside the driver.
        unsafe { libc::_exit(1) }
    }

    /// miniquad loads Xlib at run time and does not expose `XSetIOErrorHandler`, so it is looked up here.
    pub fn install_handler() {
        // SAFETY: the names end in a zero byte. `RTLD_NOLOAD` only finds a library that is loaded already, which then
        // stays loaded since the handle is never closed. `SetHandler` is the function's signature in Xlib.h.
        unsafe {
            let xlib = libc::dlopen(c"libX11.so.6".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
            if xlib.is_null() {
                return;
            }
            let symbol = libc::dlsym(xlib, c"XSetIOErrorHandler".as_ptr());
            if let Some(set_handler) = std::mem::transmute::<*mut c_void, Option<SetHandler>>(symbol) {
                set_handler(Some(handle_io_error));
            }
        }
    }
}
