//! Reading and writing the built-in fields as scripts know them, with all that a write sets off.

use crate::content::{Action, Content, Field, FieldValue, Holds, NONE, Verb, WriteEffect};
use crate::values::Color;
use crate::world::movement::motion::Polar;
use crate::world::{BlockWrite, EntityRef, Handle, Value, World};
use std::ops::Range;

/// A built-in as Lua and JSON show it.
#[derive(Clone, Copy)]
pub enum Reading<'a> {
    /// Never [`Value::Boxed`].
    Plain(Value),
    Text(&'a str),
    Color(Color),
    /// `world.camera`, which has fields of its own.
    Camera,
    /// `world.cameras`, with their number.
    Cameras(usize),
}

impl World {
    /// The double that a field is stored as.
    #[inline(always)]
    pub fn get(&self, entity: EntityRef, field: Field) -> f64 {
        self.table(entity).get(field, entity.row)
    }

    #[inline]
    pub fn read(&self, entity: EntityRef, field: Field) -> Reading<'_> {
        let table = self.table(entity);
        let stored = match field {
            Field::Speed => table.speed(entity.row),
            Field::Direction => table.polar(entity.row).direction,
            _ => table.get(field, entity.row),
        };
        if stored == NONE {
            return Reading::Plain(Value::Nil);
        }
        match field.def().holds {
            Holds::Number { .. } => Reading::Plain(table.as_written(field, entity.row, stored)),
            Holds::Flag => Reading::Plain(Value::Bool(stored != 0.0)),
            Holds::Color => Reading::Color((stored as u32).to_le_bytes()),
            Holds::Choice { names, .. } => Reading::Text(names[stored as usize]),
            Holds::Name(list) => Reading::Text(&list.of(&self.schema)[stored as usize]),
            Holds::Entity => Reading::Plain(Value::Entity(Handle(stored as u64))),
        }
    }

    /// Writes values that have passed [`Content::check_field`] and [`Content::check_look`], so it cannot fail.
    #[inline(always)]
    pub fn write(&mut self, content: &Content, entity: EntityRef, values: &[FieldValue]) {
        for &value in values {
            match value.field.effect() {
                WriteEffect::Pose => self.take_pose(content, entity, value.stored as usize),
                WriteEffect::Polar => self.write_polar(entity, value),
                WriteEffect::Health => {
                    self.table_mut(entity).write(entity.row, value);
                    self.notice_hp(entity);
                }
                _ => self.table_mut(entity).write(entity.row, value),
            }
        }
    }

    /// The same for many rows of one type, with vector instructions where the field allows.
    #[inline(always)]
    pub fn write_block(&mut self, content: &Content, kind: usize, block: &BlockWrite) {
        let is_worth_all_lanes = block.lanes.count_ones() > 4;
        if !(is_worth_all_lanes && self.tables[kind].write_block(block)) {
            self.write_row_by_row(content, kind, block);
        }
    }

    #[inline(never)]
    fn write_row_by_row(&mut self, content: &Content, kind: usize, block: &BlockWrite) {
        for (row, value) in block.by_row() {
            self.write(content, self.tables[kind].entity(row), &[value]);
        }
    }

    /// Carries out a step that [is plain](Action::is_plain), unless that would replace a string or table, which only
    /// the scripts' side can let go of. Says whether it did.
    #[inline(always)]
    pub fn act_plainly(&mut self, content: &Content, entity: EntityRef, action: &Action) -> bool {
        let options = &action.options;
        if let Verb::Aim(target) = action.verb {
            self.aim(content, entity, target, &options.fixed);
            return true;
        }
        for (field, data) in &options.state {
            match &mut self.table_mut(entity).state_mut(entity.row)[*field] {
                Value::Boxed(_) => return false,
                stored => *stored = Value::of_data(data),
            }
        }
        self.write(content, entity, options.fixed.fields());
        true
    }

    /// The same for a `set` and some neighbouring rows of one type, column by column.
    pub fn set_plainly(&mut self, content: &Content, kind: usize, rows: Range<usize>, action: &Action) -> bool {
        let options = &action.options;
        // Entities die in the order of the writes, which is not by type.
        if options.fixed.fields().iter().any(|value| value.field.effect() == WriteEffect::Health) {
            return false;
        }
        let (values, stride) = self.tables[kind].state_of_rows(rows.clone());
        let is_boxed = |field: usize| values[field..].iter().step_by(stride).any(|&value| value == Value::BOXED);
        if options.state.iter().any(|&(field, _)| is_boxed(field)) {
            return false;
        }
        for (field, data) in &options.state {
            let value = Value::of_data(data);
            for stored in values[*field..].iter_mut().step_by(stride) {
                *stored = value;
            }
        }
        for &value in options.fixed.fields() {
            if !self.tables[kind].write_to_all(rows.clone(), value) {
                for row in rows.clone() {
                    self.write(content, self.tables[kind].entity(row), &[value]);
                }
            }
        }
        true
    }

    /// Changes the speed or the direction, and keeps the other.
    fn write_polar(&mut self, entity: EntityRef, value: FieldValue) {
        let table = self.table_mut(entity);
        let after = match value.field {
            Field::Speed => Polar { speed: value.stored, ..table.polar(entity.row) },
            _ => Polar { speed: table.speed(entity.row), direction: value.stored },
        };
        table.write(entity.row, value);
        table.set_polar(entity.row, after);
    }

    /// Taking the current pose again does not restart its animation.
    fn take_pose(&mut self, content: &Content, entity: EntityRef, pose: usize) {
        if self.get(entity, Field::Pose) == pose as f64 {
            return;
        }
        let age = self.age(entity.kind(), entity.row);
        let table = self.table_mut(entity);
        let sprite = content.kinds[entity.kind()].sprites.on_taking(pose, table.sprite(entity.row));
        table.set(Field::Pose, entity.row, pose as f64);
        table.set(Field::PoseAge, entity.row, f64::from(age));
        table.set(Field::Sprite, entity.row, sprite.map_or(NONE, |sprite| sprite as f64));
    }

    /// Moves an entity to this `x` and `y` without touching what lies between.
    pub fn teleport(&mut self, entity: EntityRef, [x, y]: [FieldValue; 2]) {
        let table = self.table_mut(entity);
        table.write(entity.row, x);
        table.write(entity.row, y);
        table.set_start(entity.row, crate::collision::Vec2::new(x.stored, y.stored));
        table.cut_trail(entity.row);
        self.lose_footing(entity);
    }
}
