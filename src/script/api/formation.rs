//! Spawns the members of a formation.

use super::{Given, spawn};
use crate::collision::Vec2;
use crate::content::{Field, Formation, Member};
use crate::fault::Fault;
use crate::script::context::Stack;
use crate::script::value::Object;
use crate::world::EntityRef;

pub fn spawn_members(stack: Stack, entity: EntityRef, formation: &Formation) -> Result<(), Fault> {
    let sources = &stack.context().sources;
    for (member, number) in formation.members.iter().zip(1..) {
        let base = stack.top();
        stack.check()?;
        spawn_member(stack, entity, member, number)
            .map_err(|fault| if fault.file().is_some() { fault } else { sources.place(fault, member.place.pos, "") })?;
        stack.set_top(base);
    }
    Ok(())
}

/// A function among its fields is called as in a timeline, with the member's number as `i`.
fn spawn_member(stack: Stack, formation: EntityRef, member: &Member, number: i64) -> Result<(), Fault> {
    let given = Given::of_step(stack, &member.options, |callback| {
        stack.call_for_value(|| {
            stack.push_registered(callback.slot);
            Object::Entity(formation.handle).push(stack);
            Object::World.push(stack);
            stack.push_integer(number);
        })
    })?;
    given.check_new_look(stack, member.kind)?;
    spawn(stack, member.kind, |entity| {
        let mut world = stack.context().world.borrow_mut();
        // A type's own `y` says how high it belongs. Its own `x` is no offset.
        let y = world.get(entity, Field::Y);
        world.table_mut(entity).set_position(entity.row, Vec2::new(0.0, y));
        given.write(stack, &mut world, Some(entity));
        world.join_formation(entity, formation);
        Ok(())
    })?;
    Ok(())
}
