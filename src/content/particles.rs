//! `particles`: what a burst looks like.

use super::problems::Problems;
use super::{BLENDS, Declare, Schema, Span};
use crate::limits::{self, MAGNITUDE};
use crate::values::{Checked, Color, Data, parse_color};

#[rustfmt::skip]
pub const FIELDS: [&str; 14] = [
    "count", "lifetime", "speed", "direction", "spread", "radius", "gravity", "drag", "color", "size", "fade", "sprite",
    "blend", "z",
];

const LONGEST_LIFE: f64 = 36_000.0;
/// In front of entities, and behind the front layers of a map.
const USUAL_Z: f64 = 100.0;

pub struct Particles {
    pub count: Span,
    pub lifetime: Span,
    pub speed: Span,
    /// The middle of the fan that they fly in, and its width, in degrees.
    pub direction: f64,
    pub spread: f64,
    /// Of the disc that they start in.
    pub radius: f64,
    pub gravity: f64,
    pub drag: f64,
    /// Each passes through these in its life. A size is in pixels, or for a sprite its scale.
    pub colors: Vec<Color>,
    pub sizes: Vec<f64>,
    pub fades: bool,
    pub sprite: Option<usize>,
    /// Its place among [`BLENDS`].
    pub blend: usize,
    pub z: f64,
}

fn exactly(number: f64) -> Span {
    Span { low: number, high: number, is_whole: false }
}

fn span_within(data: &Data, least: f64, most: f64) -> Checked<Span> {
    for end in data.call_of("range").unwrap_or(std::slice::from_ref(data)) {
        end.within(least, most)?;
    }
    Span::read(data)?.map_or_else(|| data.number().map(exactly), Ok)
}

/// One value, or a list with at least one.
fn stages<T>(data: &Data, read: impl Fn(&Data) -> Checked<T>) -> Checked<Vec<T>> {
    match data.items()? {
        [] => Err(data.expected("a list that is not empty")),
        items => items.iter().map(read).collect(),
    }
}

pub fn read(data: &Data, schema: &Schema, problems: &Problems) -> Particles {
    let fields = problems.fields(data, &FIELDS);
    let span = |name, least, most| fields.read(name, |data| span_within(data, least, most));
    let number = |name, least, most| fields.read(name, |data| data.within(least, most));
    let sprite = fields.read("sprite", |data| schema.read(Declare::Sprite, data));
    let colors = fields.read("color", |data| stages(data, |color| color.read(parse_color)));
    let sizes = fields.read("size", |data| stages(data, |size| size.within(0.0, 1024.0)));
    Particles {
        count: span("count", 0.0, limits::BURST_PARTICLES as f64).unwrap_or(exactly(12.0)),
        lifetime: span("lifetime", 1.0, LONGEST_LIFE).unwrap_or(Span { low: 15.0, ..exactly(30.0) }),
        speed: span("speed", 0.0, MAGNITUDE).unwrap_or(Span { low: 0.3, ..exactly(1.5) }),
        direction: fields.read("direction", Data::number).unwrap_or(0.0),
        spread: number("spread", 0.0, 360.0).unwrap_or(360.0),
        radius: number("radius", 0.0, MAGNITUDE).unwrap_or(0.0),
        gravity: fields.read("gravity", Data::number).unwrap_or(0.0),
        drag: number("drag", 0.0, 1.0).unwrap_or(0.0),
        colors: colors.unwrap_or_else(|| vec![[255; 4]]),
        sizes: sizes.unwrap_or_else(|| vec![if sprite.is_some() { 1.0 } else { 2.0 }]),
        fades: fields.flag("fade").unwrap_or(true),
        sprite,
        blend: fields.read("blend", |data| data.one_of("blend mode", &BLENDS)).unwrap_or(0),
        z: fields.read("z", Data::number).unwrap_or(USUAL_Z) + 0.0,
    }
}
