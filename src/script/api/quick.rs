//! The hot path of every script: the reads and writes of fields that need nothing made in Lua, and cannot fail.

use super::member::{self, Found};
use crate::content::{FieldValue, Part};
use crate::limits::MAGNITUDE;
use crate::script::context::{Context, Member, Registry, Stack};
use crate::script::lua::{FieldAccess, Raw};
use crate::script::value::{narrow, widen};
use crate::world::{EntityRef, Object, Reading, Value, World};

pub struct Fields;

/// The entity and the member, if the entity is the one that was last looked up.
#[inline(always)]
fn member_in_hand(context: &Context, world: &World, bits: u64, name: usize) -> Option<(EntityRef, Member)> {
    let handle = Object::handle_in(bits);
    let entity = EntityRef { handle, row: context.row_hint(handle).get() };
    let in_row = *world.tables.get(entity.kind())?.ids.get(entity.row)?;
    if Object::Entity(in_row).bits() != bits {
        return None;
    }
    let names = context.loaded.get()?.members.kinds.get(entity.kind())?;
    Some((entity, names.at_address(name)?))
}

#[inline(always)]
fn raw_of(value: Value) -> Option<Raw> {
    match value {
        Value::Float(number) => Some(Raw::Float(number)),
        Value::Int(number) => Some(Raw::Int(number)),
        Value::Bool(flag) => Some(Raw::Bool(flag)),
        Value::Nil => Some(Raw::Nil),
        Value::Entity(handle) => Some(Raw::Handle(narrow(Object::Entity(handle).bits()))),
        Value::Boxed(_) => None,
    }
}

#[inline(never)]
fn get_any(stack: Stack, bits: u64, name: usize) -> Option<Raw> {
    let context = stack.context();
    let members = &context.loaded.get()?.members;
    if bits == Object::World.bits()
        && let Member::Method(slot) = members.world.at_address(name)?
    {
        return Some(stack.registered(slot));
    }
    let world = context.world.borrow();
    let found = match Object::from_bits(bits)? {
        Object::Entity(handle) => {
            let entity = context.find(&world, handle)?;
            member::of_entity(context, &world, entity, members.kinds[entity.kind()].at_address(name)?)
        }
        Object::World => member::of_world(context, &world, members.world.at_address(name)?)?,
        Object::Draw if let Member::Method(slot) = members.draw.at_address(name)? => Found::Method(slot),
        _ => return None,
    };
    match found {
        Found::State(slot, Value::Boxed(_)) => Some(stack.registry_table(Registry::Boxed).get(Raw::Int(slot.key()))),
        Found::Reading(Reading::Plain(value)) | Found::State(_, value) => raw_of(value),
        Found::Reading(_) => None,
        Found::Method(slot) => Some(stack.registered(slot)),
        Found::Object(object) => Some(Raw::Handle(narrow(object.bits()))),
    }
}

impl FieldAccess<Context> for Fields {
    #[inline(always)]
    fn get(stack: Stack, handle: usize, name: usize, give: impl Fn(Raw)) -> Option<()> {
        let context = stack.context();
        let world = context.world.borrow();
        let value = match member_in_hand(context, &world, widen(handle), name) {
            Some((entity, Member::State(field))) => world.table(entity).state(entity.row)[usize::from(field)],
            Some((entity, Member::Part(Part::Field(field)))) if field.is_plain_number() => {
                let table = world.table(entity);
                table.as_written(field, entity.row, table.get(field, entity.row))
            }
            _ => Value::BOXED,
        };
        drop(world);
        // Each arm knows the type, which spares a second jump on it.
        match value {
            Value::Float(number) => give(Raw::Float(number)),
            Value::Int(number) => give(Raw::Int(number)),
            _ => give(get_any(stack, widen(handle), name)?),
        }
        Some(())
    }

    #[inline(always)]
    fn set(stack: Stack, handle: usize, name: usize, value: Raw) -> Option<()> {
        let context = stack.context();
        if context.is_read_only() {
            return None;
        }
        let mut world = context.world.borrow_mut();
        let (entity, member) = member_in_hand(context, &world, widen(handle), name)?;
        let table = world.table_mut(entity);
        let value = match value {
            Raw::Float(number) => Value::Float(number),
            Raw::Int(number) => Value::Int(number),
            Raw::Bool(flag) if matches!(member, Member::State(_)) => Value::Bool(flag),
            _ => return None,
        };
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
}
