//! Checks values on their way into [`Edits`].

use super::edits::{Edits, FanOption, Setting};
use super::{Asker, Content, FieldValue, Group, Part, WriteEffect};
use crate::fault::Fault;
use crate::limits;
use crate::values::{Scalar, parse_color};

pub fn check_score(value: Scalar) -> Result<Scalar<'static>, Fault> {
    match value {
        Scalar::Int(score) => Ok(Scalar::Int(score)),
        Scalar::Float(score) if score.is_finite() => Ok(Scalar::Float(score)),
        _ => Err(value.mismatch("score", "a finite number")),
    }
}

impl Edits {
    /// Checks a value and adds it. The caller walks a table that is given for a [`Group`], and adds each entry.
    #[inline]
    pub fn add(&mut self, content: &Content, setting: Setting, value: Scalar, asker: impl Asker) -> Result<(), Fault> {
        match setting {
            Setting::Part(kind, Part::Field(field)) => self.insert(content.check_field(kind, field, value, asker)?),
            Setting::Part(_, Part::Group(group)) if value.is_false() => self.switch_off(group),
            Setting::Part(_, Part::Group(group)) => return Err(value.mismatch(group.name(), "a table or false")),
            Setting::Fan(_) if value.is_false() => {}
            Setting::Fan(option) => self.add_to_fan(content, option, value, asker)?,
            Setting::Score => self.score = Some(check_score(value)?),
            Setting::Ambient => self.ambient = Some(parse_color(value, "ambient")?),
            Setting::Phase(kind) => self.phase = Some(content.schema.layout(kind).phase_named(value)?),
        }
        Ok(())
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

    fn add_to_fan(
        &mut self,
        content: &Content,
        option: FanOption,
        value: Scalar,
        asker: impl Asker,
    ) -> Result<(), Fault> {
        let name = FanOption::NAMES[option as usize];
        match option {
            FanOption::Count => self.fan.count = Some(value.whole(name, 0, limits::ENTITIES)?),
            FanOption::Spread => self.fan.spread = Some(value.number(name)?),
            FanOption::Direction => self.fan.direction = Some(value.number(name)?),
            FanOption::Speed => self.fan.speed = Some(value.number(name)?),
            FanOption::Aim => self.fan.aim = Some(content.selector(value, asker)?),
            FanOption::X => self.fan.x = Some(value.number(name)?),
            FanOption::Y => self.fan.y = Some(value.number(name)?),
        }
        Ok(())
    }
}
