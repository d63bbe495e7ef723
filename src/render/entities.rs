//! Draws the entities that have one `z`, as they were spawned.

use super::draw_list::Order;
use super::look::filling;
use super::stamp::Stamp;
use super::trail::draw_ribbon;
use super::{Canvas, DrawMode, FrameSource, Placement, Projection, Quad, draw_look, snap};
use crate::collision::{Aabb, Vec2};
use crate::content::Field;
use crate::cpu::vectorised;
use crate::values::{Color, tinted};
use crate::world::{Handle, Look, Table, World};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// Neighbouring rows of one table that have the same scene and `z`. They are in spawn order already.
pub struct Run {
    /// The scene's depth, and `z`.
    pub order: (usize, f64),
    kind: usize,
    rows: Range<usize>,
}

pub fn runs_by_z(world: &World) -> Vec<Run> {
    let mut runs = Vec::new();
    for (kind, table) in world.tables.iter().enumerate() {
        let mut start = 0;
        while start < table.ids.len() {
            let depth = world.depth_of(table.ids[start]);
            let end = table.ids.partition_point(|&handle| world.depth_of(handle) <= depth);
            let mut add = |rows: usize| {
                // Adding 0 turns -0 into 0, so that the two sort as equal.
                runs.push(Run { order: (depth, table.get(Field::Z, start) + 0.0), kind, rows: start..start + rows });
                start += rows;
            };
            let first = table.ids.partition_point(|&handle| world.depth_of(handle) < depth);
            match table.column(Field::Z) {
                Some(column) => column[first..end].chunk_by(|a, b| a == b).map(<[f64]>::len).for_each(add),
                None => add(end - first),
            }
        }
    }
    runs.sort_by(|a, b| a.order.0.cmp(&b.order.0).then(a.order.1.total_cmp(&b.order.1)));
    runs
}

/// What is left to draw of a run. These sort by their oldest entity.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Remainder {
    oldest: Handle,
    start: usize,
    end: usize,
}

pub struct EntityPainter<'a> {
    subject: FrameSource<'a>,
    /// By type.
    shared: Vec<Option<SharedQuad>>,
    queue: BinaryHeap<Reverse<Remainder>>,
}

impl<'a> EntityPainter<'a> {
    pub fn new(subject: FrameSource<'a>) -> Self {
        let shared = (0..subject.world.tables.len()).map(|kind| shared_quad(subject, kind)).collect();
        Self { subject, shared, queue: BinaryHeap::new() }
    }

    /// Merges runs: the one with the oldest entity is drawn until another run has an older one.
    pub fn draw_in_spawn_order(&mut self, canvas: &mut Canvas, runs: &[Run]) {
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
                canvas.has_blend_modes |= shared.quad.draw_mode.blend_mode != 0;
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

    /// Draws each entity by itself, and lists those that show, in spawn order.
    pub fn draw_apart(&self, canvas: &mut Canvas, runs: &[Run]) -> Vec<(Order, Range<usize>)> {
        let FrameSource { world, blend, .. } = self.subject;
        let mut shown = Vec::new();
        for Run { order: (depth, z), kind, rows } in runs {
            let table = &world.tables[*kind];
            for row in rows.clone() {
                let first = canvas.quads.len();
                self.draw_entity(canvas, *kind, row);
                if first < canvas.quads.len() {
                    let order = Order { depth: *depth, z: *z, y: table.shown_position(row, blend).y };
                    shown.push((table.ids[row], order, first..canvas.quads.len()));
                }
            }
        }
        shown.sort_unstable_by_key(|&(handle, ..)| handle);
        shown.into_iter().map(|(_, order, quads)| (order, quads)).collect()
    }

    fn draw_entity(&self, canvas: &mut Canvas, kind: usize, row: usize) {
        let FrameSource { world, content, atlas, lens, blend } = self.subject;
        let table = &world.tables[kind];
        if !table.is_alive(row) || table.get(Field::Visible, row) == 0.0 || canvas.is_full() {
            return;
        }
        let parallax = table.get(Field::Parallax, row);
        let projection = lens.of_entity(parallax);
        let position = table.shown_position(row, blend);
        let draw_mode = DrawMode::new(table.get(Field::Blend, row) as usize, false).unlit_if(parallax == 0.0);
        if content.kinds[kind].trail.is_some() {
            let first = canvas.quads.len();
            self.draw_trail(canvas, (kind, row), position, projection);
            canvas.set_draw_mode(first, draw_mode);
        }
        let (look, usual_color) = shown(self.subject, kind, row);
        let placement = Placement {
            position: position * projection.scale,
            shift: projection.shift,
            angle: table.get(Field::Angle, row),
            flip_x: table.get(Field::FlipX, row) != 0.0,
            stretch: look.stretch(table, row),
            scale: projection.scale,
            fills_pixels: projection.scale.fract() != 0.0 || is_scaled(table, row),
        };
        let is_flashing = f64::from(world.age(kind, row)) < table.get(Field::FlashUntil, row);
        let first = canvas.quads.len();
        let color = if is_flashing { tint(table, row, Field::FlashColor) } else { usual_color };
        draw_look(canvas, atlas, kind, &look, placement, color);
        canvas.set_draw_mode(first, DrawMode { is_flat: is_flashing, ..draw_mode });
    }

    /// `head` is where the entity is in this frame.
    fn draw_trail(&self, canvas: &mut Canvas, (kind, row): (usize, usize), head: Vec2, projection: Projection) {
        let FrameSource { world, content, .. } = self.subject;
        let table = &world.tables[kind];
        let mut path = table.path(row);
        path.pop();
        let path: Vec<Vec2> = path.into_iter().chain([head]).map(|point| projection.point(point)).collect();
        let own = tint(table, row, Field::Color);
        let given = content.kinds[kind].trail.and_then(|trail| trail.color);
        let color = given.map_or(own, |color| tinted(color, [255, 255, 255, own[3]]));
        draw_ribbon(canvas, &path, world.trail_width(content, kind, row) * projection.scale, color);
    }
}

fn is_scaled(table: &Table, row: usize) -> bool {
    !table.is_unstretched() && table.scale(row) != Vec2::new(1.0, 1.0)
}

fn tint(table: &Table, row: usize, color: Field) -> Color {
    let [red, green, blue, alpha] = (table.get(color, row) as u32).to_le_bytes();
    [red, green, blue, (f64::from(alpha) * table.get(Field::Alpha, row).clamp(0.0, 1.0) + 0.5) as u8]
}

/// An entity's picture and its tint. A skin has its own colours, until a script gives the entity another.
#[inline]
fn shown<'a>(subject: FrameSource<'a>, kind: usize, row: usize) -> (Look<'a>, Color) {
    let FrameSource { world, content, .. } = subject;
    let table = &world.tables[kind];
    let color = tint(table, row, Field::Color);
    let Some(skin) = world.skin(content, kind, row) else { return (world.look(content, kind, row), color) };
    let is_as_declared = table.get(Field::Color, row) == table.layout.default_of(Field::Color);
    (skin, if is_as_declared { [255, 255, 255, color[3]] } else { color })
}

/// The one quad that serves every entity of a type, if they differ only in position.
#[derive(Clone, Copy)]
struct SharedQuad {
    quad: Quad,
    /// From an entity's position to the quad's corner, in full precision.
    offset: Vec2,
    projection: Projection,
}

fn shared_quad(subject: FrameSource, kind: usize) -> Option<SharedQuad> {
    let FrameSource { world, atlas, lens, .. } = subject;
    let table = &world.tables[kind];
    let is_shared = |field| table.shared(field).is_some();
    let looks = [Field::Sprite, Field::Pose, Field::Color, Field::Alpha, Field::Parallax, Field::Blend, Field::Scale];
    let look_alike = looks.into_iter().all(is_shared);
    let extras =
        [Field::Angle, Field::FlipX, Field::FlipY, Field::ScaleX, Field::ScaleY, Field::Visible, Field::FlashUntil];
    let are_plain = extras.into_iter().all(|field| table.is_unused(field)) && table.layout.trail_ticks == 0;
    let are_all_alive = table.count() == table.ids.len();
    if !look_alike || !are_plain || !are_all_alive || table.count() == 0 {
        return None;
    }
    let (look, color) = shown(subject, kind, 0);
    let stamp = match (look.sprite, look.set.map(|set| atlas.stamps(kind, set))) {
        (Some((index, sprite)), _) if sprite.frames_of(look.pose).len() == 1 => {
            Stamp::upright(sprite.area, atlas.frame(index, look.frame))
        }
        (None, Some([stamp])) if stamp.across.y == 0.0 && stamp.across.x > 0.0 => *stamp,
        _ => return None,
    };
    let projection = lens.of_entity(table.get(Field::Parallax, 0));
    let scale = table.get(Field::Scale, 0);
    let fills_pixels = projection.scale.fract() != 0.0 || scale != 1.0;
    let sides = [stamp.across, stamp.down].map(|side| side * (scale * projection.scale));
    let [across, down] = if fills_pixels { sides.map(filling) } else { sides };
    let mut quad = Quad::new(Vec2::ZERO, across, down, stamp.region, color);
    quad.draw_mode =
        DrawMode::new(table.get(Field::Blend, 0) as usize, false).unlit_if(table.get(Field::Parallax, 0) == 0.0);
    Some(SharedQuad { quad, offset: stamp.corner * scale, projection })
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
