//! The entities of one type, in spawn order. A field gets a column only once some entity differs
//! from the type's default, so a plain bullet is little more than its position and velocity.

mod blocks;
mod watched;

use super::index::{Columns, RowIndex};
use super::timelines::Timelines;
use crate::collision::{Aabb, Vec2};
use crate::content::{Field, FieldValue, Layout, NONE, WriteEffect};
use crate::world::{EntityRef, Handle, Slot, Value};
use std::ops::{Deref, Range};
use std::sync::Arc;
use watched::Watched;

pub use blocks::BlockWrite;

// An entity's flags. The hash of a world holds them.
const DEAD: u8 = 1;
/// The entity has been in bounds.
pub(in crate::world) const SEEN: u8 = 2;
/// `move_to` has placed the entity in this tick, so its own motion must not. Cleared by the move.
pub(in crate::world) const STEERED: u8 = 4;

/// The fields up to `FromY` always have columns, in their own order.
const ALWAYS: usize = Field::FromY as usize + 1;
const ABSENT: u8 = u8::MAX;
const STRETCHING: [Field; 4] = [Field::Scale, Field::ScaleX, Field::ScaleY, Field::FlipY];

pub const ALL_ROWS: Range<usize> = 0..usize::MAX;
const NO_ROWS: Range<usize> = Range { start: usize::MAX, end: 0 };

/// What the motion loop works on, for one axis and the settled rows.
pub(in crate::world) struct Axis<'a> {
    pub positions: &'a mut [f64],
    pub velocities: &'a [f64],
    /// Where the move starts from, unless that is in `positions`.
    pub starts: Option<&'a [f64]>,
}

/// All that a table has for each entity. It is read through the table, and written through [`Table::edit`].
#[derive(Default)]
pub struct Rows {
    pub ids: Vec<Handle>,
    pub born: Vec<u32>,
    pub(in crate::world) flags: Vec<u8>,
    /// Which fields were last written as integers.
    pub(in crate::world) integers: Vec<u32>,
    columns: Vec<Vec<f64>>,
    /// Row after row.
    state: Vec<Value>,
    pub timelines: Timelines,
    trails: Vec<Vec2>,
    /// Empty for a type without a trail.
    rings: Vec<Ring>,
}

/// How much of the room for a trail is in use.
#[derive(Clone, Copy, Default)]
struct Ring {
    next: u16,
    is_full: bool,
}

pub struct Table {
    pub layout: Arc<Layout>,
    rows: Watched<Rows>,
    /// Each field's place among the columns, or [`ABSENT`].
    slots: [u8; Field::COUNT],
    /// What each column holds for a new row.
    column_defaults: Vec<f64>,
    /// The rows from here on were spawned during this tick.
    pub settled: usize,
    dead: usize,
    /// The rows before this are all dead.
    pub(in crate::world) first_living: usize,
    /// Nothing has moved in this tick yet, so `FromX` and `FromY` need not be filled in yet either.
    unmoved: bool,
    /// The largest size that `scale`, `scale_x` and `scale_y` have had, each. `None` while no entity has been scaled
    /// or turned upside down.
    largest_scales: Option<[f64; 3]>,
    /// It is not copied.
    index: RowIndex,
}

impl Deref for Table {
    type Target = Rows;

    #[inline(always)]
    fn deref(&self) -> &Rows {
        &self.rows
    }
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
        let rows = self.rows.edit(ALL_ROWS);
        rows.ids.clone_from(&other.ids);
        rows.born.clone_from(&other.born);
        rows.flags.clone_from(&other.flags);
        rows.integers.clone_from(&other.integers);
        rows.columns.clone_from(&other.columns);
        rows.state.clone_from(&other.state);
        rows.timelines.copy_from(&other.timelines);
        rows.trails.clone_from(&other.trails);
        rows.rings.clone_from(&other.rings);
        self.column_defaults.clone_from(&other.column_defaults);
        self.largest_scales = other.largest_scales;
        self.slots = other.slots;
        self.settled = other.settled;
        self.dead = other.dead;
        self.unmoved = other.unmoved;
        self.first_living = other.first_living;
        self.index.forget();
    }
}

impl Table {
    pub fn new(layout: Arc<Layout>) -> Self {
        let is_stretched = STRETCHING.iter().any(|&field| layout.default_of(field) != field.default());
        Self {
            largest_scales: is_stretched.then(|| [0, 1, 2].map(|index| layout.default_of(STRETCHING[index]).abs())),
            rows: Watched::new(Rows { timelines: Timelines::new(layout.timeline.slots), ..Rows::default() }),
            layout,
            slots: std::array::from_fn(|field| if field < ALWAYS { field as u8 } else { ABSENT }),
            column_defaults: Vec::new(),
            settled: 0,
            dead: 0,
            first_living: 0,
            unmoved: false,
            index: RowIndex::default(),
        }
    }

    /// For changing these rows, and no other.
    #[inline(always)]
    pub fn edit(&mut self, rows: Range<usize>) -> &mut Rows {
        self.rows.edit(rows)
    }

    #[inline(always)]
    pub fn edit_row(&mut self, row: usize) -> &mut Rows {
        self.rows.edit(row..row + 1)
    }

    pub fn forget_writes(&mut self) {
        self.rows.forget_writes();
    }

    /// Whether one of these rows may have been added or changed since [`forget_writes`](Self::forget_writes).
    pub fn may_have_written(&self, rows: Range<usize>) -> bool {
        self.rows.may_have_written(rows)
    }

    /// How many are alive.
    pub fn count(&self) -> usize {
        self.ids.len() - self.dead
    }

    #[inline]
    pub fn is_alive(&self, row: usize) -> bool {
        self.flags[row] & DEAD == 0
    }

    #[inline]
    pub fn entity(&self, row: usize) -> EntityRef {
        EntityRef { handle: self.ids[row], row }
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
        (self.slots[field as usize] == ABSENT).then(|| self.layout.default_of(field))
    }

    /// Whether some entity makes use of a field.
    pub fn is_used(&self, field: Field) -> bool {
        !self.is_unused(field) && (0..self.ids.len()).any(|row| self.get(field, row) != field.default())
    }

    /// A quick way to know that no entity makes use of a field. A column outlasts its use, so no result may depend on this.
    #[inline]
    pub fn is_unused(&self, field: Field) -> bool {
        self.shared(field) == Some(field.default())
    }

    #[inline(always)]
    pub fn get(&self, field: Field, row: usize) -> f64 {
        self.column(field).map_or(self.layout.default_of(field), |column| column[row])
    }

    #[inline(always)]
    pub fn set(&mut self, field: Field, row: usize, value: f64) {
        if self.unmoved && row < self.settled && matches!(field, Field::X | Field::Y | Field::FromX | Field::FromY) {
            self.note_start();
        }
        match field.effect() {
            WriteEffect::Position => self.index.note_move(row),
            WriteEffect::Scaling => self.note_stretch(field, value),
            _ => {}
        }
        let slot = usize::from(self.slots[field as usize]);
        match self.edit_row(row).columns.get_mut(slot) {
            Some(column) => column[row] = value,
            None => self.set_first(field, row, value),
        }
    }

    fn note_stretch(&mut self, field: Field, value: f64) {
        let largest = self.largest_scales.get_or_insert([1.0; 3]);
        if let Some(index) = STRETCHING[..3].iter().position(|&known| known == field) {
            largest[index] = largest[index].max(value.abs());
        }
    }

    /// A quick way to know that no entity is scaled or upside down. As with a column, no result may depend on it.
    #[inline(always)]
    pub fn is_unstretched(&self) -> bool {
        self.largest_scales.is_none()
    }

    /// No entity is scaled by more, either way.
    pub(in crate::world) fn largest_scale(&self) -> f64 {
        self.largest_scales.map_or(1.0, |[both, across, down]| both * across.max(down))
    }

    fn set_first(&mut self, field: Field, row: usize, value: f64) {
        let default = self.layout.default_of(field);
        if value.to_bits() != default.to_bits() {
            let mut column = vec![default; self.ids.len()];
            column[row] = value;
            self.slots[field as usize] = self.columns.len() as u8;
            self.edit_row(row).columns.push(column);
            self.column_defaults.push(default);
        }
    }

    /// Sets a field as a script does, remembering whether it wrote an integer.
    #[inline(always)]
    pub fn write(&mut self, row: usize, value: FieldValue) {
        self.set(value.field, row, value.stored);
        let bit = value.field.integer_bit();
        let integers = &mut self.edit_row(row).integers[row];
        *integers = if value.is_integer { *integers | bit } else { *integers & !bit };
    }

    /// A number as a script reads it: an integer if it is whole, unless it was written as a float.
    #[inline(always)]
    pub fn as_written(&self, field: Field, row: usize, value: f64) -> Value {
        let was_float = !self.integers[row] & field.integer_bit() != 0;
        if was_float { Value::Float(value) } else { Value::natural(value) }
    }

    #[inline]
    pub fn sprite(&self, row: usize) -> Option<usize> {
        let stored = self.get(Field::Sprite, row);
        (stored != NONE).then_some(stored as usize)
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

    /// Call before [`search`](Self::search), which is right without it, but slow.
    #[inline]
    pub(in crate::world) fn refresh_index(&mut self) {
        self.index.refresh(positions(&self.rows.columns), |row| self.rows.flags[row] & DEAD == 0);
    }

    /// Visits, in no order, the living rows whose position `distance` gives a number for. It is also asked about boxes
    /// around several positions, and nearer boxes are searched first.
    #[inline]
    pub(in crate::world) fn search(&self, distance: impl Fn(&Aabb) -> Option<f64>, visit: impl FnMut(usize)) {
        self.search_with_ties(|area, _| distance(area), visit);
    }

    /// The same, where `distance` is also told a row that none of the living in the box comes before.
    #[inline]
    pub(in crate::world) fn search_with_ties(
        &self,
        distance: impl Fn(&Aabb, usize) -> Option<f64>,
        mut visit: impl FnMut(usize),
    ) {
        self.index.search(positions(&self.columns), distance, |row| {
            if self.is_alive(row) {
                visit(row);
            }
        });
    }

    /// Where an entity began the tick.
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

    /// Moves an entity without touching what lies between.
    pub fn teleport(&mut self, row: usize, to: Vec2) {
        self.set_position(row, to);
        self.set_start(row, to);
        self.cut_trail(row);
    }

    /// Where it began each of its last ticks, oldest first.
    pub(in crate::world) fn trail(&self, row: usize) -> impl DoubleEndedIterator<Item = Vec2> {
        let ring = &self.trails[cells_of(row..row + 1, self.layout.trail_ticks)];
        let Ring { next, is_full } = self.rings.get(row).copied().unwrap_or_default();
        let (newer, older) = ring.split_at(next.into());
        older[..if is_full { older.len() } else { 0 }].iter().chain(newer).copied()
    }

    /// For a type that has a trail. The point takes the place of the oldest.
    #[inline]
    pub(in crate::world) fn extend_trail(&mut self, row: usize, point: Vec2) {
        let length = self.layout.trail_ticks;
        let rows = self.rows.edit(row..row + 1);
        let ring = &mut rows.rings[row];
        rows.trails[row * length + usize::from(ring.next)] = point;
        ring.next += 1;
        if usize::from(ring.next) == length {
            *ring = Ring { next: 0, is_full: true };
        }
    }

    pub(in crate::world) fn cut_trail(&mut self, row: usize) {
        if let Some(ring) = self.edit_row(row).rings.get_mut(row) {
            *ring = Ring::default();
        }
    }

    /// Keeps the first rows from ageing in this tick.
    pub(in crate::world) fn keep_young(&mut self, rows: usize) {
        for born in &mut self.edit(0..rows).born[..rows] {
            *born += 1;
        }
    }

    /// Gives the first rows the built-in fields that they have in an earlier copy of this table.
    pub(in crate::world) fn put_back(&mut self, rows: usize, earlier: &Self) {
        self.edit(0..rows).flags[..rows].copy_from_slice(&earlier.flags[..rows]);
        for &field in Field::ALL.iter().filter(|field| !matches!(field, Field::FromX | Field::FromY)) {
            for row in 0..if self.column(field).is_some() { rows } else { 0 } {
                self.set(field, row, earlier.get(field, row));
            }
        }
        for row in 0..rows {
            self.set_start(row, earlier.position(row));
        }
    }

    #[inline]
    pub fn velocity(&self, row: usize) -> Vec2 {
        Vec2::new(self.columns[Field::Vx as usize][row], self.columns[Field::Vy as usize][row])
    }

    #[inline]
    pub fn set_velocity(&mut self, row: usize, to: Vec2) {
        // Adding zero turns a negative zero into a plain one.
        let columns = &mut self.edit_row(row).columns;
        columns[Field::Vx as usize][row] = to.x + 0.0;
        columns[Field::Vy as usize][row] = to.y + 0.0;
    }

    #[inline]
    pub fn state(&self, row: usize) -> &[Value] {
        &self.state[cells_of(row..row + 1, self.layout.state.len())]
    }

    #[inline]
    pub fn state_mut(&mut self, row: usize) -> &mut [Value] {
        &mut self.rows.edit(row..row + 1).state[cells_of(row..row + 1, self.layout.state.len())]
    }

    pub(in crate::world) fn values_per_row(&self) -> usize {
        self.layout.state.len() + self.layout.timeline.slots + self.layout.trail_ticks
    }

    #[inline]
    pub(in crate::world) fn push(&mut self, handle: Handle, born: u32) -> usize {
        let layout = &*self.layout;
        let row = self.ids.len();
        let rows = self.rows.edit(row..row + 1);
        if rows.columns.is_empty() {
            rows.columns.resize(ALWAYS, Vec::new());
            self.column_defaults.extend(&layout.defaults[..ALWAYS]);
        }
        rows.ids.push(handle);
        rows.born.push(born);
        rows.flags.push(0);
        rows.integers.push(layout.integers);
        for (column, &default) in rows.columns.iter_mut().zip(&self.column_defaults) {
            column.push(default);
        }
        rows.state.extend(layout.state.iter().map(|field| Value::of_data(&field.default)));
        rows.timelines.push();
        if layout.trail_ticks > 0 {
            rows.trails.resize(rows.trails.len() + layout.trail_ticks, Vec2::ZERO);
            rows.rings.push(Ring::default());
        }
        row
    }

    /// Says whether the entity was still alive.
    pub(in crate::world) fn kill(&mut self, row: usize) -> bool {
        let was_alive = self.is_alive(row);
        self.edit_row(row).flags[row] |= DEAD;
        self.dead += usize::from(was_alive);
        self.index.note_move(row);
        self.first_living += self.flags[self.first_living..].iter().take_while(|&flags| flags & DEAD != 0).count();
        was_alive
    }

    pub(in crate::world) fn begin_tick(&mut self) {
        self.settled = self.ids.len();
        self.unmoved = !self.ids.is_empty();
        if !self.is_unused(Field::Angle) {
            for row in 0..self.ids.len() {
                self.set(Field::FromAngle, row, self.get(Field::Angle, row));
            }
        }
    }

    /// It changes what no row reads as.
    fn note_start(&mut self) {
        let [x, y, _, _, from_x, from_y, ..] = &mut self.edit(NO_ROWS).columns[..] else { return };
        from_x.copy_from_slice(x);
        from_y.copy_from_slice(y);
        self.unmoved = false;
    }

    /// Fills in `FromX` and `FromY` for every row.
    pub(in crate::world) fn pin_starts(&mut self) {
        if self.unmoved {
            self.note_start();
        }
        self.pin_newcomers();
    }

    /// Newcomers have come from nowhere, whatever scripts did to their position.
    pub(in crate::world) fn pin_newcomers(&mut self) {
        let [x, y, _, _, from_x, from_y, ..] = &mut self.rows.edit(self.settled..usize::MAX).columns[..] else {
            return;
        };
        from_x[self.settled..].copy_from_slice(&x[self.settled..]);
        from_y[self.settled..].copy_from_slice(&y[self.settled..]);
    }

    /// Along x and along y. The caller must move every row.
    pub(in crate::world) fn axes(&mut self) -> [Axis<'_>; 2] {
        self.index.note_all_moved();
        let settled = self.settled;
        let unmoved = std::mem::take(&mut self.unmoved);
        let [x, y, vx, vy, from_x, from_y, ..] = &mut self.edit(ALL_ROWS).columns[..] else {
            unreachable!("the table has rows")
        };
        [[x, vx, from_x], [y, vy, from_y]].map(|[positions, velocities, starts]| {
            // The old positions become the starting points as they stand, which saves copying them.
            if unmoved {
                std::mem::swap(positions, starts);
                positions[settled..].copy_from_slice(&starts[settled..]);
            }
            Axis {
                positions: &mut positions[..settled],
                velocities: &velocities[..settled],
                starts: unmoved.then_some(&starts[..settled]),
            }
        })
    }

    /// Closes the gaps that removed entities left, keeping the order. Says how many there were.
    pub(in crate::world) fn compact(&mut self, freed: &mut impl FnMut(Slot)) -> usize {
        if self.dead == 0 {
            return 0;
        }
        let mut kept: Vec<Range<usize>> = Vec::with_capacity(self.dead + 1);
        let mut next = 0;
        for _ in 0..self.dead {
            let gone = next + self.flags[next..].iter().position(|flags| flags & DEAD != 0).expect("it was counted");
            for (field, _) in self.state(gone).iter().enumerate().filter(|(_, value)| **value == Value::BOXED) {
                freed(Slot { owner: self.ids[gone], field });
            }
            if next < gone {
                kept.push(next..gone);
            }
            next = gone + 1;
        }
        kept.push(next..self.ids.len());
        self.settled -= self.flags[..self.settled].iter().filter(|&flags| flags & DEAD != 0).count();
        let rows = self.rows.edit(ALL_ROWS);
        keep(&mut rows.ids, &kept, 1);
        keep(&mut rows.born, &kept, 1);
        keep(&mut rows.flags, &kept, 1);
        keep(&mut rows.integers, &kept, 1);
        keep(&mut rows.state, &kept, self.layout.state.len());
        rows.timelines.keep(&kept);
        keep(&mut rows.trails, &kept, self.layout.trail_ticks);
        keep(&mut rows.rings, &kept, self.layout.trail_ticks.min(1));
        for column in &mut rows.columns {
            keep(column, &kept, 1);
        }
        self.first_living = 0;
        self.index.forget();
        std::mem::take(&mut self.dead)
    }

    pub fn bytes(&self) -> usize {
        let row = 17 + 8 * self.columns.len() + 16 * self.layout.state.len();
        let own = size_of::<Self>() + 40 * self.columns.len();
        own + self.timelines.bytes() + size_of_val(&self.trails[..]) + row * self.ids.len()
    }
}

/// A table that has never had a row has no columns.
#[inline]
fn positions(columns: &[Vec<f64>]) -> Columns<'_> {
    match columns {
        [x, y, ..] => [x, y],
        _ => [&[], &[]],
    }
}

/// Where some rows are in a list that holds `stride` values for each.
fn cells_of(rows: Range<usize>, stride: usize) -> Range<usize> {
    rows.start * stride..rows.end * stride
}

/// Drops all but some runs of rows.
pub(in crate::world) fn keep<T: Copy>(values: &mut Vec<T>, runs: &[Range<usize>], stride: usize) {
    let mut end = 0;
    for run in runs.iter().map(|run| cells_of(run.clone(), stride)).filter(|run| !run.is_empty()) {
        if run.start != end {
            values.copy_within(run.clone(), end);
        }
        end += run.len();
    }
    values.truncate(end);
}
