//! Puts the map, the entities and the scripts' own drawing in order: by scene, by `z`, and then as they were spawned.

use super::draw_list::Order;
use super::entities::{EntityPainter, Run, runs_by_z};
use super::lights::Lights;
use super::map::LayerPainter;
use super::particles::BurstPainter;
use super::{Canvas, DrawList, DrawMode, FrameSource, Quad};
use crate::collision::{Aabb, Vec2};
use crate::content::map::{MapLayer, Tilemap};
use crate::content::{DAYLIGHT, Shader, Uniform};
use crate::limits::EFFECT_VALUES;
use crate::values::Color;
use crate::world::Burst;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// One picture of the game, ready to be drawn. Keep it between frames: it reuses its memory.
#[derive(Default)]
pub struct Frame {
    pub canvas: Canvas,
    /// All quads of the canvas, in order.
    pub batches: Vec<Batch>,
    pub lights: Lights,
    pub background: Color,
    pub inverted: bool,
    pub effects: Vec<EffectPass>,
}

/// Quads that the GPU can draw in one call.
pub struct Batch {
    pub quads: Range<usize>,
    /// In whole pixels, and within the canvas.
    pub clip: Aabb,
    pub blend_mode: u8,
    /// Its place among the frame's lightings.
    pub lighting: Option<usize>,
}

pub struct EffectPass {
    pub shader: Arc<Shader>,
    /// The last has the size and the time.
    pub values: [Uniform; EFFECT_VALUES + 1],
}

/// What is drawn in one go. Among those of one `z`, the map is at the back and the scripts' drawing in front.
enum DrawLayer<'a> {
    Map(&'a Tilemap, &'a MapLayer),
    Entities(&'a [Run]),
    /// All are of one kind.
    Bursts(Vec<&'a Burst>),
    /// With their clip.
    Quads(&'a [Quad], Option<Aabb>),
}

type Layers<'a> = Vec<(Order, DrawLayer<'a>)>;

fn overlap(a: Aabb, b: Aabb) -> Aabb {
    let min = a.min.max(b.min).min(a.max);
    Aabb { min, max: a.max.min(b.max).max(min) }
}

fn drawn_layers(drawn: &DrawList, only_on_screen: bool) -> impl Iterator<Item = (Order, DrawLayer<'_>)> {
    drawn.layers.iter().filter(move |layer| layer.layering.is_on_screen || !only_on_screen).map(|layer| {
        let order = Order { depth: layer.depth, z: layer.layering.z, y: layer.layering.y };
        (order, DrawLayer::Quads(&drawn.canvas.quads[layer.quads.clone()], layer.layering.clip))
    })
}

fn map_layers<'a>(FrameSource { world, content, .. }: FrameSource<'a>) -> Layers<'a> {
    let Some(map) = world.map(content) else { return Vec::new() };
    let shown = map.layers.iter().filter(|layer| layer.look.is_visible);
    shown.map(|layer| (Order { depth: 0, z: layer.look.z, y: f64::NEG_INFINITY }, DrawLayer::Map(map, layer))).collect()
}

fn burst_layers<'a>(
    FrameSource { world, content, .. }: FrameSource<'a>,
) -> impl Iterator<Item = (Order, DrawLayer<'a>)> {
    let mut bursts = BTreeMap::<(usize, usize), Vec<&Burst>>::new();
    for burst in &world.bursts.all {
        bursts.entry((burst.depth, burst.kind)).or_default().push(burst);
    }
    bursts.into_iter().map(|((depth, kind), bursts)| {
        (Order { depth, z: content.particles[kind].z, y: f64::INFINITY }, DrawLayer::Bursts(bursts))
    })
}

impl Frame {
    pub fn begin(&mut self, size: Vec2, background: Color) {
        self.canvas.clip = Aabb { min: Vec2::ZERO, max: size };
        self.canvas.quads.clear();
        self.canvas.has_blend_modes = false;
        self.batches.clear();
        self.lights.clear();
        self.effects.clear();
        self.background = background;
        self.inverted = false;
    }

    /// Lays a colour over a part of what there is so far.
    pub fn cover(&mut self, area: Aabb, color: Color) {
        self.canvas.rect(area, color);
        self.end_batch(self.canvas.clip, None);
    }

    /// Adds what is drawn on the screen, for where no camera shows anything.
    pub fn add_screen(&mut self, area: Aabb, background: Color, drawn: &DrawList) {
        self.cover(area, background);
        self.canvas.has_blend_modes |= drawn.canvas.has_blend_modes;
        let mut layers: Layers = drawn_layers(drawn, true).collect();
        layers.sort_by(|(a, _), (b, _)| a.compare(b));
        let area = overlap(self.canvas.clip, area);
        for (_, layer) in layers {
            if let DrawLayer::Quads(quads, clip) = layer {
                self.add_quads(quads, overlap(area, clip.unwrap_or(area)), None);
            }
        }
    }

    /// Adds what one camera shows, with its part of what is drawn on the screen.
    pub fn add_view(&mut self, subject: FrameSource, drawn: &DrawList) {
        let FrameSource { world, content, lens, .. } = subject;
        let whole = self.canvas.clip;
        let area = overlap(whole, lens.area);
        self.canvas.clip = area;
        self.inverted |= drawn.inverted;
        let lighting = (world.ambient(content) != DAYLIGHT).then(|| self.lights.add(subject, area));
        let background = world.play_area(content).background;
        if lighting.is_some() || !self.batches.is_empty() || background != self.background {
            self.canvas.rect(area, background);
            self.end_batch(area, lighting);
        }

        let runs = runs_by_z(world);
        let mut painter = EntityPainter::new(subject);
        let mut apart = Canvas::within(area);
        let mut layers = map_layers(subject);
        if world.play_area(content).sorts_by_y {
            let shown = painter.draw_apart(&mut apart, &runs);
            layers.extend(shown.into_iter().map(|(order, quads)| (order, DrawLayer::Quads(&apart.quads[quads], None))));
        } else {
            for same in runs.chunk_by(|a, b| a.order == b.order) {
                let (depth, z) = same[0].order;
                layers.push((Order { depth, z, y: f64::NEG_INFINITY }, DrawLayer::Entities(same)));
            }
        }
        layers.extend(burst_layers(subject).chain(drawn_layers(drawn, false)));
        layers.sort_by(|(a, _), (b, _)| a.compare(b));
        self.canvas.has_blend_modes |= apart.has_blend_modes || drawn.canvas.has_blend_modes;

        for (_, layer) in layers {
            match layer {
                DrawLayer::Map(map, layer) => self.draw_map_layer(subject, map, layer),
                DrawLayer::Entities(runs) => painter.draw_in_spawn_order(&mut self.canvas, runs),
                DrawLayer::Bursts(bursts) => {
                    let painter = BurstPainter::new(subject, bursts[0].kind);
                    for burst in bursts {
                        painter.draw(&mut self.canvas, burst);
                    }
                }
                DrawLayer::Quads(quads, clip) => self.add_quads(quads, overlap(area, clip.unwrap_or(area)), lighting),
            }
            self.end_batch(area, lighting);
        }
        self.canvas.clip = whole;
    }

    fn draw_map_layer(&mut self, subject: FrameSource, map: &Tilemap, layer: &MapLayer) {
        let FrameSource { world, content, atlas, lens, .. } = subject;
        let first = self.canvas.quads.len();
        LayerPainter { world, content, atlas, map, layer, projection: lens.of_layer(&layer.look) }
            .draw(&mut self.canvas);
        let is_fixed = layer.look.parallax == Vec2::ZERO;
        self.canvas.set_draw_mode(first, DrawMode::blended(layer.look.blend_mode).unlit_if(is_fixed));
    }

    fn add_quads(&mut self, quads: &[Quad], clip: Aabb, lighting: Option<usize>) {
        self.canvas.quads.extend_from_slice(quads);
        self.end_batch(clip, lighting);
    }

    /// Puts the quads that are in no batch yet into some.
    fn end_batch(&mut self, clip: Aabb, lighting: Option<usize>) {
        let mut start = self.batches.last().map_or(0, |last| last.quads.end);
        while let [first, rest @ ..] = &self.canvas.quads[start..] {
            let blend_mode = first.draw_mode.blend_mode;
            let count_alike = || rest.iter().take_while(|quad| quad.draw_mode.blend_mode == blend_mode).count();
            let end = start + 1 + if self.canvas.has_blend_modes { count_alike() } else { rest.len() };
            // Any other mode needs a fresh copy of what lies behind.
            let can_join = blend_mode <= DrawMode::MULTIPLY;
            match self.batches.last_mut() {
                Some(last)
                    if can_join && (last.clip, last.blend_mode, last.lighting) == (clip, blend_mode, lighting) =>
                {
                    last.quads.end = end;
                }
                _ => self.batches.push(Batch { quads: start..end, clip, blend_mode, lighting }),
            }
            start = end;
        }
    }
}
