//! `push`: entities that meet move apart, half each.
//!
//! A few rounds over the contacts cannot pass the pressure of a whole crowd out to its rim. So no pressure is let
//! build up: what began the tick inside a neighbour gives up some of its own move, as people do in a queue.

use crate::collision::{self, Vec2};
use crate::content::{Content, Field, NONE, Pair};
use crate::limits;
use crate::meter;
use crate::world::contacts::bodies::{Bodies, BodyId};
use crate::world::{Detail, Detector, EntityRef, Found, Hit, Overload, Random, World};
use std::ops::ControlFlow;

const WORK_PER_CANDIDATE: usize = 20;

const ROUNDS: usize = 4;
/// How many pixels of its move an entity gives up for each that it is inside one ahead of it.
const BRAKING: f64 = 6.0;
/// Two that are on the move may stay this far in each other, as shares of their pace and of their distance. Parting
/// them wholly would release the brakes on every other tick, and the crowd would tremble.
const SLACK_OF_PACE: f64 = 0.3;
const SLACK_OF_DISTANCE: f64 = 0.06;

/// Two entities that must end the tick at least `distance` apart along `normal`.
#[derive(Clone, Copy)]
struct Push {
    /// Their places among the members.
    members: [u32; 2],
    /// Toward the first.
    normal: Vec2,
    distance: f64,
    time: f64,
    pair: u32,
}

/// An entity of a type that pushes.
#[derive(Clone, Copy)]
struct Member {
    id: BodyId,
    from: Vec2,
    to: Vec2,
    /// The length of its own move.
    pace: f64,
    /// How deep it began in those ahead of it, times the length of its move.
    blocked: f64,
    /// An attached entity, or one that is new in this tick, holds its place.
    is_fixed: bool,
}

/// Keep it between ticks: it reuses its memory.
#[derive(Default)]
pub struct Pushes {
    members: Vec<Member>,
    /// By type: the place of its first row among the members.
    first_members: Vec<u32>,
    unsorted: Vec<Push>,
    /// By their first member, and then their second. The broad phase finds them in no order that can be relied on.
    all: Vec<Push>,
    starts: Vec<u32>,
}

impl Pushes {
    /// Call once motion has moved everything.
    pub fn find(&mut self, world: &mut World, content: &Content, detector: &mut Detector) -> Result<(), Overload> {
        self.list_members(world, content);
        self.unsorted.clear();
        let mut bodies = Bodies::solid(world, content);
        for &index in &content.pushing_pairs {
            let pair = &content.pairs[index];
            let counts = world.counts([&pair.a, pair.other()]);
            if counts.contains(&0) {
                continue;
            }
            detector.gather(&mut bodies, (&pair.a, pair.b.as_deref()), pair.swept, counts);
            let second = pair.b.as_ref().map(|_| detector.proxies[1].list());
            let flow = detector.broad.batches(detector.proxies[0].list(), second, &mut |candidates| {
                self.test_all(&bodies, index, candidates);
                let is_too_much = self.unsorted.len() > limits::CONTACTS || meter::is_spent();
                if is_too_much { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            if flow.is_break() {
                return Err(Overload { pair: index });
            }
        }
        if world.depth() > 0 {
            let is_awake = |member: u32| !world.is_asleep(bodies.handle(self.members[member as usize].id));
            self.unsorted.retain(|push| push.members.into_iter().all(is_awake));
        }
        self.sort();
        Ok(())
    }

    fn list_members(&mut self, world: &mut World, content: &Content) {
        const UNLISTED: u32 = u32::MAX;
        self.members.clear();
        self.first_members.clear();
        self.first_members.resize(content.kinds.len(), UNLISTED);
        let pairs = content.pairs.iter().filter(|pair| pair.pushes());
        for &kind in pairs.flat_map(|pair| pair.a.iter().chain(pair.other())) {
            if self.first_members[kind] != UNLISTED {
                continue;
            }
            self.first_members[kind] = self.members.len() as u32;
            let table = &mut world.tables[kind];
            table.pin_starts();
            self.members.extend((0..table.ids.len()).map(|row| Member {
                id: BodyId::new(kind, row),
                from: table.start(row),
                to: table.position(row),
                pace: (table.position(row) - table.start(row)).length(),
                blocked: 0.0,
                is_fixed: row >= table.settled || table.get(Field::Parent, row) != NONE,
            }));
        }
    }

    #[cfg_attr(target_arch = "wasm32", optimize(speed), inline(never))]
    fn test_all(&mut self, bodies: &Bodies, index: usize, candidates: &[(u32, u32)]) {
        meter::charge(WORK_PER_CANDIDATE * candidates.len());
        let pair = &bodies.content.pairs[index];
        for &(a, b) in candidates {
            self.test(bodies, (index, pair), BodyId(a), BodyId(b));
        }
    }

    #[inline(always)]
    fn test(&mut self, bodies: &Bodies, (index, pair): (usize, &Pair), a: BodyId, b: BodyId) {
        let is_reversed = pair.b.is_none() && bodies.handle(b) < bodies.handle(a);
        let (a, b) = std::hint::select_unpredictable(is_reversed, (b, a), (a, b));
        let [before, now] = bodies.apart(a, b, pair.swept);
        let members = [a, b].map(|id| self.first_members[id.kind()] + id.row() as u32);
        let (normal, distance, time) = if let Some(radii) = bodies.radii(a, b) {
            let Some(time) = collision::disc_time(before, radii, now - before) else { return };
            let apart = before.lerp(now, time);
            let length = apart.length();
            (if length > 0.0 { apart * (1.0 / length) } else { any_direction(members) }, radii, time)
        } else {
            let Some(contact) = bodies.sweep_shapes(a, b, pair.swept) else { return };
            let apart = before.lerp(now, contact.time);
            // Those that share a spot would otherwise all part along one line.
            let normal = if apart == Vec2::ZERO { any_side(contact.normal, members) } else { contact.normal };
            (normal, apart.dot(normal) + contact.depth, contact.time)
        };
        let time = if pair.swept { time + 0.0 } else { 1.0 };
        self.unsorted.push(Push { members, normal, distance, time, pair: index as u32 });
    }

    /// Counts the pushes of each member, which tells where they go.
    fn sort(&mut self) {
        self.starts.clear();
        self.starts.resize(self.members.len() + 1, 0);
        for push in &self.unsorted {
            self.starts[push.members[0] as usize + 1] += 1;
        }
        for member in 0..self.members.len() {
            self.starts[member + 1] += self.starts[member];
        }
        self.all.clone_from(&self.unsorted);
        for push in &self.unsorted {
            let place = &mut self.starts[push.members[0] as usize];
            self.all[*place as usize] = *push;
            *place += 1;
        }
        for of_one in self.all.chunk_by_mut(|a, b| a.members[0] == b.members[0]) {
            of_one.sort_unstable_by_key(|push| push.members[1]);
        }
    }

    fn ids(&self, push: &Push) -> [BodyId; 2] {
        push.members.map(|member| self.members[member as usize].id)
    }

    fn hit(&self, world: &World, push: &Push) -> Hit {
        let entity = |id: BodyId| -> EntityRef { world.tables[id.kind()].entity(id.row()) };
        Hit::new(push.pair as usize, self.ids(push).map(entity), push.time)
    }

    fn detail(&self, bodies: &Bodies, push: &Push) -> Option<Detail> {
        let [a, b] = self.ids(push);
        bodies.detail(a, b, bodies.content.pairs[push.pair as usize].swept, push.time)
    }

    /// The contacts that a `before` may cancel, each with its place among all.
    pub fn in_doubt(&self, world: &World, content: &Content) -> Vec<(usize, Hit, Detail)> {
        if content.pairs.iter().all(|pair| !pair.pushes() || pair.before.is_empty()) {
            return Vec::new();
        }
        let bodies = Bodies::solid(world, content);
        let pushes =
            self.all.iter().enumerate().filter(|(_, push)| !content.pairs[push.pair as usize].before.is_empty());
        pushes.filter_map(|(place, push)| Some((place, self.hit(world, push), self.detail(&bodies, push)?))).collect()
    }

    /// Moves all apart but the `refused`, whose places are sorted, and adds their contacts to `found`.
    pub fn carry_out(&mut self, world: &mut World, content: &Content, refused: &[usize], found: &mut Found) {
        if !refused.is_empty() {
            let mut places = 0..;
            self.all.retain(|_| places.next().is_some_and(|place| refused.binary_search(&place).is_err()));
        }
        self.add_contacts(world, content, found);
        let intended: Vec<Vec2> = self.members.iter().map(|member| member.to).collect();
        self.brake();
        for _ in 0..ROUNDS {
            self.part();
        }
        for (member, intended) in self.members.iter().zip(intended).filter(|(member, intended)| member.to != *intended)
        {
            // A `before` may have moved the entity meanwhile.
            let table = &mut world.tables[member.id.kind()];
            let moved_since = table.position(member.id.row()) - intended;
            table.set_position(member.id.row(), member.to + moved_since);
        }
    }

    #[cfg_attr(target_arch = "wasm32", optimize(speed), inline(never))]
    fn add_contacts(&self, world: &World, content: &Content, found: &mut Found) {
        let bodies = Bodies::solid(world, content);
        let have_effect: Vec<bool> = content.pairs.iter().map(|pair| pair.pushes() && world.has_effect(pair)).collect();
        for push in &self.all {
            let pair = push.pair as usize;
            let detail = if content.pairs[pair].needs_details() { self.detail(&bodies, push) } else { None };
            found.add(self.hit(world, push), have_effect[pair], detail);
        }
    }

    #[cfg_attr(target_arch = "wasm32", optimize(speed), inline(never))]
    fn brake(&mut self) {
        for push in &mut self.all {
            let [a, b] = push.members.map(|member| member as usize);
            let depth = (push.distance - (self.members[a].from - self.members[b].from).dot(push.normal)).max(0.0);
            let pace = self.members[a].pace.max(self.members[b].pace);
            push.distance -= depth.min(SLACK_OF_PACE * pace).min(SLACK_OF_DISTANCE * push.distance.abs());
            for (member, other, ahead) in [(a, b, -push.normal), (b, a, push.normal)] {
                // A crate presses on nothing by itself, so a row of them is no crowd.
                if self.members[other].pace == 0.0 && !self.members[other].is_fixed {
                    continue;
                }
                let member = &mut self.members[member];
                member.blocked += depth * (member.to - member.from).dot(ahead).max(0.0);
            }
        }
        for member in self.members.iter_mut().filter(|member| member.blocked > 0.0 && !member.is_fixed) {
            let given_up = BRAKING * member.blocked / (member.pace * member.pace);
            member.to = member.to.lerp(member.from, given_up.min(1.0));
        }
    }

    #[cfg_attr(target_arch = "wasm32", optimize(speed), inline(never))]
    fn part(&mut self) {
        for push in &self.all {
            let [a, b] = push.members.map(|member| member as usize);
            let depth = push.distance - (self.members[a].to - self.members[b].to).dot(push.normal);
            let shift = push.normal * depth.max(0.0);
            let [a_share, b_share] = match [self.members[a].is_fixed, self.members[b].is_fixed] {
                [false, false] => [0.5, 0.5],
                [false, true] => [1.0, 0.0],
                [true, false] => [0.0, 1.0],
                [true, true] => [0.0, 0.0],
            };
            self.members[a].to = self.members[a].to + shift * a_share;
            self.members[b].to = self.members[b].to - shift * b_share;
        }
    }
}

/// The same for the same two, and with no pattern among many.
fn any_direction([a, b]: [u32; 2]) -> Vec2 {
    Vec2::from_degrees(Random::new(u64::from(b.wrapping_sub(a))).index(3600) as f64 / 10.0)
}

fn any_side(normal: Vec2, members: [u32; 2]) -> Vec2 {
    normal.turned(Vec2::from_degrees((any_direction(members).degrees() / 90.0).round() * 90.0))
}
