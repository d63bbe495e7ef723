//! What the `on_draw` of each type was seen to draw, so that the lint can count it as the type's picture.

use super::sightings::Appearance;
use crate::check::difficulty::visibility;
use crate::check::play::roles;
use crate::collision::Aabb;
use crate::content::{Field, Hook};
use crate::render::Quad;
use crate::runtime::Game;
use crate::world::EntityRef;
use std::collections::BTreeMap;

/// How many drawings are kept of one appearance, and how many ticks lie between them at least.
const MOST_SAMPLES: usize = 12;
const TICKS_APART: u32 = 9;
/// A drawing of more pieces than this is cut off.
const MOST_QUADS: usize = 2000;
/// What is less opaque than this is a glow or a shadow.
const OPAQUE: u8 = 192;

/// The quads are relative to the entity's position.
#[derive(Default)]
pub struct Art {
    /// The entity's body: the opaque pieces that hang together with its hitbox, from the drawing that had least of them.
    /// So a health bar, an aura or a passing flash is not expected to hit.
    pub body: Vec<Quad>,
    /// All that was ever drawn. Where this lies on the hitbox, a hit does not come out of clear space.
    pub all: Vec<Quad>,
    /// Whether the entity's sprite or shapes showed as well.
    pub has_own_look: bool,
    samples: usize,
    next_tick: u32,
}

#[derive(Default)]
pub struct DrawnArt(BTreeMap<Appearance, Art>);

impl DrawnArt {
    pub fn of(&self, appearance: Appearance) -> Option<&Art> {
        self.0.get(&appearance)
    }

    /// Looks at one entity of each type that collides and draws.
    pub fn collect(&mut self, game: &mut Game) {
        let content = game.content.clone();
        for kind in 0..content.kinds.len() {
            if !content.kinds[kind].has_hook(Hook::Draw) || !roles::collides(&content, kind) {
                continue;
            }
            let world = game.world();
            let mut entities = world.tables[kind].living().map(|row| world.tables[kind].entity(row));
            let is_plain = |&entity: &EntityRef| {
                let is_upright = world.get(entity, Field::Angle) == 0.0 && world.get(entity, Field::FlipX) == 0.0;
                is_upright && world.get(entity, Field::Visible) != 0.0 && visibility::is_on_screen(game, entity)
            };
            let found = entities.find(is_plain);
            drop(entities);
            drop(world);
            if let Some(entity) = found {
                self.sample(game, entity);
            }
        }
    }

    fn sample(&mut self, game: &mut Game, entity: EntityRef) {
        let content = game.content.clone();
        let kind = entity.kind();
        let look = game.world().look(&content, kind, entity.row);
        let Some(set) = look.set else { return };
        let appearance = Appearance { kind, pose: look.pose, sprite: look.sprite.map(|(index, _)| index) };
        let art = self.0.entry(appearance).or_default();
        if art.samples == MOST_SAMPLES || game.tick() < art.next_tick {
            return;
        }
        let position = game.world().table(entity).position(entity.row);
        let drawn = game.drawn_by(entity).unwrap_or_default();
        let quads: Vec<Quad> = drawn.iter().take(MOST_QUADS).map(|quad| quad.placed(-position, 1.0)).collect();
        let has_own_look = visibility::has_own_look(&content, &game.world(), entity);
        let hitbox = set.hitbox.extent();
        let mut body = body_among(&quads, hitbox);
        // With nothing at all to see on the hitbox, whatever is drawn elsewhere will be taken for the entity.
        if !has_own_look && !quads.iter().any(|quad| quad.bounds().meets(&hitbox)) {
            body = quads.iter().filter(|quad| is_opaque(quad)).copied().collect();
        }
        if art.samples == 0 || covered(&body) < covered(&art.body) {
            art.body = body;
        }
        art.all.extend(quads);
        art.has_own_look |= has_own_look;
        art.samples += 1;
        art.next_tick = game.tick() + TICKS_APART;
    }
}

fn is_opaque(quad: &Quad) -> bool {
    quad.color[3] >= OPAQUE
}

fn covered(quads: &[Quad]) -> f64 {
    quads.iter().map(|quad| quad.bounds().size()).map(|size| size.x * size.y).sum()
}

/// The opaque quads that lie on the hitbox, and those that touch these, and so on.
fn body_among(quads: &[Quad], hitbox: Aabb) -> Vec<Quad> {
    let inside = hitbox.grown(-0.5);
    let opaque = quads.iter().filter(|quad| is_opaque(quad));
    let (mut body, mut others): (Vec<Quad>, Vec<Quad>) = opaque.partition(|quad| quad.bounds().meets(&inside));
    let mut next = 0;
    while let Some(area) = body.get(next).map(Quad::bounds) {
        body.extend(others.extract_if(.., |quad| quad.bounds().meets(&area)));
        next += 1;
    }
    body
}
