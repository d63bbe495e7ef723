//! The paths of this tick that are no straight line, because something slid or bounced.

use crate::collision::{Aabb, Body, Vec2};
use crate::world::Handle;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A path that keeps this near to the straight line counts as that.
const NEARLY_STRAIGHT: f64 = 1.0;

/// Where an entity was at a time within the tick.
#[derive(Clone, Copy)]
pub struct Bend {
    pub time: f64,
    pub at: Vec2,
}

#[derive(Default)]
pub struct Bends {
    by_entity: FxHashMap<Handle, Vec<Bend>>,
    /// The types that have any.
    kinds: Vec<usize>,
}

impl Bends {
    pub(in crate::world) fn clear(&mut self) {
        if !self.kinds.is_empty() {
            self.by_entity.clear();
            self.kinds.clear();
        }
    }

    /// Keeps the bends of a path, if they matter.
    pub(in crate::world) fn note(&mut self, entity: Handle, [from, to]: [Vec2; 2], bends: &[Bend]) {
        let line = to - from;
        let strays = |bend: &Bend| {
            let share = if line == Vec2::ZERO { 0.0 } else { (bend.at - from).dot(line) / line.squared() };
            (bend.at - from.lerp(to, share.clamp(0.0, 1.0))).squared() > NEARLY_STRAIGHT * NEARLY_STRAIGHT
        };
        if bends.iter().any(strays) {
            self.by_entity.insert(entity, bends.to_vec());
            if !self.has_any(entity.kind()) {
                self.kinds.push(entity.kind());
            }
        }
    }

    #[inline]
    pub(in crate::world) fn has_any(&self, kind: usize) -> bool {
        self.kinds.contains(&kind)
    }

    #[inline]
    pub(in crate::world) fn of(&self, entity: Handle) -> &[Bend] {
        if self.has_any(entity.kind()) { self.by_entity.get(&entity).map_or(&[], Vec::as_slice) } else { &[] }
    }
}

/// Where something was at a time, on its way from `from` through its bends to `to`.
pub(in crate::world) fn position_at([from, to]: [Vec2; 2], bends: &[Bend], time: f64) -> Vec2 {
    let next = bends.partition_point(|bend| bend.time <= time);
    let start = next.checked_sub(1).map_or(Bend { time: 0.0, at: from }, |last| bends[last]);
    let end = bends.get(next).copied().unwrap_or(Bend { time: 1.0, at: to });
    if time >= end.time { end.at } else { start.at.lerp(end.at, (time - start.time) / (end.time - start.time)) }
}

/// A body with the bends of its path.
#[derive(Clone, Copy)]
pub(in crate::world) struct BentBody<'a> {
    pub body: Body<'a>,
    pub bends: &'a [Bend],
}

/// A stretch of the tick in which some bodies all go straight.
pub(in crate::world) struct Leg<'a, const N: usize> {
    pub bodies: [Body<'a>; N],
    start: f64,
    end: f64,
}

impl<const N: usize> Leg<'_, N> {
    /// The time in the tick at which this share of the leg has passed.
    pub fn time_at(&self, share: f64) -> f64 {
        self.start + (self.end - self.start) * share
    }
}

impl<'a> BentBody<'a> {
    pub fn swept_bounds(&self) -> Aabb {
        let at_bends = self.bends.iter().map(|bend| self.body.standing_at(bend.at).bounds());
        at_bends.fold(self.body.swept_bounds(), Aabb::union)
    }

    fn between(&self, start: f64, end: f64) -> Body<'a> {
        let at = |time| position_at([self.body.start(), self.body.position()], self.bends, time);
        self.body.standing_at(at(end)).coming_from(at(start))
    }

    /// In the order of time.
    pub fn legs<const N: usize>(bodies: [Self; N]) -> impl Iterator<Item = Leg<'a, N>> {
        let bends = bodies.iter().flat_map(|bent| bent.bends).map(|bend| bend.time);
        let mut times: SmallVec<[f64; 8]> = bends.chain([0.0, 1.0]).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        (1..times.len()).map(move |index| {
            let [start, end] = [times[index - 1], times[index]];
            Leg { bodies: bodies.map(|bent| bent.between(start, end)), start, end }
        })
    }
}
