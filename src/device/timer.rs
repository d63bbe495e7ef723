//! The machine's clock. The application never reads it, and is told the time by whoever drives it.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The time since this was first called.
pub fn uptime() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// Measures and paces frames.
pub struct FrameTimer {
    frame_began: Instant,
}

impl FrameTimer {
    pub fn start() -> Self {
        Self { frame_began: Instant::now() }
    }

    /// Begins a frame, and gives the time since the one before began.
    pub fn begin_frame(&mut self) -> Duration {
        let now = Instant::now();
        now - std::mem::replace(&mut self.frame_began, now)
    }

    /// Sleeps until the frame has lasted this long.
    pub fn fill_frame(&self, length: Duration) {
        std::thread::sleep(length.saturating_sub(self.frame_began.elapsed()));
    }
}
