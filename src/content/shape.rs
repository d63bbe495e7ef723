//! One shape, as a constructor such as `box(...)` declares it.

use super::Sprite;
use super::problems::Problems;
use crate::collision::{Hitbox, Shape, Vec2};
use crate::fault::Fault;
use crate::limits::{self, MAGNITUDE};
use crate::pack::Sources;
use crate::values::{Call, Checked, Data, DataValue, Place, Problem, Scalar};
use std::sync::Arc;

/// The constructors, with the names of their numbers.
pub const SHAPES: [(&str, &[&str]); 9] = [
    ("point", &["x", "y"]),
    ("circle", &["x", "y", "r"]),
    ("box", &["x", "y", "w", "h"]),
    ("obb", &["cx", "cy", "w", "h", "angle"]),
    ("segment", &["x1", "y1", "x2", "y2"]),
    ("capsule", &["x1", "y1", "x2", "y2", "r"]),
    ("polygon", &[]),
    ("pixels", &[]),
    ("slices", &[]),
];

/// A shape, and the call that made it.
#[derive(Clone)]
pub struct DeclaredShape {
    pub shape: Shape,
    pub name: &'static str,
    pub numbers: Vec<f64>,
    pub tag: Option<Arc<str>>,
    pub place: Place,
}

/// The frame that `pixels()` takes its shape from.
#[derive(Clone, Copy)]
pub struct Art<'a> {
    pub sprite: &'a Sprite,
    pub frame: usize,
}

/// The shape that a constructor makes from the right count of numbers.
pub fn shape_from_call(name: &str, numbers: &[f64]) -> Option<Shape> {
    Some(match (name, numbers) {
        ("point", &[x, y]) => Shape::point(x, y),
        ("circle", &[x, y, r]) => Shape::circle(x, y, r),
        ("box", &[x, y, w, h]) => Shape::rect(x, y, w, h),
        ("obb", &[x, y, w, h, angle]) => Shape::obb(x, y, w, h, angle),
        ("segment", &[x1, y1, x2, y2]) => Shape::segment(x1, y1, x2, y2),
        ("capsule", &[x1, y1, x2, y2, r]) => Shape::capsule(x1, y1, x2, y2, r),
        ("polygon", _) if numbers.len().is_multiple_of(2) => {
            Shape::Polygon(numbers.chunks(2).map(|pair| Vec2::new(pair[0], pair[1])).collect())
        }
        _ => return None,
    })
}

/// The Lua that makes a shape.
pub fn call_text(name: &str, numbers: &[f64]) -> String {
    let numbers = numbers.iter().map(|number| (number + 0.0).to_string()).collect::<Vec<_>>().join(", ");
    if name == "polygon" { format!("polygon {{ {numbers} }}") } else { format!("{name}({numbers})") }
}

impl Data {
    /// Reads a shape for a query, where there is no sprite to take pixels from.
    pub fn lone_hitbox(&self, sources: &Sources) -> Result<Hitbox, Fault> {
        let problems = Problems::new(sources);
        let shape = read(self, None, &problems).map_err(|problem| problem.fault)?;
        let hitbox = hitbox_of(&[shape]).map_err(|problem| problem.fault)?;
        problems.finish().pop().map_or(Ok(hitbox), Err)
    }
}

pub fn read(data: &Data, art: Option<Art>, problems: &Problems) -> Checked<DeclaredShape> {
    let DataValue::Call(Call { name, args }) = &data.value else {
        return Err(data.expected("a shape such as box(x, y, w, h)"));
    };
    let (_, parameters) = SHAPES.iter().find(|(known, _)| known == name).ok_or_else(|| data.expected("a shape"))?;
    let mut args = args.iter();
    let mut numbers = Vec::new();
    for &parameter in *parameters {
        let value = args.next().map_or(Scalar::Nil, Data::scalar);
        let least = if matches!(parameter, "w" | "h" | "r") { 0.0 } else { -MAGNITUDE };
        let usage = |fault: Fault| data.problem(fault.with_help(format!("write {name}({})", parameters.join(", "))));
        numbers.push(value.within(&format!("{name}.{parameter}"), least, MAGNITUDE).map_err(usage)?);
    }
    if *name == "polygon" {
        let corners = args.next().ok_or_else(|| data.expected("polygon { x1, y1, x2, y2, ... }"))?;
        numbers = corners.list()?.iter().map(Data::number).collect::<Checked<_>>()?;
    }
    let tag = match args.as_slice() {
        [] => None,
        [options] if options.as_table().is_some() => {
            problems.fields(options, &["tag"]).read("tag", Data::text).map(Arc::from)
        }
        _ => return Err(data.error(format!("too many arguments to `{name}`; only {{ tag = \"...\" }} may follow"))),
    };
    let shape = match *name {
        "slices" => return Err(data.error("`slices()` is for the `hitboxes` of a type")),
        "pixels" => pixels_of(art.ok_or_else(|| data.error("`pixels()` needs a sprite"))?, data)?,
        _ => shape_from_call(name, &numbers).ok_or_else(|| data.error("a polygon needs a y for each x"))?,
    };
    Ok(DeclaredShape { shape, name, numbers, tag, place: data.place.clone() })
}

/// A box for each slice that the frame has, with its name as the tag. A `tag` chooses the slices of that name.
pub fn slices_of(call: &Data, options: &[Data], art: Option<Art>, problems: &Problems) -> Checked<Vec<DeclaredShape>> {
    let art = art.filter(|art| !art.sprite.slices.is_empty());
    let Art { sprite, frame } =
        art.ok_or_else(|| call.error("`slices()` needs a sprite from an Aseprite file that has slices"))?;
    if sprite.slices.len() * sprite.frames.len() > limits::SLICE_FRAMES {
        let message = format!("a file's slices times its frames may be at most {}", limits::SLICE_FRAMES);
        return Err(call.problem(Fault::past_limit(message)));
    }
    let names: Vec<&str> = sprite.slices.iter().map(|slice| &*slice.name).collect();
    let chosen = match options {
        [] => None,
        [options] if options.as_table().is_some() => {
            problems.fields(options, &["tag"]).read("tag", |tag| tag.one_of("slice", &names))
        }
        _ => return Err(call.error("write slices(), or slices { tag = \"name\" } for only some")),
    };
    let wanted = sprite.slices.iter().filter(|slice| chosen.is_none_or(|chosen| names[chosen] == &*slice.name));
    let shapes = wanted.filter_map(|slice| {
        let area = slice.area_in(frame)?;
        let shape = Shape::Rect { corner: sprite.area.min + area.min * sprite.scale, size: area.size() * sprite.scale };
        Some(DeclaredShape {
            shape,
            name: "slices",
            numbers: Vec::new(),
            tag: Some(slice.name.clone()),
            place: call.place.clone(),
        })
    });
    Ok(shapes.collect())
}

fn pixels_of(Art { sprite, frame }: Art, call: &Data) -> Checked<Shape> {
    let picture = &sprite.frames[frame.min(sprite.frames.len() - 1)];
    if picture.width.max(picture.height) > limits::MASK_SIDE {
        let message = format!("`pixels()` works on frames of up to {} a side", limits::MASK_SIDE);
        return Err(call.problem(Fault::past_limit(message)));
    }
    Ok(Shape::Pixels { mask: picture.mask(), corner: sprite.area.min, scale: sprite.scale })
}

/// Joins shapes. A problem points at the shape that is wrong by itself.
pub fn hitbox_of(shapes: &[DeclaredShape]) -> Checked<Hitbox> {
    let plain: Vec<Shape> = shapes.iter().map(|declared| declared.shape.clone()).collect();
    Hitbox::new(&plain).map_err(|error| {
        let culprit = shapes.iter().find(|declared| Hitbox::new(std::slice::from_ref(&declared.shape)).is_err());
        Problem { fault: Fault::new(error.to_string()), place: culprit.unwrap_or(&shapes[0]).place.clone() }
    })
}
