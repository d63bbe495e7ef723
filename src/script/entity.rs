//! An entity's methods.

use super::handles::{self, entity_at, optional_table};
use super::host::natives;
use super::vm::{Returns, Stack, Type};
use super::{Host, contact, spawn};
use crate::collision::Vec2;
use crate::content::{Field, NONE, Scalar};
use crate::world::Reason;
use std::ffi::c_int;

pub fn install(stack: Stack, table: c_int) {
    natives!(stack, table, {
        "remove" => remove,
        "teleport" => teleport,
        "attach" => attach,
        "detach" => detach,
        "stop_at" => stop_at,
        "fire" => fire,
    });
}

fn remove(host: &Host, stack: Stack) -> Returns {
    let (handle, mut world) = (entity_at(stack, 1, "remove")?, host.world_mut()?);
    let row = handles::row(host, &world, handle)?;
    world.remove(host.content(), handle.kind(), row, Reason::Removed);
    Ok(0)
}

fn teleport(host: &Host, stack: Stack) -> Returns {
    let (handle, mut world) = (entity_at(stack, 1, "teleport")?, host.world_mut()?);
    let (row, to) = (handles::row(host, &world, handle)?, Vec2::new(stack.number(2, "x")?, stack.number(3, "y")?));
    let table = &mut world.tables[handle.kind()];
    table.write(Field::X, row, to.x, matches!(stack.scalar(2), Scalar::Int(_)));
    table.write(Field::Y, row, to.y, matches!(stack.scalar(3), Scalar::Int(_)));
    table.teleport(row, to);
    Ok(0)
}

fn attach(host: &Host, stack: Stack) -> Returns {
    let (child, parent, mut world) =
        (entity_at(stack, 1, "attach")?, entity_at(stack, 2, "parent")?, host.world_mut()?);
    let offset = |index, name| if stack.type_of(index) == Type::Nil { Ok(0.0) } else { stack.number(index, name) };
    let rows = (handles::row(host, &world, child)?, handles::row(host, &world, parent)?);
    world.attach((child, rows.0), (parent, rows.1), Vec2::new(offset(3, "dx")?, offset(4, "dy")?))?;
    Ok(0)
}

fn detach(host: &Host, stack: Stack) -> Returns {
    let (handle, mut world) = (entity_at(stack, 1, "detach")?, host.world_mut()?);
    let row = handles::row(host, &world, handle)?;
    world.tables[handle.kind()].set(Field::Parent, row, NONE);
    Ok(0)
}

fn stop_at(host: &Host, stack: Stack) -> Returns {
    let (handle, mut world) = (entity_at(stack, 1, "stop_at")?, host.world_mut()?);
    let row = handles::row(host, &world, handle)?;
    if stack.type_of(2) != Type::Table {
        return Err(stack.scalar(2).mismatch("stop_at", "a contact"));
    }
    let time = stack.scalar(stack.field(2, "time")).within("contact.time", 0.0, 1.0)?;
    let table = &mut world.tables[handle.kind()];
    if host.halted.borrow_mut().insert(handle) && time < 1.0 {
        let (from, to) = (table.start(row), table.position(row));
        // Rounding the last bits away lets a hero land on exactly the floor's height.
        let tidy = |value: f64| {
            if (value - (value * 256.0).round() / 256.0).abs() < 1e-9 { (value * 256.0).round() / 256.0 } else { value }
        };
        let at = Vec2::new(tidy(from.lerp(to, time).x), tidy(from.lerp(to, time).y));
        // A point that lay exactly on a line would no longer be on either side of it.
        let back = if stack.truthy(stack.field(2, contact::THIN)) && from != to {
            (from - to).unit() * 1e-6
        } else {
            Vec2::ZERO
        };
        table.set_position(row, at + back);
    }
    Ok(0)
}

fn fire(host: &Host, stack: Stack) -> Returns {
    let (shooter, kind) = (entity_at(stack, 1, "fire")?, handles::kind(host, stack.scalar(2))?);
    let options = optional_table(stack, 3, "options")?.unwrap_or_else(|| stack.push_table(0, 0));
    spawn::fire(host, stack, shooter, kind, options)?;
    Ok(0)
}
