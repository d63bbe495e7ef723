//! `self.motion`: a view of the entity's own columns, not a table.

use super::handles::{self, Target};
use super::vm::{Returns, Stack, Type};
use super::{Host, fields};
use crate::content::{Field, Scalar};
use crate::fault::Fault;
use crate::world::Handle;
use std::ffi::c_int;

enum Part {
    Field(Field),
    Table(usize),
}

/// The names in `motion`, or in one of the tables inside it, in the order to set them.
fn parts(inner: Option<usize>) -> impl Iterator<Item = (&'static str, Part)> {
    let fields: &[(&str, Field)] = inner.map_or(&Field::ON_MOTION, |inner| &Field::IN_MOTION[inner].1);
    let tables = Field::IN_MOTION.iter().enumerate().filter(move |_| inner.is_none());
    fields
        .iter()
        .map(|&(name, field)| (name, Part::Field(field)))
        .chain(tables.map(|(index, (name, _))| (*name, Part::Table(index))))
}

fn find(key: Scalar, inner: Option<usize>) -> Result<Part, Fault> {
    let name = key.text("motion")?;
    parts(inner).find(|(known, _)| *known == name).map(|(_, part)| part).ok_or_else(|| {
        let help = crate::fault::suggest(name, parts(inner).map(|(name, _)| name));
        Fault::new(format!("unknown field `{name}` of `motion`")).with_help(help)
    })
}

pub fn read(host: &Host, stack: Stack, handle: Handle, inner: Option<usize>) -> Returns {
    let world = host.world.borrow();
    let row = handles::row(host, &world, handle)?;
    let table = &world.tables[handle.kind()];
    match find(stack.scalar(2), inner)? {
        Part::Table(inner) => Target::Motion(handle, Some(inner)).push(stack),
        Part::Field(Field::Speed) => fields::push_value(stack, table.as_written(Field::Speed, row, table.polar(row).0)),
        Part::Field(Field::Direction) => {
            fields::push_value(stack, table.as_written(Field::Direction, row, table.polar(row).1))
        }
        Part::Field(field) => fields::push_field(stack, &world, (handle.kind(), row), field),
    }
    Ok(1)
}

/// Sets the part named at `key` to the value after it.
pub fn write(host: &Host, stack: Stack, (handle, inner): (Handle, Option<usize>), key: c_int) -> Result<(), Fault> {
    let field = match find(stack.scalar(key), inner)? {
        Part::Table(inner) => return write_all(host, stack, (handle, Some(inner)), key + 1),
        Part::Field(field) => field,
    };
    let mut world = host.world_mut()?;
    let (kind, row) = (handle.kind(), handles::row(host, &world, handle)?);
    let (speed, direction) = world.tables[kind].polar(row);
    fields::write_field(host, &mut world, (handle, row), field, stack.scalar(key + 1))?;
    let table = &mut world.tables[kind];
    match field {
        Field::Speed => table.set_polar(row, table.get(field, row), direction),
        Field::Direction => table.set_polar(row, speed, table.get(field, row)),
        _ => {}
    }
    Ok(())
}

/// Sets the parts that a table names, and leaves the rest. `false` turns them all off, but keeps the velocity.
pub fn write_all(
    host: &Host,
    stack: Stack,
    (handle, inner): (Handle, Option<usize>),
    table: c_int,
) -> Result<(), Fault> {
    if !stack.truthy(table) {
        for (_, part) in parts(inner) {
            match part {
                Part::Table(inner) => write_all(host, stack, (handle, Some(inner)), table)?,
                Part::Field(Field::Speed | Field::Direction) => {}
                Part::Field(field) => {
                    let mut world = host.world_mut()?;
                    let row = handles::row(host, &world, handle)?;
                    world.tables[handle.kind()].write(field, row, field.default(), true);
                }
            }
        }
        return Ok(());
    }
    if stack.type_of(table) != Type::Table {
        return Err(stack
            .scalar(table)
            .mismatch(inner.map_or("motion", |inner| Field::IN_MOTION[inner].0), "a table or false"));
    }
    stack.each(table, |key| find(stack.scalar(key), inner).map(drop))?;
    for (name, _) in parts(inner) {
        stack.push(Scalar::Text(name));
        let value = stack.field(table, name);
        if stack.type_of(value) != Type::Nil {
            write(host, stack, (handle, inner), value - 1)?;
        }
        stack.pop(2);
    }
    Ok(())
}
