//! The entities of one type, in spawn order. A field gets a column only once some entity differs
//! from the type's default, so a plain bullet is little more than its position and velocity.

use super::{Handle, Slot, Value};
use crate::collision::Vec2;
use crate::content::{Field, Layout, NONE};
use std::ops::Range;
use std::sync::Arc;

const DEAD: u8 = 1;
/// It has been on screen.
pub(super) const SEEN: u8 = 2;
/// `move_to` has placed it in this tick, so its own motion must not. Cleared by the move.
pub(super) const STEERED: u8 = 4;

/// The fields up to `FromY` always have columns, in their own order.
const ALWAYS: usize = Field::FromY as usize + 1;
const ABSENT: u8 = u8::MAX;

pub(super) type Axis<'a> = (&'a mut [f64], &'a [f64], Option<&'a [f64]>);

pub struct Table {
    pub layout: Arc<Layout>,
    pub ids: Vec<Handle>,
    pub born: Vec<u32>,
    pub(super) flags: Vec<u8>,
    /// Which fields were last written as integers.
    pub(super) ints: Vec<u32>,
    slots: [u8; Field::COUNT],
    columns: Vec<Vec<f64>>,
    /// Row after row.
    state: Vec<Value>,
    timelines: Vec<f64>,
    /// The rows from here on were spawned during this tick.
    pub settled: usize,
    dead: usize,
    /// The rows before this are all dead.
    pub(super) first_living: usize,
    /// Nothing has moved in this tick yet, so `FromX` and `FromY` need not be filled in yet either.
    unmoved: bool,
}

impl Clone for Table {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.layout.clone());
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.layout, &other.layout) {
            self.layout = other.layout.clone();
        } else if self.ids.is_empty() && other.ids.is_empty() {
            return;
        }
        self.ids.clone_from(&other.ids);
        self.born.clone_from(&other.born);
        self.flags.clone_from(&other.flags);
        self.ints.clone_from(&other.ints);
        self.columns.clone_from(&other.columns);
        self.state.clone_from(&other.state);
        self.timelines.clone_from(&other.timelines);
        (self.slots, self.settled, self.dead, self.unmoved) = (other.slots, other.settled, other.dead, other.unmoved);
        self.first_living = other.first_living;
    }
}

impl Table {
    pub fn new(layout: Arc<Layout>) -> Self {
        Self {
            layout,
            ids: Vec::new(),
            born: Vec::new(),
            flags: Vec::new(),
            ints: Vec::new(),
            slots: std::array::from_fn(|field| if field < ALWAYS { field as u8 } else { ABSENT }),
            columns: Vec::new(),
            state: Vec::new(),
            timelines: Vec::new(),
            settled: 0,
            dead: 0,
            first_living: 0,
            unmoved: false,
        }
    }

    /// How many are alive.
    pub fn count(&self) -> usize {
        self.ids.len() - self.dead
    }

    #[inline]
    pub fn is_alive(&self, row: usize) -> bool {
        self.flags[row] & DEAD == 0
    }

    pub fn living(&self) -> impl Iterator<Item = usize> {
        (0..self.ids.len()).filter(|&row| self.is_alive(row))
    }

    /// A field's values, unless all are the default.
    #[inline]
    pub fn column(&self, field: Field) -> Option<&[f64]> {
        self.columns.get(usize::from(self.slots[field as usize])).map(Vec::as_slice)
    }

    /// The value that all share, if they do.
    #[inline]
    pub fn shared(&self, field: Field) -> Option<f64> {
        (self.slots[field as usize] == ABSENT).then(|| self.layout.defaults[field as usize])
    }

    /// Whether some entity makes use of a field.
    pub fn is_used(&self, field: Field) -> bool {
        (0..self.ids.len()).take_while(|_| !self.is_unused(field)).any(|row| self.get(field, row) != field.default())
    }

    /// A quick way to know that no entity makes use of a field. A column outlasts its use, so no result may depend on this.
    #[inline]
    pub fn is_unused(&self, field: Field) -> bool {
        self.shared(field) == Some(field.default())
    }

    #[inline(always)]
    pub fn get(&self, field: Field, row: usize) -> f64 {
        self.column(field).map_or(self.layout.defaults[field as usize], |column| column[row])
    }

    #[inline(always)]
    pub fn set(&mut self, field: Field, row: usize, value: f64) {
        if self.unmoved && row < self.settled && matches!(field, Field::X | Field::Y | Field::FromX | Field::FromY) {
            self.note_start();
        }
        match self.columns.get_mut(usize::from(self.slots[field as usize])) {
            Some(column) => column[row] = value,
            None => self.set_first(field, row, value),
        }
    }

    fn set_first(&mut self, field: Field, row: usize, value: f64) {
        let default = self.layout.defaults[field as usize];
        if value.to_bits() != default.to_bits() {
            let mut column = vec![default; self.ids.len()];
            column[row] = value;
            self.slots[field as usize] = self.columns.len() as u8;
            self.columns.push(column);
        }
    }

    /// Sets a field as a script does, remembering whether it wrote an integer.
    #[inline(always)]
    pub fn write(&mut self, field: Field, row: usize, value: f64, is_integer: bool) {
        self.set(field, row, value);
        let ints = &mut self.ints[row];
        *ints = if is_integer { *ints | field.bit() } else { *ints & !field.bit() };
    }

    /// A number as a script reads it: an integer if it was written as one and is still whole.
    #[inline]
    pub fn as_written(&self, field: Field, row: usize, value: f64) -> Value {
        if self.ints[row] & field.bit() != 0 && value as i64 as f64 == value {
            Value::Int(value as i64)
        } else {
            Value::Float(value)
        }
    }

    #[inline]
    pub fn sprite(&self, row: usize) -> Option<usize> {
        Some(self.get(Field::Sprite, row)).filter(|&sprite| sprite != NONE).map(|sprite| sprite as usize)
    }

    #[inline]
    pub fn position(&self, row: usize) -> Vec2 {
        Vec2::new(self.columns[Field::X as usize][row], self.columns[Field::Y as usize][row])
    }

    #[inline]
    pub fn set_position(&mut self, row: usize, to: Vec2) {
        self.set(Field::X, row, to.x);
        self.set(Field::Y, row, to.y);
    }

    /// Where it began the tick.
    #[inline]
    pub fn start(&self, row: usize) -> Vec2 {
        if self.unmoved || row >= self.settled {
            return self.position(row);
        }
        Vec2::new(self.columns[Field::FromX as usize][row], self.columns[Field::FromY as usize][row])
    }

    pub fn set_start(&mut self, row: usize, at: Vec2) {
        self.set(Field::FromX, row, at.x);
        self.set(Field::FromY, row, at.y);
    }

    /// Moves it without touching what lies between.
    pub fn teleport(&mut self, row: usize, to: Vec2) {
        self.set_position(row, to);
        self.set_start(row, to);
    }

    #[inline]
    pub fn velocity(&self, row: usize) -> Vec2 {
        Vec2::new(self.columns[Field::Vx as usize][row], self.columns[Field::Vy as usize][row])
    }

    #[inline]
    pub fn set_velocity(&mut self, row: usize, to: Vec2) {
        (self.columns[Field::Vx as usize][row], self.columns[Field::Vy as usize][row]) = (to.x + 0.0, to.y + 0.0);
    }

    #[inline]
    pub fn state(&self, row: usize) -> &[Value] {
        &self.state[stretch(row..row + 1, self.layout.state.len())]
    }

    #[inline]
    pub fn state_mut(&mut self, row: usize) -> &mut [Value] {
        &mut self.state[stretch(row..row + 1, self.layout.state.len())]
    }

    pub fn timeline(&self, row: usize) -> &[f64] {
        &self.timelines[stretch(row..row + 1, self.layout.timeline.0)]
    }

    pub fn timeline_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.timelines[stretch(row..row + 1, self.layout.timeline.0)]
    }

    pub(super) fn values_per_row(&self) -> usize {
        self.layout.state.len() + self.layout.timeline.0
    }

    #[inline]
    pub(super) fn push(&mut self, handle: Handle, born: u32) -> usize {
        let layout = &*self.layout;
        if self.columns.is_empty() {
            self.columns.resize(ALWAYS, Vec::new());
        }
        self.ids.push(handle);
        self.born.push(born);
        self.flags.push(0);
        self.ints.push(layout.ints);
        let checked = if self.columns.len() == ALWAYS { ALWAYS } else { Field::COUNT };
        for (&slot, &default) in self.slots[..checked].iter().zip(&layout.defaults).filter(|(slot, _)| **slot != ABSENT)
        {
            self.columns[usize::from(slot)].push(default);
        }
        self.state.extend(layout.state.iter().map(|field| Value::of_default(&field.default)));
        self.timelines.resize(self.timelines.len() + layout.timeline.0, 0.0);
        self.ids.len() - 1
    }

    /// Says whether it was still alive.
    pub(super) fn kill(&mut self, row: usize) -> bool {
        let was_alive = self.is_alive(row);
        self.flags[row] |= DEAD;
        self.dead += usize::from(was_alive);
        self.first_living += self.flags[self.first_living..].iter().take_while(|&flags| flags & DEAD != 0).count();
        was_alive
    }

    pub(super) fn begin_tick(&mut self) {
        (self.settled, self.unmoved) = (self.ids.len(), !self.ids.is_empty());
        if self.column(Field::Angle).is_some() {
            (0..self.ids.len()).for_each(|row| self.set(Field::FromAngle, row, self.get(Field::Angle, row)));
        } else if self.layout.defaults[Field::Angle as usize] != 0.0 {
            (0..self.ids.len())
                .for_each(|row| self.set(Field::FromAngle, row, self.layout.defaults[Field::Angle as usize]));
        }
    }

    fn note_start(&mut self) {
        let [x, y, _, _, from_x, from_y, ..] = &mut self.columns[..] else { return };
        from_x.copy_from_slice(x);
        from_y.copy_from_slice(y);
        self.unmoved = false;
    }

    /// Fills in `FromX` and `FromY` for every row.
    pub(super) fn pin_starts(&mut self) {
        if self.unmoved {
            self.note_start();
        }
        self.pin_newcomers();
    }

    /// Newcomers have come from nowhere, whatever scripts did to their position.
    pub(super) fn pin_newcomers(&mut self) {
        let [x, y, _, _, from_x, from_y, ..] = &mut self.columns[..] else { return };
        from_x[self.settled..].copy_from_slice(&x[self.settled..]);
        from_y[self.settled..].copy_from_slice(&y[self.settled..]);
    }

    /// What the motion loop works on, for one axis and the settled rows: the new position, the
    /// velocity, and the old position unless that is in the first.
    pub(super) fn axes(&mut self) -> [Axis<'_>; 2] {
        let (settled, unmoved) = (self.settled, std::mem::take(&mut self.unmoved));
        let [x, y, vx, vy, from_x, from_y, ..] = &mut self.columns[..] else { unreachable!("it has rows") };
        [(x, vx, from_x), (y, vy, from_y)].map(|(at, velocity, from)| {
            // The old positions become the starting points as they stand, which saves copying them.
            if unmoved {
                std::mem::swap(at, from);
                at[settled..].copy_from_slice(&from[settled..]);
            }
            (&mut at[..settled], &velocity[..settled], unmoved.then_some(&from[..settled]))
        })
    }

    /// Closes the gaps that removed entities left, keeping the order. Says how many there were.
    pub(super) fn compact(&mut self, freed: &mut impl FnMut(Slot)) -> usize {
        if self.dead == 0 {
            return 0;
        }
        let mut kept: Vec<Range<usize>> = Vec::with_capacity(self.dead + 1);
        let mut next = 0;
        for _ in 0..self.dead {
            let gone = next + self.flags[next..].iter().position(|flags| flags & DEAD != 0).expect("it was counted");
            let boxed = self.state(gone).iter().enumerate().filter(|(_, value)| **value == Value::Boxed);
            boxed.for_each(|(field, _)| freed(Slot { owner: self.ids[gone], field }));
            kept.extend(Some(next..gone).filter(|run| !run.is_empty()));
            next = gone + 1;
        }
        kept.push(next..self.ids.len());
        self.settled -= self.flags[..self.settled].iter().filter(|&flags| flags & DEAD != 0).count();
        keep(&mut self.ids, &kept, 1);
        keep(&mut self.born, &kept, 1);
        keep(&mut self.flags, &kept, 1);
        keep(&mut self.ints, &kept, 1);
        keep(&mut self.state, &kept, self.layout.state.len());
        keep(&mut self.timelines, &kept, self.layout.timeline.0);
        self.columns.iter_mut().for_each(|column| keep(column, &kept, 1));
        self.first_living = 0;
        std::mem::take(&mut self.dead)
    }

    pub fn bytes(&self) -> usize {
        let row = 17 + 8 * self.columns.len() + 16 * self.layout.state.len() + 8 * self.layout.timeline.0;
        size_of::<Self>() + 40 * self.columns.len() + row * self.ids.len()
    }
}

fn stretch(rows: Range<usize>, stride: usize) -> Range<usize> {
    rows.start * stride..rows.end * stride
}

fn keep<T: Copy>(values: &mut Vec<T>, runs: &[Range<usize>], stride: usize) {
    let mut end = 0;
    for run in runs.iter().map(|run| stretch(run.clone(), stride)).filter(|run| !run.is_empty()) {
        if run.start != end {
            values.copy_within(run.clone(), end);
        }
        end += run.len();
    }
    values.truncate(end);
}
