//! All the places that the hitboxes of each type have been in.

use crate::collision::{Aabb, Vec2};
use crate::content::{Content, Role};
use crate::world::World;
use std::collections::BTreeMap;

/// A territory of more separate boxes than this becomes the one box around them.
const MOST_BOXES: usize = 16;
/// About how many entities of a type are looked at in a tick.
const SAMPLE: usize = 8;

/// Boxes that cover the places, and perhaps more.
#[derive(Clone, Default)]
pub struct Territory {
    boxes: Vec<Aabb>,
    /// The box around the positions of the entities.
    pub positions: Option<Aabb>,
}

impl Territory {
    pub fn add(&mut self, area: Aabb) {
        match self.boxes.iter_mut().find(|known| known.meets(&area)) {
            Some(known) => *known = known.union(area),
            None => self.boxes.push(area),
        }
        if self.boxes.len() > MOST_BOXES {
            let whole = self.boxes.drain(..).fold(area, Aabb::union);
            self.boxes.push(whole);
        }
    }

    fn add_positions(&mut self, positions: Aabb) {
        self.positions = Some(self.positions.map_or(positions, |known| known.union(positions)));
    }

    /// Boxes that only touch do not overlap, just as hitboxes that only touch do not hit.
    pub fn overlaps(&self, other: &Self) -> bool {
        let overlap =
            |a: &Aabb, b: &Aabb| a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y;
        self.boxes.iter().any(|own| other.boxes.iter().any(|other| overlap(own, other)))
    }
}

/// By type. Only players and hazards are followed.
#[derive(Clone, Default)]
pub struct Territories(BTreeMap<usize, Territory>);

impl Territories {
    pub fn observe(&mut self, content: &Content, world: &World) {
        for (kind, table) in world.tables.iter().enumerate() {
            if !matches!(content.kinds[kind].role, Role::Player | Role::Hazard) {
                continue;
            }
            for row in (0..table.ids.len()).step_by(table.ids.len() / SAMPLE + 1) {
                let Some(body) = world.body(content, kind, row) else { continue };
                let territory = self.0.entry(kind).or_default();
                territory.add_positions(Aabb::at(table.position(row)));
                let way_back: Vec2 = table.start(row) - table.position(row);
                for part in body.hitbox().part_boxes() {
                    territory.add(Aabb::around(&part.corners().map(|corner| body.to_world(corner))).swept(way_back));
                }
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (&kind, theirs) in &other.0 {
            let territory = self.0.entry(kind).or_default();
            for &area in &theirs.boxes {
                territory.add(area);
            }
            if let Some(positions) = theirs.positions {
                territory.add_positions(positions);
            }
        }
    }

    /// `None` for a type that was never seen with a hitbox.
    pub fn of(&self, kind: usize) -> Option<&Territory> {
        self.0.get(&kind)
    }
}
