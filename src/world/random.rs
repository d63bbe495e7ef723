/// SplitMix64: one word of state, so it snapshots for nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Random {
    pub(super) state: u64,
    /// How many more draws are pinned to one end of their range, and a bit for each that says which.
    pinned: (u8, u32),
    /// What a draw that is pinned low gives.
    low: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { state: seed, ..Self::default() }
    }

    /// The first draws are extremes, low or high by the bits of `ends`. Only a few, so that a script
    /// that draws until it likes the result still ends.
    pub fn extreme(seed: u64, ends: u32) -> Self {
        Self { state: seed, pinned: (16, ends), low: 0 }
    }

    /// The first draws all fall in the middle of one of so many equal parts of their range.
    pub fn in_part(part: u32, of: u32) -> Self {
        let low = ((f64::from(part) + 0.5) / f64::from(of) * u64::MAX as f64) as u64;
        Self { low, ..Self::extreme(part.into(), 0) }
    }

    pub fn next(&mut self) -> u64 {
        if let (left @ 1.., ends) = self.pinned {
            self.pinned = (left - 1, ends >> 1);
            return if ends & 1 == 1 { u64::MAX } else { self.low };
        }
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// From 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Both ends included.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        let count = u128::from(high.abs_diff(low)) + 1;
        low.wrapping_add(((u128::from(self.next()) * count) >> 64) as i64)
    }

    pub fn index(&mut self, count: usize) -> usize {
        self.between(0, count as i64 - 1) as usize
    }
}
