//! Finds the tick's contacts for every declared pair.

use super::{Handle, Look, Table, World};
use crate::collision::{self, Aabb, Body, BroadPhase, Contact, Positions, Proxy, Sieve, Vec2};
use crate::content::{Content, Field, Pair};
use crate::limits;
use multiversion::multiversion;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Two entities that touched. `a` is from the pair's first group, or is the older if there is only one.
#[derive(Clone, Copy)]
pub struct Hit {
    pub time: f64,
    pub a: Handle,
    pub b: Handle,
    pub rows: [u32; 2],
    pub pair: u32,
    detail: u32,
}

impl Hit {
    /// The two in spawn order.
    pub fn entities(&self) -> (Handle, Handle) {
        (self.a.min(self.b), self.a.max(self.b))
    }
}

/// A contact as `a` sees it, worked out before any callback can move things.
pub struct Detail {
    pub contact: Contact,
    pub tags: [Option<Arc<str>>; 2],
    /// Neither side has an area.
    pub thin: bool,
}

/// The pair of groups that produced too many contacts or took too long.
pub struct Overload(pub usize);

#[derive(Default)]
pub struct Detector {
    /// Those that have an effect, in the order to deliver them.
    pub hits: Vec<Hit>,
    /// Every pair that touched, sorted.
    pub touching: Vec<(Handle, Handle)>,
    details: Vec<Detail>,
    broad: BroadPhase,
    sieve: Sieve,
    proxies: [Vec<Proxy>; 2],

    rows: Vec<u32>,
}

const ROW_BITS: u32 = 21;
const _: () = assert!(limits::ENTITIES < 1 << ROW_BITS && limits::TYPES < Handle::GONE);

/// A table this large, against a group at least eight times smaller, is sifted first.
const CROWD: usize = 512;

/// One type's entities, with what they have in common worked out once.
struct Group<'a> {
    table: &'a Table,
    look: Option<Look<'a>>,
    /// The body of all of them, but for its position, when none turns or is mirrored.
    plain: Option<Body<'a>>,
    /// Their radius, when each is just a circle on its position.
    radius: Option<f64>,
    /// The columns of where they are, and of where they began the tick.
    places: [&'a [f64]; 4],
}

impl Group<'_> {
    /// Where an entity began and ended the tick.
    #[inline(always)]
    fn path(&self, row: usize, swept: bool) -> (Vec2, Vec2) {
        let [x, y, from_x, from_y] = self.places;
        let to = Vec2::new(x[row], y[row]);
        (if swept { Vec2::new(from_x[row], from_y[row]) } else { to }, to)
    }
}

struct Scene<'a> {
    /// For the smaller side of a pair: the bodies that are costly to work out, since each meets many.
    known: Vec<Vec<Option<Body<'a>>>>,
    world: &'a World,
    content: &'a Content,
    groups: Vec<Group<'a>>,
}

#[multiversion(targets("x86_64+avx2"))]
fn bound_plain(Positions { now, before }: Positions, own: Aabb, first: u32, into: &mut Vec<Proxy>) {
    let ([from_x, from_y], start) = (before.unwrap_or(now), into.len());
    into.resize(start + from_x.len(), Proxy::default());
    let paths = now[0].iter().zip(now[1]).zip(from_x.iter().zip(from_y));
    for (row, (proxy, ((&x, &y), (&from_x, &from_y)))) in into[start..].iter_mut().zip(paths).enumerate() {
        *proxy = Proxy::new(covered(own, (Vec2::new(from_x, from_y), Vec2::new(x, y))), first + row as u32);
    }
}

#[inline(always)]
fn covered(own: Aabb, (from, to): (Vec2, Vec2)) -> Aabb {
    Aabb { min: from.min(to) + own.min, max: from.max(to) + own.max }
}

fn member(kind: usize, row: usize) -> u32 {
    (kind as u32) << ROW_BITS | row as u32
}

fn unpack(member: u32) -> (usize, usize) {
    ((member >> ROW_BITS) as usize, member as usize & ((1 << ROW_BITS) - 1))
}

impl<'a> Scene<'a> {
    fn new(world: &'a World, content: &'a Content) -> Self {
        let group = |(kind, table): (usize, &'a Table)| {
            let look = world.shared_look(content, kind);
            let upright = [Field::Angle, Field::FromAngle, Field::FlipX].iter().all(|&field| table.is_unused(field));
            let plain =
                look.and_then(|look| look.set).filter(|_| upright).map(|set| Body::new(&set.hitbox, Vec2::ZERO));
            let places =
                [Field::X, Field::Y, Field::FromX, Field::FromY].map(|field| table.column(field).unwrap_or_default());
            Group { table, look, plain, radius: plain.and_then(|plain| plain.hitbox().radius()), places }
        };
        Self { known: Vec::new(), world, content, groups: world.tables.iter().enumerate().map(group).collect() }
    }

    fn look(&self, kind: usize, row: usize) -> Look<'a> {
        self.groups[kind].look.unwrap_or_else(|| self.world.look(self.content, kind, row))
    }

    fn work_out(&self, kind: usize, row: usize, swept: bool) -> Option<Body<'a>> {
        self.look(kind, row)
            .moving_body(self.groups[kind].table, row)
            .map(|body| if swept { body } else { body.at_rest() })
    }

    fn remember(&mut self, kinds: &[usize], swept: bool) {
        self.known.clear();
        for &kind in kinds.iter().filter(|&&kind| self.groups[kind].plain.is_none()) {
            let bodies = (0..self.groups[kind].table.ids.len()).map(|row| self.work_out(kind, row, swept)).collect();
            self.known.resize_with(self.groups.len(), Vec::new);
            self.known[kind] = bodies;
        }
    }

    /// `spare` is room for one that has to be made.
    #[inline(always)]
    fn body<'s>(
        &'s self,
        (kind, row): (usize, usize),
        swept: bool,
        spare: &'s mut Option<Body<'a>>,
    ) -> Option<&'s Body<'a>> {
        let group = &self.groups[kind];
        if let Some(plain) = &group.plain {
            let (from, to) = group.path(row, swept);
            return Some(spare.insert(Body::new(plain.hitbox(), to).coming_from(from)));
        }
        self.known
            .get(kind)
            .and_then(|bodies| bodies.get(row))
            .unwrap_or_else(|| {
                *spare = self.work_out(kind, row, swept);
                spare
            })
            .as_ref()
    }

    #[inline(always)]
    fn time_of_impact(&self, a: (usize, usize), b: (usize, usize), swept: bool) -> Option<f64> {
        let (first, second) = (&self.groups[a.0], &self.groups[b.0]);
        if let Some(radius) = first.radius.zip(second.radius).map(|(a, b)| a + b).filter(|&radius| radius > 0.0) {
            let ((a_from, a_to), (b_from, b_to)) = (first.path(a.1, swept), second.path(b.1, swept));
            return collision::disc_time(a_from - b_from, radius, a_to - b_to - (a_from - b_from));
        }
        collision::time_of_impact(self.body(a, swept, &mut None)?, self.body(b, swept, &mut None)?)
    }

    fn detail(&self, a: (usize, usize), b: (usize, usize), swept: bool, time: f64) -> Option<Detail> {
        let (mut a_spare, mut b_spare) = (None, None);
        let (first, second) = (self.body(a, swept, &mut a_spare)?, self.body(b, swept, &mut b_spare)?);
        let contact = collision::sweep(first, second)?;
        let tag = |(kind, row), side: usize| self.look(kind, row).set?.shapes[contact.shapes[side]].tag.clone();
        let thin = first.hitbox().is_thin() && second.hitbox().is_thin();
        Some(Detail { contact: Contact { time, ..contact }, tags: [tag(a, 0), tag(b, 1)], thin })
    }

    fn bound_all(&self, kind: usize, swept: bool, into: &mut Vec<Proxy>) {
        let Group { table, plain, places: [x, y, from_x, from_y], .. } = self.groups[kind];
        match plain.filter(|_| table.count() == table.ids.len()) {
            Some(plain) => bound_plain(
                Positions { now: [x, y], before: swept.then_some([from_x, from_y]) },
                plain.bounds(),
                member(kind, 0),
                into,
            ),
            None => self.bound(kind, 0..table.ids.len(), swept, into),
        }
    }

    /// Adds the box that each of these entities covers.
    #[inline]
    fn bound(&self, kind: usize, rows: impl Iterator<Item = usize>, swept: bool, into: &mut Vec<Proxy>) {
        let group = &self.groups[kind];
        match group.plain.map(|plain| plain.bounds()) {
            Some(own) if group.table.count() == group.table.ids.len() => {
                into.extend(rows.map(|row| Proxy::new(covered(own, group.path(row, swept)), member(kind, row))))
            }
            _ => {
                let proxy =
                    |row| Some(Proxy::new(self.body((kind, row), swept, &mut None)?.swept_bounds(), member(kind, row)));
                into.extend(rows.filter(|&row| group.table.is_alive(row)).filter_map(proxy));
            }
        }
    }
}

impl Detector {
    /// Gives up when `stop` is set.
    pub fn find(&mut self, world: &mut World, content: &Content, stop: &AtomicBool) -> Result<(), Overload> {
        self.hits.clear();
        self.details.clear();
        self.touching.clear();
        world.tables.iter_mut().for_each(Table::pin_starts);
        let count = |kinds: &[usize]| kinds.iter().map(|&kind| world.tables[kind].count()).sum::<usize>();
        let mut scene = None;
        for (index, pair) in content.pairs.iter().enumerate() {
            let counts = [count(&pair.a), count(pair.other())];
            if counts[0] > 0 && counts[1] > 0 {
                let scene = scene.get_or_insert_with(|| Scene::new(world, content));
                self.gather(scene, pair, counts);
                self.test(scene, (index, pair), stop).continue_value().ok_or(Overload(index))?;
            }
        }
        self.touching.sort_unstable_by_key(|&(a, b)| u128::from(a.0) << 64 | u128::from(b.0));
        self.hits.sort_unstable_by_key(|hit| (hit.time.to_bits(), hit.entities()));
        Ok(())
    }

    pub fn detail(&self, hit: &Hit) -> Option<&Detail> {
        self.details.get(hit.detail as usize)
    }

    /// Fills `proxies` with the members of each group that might touch the other.
    fn gather(&mut self, scene: &mut Scene, pair: &Pair, counts: [usize; 2]) {
        let (groups, swept) = ([&pair.a[..], pair.b.as_deref().unwrap_or_default()], pair.swept);
        let few = usize::from(counts[1] < counts[0]);
        let sift = pair.b.is_some() && counts[1 - few] >= CROWD.max(counts[few] * 8);
        scene.remember(if sift { groups[few] } else { &[] }, swept);
        let Self { proxies: [first, second], sieve, rows, .. } = self;
        let (targets, crowd) = if few == 0 { (first, second) } else { (second, first) };
        targets.clear();
        crowd.clear();
        groups[few].iter().for_each(|&kind| scene.bound_all(kind, swept, targets));
        for &kind in groups[1 - few] {
            let Group { table, plain, places: [x, y, from_x, from_y], .. } = scene.groups[kind];
            if !sift || table.ids.len() < CROWD {
                scene.bound_all(kind, swept, crowd);
                continue;
            }
            let own = plain.map(|plain| plain.bounds()).map(|own| own.max.max(-own.min));
            let reach = own.map_or_else(
                || scene.world.reach(scene.content, kind).max(scene.content.kinds[kind].reach),
                |own| own.x.max(own.y),
            );
            sieve.sift(targets, Positions { now: [x, y], before: swept.then_some([from_x, from_y]) }, reach, rows);
            scene.bound(kind, rows.iter().map(|&row| row as usize), swept, crowd);
        }
    }

    fn test(&mut self, scene: &Scene, (index, pair): (usize, &Pair), stop: &AtomicBool) -> ControlFlow<()> {
        let Self { hits, touching, details, broad, proxies: [first, second], .. } = self;
        let hurts = pair.a.iter().chain(pair.other()).any(|&kind| !scene.groups[kind].table.is_unused(Field::Damage));
        let (has_effect, swept) = (pair.heard || hurts || scene.world.globals.unhurtable, pair.swept);
        let handle = |(kind, row): (usize, usize)| scene.groups[kind].table.ids[row];
        broad.batches(first, pair.b.as_ref().map(|_| &second[..]), &mut |batch| {
            // Touching them all first lets their fetches from memory overlap.
            let touch = |(kind, row): (usize, usize)| {
                let Group { table, places: [x, y, ..], .. } = scene.groups[kind];
                x[row].to_bits() ^ y[row].to_bits() ^ table.ids[row].0
            };
            std::hint::black_box(batch.iter().fold(0, |sum, &(a, b)| sum ^ touch(unpack(a)) ^ touch(unpack(b))));
            for &(a, b) in batch {
                let (a, b) = std::hint::select_unpredictable(
                    pair.b.is_none() && handle(unpack(b)) < handle(unpack(a)),
                    (b, a),
                    (a, b),
                );
                let (a, b) = (unpack(a), unpack(b));
                let Some(time) = scene.time_of_impact(a, b, swept) else { continue };
                let (time, rows) = (if swept { time + 0.0 } else { 1.0 }, [a.1 as u32, b.1 as u32]);
                let mut hit = Hit { time, a: handle(a), b: handle(b), rows, pair: index as u32, detail: u32::MAX };
                touching.push(hit.entities());
                if let Some(detail) = pair.heard.then(|| scene.detail(a, b, swept, time)).flatten() {
                    hit.detail = details.len() as u32;
                    details.push(detail);
                }
                if has_effect {
                    hits.push(hit);
                }
                // Two large masks can take long enough by themselves.
                if stop.load(Ordering::Relaxed) {
                    break;
                }
            }
            if touching.len() > limits::CONTACTS || stop.load(Ordering::Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })
    }
}
