//! The clock and the terminal of a desktop system.

use std::io::Write;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub use std::thread::sleep;

/// The time since this was first called.
pub fn uptime() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// Writes to standard error. If that fails, there is nowhere left to report it.
pub fn write_line(text: &str) {
    _ = writeln!(std::io::stderr(), "{text}");
}

/// Writes the texts on the screen into a file, if a test has named one.
pub fn tell_test(texts: impl FnOnce() -> String) {
    static FILE: LazyLock<Option<std::ffi::OsString>> = LazyLock::new(|| std::env::var_os("MOONBOX_TEST_TEXTS"));
    if let Some(file) = &*FILE {
        _ = std::fs::write(file, texts());
    }
}
