//! Finds the tick's contacts for every declared pair.

use super::bodies::{Group, Proxies, Scene, unpack};
use super::{Handle, Table, World};
use crate::collision::{BroadPhase, Contact, Positions, Sieve};
use crate::content::{Content, Field, Pair};
use crate::{cpu, limits};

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
    /// Every pair that touched.
    pub touching: Vec<(Handle, Handle)>,
    details: Vec<Detail>,
    broad: BroadPhase,
    sieve: Sieve,
    proxies: [Proxies; 2],

    rows: Vec<u32>,
}

/// A table this large, against a group at least eight times smaller, is sifted first.
const CROWD: usize = 512;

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
        (targets.used, crowd.used) = (0, 0);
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
            sieve.sift(
                targets.list(),
                Positions { now: [x, y], before: swept.then_some([from_x, from_y]) },
                reach,
                rows,
            );
            scene.bound(kind, rows.iter().map(|&row| row as usize), swept, crowd);
        }
    }

    fn test(&mut self, scene: &Scene, (index, pair): (usize, &Pair), stop: &AtomicBool) -> ControlFlow<()> {
        let Self { hits, touching, details, broad, proxies: [first, second], .. } = self;
        let hurts = pair.a.iter().chain(pair.other()).any(|&kind| scene.groups[kind].table.is_used(Field::Damage));
        let (has_effect, swept) = (pair.heard || hurts || scene.world.globals.unhurtable, pair.swept);
        let handle = |(kind, row): (usize, usize)| scene.groups[kind].table.ids[row];
        let mut narrow = |batch: &[(u32, u32)]| {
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
        };
        let (first, second) = (first.list(), pair.b.as_ref().map(|_| second.list()));
        if !cpu::is_worth_sharing(12 * (first.len() + second.map_or(0, <[_]>::len))) {
            return broad.batches(first, second, &mut narrow);
        }
        // One thread finds the candidates while the other tests them, in the same order.
        std::thread::scope(|scope| {
            let (found, batches) = std::sync::mpsc::sync_channel::<Vec<_>>(64);
            scope.spawn(move || {
                broad.batches(first, second, &mut |batch| {
                    found.send(batch.to_vec()).map_or(ControlFlow::Break(()), ControlFlow::Continue)
                })
            });
            batches.into_iter().try_for_each(|batch| narrow(&batch))
        })
    }
}
