//! The particles of one kind. They are made once, and each burst shows some of them.

use crate::collision::Vec2;
use crate::content::{Particles, Span};
use crate::world::Random;
use std::sync::OnceLock;

const LEAST_VARIETY: usize = 4096;
/// A particle's look changes this many times in its life.
pub(super) const STAGES: usize = 32;

#[derive(Clone, Copy)]
pub struct Particle {
    /// Both are for a burst that points right.
    pub start: [f32; 2],
    pub velocity: [f32; 2],
    pub stages_per_tick: f32,
}

/// Those of one kind.
#[derive(Default)]
pub struct Variety(OnceLock<Vec<Particle>>);

impl Variety {
    pub fn of(&self, declared: &Particles) -> &[Particle] {
        self.0.get_or_init(|| scatter(declared))
    }
}

fn scatter(declared: &Particles) -> Vec<Particle> {
    let mut random = Random::new(0);
    let mut particle = |_| {
        let mut within = |span: Span| span.low + (span.high - span.low) * random.unit();
        let [speed, lifetime] = [declared.speed, declared.lifetime].map(&mut within);
        let velocity = Vec2::from_degrees((random.unit() - 0.5) * declared.spread) * speed;
        let start = Vec2::from_degrees(360.0 * random.unit()) * (declared.radius * random.unit().sqrt());
        let [start, velocity] = [start, velocity].map(|vector| [vector.x as f32, vector.y as f32]);
        Particle { start, velocity, stages_per_tick: (STAGES as f64 / lifetime) as f32 }
    };
    (0..LEAST_VARIETY.max(declared.count.high as usize)).map(&mut particle).collect()
}
