//! The methods of `world` that tell what the players do.

use crate::collision::Vec2;
use crate::fault::{Fault, suggest};
use crate::script::context::{Context, Returns, Stack};
use crate::script::lua::Index;
use crate::values::Scalar;
use crate::world::Value;
use std::collections::BTreeSet;

/// The input bit of the action named at `index`, for the player after it. `None` if only other players have it.
#[inline]
pub fn action(context: &Context, stack: Stack, index: Index) -> Result<Option<usize>, Fault> {
    let actions = &context.content().schema.actions;
    let name = stack.scalar(index);
    let name = name.get().text("action")?;
    let player = match stack.scalar(index + 1).get() {
        Scalar::Nil => 1,
        given => given.whole("player", 1, actions.iter().map(|(_, player)| *player).max().unwrap_or(1))?,
    };
    let bit = actions.iter().position(|(known, owner)| *owner == player && known == name);
    if bit.is_none() && actions.iter().all(|(known, _)| known != name) {
        let known: BTreeSet<_> = actions.iter().map(|(name, _)| name).collect();
        return Err(Fault::new(format!("unknown action `{name}`")).about(name).with_help(suggest(name, known)));
    }
    Ok(bit)
}

/// `test` is told whether the action is down in this tick, and whether it was in the last.
#[inline]
pub fn button(context: &Context, stack: Stack, test: fn(bool, bool) -> bool) -> Returns {
    let Some(bit) = action(context, stack, 2)? else { return stack.give(Scalar::Bool(false)) };
    context.observed.actions.update(|read| read | 1 << bit);
    let globals = &context.world.borrow().globals;
    let [now, before] = [globals.input, globals.last_input].map(|input| input.buttons >> bit & 1 == 1);
    stack.give(Scalar::Bool(test(now, before)))
}

/// The index of the axis named at `name`, for the player at `player`. `None` if only other players have it.
pub fn axis_named(context: &Context, stack: Stack, name: Index, player: Index) -> Result<Option<usize>, Fault> {
    let schema = &context.content().schema;
    let player = match stack.scalar(player).get() {
        Scalar::Nil => 1,
        given => {
            given.whole("player", 1, schema.actions.iter().chain(&schema.axes).map(|it| it.1).max().unwrap_or(1))?
        }
    };
    schema.axis(stack.scalar(name).get(), player)
}

fn give_point(stack: Stack, point: Vec2) -> Returns {
    stack.push_value(Value::natural(point.x));
    stack.push_value(Value::natural(point.y));
    Ok(2)
}

pub fn axis(context: &Context, stack: Stack) -> Returns {
    let input = context.world.borrow().globals.input;
    give_point(stack, axis_named(context, stack, 2, 3)?.map_or(Vec2::ZERO, |axis| input.axis(axis)))
}

pub fn pointer(context: &Context, stack: Stack) -> Returns {
    let content = context.content();
    if !content.game.inputs.has_pointer {
        let help = "add `pointer = true` to the game".to_owned();
        return Err(Fault::new("the game does not take the pointer").about("pointer").with_help(help));
    }
    let world = context.world.borrow();
    if !stack.is_nil(2) && stack.one_of(2, "space", &["world", "screen"])? == 1 {
        return give_point(stack, world.globals.input.pointer_on(content.game.size));
    }
    context.observed.camera.set(true);
    give_point(stack, world.pointer(content))
}
