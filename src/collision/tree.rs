//! A box tree over the parts of one hitbox, so that a detailed mask costs only what is near the contact.

use super::Aabb;
use super::hitbox::Part;
use crate::meter;

const WORK_PER_NODE: usize = 8;

/// A node with no more parts than this is not split.
const LEAF: usize = 8;

#[derive(Clone, Debug)]
pub struct Tree {
    pub bounds: Aabb,
    /// A leaf has parts, and any other node has two halves.
    pub parts: Vec<Part>,
    halves: Vec<Tree>,
}

impl Tree {
    pub fn new(mut parts: Vec<Part>) -> Self {
        let bounds = parts.iter().map(|part| part.bounds).reduce(Aabb::union).unwrap_or_default();
        if parts.len() <= LEAF {
            return Self { bounds, parts, halves: Vec::new() };
        }
        let is_wide = bounds.size().x > bounds.size().y;
        let along = |part: &Part| if is_wide { part.bounds.center().x } else { part.bounds.center().y };
        parts.sort_by(|a, b| along(a).total_cmp(&along(b)));
        let second = parts.split_off(parts.len() / 2);
        Self { bounds, parts: Vec::new(), halves: vec![Self::new(parts), Self::new(second)] }
    }

    /// Visits the parts near `area` until `visit` returns true, and says whether it did.
    #[inline(always)]
    pub fn any(&self, area: &Aabb, visit: &mut impl FnMut(&Part) -> bool) -> bool {
        self.parts.iter().any(|part| part.bounds.meets(area) && visit(part))
            || (!self.halves.is_empty() && self.any_below(area, visit))
    }

    pub fn each(&self, visit: &mut impl FnMut(&Part)) {
        for part in &self.parts {
            visit(part);
        }
        for half in &self.halves {
            half.each(visit);
        }
    }

    fn any_below(&self, area: &Aabb, visit: &mut impl FnMut(&Part) -> bool) -> bool {
        meter::charge(WORK_PER_NODE);
        self.halves.iter().any(|half| half.bounds.meets(area) && half.any(area, visit))
    }
}
