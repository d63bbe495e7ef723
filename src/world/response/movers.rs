//! Takes the entities that slide or bounce in order, and writes what becomes of them into the world.

use super::fitting;
use super::footing::Footing;
use super::solver::{Impact, Plan};
use super::surroundings::{Moment, Pairing, Rule, Rules, SolidKind, Surroundings};
use crate::collision::{self, Aabb, Contact, Vec2};
use crate::content::{Content, Edges, Field, NONE, Responder, Response};
use crate::meter;
use crate::world::{Detail, EntityRef, Found, Handle, Hit, PlacedTile, Table, World};

/// How far a body is pressed into a solid, to learn where and with which shapes they touch.
const PRESSED_IN: f64 = 1.0 / 256.0;

/// A body with next to no size would slip through the seam between two tiles.
const LEAST_SCALE: f64 = 1.0 / 128.0;

pub struct Crush {
    pub entity: Handle,
    pub by: Handle,
}

/// Keep it between ticks: it reuses its memory.
#[derive(Default)]
pub struct Movers {
    /// Both are by type.
    rules: Vec<Rules>,
    solids: Vec<SolidKind>,
    /// By pair.
    have_effect: Vec<bool>,
    /// What stands on something comes after it.
    order: Vec<EntityRef>,
    pub crushes: Vec<Crush>,
}

fn rules_of(responder: &Responder, content: &Content) -> Rules {
    let mut rules = Rules::default();
    for &(index, side) in &responder.pairs {
        let pair = &content.pairs[index];
        let Some(response) = pair.responses[side] else { continue };
        for &kind in pair.side(1 - side) {
            let is_tile = content.kinds[kind].is_tile;
            let response = if is_tile { response.against_tiles() } else { response };
            // A slope of exactly `max_slope` is a floor, whatever rounding does to its normal.
            let least_upward = response.max_slope().x - 1e-9;
            let is_mutual = pair.responses[1 - side].is_some();
            let pairing = Pairing { pair: index, is_second: side == 1, is_one_group: pair.b.is_none() };
            let rule = Rule { kind, pairing, response, least_upward, is_mutual };
            if is_tile {
                rules.for_tiles.push(rule);
            } else if !pair.pushes() {
                rules.for_entities.push(rule);
            }
        }
    }
    rules
}

impl Movers {
    fn learn_rules(&mut self, content: &Content) {
        if self.rules.is_empty() {
            self.rules.resize_with(content.kinds.len(), Rules::default);
            self.solids.resize(content.kinds.len(), SolidKind::default());
            for responder in &content.responders {
                self.rules[responder.kind] = rules_of(responder, content);
            }
        }
    }

    /// Call at the start of a tick. A slider that was spawned or teleported learns what it touches, with no move.
    pub fn find_footing(&mut self, world: &mut World, content: &Content) {
        self.learn_rules(content);
        let mut placed = Vec::new();
        for responder in &content.responders {
            let Rules { for_tiles, for_entities } = &self.rules[responder.kind];
            if for_tiles.iter().chain(for_entities).any(|rule| matches!(rule.response, Response::Slide { .. })) {
                let table = &world.tables[responder.kind];
                let is_new = |&row: &usize| table.get(Field::AnchorX, row) == NONE && is_free(world, table, row);
                placed.extend((0..table.ids.len()).filter(is_new).map(|row| table.entity(row)));
            }
        }
        if placed.is_empty() {
            return;
        }
        for kind in &mut self.solids {
            kind.is_waiting.clear();
        }
        self.measure_solids(world, content);
        for entity in placed {
            let at = world.table(entity).position(entity.row);
            let velocity = world.table(entity).velocity(entity.row);
            let Some(around) = self.surroundings(world, content, entity, &[]) else { continue };
            let here = around.cast(at, Vec2::ZERO, Moment::START);
            if here.inside.is_empty() && !meter::is_spent() {
                let footing = around.footing(at, &around.feel(at, Moment::START), velocity, velocity.x);
                drop((here, around));
                set_footing(world.table_mut(entity), entity.row, footing);
            }
        }
    }

    /// Call once motion has moved everything. Gives how many are to move again.
    pub fn begin(&mut self, world: &mut World, content: &Content) -> usize {
        self.learn_rules(content);
        self.crushes.clear();
        self.order.clear();
        for same_rank in content.responders.chunk_by(|a, b| a.rank == b.rank) {
            let first = self.order.len();
            for responder in same_rank {
                self.list_movers(world, content, responder.kind);
            }
            let mut rules = same_rank.iter().flat_map(|responder| &self.rules[responder.kind].for_entities);
            if rules.any(|rule| rule.is_mutual) {
                let height = |entity: &EntityRef| world.table(*entity).start(entity.row).y;
                self.order[first..].sort_by(|a, b| height(b).total_cmp(&height(a)).then(a.handle.cmp(&b.handle)));
            }
        }
        self.measure_solids(world, content);
        self.have_effect.clear();
        self.have_effect.extend(content.pairs.iter().map(|pair| pair.has_response() && world.has_effect(pair)));
        self.order.len()
    }

    fn list_movers(&mut self, world: &mut World, content: &Content, kind: usize) {
        let is_waiting = &mut self.solids[kind].is_waiting;
        is_waiting.clear();
        for row in 0..world.tables[kind].settled {
            let table = &world.tables[kind];
            let moves = is_free(world, table, row);
            is_waiting.push(moves);
            if moves {
                self.order.push(table.entity(row));
                world.clamp_early(content, kind, row);
            }
        }
    }

    fn measure_solids(&mut self, world: &World, content: &Content) {
        let rules = content.responders.iter().flat_map(|responder| &self.rules[responder.kind].for_entities);
        let mut kinds: Vec<usize> = rules.map(|rule| rule.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        for kind in kinds.into_iter().filter(|&kind| world.tables[kind].count() > 0) {
            let table = &world.tables[kind];
            let travels = (0..table.settled).map(|row| longer_side(table.position(row) - table.start(row)));
            self.solids[kind].travel = travels.fold(0.0, f64::max);
            self.solids[kind].reach = world.reach(content, kind);
            let turns = |row: usize| table.get(Field::OneWay, row) != 0.0 && table.turned_by(row) != 0.0;
            let may_turn = table.is_used(Field::OneWay) && table.is_used(Field::Angle);
            self.solids[kind].has_turning_planks = may_turn && (0..table.settled).any(turns);
        }
    }

    pub fn entity(&self, turn: usize) -> EntityRef {
        self.order[turn]
    }

    /// Works out the way of an entity that passes through the `refused`. `None` if it has no hitbox, or is gone.
    #[inline]
    pub fn plan<'p>(
        &self,
        world: &mut World,
        content: &Content,
        entity: EntityRef,
        refused: &[Handle],
        plan: &'p mut Plan,
    ) -> Option<&'p Plan> {
        fitting::plan(self.surroundings(world, content, entity, refused).as_ref()?, entity, plan);
        Some(plan)
    }

    #[inline(always)]
    fn surroundings<'a>(
        &'a self,
        world: &'a mut World,
        content: &'a Content,
        entity: EntityRef,
        refused: &[Handle],
    ) -> Option<Surroundings<'a>> {
        let rules = &self.rules[entity.kind()];
        for rule in &rules.for_entities {
            world.tables[rule.kind].refresh_index();
        }
        let body = world.solid_body(content, entity.kind(), entity.row).filter(|_| world.is_alive(entity))?;
        let body = body.scaled_by_at_least(LEAST_SCALE);
        let anchor = Vec2::new(world.get(entity, Field::AnchorX), world.get(entity, Field::AnchorY));
        Some(Surroundings {
            world,
            content,
            map: world.map(content).filter(|_| !rules.for_tiles.is_empty()),
            rules,
            kinds: &self.solids,
            mover: entity.handle,
            body,
            own_box: body.standing_at(Vec2::ZERO).extent(),
            anchor: (anchor.x != NONE).then_some(anchor),
            passed: if refused.is_empty() { Default::default() } else { refused.into() },
        })
    }

    /// Moves an entity by its plan, and adds its contacts to `found`.
    pub fn carry_out(
        &mut self,
        world: &mut World,
        content: &Content,
        entity: EntityRef,
        plan: Option<&Plan>,
        found: &mut Found,
    ) {
        let row = entity.row;
        self.solids[entity.kind()].is_waiting[row] = false;
        world.table_mut(entity).set(Field::Dropping, row, 0.0);
        let Some(plan) = plan else { return world.lose_footing(entity) };
        for impact in &plan.impacts {
            self.add_contact(world, content, entity, impact, found);
        }
        self.crushes.extend(plan.crushed_by.map(|by| Crush { entity: entity.handle, by }));

        let table = &mut world.tables[entity.kind()];
        let start = table.start(row);
        table.set_position(row, plan.end);
        table.set_velocity(row, plan.velocity);
        set_footing(table, row, plan.footing);
        let drop_floor = plan.drop_floor.filter(|_| plan.footing.standing_on.is_none());
        table.set(Field::DropFloor, row, drop_floor.map_or(NONE, |floor| floor.0 as f64));
        if let Some(anchor) = plan.anchor {
            table.set(Field::AnchorX, row, anchor.x);
            table.set(Field::AnchorY, row, anchor.y);
        }
        table.face(row..row + 1);
        world.bends.note(entity.handle, [start, plan.end], &plan.bends);
        let travel = &mut self.solids[entity.kind()].travel;
        *travel = travel.max(longer_side(plan.end - start));
    }

    fn add_contact(&self, world: &World, content: &Content, entity: EntityRef, impact: &Impact, found: &mut Found) {
        let hit = impact.hit(entity);
        let has_effect =
            self.have_effect[impact.pairing.pair] || (content.maps.do_damage && impact.solid.handle.is_tile());
        let needs_details = content.pairs[impact.pairing.pair].needs_details();
        found.add(hit, has_effect, needs_details.then(|| impact.detail(world, content, entity)));
    }

    /// Call when all have moved.
    pub fn finish(&self, world: &mut World, content: &Content, found: &mut Found) {
        let mut crushed = self.crushes.iter().map(|crush| crush.entity).peekable();
        let mut safe_ranges = vec![None; content.kinds.len()];
        for &entity in &self.order {
            let is_crushed = crushed.next_if_eq(&entity.handle).is_some();
            let safe = *safe_ranges[entity.kind()].get_or_insert_with(|| world.safe_ranges(content, entity.kind()));
            if is_crushed || !world.table_mut(entity).note_if_well_inside(entity.row, safe) {
                meet_the_edges(world, content, entity, is_crushed);
            }
        }
        world.follow_parents(content);
        // Two that respond to each other have each reported their contact.
        if self.rules.iter().flat_map(|rules| &rules.for_entities).any(|rule| rule.is_mutual) {
            found.drop_repeats();
        }
    }
}

/// An attached entity goes where its parent goes.
#[inline]
fn is_free(world: &World, table: &Table, row: usize) -> bool {
    table.is_alive(row) && table.get(Field::Parent, row) == NONE && !world.is_asleep(table.ids[row])
}

#[inline]
fn set_footing(table: &mut Table, row: usize, footing: Footing) {
    table.set(Field::StandingOn, row, footing.standing_on.map_or(NONE, |floor| floor.0 as f64));
    table.set(Field::OnCeiling, row, f64::from(u8::from(footing.is_on_ceiling)));
    table.set(Field::OnWall, row, footing.wall);
}

/// An edge may undo a mover's move, but not press one that has grown into the wall beside it.
fn meet_the_edges(world: &mut World, content: &Content, entity: EntityRef, is_crushed: bool) {
    let table = world.table(entity);
    let way = Aabb::around(&[table.start(entity.row), table.position(entity.row)]);
    let rule = Edges::from_stored(table.get(Field::Edges, entity.row));
    world.at_edge(content, entity.kind(), entity.row);
    if rule == Edges::Clamp || (rule == Edges::Bounce && is_crushed) {
        let table = world.table_mut(entity);
        table.set_position(entity.row, table.position(entity.row).max(way.min).min(way.max));
    }
}

fn longer_side(travel: Vec2) -> f64 {
    travel.x.abs().max(travel.y.abs())
}

impl Impact {
    /// Whether the pair has the solid first.
    fn is_reversed(&self, mover: EntityRef) -> bool {
        if self.pairing.is_one_group { self.solid.handle < mover.handle } else { self.pairing.is_second }
    }

    pub fn hit(&self, mover: EntityRef) -> Hit {
        let sides = if self.is_reversed(mover) { [self.solid, mover] } else { [mover, self.solid] };
        Hit::new(self.pairing.pair, sides, self.time + 0.0)
    }

    /// As the `a` of its [`hit`](Self::hit) sees it.
    pub fn detail(&self, world: &World, content: &Content, mover: EntityRef) -> Detail {
        let [at, solid_at] = self.positions;
        let inward = self.normal * -PRESSED_IN;
        let solid = match PlacedTile::of(content, self.solid.handle) {
            Some((placed, _)) => placed.body(),
            None => world.solid_body(content, self.solid.kind(), self.solid.row),
        };
        let bodies = world.solid_body(content, mover.kind(), mover.row).zip(solid);
        let pressed = bodies.and_then(|(own, solid)| {
            collision::sweep(&own.standing_at(at + inward).coming_from(at - inward), &solid.standing_at(solid_at))
        });
        // Where only corners meet, pressing finds nothing.
        let nearest_corner = || {
            let solid = solid.map(|solid| solid.standing_at(solid_at).bounds()).unwrap_or_default();
            bodies.map_or(at, |(own, _)| own.standing_at(at).bounds().center().max(solid.min).min(solid.max))
        };
        let shapes = pressed.map_or([0; 2], |pressed| pressed.shapes);
        let point = pressed.map_or_else(nearest_corner, |pressed| pressed.point);
        let contact = Contact { point, normal: self.normal + Vec2::ZERO, depth: 0.0, time: self.time, shapes };
        let tag = |entity: EntityRef, shape| {
            content.kinds[entity.kind()]
                .solid_tag
                .as_ref()
                .or_else(|| world.tag(content, entity.handle, shape))
                .cloned()
        };
        let detail = Detail { contact, tags: [tag(mover, shapes[0]), tag(self.solid, shapes[1])], is_thin: false };
        if self.is_reversed(mover) { detail.flipped() } else { detail }
    }
}
