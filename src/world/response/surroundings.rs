//! The solids around one mover, and how far it gets among them.

use crate::collision::{Aabb, Approach, Body, Hitbox, Stop, Vec2, approach};
use crate::content::map::Tilemap;
use crate::content::{Content, Field, Response};
use crate::meter;
use crate::world::entities::query::MARGIN;
use crate::world::level::tiles::STOP;
use crate::world::{EntityRef, Handle, World};
use smallvec::SmallVec;
use std::cell::Cell;

const WORK_PER_SOLID: usize = 20;

/// Stops that are no further apart than this come at once.
pub const AT_ONCE: f64 = 1e-7;
/// A one-way solid stops from above what is no steeper than 50°, or than the mover can walk.
const ONE_WAY_FLOOR: f64 = 0.64;

/// A body that is inside more solids than this at once is buried, and no way out is looked for.
const MOST_TILES_INSIDE: usize = 512;
const MOST_ENTITIES_INSIDE: usize = 64;

/// How a type of mover responds to a type of solid.
#[derive(Clone, Copy)]
pub struct Rule {
    pub kind: usize,
    pub pairing: Pairing,
    pub response: Response,
    /// The least that a floor's normal points up, and a ceiling's down.
    pub least_upward: f64,
    /// Whether the solid responds to the mover too.
    pub is_mutual: bool,
}

/// The pair that a rule comes from.
#[derive(Clone, Copy)]
pub struct Pairing {
    pub pair: usize,
    /// Whether the mover is its second.
    pub is_second: bool,
    pub is_one_group: bool,
}

impl Rule {
    #[inline]
    pub fn is_floor(&self, normal: Vec2) -> bool {
        -normal.y >= self.least_upward
    }

    #[inline]
    pub fn is_ceiling(&self, normal: Vec2) -> bool {
        normal.y >= self.least_upward
    }
}

/// All that one type of mover responds to.
#[derive(Default)]
pub struct Rules {
    pub for_tiles: Vec<Rule>,
    pub for_entities: Vec<Rule>,
}

/// What is known in this tick about the entities of one type, as solids.
#[derive(Clone, Default)]
pub struct SolidKind {
    /// How far their shapes are from their positions, and how far any has moved.
    pub reach: f64,
    pub travel: f64,
    /// Whether one that is one-way has turned.
    pub has_turning_planks: bool,
    /// For a type that responds, by row: whether its move is yet to be made again.
    pub is_waiting: Vec<bool>,
}

#[derive(Clone, Copy)]
pub struct Solid<'a> {
    pub entity: EntityRef,
    pub rule: &'a Rule,
    /// With where it ends the tick. A whole [`Body`] would be most of the cost of all the copies that are made of this.
    hitbox: &'a Hitbox,
    position: Vec2,
    /// For one that is turned, mirrored or scaled: where to look that up.
    source: Option<(&'a World, &'a Content)>,
    /// How far it moves in the tick.
    pub travel: Vec2,
    pub is_one_way: bool,
    /// It has yet to move, and will then be lifted by what is under it.
    gives_way_upward: bool,
}

impl<'a> Solid<'a> {
    #[inline(always)]
    fn standing_at(&self, position: Vec2) -> Body<'a> {
        match self.source {
            None => Body::new(self.hitbox, position),
            Some((world, content)) => {
                let body = world.solid_body(content, self.entity.kind(), self.entity.row);
                body.expect("it had one a moment ago").standing_at(position)
            }
        }
    }

    /// Where it ends the tick.
    #[inline(always)]
    pub fn body(&self) -> Body<'a> {
        self.standing_at(self.position)
    }

    #[inline(always)]
    pub fn position_at(&self, time: f64) -> Vec2 {
        self.position - self.travel * (1.0 - time)
    }

    #[inline(always)]
    pub fn at(&self, time: f64) -> Body<'a> {
        self.standing_at(self.position_at(time))
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        self.body().bounds()
    }

    /// The same, from every side.
    pub fn as_firm(self) -> Self {
        Self { is_one_way: false, ..self }
    }

    /// What is left of a stop, given from which sides this solid stops anything.
    #[inline]
    fn admit(&self, stop: Stop) -> Option<Stop> {
        let is_solid_from = |normal: &Vec2| match self.is_one_way {
            true => -normal.y >= self.rule.least_upward.min(ONE_WAY_FLOOR),
            false => !(self.gives_way_upward && self.rule.is_ceiling(*normal)),
        };
        let mut normals = [Some(stop.normal), stop.other_normal].into_iter().flatten().filter(is_solid_from);
        let normal = normals.next()?;
        let Some(other) = normals.next() else {
            // A corner stays a corner, so that the side of a wall beside it comes first.
            return Some(Stop { normal, other_normal: stop.other_normal.map(|_| normal), ..stop });
        };
        // The top of a steep tile is a level point, where the slope goes on into the next. Nothing stands on that.
        for (level, steep) in [(normal, other), (other, normal)] {
            if self.rule.is_floor(level) && !self.rule.is_floor(steep) && steep.y < 0.0 {
                return Some(Stop { normal: steep, other_normal: None, ..stop });
            }
        }
        Some(stop)
    }
}

/// A solid that stops the mover.
#[derive(Clone, Copy)]
pub struct Touch<'a> {
    pub solid: Solid<'a>,
    pub stop: Stop,
}

impl Touch<'_> {
    /// Where corner meets corner, there are two.
    #[inline]
    pub fn normals(&self) -> impl Iterator<Item = Vec2> + use<> {
        [Some(self.stop.normal), self.stop.other_normal].into_iter().flatten()
    }

    #[inline]
    pub fn is_corner(&self) -> bool {
        self.stop.other_normal.is_some()
    }

    pub fn is_floor(&self) -> bool {
        self.normals().any(|normal| self.solid.rule.is_floor(normal))
    }
}

pub type Touches<'a> = SmallVec<[Touch<'a>; 2]>;
pub type Solids<'a> = Vec<Solid<'a>>;

/// How far a body got.
#[derive(Default)]
pub struct Cast<'a> {
    /// The share of the travel that is free.
    pub share: f64,
    /// All that stops it there, oldest first.
    pub touches: Touches<'a>,
    /// The solids that it was inside to begin with, and that therefore did not stop it.
    pub inside: Solids<'a>,
    /// Whether those are too many. The cast was then broken off, and the rest of it means nothing.
    pub is_buried: bool,
    /// Whether no solid was so much as near the way.
    pub is_in_the_open: bool,
}

/// When a cast is made.
#[derive(Clone, Copy)]
pub struct Moment {
    pub time: f64,
    /// How much of the tick passes meanwhile, so that solids move.
    pub duration: f64,
}

impl Moment {
    pub const START: Self = Self { time: 0.0, duration: 0.0 };
    pub const END: Self = Self { time: 1.0, duration: 0.0 };
}

#[derive(Clone)]
pub struct Surroundings<'a> {
    pub world: &'a World,
    pub content: &'a Content,
    /// `None` if the mover responds to no tile.
    pub map: Option<&'a Tilemap>,
    pub rules: &'a Rules,
    pub kinds: &'a [SolidKind],
    pub mover: Handle,
    pub body: Body<'a>,
    /// The body's box, relative to its position.
    pub own_box: Aabb,
    /// The [core](Body::core) of the last shape that had room, and so a point on the mover's side of every wall. `None`
    /// after a spawn or a teleport.
    pub anchor: Option<Vec2>,
    /// The solids that the mover passes through in this tick.
    pub passed: SmallVec<[Handle; 4]>,
}

impl<'a> Surroundings<'a> {
    /// The same solids around another shape, which has room.
    pub fn around<'b>(&self, hitbox: &'b Hitbox) -> Surroundings<'b>
    where
        'a: 'b,
    {
        let body = Body::new(hitbox, Vec2::ZERO);
        Surroundings { body, own_box: hitbox.extent(), anchor: Some(body.core()), passed: self.passed.clone(), ..*self }
    }

    /// An entity as a solid, if the mover responds to it.
    pub fn solid(&self, handle: Handle) -> Option<Solid<'a>> {
        let rule = self.rules.for_entities.iter().find(|rule| rule.kind == handle.kind())?;
        self.solid_in_row(rule, self.world.living_row(handle)?)
    }

    fn solid_in_row(&self, rule: &'a Rule, row: usize) -> Option<Solid<'a>> {
        let table = &self.world.tables[rule.kind];
        let body = self.world.solid_body(self.content, rule.kind, row)?;
        let is_waiting = self.kinds[rule.kind].is_waiting.get(row) == Some(&true);
        let end = if is_waiting { table.start(row) } else { table.position(row) };
        Some(Solid {
            entity: table.entity(row),
            rule,
            hitbox: body.hitbox(),
            position: end,
            source: (!body.is_only_moved()).then_some((self.world, self.content)),
            travel: end - table.start(row),
            is_one_way: table.get(Field::OneWay, row) != 0.0,
            gives_way_upward: is_waiting && rule.is_mutual,
        })
    }

    #[inline]
    fn counts(&self, solid: &Solid) -> bool {
        let handle = solid.entity.handle;
        handle != self.mover && !self.passed.contains(&handle) && !self.world.is_asleep(handle)
    }

    /// Visits, in no order, the solids that a travelling box may touch. Those past the share `limit` may be left out.
    #[inline(always)]
    pub fn each_near(&self, area: Aabb, travel: Vec2, limit: &Cell<f64>, mut visit: impl FnMut(Solid<'a>)) {
        let mut offer = |solid: Solid<'a>| {
            if self.counts(&solid) {
                visit(solid);
            }
        };
        if let Some(map) = self.map {
            self.world.tiles_along(map, area, travel, limit, |placed, body| {
                if let Some(rule) = self.rules.for_tiles.iter().find(|rule| rule.kind == placed.tile.kind) {
                    let (entity, is_one_way) = (placed.entity(), placed.tile.is_one_way);
                    offer(Solid {
                        entity,
                        rule,
                        hitbox: body.hitbox(),
                        position: placed.corner,
                        source: None,
                        travel: Vec2::ZERO,
                        is_one_way,
                        gives_way_upward: false,
                    });
                }
            });
        }
        for rule in &self.rules.for_entities {
            let kind = &self.kinds[rule.kind];
            let near = area.swept(travel).grown(kind.reach + kind.travel + MARGIN);
            self.world.tables[rule.kind].search(
                |positions| (limit.get() != STOP && near.meets(positions)).then_some(0.0),
                |row| self.solid_in_row(rule, row).into_iter().for_each(&mut offer),
            );
        }
    }

    /// Adds to a cast what one solid does to it.
    #[inline]
    pub fn try_solid(&self, solid: Solid<'a>, at: Vec2, travel: Vec2, moment: Moment, cast: &mut Cast<'a>) {
        self.try_each_way(&solid, at, [travel], moment, [cast]);
    }

    /// The same for several casts from one place.
    #[inline(always)]
    pub fn try_each_way<const N: usize>(
        &self,
        solid: &Solid<'a>,
        at: Vec2,
        travels: [Vec2; N],
        moment: Moment,
        casts: [&mut Cast<'a>; N],
    ) {
        let closing = travels.map(|travel| travel - solid.travel * moment.duration);
        let found = |index: usize, approach: Approach| casts[index].add(solid, approach);
        // Written out, so that the compiler knows in the commonest case that neither body is more than a position.
        if solid.source.is_none() && self.body.is_only_moved() {
            let still = Body::new(solid.hitbox, solid.position_at(moment.time));
            approach(&Body::new(self.body.hitbox(), at), &still, closing, solid.is_one_way, found);
        } else {
            self.approach_turned(solid, at, closing, moment, found);
        }
    }

    #[inline(never)]
    fn approach_turned<const N: usize>(
        &self,
        solid: &Solid,
        at: Vec2,
        closing: [Vec2; N],
        moment: Moment,
        found: impl FnMut(usize, Approach),
    ) {
        approach(&self.body.standing_at(at), &solid.at(moment.time), closing, solid.is_one_way, found);
    }

    /// One of the solids in which a cast has found the body buried: a tile, or else the oldest entity of some type. Which
    /// entities the cast has seen depends on the index.
    pub fn one_burying(&self, cast: &Cast<'a>, at: Vec2) -> Option<Solid<'a>> {
        let is_inside = |&solid: &Solid<'a>| {
            let mut cast = Cast::default();
            if solid.bounds().meets(&self.own_box.moved(at).swept(solid.travel)) && self.counts(&solid) {
                self.try_solid(solid, at, Vec2::ZERO, Moment::START, &mut cast);
            }
            !cast.inside.is_empty()
        };
        let oldest_of = |rule: &'a Rule| {
            self.world.tables[rule.kind].living().filter_map(|row| self.solid_in_row(rule, row)).find(is_inside)
        };
        let tile = cast.inside.iter().copied().find(|solid| solid.entity.handle.is_tile());
        tile.or_else(|| self.rules.for_entities.iter().find_map(oldest_of))
    }

    /// Moves the body from `at` until something stops it.
    pub fn cast(&self, at: Vec2, travel: Vec2, moment: Moment) -> Cast<'a> {
        let mut cast = Cast::default();
        self.cast_into(&mut cast, at, travel, moment);
        cast
    }

    /// The same without moving the result, which costs as much as working it out.
    #[cfg_attr(target_arch = "wasm32", optimize(speed), inline(never))]
    pub fn cast_into(&self, cast: &mut Cast<'a>, at: Vec2, travel: Vec2, moment: Moment) {
        cast.begin(1.0);
        cast.is_in_the_open = true;
        let slack = AT_ONCE / travel.x.abs().max(travel.y.abs()).max(1.0);
        let limit = Cell::new(1.0);
        let mut tiles_inside = 0;
        self.each_near(self.own_box.moved(at), travel, &limit, |solid| {
            meter::charge(WORK_PER_SOLID);
            cast.is_in_the_open = false;
            self.try_each_way(&solid, at, [travel], moment, [cast]);
            // Tiles are visited before entities.
            if solid.entity.handle.is_tile() {
                tiles_inside = cast.inside.len();
            }
            cast.is_buried =
                tiles_inside > MOST_TILES_INSIDE || cast.inside.len() - tiles_inside > MOST_ENTITIES_INSIDE;
            limit.set(if cast.is_buried || meter::is_spent() { STOP } else { cast.share + slack });
        });
        cast.finish(slack);
    }
}

impl<'a> Cast<'a> {
    #[inline(always)]
    fn add(&mut self, solid: &Solid<'a>, approach: Approach) {
        match approach {
            Approach::Stopped(stop) => {
                if let Some(stop) = solid.admit(stop) {
                    self.share = self.share.min(stop.share);
                    self.touches.push(Touch { solid: *solid, stop });
                }
            }
            Approach::Inside if solid.is_one_way => {}
            Approach::Inside if self.inside.last().is_some_and(|last| last.entity == solid.entity) => {}
            Approach::Inside => self.inside.push(*solid),
        }
    }

    #[inline(always)]
    pub fn begin(&mut self, share: f64) {
        self.share = share;
        self.touches.clear();
        self.inside.clear();
        self.is_buried = false;
    }

    /// Keeps the first stops only. The order in which solids were found must not show in any result.
    #[inline]
    pub fn finish(&mut self, slack: f64) {
        if self.touches.len() > 1 {
            let last = self.share + slack;
            self.touches.retain(|touch| touch.stop.share <= last);
            self.touches.sort_by_key(|touch| touch.solid.entity.handle);
        }
        if self.inside.len() > 1 {
            self.inside.sort_by_key(|solid| solid.entity.handle);
        }
    }
}
