//! Reading and writing an entity's fields. In all of it, argument 1 is the object, 2 the key, and 3 the value to write.

use super::Given;
use super::member::{self, Found};
use super::unknown::{Owner, read_only, unknown_member};
use crate::content::{Destination, Group, Part, Setting};
use crate::fault::Fault;
use crate::script::context::{Context, Member, Stack, gone};
use crate::script::state::store_state;
use crate::values::Scalar;
use crate::world::{ENTITY_PROPERTIES, EntityRef, Handle, Slot, World};

pub fn read(context: &Context, stack: Stack, handle: Handle) -> Result<(), Fault> {
    let world = context.world.borrow();
    let Some(entity) = context.find(&world, handle) else { return read_gone(stack, handle) };
    match context.loaded().members.kinds[entity.kind()].find(stack, 2) {
        Some(member) => member::of_entity(context, &world, entity, member).push(stack),
        None => read_undeclared(context, stack, entity.kind())?,
    }
    Ok(())
}

/// `self.motion.speed` and the like. A group is a view of the entity's own columns, not a table.
pub fn read_in_group(context: &Context, stack: Stack, handle: Handle, group: Group) -> Result<(), Fault> {
    let world = context.world.borrow();
    let entity = context.entity(&world, handle)?;
    Found::part(&world, entity, group.find(stack.scalar(2).get())?).push(stack);
    Ok(())
}

#[cold]
fn read_gone(stack: Stack, handle: Handle) -> Result<(), Fault> {
    match stack.scalar(2).get() {
        Scalar::Text("id") => stack.push_integer(handle.id() as i64),
        Scalar::Text("alive") => stack.push_bool(false),
        _ => return Err(gone(handle)),
    }
    Ok(())
}

/// A field that only other types declare reads as nil, so that one callback can serve them all.
fn read_undeclared(context: &Context, stack: Stack, kind: usize) -> Result<(), Fault> {
    match stack.scalar(2).get() {
        Scalar::Text(name) if context.content().schema.state_names.contains(name) => stack.push_nil(),
        _ => return Err(unknown_member(stack, Owner::Kind(kind), 2, None)),
    }
    Ok(())
}

#[inline(always)]
pub fn write(context: &Context, stack: Stack, handle: Handle) -> Result<(), Fault> {
    let mut world = context.world_mut()?;
    let entity = context.entity(&world, handle)?;
    match context.loaded().members.kinds[entity.kind()].find(stack, 2) {
        Some(Member::Part(part)) => write_part(stack, &mut world, entity, part),
        Some(Member::State(field)) => {
            let slot = Slot { owner: handle, field: field.into() };
            store_state(stack, slot, &mut world.state_mut(Some(entity))[slot.field], stack.value(3), 3);
            Ok(())
        }
        Some(Member::Property(index)) if ENTITY_PROPERTIES[usize::from(index)].name == "phase" => {
            let phase = world.table(entity).layout.phase_named(stack.scalar(3).get())?;
            world.write_phase(Some(entity), phase);
            Ok(())
        }
        Some(Member::Property(_) | Member::Method(_)) => Err(read_only(stack, 2)),
        None => Err(unknown_member(stack, Owner::Kind(entity.kind()), 2, Some(3))),
    }
}

pub fn write_in_group(context: &Context, stack: Stack, handle: Handle, group: Group) -> Result<(), Fault> {
    let part = group.find(stack.scalar(2).get())?;
    let mut world = context.world_mut()?;
    let entity = context.entity(&world, handle)?;
    write_part(stack, &mut world, entity, part)
}

#[inline]
fn write_part(stack: Stack, world: &mut World, entity: EntityRef, part: Part) -> Result<(), Fault> {
    let content = stack.context().content();
    let Part::Field(field) = part else {
        let mut given = Given::nothing();
        given.add(stack, Destination::Setting(Setting::Part(entity.kind(), part)), 3, stack)?;
        given.write(stack, world, Some(entity));
        return Ok(());
    };
    let value = [content.check_field(entity.kind(), field, stack.scalar(3).get(), stack)?];
    content.check_look(entity.kind(), world.table(entity).sprite(entity.row), &value)?;
    world.write(content, entity, &value);
    Ok(())
}
