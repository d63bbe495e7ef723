//! Tests eight corners of the grid against one area, with vector instructions or without.

use wide::i16x8;

pub const LANES: usize = 8;

/// An area in which corners are looked for. Coordinates wrap around.
pub trait SearchArea {
    /// From `low` to `low + size`, both included. An area as large as all coordinates holds every corner.
    fn new(low: [i16; 2], size: [u64; 2]) -> Self;

    /// A bit for each of the eight corners from `first` on that is inside.
    fn holds(&self, corners: [&[i16]; 2], first: usize) -> u32;
}

/// Shifted so that one signed comparison for each axis tests both of its ends.
pub struct VectorArea {
    shifts: [i16x8; 2],
    limits: [i16x8; 2],
}

impl SearchArea for VectorArea {
    #[inline(always)]
    fn new(low: [i16; 2], size: [u64; 2]) -> Self {
        let shift = |axis: usize| i16x8::splat(low[axis].wrapping_add(i16::MIN));
        let limit = |axis: usize| i16x8::splat((size[axis].min(u16::MAX.into()) as i16).wrapping_add(i16::MIN));
        Self { shifts: [shift(0), shift(1)], limits: [limit(0), limit(1)] }
    }

    #[inline(always)]
    fn holds(&self, corners: [&[i16]; 2], first: usize) -> u32 {
        let load =
            |axis: usize| i16x8::from_array(corners[axis][first..first + LANES].try_into().expect("eight lanes"));
        let outside = |axis: usize| (load(axis) - self.shifts[axis]).simd_gt(self.limits[axis]);
        (outside(0) | outside(1)).to_bitmask() ^ 0xff
    }
}

/// The same test, one corner at a time.
pub struct ScalarArea {
    low: [i16; 2],
    size: [u64; 2],
}

impl SearchArea for ScalarArea {
    fn new(low: [i16; 2], size: [u64; 2]) -> Self {
        Self { low, size }
    }

    fn holds(&self, corners: [&[i16]; 2], first: usize) -> u32 {
        let mut inside = 0;
        for lane in 0..LANES {
            let offset = |axis: usize| corners[axis][first + lane].wrapping_sub(self.low[axis]) as u16;
            if (0..2).all(|axis| u64::from(offset(axis)) <= self.size[axis]) {
                inside |= 1 << lane;
            }
        }
        inside
    }
}
