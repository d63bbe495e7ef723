//! Finds room in the atlas.

use super::region::Region;

/// Puts regions side by side in rows, a pixel apart.
pub struct RowPacker {
    width: usize,
    /// Where the next region goes, if it fits in this row.
    x: usize,
    y: usize,
    bottom: usize,
}

impl RowPacker {
    /// The rows above `top` are left alone.
    pub fn new(width: usize, top: usize) -> Self {
        Self { width, x: 0, y: top, bottom: top }
    }

    /// The height that the regions placed so far need.
    pub fn height(&self) -> usize {
        self.bottom
    }

    pub fn place(&mut self, width: usize, height: usize) -> Region {
        if self.x + width > self.width {
            self.x = 0;
            self.y = self.bottom;
        }
        let region = Region::new(self.x, self.y, width, height);
        self.x += width + 1;
        self.bottom = self.bottom.max(self.y + height + 1);
        region
    }
}
