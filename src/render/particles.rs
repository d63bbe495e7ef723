//! Draws bursts.

use super::region::WHITE;
use super::variety::{Particle, STAGES};
use super::{Canvas, DrawMode, FrameSource, Quad, snap};
use crate::collision::{Aabb, Vec2};
use crate::content::Particles;
use crate::values::{Color, tinted};
use crate::world::Burst;

/// The value that lies this share of the way through a list.
fn along<T: Copy>(values: &[T], share: f64, mix: impl Fn(T, T, f64) -> T) -> T {
    let place = share * (values.len() - 1) as f64;
    mix(values[place as usize], values[(place.ceil() as usize).min(values.len() - 1)], place.fract())
}

/// What all bursts of one kind share in a frame.
pub struct BurstPainter<'a> {
    declared: &'a Particles,
    particles: &'a [Particle],
    /// For each stage of life, around the origin.
    quads: [Quad; STAGES],
    subject: FrameSource<'a>,
}

impl<'a> BurstPainter<'a> {
    pub fn new(subject: FrameSource<'a>, kind: usize) -> Self {
        let FrameSource { content, atlas, lens, .. } = subject;
        let declared = &content.particles[kind];
        let quad_at = |stage: usize| {
            let share = stage as f64 / (STAGES - 1) as f64;
            let mix = |a: f64, b: f64, share: f64| a + (b - a) * share;
            let mix_colors = |a: Color, b: Color, share| {
                std::array::from_fn(|channel| mix(a[channel].into(), b[channel].into(), share).round() as u8)
            };
            let mut color = along(&declared.colors, share, mix_colors);
            if declared.fades {
                color[3] = (f64::from(color[3]) * (2.0 - 2.0 * stage as f64 / STAGES as f64).min(1.0)) as u8;
            }
            let (size, region) = declared.sprite.map_or((Vec2::new(1.0, 1.0), WHITE), |index| {
                let frames = content.sprites[index].frames.len();
                (content.sprites[index].area.size(), atlas.frame(index, stage * frames / STAGES))
            });
            let size = size * along(&declared.sizes, share, mix);
            // What shows without zoom keeps a pixel at least.
            let size = snap(size * lens.world().scale).max(snap(size).min(Vec2::new(1.0, 1.0)));
            let quad = Quad::new(size * -0.5, Vec2::X * size.x, Vec2::Y * size.y, region, color);
            Quad { draw_mode: DrawMode::new(declared.blend, false), ..quad }
        };
        let particles = atlas.variety(kind).of(declared);
        Self { declared, particles, quads: std::array::from_fn(quad_at), subject }
    }

    pub fn draw(&self, canvas: &mut Canvas, burst: &Burst) {
        if canvas.is_full() {
            return;
        }
        let Particles { drag, gravity, .. } = *self.declared;
        let age = f64::from(burst.age_before) + f64::from(burst.age - burst.age_before) * self.subject.blend;
        let flown = if drag == 0.0 { age } else { (1.0 - libm::pow(1.0 - drag, age)) / drag };
        let projection = self.subject.lens.world();
        let origin = projection.point(burst.at + burst.drift * age + Vec2::Y * (0.5 * gravity * age * age));
        let turn = Vec2::from_degrees(burst.direction) * projection.scale;
        let mut quads = self.quads;
        canvas.has_blend_modes |= quads[0].draw_mode.blend_mode != 0;
        if burst.tint != [255; 4] {
            for quad in &mut quads {
                quad.color = tinted(quad.color, burst.tint);
            }
        }
        let largest = quads.iter().map(|quad| quad.across[0].max(quad.down[1])).fold(0.0, f32::max);
        let flight = Flight {
            // The half makes rounding down round to the nearest.
            origin: [origin.x as f32 + 0.5, origin.y as f32 + 0.5],
            turn: [turn.x as f32, turn.y as f32],
            flown: flown as f32,
            age: age as f32,
            visible: canvas.clip.grown(largest.into()),
        };
        let mut first = burst.seed as usize % self.particles.len();
        let mut left = burst.count;
        while left > 0 {
            let stretch = &self.particles[first..self.particles.len().min(first + left)];
            stamp_particles(canvas, stretch, &quads, flight);
            left -= stretch.len();
            first = 0;
        }
    }
}

/// Where a burst is in one frame, on the canvas.
#[derive(Clone, Copy)]
struct Flight {
    origin: [f32; 2],
    turn: [f32; 2],
    /// How many times its velocity each particle has gone.
    flown: f32,
    age: f32,
    visible: Aabb,
}

crate::cpu::vectorised! {
    targets("x86_64+avx2");
    fn stamp_particles(canvas: &mut Canvas, particles: &[Particle], quads: &[Quad; STAGES], flight: Flight) {
        let Flight { origin, turn: [cos, sin], flown, age, visible } = flight;
        let [left, top, right, bottom] = [visible.min.x, visible.min.y, visible.max.x, visible.max.y].map(|side| side as f32);
        for particle in particles {
            let Some(quad) = quads.get((age * particle.stages_per_tick) as usize) else { continue };
            let [along, aside] = [0, 1].map(|axis| particle.start[axis] + particle.velocity[axis] * flown);
            let x = (origin[0] + along * cos - aside * sin + quad.corner[0]).floor();
            let y = (origin[1] + along * sin + aside * cos + quad.corner[1]).floor();
            if x > left && x < right && y > top && y < bottom {
                canvas.quads.push(Quad { corner: [x, y], ..*quad });
            }
        }
    }
}
