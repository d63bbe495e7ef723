//! What changes only the picture: bursts of particles, and a flash.

use super::method::{TableField, field};
use crate::collision::Vec2;
use crate::content::{Declare, Field};
use crate::limits::{self, MAGNITUDE};
use crate::script::context::{Context, Returns, Stack};
use crate::values::parse_color;
use crate::world::{Burst, Random};

const USUAL_FLASH_TICKS: f64 = 4.0;

pub const BURST_OPTIONS: [TableField; 5] = [
    field("count", "integer"),
    field("direction", "number In place of the declared one."),
    field("color", "moonbox.Color Tints them."),
    field("vx", "number The whole burst drifts so far in each tick."),
    field("vy", "number"),
];

pub fn burst(context: &Context, stack: Stack) -> Returns {
    let content = context.content();
    let kind = stack.declared(2, Declare::Particles)?;
    let declared = &content.particles[kind];
    let at = Vec2::new(stack.number(3, "x")?, stack.number(4, "y")?);
    let mut world = context.world_mut()?;
    // Numbers of its own, so that a burst changes nothing of what follows.
    let mut random = Random::new(world.bursts.count ^ world.globals.seed << 32);
    let mut burst = Burst {
        kind,
        at,
        drift: Vec2::ZERO,
        count: random.between(declared.count.low as i64, declared.count.high as i64) as usize,
        direction: declared.direction,
        tint: [255; 4],
        seed: random.next() as u32,
        age: 0,
        age_before: 0,
        depth: world.depth(),
    };
    if let Some(options) = stack.optional_table(5, "options")? {
        stack.each_checked(options, |key| {
            let name = BURST_OPTIONS[stack.one_of(key, "option", &BURST_OPTIONS)?].name;
            let value = stack.scalar(key + 1);
            match name {
                "count" => burst.count = value.get().within(name, 0.0, limits::BURST_PARTICLES as f64)? as usize,
                "direction" => burst.direction = value.get().number(name)?,
                "vx" => burst.drift.x = value.get().number(name)?,
                "vy" => burst.drift.y = value.get().number(name)?,
                _ => burst.tint = parse_color(value.get(), name)?,
            }
            Ok(())
        })?;
    }
    world.bursts.add(burst);
    Ok(0)
}

pub fn flash(context: &Context, stack: Stack) -> Returns {
    let color = if stack.is_nil(2) { [255; 4] } else { parse_color(stack.scalar(2).get(), "color")? };
    let ticks =
        if stack.is_nil(3) { USUAL_FLASH_TICKS } else { stack.scalar(3).get().within("ticks", 0.0, MAGNITUDE)? };
    let mut world = context.world_mut()?;
    let entity = context.entity(&world, stack.entity(1, "self")?)?;
    let age = world.age(entity.kind(), entity.row);
    let table = world.table_mut(entity);
    table.set(Field::FlashColor, entity.row, u32::from_le_bytes(color).into());
    table.set(Field::FlashUntil, entity.row, f64::from(age) + ticks);
    Ok(0)
}
