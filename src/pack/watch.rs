//! Notices saves. An event only says "look again": what counts is whether the contents differ.

use super::{Packs, Sources};
use crate::fault::Faults;
use notify::{RecursiveMode, Watcher as _};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// A save is usually several events in a row.
const QUIET: Duration = Duration::from_millis(8);
const LONGEST_BURST: Duration = Duration::from_millis(60);
const POLL: Duration = Duration::from_millis(50);
/// Native watching fails silently on some drives, so it is backed by a slow poll.
const BACKSTOP: Duration = Duration::from_millis(400);
/// How long a state that may be half a save must last before it is believed.
pub const SETTLE: Duration = Duration::from_millis(700);

type Reading = Result<Arc<Sources>, Faults>;

pub struct Change {
    pub sources: Reading,
    pub files: Vec<String>,
}

pub struct Watcher {
    changes: Receiver<Change>,
    stopped: Arc<AtomicBool>,
    native: bool,
}

impl Watcher {
    /// Reports each way in which the files come to differ from `current`.
    pub fn start(packs: Packs, current: Reading, poll: bool) -> Self {
        let ((events_in, events), (changes_in, changes)) = (channel(), channel());
        let wake = events_in.clone();
        let handler = move |event: notify::Result<notify::Event>| {
            // Our own reading causes access events.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = wake.send(());
            }
        };
        let native = if poll { None } else { notify::recommended_watcher(handler).ok() };
        let watcher = Self { changes, stopped: Arc::default(), native: native.is_some() };
        let (stopped, changes) = (watcher.stopped.clone(), changes_in);
        let scanner = Scanner { packs, current, native, events, _keep_open: events_in, changes, doubted: None };
        std::thread::spawn(move || scanner.run(&stopped));
        watcher
    }

    /// The newest change since the last call.
    pub fn change(&self) -> Option<Change> {
        self.changes.try_iter().last()
    }

    pub fn is_native(&self) -> bool {
        self.native
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}

struct Scanner {
    packs: Packs,
    current: Reading,
    native: Option<notify::RecommendedWatcher>,
    events: Receiver<()>,
    _keep_open: Sender<()>,
    changes: Sender<Change>,
    /// A reading that looked like the middle of a save, and since when.
    doubted: Option<(Result<u64, Faults>, Instant)>,
}

impl Scanner {
    fn run(mut self, stopped: &AtomicBool) {
        let mut rewatch = true;
        while !stopped.load(Ordering::Relaxed) {
            if rewatch {
                self.watch_folders();
            }
            let started = Instant::now();
            rewatch = self.scan();
            let settled = self.native.is_some() && self.doubted.is_none() && self.current.is_ok();
            // Polling a huge pack must not take a whole core.
            let rest = (if settled { BACKSTOP } else { POLL }).max(started.elapsed() * 10);
            if rewatch {
                continue;
            }
            if self.events.recv_timeout(rest).is_ok() {
                let burst = Instant::now();
                while self.events.recv_timeout(QUIET).is_ok() && burst.elapsed() < LONGEST_BURST {}
                rewatch = true;
            }
        }
    }

    /// A folder that was deleted and made again needs a new watch; asking twice for one does no harm.
    fn watch_folders(&mut self) {
        let (Some(native), Ok(sources)) = (&mut self.native, &self.current) else { return };
        let out_of_watches = |error: notify::Error| matches!(error.kind, notify::ErrorKind::MaxFilesWatch);
        if sources
            .folders()
            .iter()
            .any(|folder| native.watch(folder, RecursiveMode::NonRecursive).is_err_and(out_of_watches))
        {
            self.native = None;
        }
    }

    /// Says whether it reported a change.
    fn scan(&mut self) -> bool {
        let reading = Sources::read(&self.packs).map(Arc::new);
        let (changed, files, unfinished) = match (&self.current, &reading) {
            (Ok(old), Ok(new)) => {
                let difference = old.compare(new);
                (!difference.files.is_empty(), difference.files, difference.unfinished)
            }
            (Err(old), Err(new)) => (old != new, Vec::new(), true),
            (_, new) => (true, Vec::new(), new.is_err()),
        };
        if changed && unfinished {
            let state = reading.as_ref().map(|sources| sources.fingerprint()).map_err(Faults::clone);
            let since =
                self.doubted.take().filter(|(old, _)| *old == state).map_or_else(Instant::now, |(_, since)| since);
            if since.elapsed() < SETTLE {
                self.doubted = Some((state, since));
                return false;
            }
        }
        self.doubted = None;
        if changed {
            self.current = reading.clone();
            let _ = self.changes.send(Change { sources: reading, files });
        }
        changed
    }
}
