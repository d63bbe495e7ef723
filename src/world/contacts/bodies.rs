//! The entities as the search for contacts sees them: boxes for the broad phase, and bodies for the exact test.

use super::detector::Detail;
use crate::collision::{self, Aabb, Body, Contact, Hitbox, Positions, Proxy, Vec2};
use crate::content::{Content, Field, HitboxSet};
use crate::cpu::vectorised;
use crate::limits;
use crate::world::movement::bends::BentBody;
use crate::world::{EntityRef, Handle, Look, Table, World};
use std::cell::OnceCell;

/// A list that keeps its old contents as room, since clearing it would cost as much as filling it.
#[derive(Default)]
pub struct Proxies {
    all: Vec<Proxy>,
    used: usize,
}

impl Proxies {
    pub fn clear(&mut self) {
        self.used = 0;
    }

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

/// A type and a row, packed into the number that the broad phase knows a box by.
#[derive(Clone, Copy)]
pub struct BodyId(pub u32);

impl BodyId {
    #[inline(always)]
    pub fn new(kind: usize, row: usize) -> Self {
        Self((kind as u32) << ROW_BITS | row as u32)
    }

    #[inline(always)]
    pub fn kind(self) -> usize {
        (self.0 >> ROW_BITS) as usize
    }

    #[inline(always)]
    pub fn row(self) -> usize {
        self.0 as usize & ((1 << ROW_BITS) - 1)
    }
}

/// Where an entity began and ended the tick.
#[derive(Clone, Copy)]
struct Path {
    from: Vec2,
    to: Vec2,
}

impl Path {
    /// What a box that is relative to the position covers on the way.
    #[inline(always)]
    fn covered_by(self, own: Aabb) -> Aabb {
        Aabb { min: self.from.min(self.to) + own.min, max: self.from.max(self.to) + own.max }
    }
}

/// One type's entities, with what they have in common worked out once.
pub struct TypeBodies<'a> {
    pub table: &'a Table,
    /// Only the shapes with this count, if there is one.
    tag: Option<&'a str>,
    look: Option<Look<'a>>,
    /// The body of all of them, but for its position, when none is turned, mirrored or scaled, or has a bent path or a trail.
    pub plain: Option<Body<'a>>,
    /// Their radius, when each is just a circle on its position.
    radius: Option<f64>,
    /// By row, for a type whose trail hits. Each is made once its box has met something.
    ribbons: Vec<OnceCell<Option<Hitbox>>>,
    /// The columns of where they are, and of where they began the tick.
    now: [&'a [f64]; 2],
    before: [&'a [f64]; 2],
}

impl<'a> TypeBodies<'a> {
    /// With `None`, the type is of no interest.
    fn new(world: &'a World, content: &'a Content, kind: usize, tag: Option<Option<&'a str>>) -> Self {
        let table = &world.tables[kind];
        let Some(tag) = tag.filter(|_| !table.ids.is_empty()) else {
            let none = [&[][..]; 2];
            return Self {
                table,
                tag: None,
                look: None,
                plain: None,
                radius: None,
                ribbons: Vec::new(),
                now: none,
                before: none,
            };
        };
        let look = world.shared_look(content, kind).map(|look| look.only(tag));
        let is_upright = [Field::Angle, Field::FromAngle, Field::FlipX].iter().all(|&field| table.is_unused(field));
        let trailed_rows = if content.kinds[kind].hitting_trail().is_some() && tag.is_none_or(|tag| tag == "trail") {
            table.ids.len()
        } else {
            0
        };
        let is_plain = is_upright && table.is_unstretched() && trailed_rows == 0 && !world.bends.has_any(kind);
        let set = look.and_then(|look| look.set).filter(|_| is_plain);
        let column = |field| table.column(field).unwrap_or_default();
        Self {
            table,
            tag,
            look,
            plain: set.map(|set| Body::new(&set.hitbox, Vec2::ZERO)),
            radius: set.and_then(|set| set.hitbox.radius()),
            ribbons: vec![OnceCell::new(); trailed_rows],
            now: [Field::X, Field::Y].map(column),
            before: [Field::FromX, Field::FromY].map(column),
        }
    }

    #[inline(always)]
    pub fn has_ribbons(&self) -> bool {
        !self.ribbons.is_empty()
    }

    pub fn positions(&self, swept: bool) -> Positions<'a> {
        Positions { now: self.now, before: swept.then_some(self.before) }
    }

    #[inline(always)]
    fn path(&self, row: usize, swept: bool) -> Path {
        let to = Vec2::new(self.now[0][row], self.now[1][row]);
        let from = if swept { Vec2::new(self.before[0][row], self.before[1][row]) } else { to };
        Path { from, to }
    }

    /// The box of every row, relative to its position, if all are alive and have the same.
    fn shared_bounds(&self) -> Option<Aabb> {
        self.plain.filter(|_| self.table.count() == self.table.ids.len()).map(|plain| plain.bounds())
    }
}

vectorised! {
    targets("x86_64+avx2");
    /// The boxes of a whole table whose rows all have the box `own`.
    fn bound_alike(positions: Positions, own: Aabb, first: BodyId, into: &mut [Proxy]) {
        let [x, y] = positions.now;
        let [from_x, from_y] = positions.before.unwrap_or(positions.now);
        let paths = x.iter().zip(y).zip(from_x.iter().zip(from_y));
        for (row, (proxy, ((&x, &y), (&from_x, &from_y)))) in into.iter_mut().zip(paths).enumerate() {
            let path = Path { from: Vec2::new(from_x, from_y), to: Vec2::new(x, y) };
            *proxy = Proxy::new(path.covered_by(own), first.0 + row as u32);
        }
    }
}

/// Every entity of a world.
pub struct Bodies<'a> {
    /// For the smaller side of a pair, by type and row: the bodies that are costly to work out, since each meets many.
    known: Vec<Vec<Option<Body<'a>>>>,
    pub world: &'a World,
    pub content: &'a Content,
    pub types: Vec<TypeBodies<'a>>,
}

impl<'a> Bodies<'a> {
    pub fn new(world: &'a World, content: &'a Content) -> Self {
        Self::with_tags(world, content, |_| Some(None))
    }

    /// With the shapes that respond.
    pub fn solid(world: &'a World, content: &'a Content) -> Self {
        Self::with_tags(world, content, |kind| Some(content.kinds[kind].solid_tag.as_deref()))
    }

    /// `tag_of` gives `None` for the types that will not be asked about.
    pub fn with_tags(
        world: &'a World,
        content: &'a Content,
        tag_of: impl Fn(usize) -> Option<Option<&'a str>>,
    ) -> Self {
        let types = (0..world.tables.len()).map(|kind| TypeBodies::new(world, content, kind, tag_of(kind))).collect();
        Self { known: Vec::new(), world, content, types }
    }

    #[inline(always)]
    pub fn handle(&self, id: BodyId) -> Handle {
        self.types[id.kind()].table.ids[id.row()]
    }

    /// Reads what a test of this body will need, and gives a number of no meaning that depends on it.
    #[inline(always)]
    pub fn touch(&self, id: BodyId) -> u64 {
        let [x, y] = self.types[id.kind()].now;
        x[id.row()].to_bits() ^ y[id.row()].to_bits() ^ self.handle(id).0
    }

    #[inline(always)]
    pub fn entity(&self, id: BodyId) -> EntityRef {
        self.types[id.kind()].table.entity(id.row())
    }

    fn look(&self, id: BodyId) -> Look<'a> {
        let TypeBodies { look, tag, .. } = self.types[id.kind()];
        look.unwrap_or_else(|| self.world.look(self.content, id.kind(), id.row()).only(tag))
    }

    /// Its shapes with their set, and then its trail.
    pub fn parts(&self, id: BodyId, swept: bool) -> impl Iterator<Item = (BentBody<'_>, Option<&'a HitboxSet>)> {
        let trail = self.ribbon(id).map(|body| (BentBody { body, bends: &[] }, None));
        self.bent_body(id, swept).map(|body| (body, self.look(id).set)).into_iter().chain(trail)
    }

    fn ribbon(&self, id: BodyId) -> Option<Body<'_>> {
        let ribbon = self.types[id.kind()].ribbons.get(id.row())?;
        Some(Body::new(
            ribbon.get_or_init(|| self.world.ribbon(self.content, id.kind(), id.row())).as_ref()?,
            Vec2::ZERO,
        ))
    }

    fn work_out(&self, id: BodyId, swept: bool) -> Option<Body<'a>> {
        let body = self.look(id).moving_body(self.types[id.kind()].table, id.row())?;
        Some(if swept { body } else { body.at_rest() })
    }

    /// Works out the bodies of these types now, and forgets all others.
    pub fn remember(&mut self, kinds: &[usize], swept: bool) {
        self.known.clear();
        for &kind in kinds.iter().filter(|&&kind| self.types[kind].plain.is_none()) {
            let rows = 0..self.types[kind].table.ids.len();
            let bodies = rows.map(|row| self.work_out(BodyId::new(kind, row), swept)).collect();
            self.known.resize_with(self.types.len(), Vec::new);
            self.known[kind] = bodies;
        }
    }

    /// `spare` is room for a body that has to be made.
    #[inline(always)]
    fn body<'s>(&'s self, id: BodyId, swept: bool, spare: &'s mut Option<Body<'a>>) -> Option<&'s Body<'a>> {
        let of_type = &self.types[id.kind()];
        if let Some(plain) = &of_type.plain {
            let path = of_type.path(id.row(), swept);
            return Some(spare.insert(Body::new(plain.hitbox(), path.to).coming_from(path.from)));
        }
        if let Some(known) = self.known.get(id.kind()).and_then(|bodies| bodies.get(id.row())) {
            return known.as_ref();
        }
        *spare = self.work_out(id, swept);
        spare.as_ref()
    }

    /// The body with the bends of its path, which count only in a sweep.
    pub fn bent_body(&self, id: BodyId, swept: bool) -> Option<BentBody<'a>> {
        let bends = if swept { self.world.bends.of(self.handle(id)) } else { &[] };
        Some(BentBody { body: *self.body(id, swept, &mut None)?, bends })
    }

    #[inline(always)]
    fn is_bent(&self, id: BodyId) -> bool {
        self.types[id.kind()].plain.is_none() && !self.world.bends.of(self.handle(id)).is_empty()
    }

    #[cold]
    fn sweep_bent(&self, a: BodyId, b: BodyId) -> Option<Contact> {
        BentBody::legs([self.bent_body(a, true)?, self.bent_body(b, true)?]).find_map(|leg| {
            let contact = collision::sweep(&leg.bodies[0], &leg.bodies[1])?;
            Some(Contact { time: leg.time_at(contact.time), ..contact })
        })
    }

    #[inline(always)]
    fn has_either_a_ribbon(&self, a: BodyId, b: BodyId) -> bool {
        self.types[a.kind()].has_ribbons() || self.types[b.kind()].has_ribbons()
    }

    /// The first meeting of their shapes or their trails, and for each side whether it is the trail that meets.
    #[cold]
    fn sweep_with_ribbons(&self, a: BodyId, b: BodyId, swept: bool) -> Option<(Contact, [bool; 2])> {
        let mut first = self.sweep_shapes(a, b, swept).map(|contact| (contact, [false; 2]));
        let body = |id: BodyId, is_trail: bool| match is_trail {
            true => self.ribbon(id),
            false => self.work_out(id, swept),
        };
        for are_trails in [[true, false], [false, true], [true, true]] {
            let bodies = body(a, are_trails[0]).zip(body(b, are_trails[1]));
            // A trail lies where it does only at the end of the tick, so the shapes come first.
            first = first.or_else(|| Some((bodies.and_then(|(a, b)| collision::sweep(&a, &b))?, are_trails)));
        }
        first
    }

    /// How two bodies first meet, leaving their trails aside.
    pub fn sweep_shapes(&self, a: BodyId, b: BodyId, swept: bool) -> Option<Contact> {
        if swept && (self.is_bent(a) || self.is_bent(b)) {
            return self.sweep_bent(a, b);
        }
        collision::sweep(self.body(a, swept, &mut None)?, self.body(b, swept, &mut None)?)
    }

    /// The sum of their radii, if both are just circles on their positions.
    #[inline(always)]
    pub fn radii(&self, a: BodyId, b: BodyId) -> Option<f64> {
        Some(self.types[a.kind()].radius? + self.types[b.kind()].radius?).filter(|&radii| radii > 0.0)
    }

    /// Where one body is as seen from another: at the start of the tick, and at its end.
    #[inline(always)]
    pub fn apart(&self, a: BodyId, b: BodyId, swept: bool) -> [Vec2; 2] {
        let a_path = self.types[a.kind()].path(a.row(), swept);
        let b_path = self.types[b.kind()].path(b.row(), swept);
        [a_path.from - b_path.from, a_path.to - b_path.to]
    }

    #[inline(always)]
    pub fn time_of_impact(&self, a: BodyId, b: BodyId, swept: bool) -> Option<f64> {
        if let Some(radii) = self.radii(a, b) {
            let [before, now] = self.apart(a, b, swept);
            return collision::disc_time(before, radii, now - before);
        }
        if self.has_either_a_ribbon(a, b) {
            return self.sweep_with_ribbons(a, b, swept).map(|(contact, _)| contact.time);
        }
        if swept && (self.is_bent(a) || self.is_bent(b)) {
            return self.sweep_bent(a, b).map(|contact| contact.time);
        }
        collision::time_of_impact(self.body(a, swept, &mut None)?, self.body(b, swept, &mut None)?)
    }

    pub fn detail(&self, a: BodyId, b: BodyId, swept: bool, time: f64) -> Option<Detail> {
        let (contact, are_trails) = match self.has_either_a_ribbon(a, b) {
            true => self.sweep_with_ribbons(a, b, swept)?,
            false => (self.sweep_shapes(a, b, swept)?, [false; 2]),
        };
        let sets = [0, 1].map(|side| self.look([a, b][side]).set.filter(|_| !are_trails[side]));
        let tags = [0, 1].map(|side| match sets[side] {
            Some(set) => set.shapes[contact.shapes[side]].tag.clone(),
            None => Some("trail".into()),
        });
        let is_thin = sets.iter().all(|set| set.is_some_and(|set| set.hitbox.is_thin()));
        Some(Detail { contact: Contact { time, ..contact }, tags, is_thin })
    }

    /// Adds the box that each living entity of a type covers.
    pub fn bound_all(&self, kind: usize, swept: bool, into: &mut Proxies) {
        let of_type = &self.types[kind];
        let rows = of_type.table.ids.len();
        match of_type.shared_bounds() {
            Some(own) => bound_alike(of_type.positions(swept), own, BodyId::new(kind, 0), into.room(rows)),
            None => self.bound(kind, 0..rows, swept, into),
        }
    }

    /// The same for some rows.
    #[inline]
    pub fn bound(&self, kind: usize, rows: impl Iterator<Item = usize>, swept: bool, into: &mut Proxies) {
        let of_type = &self.types[kind];
        if let Some(own) = of_type.shared_bounds() {
            into.extend(rows.map(|row| Proxy::new(of_type.path(row, swept).covered_by(own), BodyId::new(kind, row).0)));
            return;
        }
        let living = rows.filter(|&row| of_type.table.is_alive(row)).map(|row| BodyId::new(kind, row));
        if self.world.bends.has_any(kind) || of_type.has_ribbons() {
            into.extend(living.filter_map(|id| {
                let of_shapes = self.bent_body(id, swept).map(|body| body.swept_bounds());
                let of_trail =
                    of_type.has_ribbons().then(|| self.world.trail_bounds(self.content, id.kind(), id.row())).flatten();
                Some(Proxy::new(of_shapes.into_iter().chain(of_trail).reduce(Aabb::union)?, id.0))
            }));
            return;
        }
        into.extend(living.filter_map(|id| Some(Proxy::new(self.body(id, swept, &mut None)?.swept_bounds(), id.0))));
    }
}
