//! The fields and methods of `draw`.

use super::draw_style::{Style, check_is_drawing};
use super::method::Method;
use super::unknown::{Owner, unknown_member};
use crate::collision::{Aabb, Stretch, Vec2};
use crate::content::{DEFAULT_POSE, Declare, Sprite, keys};
use crate::fault::Fault;
use crate::limits::{self};
use crate::meter;
use crate::render::{Canvas, Placement, TextStyle, draw_look, draw_panel};
use crate::script::context::{Context, Drawing, Member, Returns, Stack, Text};
use crate::script::lua::Raw;
use crate::script::value::with_scalar;
use crate::values::Scalar;
use crate::world::{Look, Value};

const WORK_PER_LETTER: usize = 20;

const LONGEST_TEXT: usize = 65_536;
const MOST_CORNERS: usize = 1024;
const WORK_PER_OUTLINED_PIECE: usize = 500;
const STYLE: &str = "options? moonbox.DrawOptions";

pub const METHODS: &[Method] = &[
    Method {
        name: "text",
        doc: "Draws text, by its top left corner.",
        parameters: &["text string|number", "x number", "y number", STYLE],
        results: &[],
        run: text,
    },
    Method {
        name: "measure",
        doc: "The width and height that `text` would take.",
        parameters: &["text string|number", STYLE],
        results: &["number", "number"],
        run: measure,
    },
    Method {
        name: "key_name",
        doc: "What to press for an action, on the device in hand. It is empty on a touch screen.",
        parameters: &["action string", "player? integer"],
        results: &["string"],
        run: key_name,
    },
    Method {
        name: "sprite",
        doc: "Draws a frame of a declared sprite.",
        parameters: &["name string", "x number", "y number", STYLE],
        results: &[],
        run: sprite,
    },
    Method {
        name: "panel",
        doc: "Fills a box with a sprite in nine slices, whose corners keep their size.",
        parameters: &["sprite string", "x number", "y number", "w number", "h number", STYLE],
        results: &[],
        run: panel,
    },
    Method {
        name: "rect",
        doc: "Draws an upright box, by its top left corner.",
        parameters: &["x number", "y number", "w number", "h number", STYLE],
        results: &[],
        run: rect,
    },
    Method {
        name: "circle",
        doc: "Draws a disc, or a ring.",
        parameters: &["x number", "y number", "r number", STYLE],
        results: &[],
        run: circle,
    },
    Method {
        name: "line",
        doc: "Draws a straight line.",
        parameters: &["x1 number", "y1 number", "x2 number", "y2 number", STYLE],
        results: &[],
        run: line,
    },
    Method {
        name: "polygon",
        doc: "Draws a polygon, convex or not.",
        parameters: &["corners number[] x1, y1, x2, y2, ...", STYLE],
        results: &[],
        run: polygon,
    },
    Method {
        name: "invert",
        doc: "Inverts the colours of the whole frame.",
        parameters: &[],
        results: &[],
        run: invert,
    },
];

pub struct DrawProperty {
    pub name: &'static str,
    pub description: &'static str,
    read: fn(&Drawing) -> Value,
}

pub const PROPERTIES: [DrawProperty; 2] = [
    DrawProperty { name: "high_score", description: "number", read: |drawing| Value::natural(drawing.high_score) },
    DrawProperty {
        name: "tick_ms",
        description: "number What a tick has lately taken, in milliseconds; 0 without a player.",
        read: |drawing| Value::Float(drawing.tick_ms),
    },
];

/// Pushes the member that argument 2 names.
pub fn read(context: &Context, stack: Stack) -> Result<(), Fault> {
    match context.loaded().members.draw.find(stack, 2) {
        Some(Member::Method(slot)) => stack.push_registered(slot),
        Some(Member::Property(index)) => {
            stack.push_value((PROPERTIES[usize::from(index)].read)(&context.drawing.borrow()))
        }
        _ => return Err(unknown_member(stack, Owner::Draw, 2, None)),
    }
    Ok(())
}

#[inline]
fn paint(context: &Context, style: &Style, draw: impl FnOnce(&mut Canvas)) -> Returns {
    let list = &mut context.drawing.borrow_mut().list;
    list.draw(style.layering, style.draw_mode, draw);
    if list.canvas.quads.len().max(list.layers.len()) > limits::DRAWN_QUADS || list.coverage > limits::DRAWN_PIXELS {
        return Err(Fault::past_limit(format!(
            "one frame may draw at most {} pieces that cover {:e} pixels",
            limits::DRAWN_QUADS,
            limits::DRAWN_PIXELS
        )));
    }
    Ok(0)
}

/// Argument 2.
fn given_text(stack: Stack) -> Result<Text, Fault> {
    let text = stack.as_text(2).ok_or_else(|| stack.mismatch(2, "text", "a string or a number"))?;
    if text.len() > LONGEST_TEXT {
        return Err(Fault::past_limit(format!("`text` may be at most {LONGEST_TEXT} bytes long")).about("text"));
    }
    meter::charge(WORK_PER_LETTER * text.len());
    Ok(text)
}

fn text(context: &Context, stack: Stack) -> Returns {
    let style = Style::read(stack, 5)?;
    let at = style.point(stack, 3)?;
    let text = given_text(stack)?;
    let text = String::from_utf8_lossy(&text);
    paint(context, &style, |canvas| {
        let first = canvas.quads.len();
        if let Some(missing) = canvas.text(&text, at, style.for_text(context.content()), style.color) {
            context.note_missing_glyph(style.font, missing, || stack.running_lines().next().unwrap_or_default());
        }
        if let Some(outline) = style.outline {
            meter::charge(WORK_PER_OUTLINED_PIECE * (canvas.quads.len() - first));
            canvas.outline_letters(first, style.scale.round().max(1.0), outline);
        }
    })
}

fn measure(context: &Context, stack: Stack) -> Returns {
    let style = Style::read(stack, 3)?;
    let text_style = TextStyle { scale: 1.0, ..style.for_text(context.content()) };
    let size =
        text_style.measure(&String::from_utf8_lossy(&given_text(stack)?)) * (style.scale / style.projection.scale);
    stack.push_value(Value::natural(size.x));
    stack.push_value(Value::natural(size.y));
    Ok(2)
}

fn key_name(context: &Context, stack: Stack) -> Returns {
    let Some(bit) = super::input::action(context, stack, 2)? else { return stack.give(Scalar::Text("")) };
    let declared = || context.content().game.inputs.actions[bit].keys.first().map(|key| keys::label(key));
    let name = context.key_names.borrow().get(bit).cloned().or_else(declared);
    stack.give(Scalar::Text(&name.unwrap_or_default()))
}

/// The `frame` among the options, counted from 0.
fn given_frame(style: &Style, sprite: &Sprite) -> Result<usize, Fault> {
    if style.frame == Raw::Nil {
        return Ok(0);
    }
    Ok(with_scalar(style.frame, |frame| frame.whole("frame", 1, sprite.frames.len()))? - 1)
}

/// Argument 2.
fn given_sprite(context: &Context, stack: Stack) -> Result<usize, Fault> {
    let known = context.loaded().members.sprites.at_address(stack.address(2));
    known.map_or_else(|| stack.declared(2, Declare::Sprite), Ok)
}

fn panel(context: &Context, stack: Stack) -> Returns {
    let style = Style::read(stack, 7)?;
    let index = given_sprite(context, stack)?;
    let at = style.point(stack, 3)?;
    let width = style.length(stack, 5, "w")?;
    let area = Aabb::new(at.x - width * style.align, at.y, width, style.length(stack, 6, "h")?);
    let sprite = &context.content().sprites[index];
    let picture = (index, given_frame(&style, sprite)?);
    let scale = style.scale * sprite.scale;
    paint(context, &style, |canvas| draw_panel(canvas, &context.loaded().atlas, picture, area, scale, style.color))
}

fn sprite(context: &Context, stack: Stack) -> Returns {
    let style = Style::read(stack, 5)?;
    let at = style.point(stack, 3)?;
    let index = given_sprite(context, stack)?;
    let sprite = &context.content().sprites[index];
    let frame = given_frame(&style, sprite)?;
    let look = Look { sprite: Some((index, sprite)), pose: DEFAULT_POSE, frame, set: None };
    let position = at - Vec2::X * (sprite.area.size().x * style.scale * style.stretch.x.abs() * style.align);
    let stretch = Stretch::new(style.stretch, style.flip_y.then_some(sprite.mirror.y));
    let placement =
        Placement { angle: style.angle, flip_x: style.flip_x, stretch, ..Placement::upright(position, style.scale) };
    paint(context, &style, |canvas| draw_look(canvas, &context.loaded().atlas, 0, &look, placement, style.color))
}

fn rect(context: &Context, stack: Stack) -> Returns {
    let style = Style::read(stack, 6)?;
    let at = style.point(stack, 2)?;
    let width = style.length(stack, 4, "w")?;
    let height = style.length(stack, 5, "h")?;
    let area = Aabb::new(at.x - width * style.align, at.y, width, height);
    paint(context, &style, |canvas| match style.fill {
        true => canvas.rect(area, style.color),
        false => canvas.frame(area, style.width, style.color),
    })
}

fn circle(context: &Context, stack: Stack) -> Returns {
    let style = Style::read(stack, 5)?;
    let center = style.point(stack, 2)?;
    let radius = style.length(stack, 4, "r")?;
    let inner_radius = if style.fill { 0.0 } else { (radius - style.width).max(0.0) };
    paint(context, &style, |canvas| canvas.ring(center, radius, inner_radius, style.color))
}

fn line(context: &Context, stack: Stack) -> Returns {
    let style = Style::read(stack, 6)?;
    let from = style.point(stack, 2)?;
    let to = style.point(stack, 4)?;
    paint(context, &style, |canvas| canvas.line(from, to, style.width, style.color))
}

fn polygon(context: &Context, stack: Stack) -> Returns {
    let style = Style::read(stack, 3)?;
    let count = if stack.is_table(2) { stack.raw_length(2) } else { 0 };
    if count % 2 == 1 || !(6..=2 * MOST_CORNERS).contains(&count) {
        let message = format!("`corners` must be a list x1, y1, x2, y2, ... of 3 to {MOST_CORNERS} points");
        return Err(Fault::new(message).about("polygon"));
    }
    let mut corners = Vec::new();
    for first in (1..count as i64).step_by(2) {
        stack.get_at(2, first);
        stack.get_at(2, first + 1);
        corners.push(style.point(stack, stack.top() - 1)?);
        stack.pop(2);
    }
    paint(context, &style, |canvas| match style.fill {
        true => canvas.polygon(&corners, style.color),
        false => canvas.outline(&corners, style.width, style.color),
    })
}

fn invert(context: &Context, _: Stack) -> Returns {
    check_is_drawing(context)?;
    context.drawing.borrow_mut().list.inverted = true;
    Ok(0)
}
