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
