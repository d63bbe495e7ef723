//! The walkers of `sliders.lua` and `lifts.lua` on rapier2d's character controller.

use crate::Run;
use rapier2d::control::{CharacterLength, KinematicCharacterController};
use rapier2d::prelude::*;
use std::time::Instant;

const CELL: f32 = 16.0;

#[derive(Clone, Copy)]
struct Walker {
    /// Its middle.
    at: Vector,
    velocity: Vector,
    gravity: f32,
}

pub struct Scene {
    world: PhysicsWorld,
    walkers: Vec<Walker>,
    has_lifts: bool,
    width: f32,
}

impl Scene {
    /// Each run of blocks in a row is one collider, which spares the controller the seams.
    pub fn new(rows: &[String], entities: &[serde_json::Value]) -> Self {
        let mut world = PhysicsWorld::new();
        for (row, text) in rows.iter().enumerate() {
            let mut corner = Vector::new(0.0, row as f32 * CELL);
            for run in text.as_bytes().chunk_by(|a, b| a == b && *a == b'#') {
                let size = Vector::new(run.len() as f32 * CELL, CELL);
                let slope = |top: f32| {
                    ColliderBuilder::convex_hull(&[corner + Vector::Y * CELL, corner + size, corner + Vector::X * top])
                };
                let collider = match run[0] {
                    b'#' => Some(ColliderBuilder::cuboid(size.x / 2.0, CELL / 2.0).translation(corner + size / 2.0)),
                    b'/' => slope(CELL),
                    b'\\' => slope(0.0),
                    _ => None,
                };
                if let Some(collider) = collider {
                    world.insert_collider(collider, None);
                }
                corner.x += size.x;
            }
        }
        let (lifts, walkers): (Vec<_>, Vec<_>) = entities.iter().partition(|entity| entity["type"] == "lift");
        for lift in &lifts {
            let [x, y, vx, vy] = ["x", "y", "vx", "vy"].map(|field| lift[field].as_f64().unwrap() as f32);
            let middle = Vector::new(x + 64.0, y + 8.0);
            let body = RigidBodyBuilder::kinematic_velocity_based().translation(middle).linvel(Vector::new(vx, vy));
            world.insert(body, ColliderBuilder::cuboid(64.0, 8.0));
        }
        world.integration_parameters.dt = 1.0;
        world.step();
        let walker = |entity: &serde_json::Value| {
            let [x, y, vx] = ["x", "y", "vx"].map(|field| entity[field].as_f64().unwrap() as f32);
            let gravity = entity["motion"]["gravity"].as_f64().unwrap_or(0.0) as f32;
            Walker { at: Vector::new(x + 5.0, y + 7.0), velocity: Vector::X * vx, gravity }
        };
        Self {
            world,
            walkers: walkers.into_iter().map(walker).collect(),
            has_lifts: !lifts.is_empty(),
            width: rows[0].len() as f32 * CELL,
        }
    }

    /// The count is of those that have been on the ground in the last few ticks.
    pub fn run(mut self, ticks: u32) -> Run {
        let controller = KinematicCharacterController {
            up: -Vector::Y,
            max_slope_climb_angle: 50_f32.to_radians(),
            min_slope_slide_angle: 50_f32.to_radians(),
            snap_to_ground: Some(CharacterLength::Absolute(3.0)),
            ..Default::default()
        };
        let shape = Cuboid::new(Vector::new(5.0, 7.0));

        let mut walkers = self.walkers;
        let started = Instant::now();
        for _ in 0..ticks {
            if self.has_lifts {
                self.world.step();
            }
            let queries = self.world.query_pipeline();
            for walker in &mut walkers {
                walker.velocity.y += walker.gravity;
                let pose = Pose::from_translation(walker.at);
                let moved = controller.move_shape(1.0, &queries, &shape, &pose, walker.velocity, |_| {});
                walker.at += moved.translation;
                walker.at.x = walker.at.x.rem_euclid(self.width);
                if moved.grounded {
                    walker.velocity.y = 0.0;
                }
            }
        }
        let ms = started.elapsed().as_secs_f64() * 1000.0 / f64::from(ticks);
        Run { ms, count: walkers.iter().filter(|walker| walker.velocity.y < 5.0 * walker.gravity).count() as u64 }
    }
}
