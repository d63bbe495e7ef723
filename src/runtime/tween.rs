//! Reading and writing what the step `tween` changes.

use super::Game;
use crate::content::{FieldValue, Holds, NONE, Tweened};
use crate::fault::Fault;
use crate::values::Scalar;
use crate::world::{EntityRef, Reading, Value};

fn not_a_number(name: &str) -> Fault {
    Fault::new(format!("`{name}` holds no number now, so it cannot be tweened")).about(name)
}

/// Each channel by itself. The colours are as their field stores them.
fn mixed_color(ends: [f64; 2], share: f64) -> f64 {
    let [from, to] = ends.map(|stored| (stored as u32).to_le_bytes().map(f64::from));
    let mixed = std::array::from_fn(|channel| (from[channel] + (to[channel] - from[channel]) * share).round() as u8);
    u32::from_le_bytes(mixed).into()
}

impl Game {
    /// `owner` is `None` for the world.
    pub(super) fn tweened_value(&self, owner: Option<EntityRef>, subject: Tweened) -> Result<f64, Fault> {
        let mut world = self.world_mut();
        match subject {
            Tweened::Score => Ok(world.globals.score.number()),
            Tweened::State(index) => match world.state_mut(owner)[index] {
                number @ (Value::Int(_) | Value::Float(_)) => Ok(number.number()),
                _ => Err(not_a_number(&self.content.schema.layout(owner.map(EntityRef::kind)).state[index].name)),
            },
            Tweened::Field(field) => {
                let entity = owner.expect("the world has no built-in fields");
                match world.read(entity, field) {
                    _ if world.get(entity, field) == NONE => Err(not_a_number(field.name())),
                    Reading::Plain(number) => Ok(number.number()),
                    _ => Ok(world.get(entity, field)),
                }
            }
        }
    }

    /// Writes what lies this share of the way between two ends.
    #[inline]
    pub(super) fn set_tweened(
        &self,
        owner: Option<EntityRef>,
        subject: Tweened,
        [from, to]: [f64; 2],
        share: f64,
    ) -> Result<(), Fault> {
        let number = if share == 1.0 { to } else { (from + (to - from) * share).max(from.min(to)).min(from.max(to)) };
        let mut world = self.world_mut();
        // Another branch may have put text, a table or nothing there meanwhile.
        match subject {
            Tweened::Score => world.globals.score = Value::natural(number),
            Tweened::State(index) => match &mut world.state_mut(owner)[index] {
                stored @ (Value::Int(_) | Value::Float(_)) => *stored = Value::natural(number),
                _ => {
                    return Err(not_a_number(
                        &self.content.schema.layout(owner.map(EntityRef::kind)).state[index].name,
                    ));
                }
            },
            Tweened::Field(field) => {
                let entity = owner.expect("the world has no built-in fields");
                if world.get(entity, field) == NONE {
                    return Err(not_a_number(field.name()));
                }
                let stored = match field.def().holds {
                    Holds::Color => mixed_color([from, to], share),
                    Holds::Number { least, most } if (least..=most).contains(&number) => number,
                    _ => field.check(Scalar::Float(number), &self.content.schema)?.stored,
                };
                world.write(&self.content, entity, &[FieldValue { field, stored, is_integer: true }]);
            }
        }
        Ok(())
    }
}
