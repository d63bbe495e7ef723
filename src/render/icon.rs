//! A picture of any size as a square icon.

use crate::formats::image::Picture;
use crate::values::Color;
use std::ops::Range;

impl Picture {
    /// In the middle of a clear square. It is enlarged by a whole number, so that pixel art stays even.
    pub fn as_icon(&self, side: usize) -> Self {
        let longer = self.width.max(self.height);
        let fitted = if longer <= side { self.enlarged(side / longer) } else { self.shrunk(side, longer) };
        let (left, top) = ((side - fitted.width) / 2, (side - fitted.height) / 2);
        let mut icon = Self::filled(side, side, [0; 4]);
        for y in 0..fitted.height {
            for x in 0..fitted.width {
                *icon.at_mut(left + x, top + y) = fitted.at(x, y);
            }
        }
        icon
    }

    /// No larger than this either way.
    pub fn within(self, side: usize) -> Self {
        let longer = self.width.max(self.height);
        if longer <= side { self } else { self.shrunk(side, longer) }
    }

    /// With `to` pixels for each `from`.
    fn shrunk(&self, to: usize, from: usize) -> Self {
        let width = (self.width * to / from).max(1);
        let height = (self.height * to / from).max(1);
        let covered = |at: usize, old: usize, new: usize| at * old / new..(at + 1) * old / new;
        Self::from_fn(width, height, |x, y| {
            self.average(covered(x, self.width, width), covered(y, self.height, height))
        })
    }

    /// A pixel counts as far as it is opaque, so that clear ones leave no dark edge.
    fn average(&self, columns: Range<usize>, rows: Range<usize>) -> Color {
        let count = (columns.len() * rows.len()) as u64;
        let mut sums = [0; 3];
        let mut opacity = 0;
        for y in rows {
            for x in columns.clone() {
                let pixel = self.at(x, y).map(u64::from);
                for (sum, channel) in sums.iter_mut().zip(pixel) {
                    *sum += channel * pixel[3];
                }
                opacity += pixel[3];
            }
        }
        let [red, green, blue] = sums.map(|sum| (sum / opacity.max(1)) as u8);
        [red, green, blue, (opacity / count) as u8]
    }
}
