//! An entity's methods.

use super::method::Method;
use super::{Given, contact, effects, spawn, tasks};
use crate::collision::Vec2;
use crate::content::Field;
use crate::fault::Fault;
use crate::script::context::{Context, Returns, Stack};
use crate::world::{EntityRef, Reason, World};

pub const METHODS: &[Method] = &[
    Method { name: "remove", doc: "Takes the entity out of the game.", parameters: &[], results: &[], run: remove },
    Method {
        name: "teleport",
        doc: "Moves the entity without touching what lies between.",
        parameters: &["x number", "y number"],
        results: &[],
        run: teleport,
    },
    Method {
        name: "attach",
        doc: "Makes the entity follow a parent, and go when the parent goes.",
        parameters: &["parent moonbox.Entity", "dx? number", "dy? number"],
        results: &[],
        run: attach,
    },
    Method { name: "detach", doc: "Lets go of the parent.", parameters: &[], results: &[], run: detach },
    Method {
        name: "stop_at",
        doc: "Moves the entity back to the moment of a contact, and drops its later contacts in this tick.",
        parameters: &["contact moonbox.Contact"],
        results: &[],
        run: stop_at,
    },
    Method {
        name: "drop",
        doc: "Lets the entity fall through the one-way floor that it stands on.",
        parameters: &[],
        results: &[],
        run: drop_through,
    },
    Method {
        name: "flash",
        doc: "Draws the entity in one colour for a moment; white for 4 ticks unless given.",
        parameters: &["color? moonbox.Color", "ticks? integer"],
        results: &[],
        run: effects::flash,
    },
    Method {
        name: "play",
        doc: "Takes a pose, and starts its animation again.",
        parameters: &["pose string"],
        results: &[],
        run: play,
    },
    Method {
        name: "fire",
        doc: "Fires a fan of bullets.",
        parameters: &["kind string", "options? moonbox.FireOptions"],
        results: &[],
        run: fire,
    },
    tasks::START,
    tasks::AFTER,
    tasks::MOVE_TO,
    tasks::TWEEN,
];

#[inline]
fn receiver(stack: Stack, world: &World) -> Result<EntityRef, Fault> {
    stack.context().entity(world, stack.entity(1, "self")?)
}

fn remove(context: &Context, stack: Stack) -> Returns {
    let mut world = context.world_mut()?;
    let entity = receiver(stack, &world)?;
    world.remove(context.content(), entity, Reason::Removed);
    Ok(0)
}

fn teleport(context: &Context, stack: Stack) -> Returns {
    let mut world = context.world_mut()?;
    let entity = receiver(stack, &world)?;
    let x = Field::X.check(stack.scalar(2).get(), &world.schema)?;
    let y = Field::Y.check(stack.scalar(3).get(), &world.schema)?;
    world.teleport(entity, [x, y]);
    Ok(0)
}

fn play(context: &Context, stack: Stack) -> Returns {
    let content = context.content();
    let mut world = context.world_mut()?;
    let entity = receiver(stack, &world)?;
    let pose = [content.check_field(entity.kind(), Field::Pose, stack.scalar(2).get(), stack)?];
    content.check_look(entity.kind(), world.table(entity).sprite(entity.row), &pose)?;
    world.write(content, entity, &pose);
    world.restart_animation(entity);
    Ok(0)
}

fn attach(context: &Context, stack: Stack) -> Returns {
    let mut world = context.world_mut()?;
    let child = receiver(stack, &world)?;
    let parent = context.entity(&world, stack.entity(2, "parent")?)?;
    let offset = |index, name| if stack.is_nil(index) { Ok(0.0) } else { stack.number(index, name) };
    world.attach(child, parent, Vec2::new(offset(3, "dx")?, offset(4, "dy")?))?;
    Ok(0)
}

fn detach(context: &Context, stack: Stack) -> Returns {
    let mut world = context.world_mut()?;
    let entity = receiver(stack, &world)?;
    world.detach(entity);
    Ok(0)
}

fn stop_at(context: &Context, stack: Stack) -> Returns {
    let mut world = context.world_mut()?;
    let entity = receiver(stack, &world)?;
    if !stack.is_table(2) {
        return Err(stack.mismatch(2, "stop_at", "a contact"));
    }
    let time = stack.scalar(stack.push_field(2, "time")).get().within("contact.time", 0.0, 1.0)?;
    let is_thin = stack.is_truthy(stack.push_field(2, contact::THIN));
    world.stop_at(entity, time, is_thin);
    Ok(0)
}

fn drop_through(context: &Context, stack: Stack) -> Returns {
    let mut world = context.world_mut()?;
    let entity = receiver(stack, &world)?;
    if context.content().kinds[entity.kind()].responds {
        world.table_mut(entity).set(Field::Dropping, entity.row, 1.0);
    }
    Ok(0)
}

fn fire(context: &Context, stack: Stack) -> Returns {
    let kind = context.content().kind_named(stack.scalar(2).get(), stack)?;
    let mut given = Given::nothing();
    if let Some(options) = stack.optional_table(3, "options")? {
        given.add_table(stack, kind, options, true)?;
    }
    let shooter = receiver(stack, &context.world.borrow())?;
    spawn::fire(stack, Some(shooter), kind, &mut given)?;
    Ok(0)
}
