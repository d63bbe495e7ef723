//! Puts the map, the entities and the scripts' own drawing in order: by scene, by `z`, and then as they were spawned.

use super::entities::{EntityPainter, Run, runs_by_z};
use super::frame_source::FrameSource;
use super::map::LayerPainter;
use super::particles::BurstPainter;
use super::{Canvas, DrawList, DrawMode, Quad};
use crate::collision::{Aabb, Vec2};
use crate::content::map::{MapLayer, Tilemap};
use crate::values::Color;
use crate::world::Burst;
use std::collections::BTreeMap;
use std::ops::Range;

/// One picture of the game, ready to be drawn. Keep it between frames: it reuses its memory.
#[derive(Default)]
pub struct Frame {
    pub canvas: Canvas,
    pub background: Color,
    pub inverted: bool,
    /// The quads of each layer that has a blend mode. The GPU needs a copy of what lies behind them.
    pub blended: Vec<Range<usize>>,
}

/// What is drawn in one go. Among those of one `z`, the map is at the back and the scripts' drawing in front.
enum DrawLayer<'a> {
    Map(&'a Tilemap, &'a MapLayer),
    Entities(&'a [Run]),
    /// All are of one kind.
    Bursts(Vec<&'a Burst>),
    Drawn(&'a [Quad]),
}

impl Frame {
    pub fn compose(&mut self, subject: FrameSource, drawn: &DrawList) {
        let FrameSource { world, content, atlas, lens, .. } = subject;
        self.background = world.play_area(content).background;
        self.inverted = drawn.inverted;
        self.canvas.clip = Aabb { min: Vec2::ZERO, max: lens.size };
        self.canvas.quads.clear();
        self.blended.clear();

        let runs = runs_by_z(world);
        let mut draw_layers = Vec::new();
        if let Some(map) = world.map(content) {
            let shown = map.layers.iter().filter(|layer| layer.look.is_visible);
            draw_layers.extend(shown.map(|layer| ((0, layer.look.z), DrawLayer::Map(map, layer))));
        }
        draw_layers
            .extend(runs.chunk_by(|a, b| a.order == b.order).map(|same| (same[0].order, DrawLayer::Entities(same))));
        let mut bursts = BTreeMap::<(usize, usize), Vec<&Burst>>::new();
        for burst in &world.bursts.all {
            bursts.entry((burst.depth, burst.kind)).or_default().push(burst);
        }
        for ((depth, kind), bursts) in bursts {
            draw_layers.push(((depth, content.particles[kind].z), DrawLayer::Bursts(bursts)));
        }
        for layer in &drawn.layers {
            draw_layers.push(((layer.depth, layer.z), DrawLayer::Drawn(&drawn.canvas.quads[layer.quads.clone()])));
        }
        draw_layers.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

        let mut painter = EntityPainter::new(subject);
        for (_, draw_layer) in draw_layers {
            match draw_layer {
                DrawLayer::Map(map, layer) => {
                    let projection = lens.of_layer(&layer.look);
                    let first = self.canvas.quads.len();
                    LayerPainter { world, content, atlas, map, layer, projection }.draw(&mut self.canvas);
                    if layer.look.blend_mode != 0 && first < self.canvas.quads.len() {
                        self.canvas.set_draw_mode(first, DrawMode::blended(layer.look.blend_mode));
                        self.blended.push(first..self.canvas.quads.len());
                    }
                }
                DrawLayer::Entities(runs) => painter.draw_in_spawn_order(&mut self.canvas, runs),
                DrawLayer::Bursts(bursts) => {
                    let painter = BurstPainter::new(subject, bursts[0].kind);
                    for burst in bursts {
                        painter.draw(&mut self.canvas, burst);
                    }
                }
                DrawLayer::Drawn(quads) => self.canvas.quads.extend_from_slice(quads),
            }
        }
    }
}
