//! The time of frames. The application reads no clock, and is told the time by whoever drives it.

use crate::system::{sleep, uptime};
use std::time::Duration;

/// Measures and paces frames.
pub struct FrameTimer {
    frame_began: Duration,
}

impl FrameTimer {
    pub fn start() -> Self {
        Self { frame_began: uptime() }
    }

    /// Begins a frame, and gives the time since the one before began.
    pub fn begin_frame(&mut self) -> Duration {
        let now = uptime();
        now - std::mem::replace(&mut self.frame_began, now)
    }

    /// Sleeps until the frame has lasted this long.
    pub fn fill_frame(&self, length: Duration) {
        sleep((self.frame_began + length).saturating_sub(uptime()));
    }
}
