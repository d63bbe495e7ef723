//! The world's random numbers.

use crate::content::Span;
use crate::values::Scalar;

/// Only a few draws are pinned, so that a script that draws until it likes the result still ends.
const PINNED_DRAWS: u8 = 16;
const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64: one word of state, so it snapshots for nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Random {
    pub(in crate::world) state: u64,
    pinned: Pinned,
}

/// The first draws of a generator that `check` has made to try the unlikely.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Pinned {
    draws_left: u8,
    /// A bit for each draw: 1 for the highest value, 0 for `low`.
    highs: u32,
    low: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { state: seed, pinned: Pinned::default() }
    }

    /// The first draws are extremes, low or high by the bits of `highs`.
    pub fn extreme(seed: u64, highs: u32) -> Self {
        Self { state: seed, pinned: Pinned { draws_left: PINNED_DRAWS, highs, low: 0 } }
    }

    /// The first draws all fall in the middle of one of so many equal parts of their range.
    pub fn in_part(part: u32, of: u32) -> Self {
        let low = ((f64::from(part) + 0.5) / f64::from(of) * u64::MAX as f64) as u64;
        Self { state: part.into(), pinned: Pinned { draws_left: PINNED_DRAWS, highs: 0, low } }
    }

    pub fn is_pinned(self) -> bool {
        self.pinned.draws_left > 0
    }

    /// The generator as it will be after so many draws, unless it is pinned.
    #[inline]
    pub fn after(self, draws: u64) -> Self {
        Self { state: self.state.wrapping_add(draws.wrapping_mul(STEP)), ..self }
    }

    #[inline]
    pub fn next(&mut self) -> u64 {
        if self.pinned.draws_left > 0 {
            let is_high = self.pinned.highs & 1 == 1;
            self.pinned.draws_left -= 1;
            self.pinned.highs >>= 1;
            return if is_high { u64::MAX } else { self.pinned.low };
        }
        self.state = self.state.wrapping_add(STEP);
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

    pub fn within(&mut self, span: Span) -> Scalar<'static> {
        if span.is_whole {
            return Scalar::Int(self.between(span.low as i64, span.high as i64));
        }
        Scalar::Float(span.low + (span.high - span.low) * self.unit())
    }

    pub fn index(&mut self, count: usize) -> usize {
        self.between(0, count as i64 - 1) as usize
    }
}
