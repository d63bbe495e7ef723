//! Reads the packs again, and decides whether what it finds is a finished save.

use super::{Packs, Sources};
use crate::fault::Faults;
use std::sync::Arc;
use std::time::Duration;

/// How long a state that may be half a save must last before it is believed.
pub const SETTLE: Duration = Duration::from_millis(700);

/// What came of reading the packs once.
pub type Reading = Result<Arc<Sources>, Faults>;

pub struct Change {
    pub sources: Reading,
    /// The files that differ, as far as that can be told.
    pub files: Vec<String>,
}

/// A reading that looked like the middle of a save.
struct Unsettled {
    fingerprint: Result<u64, Faults>,
    since: Duration,
}

pub struct Scanner {
    packs: Packs,
    /// The reading that was last reported.
    pub current: Reading,
    unsettled: Option<Unsettled>,
}

impl Scanner {
    pub fn new(packs: Packs, current: Reading) -> Self {
        Self { packs, current, unsettled: None }
    }

    /// Whether the files are whole and as they were last reported.
    pub fn is_settled(&self) -> bool {
        !self.is_waiting() && self.current.is_ok()
    }

    /// Whether the last reading looked like the middle of a save.
    pub fn is_waiting(&self) -> bool {
        self.unsettled.is_some()
    }

    /// `now` is the time on any clock that does not go back.
    pub fn scan(&mut self, now: Duration) -> Option<Change> {
        let reading = Sources::read(&self.packs).map(Arc::new);
        let earlier = self.unsettled.take();
        let mut files = Vec::new();
        let looks_unfinished = match (&self.current, &reading) {
            (Ok(old), Ok(new)) => {
                let difference = old.compare(new);
                if difference.files.is_empty() {
                    return None;
                }
                files = difference.files;
                difference.unfinished
            }
            (Err(old), Err(new)) if old == new => return None,
            (_, new) => new.is_err(),
        };
        if looks_unfinished {
            let fingerprint = reading.as_ref().map(|sources| sources.fingerprint()).map_err(Faults::clone);
            let same = earlier.filter(|earlier| earlier.fingerprint == fingerprint);
            let since = same.map_or(now, |earlier| earlier.since);
            if now.saturating_sub(since) < SETTLE {
                self.unsettled = Some(Unsettled { fingerprint, since });
                return None;
            }
        }
        self.current = reading.clone();
        Some(Change { sources: reading, files })
    }
}
