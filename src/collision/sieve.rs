//! Throws out most of a large crowd before the broad phase sees it. A bitmap marks where the few
//! targets are, so a bullet that is nowhere near one costs a single look-up.

use super::{Aabb, Proxy};
use multiversion::multiversion;

const LONGEST_SIDE: usize = 2048;
const WORDS: usize = LONGEST_SIDE * LONGEST_SIDE / 32;
const CHUNK: usize = 64;

/// Where a crowd is, and for a swept test where it came from.
#[derive(Clone, Copy)]
pub struct Positions<'a> {
    pub now: [&'a [f64]; 2],
    pub before: Option<[&'a [f64]; 2]>,
}

#[derive(Default)]
pub struct Sieve {
    /// A square that wraps around, so it serves a world of any size.
    bits: Vec<u32>,
    side: usize,
    /// What is kept of the second half.
    second: Vec<u32>,
}

/// The nearest whole number, in the low bits. Unlike a cast, this is one vector instruction.
#[inline(always)]
fn cell(at: f64, scale: f64) -> u64 {
    (at * scale + (3u64 << 51) as f64).to_bits()
}

impl Sieve {
    /// Lists the members that may touch one of `targets`, if none extends further than `reach` from its position.
    pub fn sift<'a>(&mut self, targets: &[Proxy], crowd: Positions<'a>, reach: f64, kept: &mut Vec<u32>) {
        kept.clear();
        let step = usual_step(crowd);
        let margin = reach + step / 2.0 + 1e-3;
        let mean = targets.iter().map(Proxy::bounds).map(|area| (area.size().x * area.size().y).sqrt()).sum::<f64>()
            / targets.len() as f64;
        let scale = 6.0 / (mean + 2.0 * margin).max(6.0);
        // Each target marks about fifty cells, and the map should stay nearly empty.
        self.side = (targets.len() * 1000).isqrt().next_power_of_two().clamp(64, LONGEST_SIDE);
        self.bits.resize(WORDS, 0);
        self.bits[..self.side * self.side / 32].fill(0);
        targets.iter().for_each(|target| self.mark(target.bounds().grown(margin), scale));
        let (bits, count) = (self.bits.first_chunk().expect("it has that length"), crowd.now[0].len());

        crate::cpu::both(count, [(0..count / 2, &mut *kept), (count / 2..count, &mut self.second)], |(rows, kept)| {
            let half = |columns: [&'a [f64]; 2]| columns.map(|column| &column[rows.clone()]);
            look_up(
                bits,
                self.side as u32,
                (rows.start, Positions { now: half(crowd.now), before: crowd.before.map(half) }),
                scale,
                step,
                kept,
            );
        });
        kept.append(&mut self.second);
    }

    fn mark(&mut self, area: Aabb, scale: f64) {
        let side = self.side;
        let span = |low: f64, high: f64| {
            let first = cell(low, scale);
            let count =
                if (high - low) * scale < side as f64 { cell(high, scale).wrapping_sub(first) } else { u64::MAX };
            (first as usize & (side - 1), count.min(side as u64 - 1) as usize + 1)
        };
        let ((mut column, mut columns), (top, rows)) = (span(area.min.x, area.max.x), span(area.min.y, area.max.y));
        while columns > 0 {
            let count = columns.min(32 - column % 32);
            let run = (u32::MAX >> (32 - count)) << (column % 32);
            (top..top + rows).for_each(|row| self.bits[((row & (side - 1)) * side + column) / 32] |= run);
            (column, columns) = ((column + count) & (side - 1), columns - count);
        }
    }
}

/// A distance that nearly all of the crowd stays within in one step. The rest are kept unseen.
fn usual_step(crowd: Positions) -> f64 {
    let Some(before) = crowd.before else { return 0.0 };
    let count = crowd.now[0].len();
    let mut steps: [f64; 32] = std::array::from_fn(|i| {
        let row = i * count / 32;
        (crowd.now[0][row] - before[0][row]).abs().max((crowd.now[1][row] - before[1][row]).abs())
    });
    *steps.select_nth_unstable_by(29, f64::total_cmp).1 * 1.25
}

#[multiversion(targets("x86_64+avx512f+avx512vl+bmi1+bmi2", "x86_64+avx2+bmi1+bmi2"))]
fn look_up(
    bits: &[u32; WORDS],
    side: u32,
    (offset, crowd): (usize, Positions),
    scale: f64,
    step: f64,
    kept: &mut Vec<u32>,
) {
    let shift = side.ilog2();
    let place = |x: f64, y: f64| (cell(y, scale) as u32 & (side - 1)) << shift | cell(x, scale) as u32 & (side - 1);
    let (mut places, mut fast) = ([0u32; CHUNK], [0u32; CHUNK]);
    for (chunk, (xs, ys)) in crowd.now[0].chunks(CHUNK).zip(crowd.now[1].chunks(CHUNK)).enumerate() {
        let first = chunk * CHUNK;
        match crowd.before {
            None => places.iter_mut().zip(xs.iter().zip(ys)).for_each(|(out, (&x, &y))| *out = place(x, y)),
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
            kept.push((offset + first + near.trailing_zeros() as usize) as u32);
            near &= near - 1;
        }
    }
}
