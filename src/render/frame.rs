//! Puts the map, the entities and the scripts' own drawing in order: by scene, by `z`, and then as they were spawned.

use super::entities::{EntityPainter, Run, runs_by_z};
use super::map::LayerPainter;
use super::particles::BurstPainter;
use super::subject::Subject;
use super::{Canvas, DrawList, Manner, Quad};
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
enum Coat<'a> {
    Map(&'a Tilemap, &'a MapLayer),
    Entities(&'a [Run]),
    /// All are of one kind.
    Bursts(Vec<&'a Burst>),
    Drawn(&'a [Quad]),
}

impl Frame {
    pub fn compose(&mut self, subject: Subject, drawn: &DrawList) {
        let Subject { world, content, atlas, lens, .. } = subject;
        self.background = world.venue(content).background;
        self.inverted = drawn.inverted;
        self.canvas.clip = Aabb { min: Vec2::ZERO, max: lens.size };
        self.canvas.quads.clear();
        self.blended.clear();

        let runs = runs_by_z(world);
        let mut coats = Vec::new();
        if let Some(map) = world.map(content) {
            let shown = map.layers.iter().filter(|layer| layer.look.is_visible);
            coats.extend(shown.map(|layer| ((0, layer.look.z), Coat::Map(map, layer))));
        }
        coats.extend(runs.chunk_by(|a, b| a.order == b.order).map(|same| (same[0].order, Coat::Entities(same))));
        let mut bursts = BTreeMap::<(usize, usize), Vec<&Burst>>::new();
        for burst in &world.bursts.all {
            bursts.entry((burst.depth, burst.kind)).or_default().push(burst);
        }
        for ((depth, kind), bursts) in bursts {
            coats.push(((depth, content.particles[kind].z), Coat::Bursts(bursts)));
        }
        for layer in &drawn.layers {
            coats.push(((layer.depth, layer.z), Coat::Drawn(&drawn.canvas.quads[layer.quads.clone()])));
        }
        coats.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

        let mut painter = EntityPainter::new(subject);
        for (_, coat) in coats {
            match coat {
                Coat::Map(map, layer) => {
                    let projection = lens.of_layer(&layer.look);
                    let first = self.canvas.quads.len();
                    LayerPainter { world, content, atlas, map, layer, projection }.draw(&mut self.canvas);
                    if layer.look.blend_mode != 0 && first < self.canvas.quads.len() {
                        self.canvas.set_manner(first, Manner::blended(layer.look.blend_mode));
                        self.blended.push(first..self.canvas.quads.len());
                    }
                }
                Coat::Entities(runs) => painter.draw_in_spawn_order(&mut self.canvas, runs),
                Coat::Bursts(bursts) => {
                    let painter = BurstPainter::new(subject, bursts[0].kind);
                    for burst in bursts {
                        painter.draw(&mut self.canvas, burst);
                    }
                }
                Coat::Drawn(quads) => self.canvas.quads.extend_from_slice(quads),
            }
        }
    }
}
