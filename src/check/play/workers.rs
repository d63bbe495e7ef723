//! Runs jobs on every core, each worker with a game of its own.

use super::keys::Keys;
use crate::check::survival::baseline::Baseline;
use crate::check::survival::search::{Limit, Search};
use crate::fault::Faults;
use crate::pack::Sources;
use crate::runtime::Game;
use crate::system::{IS_BROWSER, ProgressBar, uptime};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

/// As much as the main thread has, so that a script nests as deeply in a worker as in play.
const STACK_BYTES: usize = 8 << 20;

pub struct WorkerPool {
    sources: Arc<Sources>,
    /// By [`uptime`].
    deadline: Duration,
    pub keys: Keys,
}

impl WorkerPool {
    pub fn new(sources: Arc<Sources>, deadline: Duration) -> Result<Self, Faults> {
        let keys = Keys::for_playing(&mut Game::unstarted(&sources, true)?, Baseline::SEED);
        Ok(Self { sources, deadline, keys })
    }

    /// A freshly loaded game, which prints nothing and has not started.
    pub fn load_game(&self) -> Result<Game, Faults> {
        Game::unstarted(&self.sources, true)
    }

    pub fn limit(&self) -> Limit {
        Limit::Deadline(self.deadline)
    }

    pub fn is_late(&self) -> bool {
        uptime() > self.deadline
    }

    pub fn search(&self, game: &Game) -> Search {
        Search::new(&game.content, self.keys, self.limit())
    }

    /// Does `work` on each job. The results are in the order of the jobs, whichever worker did them.
    pub fn run<J: Sync, R: Send>(
        &self,
        title: &str,
        jobs: &[J],
        work: impl Fn(&mut Game, &J) -> R + Sync,
    ) -> Result<Vec<R>, Faults> {
        let progress = ProgressBar::start(title, jobs.len());
        let next_job = AtomicUsize::new(0);
        let worker = || -> Result<Vec<(usize, R)>, Faults> {
            let mut game = self.load_game()?;
            let mut done = Vec::new();
            loop {
                let index = next_job.fetch_add(1, Ordering::Relaxed);
                let Some(job) = jobs.get(index) else { break };
                done.push((index, work(&mut game, job)));
                progress.advance();
            }
            Ok(done)
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let by_worker = if IS_BROWSER { vec![worker()] } else { on_threads(cores.min(jobs.len()), &worker) };
        progress.finish();

        let mut done = Vec::new();
        for results in by_worker {
            done.extend(results?);
        }
        done.sort_by_key(|&(index, _)| index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }
}

/// Runs `worker` on each of `count` threads, and waits for them all.
fn on_threads<T: Send>(count: usize, worker: &(impl Fn() -> T + Sync)) -> Vec<T> {
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker);
        let threads: Vec<_> = (0..count).map(start).map(|thread| thread.expect("a thread starts")).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
