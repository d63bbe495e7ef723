//! Notices work that has run out of time. A standing Lua hook would cost more than most callbacks, so a
//! thread watches from outside, and has the hook armed only at the deadline.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

const NAP: Duration = Duration::from_millis(25);

#[derive(Default)]
pub struct Watchdog {
    pub expired: AtomicBool,
    /// The number of the stretch of work that is being timed, or 0; and of the last one.
    entry: AtomicU64,
    entries: AtomicU64,
    /// Microseconds that this stretch may take beyond the limit.
    grace: AtomicU64,
    is_dismissed: Mutex<bool>,
}

pub struct Watch<'a>(&'a Watchdog);

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.0.entry.store(0, Relaxed);
        self.0.expired.store(false, Relaxed);
    }
}

impl Watchdog {
    /// `interrupt` is called on the watchdog's thread, and never once [`dismiss`](Self::dismiss) has returned.
    pub fn start(self: Arc<Self>, limit: Duration, interrupt: impl Fn() + Send + 'static) {
        std::thread::spawn(move || {
            // Naps are counted, not the clock, so that a suspended process is not taken for a stuck one.
            let (mut seen, mut waited) = (0, Duration::ZERO);
            loop {
                std::thread::sleep(NAP);
                let is_dismissed = self.is_dismissed.lock().unwrap_or_else(PoisonError::into_inner);
                if *is_dismissed {
                    return;
                }
                let entry = self.entry.load(Relaxed);
                waited = if entry == seen && entry != 0 { waited + NAP } else { NAP };
                seen = entry;
                if waited > limit.max(NAP) + Duration::from_micros(self.grace.load(Relaxed)) {
                    self.expired.store(true, Relaxed);
                    interrupt();
                    // The work may have ended just now, and the next must not be stopped for it.
                    if self.entry.load(Relaxed) != entry {
                        self.expired.store(false, Relaxed);
                    }
                }
            }
        });
    }

    pub fn dismiss(&self) {
        *self.is_dismissed.lock().unwrap_or_else(PoisonError::into_inner) = true;
    }

    /// Times the work that is done until the result is dropped.
    pub fn watch(&self) -> Watch<'_> {
        self.expired.store(false, Relaxed);
        self.grace.store(0, Relaxed);
        self.entry.store(self.entries.fetch_add(1, Relaxed) + 1, Relaxed);
        Watch(self)
    }

    /// Gives the work that is being watched another microsecond.
    pub fn grant(&self) {
        self.grace.store(self.grace.load(Relaxed) + 1, Relaxed);
    }
}
