//! Throws out most of a large crowd before the broad phase sees it. A bitmap marks where the few
//! targets are, so a bullet that is nowhere near one costs a single look-up.

use super::{Aabb, Proxy};
use crate::cpu::{self, vectorised};
use std::ops::Range;

const LONGEST_SIDE: usize = 2048;
const WORDS: usize = LONGEST_SIDE * LONGEST_SIDE / 32;
const CHUNK: usize = 64;
/// Of a usual target. Finer cells let fewer bullets through, and take longer to mark.
const CELLS_ACROSS: f64 = 9.0;

/// Where a crowd is, and for a swept test where it came from.
#[derive(Clone, Copy)]
pub struct Positions<'a> {
    pub now: [&'a [f64]; 2],
    pub before: Option<[&'a [f64]; 2]>,
}

impl<'a> Positions<'a> {
    fn len(&self) -> usize {
        self.now[0].len()
    }

    fn slice(self, rows: Range<usize>) -> Self {
        let cut = |columns: [&'a [f64]; 2]| columns.map(|column| &column[rows.clone()]);
        Self { now: cut(self.now), before: self.before.map(cut) }
    }
}

/// The cells that a box covers along one side of the bitmap. They may wrap around.
struct CellRun {
    first: usize,
    count: usize,
}

#[derive(Default)]
pub struct Prefilter {
    /// A square that wraps around, so it serves a world of any size.
    bits: Vec<u32>,
    side: usize,
    /// The rows that are kept from the second half of the crowd.
    second_half: Vec<u32>,
}

/// The nearest whole number, in the low bits. Unlike a cast, this is one vector instruction.
#[inline(always)]
fn cell(at: f64, scale: f64) -> u64 {
    (at * scale + (3u64 << 51) as f64).to_bits()
}

impl Prefilter {
    /// Lists the members that may touch one of `targets`, if none extends further than `reach` from its position.
    pub fn sift(&mut self, targets: &[Proxy], crowd: Positions, reach: f64, kept: &mut Vec<u32>) {
        kept.clear();
        let step = usual_step(crowd);
        let margin = reach + step / 2.0 + 1e-3;
        let sizes = targets.iter().map(Proxy::bounds).map(|area| (area.size().x * area.size().y).sqrt());
        let mean_size = sizes.sum::<f64>() / targets.len() as f64;
        let scale = CELLS_ACROSS / (mean_size + 2.0 * margin).max(CELLS_ACROSS);
        // Each target marks about a hundred cells, and the map should stay nearly empty.
        self.side = (targets.len() * 4000).isqrt().next_power_of_two().clamp(64, LONGEST_SIDE);
        self.bits.resize(WORDS, 0);
        self.bits[..self.side * self.side / 32].fill(0);
        for target in targets {
            self.mark(target.bounds().grown(margin), scale);
        }

        let bits = self.bits.first_chunk().expect("the bitmap was resized to this length");
        let side = self.side as u32;
        let count = crowd.len();
        let halves = [(0..count / 2, &mut *kept), (count / 2..count, &mut self.second_half)];
        cpu::both(count, halves, |(rows, kept)| {
            look_up(bits, side, crowd.slice(rows.clone()), rows.start, scale, step, kept)
        });
        kept.append(&mut self.second_half);
    }

    fn mark(&mut self, area: Aabb, scale: f64) {
        let side = self.side;
        let cells_between = |low: f64, high: f64| {
            let first = cell(low, scale);
            let further =
                if (high - low) * scale < side as f64 { cell(high, scale).wrapping_sub(first) } else { u64::MAX };
            CellRun { first: first as usize & (side - 1), count: further.min(side as u64 - 1) as usize + 1 }
        };
        let mut columns = cells_between(area.min.x, area.max.x);
        let rows = cells_between(area.min.y, area.max.y);
        while columns.count > 0 {
            let in_this_word = columns.count.min(32 - columns.first % 32);
            let marks = (u32::MAX >> (32 - in_this_word)) << (columns.first % 32);
            for row in rows.first..rows.first + rows.count {
                self.bits[((row & (side - 1)) * side + columns.first) / 32] |= marks;
            }
            columns.first = (columns.first + in_this_word) & (side - 1);
            columns.count -= in_this_word;
        }
    }
}

/// A distance that nearly all of the crowd stays within in one step. Faster members are kept without a look-up.
fn usual_step(crowd: Positions) -> f64 {
    let Some(before) = crowd.before else { return 0.0 };
    let count = crowd.len();
    let mut steps: [f64; 32] = std::array::from_fn(|i| {
        let row = i * count / 32;
        (crowd.now[0][row] - before[0][row]).abs().max((crowd.now[1][row] - before[1][row]).abs())
    });
    *steps.select_nth_unstable_by(29, f64::total_cmp).1 * 1.25
}

vectorised! {
    targets("x86_64+avx512f+avx512vl+bmi1+bmi2", "x86_64+avx2+bmi1+bmi2");
    /// Keeps the members that are on a marked cell or moved further than `step`, numbered from `first_row`.
    fn look_up(
        bits: &[u32; WORDS],
        side: u32,
        crowd: Positions,
        first_row: usize,
        scale: f64,
        step: f64,
        kept: &mut Vec<u32>,
    ) {
        let shift = side.ilog2();
        let wrapped = |at: f64| cell(at, scale) as u32 & (side - 1);
        let place = |x: f64, y: f64| wrapped(y) << shift | wrapped(x);
        let mut places = [0u32; CHUNK];
        let mut fast = [0u32; CHUNK];
        for (chunk, (xs, ys)) in crowd.now[0].chunks(CHUNK).zip(crowd.now[1].chunks(CHUNK)).enumerate() {
            let first = chunk * CHUNK;
            match crowd.before {
                None => {
                    for (out, (&x, &y)) in places.iter_mut().zip(xs.iter().zip(ys)) {
                        *out = place(x, y);
                    }
                }
                Some([old_xs, old_ys]) => {
                    let moves = xs.iter().zip(ys).zip(old_xs[first..].iter().zip(&old_ys[first..]));
                    for ((out, fast), ((&x, &y), (&old_x, &old_y))) in places.iter_mut().zip(&mut fast).zip(moves) {
                        *out = place((x + old_x) * 0.5, (y + old_y) * 0.5);
                        *fast = u32::from(((x - old_x).abs() > step) | ((y - old_y).abs() > step));
                    }
                }
            }
            let bit = |i: usize| (bits[places[i] as usize / 32 % WORDS] >> (places[i] % 32)) & 1 | fast[i];
            let half = |from: usize| (0..32).fold(0, |near, i| near | bit(from + i) << i);
            let mut near = u64::from(half(0)) | u64::from(half(32)) << 32;
            near &= u64::MAX >> (CHUNK - xs.len());
            while near != 0 {
                kept.push((first_row + first + near.trailing_zeros() as usize) as u32);
                near &= near - 1;
            }
        }
    }
}
