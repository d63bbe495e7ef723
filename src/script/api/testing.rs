//! The natives behind the `t` that a pack's tests get. The prelude has the rest.

use super::input::{action, axis_named};
use crate::collision::Vec2;
use crate::fault::Fault;
use crate::limits;
use crate::script::context::{Context, Native, Returns, Stack};
use crate::values::Scalar;

pub const NATIVES: [(&str, Native); 4] = [
    ("hold", Native::new(hold)),
    ("point", Native::new(point)),
    ("tilt", Native::new(tilt)),
    ("ticks", Native::new(ticks)),
];

/// Checks a number of ticks, and gives it back.
fn ticks(_: &Context, stack: Stack) -> Returns {
    let ticks = stack.scalar(1).get().whole("ticks", 0, limits::TEST_TICKS as usize)?;
    stack.give(Scalar::Int(ticks as i64))
}

/// `hold(is_down, action, player)`.
fn hold(context: &Context, stack: Stack) -> Returns {
    let bit = action(context, stack, 2)?.ok_or_else(|| Fault::new("that player has no such action"))?;
    let mut latch = context.test_input.buttons.borrow_mut();
    let others = latch.down() & !(1 << bit);
    latch.update(others | u64::from(stack.is_truthy(1)) << bit);
    Ok(0)
}

/// `point(x, y)`, on the screen.
fn point(context: &Context, stack: Stack) -> Returns {
    let content = context.content();
    if !content.schema.follows_pointer {
        return Err(Fault::new("the game has neither `pointer = true` nor a menu"));
    }
    let mut input = context.test_input.motion.get();
    input.point(Vec2::new(stack.number(1, "x")?, stack.number(2, "y")?), content.game.size);
    context.test_input.motion.set(input);
    Ok(0)
}

/// `tilt(axis, x, y, player)`.
fn tilt(context: &Context, stack: Stack) -> Returns {
    let axis = axis_named(context, stack, 1, 4)?.ok_or_else(|| Fault::new("that player has no such axis"))?;
    let mut input = context.test_input.motion.get();
    input.tilt(axis, Vec2::new(stack.number(2, "x")?, stack.number(3, "y")?));
    context.test_input.motion.set(input);
    Ok(0)
}
