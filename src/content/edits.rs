//! Values that are about to be written to an entity or the world. All are checked before any is written, so a mistake
//! leaves nothing half done. A timeline's step fills these in at load, and a script's call as it runs.

use super::{Content, Field, FieldValue, Group, Part, WriteEffect};
use crate::fault::Fault;
use crate::limits;
use crate::values::Scalar;
use smallvec::SmallVec;

/// What a key of `set`, `spawn` or `fire` stands for, unless that is a `state` field.
#[derive(Clone, Copy, Debug)]
pub enum Setting {
    /// A built-in of this type of entity.
    Part(usize, Part),
    Fan(FanOption),
    Score,
    /// The phase of this type, or with `None` of the game.
    Phase(Option<usize>),
}

/// The options of `fire` that are not fields of the bullet.
#[derive(Clone, Copy, Debug)]
pub enum FanOption {
    Count,
    Spread,
    Direction,
    Speed,
    Aim,
    X,
    Y,
}

impl FanOption {
    const ALL: [Self; 7] = [Self::Count, Self::Spread, Self::Direction, Self::Speed, Self::Aim, Self::X, Self::Y];
    pub const NAMES: [&str; 7] = ["count", "spread", "direction", "speed", "aim", "x", "y"];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().position(|known| *known == name).map(|index| Self::ALL[index])
    }
}

/// The [`FanOption`]s that were given.
#[derive(Clone, Copy, Debug, Default)]
pub struct FanOptions {
    pub count: Option<usize>,
    pub spread: Option<f64>,
    pub direction: Option<f64>,
    pub speed: Option<f64>,
    /// A type or layer, by its place among the selectors.
    pub aim: Option<usize>,
    pub x: Option<f64>,
    pub y: Option<f64>,
}

#[derive(Clone, Default)]
pub struct Edits {
    /// In the order of the table of fields, which is the order to write them in.
    fields: SmallVec<[FieldValue; 6]>,
    pub fan: FanOptions,
    /// An integer or a finite float.
    pub score: Option<Scalar<'static>>,
    pub phase: Option<usize>,
}

impl Edits {
    pub fn fields(&self) -> &[FieldValue] {
        &self.fields
    }

    pub fn get(&self, field: Field) -> Option<f64> {
        self.fields.iter().find(|value| value.field == field).map(|value| value.stored)
    }

    pub fn forget(&mut self, field: Field) {
        self.fields.retain(|value| value.field != field);
    }

    /// Checks a value and adds it. The caller walks a table that is given for a [`Group`], and adds each entry.
    #[inline]
    pub fn add(&mut self, content: &Content, setting: Setting, value: Scalar) -> Result<(), Fault> {
        match setting {
            Setting::Part(kind, Part::Field(field)) => self.insert(content.check_field(kind, field, value)?),
            Setting::Part(_, Part::Group(group)) if value.is_false() => self.switch_off(group),
            Setting::Part(_, Part::Group(group)) => return Err(value.mismatch(group.name(), "a table or false")),
            Setting::Fan(_) if value.is_false() => {}
            Setting::Fan(option) => self.add_to_fan(content, option, value)?,
            Setting::Score => self.score = Some(check_score(value)?),
            Setting::Phase(kind) => self.phase = Some(content.schema.layout(kind).phase_named(value)?),
        }
        Ok(())
    }

    #[inline]
    fn insert(&mut self, value: FieldValue) {
        let place = self.fields.iter().take_while(|earlier| earlier.field <= value.field).count();
        self.fields.insert(place, value);
    }

    /// Puts a group's fields back to the engine's defaults, but keeps the velocity.
    fn switch_off(&mut self, group: Group) {
        for part in group.parts() {
            match part {
                Part::Group(inner) => self.switch_off(inner),
                Part::Field(field) if field.effect() == WriteEffect::Polar => {}
                Part::Field(field) => self.insert(FieldValue { field, stored: field.default(), is_integer: true }),
            }
        }
    }

    fn add_to_fan(&mut self, content: &Content, option: FanOption, value: Scalar) -> Result<(), Fault> {
        let name = FanOption::NAMES[option as usize];
        match option {
            FanOption::Count => self.fan.count = Some(value.whole(name, 0, limits::ENTITIES)?),
            FanOption::Spread => self.fan.spread = Some(value.number(name)?),
            FanOption::Direction => self.fan.direction = Some(value.number(name)?),
            FanOption::Speed => self.fan.speed = Some(value.number(name)?),
            FanOption::Aim => self.fan.aim = Some(content.selector(value)?),
            FanOption::X => self.fan.x = Some(value.number(name)?),
            FanOption::Y => self.fan.y = Some(value.number(name)?),
        }
        Ok(())
    }
}

pub fn check_score(value: Scalar) -> Result<Scalar<'static>, Fault> {
    match value {
        Scalar::Int(score) => Ok(Scalar::Int(score)),
        Scalar::Float(score) if score.is_finite() => Ok(Scalar::Float(score)),
        _ => Err(value.mismatch("score", "a finite number")),
    }
}
