//! The targets of homing, arranged anew in each tick.
//!
//! Of two targets that are equally near, this tree's shape decides which is found, and stored replays depend on that.
//! So homing cannot use the tables' own indexes, which find the older.

use crate::collision::{Aabb, Vec2};
use crate::meter;
use crate::world::{Handle, World};

const WORK_PER_NODE: usize = 4;

#[derive(Clone, Copy)]
struct Target {
    at: Vec2,
    handle: Handle,
}

/// One search for the target that is nearest to `from`.
struct Search {
    from: Vec2,
    except: Handle,
    best: Option<Target>,
    /// The square of the distance to `best`.
    least: f64,
}

/// A k-d tree splits along x and y in turn.
fn along(point: Vec2, depth: usize) -> f64 {
    if depth.is_multiple_of(2) { point.x } else { point.y }
}

impl Search {
    fn new(from: Vec2, except: Handle) -> Self {
        Self { from, except, best: None, least: 0.0 }
    }

    fn consider(&mut self, target: Target) {
        let distance = (target.at - self.from).squared();
        let is_better = self.best.is_none_or(|best| (distance, target.handle) < (self.least, best.handle));
        if is_better && target.handle != self.except {
            self.best = Some(target);
            self.least = distance;
        }
    }

    /// `gap` is how far away the area of these targets is, along each axis.
    fn descend(&mut self, tree: &[Target], depth: usize, gap: Vec2) {
        let (low, [middle, high @ ..]) = tree.split_at(tree.len() / 2) else { return };
        if self.best.is_some() && gap.squared() >= self.least {
            return;
        }
        meter::charge(WORK_PER_NODE);
        self.consider(*middle);
        let beyond = along(self.from, depth) - along(middle.at, depth);
        let [near, far] = if beyond <= 0.0 { [low, high] } else { [high, low] };
        self.descend(near, depth + 1, gap);
        let gap = if depth.is_multiple_of(2) { Vec2::new(beyond, gap.y) } else { Vec2::new(gap.x, beyond) };
        self.descend(far, depth + 1, gap);
    }
}

/// Positions arranged as a k-d tree, for many questions.
pub struct TargetTree {
    targets: Vec<Target>,
    area: Aabb,
}

/// Puts the median in the middle, and does the same for each half.
fn arrange(targets: &mut [Target], depth: usize) {
    if targets.len() <= 1 {
        return;
    }
    let order =
        |a: &Target, b: &Target| along(a.at, depth).total_cmp(&along(b.at, depth)).then(a.handle.cmp(&b.handle));
    let (low, _, high) = targets.select_nth_unstable_by(targets.len() / 2, order);
    arrange(low, depth + 1);
    arrange(high, depth + 1);
}

impl TargetTree {
    pub fn nearest(&self, from: Vec2, except: Handle) -> Option<Vec2> {
        let mut search = Search::new(from, except);
        let gap = from - from.max(self.area.min).min(self.area.max);
        search.descend(&self.targets, 0, gap);
        search.best.map(|best| best.at)
    }
}

impl World {
    fn targets(&self, kinds: &[usize]) -> impl Iterator<Item = Target> {
        let tables = kinds.iter().map(|&kind| &self.tables[kind]);
        tables.flat_map(|table| table.living().map(|row| Target { at: table.position(row), handle: table.ids[row] }))
    }

    pub(super) fn target_tree(&self, kinds: &[usize]) -> TargetTree {
        let mut targets: Vec<_> = self.targets(kinds).collect();
        arrange(&mut targets, 0);
        let area = targets.iter().map(|target| Aabb::at(target.at)).reduce(Aabb::union).unwrap_or_default();
        TargetTree { targets, area }
    }
}
