//! The lights that reach into a view. Each is one quad, with a row of depths if it casts shadows.

use super::shadows::{Depths, ShadowCaster};
use super::{FrameSource, Quad, Region, snap};
use crate::collision::{Aabb, Body, Vec2};
use crate::content::{Field, NONE};
use crate::limits;
use crate::values::Color;
use crate::world::{EntityRef, Handle};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// What the lit quads of one view are multiplied by: `ambient` plus its lights.
pub struct Lighting {
    pub ambient: Color,
    pub lights: Range<usize>,
    pub area: Aabb,
}

/// Those of a whole frame.
#[derive(Default)]
pub struct Lights {
    pub lightings: Vec<Lighting>,
    /// The `y` of each one's region is its place among the depths.
    pub quads: Vec<Quad>,
    /// In the first, nothing is in the way.
    pub depths: Vec<Depths>,
    casters_met: usize,
}

/// One light in the world.
struct Light {
    owner: Handle,
    center: Vec2,
    radius: f64,
}

/// The entities of some types where this frame shows them.
fn bodies_of<'a>(subject: FrameSource<'a>, kinds: &[usize], near: Aabb) -> Vec<(Handle, Aabb, Body<'a>)> {
    let FrameSource { world, content, blend, .. } = subject;
    let mut bodies = Vec::new();
    for &kind in kinds {
        let table = &world.tables[kind];
        for row in table.living() {
            let Some(body) = world.solid_body(content, kind, row) else { continue };
            let body = body.standing_at(table.shown_position(row, blend));
            bodies.extend(body.extent().meets(&near).then(|| (table.ids[row], body.extent(), body)));
        }
    }
    bodies
}

impl Light {
    fn of(FrameSource { world, content, blend, .. }: FrameSource, entity: EntityRef) -> Self {
        let table = world.table(entity);
        let row = entity.row;
        let lag = table.shown_position(row, blend) - table.position(row);
        let offset = Vec2::new(table.get(Field::LightX, row), table.get(Field::LightY, row));
        let center = world.visible_box(content, entity.kind(), row).center() + lag + offset;
        Self { owner: entity.handle, center, radius: table.get(Field::LightRadius, row) }
    }

    fn area(&self) -> Aabb {
        Aabb::at(self.center).grown(self.radius)
    }
}

impl Lights {
    pub(super) fn clear(&mut self) {
        self.lightings.clear();
        self.quads.clear();
        self.depths.clear();
        self.casters_met = 0;
    }

    /// Gives the place of the new lighting. `area` is the view's part of the canvas.
    pub(super) fn add(&mut self, subject: FrameSource, area: Aabb) -> usize {
        let FrameSource { world, content, lens, .. } = subject;
        if self.depths.is_empty() {
            self.depths.push(Depths::OPEN);
        }
        let first = self.quads.len();
        let near = lens.world().area_back(area).grown(limits::LIGHT_RADIUS);
        let mut blockers = FxHashMap::default();
        let mut caster = ShadowCaster::default();

        let tables = world.tables.iter().filter(|table| table.is_used(Field::LightRadius));
        for entity in tables.flat_map(|table| table.living().map(|row| table.entity(row))) {
            let projection = lens.of_entity(world.get(entity, Field::Parallax));
            let light = Light::of(subject, entity);
            let radius = light.radius * projection.scale;
            // On whole pixels, as its entity's picture is.
            let center = snap(light.center * projection.scale) - projection.shift;
            if radius < 0.5 || !Aabb::at(center).grown(radius).meets(&area) || self.quads.len() == limits::LIGHTS {
                continue;
            }

            let mut row = 0;
            let selector = world.get(entity, Field::LightShadows);
            if selector != NONE && self.casters_met < limits::SHADOW_CASTERS {
                let kinds = &content.selectors[selector as usize];
                let bodies = blockers.entry(selector as usize).or_insert_with(|| bodies_of(subject, kinds, near));
                let add = |body: &Body| caster.add(body, |point| projection.point(point) - center);
                self.casters_met += each_blocker(subject, &light, kinds, bodies, add);
                row = self.depths.len();
                self.depths.push(caster.finish(radius));
            }
            let corner = center - Vec2::new(radius, radius);
            let color = (world.get(entity, Field::LightColor) as u32).to_le_bytes();
            let [across, down] = [Vec2::X, Vec2::Y].map(|side| side * (2.0 * radius));
            self.quads.push(Quad::new(corner, across, down, Region::new(0, row, 0, 0), color));
        }
        self.lightings.push(Lighting { ambient: world.ambient(content), lights: first..self.quads.len(), area });
        self.lightings.len() - 1
    }
}

/// Visits the entities and tiles that are within a light's reach. Says how many were looked at.
fn each_blocker(
    FrameSource { world, content, .. }: FrameSource,
    light: &Light,
    kinds: &[usize],
    bodies: &[(Handle, Aabb, Body)],
    mut visit: impl FnMut(&Body),
) -> usize {
    let mut count = bodies.len() / 64;
    let mut offer = |extent: Aabb, body: &Body| {
        if extent.squared_distance_to(light.center) < light.radius * light.radius {
            visit(body);
            count += 1;
        }
    };
    for (_, extent, body) in bodies.iter().filter(|(handle, ..)| *handle != light.owner) {
        offer(*extent, body);
    }
    if let Some(map) = world.map_among(content, kinds) {
        world.tiles_along(map, light.area(), Vec2::ZERO, &1.0.into(), |placed, body| {
            if kinds.contains(&placed.tile.kind) {
                offer(body.extent(), &body);
            }
        });
    }
    count
}

/// How much of a light reaches a point, from 0 to 1. `light.frag` does the same.
pub(super) fn strength(offset: Vec2, radius: f64, depths: &Depths) -> f64 {
    let falloff = (1.0 - offset.squared() / (radius * radius)).max(0.0);
    if falloff == 0.0 { 0.0 } else { falloff * falloff * depths.openness(offset, radius) }
}
