//! Spawning: defaults, then the given fields, then `on_spawn`.

use super::handles::{self, Target};
use super::host::Shelf;
use super::vm::Stack;
use super::{Host, data, fields};
use crate::collision::Vec2;
use crate::content::{FIRE_OPTIONS, Field, Hook, Scalar};
use crate::fault::Fault;
use crate::limits;
use crate::world::{Handle, Slot, Value};
use std::ffi::c_int;

/// `prepare` runs between the defaults and `on_spawn`.
#[inline]
pub fn spawn(
    host: &Host,
    stack: Stack,
    kind: usize,
    prepare: impl FnOnce(Handle, usize) -> Result<(), Fault>,
) -> Result<Handle, Fault> {
    let (handle, row) = host.world_mut()?.spawn(kind)?;
    host.row_hint.set(row);
    // `on_start` must have time to spawn as many as the world can hold, which also bounds what this adds.
    if host.world.borrow().globals.tick == 0 {
        stack.watchdog().grant();
    }
    let content = host.content();
    for (field, declared) in content.schema.kinds[kind].state.iter().enumerate() {
        if Value::of_default(&declared.default) == Value::Boxed {
            data::push(stack, &declared.default)?;
            stack.shelve(Shelf::Boxed, Slot { owner: handle, field }.key());
        }
    }
    prepare(handle, row)?;
    for callback in content.kinds[kind].hooks(Hook::Spawn) {
        let push = || {
            stack.push_registered(callback.0);
            Target::Entity(handle).push(stack);
            Target::World.push(stack);
        };
        stack.call(push, |_| ())?;
    }
    Ok(handle)
}

/// A fan of bullets from an entity, or from the origin for the world.
pub fn fire(host: &Host, stack: Stack, shooter: Handle, kind: usize, options: c_int) -> Result<(), Fault> {
    stack.reserve(24)?;
    let base = stack.top();
    let [count, spread, direction, speed, aim, x, y] =
        FIRE_OPTIONS.map(|name| stack.scalar(stack.field(options, name)));
    let given = |value: Scalar| !matches!(value, Scalar::Nil | Scalar::Bool(false));
    let number = |value: Scalar, name, default| if given(value) { value.number(name) } else { Ok(default) };
    let (content, world) = (host.content(), host.world.borrow());
    let own = &content.schema.kinds[kind].defaults;
    let mut own = Vec2::new(own[Field::Vx as usize], own[Field::Vy as usize]);
    // With nothing else to go by, `vx` and `vy` are those of the fan's middle.
    let [vx, vy] = ["vx", "vy"].map(|name| stack.scalar(stack.field(options, name)));
    let is_steered = given(direction) || given(aim) || given(speed);
    let goes_by_velocity = !is_steered && (given(vx) || given(vy));
    if goes_by_velocity {
        own = Vec2::new(number(vx, "vx", own.x)?, number(vy, "vy", own.y)?);
    }

    let mut from = Vec2::new(number(x, "x", 0.0)?, number(y, "y", 0.0)?);
    if shooter != Handle::WORLD {
        from = from + world.tables[shooter.kind()].position(handles::row(host, &world, shooter)?);
    }
    let mut middle = number(direction, "direction", if given(aim) { 0.0 } else { own.degrees() })?;
    if given(aim) {
        let target = world.nearest(&content.selectors[handles::selector(host, aim)?], from, shooter);
        middle += target.map_or(90.0, |target| (target - from).degrees());
    }
    drop(world);
    let speed = number(speed, "speed", if own == Vec2::ZERO && !goes_by_velocity { 1.0 } else { own.length() })?;
    let count = if given(count) { count.whole("count", 0, limits::ENTITIES)? } else { 1 };
    let spread = number(spread, "spread", 0.0)?;
    let (first, step) = match count {
        0 | 1 => (middle, 0.0),
        _ if spread.abs() == 360.0 => (middle, spread / count as f64),
        _ => (middle - spread / 2.0, spread / (count - 1) as f64),
    };

    let is_fanned = |name: &str| goes_by_velocity && step != 0.0 && matches!(name, "vx" | "vy");
    let is_option = |key| stack.scalar(key).text("").is_ok_and(|name| FIRE_OPTIONS.contains(&name) || is_fanned(name));
    let mut sets_fields = false;
    stack.each(options, |key| {
        sets_fields |= !is_option(key);
        Ok(())
    })?;
    for index in 0..count {
        stack.check()?;
        spawn(host, stack, kind, |handle, row| {
            let (mut world, direction) = (host.world_mut()?, first + step * index as f64);
            let table = &mut world.tables[kind];
            table.set_position(row, from);
            // Only a bullet at rest needs a column to remember where it points.
            if speed == 0.0 {
                table.set_polar(row, speed, direction)
            } else if !is_steered && direction == middle && own != Vec2::ZERO {
                table.set_velocity(row, own)
            } else {
                table.set_velocity(row, Vec2::from_degrees(direction) * speed)
            }
            drop(world);
            if sets_fields { fields::write_all(host, stack, handle, options, is_option) } else { Ok(()) }
        })?;
    }
    stack.set_top(base);
    Ok(())
}
