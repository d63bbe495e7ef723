//! The tasks that have not ended: whose each is, and what it waits for. Their threads are in the heap.

use crate::collision::Vec2;
use crate::content::{Ease, Tweened};
use crate::values::Callback;
use crate::world::Handle;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone)]
pub struct Task {
    /// Never used twice in a run.
    pub id: u64,
    /// An entity, or the world.
    pub owner: Handle,
    /// The depth of the scene that it ends with. `None` for an entity's, and for a step of the game's timeline.
    pub scene: Option<u8>,
    /// Its function, if it is a step of a timeline. That has its id in a slot, and lets it go on.
    pub step: Option<Callback>,
    /// It has nothing to do before this clock.
    pub wake: u32,
    pub job: Job,
}

#[derive(Clone)]
pub enum Job {
    /// A function waits for its time, for the function of a `wait_until`, or for another task.
    Sleep,
    Until,
    Await(u64),
    /// With the ticks that it has done.
    Tween(Arc<Tweening>, u32),
    Ended,
}

/// What a `move_to` or `tween` has to do.
#[derive(Clone)]
pub struct Tweening {
    pub ticks: f64,
    pub ease: Ease,
    /// The two ends of the move, and of each number.
    pub way: Option<[Vec2; 2]>,
    pub tracks: Vec<(Tweened, [f64; 2])>,
}

/// A task's next job, which begins after so many ticks.
pub struct Wait {
    pub job: Job,
    pub ticks: u32,
}

#[derive(Clone, Default)]
pub struct Tasks {
    /// By their ids. Those that have ended stay until the end of the tick.
    pub(in crate::world) all: Vec<Task>,
    pub(in crate::world) last_id: u64,
    /// No task but a step has anything to do before this clock. No result depends on it.
    pub(in crate::world) earliest: u32,
    has_ended_ones: bool,
    /// The entities that have been removed in this tick, and may have had tasks.
    removed: Vec<Handle>,
    /// The moves and tweens that have begun in this tick. Finding the earlier ones at once would take a search each.
    claims: Claims,
}

/// For each number of an owner, or with `None` for its move: the id up to which tasks must give way.
type Claims = FxHashMap<(Handle, Option<Tweened>), u64>;

impl Tweening {
    /// Its numbers, and `None` if it is a move.
    pub fn subjects(&self) -> impl Iterator<Item = Option<Tweened>> {
        self.tracks.iter().map(|&(subject, _)| Some(subject)).chain(self.way.map(|_| None))
    }
}

impl Task {
    /// Lets go of what a newer move or tween has taken over, and ends if nothing is left. Says whether it has ended.
    fn give_way(&mut self, claims: &Claims) -> bool {
        let Job::Tween(tweening, _) = &mut self.job else { return false };
        let is_taken = |subject| claims.get(&(self.owner, subject)).is_some_and(|&last| self.id <= last);
        let mut has_ended = tweening.way.is_some() && is_taken(None);
        if tweening.tracks.iter().any(|&(subject, _)| is_taken(Some(subject))) {
            Arc::make_mut(tweening).tracks.retain(|&(subject, _)| !is_taken(Some(subject)));
            has_ended |= tweening.tracks.is_empty();
        }
        if has_ended {
            self.job = Job::Ended;
        }
        has_ended
    }
}

impl Tasks {
    /// Those that have not ended, in the order of their starting.
    pub fn iter(&self) -> impl Iterator<Item = &Task> {
        self.all.iter().filter(|task| !matches!(task.job, Job::Ended))
    }

    /// With those that have ended in this tick.
    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Its place among all, unless it has ended.
    pub(in crate::world) fn place_of(&self, id: u64) -> Option<usize> {
        self.all
            .binary_search_by_key(&id, |task| task.id)
            .ok()
            .filter(|&place| !matches!(self.all[place].job, Job::Ended))
    }

    pub fn get(&self, id: u64) -> Option<&Task> {
        self.place_of(id).map(|place| &self.all[place])
    }

    pub(in crate::world) fn get_mut(&mut self, id: u64) -> Option<&mut Task> {
        self.place_of(id).map(|place| &mut self.all[place])
    }

    pub(in crate::world) fn add(&mut self, task: Task) {
        // It may have started others before it came to its first wait.
        self.all.insert(self.all.partition_point(|earlier| earlier.id < task.id), task);
    }

    pub fn end(&mut self, id: u64) {
        if let Some(task) = self.get_mut(id) {
            task.job = Job::Ended;
            self.has_ended_ones = true;
        }
    }

    /// Ends a task before its time, and with it the move or tween that it waits for.
    pub fn stop(&mut self, id: u64) {
        if let Some(&Task { job: Job::Await(awaited), .. }) = self.get(id)
            && let Some(Task { job: Job::Tween(..), .. }) = self.get(awaited)
        {
            self.end(awaited);
        }
        self.end(id);
    }

    /// Has the moves and tweens of an owner give way, in these subjects, to one that begins now. Call it before that is added.
    pub fn claim(&mut self, owner: Handle, subjects: impl IntoIterator<Item = Option<Tweened>>) {
        if let Some(newest) = self.all.last() {
            self.claims.extend(subjects.into_iter().map(|subject| ((owner, subject), newest.id)));
        }
    }

    /// What a task has to tween, and the ticks that it has done.
    pub(in crate::world) fn tween_that_goes_on(&mut self, id: u64) -> Option<(Arc<Tweening>, u32)> {
        let place = self.place_of(id)?;
        self.has_ended_ones |= self.all[place].give_way(&self.claims);
        if let Job::Tween(tweening, done) = &self.all[place].job { Some((tweening.clone(), *done)) } else { None }
    }

    /// Ends those of the scenes from this depth up.
    pub fn leave_scene(&mut self, depth: usize) {
        for task in self.all.iter_mut().filter(|task| task.scene.is_some_and(|scene| usize::from(scene) >= depth)) {
            task.job = Job::Ended;
            self.has_ended_ones = true;
        }
    }

    #[inline]
    pub(in crate::world) fn note_removal(&mut self, owner: Handle) {
        if !self.all.is_empty() {
            self.removed.push(owner);
        }
    }

    /// Call at the end of a tick. `freed` is told the id of each.
    pub fn drop_ended(&mut self, mut freed: impl FnMut(u64)) {
        if !self.claims.is_empty() {
            for task in &mut self.all {
                self.has_ended_ones |= task.give_way(&self.claims);
            }
            self.claims = Claims::default();
        }
        if !std::mem::take(&mut self.has_ended_ones) && self.removed.is_empty() {
            return;
        }
        self.removed.sort_unstable();
        let is_over =
            |task: &mut Task| matches!(task.job, Job::Ended) || self.removed.binary_search(&task.owner).is_ok();
        self.all.extract_if(.., is_over).for_each(|task| freed(task.id));
        self.removed.clear();
    }

    pub(in crate::world) fn bytes(&self) -> usize {
        size_of_val(&self.all[..])
    }
}
