//! Hitboxes over the running game.

use crate::collision::{self, Contact, Vec2};
use crate::content::{Color, Content};
use crate::runtime::Game;
use crate::screens::ui::{ACCENT, DIM, OPAQUE_PANEL, clip};
use crate::screens::{Ui, View};
use crate::world::{Handle, World};

const SHAPE: Color = [0, 150, 255, 255];
const TOUCHING: Color = [255, 140, 0, 255];
pub const HIT: Color = [255, 20, 60, 255];
const BOUNDS_ALPHA: u8 = 130;
/// How many entities of one type are outlined, and how many contacts. Outlining a whole cloud of bullets would hide
/// the cloud, and cost more than the game.
const MOST_OUTLINES: usize = 400;

/// Outlines every entity. Those that touch something change colour, and the two shapes that met stand out.
pub fn hitboxes(ui: &mut Ui, game: &Game, view: View) {
    let world = game.world();
    let mut overlay = Overlay { ui, world: &world, content: &game.content, view };
    for (kind, table) in world.tables.iter().enumerate() {
        for row in table.living().take(MOST_OUTLINES) {
            overlay.outline_hitbox(kind, row, SHAPE);
        }
    }
    for &(a, b) in world.touching.iter().take(MOST_OUTLINES) {
        let contact = overlay.contact_between(a, b);
        for (side, handle) in [a, b].into_iter().enumerate() {
            let Some(row) = world.living_row(handle) else { continue };
            overlay.outline_hitbox(handle.kind(), row, TOUCHING);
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
    view: View,
}

impl Overlay<'_> {
    /// Outlines an entity's shapes, and its `bounds` if it has declared any.
    fn outline_hitbox(&mut self, kind: usize, row: usize, color: Color) {
        let look = self.world.look(self.content, kind, row);
        let Some(set) = look.set else { return };
        let to_screen = |point| self.view.to_screen(self.world.to_world(&look, kind, row, point));
        if set.bounds.is_some() {
            let [red, green, blue, _] = color;
            let corners = set.hitbox.bounds().corners().map(to_screen);
            self.ui.canvas.outline(&corners, 1.0, [red, green, blue, BOUNDS_ALPHA]);
        }
        for declared in &set.shapes {
            self.ui.canvas.shape(&declared.shape, to_screen, 2.0, color);
        }
    }

    fn mark_shape(&mut self, kind: usize, row: usize, shape: usize) {
        let look = self.world.look(self.content, kind, row);
        let to_screen = |point| self.view.to_screen(self.world.to_world(&look, kind, row, point));
        if let Some(declared) = look.set.and_then(|set| set.shapes.get(shape)) {
            self.ui.canvas.shape(&declared.shape, to_screen, 4.0, HIT);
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

pub fn selection(ui: &mut Ui, game: &Game, view: View, handle: Handle) {
    let world = game.world();
    if let Some(row) = world.living_row(handle) {
        let area = view.area(world.visible_box(&game.content, handle.kind(), row)).grown(4.0);
        ui.canvas.outline(&area.corners(), 4.0, OPAQUE_PANEL);
        ui.canvas.outline(&area.corners(), 2.0, ACCENT);
    }
}

/// What the scripts have printed lately, at the bottom.
pub fn printed(ui: &mut Ui, game: &Game) {
    for (line, row) in game.printed().iter().rev().zip(1..) {
        let text = clip(line, ui.columns(ui.screen().max.x) - 1);
        ui.label(&text, Vec2::Y * (ui.screen().max.y - f64::from(row) * ui.cell().y), DIM);
    }
}
