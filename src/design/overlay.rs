//! Hitboxes over the running game.

use crate::collision::{self, Vec2};
use crate::content::Color;
use crate::runtime::Game;
use crate::screens::ui::{ACCENT, DIM};
use crate::screens::{Ui, View};
use crate::world::Handle;

pub const SHAPE: Color = [0, 150, 255, 255];
pub const HIT: Color = [255, 20, 60, 255];
const TOUCHING: Color = [255, 140, 0, 255];
/// Of one type. Outlining a whole cloud of bullets would hide it, and cost more than the game.
const MOST: usize = 400;

pub fn hitboxes(ui: &mut Ui, game: &Game, view: View) {
    let (world, content) = (game.world(), &game.content);
    let mut outline = |(kind, row): (usize, usize), only: Option<usize>, width: f64, color: Color| {
        let look = world.look(content, kind, row);
        let (Some(set), place) = (look.set, |point| view.to_screen(world.to_world(&look, kind, row, point))) else {
            return;
        };
        if set.bounds.is_some() && only.is_none() {
            ui.canvas.outline(&set.hitbox.bounds().corners().map(place), 1.0, [color[0], color[1], color[2], 130]);
        }
        let shapes = set.shapes.iter().enumerate().filter(|&(index, _)| only.is_none_or(|only| only == index));
        shapes.for_each(|(_, declared)| ui.canvas.shape(&declared.shape, place, width, color));
    };
    for (kind, table) in world.tables.iter().enumerate() {
        table.living().take(MOST).for_each(|row| outline((kind, row), None, 2.0, SHAPE));
    }
    for &(a, b) in world.touching.iter().take(MOST) {
        let sides = [a, b].map(|handle| Some((handle.kind(), world.living_row(handle)?)));
        let [first, second] = sides.map(|side| {
            side.and_then(|(kind, row)| world.look(content, kind, row).moving_body(&world.tables[kind], row))
        });
        let contact =
            first.zip(second).and_then(|(a, b)| collision::contact(&a, &b).or_else(|| collision::sweep(&a, &b)));
        for (index, entity) in sides.into_iter().enumerate().filter_map(|(index, side)| Some((index, side?))) {
            outline(entity, None, 2.0, TOUCHING);
            contact.into_iter().for_each(|contact| outline(entity, Some(contact.shapes[index]), 4.0, HIT));
        }
    }
}

pub fn selection(ui: &mut Ui, game: &Game, view: View, handle: Handle) {
    let world = game.world();
    if let Some(row) = world.living_row(handle) {
        let area = view.area(world.visible_box(&game.content, handle.kind(), row)).grown(4.0);
        ui.canvas.outline(&area.corners(), 4.0, [22, 24, 38, 255]);
        ui.canvas.outline(&area.corners(), 2.0, ACCENT);
    }
}

/// What the scripts have printed lately, at the bottom.
pub fn printed(ui: &mut Ui, game: &Game) {
    for (line, row) in game.printed().iter().rev().zip(1..) {
        let text = crate::screens::ui::clip(line, ui.columns(ui.screen().max.x) - 1);
        ui.label(&text, Vec2::Y * (ui.screen().max.y - f64::from(row) * ui.cell().y), DIM);
    }
}
