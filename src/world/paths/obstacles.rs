//! What is in the way, and the shape that looks for a way round it.

use crate::collision::{self, Aabb, Body, BoxTree, Hitbox, Shape, Vec2};
use crate::content::Content;
use crate::content::map::Tilemap;
use crate::digest::Digest;
use crate::meter;
use crate::world::World;
use std::cell::Cell;

const WORK_PER_BODY: usize = 20;
/// A body that has slid up to a wall may be this far in it. A probe is never thinner, or it would pass through seams.
const TOLERANCE: f64 = 1.0 / 4096.0;

/// It has its middle on the path.
#[derive(Clone, Copy, PartialEq)]
pub enum Probe {
    Circle(f64),
    /// By half its size.
    Box(Vec2),
}

impl Probe {
    pub fn half_size(self) -> Vec2 {
        let least = Vec2::new(TOLERANCE, TOLERANCE);
        match self {
            Self::Circle(radius) => Vec2::new(radius, radius).max(least),
            Self::Box(half) => half.max(least),
        }
    }

    fn shrunk(self, by: f64) -> Hitbox {
        let half = self.half_size() - Vec2::new(by, by);
        match self {
            Self::Circle(_) => Hitbox::new(&[Shape::circle(0.0, 0.0, half.x)]).expect("a radius is finite"),
            Self::Box(_) => Hitbox::of_box(Aabb { min: -half, max: half }),
        }
    }

    pub fn exact(self) -> Hitbox {
        self.shrunk(0.0)
    }

    pub fn tolerant(self) -> Hitbox {
        self.shrunk(TOLERANCE)
    }
}

pub fn solid_bodies<'a>(world: &World, content: &'a Content, kinds: &[usize]) -> Vec<Body<'a>> {
    let rows = kinds.iter().flat_map(|&kind| world.tables[kind].living().map(move |row| (kind, row)));
    let bodies: Vec<Body> = rows.filter_map(|(kind, row)| world.solid_body(content, kind, row)).collect();
    meter::charge(WORK_PER_BODY * bodies.len());
    bodies
}

/// Changes whenever a tile does, or one of the bodies.
pub fn signature(world: &World, bodies: &[Body]) -> u64 {
    let mut digest = Digest::default();
    digest.word(world.globals.tile_edits.hash());
    for body in bodies {
        digest.word(std::ptr::from_ref(body.hitbox()).addr() as u64);
        for point in [Vec2::ZERO, Vec2::X, Vec2::Y].map(|point| body.to_world(point)) {
            digest.number(point.x);
            digest.number(point.y);
        }
    }
    digest.finish()
}

#[derive(Clone, Copy)]
pub struct Obstacles<'a> {
    pub world: &'a World,
    pub map: Option<&'a Tilemap>,
    pub kinds: &'a [usize],
    pub bodies: &'a [Body<'a>],
    /// Over the bodies.
    pub tree: &'a BoxTree,
}

impl Obstacles<'_> {
    /// Visits those that may reach into an area, each with whether it is a tile.
    pub fn each_in(&self, area: Aabb, mut visit: impl FnMut(&Body, bool)) {
        if let Some(map) = self.map {
            self.world.tiles_along(map, area, Vec2::ZERO, &Cell::new(1.0), |placed, body| {
                if self.kinds.contains(&placed.tile.kind) {
                    visit(&body, true);
                }
            });
        }
        self.tree.search(&|around| around.meets(&area).then_some(0.0), &mut |index| visit(&self.bodies[index], false));
    }

    /// The share of its way after which a body first meets one, if it does.
    pub fn first_hit(&self, body: &Body) -> Option<f64> {
        let first = Cell::new(f64::INFINITY);
        let limit = Cell::new(1.0);
        let note = |time: f64| {
            first.set(first.get().min(time));
            limit.set(first.get());
        };
        if let Some(map) = self.map {
            self.world.tiles_met_by(map, self.kinds, body, &limit, collision::time_of_impact, |_, _, time| note(time));
        }
        let travel = body.position() - body.start();
        let area = body.standing_at(body.start()).extent();
        let may_meet = |around: &Aabb| area.time_of_meeting(around, travel).filter(|&time| time <= limit.get());
        let work = self.tree.search(&may_meet, &mut |index| {
            collision::time_of_impact(body, &self.bodies[index]).into_iter().for_each(note);
        });
        meter::charge(WORK_PER_BODY * work);
        Some(first.get()).filter(|time| time.is_finite())
    }
}
