//! Finds the pairs of boxes that meet, without testing all pairs.
//!
//! Boxes of about one size go into a grid whose cell is that size and which wraps around, so its cost
//! depends on neither the size of the world nor how the boxes cluster in it. Much larger boxes ask that
//! grid, and then get one of their own. Boxes are sorted by cell and compared eight at a time.

use super::Aabb;
use std::ops::{ControlFlow, Range};
use wide::f32x8;

/// A box rounded outward to single precision, with a number to know it by.
#[derive(Clone, Copy, Debug, Default)]
pub struct Proxy {
    /// Left, top, right, bottom.
    sides: [f32; 4],
    id: u32,
}

impl Proxy {
    #[inline]
    pub fn new(bounds: Aabb, id: u32) -> Self {
        let sides = [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y].map(|side| side as f32);
        let outward = [-1.0, -1.0, 1.0, 1.0];
        Self { sides: std::array::from_fn(|i| sides[i] + outward[i] * (sides[i].abs() * 3e-7 + 1e-4)), id }
    }

    /// What [`BroadPhase::between`] does, by testing every pair.
    pub(crate) fn all_pairs(a: &[Self], b: &[Self], mut pair: impl FnMut(u32, u32) -> Flow) -> Flow {
        let meet = |a: &Self, b: &Self| {
            (0..2).all(|axis| a.sides[axis] <= b.sides[axis + 2] && b.sides[axis] <= a.sides[axis + 2])
        };
        a.iter().try_for_each(|a| b.iter().filter(|b| meet(a, b)).try_for_each(|b| pair(a.id, b.id)))
    }

    #[inline]
    fn size(&self) -> [f32; 2] {
        [self.sides[2] - self.sides[0], self.sides[3] - self.sides[1]]
    }

    #[inline]
    fn fits(&self, limit: [f32; 2]) -> bool {
        // Written so that a size of NaN fits, and cannot keep a box from ever being placed.
        !((self.size()[0] > limit[0]) | (self.size()[1] > limit[1]))
    }
}

/// Reports each pair of boxes that meet exactly once, and perhaps a few that nearly do.
/// Keep one between steps: it reuses its memory.
///
/// ```
/// use moonbox::collision::{Aabb, BroadPhase, Proxy};
/// use std::ops::ControlFlow;
///
/// let boxes = [0.0, 5.0, 90.0].map(|x| Proxy::new(Aabb::new(x, 0.0, 8.0, 8.0), x as u32));
/// let mut pairs = Vec::new();
/// let _ = BroadPhase::default().within(&boxes, |a, b| {
///     pairs.push((a.min(b), a.max(b)));
///     ControlFlow::Continue(())
/// });
/// assert_eq!(pairs, [(0, 5)]);
/// ```
#[derive(Default)]
pub struct BroadPhase {
    grid: Grid,
    large: Vec<Proxy>,
    pending: Vec<Proxy>,
}

type Flow = ControlFlow<()>;

impl BroadPhase {
    /// Pairs among one set, until `pair` breaks.
    pub fn within(&mut self, all: &[Proxy], mut pair: impl FnMut(u32, u32) -> Flow) -> Flow {
        self.by_size(all, [0.0; 2], |grid, large| {
            grid.neighbours(&mut pair)?;
            large.iter().try_for_each(|proxy| grid.query(proxy, &mut |other| pair(proxy.id, other)))
        })
    }

    /// Pairs of one from `a` and one from `b`, in that order, until `pair` breaks.
    pub fn between(&mut self, a: &[Proxy], b: &[Proxy], mut pair: impl FnMut(u32, u32) -> Flow) -> Flow {
        let swapped = a.len() < b.len();
        let (many, few) = if swapped { (b, a) } else { (a, b) };
        self.by_size(few, usual_size(many), |grid, _| {
            many.iter().try_for_each(|proxy| {
                grid.query(proxy, &mut |other| if swapped { pair(other, proxy.id) } else { pair(proxy.id, other) })
            })
        })
    }

    /// Calls `pass` with a grid of the smallest boxes and a list of the rest, until none are left.
    fn by_size(&mut self, all: &[Proxy], least: [f32; 2], mut pass: impl FnMut(&Grid, &[Proxy]) -> Flow) -> Flow {
        let mut first = Some(all);
        self.pending.clear();
        loop {
            let boxes = first.take().unwrap_or(&self.pending);
            if boxes.is_empty() {
                return Flow::Continue(());
            }
            self.grid.fill(boxes, least, &mut self.large);
            pass(&self.grid, &self.large)?;
            std::mem::swap(&mut self.pending, &mut self.large);
        }
    }
}

/// A width and a height that three quarters of a sample stay within, so that some box fits both.
fn usual_size(boxes: &[Proxy]) -> [f32; 2] {
    const SAMPLE: usize = 32;
    if boxes.len() <= LANES {
        return boxes.iter().fold([0.0; 2], |[w, h], proxy| [proxy.size()[0].max(w), proxy.size()[1].max(h)]);
    }
    [0, 1].map(|axis| {
        let mut sizes: [f32; SAMPLE] = std::array::from_fn(|i| boxes[i * boxes.len() / SAMPLE].size()[axis]);
        *sizes.select_nth_unstable_by(SAMPLE * 3 / 4, f32::total_cmp).1
    })
}

const LANES: usize = 8;

#[derive(Default)]
struct Grid {
    /// Cells per pixel, across and down.
    scale: [f64; 2],
    /// Rows lie end to end in one ring of buckets, this many apart.
    stride: usize,
    mask: usize,
    starts: Vec<u32>,
    /// The boxes in bucket order, a column for each side, padded so that a full load never runs off the end.
    sides: [Vec<f32>; 4],
    ids: Vec<u32>,
    buckets: Vec<u32>,
    unsorted: Vec<u32>,
}

impl Grid {
    #[inline]
    fn cell(&self, axis: usize, at: f32) -> i64 {
        (f64::from(at) * self.scale[axis]) as i64
    }

    #[inline]
    fn bucket(&self, column: i64, row: i64) -> usize {
        (row as usize).wrapping_mul(self.stride).wrapping_add(column as usize) & self.mask
    }

    fn fill(&mut self, boxes: &[Proxy], least: [f32; 2], large: &mut Vec<Proxy>) {
        let usual = usual_size(boxes);
        let limit = [0, 1].map(|axis| (usual[axis] * 2.0).max(least[axis]).max(0.25));
        let mut cell = least.map(|side| side.max(0.25));
        large.clear();
        for proxy in boxes {
            if proxy.fits(limit) {
                cell = [0, 1].map(|axis| if proxy.size()[axis] > cell[axis] { proxy.size()[axis] } else { cell[axis] });
            } else {
                large.push(*proxy);
            }
        }
        let count = boxes.len() - large.len();
        let buckets = count.next_power_of_two().max(16) * if count < 1024 { 4 } else { 1 };
        self.scale = cell.map(|side| 1.0 / (f64::from(side) * 1.001));
        (self.stride, self.mask) = ((buckets.isqrt() * 5 / 4) | 1, buckets - 1);

        let small = || boxes.iter().filter(|proxy| proxy.fits(limit));
        self.starts.clear();
        self.starts.resize(buckets + 2, 0);
        self.unsorted.clear();
        for proxy in small() {
            let bucket = self.bucket(self.cell(0, proxy.sides[0]), self.cell(1, proxy.sides[1]));
            self.unsorted.push(bucket as u32);
            self.starts[bucket + 2] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sides.iter_mut().for_each(|column| column.resize(count + LANES, 0.0));
        self.ids.resize(count, 0);
        self.buckets.resize(count, 0);
        for (proxy, &bucket) in small().zip(&self.unsorted) {
            let next = &mut self.starts[bucket as usize + 1];
            let at = *next as usize;
            *next += 1;
            self.sides.iter_mut().zip(proxy.sides).for_each(|(column, side)| column[at] = side);
            (self.ids[at], self.buckets[at]) = (proxy.id, bucket);
        }
    }

    /// Calls `found` with the index of each box in `range` that meets `sides`.
    #[inline(always)]
    fn scan(&self, range: Range<usize>, sides: &[f32; 4], found: &mut impl FnMut(usize) -> Flow) -> Flow {
        let mut at = range.start;
        loop {
            let load =
                |side: usize| f32x8::from_array(self.sides[side][at..at + LANES].try_into().expect("eight lanes"));
            let meets = load(0).simd_le(f32x8::splat(sides[2]))
                & load(1).simd_le(f32x8::splat(sides[3]))
                & load(2).simd_ge(f32x8::splat(sides[0]))
                & load(3).simd_ge(f32x8::splat(sides[1]));
            let mut hits = meets.to_bitmask() & ((1 << (range.end - at).min(LANES)) - 1);
            while hits != 0 {
                found(at + hits.trailing_zeros() as usize)?;
                hits &= hits - 1;
            }
            at += LANES;
            if at >= range.end {
                return Flow::Continue(());
            }
        }
    }

    /// Scans from box `from`, in `bucket`, to the end of `count` buckets, going round the ring if need be.
    #[inline(always)]
    fn scan_buckets(
        &self,
        from: usize,
        (bucket, count): (usize, usize),
        sides: &[f32; 4],
        found: &mut impl FnMut(usize) -> Flow,
    ) -> Flow {
        let end = bucket + count;
        if end > self.mask + 1 {
            self.scan(0..self.starts[end & self.mask] as usize, sides, found)?;
        }
        self.scan(from..self.starts[end.min(self.mask + 1)] as usize, sides, found)
    }

    /// Each box looks right and down; the pairs to its left and above are found from the other side.
    fn neighbours(&self, pair: &mut impl FnMut(u32, u32) -> Flow) -> Flow {
        for (at, (&id, &bucket)) in self.ids.iter().zip(&self.buckets).enumerate() {
            let sides = [0, 1, 2, 3].map(|side| self.sides[side][at]);
            let below = (bucket as usize + self.stride - 1) & self.mask;
            let mut found = |other: usize| pair(id, self.ids[other]);
            self.scan_buckets(at + 1, (bucket as usize, 2), &sides, &mut found)?;
            self.scan_buckets(self.starts[below] as usize, (below, 3), &sides, &mut found)?;
        }
        Flow::Continue(())
    }

    #[inline]
    fn query(&self, proxy: &Proxy, found: &mut impl FnMut(u32) -> Flow) -> Flow {
        let sides = &proxy.sides;
        // A box is filed by its top left corner, which may lie one cell before the area asked for.
        let (left, top) = (self.cell(0, sides[0]).saturating_sub(1), self.cell(1, sides[1]).saturating_sub(1));
        let columns = (self.cell(0, sides[2]).abs_diff(left) as usize).saturating_add(1);
        let rows = (self.cell(1, sides[3]).abs_diff(top) as usize).saturating_add(1);
        if rows.saturating_mul(LANES) >= self.ids.len() || rows.saturating_mul(columns) > self.mask {
            return self.scan(0..self.ids.len(), sides, &mut |at| found(self.ids[at]));
        }
        (0..rows as i64).map(|down| top.wrapping_add(down)).try_for_each(|row| {
            let bucket = self.bucket(left, row);
            // Wide areas reach a bucket from several rows, so a box counts only in its own.
            let mut in_row = |at: usize| match self.cell(1, self.sides[1][at]) == row {
                true => found(self.ids[at]),
                false => Flow::Continue(()),
            };
            self.scan_buckets(self.starts[bucket] as usize, (bucket, columns), sides, &mut in_row)
        })
    }
}
