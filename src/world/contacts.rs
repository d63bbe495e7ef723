//! Finds the tick's contacts for every declared pair.

use super::bodies::{Bodies, BodyId, Proxies};
use super::{EntityRef, Handle, World, tile_contacts};
use crate::collision::{BroadPhase, Contact, Sieve};
use crate::content::{Content, Field, Pair};
use crate::meter::Meter;
use crate::{cpu, limits};
use std::ops::ControlFlow;
use std::sync::Arc;

/// A table this large, against a group at least [`OUTNUMBERED`] times smaller, is sifted first.
const CROWD: usize = 512;
const OUTNUMBERED: usize = 8;
/// About what the broad phase takes for each box.
const NANOSECONDS_PER_BOX: usize = 12;

/// Two entities, or an entity and a tile, that touched. `a` is from the pair's first group, or is the older if there is only one.
#[derive(Clone, Copy)]
pub struct Hit {
    pub time: f64,
    pub a: Handle,
    pub b: Handle,
    rows: [u32; 2],
    pub pair: u32,
    /// An index into the details, or past their end if nobody listens.
    detail: u32,
}

impl Hit {
    #[inline(always)]
    pub fn new(pair: usize, [a, b]: [EntityRef; 2], time: f64) -> Self {
        Self { time, a: a.handle, b: b.handle, rows: [a.row as u32, b.row as u32], pair: pair as u32, detail: u32::MAX }
    }

    /// The two in spawn order.
    pub fn entities(&self) -> (Handle, Handle) {
        (self.a.min(self.b), self.a.max(self.b))
    }

    /// `a`, then `b`.
    pub fn sides(&self) -> [EntityRef; 2] {
        let [a_row, b_row] = self.rows.map(|row| row as usize);
        [EntityRef { handle: self.a, row: a_row }, EntityRef { handle: self.b, row: b_row }]
    }
}

/// A contact as `a` sees it, worked out before any callback can move things.
pub struct Detail {
    pub contact: Contact,
    pub tags: [Option<Arc<str>>; 2],
    /// Neither side has an area.
    pub is_thin: bool,
}

impl Detail {
    /// As `b` sees it.
    pub(super) fn flipped(self) -> Self {
        let [own, other] = self.tags;
        Self { contact: self.contact.flipped(), tags: [other, own], ..self }
    }
}

/// This pair of groups produced too many contacts, or took too long.
pub struct Overload {
    pub pair: usize,
}

#[derive(Default)]
pub struct Found {
    /// The contacts that have an effect, in the order to deliver them.
    pub hits: Vec<Hit>,
    /// Every two entities that touched.
    pub touching: Vec<(Handle, Handle)>,
    /// Those of them whose response a `before` has cancelled, and that were yet to begin.
    pub cancelled: Vec<(Handle, Handle)>,
    details: Vec<Detail>,
}

impl Found {
    pub fn clear(&mut self) {
        self.hits.clear();
        self.touching.clear();
        self.cancelled.clear();
        self.details.clear();
    }

    /// Keeps the earliest contact of each two entities.
    pub(super) fn drop_repeats(&mut self) {
        self.hits.sort_by_key(|hit| (hit.entities(), hit.time.to_bits()));
        self.hits.dedup_by_key(|hit| hit.entities());
        self.touching.sort_unstable();
        self.touching.dedup();
    }

    /// `detail` is needed only if a script listens.
    #[inline(always)]
    pub(super) fn add(&mut self, mut hit: Hit, has_effect: bool, detail: Option<Detail>) {
        self.touching.push(hit.entities());
        if let Some(detail) = detail {
            hit.detail = self.details.len() as u32;
            self.details.push(detail);
        }
        if has_effect {
            self.hits.push(hit);
        }
    }

    pub fn detail(&self, hit: &Hit) -> Option<&Detail> {
        self.details.get(hit.detail as usize)
    }
}

/// Keep it between ticks: it reuses its memory.
#[derive(Default)]
pub struct Detector {
    pub found: Found,
    pub(super) broad: BroadPhase,
    sieve: Sieve,
    /// For the two groups of a pair.
    pub(super) proxies: [Proxies; 2],
    sifted_rows: Vec<u32>,
}

impl World {
    /// How many entities each side of a pair has.
    pub(super) fn counts(&self, pair: &Pair) -> [usize; 2] {
        [0, 1].map(|side| pair.side(side).iter().map(|&kind| self.tables[kind].count()).sum())
    }

    /// Whether the contacts of a pair need to be delivered, leaving aside the damage of tiles.
    pub(super) fn has_effect(&self, pair: &Pair) -> bool {
        let does_damage = || pair.a.iter().chain(pair.other()).any(|&kind| self.tables[kind].is_used(Field::Damage));
        // A contact that F4 drops is not counted, so then even those without an effect must be looked at.
        pair.heard || self.overrides.is_unhurtable || does_damage()
    }
}

impl Detector {
    /// Adds to what has been `found` by the responses, whose pairs are not tested again.
    pub fn find(&mut self, world: &mut World, content: &Content, meter: &Meter) -> Result<(), Overload> {
        world.halted.clear();
        for table in &mut world.tables {
            table.pin_starts();
        }
        let mut bodies = None;
        for (index, pair) in content.pairs.iter().enumerate().filter(|(_, pair)| !pair.has_response()) {
            let counts = world.counts(pair);
            if counts == [0, 0] || (counts.contains(&0) && world.map(content).is_none()) {
                continue;
            }
            let bodies = bodies.get_or_insert_with(|| Bodies::new(world, content));
            let mut flow = tile_contacts::find(bodies, index, meter, &mut self.found);
            if flow.is_continue() && !counts.contains(&0) {
                self.gather(bodies, pair, counts);
                flow = self.test(bodies, index, meter);
            }
            if flow.is_break() {
                return Err(Overload { pair: index });
            }
        }
        if world.depth() > 0 {
            let are_awake = |(a, b): (Handle, Handle)| !world.is_asleep(a) && !world.is_asleep(b);
            self.found.hits.retain(|hit| are_awake(hit.entities()));
            self.found.touching.retain(|&pair| are_awake(pair));
        }
        self.found.hits.sort_unstable_by_key(|hit| (hit.time.to_bits(), hit.entities()));
        Ok(())
    }

    /// Fills `proxies` with the members of each group that might touch the other.
    pub(super) fn gather(&mut self, bodies: &mut Bodies, pair: &Pair, counts: [usize; 2]) {
        let groups = [&pair.a[..], pair.b.as_deref().unwrap_or_default()];
        let swept = pair.swept;
        let few = usize::from(counts[1] < counts[0]);
        let many = 1 - few;
        let sifts = pair.b.is_some() && counts[many] >= CROWD.max(counts[few] * OUTNUMBERED);
        bodies.remember(if sifts { groups[few] } else { &[] }, swept);
        let [targets, crowd] = self.proxies.get_disjoint_mut([few, many]).expect("they are 0 and 1");
        targets.clear();
        crowd.clear();
        for &kind in groups[few] {
            bodies.bound_all(kind, swept, targets);
        }
        for &kind in groups[many] {
            let of_type = &bodies.types[kind];
            let strays = bodies.world.bends.has_any(kind) || of_type.has_ribbons();
            if !sifts || of_type.table.ids.len() < CROWD || strays {
                bodies.bound_all(kind, swept, crowd);
                continue;
            }
            let reach = match of_type.plain {
                Some(plain) => {
                    let farthest = plain.bounds().max.max(-plain.bounds().min);
                    farthest.x.max(farthest.y)
                }
                None => bodies.world.reach(bodies.content, kind).max(bodies.content.kinds[kind].reach),
            };
            self.sieve.sift(targets.list(), of_type.positions(swept), reach, &mut self.sifted_rows);
            bodies.bound(kind, self.sifted_rows.iter().map(|&row| row as usize), swept, crowd);
        }
    }

    /// Tests the boxes that [`gather`](Self::gather) left, for the pair with this index.
    fn test(&mut self, bodies: &Bodies, index: usize, meter: &Meter) -> ControlFlow<()> {
        let pair = &bodies.content.pairs[index];
        let has_effect = bodies.world.has_effect(pair);
        let mut narrow = NarrowPhase { bodies, pair, index, has_effect, meter, found: &mut self.found };
        let first = self.proxies[0].list();
        let second = pair.b.as_ref().map(|_| self.proxies[1].list());
        let broad = &mut self.broad;
        if !cpu::is_worth_sharing(NANOSECONDS_PER_BOX * (first.len() + second.map_or(0, <[_]>::len))) {
            return broad.batches(first, second, &mut |batch| narrow.test(batch));
        }
        // One thread finds the candidates while the other tests them, in the same order.
        std::thread::scope(|scope| {
            let (sender, batches) = std::sync::mpsc::sync_channel::<Vec<_>>(64);
            scope.spawn(move || {
                broad.batches(first, second, &mut |batch| {
                    sender.send(batch.to_vec()).map_or(ControlFlow::Break(()), ControlFlow::Continue)
                })
            });
            batches.into_iter().try_for_each(|batch| narrow.test(&batch))
        })
    }
}

/// The exact tests for one pair of groups.
struct NarrowPhase<'a> {
    bodies: &'a Bodies<'a>,
    pair: &'a Pair,
    index: usize,
    has_effect: bool,
    meter: &'a Meter,
    found: &'a mut Found,
}

impl NarrowPhase<'_> {
    fn test(&mut self, candidates: &[(u32, u32)]) -> ControlFlow<()> {
        let bodies = self.bodies;
        let swept = self.pair.swept;
        let is_one_group = self.pair.b.is_none();
        // Touching them all first lets their fetches from memory overlap.
        let touched = candidates.iter().fold(0, |sum, &(a, b)| sum ^ bodies.touch(BodyId(a)) ^ bodies.touch(BodyId(b)));
        std::hint::black_box(touched);
        for &(a, b) in candidates {
            let is_reversed = is_one_group && bodies.handle(BodyId(b)) < bodies.handle(BodyId(a));
            let (a, b) = std::hint::select_unpredictable(is_reversed, (BodyId(b), BodyId(a)), (BodyId(a), BodyId(b)));
            let Some(time) = bodies.time_of_impact(a, b, swept) else { continue };
            // Adding zero turns a negative zero into a plain one, which sorts first by its bits.
            self.add(a, b, if swept { time + 0.0 } else { 1.0 });
            // Two large masks can take long enough by themselves.
            if self.meter.is_spent() {
                break;
            }
        }
        if self.found.touching.len() > limits::CONTACTS || self.meter.is_spent() {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn add(&mut self, a: BodyId, b: BodyId, time: f64) {
        let hit = Hit::new(self.index, [a, b].map(|id| self.bodies.entity(id)), time);
        let detail = if self.pair.heard { self.bodies.detail(a, b, self.pair.swept, time) } else { None };
        self.found.add(hit, self.has_effect, detail);
    }
}
