//! A wrapping grid of boxes of about one size, sorted by the cell of their top left corner.
//!
//! Whether a box has a neighbour cannot be predicted, and a wrong guess costs the processor more than the
//! test. So corners are compared eight at a time, and what is near is noted without a branch for later.

use super::Proxy;
use super::broad::Flow;
use multiversion::multiversion;
use std::ops::Range;
use wide::i16x8;

/// Hears of an asker and a box that it meets.
pub trait Found: FnMut(&Proxy, &Proxy) -> Flow {}

impl<F: FnMut(&Proxy, &Proxy) -> Flow> Found for F {}

const LANES: usize = 8;
const NOTES: usize = 256;
/// Corners are kept in steps of this many bits to a cell.
const FINE: u32 = 6;

#[derive(Default)]
pub struct Grid {
    layout: Layout,
    /// No box in it is wider or higher.
    reach: [f32; 2],
    starts: Vec<u32>,
    /// Each box's bucket and corner, as they were given. One that is too large has a bucket after the last.
    homes: Vec<Home>,
    /// In bucket order: which box it is, its bucket, and its corner, padded so that a load never runs off the end.
    order: Vec<u32>,
    buckets: Vec<u32>,
    corners: [Vec<i16>; 2],
}

#[derive(Clone, Copy, Default)]
struct Home {
    bucket: u32,
    /// In steps, wrapping around. That can only make a far box seem near, which the exact test then sees.
    corner: [i16; 2],
}

/// The corners that are looked for, in a form that one comparison for each axis can test.
struct Area {
    shifts: [i16x8; 2],
    limits: [i16x8; 2],
}

impl Area {
    #[inline(always)]
    fn new(low: [i16; 2], size: [u64; 2]) -> Self {
        let shift = |axis: usize| i16x8::splat(low[axis].wrapping_add(i16::MIN));
        let limit = |axis: usize| i16x8::splat((size[axis].min(u16::MAX.into()) as i16).wrapping_add(i16::MIN));
        Self { shifts: [shift(0), shift(1)], limits: [limit(0), limit(1)] }
    }

    /// A bit for each of the eight corners from `first` on that is inside.
    #[inline(always)]
    fn holds(&self, corners: [&[i16]; 2], first: usize) -> u32 {
        let load =
            |axis: usize| i16x8::from_array(corners[axis][first..first + LANES].try_into().expect("eight lanes"));
        let outside = |axis: usize| (load(axis) - self.shifts[axis]).simd_gt(self.limits[axis]);
        (outside(0) | outside(1)).to_bitmask() ^ 0xff
    }
}

#[derive(Clone, Copy, Default)]
struct Layout {
    /// Steps per pixel, across and down.
    scale: [f64; 2],
    /// Rows lie end to end in one ring of buckets, this many apart.
    stride: u32,
    mask: u32,
}

impl Layout {
    /// Adding this leaves the nearest whole number in the low bits, in one vector instruction.
    const ROUND: f64 = (3u64 << 51) as f64;

    #[inline(always)]
    fn step(self, axis: usize, at: f32) -> u64 {
        let steps = f64::from(at) * self.scale[axis];
        (if steps > -2e15 { steps } else { -2e15 } + Self::ROUND).to_bits()
    }

    #[inline(always)]
    fn bucket(self, x: u64, y: u64) -> u32 {
        ((y >> FINE) as u32).wrapping_mul(self.stride).wrapping_add((x >> FINE) as u32) & self.mask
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
fn find_homes(boxes: &[Proxy], limit: [f32; 2], layout: Layout, homes: &mut [Home]) {
    for (home, proxy) in homes.iter_mut().zip(boxes) {
        let (x, y) = (layout.step(0, proxy.sides[0]), layout.step(1, proxy.sides[1]));
        *home = Home {
            bucket: if proxy.fits(limit) { layout.bucket(x, y) } else { layout.mask + 1 },
            corner: [x as i16, y as i16],
        };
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

    /// Notes the boxes in `range` whose corner is within `area`.
    #[inline(always)]
    fn boxes(&mut self, asker: usize, mut range: Range<usize>, area: &Area, found: &mut impl Found) -> Flow {
        loop {
            let ([xs, ys], left) = (&self.grid.corners, range.end - range.start);
            let near = area.holds([xs, ys], range.start) & ((1 << left.min(LANES)) - 1);
            self.note(asker, range.start, near, found)?;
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
        area: &Area,
        found: &mut impl Found,
    ) -> Flow {
        let (Grid { starts, layout, .. }, end) = (self.grid, bucket + count);
        if end > layout.mask + 1 {
            self.boxes(asker, 0..starts[(end & layout.mask) as usize] as usize, area, found)?;
        }
        self.boxes(asker, from..starts[end.min(layout.mask + 1) as usize] as usize, area, found)
    }

    #[inline(never)]
    fn beside_and_below(
        &mut self,
        at: usize,
        (bucket, below): (u32, u32),
        area: &Area,
        found: &mut impl Found,
    ) -> Flow {
        self.buckets(at, at + 1, (bucket, 2), area, found)?;
        self.buckets(at, self.grid.starts[below as usize] as usize, (below, 3), area, found)
    }

    #[inline(always)]
    fn note(&mut self, asker: usize, first: usize, near: u32, found: &mut impl Found) -> Flow {
        self.notes[self.count % NOTES] = Note { asker: asker as u32, first: first as u32, near };
        self.count += usize::from(near != 0);
        if self.count == NOTES { self.settle(found) } else { Flow::Continue(()) }
    }

    #[inline(never)]
    fn settle(&mut self, found: &mut impl Found) -> Flow {
        let filed = |at: u32| &self.boxes[self.grid.order[at as usize] as usize];
        // Touching them all first lets their fetches from memory overlap.
        let touch = |note: &Note| {
            filed(note.first + note.near.trailing_zeros()).id ^ self.askers.map_or_else(|| filed(note.asker).id, |_| 0)
        };
        std::hint::black_box(self.notes[..self.count].iter().fold(0, |sum, note| sum ^ touch(note)));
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
    /// Files the boxes that are within `usual` or `asking` in size, and lists the others in `large`.
    /// `asking` is the usual size of those that will ask.
    pub fn fill(&mut self, boxes: &[Proxy], usual: [f32; 2], asking: [f32; 2], large: &mut Vec<Proxy>) {
        let limit = [0, 1].map(|axis| usual[axis].max(asking[axis]).max(0.25));
        let (most, count) = measure(boxes, limit);
        let buckets = count.next_power_of_two().max(16) * if count < 1024 { 4 } else { 1 };
        self.reach = most.map(|side| side * 1.001);
        // With cells this large, an asker finds all that it can meet in two rows of two.
        let scale = [0, 1].map(|axis| f64::from(1 << FINE) / f64::from(self.reach[axis] + asking[axis]).max(0.25));
        self.layout = Layout { scale, stride: (buckets.isqrt() as u32 * 5 / 4) | 1, mask: buckets as u32 - 1 };
        self.homes.resize(boxes.len(), Home::default());
        find_homes(boxes, limit, self.layout, &mut self.homes);

        let Self { starts, homes, order, corners: [xs, ys], .. } = self;
        starts.clear();
        starts.resize(buckets + 3, 0);
        let starts = &mut starts[..];
        homes.iter().for_each(|home| starts[home.bucket as usize + 2] += 1);
        starts.iter_mut().fold(0, |total, start| {
            *start += total;
            *start
        });
        order.resize(boxes.len(), 0);
        let sorted = &mut order[..];
        for (home, index) in homes.iter().zip(0..) {
            let next = &mut starts[home.bucket as usize + 1];
            sorted[*next as usize] = index;
            *next += 1;
        }
        large.clear();
        large.extend(order.drain(count..).map(|index| boxes[index as usize]));
        [&mut *xs, &mut *ys].into_iter().for_each(|column| column.resize(count + LANES, 0));
        self.buckets.resize(count, 0);
        for ((&index, bucket), (x, y)) in order.iter().zip(&mut self.buckets).zip(xs.iter_mut().zip(ys)) {
            Home { bucket: *bucket, corner: [*x, *y] } = homes[index as usize];
        }
    }

    /// The pairs among its own boxes. Each looks right and down; the rest are found from the other side.
    pub fn neighbours(&self, boxes: &[Proxy], found: &mut impl Found) -> Flow {
        let (mut scan, Layout { stride, mask, .. }) = (Scan::new(self, boxes, None), self.layout);
        let (xs, ys, starts, buckets) =
            (&self.corners[0][..], &self.corners[1][..], &self.starts[..], &self.buckets[..]);
        let area = |x: i16, y: i16| Area::new([x.wrapping_sub(1 << FINE), y.wrapping_sub(1 << FINE)], [2 << FINE; 2]);
        for (at, (&bucket, (&x, &y))) in buckets.iter().zip(xs.iter().zip(ys)).enumerate() {
            let below = (bucket + stride - 1) & mask;
            let from = starts[below as usize] as usize;
            // Nearly always, one load covers each of the two stretches. What it takes in beyond them cannot
            // be near, unless the ring closes there or the two loads overlap.
            let is_plain = bucket > stride
                && at + LANES < from
                && buckets.get(from + LANES).is_some_and(|&next| next > below + 2)
                && buckets[at + LANES + 1] > bucket + 1;
            if !is_plain {
                scan.beside_and_below(at, (bucket, below), &area(x, y), found)?;
                continue;
            }
            let near = [at + 1, from].map(|first| area(x, y).holds([xs, ys], first));
            if near[0] | near[1] != 0 {
                scan.note(at, at + 1, near[0], found)?;
                scan.note(at, from, near[1], found)?;
            }
        }
        scan.settle(found)
    }

    /// The pairs of one of `askers` and one of its own boxes.
    pub fn query(&self, boxes: &[Proxy], askers: &[Proxy], found: &mut impl Found) -> Flow {
        let (mut scan, layout, count) = (Scan::new(self, boxes, Some(askers)), self.layout, self.order.len());
        for (asker, Proxy { sides, .. }) in askers.iter().enumerate() {
            let (left, top) = (layout.step(0, sides[0] - self.reach[0]), layout.step(1, sides[1] - self.reach[1]));
            let (right, bottom) = (layout.step(0, sides[2]), layout.step(1, sides[3]));
            let area = Area::new([left as i16, top as i16], [right.wrapping_sub(left), bottom.wrapping_sub(top)]);
            // Always two rows at least, since a loop of one length is one that the processor guesses right.
            let (columns, rows) =
                ((right >> FINE).wrapping_sub(left >> FINE), (bottom >> FINE).wrapping_sub(top >> FINE).max(1));
            // A wider or higher area would come round to the same buckets again, and so find a box twice.
            let span = rows.saturating_mul(layout.stride.into()).saturating_add(columns);
            if span > layout.mask.into() || rows.saturating_add(1).saturating_mul(LANES as u64) >= count as u64 {
                scan.boxes(asker, 0..count, &area, found)?;
                continue;
            }
            // Rows that reach into one another are one stretch.
            let (runs, length) = if columns >= layout.stride.into() { (1, span + 1) } else { (rows + 1, columns + 1) };
            let mut bucket = layout.bucket(left, top);
            for _ in 0..runs {
                scan.buckets(asker, self.starts[bucket as usize] as usize, (bucket, length as u32), &area, found)?;
                bucket = (bucket + layout.stride) & layout.mask;
            }
        }
        scan.settle(found)
    }
}
