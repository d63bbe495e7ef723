//! The options of one call of `draw`.

use super::method::{TableField, field};
use crate::collision::{Aabb, Vec2};
use crate::content::{BLENDS, Content, Declare};
use crate::fault::Fault;
use crate::limits::MAGNITUDE;
use crate::render::{DrawMode, Layering, Projection, TextStyle, Typeface, snap};
use crate::script::context::{Access, Context, Drawer, Drawing, Stack};
use crate::script::lua::{Index, Raw};
use crate::script::value::with_scalar;
use crate::values::{Color, Scalar, parse_color};

pub const OPTIONS: [TableField; 21] = [
    field("color", "moonbox.Color"),
    field("alpha", "number"),
    field("z", "number Above all entities unless given."),
    field("align", r#""left"|"center"|"right""#),
    field("font", r#""normal"|"small"|string A built-in font, or a declared one."#),
    field("wrap", "number The width at which text goes on in a new line."),
    field("spacing", "number More pixels between lines of text, before `scale`."),
    field("blend", r#""normal"|"add"|"multiply""#),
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
    field("clip", "number[] { x, y, w, h }, outside which nothing is drawn."),
    field("outline", "moonbox.Color Around text."),
    field("reveal", "number How many letters of a text show."),
];

/// The [`OPTIONS`] of one call.
pub struct Style {
    pub color: Color,
    pub alpha: f64,
    pub layering: Layering,
    /// 0 for left, 0.5 for centre, 1 for right.
    pub align: f64,
    pub font: Option<usize>,
    pub wrap: Option<f64>,
    pub spacing: f64,
    pub draw_mode: DrawMode,
    pub outline: Option<Color>,
    pub reveal: usize,
    /// Only a sprite can say whether it is right.
    pub frame: Raw,
    pub stretch: Vec2,
    pub flip_y: bool,
    pub scale: f64,
    pub angle: f64,
    pub flip_x: bool,
    pub width: f64,
    pub fill: bool,
    pub is_in_world: Option<bool>,
    /// From the coordinates that are given to those of the canvas.
    pub projection: Projection,
    pub shift: Vec2,
}

impl Style {
    const USUAL: Self = Self {
        color: [255; 4],
        alpha: 1.0,
        layering: Layering::on_screen(f64::INFINITY),
        align: 0.0,
        font: None,
        wrap: None,
        spacing: 0.0,
        draw_mode: DrawMode::new(0, false),
        outline: None,
        reveal: usize::MAX,
        frame: Raw::Nil,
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

    pub fn read(stack: Stack, options: Index) -> Result<Self, Fault> {
        check_is_drawing(stack.context())?;
        let mut style = Self::USUAL;
        if let Some(table) = stack.optional_table(options, "options")? {
            let members = &stack.context().loaded().members;
            stack.each_raw(table, |key, value| {
                let known =
                    if let Raw::Object(name) = key { members.draw_options.at_address(name.address()) } else { None };
                let option =
                    known.map_or_else(|| with_scalar(key, |key| key.one_of("drawing option", &OPTIONS)), Ok)?;
                with_scalar(value, |scalar| style.set(OPTIONS[option].name, scalar, value, stack))
            })?;
            for color in style.outline.iter_mut().chain([&mut style.color]) {
                color[3] = (f64::from(color[3]) * style.alpha + 0.5) as u8;
            }
        }
        let Drawing { lens, drawer, .. } = &*stack.context().drawing.borrow();
        (style.projection, style.shift) = match (*drawer, style.is_in_world) {
            (Drawer::Entity { shift, parallax, y }, None | Some(true)) => {
                style.layering = Layering { y, is_on_screen: false, ..style.layering };
                style.draw_mode.is_unlit = parallax == 0.0;
                (lens.of_entity(parallax), shift)
            }
            (Drawer::Game, Some(true)) => {
                style.layering.is_on_screen = false;
                (lens.world(), Vec2::ZERO)
            }
            _ => (lens.screen(), Vec2::ZERO),
        };
        // What is above all entities is also above what is drawn on the screen before it.
        if style.layering.z == f64::INFINITY {
            style.layering.y = f64::INFINITY;
        }
        if let Some(clip) = &mut style.layering.clip {
            let Aabb { min, max } = style.projection.area(clip.moved(style.shift));
            *clip = Aabb { min: snap(min), max: snap(max) };
        }
        style.wrap = style.wrap.map(|width| width / style.scale);
        style.scale *= style.projection.scale;
        style.width *= style.projection.scale;
        Ok(style)
    }

    /// The position at `index`, on the canvas.
    #[inline]
    pub fn point(&self, stack: Stack, index: Index) -> Result<Vec2, Fault> {
        let given = Vec2::new(stack.number(index, "x")?, stack.number(index + 1, "y")?);
        Ok(self.projection.point(given + self.shift))
    }

    pub fn for_text<'a>(&self, content: &'a Content) -> TextStyle<'a> {
        let face = Typeface::of(content, self.font);
        TextStyle {
            face,
            scale: self.scale,
            align: self.align,
            wrap: self.wrap,
            spacing: self.spacing,
            reveal: self.reveal,
        }
    }

    #[inline]
    pub fn length(&self, stack: Stack, index: Index, name: &str) -> Result<f64, Fault> {
        Ok(with_scalar(stack.raw(index), |value| value.within(name, 0.0, MAGNITUDE))? * self.projection.scale)
    }

    #[inline]
    fn set(&mut self, name: &str, value: Scalar, raw: Raw, stack: Stack) -> Result<(), Fault> {
        match name {
            "color" => self.color = parse_color(value, name)?,
            "alpha" => self.alpha = value.number(name)?.clamp(0.0, 1.0),
            // Adding zero turns a negative zero into a plain one.
            "z" => self.layering.z = value.number(name)? + 0.0,
            "align" => self.align = value.one_of("alignment", &["left", "center", "right"])? as f64 / 2.0,
            "font" => self.font = Some(stack.context().content().schema.find(Declare::Font, value, stack)?),
            "spacing" => self.spacing = value.within(name, 0.0, MAGNITUDE)?,
            "wrap" => self.wrap = Some(value.within(name, 0.0, MAGNITUDE)?),
            "blend" => self.draw_mode = DrawMode::new(value.one_of("blend mode", &BLENDS)?, false),
            "outline" if value.is_false() => {}
            "outline" => self.outline = Some(parse_color(value, name)?),
            "reveal" if matches!(value, Scalar::Float(f64::INFINITY)) => {}
            "reveal" => self.reveal = value.number(name)? as usize,
            "clip" if value.is_false() => {}
            "clip" => self.layering.clip = Some(read_area(value, raw)?),
            "scale_x" => self.stretch.x = value.within(name, -1024.0, 1024.0)?,
            "scale_y" => self.stretch.y = value.within(name, -1024.0, 1024.0)?,
            "flip_y" => self.flip_y = value.flag(name)?,
            "scale" => self.scale = value.within(name, 0.0, 1024.0)?,
            "frame" => self.frame = raw,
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

fn read_area(value: Scalar, list: Raw) -> Result<Aabb, Fault> {
    match (value, list) {
        (Scalar::Table, Raw::Object(list))
            if list.get(Raw::Int(4)) != Raw::Nil && list.get(Raw::Int(5)) == Raw::Nil =>
        {
            let number = |place: i64| with_scalar(list.get(Raw::Int(place)), |value| value.number("clip"));
            Ok(Aabb::new(number(1)?, number(2)?, number(3)?, number(4)?))
        }
        _ => Err(value.mismatch("clip", "a list of x, y, width and height")),
    }
}

pub fn check_is_drawing(context: &Context) -> Result<(), Fault> {
    if context.access.get() == Access::Drawing {
        Ok(())
    } else {
        Err(Fault::new("`draw` can only be used inside `on_draw`"))
    }
}
