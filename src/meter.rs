//! Measures one scope of the scripts' work, such as a tick or a draw, against the time limit.
//!
//! It counts the processor time of the thread that does the work, so other programs and a suspended process cost a
//! script nothing. Reading that clock is a system call, and most scopes are over in microseconds. So the clock is
//! first read only once a scope has gone on for a while, and the limit counts from there.

use crate::system::thread_time;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Without a watchdog, one question in so many reads the clock.
const QUESTIONS_PER_READING: u32 = 64;

/// The part of a meter that a watchdog thread sees.
#[derive(Default)]
pub struct Prompt {
    /// The number of the scope that is being measured, or 0.
    pub scope: AtomicU64,
    /// Set when the clock should be read.
    pub is_due: AtomicBool,
}

pub struct Meter {
    limit: Duration,
    prompt: Arc<Prompt>,
    has_watchdog: bool,
    scopes_started: Cell<u64>,
    first_reading: Cell<Option<Duration>>,
    /// What this scope may take beyond the limit.
    allowance: Cell<Duration>,
    questions: Cell<u32>,
    has_run_out: Cell<bool>,
}

/// Measuring goes on until this is dropped.
pub struct Measuring<'a>(&'a Meter);

impl Drop for Measuring<'_> {
    fn drop(&mut self) {
        self.0.prompt.scope.store(0, Relaxed);
        self.0.has_run_out.set(false);
    }
}

impl Meter {
    /// With `has_watchdog`, the clock is read only when some thread has set [`Prompt::is_due`].
    pub fn new(limit: Duration, has_watchdog: bool) -> Self {
        Self {
            limit,
            prompt: Arc::default(),
            has_watchdog,
            scopes_started: Cell::new(0),
            first_reading: Cell::new(None),
            allowance: Cell::new(Duration::ZERO),
            questions: Cell::new(0),
            has_run_out: Cell::new(false),
        }
    }

    pub fn limit(&self) -> Duration {
        self.limit
    }

    pub fn prompt(&self) -> &Arc<Prompt> {
        &self.prompt
    }

    pub fn start(&self) -> Measuring<'_> {
        self.scopes_started.set(self.scopes_started.get() + 1);
        self.first_reading.set(None);
        self.allowance.set(Duration::ZERO);
        self.questions.set(0);
        self.has_run_out.set(false);
        self.prompt.is_due.store(!self.has_watchdog, Relaxed);
        self.prompt.scope.store(self.scopes_started.get(), Relaxed);
        Measuring(self)
    }

    /// How many scopes have been started.
    pub fn scopes_started(&self) -> u64 {
        self.scopes_started.get()
    }

    /// Whether the time is used up. Cheap enough to ask in any loop.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.prompt.is_due.load(Relaxed) && self.answer_prompt()
    }

    #[cold]
    fn answer_prompt(&self) -> bool {
        self.questions.set(self.questions.get().wrapping_add(1));
        if self.has_watchdog || self.questions.get().is_multiple_of(QUESTIONS_PER_READING) {
            self.read_clock();
        }
        self.has_run_out.get()
    }

    /// Brings [`is_spent`](Self::is_spent) up to date.
    pub fn read_clock(&self) {
        if self.prompt.scope.load(Relaxed) != 0 {
            let now = thread_time();
            let first = self.first_reading.get().unwrap_or(now);
            self.first_reading.set(Some(first));
            if now.saturating_sub(first) > self.limit.saturating_add(self.allowance.get()) {
                self.has_run_out.set(true);
            }
        }
        self.prompt.is_due.store(self.has_run_out.get() || !self.has_watchdog, Relaxed);
    }

    /// Gives this scope more time.
    #[inline]
    pub fn allow(&self, more: Duration) {
        self.allowance.set(self.allowance.get() + more);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: Duration = Duration::from_millis(40);

    fn work_for(time: Duration) {
        let began = thread_time();
        while thread_time() - began < time {}
    }

    fn is_spent_after(act: impl FnOnce(&Meter)) -> bool {
        let meter = Meter::new(LIMIT, false);
        let _scope = meter.start();
        meter.read_clock();
        act(&meter);
        meter.read_clock();
        meter.is_spent()
    }

    #[test]
    fn only_the_threads_own_work_counts() {
        assert!(is_spent_after(|_| work_for(2 * LIMIT)));
        assert!(!is_spent_after(|_| std::thread::sleep(3 * LIMIT)));
        assert!(!is_spent_after(|_| std::thread::spawn(|| work_for(2 * LIMIT)).join().unwrap()));
    }
}
