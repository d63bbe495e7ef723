//! The rule of `fire`: where a fan of bullets starts, and which way and how fast each one flies.

use crate::collision::Vec2;
use crate::content::{Content, Edits, Field};
use crate::world::movement::motion::Polar;
use crate::world::{EntityRef, Handle, World};

/// Where `aim` points when there is nothing to aim at: down.
const BEARING_OF_NOTHING: f64 = 90.0;

#[derive(Clone, Copy)]
pub struct Fan {
    pub count: usize,
    from: Vec2,
    speed: f64,
    /// The direction of the first bullet, and the angle from each to the next.
    first: f64,
    step: f64,
    middle: f64,
    /// A velocity that was given as `vx` and `vy`. A bullet in the middle gets it as it is, with no rounding.
    exact: Option<Vec2>,
}

impl World {
    fn position_of_nearest(&mut self, kinds: &[usize], from: Vec2, except: Handle) -> Option<Vec2> {
        let nearest = self.nearest(kinds, from, f64::INFINITY, except)?;
        Some(self.table(nearest).position(nearest.row))
    }

    /// Works out a fan of the type `bullet`, from an entity at a place, or with `None` from the origin. Takes `vx` and `vy` out
    /// of `edits` if they are those of the fan's middle, and so not fields of every bullet.
    pub fn aim_fan(
        &mut self,
        content: &Content,
        shooter: Option<(Handle, Vec2)>,
        bullet: usize,
        edits: &mut Edits,
    ) -> Fan {
        let options = edits.fan;
        let mut from = Vec2::new(options.x.unwrap_or(0.0), options.y.unwrap_or(0.0));
        if let Some((_, at)) = shooter {
            from = from + at;
        }

        let is_steered = options.direction.is_some() || options.aim.is_some() || options.speed.is_some();
        let [vx, vy] = [Field::Vx, Field::Vy].map(|field| edits.get(field).filter(|_| !is_steered));
        let is_given_velocity = vx.is_some() || vy.is_some();
        let layout = &content.schema.kinds[bullet];
        let own = Vec2::new(vx.unwrap_or(layout.default_of(Field::Vx)), vy.unwrap_or(layout.default_of(Field::Vy)));

        let middle = match options.aim {
            None => options.direction.unwrap_or(own.degrees()),
            Some(aim) => {
                let except = shooter.map_or(Handle::WORLD, |(shooter, _)| shooter);
                let target = self.position_of_nearest(&content.selectors[aim], from, except);
                options.direction.unwrap_or(0.0) + target.map_or(BEARING_OF_NOTHING, |at| (at - from).degrees())
            }
        };
        let own_speed = if own == Vec2::ZERO && !is_given_velocity { 1.0 } else { own.length() };
        let count = options.count.unwrap_or(1);
        let spread = options.spread.unwrap_or(0.0);
        let (first, step) = match count {
            0 | 1 => (middle, 0.0),
            // The two ends of a full circle would be the same bullet.
            _ if spread.abs() == 360.0 => (middle, spread / count as f64),
            _ => (middle - spread / 2.0, spread / (count - 1) as f64),
        };
        if is_given_velocity && step != 0.0 {
            edits.forget(Field::Vx);
            edits.forget(Field::Vy);
        }
        let exact = (!is_steered && own != Vec2::ZERO).then_some(own);
        Fan { count, from, speed: options.speed.unwrap_or(own_speed), first, step, middle, exact }
    }

    /// The rule of `aim`: turns an entity toward the nearest of a type or layer. With none, it keeps its direction.
    pub fn aim(&mut self, content: &Content, entity: EntityRef, target: usize, edits: &Edits) {
        let from = self.table(entity).position(entity.row);
        let at = self.position_of_nearest(&content.selectors[target], from, entity.handle).filter(|&at| at != from);
        let table = self.table(entity);
        let direction = match at {
            Some(at) => (at - from).degrees() + edits.fan.direction.unwrap_or(0.0),
            None => table.polar(entity.row).direction,
        };
        let speed = edits.fan.speed.unwrap_or_else(|| table.speed(entity.row));
        self.table_mut(entity).set_polar(entity.row, Polar { speed, direction });
    }

    /// Sends a new entity off as the bullet with this index in a fan.
    #[inline]
    pub fn launch(&mut self, bullet: EntityRef, fan: &Fan, index: usize) {
        let direction = fan.first + fan.step * index as f64;
        let table = self.table_mut(bullet);
        table.set_position(bullet.row, fan.from);
        match fan.exact {
            // Only a bullet at rest needs a column to remember where it points.
            _ if fan.speed == 0.0 => table.set_polar(bullet.row, Polar { speed: fan.speed, direction }),
            Some(velocity) if direction == fan.middle => table.set_velocity(bullet.row, velocity),
            _ => table.set_velocity(bullet.row, Vec2::from_degrees(direction) * fan.speed),
        }
    }
}
