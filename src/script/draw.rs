//! The fields and methods of `draw`.

use super::handles::{self, Member, Target, optional_table};
use super::host::natives;
use super::vm::{Returns, Stack};
use super::{Host, fields};
use crate::collision::{Aabb, Vec2};
use crate::content::{Color, Scalar, parse_color};
use crate::fault::Fault;
use crate::limits::{self, MAGNITUDE};
use crate::render::{Canvas, Font, Placement, TextStyle, draw_look};
use crate::world::Look;
use std::ffi::c_int;

pub const FIELDS: [&str; 2] = ["high_score", "tick_ms"];

#[rustfmt::skip]
pub const OPTIONS: [&str; 11] = [
    "color", "alpha", "z", "align", "font", "scale", "frame", "angle", "flip_x", "width", "fill",
];

pub fn install(stack: Stack, table: c_int) {
    natives!(stack, table, {
        "text" => text,
        "sprite" => sprite,
        "rect" => rect,
        "circle" => circle,
        "line" => line,
        "invert" => invert,
    });
}

/// The member named by argument 2.
pub fn read(host: &Host, stack: Stack) -> Returns {
    let (names, drawing) = (&host.loaded().members.draw, host.drawing.borrow());
    match names.find(stack, 2) {
        Some(Member::Method(method)) => stack.push_registered(method),
        Some(Member::ReadOnly(0)) => stack.push(fields::natural(drawing.high_score)),
        Some(_) => stack.push(Scalar::Float(drawing.tick_ms)),
        None => return Err(names.unknown(stack.scalar(2), "draw", None)),
    }
    Ok(1)
}

struct Style<'a> {
    color: Color,
    z: f64,
    /// 0 for left, 0.5 for centre, 1 for right.
    align: f64,
    font: Option<Font>,
    scale: f64,
    frame: Scalar<'a>,
    angle: f64,
    flip_x: bool,
    width: f64,
    fill: bool,
}

fn begin<'a>(host: &Host, stack: Stack<'a>, name: &str, options: c_int) -> Result<Style<'a>, Fault> {
    if Target::at(stack, 1) != Target::Draw {
        return Err(handles::needs_colon("draw", name));
    }
    if !host.is_drawing.get() {
        return Err(Fault::new("`draw` can only be used inside `on_draw`"));
    }
    let (color, frame, mut alpha) = ([255; 4], Scalar::Int(1), 1.0);
    let mut style = Style {
        color,
        z: f64::INFINITY,
        align: 0.0,
        font: None,
        scale: 1.0,
        frame,
        angle: 0.0,
        flip_x: false,
        width: 1.0,
        fill: true,
    };
    let Some(table) = optional_table(stack, options, "options")? else { return Ok(style) };
    stack.each(table, |key| {
        let (name, value) = (OPTIONS[stack.scalar(key).one_of("drawing option", &OPTIONS)?], stack.scalar(key + 1));
        match name {
            "color" => style.color = parse_color(value, name)?,
            "alpha" => alpha = value.number(name)?.clamp(0.0, 1.0),
            "z" => style.z = value.number(name)? + 0.0,
            "align" => style.align = value.one_of("alignment", &["left", "center", "right"])? as f64 / 2.0,
            "font" => style.font = Some([Font::Normal, Font::Small][value.one_of("font", &Font::NAMES)?]),
            "scale" => style.scale = value.within(name, 0.0, 1024.0)?,
            "frame" => style.frame = value,
            "angle" => style.angle = value.number(name)?,
            "flip_x" => style.flip_x = value.flag(name)?,
            "width" => style.width = value.within(name, 0.0, MAGNITUDE)?,
            _ => style.fill = value.flag(name)?,
        }
        Ok(())
    })?;
    style.color[3] = (f64::from(style.color[3]) * alpha + 0.5) as u8;
    Ok(style)
}

/// A position, moved along with its entity when a frame falls between two ticks.
fn point(host: &Host, stack: Stack, index: c_int) -> Result<Vec2, Fault> {
    Ok(Vec2::new(stack.number(index, "x")?, stack.number(index + 1, "y")?) + host.drawing.borrow().shift)
}

fn paint(host: &Host, style: &Style, draw: impl FnOnce(&mut Canvas)) -> Returns {
    let marks = &mut host.drawing.borrow_mut().marks;
    marks.draw(style.z, draw);
    if marks.canvas.quads.len().max(marks.layers.len()) > limits::DRAWN_QUADS || marks.coverage > limits::DRAWN_PIXELS {
        let (quads, pixels) = (limits::DRAWN_QUADS, limits::DRAWN_PIXELS);
        return Err(Fault::new(format!("one frame may draw at most {quads} pieces that cover {pixels:e} pixels")));
    }
    Ok(0)
}

fn text(host: &Host, stack: Stack) -> Returns {
    let (style, at) = (begin(host, stack, "text", 5)?, point(host, stack, 3)?);
    let text = stack.bytes(2).ok_or_else(|| stack.scalar(2).mismatch("text", "a string or a number"))?;
    if text.len() > 65_536 {
        return Err(Fault::new("`text` may be at most 65536 bytes long"));
    }
    let font = style.font.unwrap_or(if host.content().game.size.x < 128.0 { Font::Small } else { Font::Normal });
    paint(host, &style, |canvas| {
        canvas.text(
            &String::from_utf8_lossy(text),
            at,
            TextStyle { font, scale: style.scale, align: style.align },
            style.color,
        )
    })
}

fn sprite(host: &Host, stack: Stack) -> Returns {
    let (style, at, loaded) = (begin(host, stack, "sprite", 5)?, point(host, stack, 3)?, host.loaded());
    let index = stack.scalar(2).one_of("sprite", &loaded.content.schema.sprites)?;
    let sprite = &loaded.content.sprites[index];
    let look = Look {
        sprite: Some((index, sprite)),
        pose: 0,
        frame: style.frame.whole("frame", 1, sprite.frames.len())? - 1,
        set: None,
    };
    let at = at - Vec2::X * (sprite.area.size().x * style.scale * style.align);
    paint(host, &style, |canvas| {
        let placement = Placement { position: at, angle: style.angle, flip_x: style.flip_x, scale: style.scale };
        draw_look(canvas, &loaded.atlas, 0, &look, placement, style.color)
    })
}

fn rect(host: &Host, stack: Stack) -> Returns {
    let (style, at) = (begin(host, stack, "rect", 6)?, point(host, stack, 2)?);
    let (width, height) = (stack.scalar(4).within("w", 0.0, MAGNITUDE)?, stack.scalar(5).within("h", 0.0, MAGNITUDE)?);
    let (x, y, edge) = (at.x - width * style.align, at.y, style.width);
    paint(host, &style, |canvas| {
        if style.fill || 2.0 * edge >= width.min(height) {
            return canvas.rect(Aabb::new(x, y, width, height), style.color);
        }
        for offset in [0.0, 1.0] {
            canvas.rect(Aabb::new(x, y + offset * (height - edge), width, edge), style.color);
            canvas.rect(Aabb::new(x + offset * (width - edge), y + edge, edge, height - 2.0 * edge), style.color);
        }
    })
}

fn circle(host: &Host, stack: Stack) -> Returns {
    let (style, at, radius) =
        (begin(host, stack, "circle", 5)?, point(host, stack, 2)?, stack.scalar(4).within("r", 0.0, MAGNITUDE)?);
    paint(host, &style, |canvas| {
        canvas.ring(at, radius, if style.fill { 0.0 } else { (radius - style.width).max(0.0) }, style.color)
    })
}

fn line(host: &Host, stack: Stack) -> Returns {
    let (style, from, to) = (begin(host, stack, "line", 6)?, point(host, stack, 2)?, point(host, stack, 4)?);
    paint(host, &style, |canvas| canvas.line(from, to, style.width, style.color))
}

fn invert(host: &Host, stack: Stack) -> Returns {
    begin(host, stack, "invert", 2)?;
    host.drawing.borrow_mut().marks.inverted = true;
    Ok(0)
}
