//! Reading and writing many rows at once, as translated callbacks and volleys do.

use super::{DEAD, Table, cells_of};
use crate::content::{Field, FieldValue, WriteEffect};
use crate::world::Value;
use std::ops::Range;

/// The rows of a block. A mask has a bit for each, from the lowest.
const LANES: usize = u64::BITS as usize;

/// Values of one field for some of 64 neighbouring rows. None may kill its entity.
pub struct BlockWrite<'a> {
    pub field: Field,
    pub first_row: usize,
    /// The rows to write.
    pub lanes: u64,
    pub values: &'a [f64; LANES],
    /// The values that are integers.
    pub integers: u64,
}

impl BlockWrite<'_> {
    /// Each row that is written, with its value.
    pub fn by_row(&self) -> impl Iterator<Item = (usize, FieldValue)> {
        let mut left = self.lanes;
        std::iter::from_fn(move || {
            let lane = left.trailing_zeros() as usize;
            let stored = *self.values.get(lane)?;
            left &= left - 1;
            let is_integer = self.integers >> lane & 1 != 0;
            Some((self.first_row + lane, FieldValue { field: self.field, stored, is_integer }))
        })
    }
}

impl Table {
    /// A bit for each of up to 64 rows, from the lowest.
    pub fn living_among(&self, rows: Range<usize>) -> u64 {
        if self.dead == 0 {
            return u64::MAX.unbounded_shr(u64::BITS - rows.len() as u32);
        }
        self.flags[rows].iter().rev().fold(0, |living, flags| living << 1 | u64::from(flags & DEAD == 0))
    }

    /// For each row, the [bits](Field::integer_bit) of the fields that were last written as integers.
    #[inline]
    pub fn integer_marks(&self) -> &[u32] {
        &self.integers
    }

    /// The state fields of some rows, row after row, and how many each has.
    #[inline]
    pub fn state_of_rows(&mut self, rows: Range<usize>) -> (&mut [Value], usize) {
        let stride = self.layout.state.len();
        (&mut self.edit(rows.clone()).state[cells_of(rows, stride)], stride)
    }

    /// Writes one value to all of some rows, if [`rows_to_write`](Self::rows_to_write) allows. Says whether it did.
    pub fn write_to_all(&mut self, rows: Range<usize>, value: FieldValue) -> bool {
        let Some((column, marks)) = self.rows_to_write(value.field, rows) else { return false };
        column.fill(value.stored);
        let bit = value.field.integer_bit();
        for marks in marks {
            *marks = if value.is_integer { *marks | bit } else { *marks & !bit };
        }
        true
    }

    /// The same for a block.
    #[inline(always)]
    pub fn write_block(&mut self, block: &BlockWrite) -> bool {
        let Some((column, marks)) = self.rows_to_write(block.field, block.first_row..block.first_row + LANES) else {
            return false;
        };
        // Lengths that are known here make vector instructions of the two loops.
        let (column, marks) = (&mut column[..LANES], &mut marks[..LANES]);
        for (lane, stored) in column.iter_mut().enumerate() {
            *stored = std::hint::select_unpredictable(block.lanes & (1 << lane) != 0, block.values[lane], *stored);
        }
        let bit = block.field.integer_bit();
        let [integers, floats] = [block.lanes & block.integers, block.lanes & !block.integers];
        for (half, marks) in marks.chunks_exact_mut(LANES / 2).enumerate() {
            let [integers, floats] = [integers, floats].map(|mask| (mask >> (half * LANES / 2)) as u32);
            for (lane, marks) in marks.iter_mut().enumerate() {
                let bit_if = |mask: u32| if mask & (1 << lane) == 0 { 0 } else { bit };
                *marks = (*marks | bit_if(integers)) & !bit_if(floats);
            }
        }
        true
    }

    /// A field's values and the [`integer_marks`](Self::integer_marks), for a write that kills nobody.
    /// `None` if the column does not have these rows, or if the field's effect needs each row to be written by itself.
    #[inline]
    fn rows_to_write(&mut self, field: Field, rows: Range<usize>) -> Option<(&mut [f64], &mut [u32])> {
        if rows.end > self.settled {
            return None;
        }
        match field.effect() {
            WriteEffect::None | WriteEffect::Velocity | WriteEffect::Health => {}
            WriteEffect::Position => {
                if self.unmoved {
                    self.note_start();
                }
                self.index.note_moves(rows.clone());
            }
            WriteEffect::Polar | WriteEffect::Scaling | WriteEffect::Sprite | WriteEffect::Pose => return None,
        }
        let edited = self.rows.edit(rows.clone());
        let column = edited.columns.get_mut(usize::from(self.slots[field as usize]))?;
        Some((&mut column[rows.clone()], &mut edited.integers[rows]))
    }
}
