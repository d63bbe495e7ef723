//! One value for each of 64 rows.

use super::atom::{Atom, LARGEST_INTEGER};

pub const LANES: usize = 64;

/// A bit for each lane.
pub type Mask = u64;

pub const EVERY_LANE: Mask = Mask::MAX;

// What is not a number lies in its lane as a *word*: this mark, a tag, and up to 57 bits. Every word is an ordinary
// double, so two are equal just when they are equal as numbers, and arithmetic on one by mistake is no slower.
const WORD_MARK: u64 = 1 << 62;
const TAG_SHIFT: u32 = 57;
const NIL: u64 = 0;
const BOOL: u64 = 1;
const OBJECT: u64 = 2;
const TEXT: u64 = 3;
const TABLE: u64 = 4;
const FUNCTION: u64 = 5;

#[derive(Clone)]
#[repr(C, align(32))]
pub struct Register {
    pub lanes: [f64; LANES],
    /// The lanes that Lua would hold as integers. None of them is a negative zero.
    pub integers: Mask,
    /// The lanes that are not numbers.
    pub words: Mask,
    /// The lanes that are neither nil nor false. A condition has only this.
    pub truthy: Mask,
    /// The lanes for which Lua would have raised an error, or whose result is not known. They hold anything.
    pub failed: Mask,
}

/// The numbers of the lanes in a mask, rising.
#[inline(always)]
pub fn lanes_in(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = mask.trailing_zeros() as usize;
        mask &= mask.wrapping_sub(1);
        (lane < LANES).then_some(lane)
    })
}

/// The first so many lanes.
#[inline(always)]
pub fn first_lanes(count: usize) -> Mask {
    if count < LANES { (1 << count) - 1 } else { EVERY_LANE }
}

#[inline(always)]
pub fn has(mask: Mask, lane: usize) -> bool {
    mask & (1 << lane) != 0
}

/// The lanes that pass a test. Written so, it becomes vector instructions.
#[inline(always)]
pub fn mask_where(test: impl Fn(usize) -> bool) -> Mask {
    let mut mask = 0;
    for lane in 0..LANES {
        mask |= Mask::from(test(lane)) << lane;
    }
    mask
}

/// What stands in an atom's lane.
#[inline(always)]
pub fn lane_for(atom: Atom) -> f64 {
    let (tag, bits) = match atom {
        Atom::Int(number) => return number as f64,
        Atom::Float(bits) => return f64::from_bits(bits),
        Atom::Nil => (NIL, 0),
        Atom::Bool(flag) => (BOOL, flag.into()),
        Atom::Object(bits) => (OBJECT, bits),
        Atom::Text(number) => (TEXT, number.into()),
        Atom::Table(number) => (TABLE, number.into()),
        Atom::Function(number) => (FUNCTION, number.into()),
    };
    f64::from_bits(WORD_MARK | tag << TAG_SHIFT | bits)
}

impl Register {
    pub const ZERO: Self = Self { lanes: [0.0; LANES], integers: 0, words: 0, truthy: EVERY_LANE, failed: 0 };

    pub fn filled_with(atom: Atom) -> Self {
        let mut register = Self::ZERO;
        register.put(0, Some(atom));
        register.spread_first_lane();
        register
    }

    /// Makes every lane a float, without a change to what it holds.
    #[inline(always)]
    pub fn clear_masks(&mut self) {
        self.integers = 0;
        self.words = 0;
        self.truthy = EVERY_LANE;
        self.failed = 0;
    }

    #[inline(always)]
    pub fn atom(&self, lane: usize) -> Atom {
        let number = self.lanes[lane];
        if has(self.integers, lane) {
            return Atom::Int(number as i64);
        }
        if !has(self.words, lane) {
            return Atom::float(number);
        }
        let bits = number.to_bits() & ((1 << TAG_SHIFT) - 1);
        match (number.to_bits() & !WORD_MARK) >> TAG_SHIFT {
            NIL => Atom::Nil,
            BOOL => Atom::Bool(bits != 0),
            OBJECT => Atom::Object(bits),
            TEXT => Atom::Text(bits as u32),
            TABLE => Atom::Table(bits as u32),
            _ => Atom::Function(bits as u32),
        }
    }

    /// Fills a lane that counts as a float so far. With `None` it fails.
    #[inline(always)]
    pub fn put(&mut self, lane: usize, atom: Option<Atom>) {
        let bit = 1 << lane;
        let Some(atom) = atom else {
            self.failed |= bit;
            return;
        };
        self.lanes[lane] = lane_for(atom);
        match atom {
            Atom::Float(_) => {}
            Atom::Int(_) => self.integers |= bit,
            _ => self.words |= bit,
        }
        if !atom.is_truthy() {
            self.truthy &= !bit;
        }
    }

    /// Gives the `wanted` lanes what `atom_for` says. The others hold anything.
    #[inline(always)]
    pub fn fill(&mut self, wanted: Mask, mut atom_for: impl FnMut(usize) -> Option<Atom>) {
        self.clear_masks();
        for lane in lanes_in(wanted) {
            self.put(lane, atom_for(lane));
        }
    }

    pub fn spread_first_lane(&mut self) {
        self.lanes = [self.lanes[0]; LANES];
        for mask in [&mut self.integers, &mut self.words, &mut self.truthy, &mut self.failed] {
            *mask = if has(*mask, 0) { EVERY_LANE } else { 0 };
        }
    }

    /// Makes integers of some lanes, which hold whole numbers. One that has grown too large, or is NaN, fails.
    #[inline(always)]
    pub fn mark_as_integers(&mut self, lanes: Mask) {
        self.integers = lanes;
        if lanes == 0 {
            return;
        }
        let is_usual = |number: f64| (number.abs() <= LARGEST_INTEGER) & (number.to_bits() != (-0.0f64).to_bits());
        for lane in lanes_in(lanes & !mask_where(|lane| is_usual(self.lanes[lane]))) {
            self.failed |= Mask::from(self.lanes[lane] != 0.0) << lane;
            self.lanes[lane] = 0.0;
        }
    }

    /// The same for those of some lanes that are whole.
    #[inline(always)]
    pub fn mark_as_integers_if_whole(&mut self, lanes: Mask) {
        if lanes != 0 {
            self.mark_as_integers(lanes & mask_where(|lane| self.lanes[lane].floor() == self.lanes[lane]));
        }
    }

    /// Takes each lane from `yes` if it is in `mask`, and else from `no`.
    #[inline(always)]
    pub fn choose(&mut self, mask: Mask, yes: &Self, no: &Self) {
        for lane in 0..LANES {
            self.lanes[lane] = std::hint::select_unpredictable(has(mask, lane), yes.lanes[lane], no.lanes[lane]);
        }
        let chosen = |yes: Mask, no: Mask| yes & mask | no & !mask;
        self.integers = chosen(yes.integers, no.integers);
        self.words = chosen(yes.words, no.words);
        self.truthy = chosen(yes.truthy, no.truthy);
    }
}
