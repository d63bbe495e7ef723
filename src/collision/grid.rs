//! A wrapping grid of boxes of about one size, sorted by the cell of their top left corner.
//!
//! Whether a box has a neighbour cannot be predicted, and a wrong guess costs the processor more than the
//! test. So corners are compared eight at a time, and what is near is noted without a branch for later.

use super::Proxy;
use super::broad::Flow;
use multiversion::multiversion;
use std::ops::Range;
use wide::f32x8;

const LANES: usize = 8;
const NOTES: usize = 256;
/// In place of a bucket, for a box that is too large.
const LARGE: u32 = u32::MAX;

#[derive(Default)]
pub struct Grid {
    layout: Layout,
    /// No box in it is wider or higher.
    cell: [f32; 2],
    starts: Vec<u32>,
    /// The bucket of each box, as they were given.
    homes: Vec<u32>,
    /// In bucket order: which box it is, its bucket, and its corner, padded so that a load never runs off the end.
    order: Vec<u32>,
    buckets: Vec<u32>,
    corners: [Vec<f32>; 2],
}

#[derive(Clone, Copy, Default)]
struct Layout {
    /// Cells per pixel, across and down.
    scale: [f64; 2],
    /// Rows lie end to end in one ring of buckets, this many apart.
    stride: u32,
    mask: u32,
}

impl Layout {
    /// Adding this leaves the nearest whole number in the low bits, in one vector instruction.
    const ROUND: f64 = (3u64 << 51) as f64;

    #[inline(always)]
    fn cell(self, axis: usize, at: f32) -> u64 {
        let cells = f64::from(at) * self.scale[axis];
        (if cells > -1e15 { cells } else { -1e15 } + Self::ROUND).to_bits()
    }

    #[inline(always)]
    fn bucket(self, column: u64, row: u64) -> u32 {
        (row as u32).wrapping_mul(self.stride).wrapping_add(column as u32) & self.mask
    }
}

/// The size of the largest box that fits `limit`, and how many do.
#[multiversion(targets("x86_64+avx2"))]
fn measure(boxes: &[Proxy], limit: [f32; 2]) -> ([f32; 2], usize) {
    // Sizes are not negative, so their bits are in the same order, and whole numbers can be compared many at a time.
    let add = |(most, count): ([u32; 2], usize), proxy: &Proxy| {
        let size = proxy.size().map(|side| if proxy.fits(limit) && side > 0.0 { side.to_bits() } else { 0 });
        ([most[0].max(size[0]), most[1].max(size[1])], count + usize::from(proxy.fits(limit)))
    };
    let (most, count) = boxes.iter().fold(([0; 2], 0), add);
    (most.map(f32::from_bits), count)
}

#[multiversion(targets("x86_64+avx2"))]
fn find_homes(boxes: &[Proxy], limit: [f32; 2], layout: Layout, homes: &mut [u32]) {
    for (home, proxy) in homes.iter_mut().zip(boxes) {
        let bucket = layout.bucket(layout.cell(0, proxy.sides[0]), layout.cell(1, proxy.sides[1]));
        *home = if proxy.fits(limit) { bucket } else { LARGE };
    }
}

/// Up to eight boxes from `first` on, a bit for each that is near the one that asked.
#[derive(Clone, Copy, Default)]
struct Note {
    asker: u32,
    first: u32,
    near: u32,
}

struct Scan<'a> {
    grid: &'a Grid,
    boxes: &'a [Proxy],
    /// Who asks: these, or else the grid's own boxes, by their place in it.
    askers: Option<&'a [Proxy]>,
    notes: [Note; NOTES],
    count: usize,
}

impl<'a> Scan<'a> {
    fn new(grid: &'a Grid, boxes: &'a [Proxy], askers: Option<&'a [Proxy]>) -> Self {
        Self { grid, boxes, askers, notes: [Note::default(); NOTES], count: 0 }
    }

    /// Notes the boxes in `range` whose corner is within `area`: left, top, right, bottom.
    #[inline(always)]
    fn boxes(
        &mut self,
        asker: usize,
        mut range: Range<usize>,
        area: &[f32x8; 4],
        found: &mut impl FnMut(&Proxy, &Proxy) -> Flow,
    ) -> Flow {
        loop {
            let load = |axis: usize| {
                f32x8::from_array(self.grid.corners[axis][range.start..][..LANES].try_into().expect("eight lanes"))
            };
            let (xs, ys, left) = (load(0), load(1), range.end - range.start);
            let inside = xs.simd_ge(area[0]) & ys.simd_ge(area[1]) & xs.simd_le(area[2]) & ys.simd_le(area[3]);
            let near = inside.to_bitmask() & ((1 << left.min(LANES)) - 1);
            self.notes[self.count % NOTES] = Note { asker: asker as u32, first: range.start as u32, near };
            self.count += usize::from(near != 0);
            if self.count == NOTES {
                self.settle(found)?;
            }
            if left <= LANES {
                return Flow::Continue(());
            }
            range.start += LANES;
        }
    }

    /// From box `from`, which is in `bucket`, to the end of `count` buckets, going round the ring if need be.
    #[inline(always)]
    fn buckets(
        &mut self,
        asker: usize,
        from: usize,
        (bucket, count): (u32, u32),
        area: &[f32x8; 4],
        found: &mut impl FnMut(&Proxy, &Proxy) -> Flow,
    ) -> Flow {
        let (Grid { starts, layout, .. }, end) = (self.grid, bucket + count);
        if end > layout.mask + 1 {
            self.boxes(asker, 0..starts[(end & layout.mask) as usize] as usize, area, found)?;
        }
        self.boxes(asker, from..starts[end.min(layout.mask + 1) as usize] as usize, area, found)
    }

    #[inline(never)]
    fn settle(&mut self, found: &mut impl FnMut(&Proxy, &Proxy) -> Flow) -> Flow {
        let filed = |at: u32| &self.boxes[self.grid.order[at as usize] as usize];
        for &Note { asker, first, mut near } in &self.notes[..std::mem::take(&mut self.count)] {
            let asker = self.askers.map_or_else(|| filed(asker), |askers| &askers[asker as usize]);
            while near != 0 {
                let other = filed(first + near.trailing_zeros());
                near &= near - 1;
                if asker.meets(other) {
                    found(asker, other)?;
                }
            }
        }
        Flow::Continue(())
    }
}

impl Grid {
    /// Files the boxes that are within `usual` or `least` in size, and lists the others in `large`.
    pub fn fill(&mut self, boxes: &[Proxy], usual: [f32; 2], least: [f32; 2], large: &mut Vec<Proxy>) {
        let limit = [0, 1].map(|axis| usual[axis].max(least[axis]).max(0.25));
        let (most, count) = measure(boxes, limit);
        let buckets = count.next_power_of_two().max(16) * if count < 1024 { 4 } else { 1 };
        self.cell = [0, 1].map(|axis| most[axis].max(least[axis]).max(0.25) * 1.001);
        let scale = self.cell.map(|side| 1.0 / f64::from(side));
        self.layout = Layout { scale, stride: (buckets.isqrt() as u32 * 5 / 4) | 1, mask: buckets as u32 - 1 };
        self.homes.resize(boxes.len(), 0);
        find_homes(boxes, limit, self.layout, &mut self.homes);

        let Self { starts, homes, order, corners: [xs, ys], .. } = self;
        large.clear();
        starts.clear();
        starts.resize(buckets + 2, 0);
        for (&home, proxy) in homes.iter().zip(boxes) {
            if home == LARGE { large.push(*proxy) } else { starts[home as usize + 2] += 1 }
        }
        starts.iter_mut().fold(0, |total, start| {
            *start += total;
            *start
        });
        order.resize(count, 0);
        for (&home, index) in homes.iter().zip(0..).filter(|&(&home, _)| home != LARGE) {
            let next = &mut starts[home as usize + 1];
            order[*next as usize] = index;
            *next += 1;
        }
        [&mut *xs, &mut *ys].into_iter().for_each(|column| column.resize(count + LANES, 0.0));
        self.buckets.resize(count, 0);
        for ((&index, bucket), (x, y)) in order.iter().zip(&mut self.buckets).zip(xs.iter_mut().zip(ys)) {
            [*x, *y, ..] = boxes[index as usize].sides;
            *bucket = self.layout.bucket(self.layout.cell(0, *x), self.layout.cell(1, *y));
        }
    }

    /// The pairs among its own boxes. Each looks right and down; the rest are found from the other side.
    pub fn neighbours(&self, boxes: &[Proxy], found: &mut impl FnMut(&Proxy, &Proxy) -> Flow) -> Flow {
        let (mut scan, [xs, ys], [width, height]) = (Scan::new(self, boxes, None), &self.corners, self.cell);
        for (at, (&bucket, (&x, &y))) in self.buckets.iter().zip(xs.iter().zip(ys)).enumerate() {
            let area = [x - width, y - height, x + width, y + height].map(f32x8::splat);
            let below = (bucket + self.layout.stride - 1) & self.layout.mask;
            scan.buckets(at, at + 1, (bucket, 2), &area, found)?;
            scan.buckets(at, self.starts[below as usize] as usize, (below, 3), &area, found)?;
        }
        scan.settle(found)
    }

    /// The pairs of one of `askers` and one of its own boxes.
    pub fn query(&self, boxes: &[Proxy], askers: &[Proxy], found: &mut impl FnMut(&Proxy, &Proxy) -> Flow) -> Flow {
        let (mut scan, layout, count) = (Scan::new(self, boxes, Some(askers)), self.layout, self.order.len());
        for (asker, &Proxy { sides: [left, top, right, bottom], .. }) in askers.iter().enumerate() {
            let sides = [left - self.cell[0], top - self.cell[1], right, bottom];
            let (area, column, first_row) =
                (sides.map(f32x8::splat), layout.cell(0, sides[0]), layout.cell(1, sides[1]));
            let (columns, rows) =
                (layout.cell(0, right).wrapping_sub(column), layout.cell(1, bottom).wrapping_sub(first_row));
            // A wider or higher area would come round to the same buckets again, and so find a box twice.
            let span = rows.saturating_mul(layout.stride.into()).saturating_add(columns);
            if span > layout.mask.into() || rows.saturating_add(1).saturating_mul(LANES as u64) >= count as u64 {
                scan.boxes(asker, 0..count, &area, found)?;
                continue;
            }
            let (mut bucket, step) = (layout.bucket(column, first_row), layout.stride);
            // Rows that reach into one another are one stretch.
            let (runs, length) = if columns >= step.into() { (1, span + 1) } else { (rows + 1, columns + 1) };
            for _ in 0..runs {
                scan.buckets(asker, self.starts[bucket as usize] as usize, (bucket, length as u32), &area, found)?;
                bucket = (bucket + step) & layout.mask;
            }
        }
        scan.settle(found)
    }
}
