//! The functions that may wait.

use super::callbacks::push_call;
use super::{Arg, Script};
use crate::fault::Fault;
use crate::pack::Pos;
use crate::script::tasks;
use crate::values::{Callback, Place};
use crate::world::Task;

impl Script {
    /// Runs a timeline's function up to its first wait. Says whether it waits.
    pub fn start_step(&self, task: Task, callback: Callback, args: &[Arg]) -> Result<bool, Fault> {
        let stack = self.stack();
        self.charged(callback, || {
            stack.reserve(2 * args.len() + 2)?;
            push_call(stack, callback, args);
            tasks::start(stack, task, 1 + args.len() as i32)
        })
    }

    pub fn resume_step(&self, id: u64, callback: Callback) -> Result<(), Fault> {
        self.charged(callback, || tasks::resume(self.stack(), id))
    }

    /// A fault that has no place gets that of the task's owner.
    pub fn resume_task(&self, id: u64, owner: &Place) -> Result<(), Fault> {
        tasks::resume(self.stack(), id).map_err(|fault| self.blame(fault, owner))
    }

    pub fn waiting_at(&self, id: u64) -> Option<Pos> {
        tasks::waiting_at(self.stack(), id)
    }
}
