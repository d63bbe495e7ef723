//! The natives behind the `t` that a pack's tests get. The prelude has the rest.

use super::world::action;
use crate::content::Scalar;
use crate::fault::Fault;
use crate::limits;
use crate::script::host::{Host, Native, Returns, Stack};

pub const NATIVES: [(&str, Native); 3] =
    [("hold", Native::new(hold)), ("ticks", Native::new(ticks)), ("watch_coroutine", Native::new(watch_coroutine))];

/// Checks a number of ticks, and gives it back.
fn ticks(_: &Host, stack: Stack) -> Returns {
    let ticks = stack.scalar(1).get().whole("ticks", 0, limits::TEST_TICKS as usize)?;
    stack.give(Scalar::Int(ticks as i64))
}

/// `hold(is_down, action, player)`.
fn hold(host: &Host, stack: Stack) -> Returns {
    let bit = action(host, stack, 2)?.ok_or_else(|| Fault::new("that player has no such action"))?;
    let mut latch = host.test_input.borrow_mut();
    let others = latch.down() & !(1 << bit);
    latch.update(others | u64::from(stack.is_truthy(1)) << bit);
    Ok(0)
}

/// Puts the running coroutine under the limits of time and memory.
fn watch_coroutine(_: &Host, stack: Stack) -> Returns {
    stack.rest_hook();
    Ok(0)
}
