//! A pack's tests. Each runs as a coroutine that yields to ask for ticks, so this folder never plays a tick itself.

use super::Script;
use crate::fault::Fault;
use crate::script::context::{Registry, Test};
use crate::script::value::Object;
use crate::world::TickInput;

/// The place of the test's thread in [`Registry::Spares`].
const THREAD: i64 = 2;

impl Script {
    pub fn begin_test(&self, test: &Test) -> Result<(), Fault> {
        let stack = self.stack();
        self.context().test_input.buttons.take();
        self.context().test_input.motion.take();
        // A test outlasts the restarts that it brings about.
        let thread = stack.push_thread();
        stack.make_private(thread);
        stack.push_registered(test.body);
        stack.call_prelude("tester", || Object::World.push(stack))?;
        stack.prepare_thread(thread, 2)?;
        stack.store_in(Registry::Spares, THREAD);
        Ok(())
    }

    /// Runs the test until it wants some ticks, and gives their number. `None` once it has passed.
    pub fn resume_test(&self) -> Result<Option<u64>, Fault> {
        let stack = self.stack();
        let _scope = self.start_metered_scope();
        let ticks = stack.resume(stack.push_from(Registry::Spares, THREAD))?;
        Ok(ticks.map(|ticks| ticks.max(0) as u64))
    }

    /// What the test holds down in the next tick.
    pub fn test_input(&self) -> TickInput {
        TickInput {
            buttons: self.context().test_input.buttons.borrow_mut().take(),
            ..self.context().test_input.motion.get()
        }
    }
}
