//! The contacts of pairs that have `tags`. The same two entities can have several in a tick, so each has its own history.

use super::bodies::{Bodies, BodyId};
use super::detector::{Detail, Detector, Hit};
use crate::collision::{self, Body, Contact, Hitbox, Vec2};
use crate::content::{Content, HitboxSet};
use crate::world::movement::bends::BentBody;
use crate::world::{EntityRef, Handle, PlacedTile, TaggedTouch, World};
use crate::{limits, meter};
use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Arc;

const WORK_PER_CANDIDATE: usize = 40;

impl World {
    pub fn touching_by_tag(&self) -> impl Iterator<Item = &(Handle, Handle)> {
        self.globals.tagged_touches.iter().map(|touch| &touch.pair)
    }

    /// As [`history_of`](Self::history_of).
    pub fn history_of_tagged(&self, hit: &Hit, tags: u64) -> (bool, bool) {
        let earlier = &self.globals.tagged_touches;
        let found = earlier.binary_search_by_key(&((hit.a, hit.b), tags), |touch| (touch.pair, touch.tags));
        (found.is_err(), !found.is_ok_and(|index| earlier[index].has_begun))
    }

    /// Takes those of this tick. Those under a pushed scene stay as they were.
    pub fn note_tagged_touches(&mut self, mut touches: Vec<TaggedTouch>) {
        self.globals.contacts += touches.len() as u64;
        touches.extend(
            self.globals
                .tagged_touches
                .iter()
                .filter(|touch| self.is_asleep(touch.pair.0) || self.is_asleep(touch.pair.1)),
        );
        touches.sort_unstable();
        self.globals.tagged_touches = touches;
    }
}

fn sweep(bodies: [BentBody; 2], swept: bool) -> Option<Contact> {
    let is_straight = bodies.iter().all(|bent| bent.bends.is_empty());
    let contact = match is_straight {
        true => collision::sweep(&bodies[0].body, &bodies[1].body),
        false => BentBody::legs(bodies).find_map(|leg| {
            collision::sweep(&leg.bodies[0], &leg.bodies[1])
                .map(|contact| Contact { time: leg.time_at(contact.time), ..contact })
        }),
    };
    // Adding zero turns a negative zero into a plain one, which sorts first by its bits.
    contact.map(|contact| Contact { time: if swept { contact.time + 0.0 } else { 1.0 }, ..contact })
}

/// Without a set, it is the trail.
fn tag_in(set: Option<&HitboxSet>, shape: usize) -> Option<Arc<str>> {
    set.map_or_else(|| Some("trail".into()), |set| set.shapes[shape].tag.clone())
}

fn between_entities(sides: &[Bodies; 2], [a, b]: [BodyId; 2], swept: bool) -> Option<Detail> {
    sides[0].parts(a, swept).find_map(|(first, first_set)| {
        sides[1].parts(b, swept).find_map(|(second, second_set)| {
            let contact = sweep([first, second], swept)?;
            let tags = [tag_in(first_set, contact.shapes[0]), tag_in(second_set, contact.shapes[1])];
            Some(Detail { contact, tags, is_thin: first.body.hitbox().is_thin() && second.body.hitbox().is_thin() })
        })
    })
}

/// As the entity sees it.
fn with_a_tile(
    own: (BentBody, Option<&HitboxSet>),
    placed: PlacedTile,
    tag: Option<&Arc<str>>,
    swept: bool,
) -> Option<Detail> {
    let shapes = placed.tile.shapes.as_ref()?;
    let counted: Vec<usize> =
        (0..shapes.shapes.len()).filter(|&shape| tag.is_none() || placed.tag(shape) == tag).collect();
    let hitbox = Hitbox::new(&counted.iter().map(|&shape| shapes.shapes[shape].clone()).collect::<Vec<_>>()).ok()?;
    let tile = (!hitbox.is_empty()).then(|| BentBody { body: Body::new(&hitbox, placed.corner), bends: &[] })?;
    let contact = sweep([own.0, tile], swept)?;
    let tags = [tag_in(own.1, contact.shapes[0]), placed.tag(counted[contact.shapes[1]]).cloned()];
    Some(Detail { contact, tags, is_thin: false })
}

impl Detector {
    /// For the pair with this index. It breaks off if there are too many, or if the work is used up.
    pub(super) fn find_tagged(&mut self, world: &World, content: &Content, index: usize) -> ControlFlow<()> {
        let pair = &content.pairs[index];
        let maps = [0, 1].map(|side| world.map_among(content, pair.side(side)));
        let counts = world.counts([&pair.a, pair.other()]);
        let is_there = |side: usize| counts[side] > 0 || maps[side].is_some();
        let Some(tags) = pair.tags.as_ref().filter(|_| is_there(0) && is_there(1)) else {
            return ControlFlow::Continue(());
        };

        let sides = [0, 1].map(|side| {
            let is_on_side = |kind: &usize| pair.side(side).binary_search(kind).is_ok();
            let bodies = Bodies::with_tags(world, content, |kind| is_on_side(&kind).then_some(tags.0[side].as_deref()));
            self.proxies[side].clear();
            for &kind in pair.side(side).iter().filter(|&&kind| world.tables[kind].count() > 0) {
                bodies.bound_all(kind, pair.swept, &mut self.proxies[side]);
            }
            bodies
        });
        let mut met: Vec<([EntityRef; 2], Detail)> = Vec::new();
        let room = limits::CONTACTS.saturating_sub(self.found.hits.len());
        let go_on = |count: usize| {
            if count > room || meter::is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.broad.batches(self.proxies[0].list(), Some(self.proxies[1].list()), &mut |candidates| {
            meter::charge(WORK_PER_CANDIDATE * candidates.len());
            for ids in candidates.iter().filter(|(a, b)| a != b).map(|&(a, b)| [BodyId(a), BodyId(b)]) {
                met.extend(
                    between_entities(&sides, ids, pair.swept).map(|detail| (ids.map(|id| sides[0].entity(id)), detail)),
                );
            }
            go_on(met.len())
        })?;

        for side in 0..2 {
            let Some(map) = maps[1 - side] else { continue };
            let rows = pair
                .side(side)
                .iter()
                .flat_map(|&kind| world.tables[kind].living().map(move |row| BodyId::new(kind, row)));
            for (id, own) in rows.flat_map(|id| sides[side].parts(id, pair.swept).map(move |own| (id, own))) {
                world.tiles_along(map, own.0.swept_bounds(), Vec2::ZERO, &Cell::new(1.0), |placed, _| {
                    let is_wanted = pair.side(1 - side).contains(&placed.tile.kind) && go_on(met.len()).is_continue();
                    let detail =
                        is_wanted.then(|| with_a_tile(own, placed, tags.0[1 - side].as_ref(), pair.swept)).flatten();
                    let entity = sides[side].entity(id);
                    met.extend(detail.map(|it| {
                        if side == 0 {
                            ([entity, placed.entity()], it)
                        } else {
                            ([placed.entity(), entity], it.flipped())
                        }
                    }));
                });
                go_on(met.len())?;
            }
        }

        met.sort_by_key(|(entities, _)| entities.map(|entity| entity.handle));
        met.dedup_by_key(|(entities, _)| entities.map(|entity| entity.handle));
        for (entities, detail) in met {
            self.found.add_tagged(Hit::new(index, entities, detail.contact.time), detail);
        }
        ControlFlow::Continue(())
    }
}
