//! Runs jobs on every core, each worker with a game of its own.

use super::search::{Limit, Search};
use crate::fault::{Fault, Faults};
use crate::pack::Sources;
use crate::runtime::Game;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

pub struct Crew {
    pub sources: Arc<Sources>,
    deadline: Instant,
    /// The variables outside the world that any worker's scripts have changed.
    hidden: Mutex<Vec<Fault>>,
}

impl Crew {
    pub fn new(sources: Arc<Sources>, deadline: Instant) -> Self {
        Self { sources, deadline, hidden: Mutex::default() }
    }

    pub fn limit(&self) -> Limit {
        Limit::Deadline(self.deadline)
    }

    pub fn search(&self, game: &Game) -> Search {
        let mut search = Search::new(&game.content, self.limit());
        search.is_strict = true;
        search
    }

    pub fn is_late(&self) -> bool {
        Instant::now() > self.deadline
    }

    pub fn hidden_state(&self) -> Vec<Fault> {
        self.hidden.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn note_hidden_state(&self, game: &Game) {
        let mut hidden = self.hidden.lock().unwrap_or_else(PoisonError::into_inner);
        let new: Vec<Fault> = game.hidden_state().into_iter().filter(|fault| !hidden.contains(fault)).collect();
        hidden.extend(new);
    }

    /// The results are in the order of the jobs, whichever worker did them.
    pub fn run<J: Sync, R: Send>(
        &self,
        doing: &str,
        jobs: &[J],
        work: impl Fn(&mut Game, &J) -> R + Sync,
    ) -> Result<Vec<R>, Faults> {
        let style =
            ProgressStyle::with_template("{msg:24} {bar:30} {pos}/{len} {elapsed}").expect("the template is valid");
        let (progress, next) =
            (ProgressBar::new(jobs.len() as u64).with_style(style).with_message(doing.to_owned()), AtomicUsize::new(0));
        progress.enable_steady_tick(std::time::Duration::from_millis(200));
        let worker = || -> Result<Vec<(usize, R)>, Faults> {
            let (mut game, mut done) = (Game::unstarted(&self.sources, true)?, Vec::new());
            while let Some((index, job)) = jobs.iter().enumerate().nth(next.fetch_add(1, Ordering::Relaxed)) {
                done.push((index, work(&mut game, job)));
                progress.inc(1);
            }
            self.note_hidden_state(&game);
            Ok(done)
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(jobs.len());
        let done: Result<Vec<_>, Faults> = std::thread::scope(|scope| {
            // As much stack as the main thread has, so that a script nests as deeply here as in play.
            let start = |_| {
                std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, worker).expect("a thread starts")
            };
            let workers: Vec<_> = (0..cores).map(start).collect();
            workers
                .into_iter()
                .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        progress.finish_and_clear();
        let mut done: Vec<(usize, R)> = done?.into_iter().flatten().collect();
        done.sort_by_key(|&(index, _)| index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }
}
