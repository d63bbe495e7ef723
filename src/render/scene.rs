//! Puts the entities and the scripts' own drawing in order: by `z`, then as they were spawned.

use super::canvas::snap;
use super::{Atlas, Canvas, DrawList, Quad};
use crate::collision::{Aabb, Vec2};
use crate::content::{Color, Content, Field};
use crate::limits::FRAME_QUADS;
use crate::world::{Handle, Look, Table, World};
use multiversion::multiversion;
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

/// Draws a sprite's frame, or else the shapes of a type, at `(position, angle, flip_x, zoom)`.
#[inline]
pub fn draw_look(
    canvas: &mut Canvas,
    atlas: &Atlas,
    (kind, look): (usize, &Look),
    placed: (Vec2, f64, bool, f64),
    color: Color,
) {
    let (position, angle, flipped, zoom) = placed;
    let (rotation, axis) = (Vec2::from_degrees(angle) * zoom, look.area().center().x);
    let direction = |v: Vec2| Vec2::new(if flipped { -v.x } else { v.x }, v.y).turned(rotation);
    let mut put = |corner: Vec2, across, down, region| {
        let corner = position + direction(if flipped { corner - Vec2::X * (2.0 * axis) } else { corner });
        let (across, down) = (direction(across), direction(down));
        // Upright pictures sit on whole pixels. Turned ones are nudged off pixel centres, where GPUs differ.
        let corner = if across.x * across.y == 0.0 { snap(corner) } else { corner + Vec2::new(0.013, 0.007) };
        canvas.push(Quad::new(corner, across, down, region, color));
    };
    match (look.sprite, look.set) {
        (Some((index, sprite)), _) => {
            let size = sprite.area.size();
            put(sprite.area.min, Vec2::X * size.x, Vec2::Y * size.y, atlas.frame(index, look.frame));
        }
        (None, Some(set)) => {
            atlas.stamps(kind, set).iter().for_each(|stamp| put(stamp.corner, stamp.across, stamp.down, stamp.region))
        }
        (None, None) => {}
    }
}

fn tint(table: &Table, row: usize) -> Color {
    let [red, green, blue, alpha] = (table.get(Field::Color, row) as u32).to_le_bytes();
    [red, green, blue, (f64::from(alpha) * table.get(Field::Alpha, row).clamp(0.0, 1.0) + 0.5) as u8]
}

/// The one quad that serves every entity of a type, with the exact offset of its corner.
fn shared_quad(world: &World, content: &Content, atlas: &Atlas, kind: usize) -> Option<(Quad, Vec2)> {
    let table = &world.tables[kind];
    let alike =
        [Field::Sprite, Field::Pose, Field::Color, Field::Alpha].iter().all(|&field| table.shared(field).is_some())
            && [Field::Angle, Field::FlipX, Field::Visible].iter().all(|&field| table.is_unused(field));
    let look = Some(table)
        .filter(|table| alike && table.count() == table.ids.len() && table.count() > 0)
        .map(|_| world.look(content, kind, 0))?;
    let (corner, across, down, region) = match (look.sprite, look.set.map(|set| atlas.stamps(kind, set))) {
        (Some((index, sprite)), _) if sprite.frames_of(look.pose).len() == 1 => (
            sprite.area.min,
            Vec2::X * sprite.area.size().x,
            Vec2::Y * sprite.area.size().y,
            atlas.frame(index, look.frame),
        ),
        (None, Some([stamp])) if stamp.across.y == 0.0 && stamp.across.x > 0.0 => {
            (stamp.corner, stamp.across, stamp.down, stamp.region)
        }
        _ => return None,
    };
    Some((Quad::new(Vec2::ZERO, across, down, region, tint(table, 0)), corner))
}

/// The loop behind a cloud of bullets.
#[multiversion(targets("x86_64+avx2"))]
fn stamp_rows(canvas: &mut Canvas, table: &Table, rows: Range<usize>, quad: Quad, offset: Vec2, blend: f64) {
    let visible = Aabb { min: canvas.clip.min - quad.bounds().max, max: canvas.clip.max };
    for row in rows {
        let corner = snap(table.start(row).lerp(table.position(row), blend) + offset);
        if visible.meets(&Aabb::at(corner)) {
            canvas.quads.push(Quad { corner: [corner.x as f32, corner.y as f32], ..quad });
        }
    }
}

impl Frame {
    /// `blend` runs from 0, where things began the tick, to 1, where they ended it.
    pub fn compose(&mut self, world: &World, content: &Content, atlas: &Atlas, marks: &mut DrawList, blend: f64) {
        (self.background, self.inverted) = (content.game.background, marks.inverted);
        self.canvas.clip = Aabb { min: Vec2::ZERO, max: content.game.size };
        self.canvas.quads.clear();
        // A lane is a stretch of one table with one z. It is in spawn order already.
        let mut lanes: Vec<(f64, usize, Range<usize>)> = Vec::new();
        for (kind, table) in world.tables.iter().enumerate().filter(|(_, table)| !table.ids.is_empty()) {
            match table.column(Field::Z) {
                None => lanes.push((table.get(Field::Z, 0) + 0.0, kind, 0..table.ids.len())),
                Some(column) => column.chunk_by(|a, b| a == b).fold((), |(), run| {
                    let start = lanes.last().filter(|lane| lane.1 == kind).map_or(0, |lane| lane.2.end);
                    lanes.push((run[0] + 0.0, kind, start..start + run.len()));
                }),
            }
        }
        lanes.sort_by(|a, b| a.0.total_cmp(&b.0));
        marks.layers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let shared: Vec<_> = (0..world.tables.len()).map(|kind| shared_quad(world, content, atlas, kind)).collect();
        let mut layers = marks.layers.iter().peekable();
        let mut heads = BinaryHeap::<Reverse<(Handle, usize, usize)>>::new();
        for level in lanes.chunk_by(|a, b| a.0 == b.0) {
            while let Some((_, range)) = layers.next_if(|(z, _)| *z < level[0].0) {
                self.canvas.quads.extend_from_slice(&marks.canvas.quads[range.clone()]);
            }
            heads.extend(
                level
                    .iter()
                    .map(|(_, kind, rows)| Reverse((world.tables[*kind].ids[rows.start], rows.start, rows.end))),
            );
            while let Some(Reverse((head, start, end))) = heads.pop() {
                let (kind, table) = (head.kind(), &world.tables[head.kind()]);
                let before = |Reverse((next, ..)): &Reverse<(Handle, usize, usize)>| {
                    table.ids[start..end].iter().take_while(|&id| id < next).count()
                };
                let stop = heads.peek().map_or(end, |next| start + before(next));
                match shared[kind] {
                    Some((quad, offset)) => stamp_rows(&mut self.canvas, table, start..stop, quad, offset, blend),
                    None => (start..stop).for_each(|row| self.entity(world, content, atlas, (kind, row), blend)),
                }
                heads.extend((stop < end).then(|| Reverse((table.ids[stop], stop, end))));
            }
        }
        layers.for_each(|(_, range)| self.canvas.quads.extend_from_slice(&marks.canvas.quads[range.clone()]));
    }

    fn entity(&mut self, world: &World, content: &Content, atlas: &Atlas, (kind, row): (usize, usize), blend: f64) {
        let table = &world.tables[kind];
        if table.is_alive(row) && table.get(Field::Visible, row) != 0.0 && self.canvas.quads.len() < FRAME_QUADS {
            let position = table.start(row).lerp(table.position(row), blend);
            let placed = (position, table.get(Field::Angle, row), table.get(Field::FlipX, row) != 0.0, 1.0);
            draw_look(&mut self.canvas, atlas, (kind, &world.look(content, kind, row)), placed, tint(table, row));
        }
    }
}
