//! The entities as the search for contacts sees them: boxes for the broad phase, and bodies for the exact test.

use super::contacts::Detail;
use super::{Handle, Look, Table, World};
use crate::collision::{self, Aabb, Body, Contact, Positions, Proxy, Vec2};
use crate::content::{Content, Field};
use crate::limits;
use multiversion::multiversion;

/// A list that keeps its old contents as room, since clearing it would cost as much as filling it.
#[derive(Default)]
pub struct Proxies {
    all: Vec<Proxy>,
    pub used: usize,
}

impl Proxies {
    fn room(&mut self, count: usize) -> &mut [Proxy] {
        self.used += count;
        self.all.resize(self.all.len().max(self.used), Proxy::default());
        &mut self.all[self.used - count..self.used]
    }

    fn extend(&mut self, more: impl Iterator<Item = Proxy>) {
        self.all.truncate(self.used);
        self.all.extend(more);
        self.used = self.all.len();
    }

    pub fn list(&self) -> &[Proxy] {
        &self.all[..self.used]
    }
}

const ROW_BITS: u32 = 21;
const _: () = assert!(limits::ENTITIES < 1 << ROW_BITS && limits::TYPES < Handle::GONE);

/// One type's entities, with what they have in common worked out once.
pub struct Group<'a> {
    pub table: &'a Table,
    look: Option<Look<'a>>,
    /// The body of all of them, but for its position, when none turns or is mirrored.
    pub plain: Option<Body<'a>>,
    /// Their radius, when each is just a circle on its position.
    radius: Option<f64>,
    /// The columns of where they are, and of where they began the tick.
    pub places: [&'a [f64]; 4],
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

pub struct Scene<'a> {
    /// For the smaller side of a pair: the bodies that are costly to work out, since each meets many.
    known: Vec<Vec<Option<Body<'a>>>>,
    pub world: &'a World,
    pub content: &'a Content,
    pub groups: Vec<Group<'a>>,
}

#[multiversion(targets("x86_64+avx2"))]
fn bound_plain(Positions { now, before }: Positions, own: Aabb, first: u32, into: &mut [Proxy]) {
    let [from_x, from_y] = before.unwrap_or(now);
    let paths = now[0].iter().zip(now[1]).zip(from_x.iter().zip(from_y));
    for (row, (proxy, ((&x, &y), (&from_x, &from_y)))) in into.iter_mut().zip(paths).enumerate() {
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

pub fn unpack(member: u32) -> (usize, usize) {
    ((member >> ROW_BITS) as usize, member as usize & ((1 << ROW_BITS) - 1))
}

impl<'a> Scene<'a> {
    pub fn new(world: &'a World, content: &'a Content) -> Self {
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

    pub fn remember(&mut self, kinds: &[usize], swept: bool) {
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
    pub fn time_of_impact(&self, a: (usize, usize), b: (usize, usize), swept: bool) -> Option<f64> {
        let (first, second) = (&self.groups[a.0], &self.groups[b.0]);
        if let Some(radius) = first.radius.zip(second.radius).map(|(a, b)| a + b).filter(|&radius| radius > 0.0) {
            let ((a_from, a_to), (b_from, b_to)) = (first.path(a.1, swept), second.path(b.1, swept));
            return collision::disc_time(a_from - b_from, radius, a_to - b_to - (a_from - b_from));
        }
        collision::time_of_impact(self.body(a, swept, &mut None)?, self.body(b, swept, &mut None)?)
    }

    pub fn detail(&self, a: (usize, usize), b: (usize, usize), swept: bool, time: f64) -> Option<Detail> {
        let (mut a_spare, mut b_spare) = (None, None);
        let (first, second) = (self.body(a, swept, &mut a_spare)?, self.body(b, swept, &mut b_spare)?);
        let contact = collision::sweep(first, second)?;
        let tag = |(kind, row), side: usize| self.look(kind, row).set?.shapes[contact.shapes[side]].tag.clone();
        let thin = first.hitbox().is_thin() && second.hitbox().is_thin();
        Some(Detail { contact: Contact { time, ..contact }, tags: [tag(a, 0), tag(b, 1)], thin })
    }

    pub fn bound_all(&self, kind: usize, swept: bool, into: &mut Proxies) {
        let Group { table, plain, places: [x, y, from_x, from_y], .. } = self.groups[kind];
        match plain.filter(|_| table.count() == table.ids.len()) {
            Some(plain) => bound_plain(
                Positions { now: [x, y], before: swept.then_some([from_x, from_y]) },
                plain.bounds(),
                member(kind, 0),
                into.room(x.len()),
            ),
            None => self.bound(kind, 0..table.ids.len(), swept, into),
        }
    }

    /// Adds the box that each of these entities covers.
    #[inline]
    pub fn bound(&self, kind: usize, rows: impl Iterator<Item = usize>, swept: bool, into: &mut Proxies) {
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
