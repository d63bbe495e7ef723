//! Reading and writing an entity's fields. This is the hot path of every script.

use super::handles::{self, Member, Target};
use super::host::Shelf;
use super::vm::{Returns, Stack, Type};
use super::{Host, heap, motion};
use crate::content::{Edges, Field, NONE, Scalar};
use crate::fault::Fault;
use crate::limits::MAGNITUDE;
use crate::world::{Handle, Slot, Value, World};
use std::ffi::c_int;

/// A size or other computed number: an integer when it is whole.
pub fn natural(number: f64) -> Scalar<'static> {
    if number as i64 as f64 == number { Scalar::Int(number as i64) } else { Scalar::Float(number) }
}

#[inline(always)]
pub fn push_value(stack: Stack, value: Value) {
    match value {
        Value::Float(number) => stack.push(Scalar::Float(number)),
        Value::Int(number) => stack.push(Scalar::Int(number)),
        Value::Bool(flag) => stack.push(Scalar::Bool(flag)),
        Value::Entity(handle) => Target::Entity(handle).push(stack),
        Value::Nil | Value::Boxed => stack.push(Scalar::Nil),
    }
}

#[inline(always)]
pub fn push_state(host: &Host, stack: Stack, slot: Slot, value: Value) -> Returns {
    match value {
        Value::Boxed if host.is_drawing.get() => heap::push_copy_for_drawing(stack, slot)?,
        Value::Boxed => stack.push_from(Shelf::Boxed, slot.key()),
        _ => push_value(stack, value),
    }
    Ok(1)
}

/// Stores the value at `index` in a state field.
#[inline(always)]
pub fn store_state(stack: Stack, index: c_int, slot: Slot, stored: &mut Value) -> Result<(), Fault> {
    let value = match stack.type_of(index) {
        Type::Text | Type::Table => Value::Boxed,
        _ => heap::plain_value(stack, index).ok_or_else(|| heap::not_data(stack, slot, index, None))?,
    };
    if value == Value::Boxed || matches!(stored, Value::Boxed) {
        if value == Value::Boxed {
            stack.push_copy(index)
        } else {
            stack.push(Scalar::Nil)
        }
        stack.shelve(Shelf::Boxed, slot.key());
    }
    *stored = value;
    Ok(())
}

/// Pushes a built-in field as scripts see it.
#[inline(always)]
pub fn push_field(stack: Stack, world: &World, (kind, row): (usize, usize), field: Field) {
    let (table, value) = (&world.tables[kind], world.tables[kind].get(field, row));
    if field.bit() != 0 && value != NONE {
        push_value(stack, table.as_written(field, row, value))
    } else {
        push_coded(stack, world, field, value)
    }
}

fn push_coded(stack: Stack, world: &World, field: Field, value: f64) {
    match (field, field.names(&world.schema)) {
        _ if value == NONE => stack.push(Scalar::Nil),
        (_, Some(names)) => stack.push(Scalar::Text(&names[value as usize])),
        (Field::Edges, _) => stack.push(Scalar::Text(Edges::NAMES[value as usize])),
        (Field::Color, _) => stack.push(Scalar::Text(&crate::content::color_name((value as u32).to_le_bytes()))),
        _ => stack.push(Scalar::Bool(value != 0.0)),
    }
}

/// The type, row and member that arguments 1 and 2 name, if the entity is the one that was last looked up.
#[inline(always)]
fn member_in_hand(host: &Host, stack: Stack, world: &World) -> Option<(usize, usize, Member)> {
    let (bits, row) = (stack.handle(1), host.row_hint.get());
    let kind = Handle(bits >> 3).kind();
    (Target::entity_bits(*world.tables.get(kind)?.ids.get(row)?) == bits).then_some(())?;
    Some((kind, row, host.loaded.get()?.members.kinds.get(kind)?.at_address(stack.address(2))?))
}

/// The common case of [`read`], with none of its other work: a number of the entity in hand.
#[inline(always)]
pub fn read_number(host: &Host, stack: Stack) -> Option<()> {
    let world = host.world.borrow();
    let (kind, row, member) = member_in_hand(host, stack, &world)?;
    let table = &world.tables[kind];
    let value = match member {
        Member::State(field) => table.state(row)[usize::from(field)],
        Member::Field(field @ (Field::X | Field::Y | Field::Vx | Field::Vy | Field::Angle)) => {
            table.as_written(field, row, table.get(field, row))
        }
        _ => return None,
    };
    match value {
        Value::Float(number) => stack.push(Scalar::Float(number)),
        Value::Int(number) => stack.push(Scalar::Int(number)),
        _ => return None,
    }
    Some(())
}

/// The same for [`write`].
#[inline(always)]
pub fn write_number(host: &Host, stack: Stack) -> Option<()> {
    let mut world = (!host.is_drawing.get()).then(|| host.world.borrow_mut())?;
    let (kind, row, member) = member_in_hand(host, stack, &world)?;
    let value = match stack.only_number(3)? {
        Scalar::Int(number) => Value::Int(number),
        Scalar::Float(number) => Value::Float(number),
        _ => return None,
    };
    match member {
        Member::State(field) => {
            *Some(&mut world.tables[kind].state_mut(row)[usize::from(field)])
                .filter(|old| !matches!(old, Value::Boxed))? = value
        }
        Member::Field(field @ (Field::X | Field::Y | Field::Vx | Field::Vy | Field::Angle))
            if value.number().abs() <= MAGNITUDE =>
        {
            world.tables[kind].write(field, row, value.number(), matches!(value, Value::Int(_)));
        }
        _ => return None,
    }
    Some(())
}

/// The member named by argument 2.
#[inline(always)]
pub fn read(host: &Host, stack: Stack, handle: Handle) -> Returns {
    let (world, kind) = (host.world.borrow(), handle.kind());
    let Some(row) = handles::find_row(host, &world, handle) else { return read_gone(stack, handle) };
    match host.loaded().members.kinds[kind].find(stack, 2) {
        Some(Member::Field(field)) => push_field(stack, &world, (kind, row), field),
        Some(Member::State(field)) => {
            let slot = Slot { owner: handle, field: field.into() };
            return push_state(host, stack, slot, world.tables[kind].state(row)[slot.field]);
        }
        Some(Member::Method(method)) => stack.push_registered(method),
        Some(Member::Motion) => Target::Motion(handle, None).push(stack),
        Some(Member::ReadOnly(index)) => stack.push(read_only(host, &world, (handle, row), index)),
        None => return read_undeclared(host, stack, kind),
    }
    Ok(1)
}

fn read_only<'a>(host: &'a Host, world: &World, (handle, row): (Handle, usize), index: u8) -> Scalar<'a> {
    let (content, kind) = (host.content(), handle.kind());
    match crate::content::READ_ONLY[usize::from(index)] {
        "id" => Scalar::Int(handle.id() as i64),
        "type" => Scalar::Text(&content.kinds[kind].name),
        "layer" => content.layer_name(kind).map_or(Scalar::Nil, Scalar::Text),
        "age" => Scalar::Int(world.age(kind, row).into()),
        "alive" => Scalar::Bool(world.tables[kind].is_alive(row)),
        "width" => natural(world.look(content, kind, row).area().size().x),
        _ => natural(world.look(content, kind, row).area().size().y),
    }
}

#[cold]
fn read_gone(stack: Stack, handle: Handle) -> Returns {
    match stack.scalar(2) {
        Scalar::Text("id") => stack.give(Scalar::Int(handle.id() as i64)),
        Scalar::Text("alive") => stack.give(Scalar::Bool(false)),
        _ => Err(handles::gone(handle)),
    }
}

fn read_undeclared(host: &Host, stack: Stack, kind: usize) -> Returns {
    let members = &host.loaded().members;
    match stack.scalar(2) {
        Scalar::Text(name) if members.state.contains(name) => stack.give(Scalar::Nil),
        key => Err(members.kinds[kind].unknown(key, &host.content().kinds[kind].name, None)),
    }
}

/// Sets the member named at `key` to the value after it.
#[inline(always)]
pub fn write(host: &Host, stack: Stack, handle: Handle, key: c_int) -> Result<(), Fault> {
    let (mut world, kind) = (host.world_mut()?, handle.kind());
    let row = handles::row(host, &world, handle)?;
    let names = &host.loaded().members.kinds[kind];
    match names.find(stack, key) {
        Some(Member::Field(field)) => write_field(host, &mut world, (handle, row), field, stack.scalar(key + 1)),
        Some(Member::State(field)) => {
            let slot = Slot { owner: handle, field: field.into() };
            store_state(stack, key + 1, slot, &mut world.tables[kind].state_mut(row)[slot.field])
        }
        Some(Member::Motion) => {
            drop(world);
            motion::write_all(host, stack, (handle, None), key + 1)
        }
        Some(_) => Err(read_only_fault(stack.scalar(key))),
        None => Err(names.unknown(stack.scalar(key), &host.content().kinds[kind].name, Some(stack.scalar(key + 1)))),
    }
}

#[cold]
pub fn read_only_fault(key: Scalar) -> Fault {
    let name = key.text("").unwrap_or_default();
    Fault::new(format!("`{name}` is read-only"))
        .with_help((name == "over").then(|| "call world:game_over()".to_owned()))
}

#[inline(always)]
pub fn write_field(
    host: &Host,
    world: &mut World,
    (handle, row): (Handle, usize),
    field: Field,
    value: Scalar,
) -> Result<(), Fault> {
    if matches!(field, Field::Pose | Field::Sprite) {
        return write_look(host, world, (handle.kind(), row), field, value);
    }
    let stored = field.encode(value, &world.schema)?;
    world.tables[handle.kind()].write(field, row, stored, matches!(value, Scalar::Int(_)));
    if field == Field::Hp && stored <= 0.0 && world.dying.last() != Some(&handle) {
        world.dying.push(handle);
    }
    Ok(())
}

fn write_look(
    host: &Host,
    world: &mut World,
    (kind, row): (usize, usize),
    field: Field,
    value: Scalar,
) -> Result<(), Fault> {
    let (content, declared) = (host.content(), &host.content().kinds[kind]);
    if field == Field::Pose {
        // A pose that `sprites` does not name will show the usual sprite, so it is among that one's animations.
        let usual = declared.sprites.usual.filter(|_| !declared.sprites.by_pose.is_empty());
        let sprite = usual.or(world.tables[kind].sprite(row)).map(|sprite| &content.sprites[sprite]);
        world.set_pose(content, (kind, row), declared.pose(value, sprite, &content.schema)?);
        return Ok(());
    }
    let sprite = field.encode(value, &content.schema)?;
    if declared.uses_pixels() && sprite != world.tables[kind].get(field, row) {
        return Err(Fault::new(format!(
            "`{}` takes its hitbox from its pixels, so its sprite is fixed",
            declared.name
        )));
    }
    world.tables[kind].set(field, row, sprite);
    Ok(())
}

/// Sets every field in a table, but for those that `skip` claims. The result must not depend on the
/// order of the table, so a pose waits for its sprite and `motion` for the velocity.
#[inline]
pub fn write_all(
    host: &Host,
    stack: Stack,
    handle: Handle,
    table: c_int,
    skip: impl Fn(c_int) -> bool,
) -> Result<(), Fault> {
    let (names, mut waiting) = (&host.loaded().members.kinds[handle.kind()], false);
    stack.each(table, |key| match names.find(stack, key) {
        _ if skip(key) => Ok(()),
        Some(Member::Field(Field::Pose) | Member::Motion) => {
            waiting = true;
            Ok(())
        }
        _ => write(host, stack, handle, key),
    })?;
    for name in if waiting { &["pose", "motion"][..] } else { &[] } {
        stack.push(Scalar::Text(name));
        let value = stack.field(table, name);
        if stack.type_of(value) != Type::Nil {
            write(host, stack, handle, value - 1)?;
        }
        stack.pop(2);
    }
    Ok(())
}
