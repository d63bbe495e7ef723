//! Hitboxes over the running game.

use super::free_look::Picture;
use crate::collision::{self, Aabb, Contact, Shape, Vec2};
use crate::content::{Content, Field};
use crate::render::snap;
use crate::runtime::{Game, Session};
use crate::screens::ui::{ACCENT, DIM, OPAQUE_PANEL, clip};
use crate::screens::{Ui, View};
use crate::values::Color;
use crate::world::{Handle, Look, World};
use rustc_hash::FxHashSet;

const SHAPE: Color = [0, 150, 255, 255];
const TILE: Color = [0, 150, 255, 150];
/// In the window's pixels. The outlines of smaller tiles would hide the map.
const SMALLEST_OUTLINED_TILE: f64 = 8.0;
const TOUCHING: Color = [255, 140, 0, 255];
pub const HIT: Color = [255, 20, 60, 255];
const BOUNDS_ALPHA: u8 = 130;
/// For the frame of a sprite that has no hitbox.
const NO_HITBOX: Color = [128, 128, 128, 110];
/// With more entities of one type on screen, the lines are thin, or they would hide the crowd.
const CROWD: usize = 100;
/// Once the overlay has this many quads, the remaining entities get only their outer box, to keep the window quick.
const MOST_DETAILED_QUADS: usize = 200_000;
/// How many of the last printed lines are shown.
const PRINTED_LINES: usize = 6;

/// Of all that is on screen.
pub fn outlines(ui: &mut Ui, game: &Game, picture: Picture) {
    let screen = ui.canvas.clip;
    for picture in picture.by_camera(game) {
        ui.canvas.clip = picture.viewport();
        tiles(ui, game, picture);
        hitboxes(ui, game, picture);
    }
    ui.canvas.clip = screen;
}

/// Outlines the shapes of the tiles on screen. Of one that stops things only from above, it is the top.
fn tiles(ui: &mut Ui, game: &Game, picture: Picture) {
    let world = game.world();
    let view = picture.view(1.0);
    let in_view = Aabb { min: view.to_world(ui.canvas.clip.min), max: view.to_world(ui.canvas.clip.max) };
    let Some(map) = world.map(&game.content) else { return };
    let grids = map.layers.iter().filter_map(|layer| layer.cells.grid());
    if grids.into_iter().any(|grid| grid.cell.x.min(grid.cell.y) * view.zoom < SMALLEST_OUTLINED_TILE) {
        return;
    }
    let touched: FxHashSet<Handle> = world.touching.iter().map(|&(_, newer)| newer).filter(|it| it.is_tile()).collect();
    world.tiles_along(map, in_view, Vec2::ZERO, &1.0.into(), |placed, _| {
        let (width, color) = if touched.contains(&placed.handle) { (2.0, TOUCHING) } else { (1.0, TILE) };
        let to_screen = |point| view.to_screen(placed.corner + point);
        for shape in placed.tile.shapes.iter().flat_map(|shapes| &shapes.shapes) {
            match *shape {
                _ if ui.canvas.quads.len() >= MOST_DETAILED_QUADS => {}
                Shape::Rect { corner, size } if placed.tile.is_one_way => {
                    ui.canvas.line(to_screen(corner), to_screen(corner + Vec2::X * size.x), 2.0, color);
                }
                _ => ui.canvas.shape(shape, to_screen, width, color),
            }
        }
    });
}

/// Outlines every entity on screen. Those that touch something change colour, and the two shapes that met stand out.
fn hitboxes(ui: &mut Ui, game: &Game, picture: Picture) {
    let world = game.world();
    let mut overlay = Overlay { ui, world: &world, content: &game.content, picture };
    for (kind, table) in world.tables.iter().enumerate() {
        let on_screen: Vec<usize> = table.living().filter(|&row| overlay.is_on_screen(kind, row)).collect();
        let width = if on_screen.len() > CROWD { 1.0 } else { 2.0 };
        for row in on_screen {
            overlay.outline_entity(kind, row, width, SHAPE);
        }
    }
    for &(a, b) in world.touching.iter().chain(world.touching_by_tag()) {
        let is_shown =
            |handle: Handle| world.living_row(handle).filter(|&row| overlay.is_on_screen(handle.kind(), row));
        let rows = [a, b].map(is_shown);
        let contact = if rows == [None, None] { None } else { overlay.contact_between(a, b) };
        for (side, handle) in [a, b].into_iter().enumerate() {
            let Some(row) = rows[side] else { continue };
            overlay.outline_entity(handle.kind(), row, 2.0, TOUCHING);
            if let Some(contact) = contact {
                overlay.mark_shape(handle.kind(), row, contact.shapes[side]);
            }
        }
    }
}

struct Overlay<'a> {
    ui: &'a mut Ui,
    world: &'a World,
    content: &'a Content,
    picture: Picture,
}

impl Overlay<'_> {
    /// From where an entity is to where it is drawn: between two ticks, and on whole pixels unless it is turned.
    /// `shape` matters only without a sprite, when each shape is a picture of its own.
    fn view_of(&self, look: &Look, kind: usize, row: usize, shape: Option<&Shape>) -> View {
        let table = &self.world.tables[kind];
        let parallax = table.get(Field::Parallax, row);
        let mut shift = (table.start(row) - table.position(row)) * (1.0 - self.picture.blend);
        let corner = match (look.sprite, shape) {
            (Some((_, sprite)), _) => sprite.area.min,
            (None, Some(&Shape::Rect { corner, .. })) => corner,
            (None, _) => Vec2::ZERO,
        };
        if table.get(Field::Angle, row) % 90.0 == 0.0 {
            let corner = self.world.to_world(look, kind, row, corner);
            let scale = self.picture.lens.of_entity(parallax).scale;
            shift = snap((corner + shift) * scale) * (1.0 / scale) - corner;
        }
        let view = self.picture.view(parallax);
        View { origin: view.to_screen(shift), ..view }
    }

    /// The upright box around the sprite, or else the shapes, in the window.
    fn visible_box(&self, kind: usize, row: usize) -> Aabb {
        let look = self.world.look(self.content, kind, row);
        self.view_of(&look, kind, row, None).area(self.world.visible_box(self.content, kind, row))
    }

    fn outer_box(&self, kind: usize, row: usize) -> Aabb {
        let look = self.world.look(self.content, kind, row);
        self.view_of(&look, kind, row, None).area(self.world.outer_box(self.content, kind, row))
    }

    fn is_on_screen(&self, kind: usize, row: usize) -> bool {
        let screen = self.ui.canvas.clip;
        self.outer_box(kind, row).meets(&screen) || self.visible_box(kind, row).meets(&screen)
    }

    fn has_room_for_detail(&self) -> bool {
        self.ui.canvas.quads.len() < MOST_DETAILED_QUADS
    }

    /// Outlines an entity's shapes, and its `bounds` if it has declared any.
    fn outline_entity(&mut self, kind: usize, row: usize, width: f64, color: Color) {
        let look = self.world.look(self.content, kind, row);
        if self.content.kinds[kind].hitting_trail().is_some() && self.has_room_for_detail() {
            self.outline_trail(kind, row, color);
        }
        let Some(set) = look.set else {
            if look.sprite.is_some() && self.world.tables[kind].get(Field::Visible, row) != 0.0 {
                self.ui.canvas.outline(&self.visible_box(kind, row).corners(), 1.0, NO_HITBOX);
            }
            return;
        };
        if !self.has_room_for_detail() {
            return self.ui.canvas.outline(&self.outer_box(kind, row).corners(), 1.0, color);
        }
        if let Some(bounds) = &set.bounds {
            let [red, green, blue, _] = color;
            self.outline_shape(kind, row, &bounds.shape, 1.0, [red, green, blue, BOUNDS_ALPHA]);
        }
        for declared in &set.shapes {
            self.outline_shape(kind, row, &declared.shape, width, color);
        }
    }

    fn outline_trail(&mut self, kind: usize, row: usize, color: Color) {
        let view = self.picture.view(self.world.tables[kind].get(Field::Parallax, row));
        let radius = self.world.trail_width(self.content, kind, row) / 2.0;
        for &[from, to] in self.world.tables[kind].path(row).array_windows() {
            let aside = (to - from).unit().perp() * radius;
            for side in [aside, -aside] {
                self.ui.canvas.line(view.to_screen(from + side), view.to_screen(to + side), 1.0, color);
            }
        }
    }

    fn mark_shape(&mut self, kind: usize, row: usize, shape: usize) {
        let set = self.world.look(self.content, kind, row).set.filter(|_| self.has_room_for_detail());
        if let Some(declared) = set.and_then(|set| set.shapes.get(shape)) {
            self.outline_shape(kind, row, &declared.shape, 4.0, HIT);
        }
    }

    fn outline_shape(&mut self, kind: usize, row: usize, shape: &Shape, width: f64, color: Color) {
        let look = self.world.look(self.content, kind, row);
        let view = self.view_of(&look, kind, row, Some(shape));
        // A line of even width reaches a pixel further right and down than left and up, and should straddle the edge.
        let back = if width % 2.0 == 0.0 { Vec2::new(1.0, 1.0) } else { Vec2::ZERO };
        let to_screen = |point| view.to_screen(self.world.to_world(&look, kind, row, point)) - back;
        match *shape {
            Shape::Circle { center, radius } if self.world.tables[kind].is_unstretched() => {
                self.ui.canvas.outline(&circle_corners(to_screen(center), radius * view.zoom), width, color);
            }
            _ => self.ui.canvas.shape(shape, to_screen, width, color),
        }
    }

    /// How two entities overlap now, or else how they met during the last tick.
    fn contact_between(&self, a: Handle, b: Handle) -> Option<Contact> {
        let body_of = |handle: Handle| {
            let row = self.world.living_row(handle)?;
            let look = self.world.look(self.content, handle.kind(), row);
            look.moving_body(&self.world.tables[handle.kind()], row)
        };
        let a = body_of(a)?;
        let b = body_of(b)?;
        collision::contact(&a, &b).or_else(|| collision::sweep(&a, &b))
    }
}

/// As few corners as pass for a circle, since there may be thousands of small ones.
fn circle_corners(center: Vec2, radius: f64) -> Vec<Vec2> {
    let count = 4 * (radius.sqrt().ceil() as u32).clamp(2, 16);
    (0..count)
        .map(|corner| center + Vec2::from_degrees(360.0 * f64::from(corner) / f64::from(count)) * radius)
        .collect()
}

pub fn selection(ui: &mut Ui, game: &Game, picture: Picture, handle: Handle) {
    let world = game.world();
    if let Some(row) = world.living_row(handle) {
        let overlay = Overlay { ui, world: &world, content: &game.content, picture };
        let area = overlay.visible_box(handle.kind(), row).grown(4.0);
        ui.canvas.outline(&area.corners(), 4.0, OPAQUE_PANEL);
        ui.canvas.outline(&area.corners(), 2.0, ACCENT);
    }
}

/// What the scripts have printed lately, at the bottom.
pub fn printed(ui: &mut Ui, session: &Session) {
    let lines = session.prints().into_iter().flat_map(|prints| prints.lines().rev());
    for (line, row) in lines.filter(|line| line.tick <= session.tick()).take(PRINTED_LINES).zip(1..) {
        let text = clip(&line.text, ui.columns(ui.screen().max.x) - 1);
        ui.label(&text, Vec2::Y * (ui.screen().max.y - f64::from(row) * ui.cell().y), DIM);
    }
}
