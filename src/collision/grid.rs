//! A wrapping grid of boxes of about one size, sorted by the cell of their top left corner.
//!
//! Whether a box has a neighbour cannot be predicted, and a wrong guess costs the processor more than the
//! test. So corners are compared eight at a time, and what is near is noted without a branch for later.

use super::Proxy;
use super::broad::Flow;
use super::lanes::{LANES, ScalarArea, SearchArea, VectorArea};
use crate::cpu::{self, vectorised};
use std::ops::Range;

/// Hears of an asker and a box that it meets.
pub trait Found: FnMut(&Proxy, &Proxy) -> Flow {}

impl<F: FnMut(&Proxy, &Proxy) -> Flow> Found for F {}

/// How many notes are gathered before their boxes are tested exactly.
const NOTES: usize = 256;
/// Corners are kept in steps of this many bits to a cell.
const FINE: u32 = 6;

#[derive(Default)]
pub struct Grid {
    cells: CellMap,
    /// No box in the grid is wider or higher.
    reach: [f32; 2],
    starts: Vec<u32>,
    /// Each box's bucket and corner, as they were given. One that is too large has a bucket after the last.
    slots: Vec<Slot>,
    /// In bucket order: each box's index, bucket and corner. The corners are padded, so that no load runs off the end.
    order: Vec<u32>,
    buckets: Vec<u32>,
    corners: [Vec<i16>; 2],
}

#[derive(Clone, Copy, Default)]
struct Slot {
    bucket: u32,
    /// In steps, wrapping around. That can only make a far box seem near, which the exact test then sees.
    corner: [i16; 2],
}

/// Buckets that follow one another in the ring.
#[derive(Clone, Copy)]
struct BucketRun {
    first: u32,
    count: u32,
}

/// How positions map to buckets.
#[derive(Clone, Copy, Default)]
struct CellMap {
    /// Steps per pixel, across and down.
    scale: [f64; 2],
    /// Rows lie end to end in one ring of buckets, this many apart.
    stride: u32,
    mask: u32,
}

impl CellMap {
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

/// Of the boxes that fit a limit.
struct Census {
    largest: [f32; 2],
    count: usize,
}

vectorised! {
    targets("x86_64+avx2");
    fn measure(boxes: &[Proxy], limit: [f32; 2]) -> Census {
        // Sizes are not negative, so their bits are in the same order, and integers can be compared many at a time.
        let mut largest = [0u32; 2];
        let mut count = 0;
        for proxy in boxes {
            let size = proxy.size().map(|side| if proxy.fits(limit) && side > 0.0 { side.to_bits() } else { 0 });
            largest = [largest[0].max(size[0]), largest[1].max(size[1])];
            count += usize::from(proxy.fits(limit));
        }
        Census { largest: largest.map(f32::from_bits), count }
    }
}

vectorised! {
    targets("x86_64+avx2");
    fn find_slots(boxes: &[Proxy], limit: [f32; 2], cells: CellMap, slots: &mut [Slot]) {
        for (slot, proxy) in slots.iter_mut().zip(boxes) {
            let x = cells.step(0, proxy.sides[0]);
            let y = cells.step(1, proxy.sides[1]);
            *slot = Slot {
                bucket: if proxy.fits(limit) { cells.bucket(x, y) } else { cells.mask + 1 },
                corner: [x as i16, y as i16],
            };
        }
    }
}

/// Up to eight boxes from `first` on, a bit for each that is near the one that asked.
#[derive(Clone, Copy, Default)]
struct Note {
    asker: u32,
    first: u32,
    near: u32,
}

/// One pass over the grid, with the near boxes that it has noted and not yet tested.
struct Scan<'a> {
    grid: &'a Grid,
    boxes: &'a [Proxy],
    /// Who asks: these, or else the grid's own boxes, by their place in its order.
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
    fn boxes(&mut self, asker: usize, mut range: Range<usize>, area: &impl SearchArea, found: &mut impl Found) -> Flow {
        loop {
            let [xs, ys] = &self.grid.corners;
            let left = range.end - range.start;
            let near = area.holds([xs, ys], range.start) & ((1 << left.min(LANES)) - 1);
            self.note(asker, range.start, near, found)?;
            if left <= LANES {
                return Flow::Continue(());
            }
            range.start += LANES;
        }
    }

    /// From box `from`, which is in the first bucket of `run`, to the end of its last, going round the ring if need be.
    #[inline(always)]
    fn buckets(
        &mut self,
        asker: usize,
        from: usize,
        run: BucketRun,
        area: &impl SearchArea,
        found: &mut impl Found,
    ) -> Flow {
        let Grid { starts, cells, .. } = self.grid;
        let end = run.first + run.count;
        if end > cells.mask + 1 {
            self.boxes(asker, 0..starts[(end & cells.mask) as usize] as usize, area, found)?;
        }
        self.boxes(asker, from..starts[end.min(cells.mask + 1) as usize] as usize, area, found)
    }

    #[inline(never)]
    fn beside_and_below(
        &mut self,
        at: usize,
        bucket: u32,
        below: u32,
        area: &impl SearchArea,
        found: &mut impl Found,
    ) -> Flow {
        self.buckets(at, at + 1, BucketRun { first: bucket, count: 2 }, area, found)?;
        let from = self.grid.starts[below as usize] as usize;
        self.buckets(at, from, BucketRun { first: below, count: 3 }, area, found)
    }

    #[inline(always)]
    fn note(&mut self, asker: usize, first: usize, near: u32, found: &mut impl Found) -> Flow {
        self.notes[self.count % NOTES] = Note { asker: asker as u32, first: first as u32, near };
        self.count += usize::from(near != 0);
        if self.count == NOTES { self.test_notes(found) } else { Flow::Continue(()) }
    }

    #[inline(never)]
    fn test_notes(&mut self, found: &mut impl Found) -> Flow {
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
        let Census { largest, count } = measure(boxes, limit);
        let buckets = count.next_power_of_two().max(16) * if count < 1024 { 4 } else { 1 };
        self.reach = largest.map(|side| side * 1.001);
        // With cells this large, an asker finds all that it can meet in two rows of two.
        let scale = [0, 1].map(|axis| f64::from(1 << FINE) / f64::from(self.reach[axis] + asking[axis]).max(0.25));
        self.cells = CellMap { scale, stride: (buckets.isqrt() as u32 * 5 / 4) | 1, mask: buckets as u32 - 1 };
        self.slots.resize(boxes.len(), Slot::default());
        find_slots(boxes, limit, self.cells, &mut self.slots);

        let Self { starts, slots, order, corners: [xs, ys], .. } = self;
        starts.clear();
        starts.resize(buckets + 3, 0);
        let starts = &mut starts[..];
        // A counting sort. The counts lie two places on, so that filing leaves each bucket's start in its own place.
        for slot in slots.iter() {
            starts[slot.bucket as usize + 2] += 1;
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        order.resize(boxes.len(), 0);
        let sorted = &mut order[..];
        for (slot, index) in slots.iter().zip(0..) {
            let next = &mut starts[slot.bucket as usize + 1];
            sorted[*next as usize] = index;
            *next += 1;
        }
        large.clear();
        large.extend(order.drain(count..).map(|index| boxes[index as usize]));
        xs.resize(count + LANES, 0);
        ys.resize(count + LANES, 0);
        self.buckets.resize(count, 0);
        for ((&index, bucket), (x, y)) in order.iter().zip(&mut self.buckets).zip(xs.iter_mut().zip(ys)) {
            Slot { bucket: *bucket, corner: [*x, *y] } = slots[index as usize];
        }
    }

    /// The pairs among the grid's own boxes. Each looks right and down; the rest are found from the other side.
    pub fn neighbours(&self, boxes: &[Proxy], found: &mut impl Found) -> Flow {
        if cpu::may_use_vectors() {
            self.neighbours_with::<VectorArea>(boxes, found)
        } else {
            self.neighbours_with::<ScalarArea>(boxes, found)
        }
    }

    #[cfg_attr(target_arch = "wasm32", optimize(speed), inline(never))]
    fn neighbours_with<Area: SearchArea>(&self, boxes: &[Proxy], found: &mut impl Found) -> Flow {
        let mut scan = Scan::new(self, boxes, None);
        let CellMap { stride, mask, .. } = self.cells;
        let xs = &self.corners[0][..];
        let ys = &self.corners[1][..];
        let starts = &self.starts[..];
        let buckets = &self.buckets[..];
        let area = |x: i16, y: i16| Area::new([x.wrapping_sub(1 << FINE), y.wrapping_sub(1 << FINE)], [2 << FINE; 2]);
        for (at, (&bucket, (&x, &y))) in buckets.iter().zip(xs.iter().zip(ys)).enumerate() {
            let below = (bucket + stride - 1) & mask;
            let from = starts[below as usize] as usize;
            // Nearly always, one load covers each of the two stretches. What a load takes in beyond them cannot
            // be near, unless the ring closes there or the two loads overlap.
            let is_plain = bucket > stride
                && at + LANES < from
                && buckets.get(from + LANES).is_some_and(|&next| next > below + 2)
                && buckets[at + LANES + 1] > bucket + 1;
            if !is_plain {
                scan.beside_and_below(at, bucket, below, &area(x, y), found)?;
                continue;
            }
            let near = [at + 1, from].map(|first| area(x, y).holds([xs, ys], first));
            if near[0] | near[1] != 0 {
                scan.note(at, at + 1, near[0], found)?;
                scan.note(at, from, near[1], found)?;
            }
        }
        scan.test_notes(found)
    }

    /// The pairs of one of `askers` and one of the grid's own boxes.
    pub fn query(&self, boxes: &[Proxy], askers: &[Proxy], found: &mut impl Found) -> Flow {
        if cpu::may_use_vectors() {
            self.query_with::<VectorArea>(boxes, askers, found)
        } else {
            self.query_with::<ScalarArea>(boxes, askers, found)
        }
    }

    #[cfg_attr(target_arch = "wasm32", optimize(speed), inline(never))]
    fn query_with<Area: SearchArea>(&self, boxes: &[Proxy], askers: &[Proxy], found: &mut impl Found) -> Flow {
        let mut scan = Scan::new(self, boxes, Some(askers));
        let cells = self.cells;
        let count = self.order.len();
        for (asker, Proxy { sides, .. }) in askers.iter().enumerate() {
            let left = cells.step(0, sides[0] - self.reach[0]);
            let top = cells.step(1, sides[1] - self.reach[1]);
            let right = cells.step(0, sides[2]);
            let bottom = cells.step(1, sides[3]);
            let area = Area::new([left as i16, top as i16], [right.wrapping_sub(left), bottom.wrapping_sub(top)]);
            // Always two rows at least, since a loop of one length is one that the processor guesses right.
            let columns = (right >> FINE).wrapping_sub(left >> FINE);
            let rows = (bottom >> FINE).wrapping_sub(top >> FINE).max(1);
            // A wider or higher area would come round to the same buckets again, and so find a box twice.
            let span = rows.saturating_mul(cells.stride.into()).saturating_add(columns);
            if span > cells.mask.into() || rows.saturating_add(1).saturating_mul(LANES as u64) >= count as u64 {
                scan.boxes(asker, 0..count, &area, found)?;
                continue;
            }
            // Rows that reach into one another are one stretch.
            let is_one_run = columns >= cells.stride.into();
            let runs = if is_one_run { 1 } else { rows + 1 };
            let length = if is_one_run { span + 1 } else { columns + 1 };
            let mut bucket = cells.bucket(left, top);
            for _ in 0..runs {
                let run = BucketRun { first: bucket, count: length as u32 };
                scan.buckets(asker, self.starts[bucket as usize] as usize, run, &area, found)?;
                bucket = (bucket + cells.stride) & cells.mask;
            }
        }
        scan.test_notes(found)
    }
}
