//! The built-in fields of an entity. Each is stored as one double, and has one check, whether its
//! value comes from a declaration or from a running script.

use super::{Scalar, Schema};
use crate::fault::Fault;
use crate::limits::MAGNITUDE;

/// An optional field that is not set. Infinite hit points, lifetimes and top speeds need no special case.
pub const NONE: f64 = f64::INFINITY;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    X,
    Y,
    Vx,
    Vy,
    /// Where it began the tick.
    FromX,
    FromY,
    FromAngle,
    Angle,
    Z,
    Alpha,
    Hp,
    Damage,
    Lifetime,
    /// The speed and direction as last written, which matter while the velocity is zero.
    Speed,
    Direction,
    Accel,
    MaxSpeed,
    Turn,
    Spin,
    Gravity,
    WaveAmplitude,
    WavePeriod,
    HomingTurn,
    HomingLayer,
    Color,
    FlipX,
    Visible,
    Pierce,
    Edges,
    Sprite,
    Pose,
    /// Its age when it took its pose.
    PoseAge,
    Parent,
    ParentDx,
    ParentDy,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Edges {
    Remove,
    Wrap,
    Bounce,
    Clamp,
    None,
}

impl Edges {
    pub const NAMES: [&str; 5] = ["remove", "wrap", "bounce", "clamp", "none"];

    pub fn from_stored(value: f64) -> Self {
        [Self::Remove, Self::Wrap, Self::Bounce, Self::Clamp, Self::None][value as usize]
    }
}

use Field::*;

impl Field {
    pub const COUNT: usize = ParentDy as usize + 1;

    #[rustfmt::skip]
    pub const ALL: [Self; Self::COUNT] = [
        X, Y, Vx, Vy, FromX, FromY, FromAngle, Angle, Z, Alpha, Hp, Damage, Lifetime, Speed, Direction, Accel, MaxSpeed,
        Turn, Spin, Gravity, WaveAmplitude, WavePeriod, HomingTurn, HomingLayer, Color, FlipX, Visible, Pierce, Edges,
        Sprite, Pose, PoseAge, Parent, ParentDx, ParentDy,
    ];

    #[rustfmt::skip]
    pub const ON_ENTITY: [(&str, Self); 17] = [
        ("x", X), ("y", Y), ("vx", Vx), ("vy", Vy), ("angle", Angle), ("flip_x", FlipX), ("z", Z), ("visible", Visible),
        ("color", Color), ("alpha", Alpha), ("hp", Hp), ("damage", Damage), ("pierce", Pierce), ("lifetime", Lifetime),
        ("edges", Edges), ("sprite", Sprite), ("pose", Pose),
    ];

    /// `direction` comes before `speed`, so that setting both in this order works from rest.
    #[rustfmt::skip]
    pub const ON_MOTION: [(&str, Self); 7] = [
        ("direction", Direction), ("speed", Speed), ("accel", Accel), ("max_speed", MaxSpeed), ("turn", Turn),
        ("spin", Spin), ("gravity", Gravity),
    ];

    /// The tables inside `motion`.
    pub const IN_MOTION: [(&str, [(&str, Self); 2]); 2] = [
        ("wave", [("amplitude", WaveAmplitude), ("period", WavePeriod)]),
        ("homing", [("layer", HomingLayer), ("turn", HomingTurn)]),
    ];

    /// The names in `motion`.
    pub fn motion_names() -> impl Iterator<Item = &'static str> {
        Self::ON_MOTION.iter().map(|(name, _)| *name).chain(Self::IN_MOTION.map(|(name, _)| name))
    }

    pub fn name(self) -> &'static str {
        let nested = Self::IN_MOTION.iter().flat_map(|(_, fields)| fields);
        let mut named = Self::ON_ENTITY.iter().chain(&Self::ON_MOTION).chain(nested);
        named.find(|(_, field)| *field == self).map_or("", |(name, _)| name)
    }

    /// Its bit in the mask of fields that were last written as integers; none if it holds no number.
    #[inline]
    pub fn bit(self) -> u32 {
        if (self as u32) < HomingLayer as u32 { 1 << self as u32 } else { 0 }
    }

    /// The value of a field that no declaration mentions.
    pub fn default(self) -> f64 {
        match self {
            Hp | Damage | Lifetime | MaxSpeed | HomingLayer | Sprite | Parent => NONE,
            Alpha | Visible => 1.0,
            WavePeriod => 60.0,
            HomingTurn => 2.0,
            Color => f64::from(u32::MAX),
            _ => 0.0,
        }
    }

    /// Checks a value, and gives the double that stands for it.
    #[inline]
    pub fn encode(self, value: Scalar, schema: &Schema) -> Result<f64, Fault> {
        match (self, value) {
            (X | Y | Vx | Vy | Angle, Scalar::Float(number)) if number.abs() <= MAGNITUDE => Ok(number),
            (X | Y | Vx | Vy | Angle, Scalar::Int(number)) if (number as f64).abs() <= MAGNITUDE => Ok(number as f64),
            _ => self.encode_other(value, schema),
        }
    }

    fn encode_other(self, value: Scalar, schema: &Schema) -> Result<f64, Fault> {
        let name = self.name();
        match self {
            _ if self.default() == NONE && matches!(value, Scalar::Nil | Scalar::Bool(false)) => Ok(NONE),
            Accel | Turn | Spin | Gravity if matches!(value, Scalar::Bool(false)) => Ok(0.0),
            FlipX | Visible | Pierce => value.flag(name).map(f64::from),
            Color => parse_color(value, name).map(|color| f64::from(u32::from_le_bytes(color))),
            Edges => value.one_of("edge rule", &self::Edges::NAMES).map(|index| index as f64),
            Sprite => value.one_of("sprite", &schema.sprites).map(|index| index as f64),
            Pose => value.one_of("pose", &schema.poses).map(|index| index as f64),
            HomingLayer => value.one_of("layer", &schema.selectors).map(|index| index as f64),
            Lifetime | MaxSpeed | HomingTurn => value.within(name, 0.0, MAGNITUDE),
            WavePeriod => value.within(name, 1.0, MAGNITUDE),
            _ => value.number(name),
        }
    }

    /// For a field that holds a name: the names that its value is an index into.
    pub fn names(self, schema: &Schema) -> Option<&[String]> {
        match self {
            Sprite => Some(&schema.sprites),
            Pose => Some(&schema.poses),
            HomingLayer => Some(&schema.selectors),
            _ => None,
        }
    }
}

/// Red, green, blue and opacity.
pub type Color = [u8; 4];

pub fn parse_color(value: Scalar, name: &str) -> Result<Color, Fault> {
    let digits = value.text(name).ok().and_then(|text| text.trim().strip_prefix('#')).filter(|hex| hex.len() <= 8);
    let digits: Option<smallvec::SmallVec<[u8; 8]>> =
        digits.and_then(|hex| hex.chars().map(|digit| digit.to_digit(16).map(|digit| digit as u8)).collect());
    let mut color = [255; 4];
    match digits.as_deref() {
        Some(short @ ([_, _, _] | [_, _, _, _])) => {
            color.iter_mut().zip(short).for_each(|(out, digit)| *out = digit * 17)
        }
        Some(long) if long.len() == 6 || long.len() == 8 => {
            color.iter_mut().zip(long.chunks(2)).for_each(|(out, pair)| *out = pair[0] * 16 + pair[1]);
        }
        _ => return Err(value.mismatch(name, "a colour such as \"#40a0ff\"")),
    }
    Ok(color)
}

pub fn color_name([red, green, blue, alpha]: Color) -> String {
    let opacity = if alpha == 255 { String::new() } else { format!("{alpha:02x}") };
    format!("#{red:02x}{green:02x}{blue:02x}{opacity}")
}
