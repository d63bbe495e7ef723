//! Reading and writing many rows at once, as translated callbacks and volleys do.

use super::{DEAD, Table, stretch};
use crate::content::{Field, FieldValue};
use crate::world::Value;
use std::ops::Range;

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
        (&mut self.edit(rows.clone()).state[stretch(rows, stride)], stride)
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

    /// A field's values and the [`integer_marks`](Self::integer_marks), for a caller that writes them itself, and
    /// kills nobody. `None` if there is no such stretch of a column, or if a write to the field must do more.
    #[inline]
    pub fn rows_to_write(&mut self, field: Field, rows: Range<usize>) -> Option<(&mut [f64], &mut [u32])> {
        if field.stretches() || field.is_view_of_velocity() || field.is_part_of_the_look() || rows.end > self.settled {
            return None;
        }
        if matches!(field, Field::X | Field::Y) {
            if self.unmoved {
                self.note_start();
            }
            self.index.note_moves(rows.clone());
        }
        let edited = self.rows.edit(rows.clone());
        let column = edited.columns.get_mut(usize::from(self.slots[field as usize]))?;
        Some((&mut column[rows.clone()], &mut edited.integers[rows]))
    }
}
