//! A pack's tests. Each runs as a coroutine that yields to ask for ticks, so this folder never runs one itself.

use super::handles::Target;
use super::host::natives;
use super::load::call_prelude;
use super::vm::{Returns, Stack};
use super::{Host, Script, Test, errors, world};
use crate::content::Scalar;
use crate::fault::Fault;
use crate::limits;
use std::ffi::c_int;

pub fn install(stack: Stack, table: c_int) {
    natives!(stack, table, {
        "hold" => hold,
        "ticks" => ticks,
        "watch_this_thread" => |_, stack| {
            stack.watch_this_thread();
            Ok(0)
        },
    });
}

fn ticks(_: &Host, stack: Stack) -> Returns {
    stack.give(Scalar::Int(stack.scalar(1).whole("ticks", 0, limits::TEST_TICKS as usize)? as i64))
}

/// `hold(down, action, player)`.
fn hold(host: &Host, stack: Stack) -> Returns {
    let bit = world::action(host, stack, 2)?.ok_or_else(|| Fault::new("that player has no such action"))?;
    let mut latch = host.latch.borrow_mut();
    let down = if stack.truthy(1) { latch.down() | 1 << bit } else { latch.down() & !(1 << bit) };
    latch.update(down);
    Ok(0)
}

impl Script {
    pub fn begin_test(&self, test: &Test) -> Result<(), Fault> {
        let stack = self.vm.stack();
        stack.host().latch.take();
        let arguments = || {
            stack.push_registered(test.body);
            Target::World.push(stack);
        };
        call_prelude(stack, "begin_test", arguments, |_| ())
    }

    /// Runs the test until it wants some ticks, or has passed.
    pub fn resume_test(&self) -> Result<Option<u64>, Fault> {
        let (stack, _watch) = (self.vm.stack(), self.watch());
        call_prelude(
            stack,
            "resume_test",
            || {},
            |result| match stack.scalar(result) {
                Scalar::Int(ticks) => Ok(Some(ticks as u64)),
                Scalar::Bool(true) => Ok(None),
                _ => {
                    // Lua calls no handler when memory runs out.
                    let out_of_memory = stack.host().caught.borrow().is_none();
                    Err(errors::caught(stack, out_of_memory))
                }
            },
        )?
    }

    /// What the test holds down in the next tick.
    pub fn test_input(&self) -> u64 {
        self.vm.stack().host().latch.borrow_mut().take()
    }
}
