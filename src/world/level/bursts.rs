//! The bursts of particles that are in the air. They are only a picture, so nothing here is hashed.
//!
//! No particle is stored. Where one is follows from its burst's age.

use crate::collision::Vec2;
use crate::content::Content;
use crate::limits;
use crate::values::Color;
use std::collections::VecDeque;

#[derive(Clone, Copy)]
pub struct Burst {
    /// Which of the declared particles.
    pub kind: usize,
    pub at: Vec2,
    /// The velocity of the whole.
    pub drift: Vec2,
    pub count: usize,
    /// In degrees.
    pub direction: f64,
    pub tint: Color,
    /// Picks its particles from all that the kind can have.
    pub seed: u32,
    /// In ticks: now, and when the last tick began.
    pub age: u32,
    pub age_before: u32,
    /// That of its scene.
    pub depth: usize,
}

#[derive(Clone, Default)]
pub struct Bursts {
    /// Oldest first.
    pub all: VecDeque<Burst>,
    /// How many there have been.
    pub count: u64,
}

impl Bursts {
    pub fn add(&mut self, burst: Burst) {
        if self.all.len() == limits::BURSTS {
            self.all.pop_front();
        }
        self.all.push_back(burst);
        self.count += 1;
    }

    /// Ages those of the scene at this depth, and drops those that have died away.
    pub fn advance(&mut self, content: &Content, depth: usize) {
        self.all.retain_mut(|burst| {
            burst.age_before = burst.age;
            burst.age += u32::from(burst.depth == depth);
            f64::from(burst.age) <= content.particles[burst.kind].lifetime.high
        });
    }

    pub(in crate::world) fn hold_still(&mut self) {
        for burst in &mut self.all {
            burst.age_before = burst.age;
        }
    }

    pub(in crate::world) fn keep_below(&mut self, depth: usize) {
        self.all.retain(|burst| burst.depth < depth);
    }

    pub(in crate::world) fn bytes(&self) -> usize {
        self.all.len() * size_of::<Burst>()
    }
}
