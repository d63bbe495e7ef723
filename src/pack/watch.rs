//! Notices saves. An event only says "look again": what counts is whether the contents differ.

use super::Packs;
use super::interest::Interest;
use super::scan::{Change, Reading, Scanner};
use crate::system::IS_BROWSER;
use notify::{RecursiveMode, Watcher as _};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

/// A save is usually several events in a row.
const QUIET: Duration = Duration::from_millis(8);
const LONGEST_BURST: Duration = Duration::from_millis(60);
const POLL: Duration = Duration::from_millis(50);
/// Native watching fails silently on some drives, so it is backed by a slow poll.
const BACKSTOP: Duration = Duration::from_millis(400);

/// How saves are noticed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Watch {
    /// Not at all.
    #[default]
    Never,
    /// A thread waits for the system's file events.
    Native,
    /// A thread reads the files twenty times a second, for drives that report no changes.
    Polling,
    /// The files are read on every frame. That is slow, but needs no thread and is exactly repeatable.
    EveryFrame,
}

/// Its clock is the sum of the times that [`change`](Self::change) is told of.
#[derive(Default)]
pub struct Watcher {
    now: Duration,
    method: Method,
}

#[derive(Default)]
enum Method {
    #[default]
    Never,
    EveryFrame(Box<Scanner>),
    /// The files cannot change, so one finished reading is all.
    #[cfg(target_arch = "wasm32")]
    Once(Box<Scanner>),
    Thread {
        changes: Receiver<Change>,
        /// The watcher's clock. The thread ends when this is dropped.
        microseconds: Arc<AtomicU64>,
        is_native: bool,
    },
}

impl Watcher {
    /// Reports each way in which the files come to differ from `current`.
    pub fn start(packs: Packs, current: Reading, watch: Watch) -> Self {
        let scanner = Scanner::new(packs, current);
        let method = match watch {
            _ if IS_BROWSER => Method::Never,
            Watch::Never => Method::Never,
            Watch::EveryFrame => Method::EveryFrame(Box::new(scanner)),
            Watch::Native | Watch::Polling => Worker::spawn(scanner, watch),
        };
        Self { now: Duration::ZERO, method }
    }

    /// For a save that was handed over in memory. It is reported as soon as one on disk would be.
    #[cfg(target_arch = "wasm32")]
    pub fn of_handed_over(packs: Packs, current: Reading) -> Self {
        Self { now: Duration::ZERO, method: Method::Once(Box::new(Scanner::new(packs, current))) }
    }

    /// The newest change since the last call, which was `elapsed` ago.
    pub fn change(&mut self, elapsed: Duration) -> Option<Change> {
        self.now = self.now.saturating_add(elapsed);
        match &mut self.method {
            Method::Never => None,
            Method::EveryFrame(scanner) => scanner.scan(self.now),
            #[cfg(target_arch = "wasm32")]
            Method::Once(scanner) => {
                let change = scanner.scan(self.now);
                if !scanner.is_waiting() {
                    self.method = Method::Never;
                }
                change
            }
            Method::Thread { changes, microseconds, .. } => {
                microseconds.store(self.now.as_micros() as u64, Ordering::Relaxed);
                changes.try_iter().last()
            }
        }
    }

    pub fn is_native(&self) -> bool {
        matches!(self.method, Method::Thread { is_native: true, .. })
    }
}

/// The thread that scans whenever something may have changed.
struct Worker {
    scanner: Scanner,
    native: Option<notify::RecommendedWatcher>,
    /// Decides which of the system's events are passed on as `events`.
    interest: Arc<Mutex<Interest>>,
    events: Receiver<()>,
    /// Without a sender, waiting for an event would return at once.
    _keep_open: Sender<()>,
    changes: Sender<Change>,
    microseconds: Weak<AtomicU64>,
}

impl Worker {
    fn spawn(scanner: Scanner, watch: Watch) -> Method {
        let (event_sender, events) = channel();
        let (change_sender, changes) = channel();
        let wake = event_sender.clone();
        let interest = Arc::<Mutex<Interest>>::default();
        let shared_interest = interest.clone();
        let handler = move |event: notify::Result<notify::Event>| {
            let interest = shared_interest.lock().unwrap_or_else(PoisonError::into_inner);
            let is_idle = event.is_ok_and(|event| !interest.covers(&event));
            if !is_idle {
                _ = wake.send(());
            }
        };
        let native = if watch == Watch::Native { notify::recommended_watcher(handler).ok() } else { None };
        let is_native = native.is_some();
        let microseconds = Arc::default();
        let worker = Self {
            scanner,
            native,
            interest,
            events,
            _keep_open: event_sender,
            changes: change_sender,
            microseconds: Arc::downgrade(&microseconds),
        };
        std::thread::spawn(move || worker.run());
        Method::Thread { changes, microseconds, is_native }
    }

    /// The watcher's clock, unless the watcher is gone.
    fn now(&self) -> Option<Duration> {
        Some(Duration::from_micros(self.microseconds.upgrade()?.load(Ordering::Relaxed)))
    }

    fn run(mut self) {
        self.update_interest();
        self.watch_folders();
        while let Some(now) = self.now() {
            let started = Instant::now();
            if let Some(change) = self.scanner.scan(now) {
                _ = self.changes.send(change);
                self.watch_folders();
                continue;
            }
            if self.update_interest() {
                self.watch_folders();
            }
            let interval = if self.native.is_some() && self.scanner.is_settled() { BACKSTOP } else { POLL };
            // Polling a huge pack must not take a whole core.
            let rest = interval.max(started.elapsed() * 10);
            if self.events.recv_timeout(rest).is_ok() {
                let burst = Instant::now();
                while self.events.recv_timeout(QUIET).is_ok() && burst.elapsed() < LONGEST_BURST {}
                self.watch_folders();
            }
        }
    }

    /// Says whether it changed. It can do so without a save, since assets become known only as the game loads.
    fn update_interest(&self) -> bool {
        let (Some(_), Ok(sources)) = (&self.native, &self.scanner.current) else { return false };
        let newer = Interest::of(sources);
        let mut interest = self.interest.lock().unwrap_or_else(PoisonError::into_inner);
        let has_changed = *interest != newer;
        *interest = newer;
        has_changed
    }

    /// A folder that was deleted and made again needs a new watch; asking twice for one does no harm.
    fn watch_folders(&mut self) {
        let (Some(native), Ok(sources)) = (&mut self.native, &self.scanner.current) else { return };
        for folder in sources.folders() {
            let watched = native.watch(&folder, RecursiveMode::NonRecursive);
            if watched.is_err_and(|error| matches!(error.kind, notify::ErrorKind::MaxFilesWatch)) {
                self.native = None;
                return;
            }
        }
    }
}
