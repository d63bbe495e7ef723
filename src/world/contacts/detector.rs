//! Finds the tick's contacts for every declared pair.

use super::bodies::{Bodies, BodyId, Proxies};
use super::hit_order::HitOrder;
use super::tile_contacts;
use crate::collision::{BroadPhase, Contact, Prefilter, Proxy};
use crate::content::{ContactSearch, Content, Field, Pair};
use crate::meter;
use crate::world::{EntityRef, Handle, World};
use crate::{cpu, limits};
use rustc_hash::FxHashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

const WORK_PER_CANDIDATE: usize = 10;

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
    /// An index into the details, or past their end if no script takes them.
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
    pub(in crate::world) fn flipped(self) -> Self {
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
    pub(in crate::world) fn drop_repeats(&mut self) {
        self.hits.sort_by_key(|hit| (hit.entities(), hit.time.to_bits()));
        self.hits.dedup_by_key(|hit| hit.entities());
        self.touching.sort_unstable();
        self.touching.dedup();
    }

    /// `detail` is needed only if a script takes it.
    #[inline(always)]
    pub(in crate::world) fn add(&mut self, mut hit: Hit, has_effect: bool, detail: Option<Detail>) {
        self.touching.push(hit.entities());
        if let Some(detail) = detail {
            hit.detail = self.details.len() as u32;
            self.details.push(detail);
        }
        if has_effect {
            self.hits.push(hit);
        }
    }

    /// For a pair with tags, whose contacts are not among those that touch.
    pub(in crate::world) fn add_tagged(&mut self, hit: Hit, detail: Detail) {
        self.add(hit, true, Some(detail));
        self.touching.pop();
    }

    pub fn detail(&self, hit: &Hit) -> Option<&Detail> {
        self.details.get(hit.detail as usize)
    }
}

/// The types of two sides. Without a second, those of the first meet each other.
type Groups<'a> = (&'a [usize], Option<&'a [usize]>);

/// Keep it between ticks: it reuses its memory.
#[derive(Default)]
pub struct Detector {
    pub found: Found,
    pub(in crate::world) broad: BroadPhase,
    prefilter: Prefilter,
    /// For the two groups of a pair.
    pub(in crate::world) proxies: [Proxies; 2],
    sifted_rows: Vec<u32>,
    order: HitOrder,
}

impl World {
    /// How many entities each of two groups of types has.
    pub(in crate::world) fn counts(&self, groups: [&[usize]; 2]) -> [usize; 2] {
        groups.map(|kinds| kinds.iter().map(|&kind| self.tables[kind].count()).sum())
    }

    /// Whether two entities were apart in the last tick, and whether none of their contacts has been delivered since
    /// they last were.
    pub fn history_of(&mut self, hit: &Hit) -> (bool, bool) {
        if !std::mem::replace(&mut self.is_touching_sorted, true) {
            self.touching.sort_unstable();
        }
        // Contacts that last are mostly asked about in this very order.
        let is_next = self.touching.get(self.touching_asked) == Some(&hit.entities());
        let place = if is_next { Ok(self.touching_asked) } else { self.touching.binary_search(&hit.entities()) };
        self.touching_asked = place.map_or_else(|next| next, |own| own + 1);
        let were_apart = place.is_err();
        (were_apart, were_apart || self.cancelled.binary_search(&hit.entities()).is_ok())
    }

    /// Whether the contacts of a pair need to be delivered, leaving aside the damage of tiles.
    pub(in crate::world) fn has_effect(&self, pair: &Pair) -> bool {
        let does_damage = || pair.a.iter().chain(pair.other()).any(|&kind| self.tables[kind].is_used(Field::Damage));
        // A contact that F4 drops is not counted, so then even those without an effect must be looked at.
        pair.heard || self.overrides.is_unhurtable || does_damage()
    }
}

impl Detector {
    /// Adds to what has been `found` by the responses, whose pairs are not tested again.
    pub fn find(&mut self, world: &mut World, content: &Content) -> Result<(), Overload> {
        world.halted.clear();
        for table in world.tables.iter_mut().filter(|table| !table.ids.is_empty()) {
            table.pin_starts();
        }
        let mut bodies = None;
        for &index in content.pairs_with_tiles.iter().filter(|_| world.map(content).is_some()) {
            let bodies = bodies.get_or_insert_with(|| Bodies::new(world, content));
            if tile_contacts::find(bodies, index, &mut self.found).is_break() {
                return Err(Overload { pair: index });
            }
        }
        for search in &content.contact_searches.all {
            let counts = world.counts([&search.a, search.b.as_ref().unwrap_or(&search.a)]);
            if !counts.contains(&0) {
                let bodies = bodies.get_or_insert_with(|| Bodies::new(world, content));
                self.gather(bodies, (&search.a, search.b.as_deref()), search.swept, counts);
                self.test(bodies, search)?;
            }
        }
        for &index in &content.tagged_pairs {
            if self.find_tagged(world, content, index).is_break() {
                return Err(Overload { pair: index });
            }
        }
        if world.depth() > 0 {
            let are_awake = |(a, b): (Handle, Handle)| !world.is_asleep(a) && !world.is_asleep(b);
            self.found.hits.retain(|hit| are_awake(hit.entities()));
            self.found.touching.retain(|&pair| are_awake(pair));
        }
        self.order.sort(&mut self.found.hits);
        Ok(())
    }

    /// Fills `proxies` with the members of each group that might touch the other.
    pub(in crate::world) fn gather(&mut self, bodies: &mut Bodies, (a, b): Groups, swept: bool, counts: [usize; 2]) {
        let groups = [a, b.unwrap_or_default()];
        let few = usize::from(counts[1] < counts[0]);
        let many = 1 - few;
        let sifts = b.is_some() && counts[many] >= CROWD.max(counts[few] * OUTNUMBERED);
        bodies.remember(if sifts { groups[few] } else { &[] }, swept);
        let [targets, crowd] = self.proxies.get_disjoint_mut([few, many]).expect("they are 0 and 1");
        targets.clear();
        crowd.clear();
        let world = bodies.world;
        let in_play = |side: usize| groups[side].iter().copied().filter(|&kind| !world.tables[kind].ids.is_empty());
        for kind in in_play(few) {
            bodies.bound_all(kind, swept, targets);
        }
        for kind in in_play(many) {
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
            self.prefilter.sift(targets.list(), of_type.positions(swept), reach, &mut self.sifted_rows);
            bodies.bound(kind, self.sifted_rows.iter().map(|&row| row as usize), swept, crowd);
        }
    }

    /// Tests the boxes that [`gather`](Self::gather) left.
    fn test(&mut self, bodies: &Bodies, search: &ContactSearch) -> Result<(), Overload> {
        let first_pair = PairInHand::new(bodies, search.pairs[0]);
        let found = &mut self.found;
        let mut narrow = NarrowPhase { bodies, search, pair: first_pair, met: FxHashMap::default(), found };
        let first = self.proxies[0].list();
        let second = search.b.as_ref().map(|_| self.proxies[1].list());
        match Self::each_batch(&mut self.broad, first, second, &mut narrow) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Overload { pair: narrow.pair.index }),
        }
    }

    fn each_batch(
        broad: &mut BroadPhase,
        first: &[Proxy],
        second: Option<&[Proxy]>,
        narrow: &mut NarrowPhase,
    ) -> ControlFlow<()> {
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

/// What is needed to note a contact of one pair.
#[derive(Clone, Copy)]
struct PairInHand {
    index: usize,
    has_effect: bool,
    needs_details: bool,
    is_one_group: bool,
}

impl PairInHand {
    fn new(bodies: &Bodies, index: usize) -> Self {
        let pair = &bodies.content.pairs[index];
        let has_effect = bodies.world.has_effect(pair);
        Self { index, has_effect, needs_details: pair.needs_details(), is_one_group: pair.b.is_none() }
    }
}

/// The exact tests for one search.
struct NarrowPhase<'a> {
    bodies: &'a Bodies<'a>,
    search: &'a ContactSearch,
    /// That of the last candidate.
    pair: PairInHand,
    /// All that have had a candidate, by index.
    met: FxHashMap<usize, PairInHand>,
    found: &'a mut Found,
}

impl NarrowPhase<'_> {
    /// Takes the pair of two bodies in hand, and gives them in its order.
    fn turn_to_pair_of(&mut self, a: BodyId, b: BodyId) -> (BodyId, BodyId) {
        let (index, is_swapped) = self.bodies.content.contact_searches.pair_of(a.kind(), b.kind());
        self.pair = *self.met.entry(index).or_insert_with(|| PairInHand::new(self.bodies, index));
        if is_swapped { (b, a) } else { (a, b) }
    }

    #[cfg_attr(target_arch = "wasm32", optimize(speed), inline(never))]
    fn test(&mut self, candidates: &[(u32, u32)]) -> ControlFlow<()> {
        let bodies = self.bodies;
        meter::charge(WORK_PER_CANDIDATE * candidates.len());
        let swept = self.search.swept;
        let has_many_pairs = self.search.pairs.len() > 1;
        // Touching them all first lets their fetches from memory overlap.
        let touched = candidates.iter().fold(0, |sum, &(a, b)| sum ^ bodies.touch(BodyId(a)) ^ bodies.touch(BodyId(b)));
        std::hint::black_box(touched);
        for &(a, b) in candidates {
            let (a, b) =
                if has_many_pairs { self.turn_to_pair_of(BodyId(a), BodyId(b)) } else { (BodyId(a), BodyId(b)) };
            let is_reversed = self.pair.is_one_group && bodies.handle(b) < bodies.handle(a);
            let (a, b) = std::hint::select_unpredictable(is_reversed, (b, a), (a, b));
            let Some(time) = bodies.time_of_impact(a, b, swept) else { continue };
            // Adding zero turns a negative zero into a plain one, which sorts first by its bits.
            self.add(a, b, if swept { time + 0.0 } else { 1.0 });
            // Two large masks can take long enough by themselves.
            if meter::is_spent() {
                break;
            }
        }
        if self.found.touching.len() > limits::CONTACTS || meter::is_spent() {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn add(&mut self, a: BodyId, b: BodyId, time: f64) {
        let hit = Hit::new(self.pair.index, [a, b].map(|id| self.bodies.entity(id)), time);
        let detail = if self.pair.needs_details { self.bodies.detail(a, b, self.search.swept, time) } else { None };
        self.found.add(hit, self.pair.has_effect, detail);
    }
}
