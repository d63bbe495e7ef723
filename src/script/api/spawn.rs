//! Spawning, for scripts, timelines and spawners alike: the defaults, then what is given, then `on_spawn`.

use super::Given;
use super::formation::spawn_members;
use crate::content::Hook;
use crate::fault::Fault;
use crate::script::context::Stack;
use crate::script::state::box_defaults;
use crate::script::value::Object;
use crate::world::{EntityRef, Fan, Handle};

const WORK_PER_SPAWN: usize = 40;

/// `prepare` runs between the defaults and `on_spawn`.
#[inline]
pub fn spawn(stack: Stack, kind: usize, prepare: impl FnOnce(EntityRef) -> Result<(), Fault>) -> Result<Handle, Fault> {
    let context = stack.context();
    let content = context.content();
    let mut world = context.world_mut()?;
    let entity = world.spawn(kind)?;
    crate::meter::charge(WORK_PER_SPAWN + world.table(entity).layout.state.len());
    drop(world);
    context.hint(entity);
    box_defaults(stack, entity.handle, &content.schema.kinds[kind])?;
    prepare(entity)?;
    if let Some(formation) = &content.kinds[kind].formation {
        spawn_members(stack, entity, formation)?;
    }
    for callback in content.kinds[kind].hooks(Hook::Spawn) {
        stack.call(|| {
            stack.push_registered(callback.slot);
            Object::Entity(entity.handle).push(stack);
            Object::World.push(stack);
        })?;
    }
    Ok(entity.handle)
}

/// Spawns a fan of bullets from an entity, or with `None` from the origin.
pub fn fire(stack: Stack, shooter: Option<EntityRef>, kind: usize, given: &mut Given) -> Result<(), Fault> {
    let context = stack.context();
    given.check_new_look(stack, kind)?;
    let mut world = context.world.borrow_mut();
    let shooter = shooter.map(|shooter| (shooter.handle, world.table(shooter).position(shooter.row)));
    let fan = world.aim_fan(context.content(), shooter, kind, &mut given.edits);
    drop(world);
    for index in 0..fan.count {
        stack.check()?;
        spawn_bullet(stack, kind, &fan, index, given)?;
    }
    Ok(())
}

#[inline]
pub fn spawn_bullet(stack: Stack, kind: usize, fan: &Fan, index: usize, given: &Given) -> Result<Handle, Fault> {
    spawn(stack, kind, |bullet| {
        let mut world = stack.context().world.borrow_mut();
        world.launch(bullet, fan, index);
        given.write(stack, &mut world, Some(bullet));
        Ok(())
    })
}
