//! The fixed time step.

use std::time::Duration;

const TICKS_A_SECOND: u32 = 60;
/// A longer frame is a stall. A stall counts as one tick, since a burst would play on where nobody saw it.
const STALL: Duration = Duration::from_millis(100);
/// In ticks. Keeps rounding from putting off a tick that is exactly due.
const MARGIN: f64 = 1e-4;

/// Turns the time between frames into ticks at a fixed 60 a second. It reads no clock itself.
#[derive(Default)]
pub struct Clock {
    /// The part of a tick that has passed and has not been played.
    owed: f64,
}

impl Clock {
    /// How long a tick lasts.
    pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_A_SECOND as u64);

    /// How many ticks are due after `elapsed`, with time running at `speed`. More than a tenth of a second is taken
    /// for a stall, and counts as one tick.
    pub fn advance(&mut self, elapsed: Duration, speed: f64) -> u32 {
        let ticks = if elapsed > STALL { 1.0 } else { elapsed.as_secs_f64() * f64::from(TICKS_A_SECOND) };
        self.owed += speed * ticks;
        let due = (self.owed + MARGIN).floor();
        self.owed -= due;
        due as u32
    }

    /// How far the frame is between the last tick and the next, from 0 to 1.
    pub fn blend(&self) -> f64 {
        self.owed.clamp(0.0, 1.0)
    }
}
