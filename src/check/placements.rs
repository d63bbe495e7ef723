//! Where each type has been seen, in each pose. The lint compares only what can really meet.

use crate::content::Field;
use crate::world::World;
use std::collections::BTreeMap;

/// With more different values than this, an axis counts as free between its extremes.
const LANES: usize = 8;
/// How many entities of a type are looked at in a tick.
const SAMPLE: usize = 16;

/// The values of one coordinate, as stretches.
#[derive(Clone, Default)]
pub struct Lanes(Vec<(f64, f64)>);

impl Lanes {
    pub fn anywhere() -> Self {
        Self(vec![(-1e15, 1e15)])
    }

    /// Whether it is only a guess, for want of having seen the entity upright.
    pub fn is_anywhere(&self) -> bool {
        self.0 == Self::anywhere().0
    }

    fn add(&mut self, (low, high): (f64, f64)) {
        if !self.0.iter().any(|&(from, to)| from <= low && high <= to) {
            self.0.push((low, high));
        }
        if self.0.len() > LANES || self.0.iter().any(|(from, to)| from < to) {
            let whole = self.0.drain(..).fold((low, high), |(low, high), (from, to)| (low.min(from), high.max(to)));
            self.0.push(whole);
        }
    }

    /// Whether `other` can be `offset` further on than this, give or take `slack`.
    pub fn allows(&self, other: &Self, offset: f64, slack: f64) -> bool {
        self.0.iter().any(|(low, high)| {
            other.0.iter().any(|(from, to)| (from - high - slack..=to - low + slack).contains(&offset))
        })
    }
}

/// By type, pose and sprite.
#[derive(Clone, Default)]
pub struct Placements(BTreeMap<(usize, usize, Option<usize>), [Lanes; 2]>);

fn join(into: &mut [Lanes; 2], from: &[Lanes; 2]) {
    into.iter_mut().zip(from).for_each(|(into, from)| from.0.iter().for_each(|&stretch| into.add(stretch)));
}

impl Placements {
    pub fn observe(&mut self, world: &World) {
        for (kind, table) in world.tables.iter().enumerate() {
            for row in (0..table.ids.len()).step_by(table.ids.len() / SAMPLE + 1) {
                let at = table.position(row);
                let lanes = self.0.entry((kind, table.get(Field::Pose, row) as usize, table.sprite(row))).or_default();
                lanes.iter_mut().zip([at.x, at.y]).for_each(|(lanes, at)| lanes.add((at, at)));
                // The lint holds everything upright, so for what turns or flips it must try all sides.
                if table.get(Field::Angle, row) != 0.0 || table.get(Field::FlipX, row) != 0.0 {
                    *lanes = [Lanes::anywhere(), Lanes::anywhere()];
                }
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(look, lanes)| join(self.0.entry(*look).or_default(), lanes));
    }

    /// The poses and sprites that a type was seen with.
    pub fn of(&self, kind: usize) -> impl Iterator<Item = (usize, Option<usize>, &[Lanes; 2])> {
        self.0.range((kind, 0, None)..(kind + 1, 0, None)).map(|(&(_, pose, sprite), lanes)| (pose, sprite, lanes))
    }

    /// For a pose that was never seen: wherever the type was, or else anywhere.
    pub fn of_any_pose(&self, kind: usize) -> [Lanes; 2] {
        let mut all = <[Lanes; 2]>::default();
        self.of(kind).for_each(|(.., lanes)| join(&mut all, lanes));
        all.map(|lanes| if lanes.0.is_empty() { Lanes::anywhere() } else { lanes })
    }
}
