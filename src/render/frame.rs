//! Puts the map, the entities and the scripts' own drawing in order: by `z`, then as they were spawned.

use super::map::LayerPainter;
use super::stamp::Stamp;
use super::{Atlas, Canvas, DrawList, Lens, Placement, Projection, Quad, draw_look, snap};
use crate::collision::{Aabb, Vec2};
use crate::content::map::{MapLayer, Tilemap};
use crate::content::{Color, Content, Field};
use crate::cpu::vectorised;
use crate::limits::FRAME_QUADS;
use crate::world::{Handle, Table, World};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// One picture of the game, ready to be drawn. Keep it between frames: it reuses its memory.
#[derive(Default)]
pub struct Frame {
    pub canvas: Canvas,
    pub background: Color,
    pub inverted: bool,
}

/// What a frame is made from.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub world: &'a World,
    pub content: &'a Content,
    pub atlas: &'a Atlas,
    pub lens: Lens,
    /// From 0, where things began the tick, to 1, where they ended it.
    pub blend: f64,
}

/// What is drawn in one go. Among those of one `z`, the map is at the back and the scripts' drawing in front.
enum Coat<'a> {
    Map(&'a Tilemap, &'a MapLayer),
    Entities(&'a [Run]),
    Drawn(&'a [Quad]),
}

impl Frame {
    pub fn compose(&mut self, subject: Subject, drawn: &DrawList) {
        let Subject { world, content, atlas, lens, .. } = subject;
        self.background = world.venue(content).background;
        self.inverted = drawn.inverted;
        self.canvas.clip = Aabb { min: Vec2::ZERO, max: lens.size };
        self.canvas.quads.clear();

        let runs = runs_by_z(world);
        let mut coats = Vec::new();
        if let Some(map) = world.map(content) {
            let shown = map.layers.iter().filter(|layer| layer.look.is_visible);
            coats.extend(shown.map(|layer| (layer.look.z, Coat::Map(map, layer))));
        }
        coats.extend(runs.chunk_by(|a, b| a.z == b.z).map(|same_z| (same_z[0].z, Coat::Entities(same_z))));
        coats.extend(drawn.layers.iter().map(|layer| (layer.z, Coat::Drawn(&drawn.canvas.quads[layer.quads.clone()]))));
        coats.sort_by(|(a, _), (b, _)| a.total_cmp(b));

        let shared = (0..world.tables.len()).map(|kind| shared_quad(subject, kind)).collect();
        let mut painter = EntityPainter { subject, shared, queue: BinaryHeap::new() };
        for (_, coat) in coats {
            match coat {
                Coat::Map(map, layer) => {
                    let projection = lens.with_parallax(layer.look.parallax);
                    LayerPainter { world, content, atlas, map, layer, projection }.draw(&mut self.canvas);
                }
                Coat::Entities(runs) => painter.draw_in_spawn_order(&mut self.canvas, runs),
                Coat::Drawn(quads) => self.canvas.quads.extend_from_slice(quads),
            }
        }
    }
}

/// Neighbouring rows of one table that have the same `z`. They are in spawn order already.
struct Run {
    z: f64,
    kind: usize,
    rows: Range<usize>,
}

fn runs_by_z(world: &World) -> Vec<Run> {
    let mut runs = Vec::new();
    for (kind, table) in world.tables.iter().enumerate().filter(|(_, table)| !table.ids.is_empty()) {
        // Adding 0 turns -0 into 0, so that the two sort as equal.
        let Some(column) = table.column(Field::Z) else {
            runs.push(Run { z: table.get(Field::Z, 0) + 0.0, kind, rows: 0..table.ids.len() });
            continue;
        };
        let mut start = 0;
        for same_z in column.chunk_by(|a, b| a == b) {
            runs.push(Run { z: same_z[0] + 0.0, kind, rows: start..start + same_z.len() });
            start += same_z.len();
        }
    }
    runs.sort_by(|a, b| a.z.total_cmp(&b.z));
    runs
}

/// What is left to draw of a run. These sort by their oldest entity.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Remainder {
    oldest: Handle,
    start: usize,
    end: usize,
}

struct EntityPainter<'a> {
    subject: Subject<'a>,
    /// By type.
    shared: Vec<Option<SharedQuad>>,
    queue: BinaryHeap<Reverse<Remainder>>,
}

impl EntityPainter<'_> {
    /// Merges runs: the one with the oldest entity is drawn until another run has an older one.
    fn draw_in_spawn_order(&mut self, canvas: &mut Canvas, runs: &[Run]) {
        let tables = &self.subject.world.tables;
        self.queue.extend(runs.iter().map(|Run { kind, rows, .. }| {
            Reverse(Remainder { oldest: tables[*kind].ids[rows.start], start: rows.start, end: rows.end })
        }));
        while let Some(Reverse(Remainder { oldest, start, end })) = self.queue.pop() {
            let kind = oldest.kind();
            let table = &tables[kind];
            let stop = match self.queue.peek() {
                Some(Reverse(next)) => start + table.ids[start..end].iter().take_while(|&&id| id < next.oldest).count(),
                None => end,
            };
            if let Some(shared) = self.shared[kind] {
                stamp_rows(canvas, table, start..stop, shared, self.subject.blend);
            } else {
                for row in start..stop {
                    self.draw_entity(canvas, kind, row);
                }
            }
            if stop < end {
                self.queue.push(Reverse(Remainder { oldest: table.ids[stop], start: stop, end }));
            }
        }
    }

    fn draw_entity(&self, canvas: &mut Canvas, kind: usize, row: usize) {
        let Subject { world, content, atlas, lens, blend } = self.subject;
        let table = &world.tables[kind];
        if table.is_alive(row) && table.get(Field::Visible, row) != 0.0 && canvas.quads.len() < FRAME_QUADS {
            let Projection { scale, shift } = lens.of_entity(table.get(Field::Parallax, row));
            let placement = Placement {
                position: table.start(row).lerp(table.position(row), blend) * scale,
                shift,
                angle: table.get(Field::Angle, row),
                flip_x: table.get(Field::FlipX, row) != 0.0,
                scale,
            };
            let look = world.look(content, kind, row);
            draw_look(canvas, atlas, kind, &look, placement, tint(table, row));
        }
    }
}

fn tint(table: &Table, row: usize) -> Color {
    let [red, green, blue, alpha] = (table.get(Field::Color, row) as u32).to_le_bytes();
    [red, green, blue, (f64::from(alpha) * table.get(Field::Alpha, row).clamp(0.0, 1.0) + 0.5) as u8]
}

/// The one quad that serves every entity of a type, if they differ only in position.
#[derive(Clone, Copy)]
struct SharedQuad {
    quad: Quad,
    /// From an entity's position to the quad's corner, in full precision.
    offset: Vec2,
    projection: Projection,
}

fn shared_quad(subject: Subject, kind: usize) -> Option<SharedQuad> {
    let Subject { world, content, atlas, lens, .. } = subject;
    let table = &world.tables[kind];
    let is_shared = |field| table.shared(field).is_some();
    let look_alike =
        [Field::Sprite, Field::Pose, Field::Color, Field::Alpha, Field::Parallax].into_iter().all(is_shared);
    let are_plain = [Field::Angle, Field::FlipX, Field::Visible].into_iter().all(|field| table.is_unused(field));
    let are_all_alive = table.count() == table.ids.len();
    if !look_alike || !are_plain || !are_all_alive || table.count() == 0 {
        return None;
    }
    let look = world.look(content, kind, 0);
    let stamp = match (look.sprite, look.set.map(|set| atlas.stamps(kind, set))) {
        (Some((index, sprite)), _) if sprite.frames_of(look.pose).len() == 1 => {
            Stamp::upright(sprite.area, atlas.frame(index, look.frame))
        }
        (None, Some([stamp])) if stamp.across.y == 0.0 && stamp.across.x > 0.0 => *stamp,
        _ => return None,
    };
    let projection = lens.of_entity(table.get(Field::Parallax, 0));
    let [across, down] = [stamp.across, stamp.down].map(|side| side * projection.scale);
    let quad = Quad::new(Vec2::ZERO, across, down, stamp.region, tint(table, 0));
    Some(SharedQuad { quad, offset: stamp.corner, projection })
}

vectorised! {
    targets("x86_64+avx2");
    /// The loop behind a cloud of bullets.
    fn stamp_rows(canvas: &mut Canvas, table: &Table, rows: Range<usize>, shared: SharedQuad, blend: f64) {
        let SharedQuad { quad, offset, projection } = shared;
        let visible = Aabb { min: canvas.clip.min - quad.bounds().max, max: canvas.clip.max };
        for row in rows {
            let corner = table.start(row).lerp(table.position(row), blend) + offset;
            let corner = snap(corner * projection.scale) - projection.shift;
            if visible.meets(&Aabb::at(corner)) {
                canvas.quads.push(Quad { corner: [corner.x as f32, corner.y as f32], ..quad });
            }
        }
    }
}
