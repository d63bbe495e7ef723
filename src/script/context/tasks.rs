//! What is known of the task that is running.

use crate::world::{Handle, Wait};
use std::cell::Cell;

#[derive(Clone, Copy)]
pub struct RunningTask {
    /// The address of its thread.
    pub thread: usize,
    pub owner: Handle,
}

#[derive(Default)]
pub struct TaskState {
    /// The innermost, since a task may start another.
    pub running: Cell<Option<RunningTask>>,
    /// What it has just yielded for.
    pub wait: Cell<Option<Wait>>,
    /// How often `coroutine.running` has given a thread away. Such a thread is never used again.
    pub exposures: Cell<u64>,
}
