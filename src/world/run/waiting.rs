//! Starts tasks, and says when each goes on.

use super::tasks::{Job, Task, Wait};
use crate::world::{Handle, World};

impl World {
    /// It is not in the world until it is [added](Self::add_task).
    pub fn new_task(&mut self, owner: Handle) -> Task {
        self.tasks.last_id += 1;
        let scene = (owner == Handle::WORLD).then(|| self.depth() as u8);
        Task { id: self.tasks.last_id, owner, scene, step: None, wake: 0, job: Job::Sleep }
    }

    pub fn add_task(&mut self, task: Task, wait: Wait) {
        let Task { id, owner, .. } = task;
        self.tasks.add(task);
        self.set_wait(id, wait);
        if self.is_task_done(id) {
            self.tasks.note_removal(owner);
        }
    }

    /// Does nothing to a task that has ended.
    pub fn set_wait(&mut self, id: u64, Wait { job, ticks }: Wait) {
        let Some(place) = self.tasks.place_of(id) else { return };
        let wake = self.clock_of(&self.tasks.all[place]).saturating_add(ticks);
        let task = &mut self.tasks.all[place];
        task.wake = wake;
        task.job = job;
        if task.step.is_none() {
            self.tasks.earliest = self.tasks.earliest.min(wake);
        }
        // The game's timeline outlasts every scene, and so does a tween that it waits for.
        if let Task { owner: Handle::WORLD, scene: None, job: Job::Await(awaited), .. } = self.tasks.all[place]
            && let Some(tween @ Task { job: Job::Tween(..), .. }) = self.tasks.get_mut(awaited)
        {
            tween.scene = tween.scene.filter(|&depth| depth > 0);
        }
    }

    fn depth_of_task(&self, task: &Task) -> usize {
        task.scene.map_or_else(|| self.depth_of(task.owner), usize::from)
    }

    /// That of the task's scene, which stands still under another.
    pub fn clock_of(&self, task: &Task) -> u32 {
        self.clock_at(self.depth_of_task(task))
    }

    fn is_task_awake(&self, task: &Task) -> bool {
        self.depth_of_task(task) == self.depth()
    }

    pub fn has_tasks_awake(&self) -> bool {
        self.tasks.iter().any(|task| self.is_task_awake(task))
    }

    pub fn is_task_done(&self, id: u64) -> bool {
        self.tasks.get(id).is_none_or(|task| task.owner != Handle::WORLD && self.find_living(task.owner).is_none())
    }

    /// Whether a task that is awake has something to do now.
    pub fn can_go_on(&self, id: u64) -> bool {
        let is_ready = |task: &Task| match task.job {
            Job::Await(awaited) => self.is_task_done(awaited),
            _ => task.wake <= self.clock(),
        };
        self.tasks.get(id).is_some_and(is_ready) && !self.is_task_done(id)
    }

    /// Lists the tasks that may have something to do in this tick, but for steps. They are sorted by owner, and then by id.
    pub fn list_due_tasks(&mut self, due: &mut Vec<(Handle, u64)>) {
        due.clear();
        let clock = self.clock();
        if clock < self.tasks.earliest {
            return;
        }
        let mut earliest = u32::MAX;
        for task in self.tasks.iter().filter(|task| task.step.is_none()) {
            earliest = earliest.min(task.wake);
            if task.wake <= clock && self.is_task_awake(task) {
                due.push((task.owner, task.id));
            }
        }
        self.tasks.earliest = earliest;
        due.sort_unstable();
    }

    /// Call before the scene on top is left. What outlasts it goes on by the clock of the scene below.
    pub(super) fn take_tasks_down(&mut self) {
        let Some(top) = self.globals.flow.pushed.last() else { return };
        let (floor, ticks_on_top) = (top.floor, self.clock() - top.clock);
        self.tasks.leave_scene(self.depth());
        for task in self.tasks.all.iter_mut().filter(|task| task.owner.id() > floor) {
            task.wake = task.wake.saturating_sub(ticks_on_top);
        }
        self.tasks.earliest = 0;
    }
}
