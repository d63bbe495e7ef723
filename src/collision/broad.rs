//! Finds the pairs of boxes that meet, without testing all pairs.
//!
//! Boxes of about one size go into a grid whose cell is that size and which wraps around, so its cost
//! depends on neither the size of the world nor how the boxes cluster in it. Much larger boxes ask that
//! grid, and then get one of their own.

use super::grid::Grid;
use super::{Aabb, Vec2};
use std::ops::ControlFlow;

/// A box rounded outward to single precision, with a number to know it by.
#[derive(Clone, Copy, Debug, Default)]
pub struct Proxy {
    /// Left, top, right, bottom.
    pub(super) sides: [f32; 4],
    pub(super) id: u32,
}

impl Proxy {
    #[inline]
    pub fn new(bounds: Aabb, id: u32) -> Self {
        // The margin is more than single precision can lose, for large and for small numbers.
        let outward = |side: f64, sign: f32| side as f32 + sign * ((side as f32).abs() * 3e-7 + 1e-4);
        let left = outward(bounds.min.x, -1.0);
        let top = outward(bounds.min.y, -1.0);
        let right = outward(bounds.max.x, 1.0);
        let bottom = outward(bounds.max.y, 1.0);
        Self { sides: [left, top, right, bottom], id }
    }

    pub(super) fn bounds(&self) -> Aabb {
        let [left, top, right, bottom] = self.sides.map(f64::from);
        Aabb { min: Vec2::new(left, top), max: Vec2::new(right, bottom) }
    }

    #[inline]
    pub(super) fn meets(&self, other: &Self) -> bool {
        let [left, top, right, bottom] = self.sides;
        let [other_left, other_top, other_right, other_bottom] = other.sides;
        (left <= other_right) & (top <= other_bottom) & (other_left <= right) & (other_top <= bottom)
    }

    #[inline]
    pub(super) fn size(&self) -> [f32; 2] {
        let [left, top, right, bottom] = self.sides;
        [right - left, bottom - top]
    }

    #[inline]
    pub(super) fn fits(&self, limit: [f32; 2]) -> bool {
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
    /// The boxes that were too large for the current grid, and those that were too large for the one before.
    large: Vec<Proxy>,
    pending: Vec<Proxy>,
    batch: Batch,
}

pub(super) type Flow = ControlFlow<()>;

/// Pairs that wait to be handed over. A loop over many lets the processor fetch their entities side by side.
type Batch = Vec<Pair>;
/// The ids of two proxies.
type Pair = (u32, u32);

impl BroadPhase {
    /// Pairs among one set, until `pair` breaks.
    pub fn within(&mut self, all: &[Proxy], mut pair: impl FnMut(u32, u32) -> Flow) -> Flow {
        self.batches(all, None, &mut |batch| batch.iter().try_for_each(|&(a, b)| pair(a, b)))
    }

    /// Pairs of one from `a` and one from `b`, in that order, until `pair` breaks.
    pub fn between(&mut self, a: &[Proxy], b: &[Proxy], mut pair: impl FnMut(u32, u32) -> Flow) -> Flow {
        self.batches(a, Some(b), &mut |batch| batch.iter().try_for_each(|&(a, b)| pair(a, b)))
    }

    /// As [`between`](Self::between), or without `b` as [`within`](Self::within), many pairs at a time.
    pub(crate) fn batches(&mut self, a: &[Proxy], b: Option<&[Proxy]>, take: &mut dyn FnMut(&[Pair]) -> Flow) -> Flow {
        let Self { grid, large, pending, batch } = self;
        batch.clear();
        if let Some(b) = b.filter(|b| a.len() * b.len() <= FEW_PAIRS) {
            for first in a {
                for second in b {
                    if first.meets(second) {
                        batch.push((first.id, second.id));
                    }
                }
            }
            return take(batch);
        }
        // The smaller set is filed in the grid, and the larger set asks what it meets there.
        let is_a_filed = b.is_none_or(|b| a.len() < b.len());
        let filed = if is_a_filed { a } else { b.unwrap_or_default() };
        let asking = if is_a_filed { b } else { Some(a) };
        let mut found = |asker: &Proxy, other: &Proxy| {
            batch.push(if is_a_filed { (other.id, asker.id) } else { (asker.id, other.id) });
            if batch.len() == BATCH {
                take(batch)?;
                batch.clear();
            }
            Flow::Continue(())
        };
        let asking_size = asking.map_or([0.0; 2], usual_size);
        // Each round files the boxes of the usual size, and leaves the much larger ones for the next.
        let mut boxes = filed;
        while !boxes.is_empty() {
            grid.fill(boxes, usual_size(boxes).map(|side| side * 2.0), asking_size, large);
            if let Some(askers) = asking {
                grid.query(boxes, askers, &mut found)?;
            } else {
                grid.neighbours(boxes, &mut found)?;
                grid.query(boxes, large, &mut found)?;
            }
            std::mem::swap(pending, large);
            boxes = pending;
        }
        take(batch)
    }
}

/// With no more pairs than this, testing them all is quickest.
const FEW_PAIRS: usize = 64;
const BATCH: usize = 512;

/// A width and a height that three quarters of a sample stay within, so that some box fits both.
fn usual_size(boxes: &[Proxy]) -> [f32; 2] {
    const SAMPLE: usize = 32;
    [0, 1].map(|axis| {
        if boxes.len() <= 8 {
            return boxes.iter().map(|proxy| proxy.size()[axis]).fold(0.0, f32::max);
        }
        let mut sizes: [f32; SAMPLE] = std::array::from_fn(|index| boxes[index * boxes.len() / SAMPLE].size()[axis]);
        let (_, upper_quartile, _) = sizes.select_nth_unstable_by(SAMPLE * 3 / 4, f32::total_cmp);
        *upper_quartile
    })
}
