//! Places in the atlas. The built-in fonts and a white block have the same ones in every atlas.

use crate::formats::image::Picture;
use crate::values::Color;

/// The fonts take the top left of every atlas.
pub const SHEET_WIDTH: usize = 1000;
pub const SHEET_HEIGHT: usize = 26;

/// A rectangle of the atlas. The GPU reads it as four numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Region {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
}

impl Region {
    pub const fn new(x: usize, y: usize, width: usize, height: usize) -> Self {
        Self { x: x as u16, y: y as u16, width: width as u16, height: height as u16 }
    }

    /// The texel that lies these shares of the way across and down the region.
    #[inline]
    pub(super) fn sample(self, atlas: &Picture, [across, down]: [f64; 2]) -> Color {
        let x = f64::from(self.x) + across * f64::from(self.width);
        let y = f64::from(self.y) + down * f64::from(self.height);
        atlas.at(x as u32 as usize, y as u32 as usize)
    }
}

pub(super) const WHITE_BLOCK: Region = Region::new(SHEET_WIDTH + 1, 0, 3, 3);
/// The middle of the white block, so that a sample that strays is white too.
pub const WHITE: Region = Region::new(SHEET_WIDTH + 2, 1, 1, 1);
