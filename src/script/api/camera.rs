//! The fields and methods of `world.camera`.

use super::method::{Method, TableField, field};
use super::unknown::{Owner, read_only, unknown_member};
use crate::fault::Fault;
use crate::limits::{self, MAGNITUDE};
use crate::script::context::{Context, Member, Returns, Stack};
use crate::world::Value;

pub const FIELDS: [TableField; 3] = [
    field("x", "number The top left of the view, in the world."),
    field("y", "number"),
    field("zoom", "number How many pixels of the screen one of the world takes."),
];

pub const METHODS: &[Method] = &[Method {
    name: "shake",
    doc: "Shakes the picture, less and less. The camera itself stays where it is.",
    parameters: &["pixels number", "ticks integer"],
    results: &[],
    run: shake,
}];

/// Pushes the member that argument 2 names.
pub fn read(context: &Context, stack: Stack) -> Result<(), Fault> {
    let now = context.world.borrow().globals.camera.now;
    match context.loaded().members.camera.find(stack, 2) {
        Some(Member::Method(slot)) => stack.push_registered(slot),
        Some(Member::Property(index)) => {
            context.observed.camera.set(true);
            stack.push_value(Value::natural([now.position.x, now.position.y, now.zoom][usize::from(index)]));
        }
        _ => return Err(unknown_member(stack, Owner::Camera, 2, None)),
    }
    Ok(())
}

/// Sets the member that argument 2 names to argument 3.
pub fn write(context: &Context, stack: Stack) -> Result<(), Fault> {
    let name = match context.loaded().members.camera.find(stack, 2) {
        Some(Member::Property(index)) => FIELDS[usize::from(index)].name,
        Some(_) => return Err(read_only(stack, 2)),
        None => return Err(unknown_member(stack, Owner::Camera, 2, Some(3))),
    };
    let mut world = context.world_mut()?;
    match name {
        "x" => world.globals.camera.now.position.x = stack.number(3, name)?,
        "y" => world.globals.camera.now.position.y = stack.number(3, name)?,
        _ => {
            world.zoom_camera(context.content(), stack.scalar(3).get().within(name, limits::ZOOM[0], limits::ZOOM[1])?)
        }
    }
    Ok(())
}

fn shake(context: &Context, stack: Stack) -> Returns {
    let pixels = stack.scalar(2).get().within("pixels", 0.0, limits::SCREEN_SIDE as f64)?;
    let ticks = stack.scalar(3).get().within("ticks", 0.0, MAGNITUDE)?;
    context.world_mut()?.globals.camera.shake(pixels, ticks.ceil() as u32);
    Ok(0)
}
