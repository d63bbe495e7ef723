//! Finds the tick's contacts for every declared pair.

use super::{Handle, Look, Table, World};
use crate::collision::{self, Aabb, Body, BroadPhase, Contact, Positions, Proxy, Sieve, Vec2};
use crate::content::{Content, Field, Pair};
use crate::limits;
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
    targets: Vec<Aabb>,
    rows: Vec<u32>,
}

const ROW_BITS: u32 = 21;
const _: () = assert!(limits::ENTITIES < 1 << ROW_BITS && limits::TYPES < Handle::GONE);

/// With no more pairs than this, testing them all is quickest.
const FEW_PAIRS: usize = 64;
/// A table this large, against a group at least eight times smaller, is sifted first.
const CROWD: usize = 512;

/// One type's entities, with what they have in common worked out once.
struct Group<'a> {
    table: &'a Table,
    look: Option<Look<'a>>,
    /// The body of all of them, but for its position, when none turns or is mirrored.
    plain: Option<Body<'a>>,
}

struct Scene<'a> {
    world: &'a World,
    content: &'a Content,
    groups: Vec<Group<'a>>,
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
            Group { table, look, plain }
        };
        Self { world, content, groups: world.tables.iter().enumerate().map(group).collect() }
    }

    fn look(&self, kind: usize, row: usize) -> Look<'a> {
        self.groups[kind].look.unwrap_or_else(|| self.world.look(self.content, kind, row))
    }

    #[inline(always)]
    fn body(&self, kind: usize, row: usize, swept: bool) -> Option<Body<'a>> {
        let Group { table, plain, .. } = &self.groups[kind];
        match plain {
            Some(plain) if swept => Some(Body::new(plain.hitbox(), table.position(row)).coming_from(table.start(row))),
            Some(plain) => Some(Body::new(plain.hitbox(), table.position(row))),
            None => self.look(kind, row).moving_body(table, row).map(|body| if swept { body } else { body.at_rest() }),
        }
    }

    /// Gives `add` the box that each of these entities covers.
    #[inline]
    fn bound(&self, kind: usize, rows: impl Iterator<Item = usize>, swept: bool, mut add: impl FnMut(Aabb, u32)) {
        let Group { table, plain, .. } = &self.groups[kind];
        let rows = rows.filter(|&row| table.is_alive(row));
        match plain.map(|plain| plain.bounds()) {
            Some(own) if swept => rows.for_each(|row| {
                add(own.moved(table.position(row)).union(own.moved(table.start(row))), member(kind, row))
            }),
            Some(own) => rows.for_each(|row| add(own.moved(table.position(row)), member(kind, row))),
            None => rows.for_each(|row| {
                self.body(kind, row, swept).into_iter().for_each(|body| add(body.swept_bounds(), member(kind, row)))
            }),
        }
    }
}

impl Detector {
    /// Gives up when `stop` is set.
    pub fn find(&mut self, world: &mut World, content: &Content, stop: &AtomicBool) -> Result<(), Overload> {
        self.hits.clear();
        self.details.clear();
        self.touching.clear();
        world.tables.iter_mut().for_each(Table::pin_newcomers);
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
    fn gather(&mut self, scene: &Scene, pair: &Pair, counts: [usize; 2]) {
        let (groups, swept) = ([&pair.a[..], pair.b.as_deref().unwrap_or_default()], pair.swept);
        let few = usize::from(counts[1] < counts[0]);
        let sift = pair.b.is_some() && counts[1 - few] >= CROWD.max(counts[few] * 8);
        let Self { proxies, targets, sieve, rows, .. } = self;
        targets.clear();
        for side in [few, 1 - few] {
            let proxies = &mut proxies[side];
            proxies.clear();
            for &kind in groups[side] {
                let table = scene.groups[kind].table;
                let mut add = |bounds, id| proxies.push(Proxy::new(bounds, id));
                if sift && side == few {
                    scene.bound(kind, 0..table.ids.len(), swept, |bounds, id| {
                        targets.push(bounds);
                        add(bounds, id);
                    });
                } else if sift && table.ids.len() >= CROWD {
                    let columns = |fields: [Field; 2]| fields.map(|field| table.column(field).unwrap_or_default());
                    let crowd = Positions {
                        now: columns([Field::X, Field::Y]),
                        before: swept.then(|| columns([Field::FromX, Field::FromY])),
                    };
                    let own = scene.groups[kind].plain.map(|plain| plain.bounds()).map(|own| own.max.max(-own.min));
                    let reach = own.map_or_else(
                        || scene.world.reach(scene.content, kind).max(scene.content.kinds[kind].reach),
                        |own| own.x.max(own.y),
                    );
                    sieve.sift(targets, crowd, reach, rows);
                    scene.bound(kind, rows.iter().map(|&row| row as usize), swept, add);
                } else {
                    scene.bound(kind, 0..table.ids.len(), swept, add);
                }
            }
        }
    }

    fn test(&mut self, scene: &Scene, (index, pair): (usize, &Pair), stop: &AtomicBool) -> ControlFlow<()> {
        let Self { hits, touching, details, broad, proxies: [first, second], .. } = self;
        let hurts = pair.a.iter().chain(pair.other()).any(|&kind| !scene.groups[kind].table.is_unused(Field::Damage));
        let has_effect = pair.heard || hurts || scene.world.globals.unhurtable;
        let narrow = |a: u32, b: u32| {
            let entity = |member| {
                let (kind, row) = unpack(member);
                (scene.groups[kind].table.ids[row], kind, row)
            };
            let (mut a, mut b) = (entity(a), entity(b));
            if pair.b.is_none() && b.0 < a.0 {
                (a, b) = (b, a);
            }
            let (Some(a_body), Some(b_body)) = (scene.body(a.1, a.2, pair.swept), scene.body(b.1, b.2, pair.swept))
            else {
                return ControlFlow::Continue(());
            };
            if let Some(time) = collision::time_of_impact(&a_body, &b_body) {
                let (time, rows) = (if pair.swept { time + 0.0 } else { 1.0 }, [a.2 as u32, b.2 as u32]);
                let mut hit = Hit { time, a: a.0, b: b.0, rows, pair: index as u32, detail: u32::MAX };
                if let Some(contact) = pair.heard.then(|| collision::sweep(&a_body, &b_body)).flatten() {
                    let tag = |(_, kind, row), side: usize| {
                        scene.look(kind, row).set?.shapes[contact.shapes[side]].tag.clone()
                    };
                    let thin = a_body.hitbox().is_thin() && b_body.hitbox().is_thin();
                    hit.detail = details.len() as u32;
                    details.push(Detail { contact: Contact { time, ..contact }, tags: [tag(a, 0), tag(b, 1)], thin });
                }
                touching.push(hit.entities());
                if has_effect {
                    hits.push(hit);
                }
            }
            if touching.len() > limits::CONTACTS || stop.load(Ordering::Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        match pair.b {
            None => broad.within(first, narrow),
            Some(_) if first.len() * second.len() <= FEW_PAIRS => Proxy::all_pairs(first, second, narrow),
            Some(_) => broad.between(first, second, narrow),
        }
    }
}
