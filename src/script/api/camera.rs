//! The fields and methods of `world.camera`.

use super::method::{Method, TableField, field};
use super::unknown::{Owner, read_only, unknown_member};
use crate::fault::Fault;
use crate::limits::{self, MAGNITUDE};
use crate::script::context::{Context, Member, Returns, Stack};
use crate::world::{Follow, Object, Reading, Value};

pub const FIELDS: [TableField; 4] = [
    field("x", "number The top left of the view, in the world."),
    field("y", "number"),
    field("zoom", "number How many pixels of the screen one of the world takes."),
    field(
        "follow",
        "moonbox.Entity|string|false|nil An entity, a type or a layer. Writing nil brings back the declared one.",
    ),
];

pub const METHODS: &[Method] = &[Method {
    name: "shake",
    doc: "Shakes the picture, less and less. The camera itself stays where it is.",
    parameters: &["pixels number", "ticks integer"],
    results: &[],
    run: shake,
}];

/// The place of argument 1 among the cameras. A script may have kept it from a scene that had more.
fn receiver(context: &Context, stack: Stack) -> Result<usize, Fault> {
    match Object::at(stack, 1) {
        Some(Object::Camera(index)) if index < context.world.borrow().globals.cameras.0.len() => Ok(index),
        _ => Err(Fault::new("this scene has no such camera").with_help("ask world.cameras again".to_owned())),
    }
}

/// Pushes the member that argument 2 names.
pub fn read(context: &Context, stack: Stack) -> Result<(), Fault> {
    let camera = receiver(context, stack)?;
    let name = match context.loaded().members.camera.find(stack, 2) {
        Some(Member::Method(slot)) => {
            stack.push_registered(slot);
            return Ok(());
        }
        Some(Member::Property(index)) => FIELDS[usize::from(index)].name,
        _ => return Err(unknown_member(stack, Owner::Camera, 2, None)),
    };
    context.observed.camera.set(true);
    let world = context.world.borrow();
    let now = world.globals.cameras.0[camera].now;
    stack.push_reading(match name {
        "x" => Reading::Plain(Value::natural(now.position.x)),
        "y" => Reading::Plain(Value::natural(now.position.y)),
        "zoom" => Reading::Plain(Value::natural(now.zoom)),
        _ => match world.rig(context.content(), camera).follows() {
            Follow::Nothing => Reading::Plain(Value::Bool(false)),
            Follow::Selector(selector) => Reading::Text(&world.schema.selectors[selector]),
            Follow::Entity(handle) => Reading::Plain(Value::Entity(handle)),
        },
    });
    Ok(())
}

/// Argument 3.
fn given_follow(context: &Context, stack: Stack) -> Result<Option<Follow>, Fault> {
    Ok(match stack.value(3) {
        Value::Nil => None,
        Value::Bool(false) => Some(Follow::Nothing),
        Value::Entity(handle) if !handle.is_tile() => Some(Follow::Entity(handle)),
        _ => Some(Follow::Selector(context.selector(stack, 3)?)),
    })
}

/// Sets the member that argument 2 names to argument 3.
pub fn write(context: &Context, stack: Stack) -> Result<(), Fault> {
    let index = receiver(context, stack)?;
    let name = match context.loaded().members.camera.find(stack, 2) {
        Some(Member::Property(index)) => FIELDS[usize::from(index)].name,
        Some(_) => return Err(read_only(stack, 2)),
        None => return Err(unknown_member(stack, Owner::Camera, 2, Some(3))),
    };
    let mut world = context.world_mut()?;
    let camera = &mut world.globals.cameras.0[index];
    match name {
        "x" => camera.now.position.x = stack.number(3, name)?,
        "y" => camera.now.position.y = stack.number(3, name)?,
        "follow" => camera.follow = given_follow(context, stack)?,
        _ => {
            let zoom = stack.scalar(3).get().within(name, limits::ZOOM[0], limits::ZOOM[1])?;
            world.zoom_camera(context.content(), index, zoom);
        }
    }
    Ok(())
}

fn shake(context: &Context, stack: Stack) -> Returns {
    let index = receiver(context, stack)?;
    let pixels = stack.scalar(2).get().within("pixels", 0.0, limits::SCREEN_SIDE as f64)?;
    let ticks = stack.scalar(3).get().within("ticks", 0.0, MAGNITUDE)?;
    context.world_mut()?.globals.cameras.0[index].shake(pixels, ticks.ceil() as u32);
    Ok(0)
}
