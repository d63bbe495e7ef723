//! The methods of `world` that ask what is where. They may bring an index up to date, which changes nothing of the
//! world, so `on_draw` can use them too.

use super::ContactView;
use super::method::{TableField, field};
use super::world::kinds;
use crate::collision::{Body, Vec2};
use crate::fault::Fault;
use crate::limits::{MAGNITUDE, QUERY_RESULTS};
use crate::script::context::{Context, Returns, Stack};
use crate::script::value::{Object, Reader};
use crate::values::{Place, Scalar};
use crate::world::{Handle, Value};

pub fn touching(context: &Context, stack: Stack) -> Returns {
    let a = stack.entity(2, "touching")?;
    let b = stack.entity(3, "touching")?;
    stack.give(Scalar::Bool(context.world.borrow().are_touching(context.content(), a, b)))
}

pub fn query(context: &Context, stack: Stack) -> Returns {
    let kinds = kinds(stack, 3)?;
    let shape = Reader::new(stack, "", &mut 0).read(2, Place::default())?;
    let hitbox = shape.lone_hitbox(&context.sources)?;
    let found = context.world.borrow_mut().overlapping(context.content(), &Body::new(&hitbox, Vec2::ZERO), kinds);
    if found.len() > QUERY_RESULTS {
        return Err(Fault::past_limit(format!("a query may find at most {QUERY_RESULTS} entities and tiles")));
    }
    let list = stack.push_table(found.len(), 0);
    for (handle, position) in found.into_iter().zip(1..) {
        Object::Entity(handle).push(stack);
        stack.set_at(list, position);
    }
    Ok(1)
}

pub fn raycast(context: &Context, stack: Stack) -> Returns {
    let from = Vec2::new(stack.number(2, "x1")?, stack.number(3, "y1")?);
    let to = Vec2::new(stack.number(4, "x2")?, stack.number(5, "y2")?);
    let mut world = context.world.borrow_mut();
    let Some((handle, contact)) = world.raycast(context.content(), from, to, kinds(stack, 6)?) else {
        return stack.give(Scalar::Nil);
    };
    // A ray has no tag of its own, so both names give the tag of what it hit.
    let tag = world.tag(context.content(), handle, contact.shapes[1]).map(|tag| &**tag);
    Object::Entity(handle).push(stack);
    ContactView { contact, tags: [tag; 2], began: true, is_thin: false }.push(stack, true);
    Ok(2)
}

pub const PATH_OPTIONS: [TableField; 2] = [
    field("around", r#"string The layer or type that is in the way; "solid" unless given."#),
    field("radius", "number The room to keep around the path."),
];

pub fn path(context: &Context, stack: Stack) -> Returns {
    let from = Vec2::new(stack.number(2, "x1")?, stack.number(3, "y1")?);
    let to = Vec2::new(stack.number(4, "x2")?, stack.number(5, "y2")?);
    let mut around = context.content().solids();
    let mut radius = 0.0;
    if let Some(options) = stack.optional_table(6, "options")? {
        stack.each_checked(options, |key| {
            match PATH_OPTIONS[stack.one_of(key, "option", &PATH_OPTIONS)?].name {
                "around" => around = &context.content().selectors[context.selector(stack, key + 1)?],
                name => radius = stack.scalar(key + 1).get().within(name, 0.0, MAGNITUDE)?,
            }
            Ok(())
        })?;
    }
    let corners =
        context.navigation.borrow_mut().path(&context.world.borrow(), context.content(), [from, to], radius, around);
    // A search that has run out of time has found nothing.
    stack.check()?;
    let Some(corners) = corners else { return stack.give(Scalar::Nil) };
    let list = stack.push_table(corners.len(), 0);
    for (corner, position) in corners.into_iter().zip(1..) {
        let point = stack.push_table(0, 2);
        for (name, number) in [("x", corner.x), ("y", corner.y)] {
            stack.push_value(Value::natural(number));
            stack.set_field(point, name);
        }
        stack.set_at(list, position);
    }
    Ok(1)
}

pub fn nearest(context: &Context, stack: Stack) -> Returns {
    let from = Vec2::new(stack.number(2, "x")?, stack.number(3, "y")?);
    let range = match stack.scalar(5).get() {
        Scalar::Nil | Scalar::Float(f64::INFINITY) => f64::INFINITY,
        given => given.within("range", 0.0, MAGNITUDE)?,
    };
    let except = if stack.is_nil(6) { Handle::WORLD } else { stack.entity(6, "except")? };
    let Some(nearest) = context.world.borrow_mut().nearest(kinds(stack, 4)?, from, range, except) else {
        return stack.give(Scalar::Nil);
    };
    Object::Entity(nearest.handle).push(stack);
    Ok(1)
}
