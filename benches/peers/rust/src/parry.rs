//! A scene of wrapping circles on parry2d's `Bvh`.

use crate::Run;
use parry2d::bounding_volume::Aabb;
use parry2d::math::Vector;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use std::time::Instant;

#[derive(Clone, Copy)]
struct Circle {
    at: [f64; 2],
    velocity: [f64; 2],
    radius: f64,
}

impl Circle {
    fn aabb(&self) -> Aabb {
        Aabb::from_half_extents(
            Vector::new(self.at[0] as f32, self.at[1] as f32),
            Vector::splat(self.radius as f32 + 0.001),
        )
    }

    fn overlaps(&self, other: &Self) -> bool {
        (self.at[0] - other.at[0]).powi(2) + (self.at[1] - other.at[1]).powi(2) < (self.radius + other.radius).powi(2)
    }
}

#[derive(Clone)]
pub struct Scene {
    size: f64,
    bullets: Vec<Circle>,
    enemies: Vec<Circle>,
}

impl Scene {
    /// The entities of a game that has just started. Without bullets, the enemies meet each other.
    pub fn of(entities: &[serde_json::Value], size: f64) -> Self {
        let circle = |entity: &serde_json::Value| {
            let [x, y, vx, vy, width] = ["x", "y", "vx", "vy", "width"].map(|field| entity[field].as_f64().unwrap());
            Circle { at: [x, y], velocity: [vx, vy], radius: width / 2.0 }
        };
        let layer = |layer: &str| entities.iter().filter(|entity| entity["layer"] == layer).map(circle).collect();
        Self { size, bullets: layer("bullet"), enemies: layer("enemy") }
    }

    /// With the tree rebuilt on every tick or refitted, whichever is faster.
    pub fn run(&self, ticks: u32) -> Run {
        let [rebuilt, refitted] = [true, false].map(|rebuilds| self.clone().play(ticks, rebuilds));
        assert_eq!(rebuilt.count, refitted.count);
        Run { ms: rebuilt.ms.min(refitted.ms), count: rebuilt.count }
    }

    fn play(mut self, ticks: u32, rebuilds: bool) -> Run {
        let build =
            |circles: &[Circle]| Bvh::from_iter(BvhBuildStrategy::Binned, circles.iter().map(Circle::aabb).enumerate());
        let mut tree = build(&self.enemies);
        let mut workspace = BvhWorkspace::default();
        let mut contacts = 0;
        let started = Instant::now();
        for _ in 0..ticks {
            for Circle { at, velocity, .. } in self.bullets.iter_mut().chain(&mut self.enemies) {
                *at = [0, 1]
                    .map(|axis| at[axis] + velocity[axis])
                    .map(|to| if (0.0..self.size).contains(&to) { to } else { to.rem_euclid(self.size) });
            }
            if rebuilds {
                tree = build(&self.enemies);
            } else {
                for (circle, index) in self.enemies.iter().zip(0..) {
                    _ = tree.insert_or_update_partially(circle.aabb(), index, 0.0);
                }
                tree.optimize_incremental(&mut workspace);
                tree.refit(&mut workspace);
            }
            let enemy = |index: u32| &self.enemies[index as usize];
            if self.bullets.is_empty() {
                tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| {
                    contacts += u64::from(enemy(a).overlaps(enemy(b)))
                });
            }
            for bullet in &self.bullets {
                contacts +=
                    tree.intersect_aabb(&bullet.aabb()).filter(|&index| bullet.overlaps(enemy(index))).count() as u64;
            }
        }
        Run { ms: started.elapsed().as_secs_f64() * 1000.0 / f64::from(ticks), count: contacts }
    }
}
