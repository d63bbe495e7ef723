//! Finds the contacts between entities and tiles, for a pair that has no response.

use super::bodies::{Bodies, BodyId};
use crate::collision::{self, Body, Contact};
use crate::content::map::Tilemap;
use crate::limits;
use crate::meter;
use crate::world::level::tiles::STOP;
use crate::world::movement::bends::BentBody;
use crate::world::{Detail, Found, Hit, PlacedTile};
use std::cell::Cell;
use std::ops::ControlFlow;

/// For the pair with this index. It breaks off if there are too many, or if the work is used up.
pub fn find(bodies: &Bodies, index: usize, found: &mut Found) -> ControlFlow<()> {
    let pair = &bodies.content.pairs[index];
    for side in 0..if pair.b.is_some() { 2 } else { 1 } {
        let tile_kinds = pair.side(1 - side);
        let Some(map) = bodies.world.map_among(bodies.content, tile_kinds) else { continue };
        let search = Search { bodies, map, tile_kinds, index, side, has_effect: bodies.world.has_effect(pair) };
        for &kind in pair.side(side) {
            for row in bodies.types[kind].table.living() {
                search.add_contacts_of(BodyId::new(kind, row), found);
                if found.touching.len() > limits::CONTACTS || meter::is_spent() {
                    return ControlFlow::Break(());
                }
            }
        }
    }
    ControlFlow::Continue(())
}

/// One side of a pair against the tiles of the other.
struct Search<'a> {
    bodies: &'a Bodies<'a>,
    map: &'a Tilemap,
    tile_kinds: &'a [usize],
    index: usize,
    /// That of the entities.
    side: usize,
    has_effect: bool,
}

impl Search<'_> {
    #[inline]
    fn add_contacts_of(&self, id: BodyId, found: &mut Found) {
        let swept = self.bodies.content.pairs[self.index].swept;
        let Some(bent) = self.bodies.bent_body(id, swept) else { return };
        if bent.bends.is_empty() {
            return self.each_met(&bent.body, |placed, body, time| {
                self.add(id, placed, body, if swept { time + 0.0 } else { 1.0 }, found);
            });
        }
        let first_own = found.touching.len();
        for leg in BentBody::legs([bent]) {
            self.each_met(&leg.bodies[0], |placed, body, share| {
                if found.touching[first_own..].iter().all(|&(_, tile)| tile != placed.handle) {
                    self.add(id, placed, body, leg.time_at(share), found);
                }
            });
        }
    }

    #[inline]
    fn each_met(&self, body: &Body, mut visit: impl FnMut(PlacedTile, &Body, f64)) {
        let world = self.bodies.world;
        let limit = Cell::new(1.0);
        let mut count = 0;
        world.tiles_met_by(self.map, self.tile_kinds, body, &limit, collision::time_of_impact, |placed, body, time| {
            visit(placed, body, time);
            count += 1;
            // One body may cover a whole map. The caller then refuses the tick.
            if count > limits::CONTACTS || meter::is_spent() {
                limit.set(STOP);
            }
        });
    }

    fn add(&self, id: BodyId, placed: PlacedTile, body: &Body, time: f64, found: &mut Found) {
        let Bodies { world, content, .. } = *self.bodies;
        let entity = self.bodies.entity(id);
        let describe = || {
            let solid = placed.body()?;
            let contact = Contact { time, ..collision::sweep(body, &solid)? };
            let tags = [world.tag(content, entity.handle, contact.shapes[0]), placed.tag(contact.shapes[1])];
            let is_thin = body.hitbox().is_thin() && solid.hitbox().is_thin();
            Some(Detail { contact, tags: tags.map(Option::<&_>::cloned), is_thin })
        };
        let mut sides = [entity, placed.entity()];
        let mut detail = if content.pairs[self.index].needs_details() { describe() } else { None };
        if self.side == 1 {
            sides.reverse();
            detail = detail.map(Detail::flipped);
        }
        found.add(Hit::new(self.index, sides, time), self.has_effect || placed.tile.damage.is_some(), detail);
    }
}
