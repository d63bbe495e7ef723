//! The fields and methods of `draw`.

use super::method::{Method, TableField, field};
use super::unknown::{Owner, unknown_member};
use crate::collision::{Aabb, Stretch, Vec2};
use crate::content::{BLENDS, Content, DEFAULT_POSE, Declare, keys};
use crate::fault::Fault;
use crate::limits::{self, MAGNITUDE};
use crate::meter;
use crate::render::{Canvas, DrawMode, Placement, Projection, TextStyle, Typeface, draw_look};
use crate::script::context::{Access, Context, Drawer, Drawing, Member, Returns, Stack};
use crate::script::lua::Index;
use crate::values::{Color, Scalar, parse_color};
use crate::world::{Look, Value};

const WORK_PER_LETTER: usize = 20;

const LONGEST_TEXT: usize = 65_536;
const MOST_CORNERS: usize = 1024;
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

pub const OPTIONS: [TableField; 18] = [
    field("color", "moonbox.Color"),
    field("alpha", "number"),
    field("z", "number Above all entities unless given."),
    field("align", r#""left"|"center"|"right""#),
    field("font", r#""normal"|"small"|string A built-in font, or a declared one."#),
    field("wrap", "number The width at which text goes on in a new line."),
    field("spacing", "number More pixels between lines of text, before `scale`."),
    field("blend", r#""normal"|"add""#),
    field("scale", "number Of text and sprites."),
    field("frame", "integer"),
    field("angle", "number Of a sprite."),
    field("flip_x", "boolean"),
    field("flip_y", "boolean"),
    field("scale_x", "number Of a sprite."),
    field("scale_y", "number"),
    field("width", "number Of lines and outlines."),
    field("fill", "boolean"),
    field("space", r#""world"|"screen" The world's for an entity and the screen's for the game, unless given."#),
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

/// The [`OPTIONS`] of one call. `frame` is not among them, since only a sprite can say which are right.
struct Style {
    color: Color,
    alpha: f64,
    z: f64,
    /// 0 for left, 0.5 for centre, 1 for right.
    align: f64,
    font: Option<usize>,
    wrap: Option<f64>,
    spacing: f64,
    glows: bool,
    stretch: Vec2,
    flip_y: bool,
    scale: f64,
    angle: f64,
    flip_x: bool,
    width: f64,
    fill: bool,
    is_in_world: Option<bool>,
    /// From the coordinates that are given to those of the canvas.
    projection: Projection,
    shift: Vec2,
}

impl Style {
    const USUAL: Self = Self {
        color: [255; 4],
        alpha: 1.0,
        z: f64::INFINITY,
        align: 0.0,
        font: None,
        wrap: None,
        spacing: 0.0,
        glows: false,
        stretch: Vec2::new(1.0, 1.0),
        flip_y: false,
        scale: 1.0,
        angle: 0.0,
        flip_x: false,
        width: 1.0,
        fill: true,
        is_in_world: None,
        projection: Projection { scale: 1.0, shift: Vec2::ZERO },
        shift: Vec2::ZERO,
    };

    fn read(stack: Stack, options: Index) -> Result<Self, Fault> {
        check_is_drawing(stack.context())?;
        let mut style = Self::USUAL;
        if let Some(table) = stack.optional_table(options, "options")? {
            stack.each_checked(table, |key| {
                let name = OPTIONS[stack.one_of(key, "drawing option", &OPTIONS)?].name;
                style.set(name, stack.scalar(key + 1).get(), stack)
            })?;
            style.color[3] = (f64::from(style.color[3]) * style.alpha + 0.5) as u8;
        }
        let Drawing { lens, drawer, .. } = &*stack.context().drawing.borrow();
        (style.projection, style.shift) = match (*drawer, style.is_in_world) {
            (Drawer::Entity { shift, parallax }, None | Some(true)) => (lens.of_entity(parallax), shift),
            (Drawer::Game, Some(true)) => (lens.world(), Vec2::ZERO),
            _ => (lens.screen(), Vec2::ZERO),
        };
        style.wrap = style.wrap.map(|width| width / style.scale);
        style.scale *= style.projection.scale;
        style.width *= style.projection.scale;
        Ok(style)
    }

    /// The position at `index`, on the canvas.
    fn point(&self, stack: Stack, index: Index) -> Result<Vec2, Fault> {
        let given = Vec2::new(stack.number(index, "x")?, stack.number(index + 1, "y")?);
        Ok(self.projection.point(given + self.shift))
    }

    fn for_text<'a>(&self, content: &'a Content) -> TextStyle<'a> {
        let face = Typeface::of(content, self.font);
        TextStyle { face, scale: self.scale, align: self.align, wrap: self.wrap, spacing: self.spacing }
    }

    fn length(&self, stack: Stack, index: Index, name: &str) -> Result<f64, Fault> {
        Ok(stack.scalar(index).get().within(name, 0.0, MAGNITUDE)? * self.projection.scale)
    }

    fn set(&mut self, name: &str, value: Scalar, stack: Stack) -> Result<(), Fault> {
        match name {
            "color" => self.color = parse_color(value, name)?,
            "alpha" => self.alpha = value.number(name)?.clamp(0.0, 1.0),
            // Adding zero turns a negative zero into a plain one.
            "z" => self.z = value.number(name)? + 0.0,
            "align" => self.align = value.one_of("alignment", &["left", "center", "right"])? as f64 / 2.0,
            "font" => self.font = Some(stack.context().content().schema.find(Declare::Font, value, stack)?),
            "spacing" => self.spacing = value.within(name, 0.0, MAGNITUDE)?,
            "wrap" => self.wrap = Some(value.within(name, 0.0, MAGNITUDE)?),
            "blend" => self.glows = value.one_of("blend mode", &BLENDS)? == 1,
            "scale_x" => self.stretch.x = value.within(name, -1024.0, 1024.0)?,
            "scale_y" => self.stretch.y = value.within(name, -1024.0, 1024.0)?,
            "flip_y" => self.flip_y = value.flag(name)?,
            "scale" => self.scale = value.within(name, 0.0, 1024.0)?,
            "frame" => {}
            "angle" => self.angle = value.number(name)?,
            "flip_x" => self.flip_x = value.flag(name)?,
            "width" => self.width = value.within(name, 0.0, MAGNITUDE)?,
            "fill" => self.fill = value.flag(name)?,
            "space" => self.is_in_world = Some(value.one_of("space", &["world", "screen"])? == 0),
            _ => unreachable!("`{name}` is listed among the options, but not read"),
        }
        Ok(())
    }
}

fn check_is_drawing(context: &Context) -> Result<(), Fault> {
    if context.access.get() == Access::Drawing {
        Ok(())
    } else {
        Err(Fault::new("`draw` can only be used inside `on_draw`"))
    }
}

fn paint(context: &Context, style: &Style, draw: impl FnOnce(&mut Canvas)) -> Returns {
    let list = &mut context.drawing.borrow_mut().list;
    let first = list.canvas.quads.len();
    list.draw(style.z, draw);
    list.canvas.set_draw_mode(first, DrawMode::new(style.glows, false));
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
fn given_text(stack: Stack) -> Result<String, Fault> {
    let text = stack.as_text(2).ok_or_else(|| stack.mismatch(2, "text", "a string or a number"))?;
    if text.len() > LONGEST_TEXT {
        return Err(Fault::past_limit(format!("`text` may be at most {LONGEST_TEXT} bytes long")).about("text"));
    }
    meter::charge(WORK_PER_LETTER * text.len());
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn text(context: &Context, stack: Stack) -> Returns {
    let style = Style::read(stack, 5)?;
    let at = style.point(stack, 3)?;
    let text = given_text(stack)?;
    paint(context, &style, |canvas| {
        if let Some(missing) = canvas.text(&text, at, style.for_text(context.content()), style.color) {
            context.note_missing_glyph(style.font, missing, || stack.running_lines().next().unwrap_or_default());
        }
    })
}

fn measure(context: &Context, stack: Stack) -> Returns {
    let style = Style::read(stack, 3)?;
    let text_style = TextStyle { scale: 1.0, ..style.for_text(context.content()) };
    let size = text_style.measure(&given_text(stack)?) * (style.scale / style.projection.scale);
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

fn sprite(context: &Context, stack: Stack) -> Returns {
    let style = Style::read(stack, 5)?;
    let at = style.point(stack, 3)?;
    let index = stack.declared(2, Declare::Sprite)?;
    let sprite = &context.content().sprites[index];
    let mut frame = 0;
    if stack.is_table(5) && !stack.is_nil(stack.push_field(5, "frame")) {
        frame = stack.scalar(-1).get().whole("frame", 1, sprite.frames.len())? - 1;
    }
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
