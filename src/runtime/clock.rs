use std::time::Duration;

/// Turns the time between frames into ticks at a fixed 60 a second.
#[derive(Default)]
pub struct Clock {
    /// In ticks.
    owed: f64,
}

/// A longer frame is a stall. It counts as one tick, since a burst would play on where nobody saw it.
const STALL: Duration = Duration::from_millis(100);

impl Clock {
    pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

    /// How many ticks are due, with time running at `speed`.
    pub fn advance(&mut self, elapsed: Duration, speed: f64) -> u32 {
        self.owed += speed * if elapsed > STALL { 1.0 } else { elapsed.as_secs_f64() * 60.0 };
        // The margin keeps rounding from putting off a tick that is exactly due.
        let due = (self.owed + 1e-4).floor();
        self.owed -= due;
        due as u32
    }

    /// How far the frame is between the last tick and the next.
    pub fn blend(&self) -> f64 {
        self.owed.clamp(0.0, 1.0)
    }
}
