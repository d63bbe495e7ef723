//! Reading and writing an entity's fields. This is the hot path of every script. In all of it, argument 1 is the
//! object, 2 the key, and 3 the value to write.

use super::Given;
use super::unknown::{Owner, read_only, unknown_member};
use crate::content::{Destination, FieldValue, Group, Part, Setting};
use crate::fault::Fault;
use crate::limits::MAGNITUDE;
use crate::script::context::{Context, Member, Stack, gone};
use crate::script::lua::Number;
use crate::script::state::{check_state, push_state, store_state};
use crate::script::value::Object;
use crate::values::Scalar;
use crate::world::{ENTITY_PROPERTIES, EntityRef, Handle, Slot, Value, World};

/// The entity and the member, if the entity is the one that was last looked up.
#[inline(always)]
fn member_in_hand(context: &Context, stack: Stack, world: &World) -> Option<(EntityRef, Member)> {
    let bits = stack.handle(1);
    let entity = EntityRef { handle: Object::handle_in(bits), row: context.row_hint.get() };
    let in_row = *world.tables.get(entity.kind())?.ids.get(entity.row)?;
    if Object::Entity(in_row).bits() != bits {
        return None;
    }
    let names = context.loaded.get()?.members.kinds.get(entity.kind())?;
    Some((entity, names.at_address(stack.address(2))?))
}

/// The common case of [`read`], with none of its other work: a number of the entity in hand.
#[inline(always)]
pub fn read_number(context: &Context, stack: Stack) -> Option<()> {
    let world = context.world.borrow();
    let (entity, member) = member_in_hand(context, stack, &world)?;
    let table = world.table(entity);
    let value = match member {
        Member::State(field) => table.state(entity.row)[usize::from(field)],
        Member::Part(Part::Field(field)) if field.is_plain_number() => {
            table.as_written(field, entity.row, table.get(field, entity.row))
        }
        _ => return None,
    };
    match value {
        Value::Float(number) => stack.push_float(number),
        Value::Int(number) => stack.push_integer(number),
        _ => return None,
    }
    Some(())
}

/// The same for [`write`].
#[inline(always)]
pub fn write_number(context: &Context, stack: Stack) -> Option<()> {
    if context.is_read_only() {
        return None;
    }
    let mut world = context.world.borrow_mut();
    let (entity, member) = member_in_hand(context, stack, &world)?;
    let value = match stack.only_number(3)? {
        Number::Int(number) => Value::Int(number),
        Number::Float(number) => Value::Float(number),
    };
    let table = world.table_mut(entity);
    match member {
        Member::State(field) => match &mut table.state_mut(entity.row)[usize::from(field)] {
            Value::Boxed(_) => return None,
            stored => *stored = value,
        },
        Member::Part(Part::Field(field)) if field.is_plain_number() && value.number().abs() <= MAGNITUDE => {
            let is_integer = matches!(value, Value::Int(_));
            table.write(entity.row, FieldValue { field, stored: value.number(), is_integer });
        }
        _ => return None,
    }
    Some(())
}

#[inline(always)]
pub fn read(context: &Context, stack: Stack, handle: Handle) -> Result<(), Fault> {
    let world = context.world.borrow();
    let Some(entity) = context.find(&world, handle) else { return read_gone(stack, handle) };
    match context.loaded().members.kinds[entity.kind()].find(stack, 2) {
        Some(Member::Part(part)) => push_part(stack, &world, entity, part),
        Some(Member::State(field)) => {
            let slot = Slot { owner: handle, field: field.into() };
            push_state(stack, slot, world.table(entity).state(entity.row)[slot.field])?;
        }
        Some(Member::Method(slot)) => stack.push_registered(slot),
        Some(Member::Property(index)) => {
            let property = &ENTITY_PROPERTIES[usize::from(index)];
            context.observed.clock.update(|before| before || property.name == "age");
            stack.push_reading((property.read)(&world, context.content(), entity));
        }
        None => read_undeclared(context, stack, entity.kind())?,
    }
    Ok(())
}

/// `self.motion.speed` and the like. A group is a view of the entity's own columns, not a table.
pub fn read_in_group(context: &Context, stack: Stack, handle: Handle, group: Group) -> Result<(), Fault> {
    let world = context.world.borrow();
    let entity = context.entity(&world, handle)?;
    push_part(stack, &world, entity, group.find(stack.scalar(2).get())?);
    Ok(())
}

#[inline(always)]
fn push_part(stack: Stack, world: &World, entity: EntityRef, part: Part) {
    match part {
        Part::Field(field) => stack.push_reading(world.read(entity, field)),
        Part::Group(group) => Object::Group(entity.handle, group).push(stack),
    }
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
            let value = check_state(stack, 3, &world.table(entity).layout, slot.field)?;
            store_state(stack, slot, &mut world.state_mut(Some(entity))[slot.field], value, 3);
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
        let mut given = Given::nothing(Some(entity.kind()));
        given.add(stack, Destination::Setting(Setting::Part(entity.kind(), part)), 3)?;
        given.write(stack, world, Some(entity));
        return Ok(());
    };
    let value = [content.check_field(entity.kind(), field, stack.scalar(3).get())?];
    content.check_look(entity.kind(), world.table(entity).sprite(entity.row), &value)?;
    world.write(content, entity, &value);
    Ok(())
}
