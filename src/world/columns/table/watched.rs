//! Notes which rows of a table are written. The only way to change the rows leads through here, so no writer can forget.

use std::ops::{Deref, Range};

pub struct Watched<T> {
    contents: T,
    /// From the first row that was written to the last.
    first: usize,
    end: usize,
}

impl<T> Watched<T> {
    pub fn new(contents: T) -> Self {
        Self { contents, first: usize::MAX, end: 0 }
    }

    /// For changing these rows, and no other.
    #[inline(always)]
    pub fn edit(&mut self, rows: Range<usize>) -> &mut T {
        self.first = self.first.min(rows.start);
        self.end = self.end.max(rows.end);
        &mut self.contents
    }

    pub fn forget_writes(&mut self) {
        self.first = usize::MAX;
        self.end = 0;
    }

    /// Whether one of these rows may have been written since [`forget_writes`](Self::forget_writes).
    pub fn may_have_written(&self, rows: Range<usize>) -> bool {
        self.first.max(rows.start) < self.end.min(rows.end)
    }
}

impl<T> Deref for Watched<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.contents
    }
}
