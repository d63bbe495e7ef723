//! A pack's tests. Each runs as a coroutine that yields to ask for ticks, so this folder never plays a tick itself.

use super::Script;
use crate::fault::Fault;
use crate::script::context::{Test, take_noted};
use crate::script::value::Object;
use crate::world::TickInput;

impl Script {
    pub fn begin_test(&self, test: &Test) -> Result<(), Fault> {
        let stack = self.stack();
        self.context().test_input.buttons.take();
        self.context().test_input.motion.take();
        stack.call_prelude("begin_test", || {
            stack.push_registered(test.body);
            Object::World.push(stack);
        })?;
        stack.pop(1);
        Ok(())
    }

    /// Runs the test until it wants some ticks, and gives their number. `None` once it has passed.
    pub fn resume_test(&self) -> Result<Option<u64>, Fault> {
        let stack = self.stack();
        let _scope = self.start_timed_scope();
        let answer = stack.call_prelude("resume_test", || {})?;
        match stack.as_integer(answer) {
            Some(ticks) => Ok(Some(ticks as u64)),
            None if stack.is_truthy(answer) => Ok(None),
            None => Err(take_noted(stack)),
        }
    }

    /// What the test holds down in the next tick.
    pub fn test_input(&self) -> TickInput {
        TickInput {
            buttons: self.context().test_input.buttons.borrow_mut().take(),
            ..self.context().test_input.motion.get()
        }
    }
}
