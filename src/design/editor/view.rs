//! Draws the art and the shapes over it, and turns the pointer into edits.

use super::piece::Piece;
use super::{Drag, Editor};
use crate::collision::{self, Aabb, Body, Hitbox, Shape, Vec2};
use crate::content::Sprite;
use crate::design::gui::to_area;
use crate::design::viewport::mask_pointer;
use crate::runtime::Game;
use crate::screens::ui::{ACCENT, DIM, GOOD, OPAQUE_PANEL, TEXT};
use crate::screens::{Ui, View};
use crate::values::Color;
use egui::{Panel, Sense};

/// How near a click must be, in the window's pixels.
const REACH: f64 = 7.0;
/// What is shown of a type that has neither art nor shapes.
const EMPTY_AREA: Aabb = Aabb { min: Vec2::new(-16.0, -16.0), max: Vec2::new(16.0, 16.0) };
/// In points.
const SIDEBAR_WIDTH: f32 = 320.0;
/// Goes under outlines and handles, so that they show on any art.
const SHADOW: Color = [10, 10, 20, 255];
const GRID: Color = [128, 128, 128, 45];
const AXIS: Color = [128, 128, 128, 200];
/// At a smaller zoom than this, a grid would hide the art.
const LEAST_GRID_ZOOM: f64 = 6.0;
const MOST_GRID_LINES: usize = 4096;
/// Art is drawn in cells of at least this many of the window's pixels, which bounds their number.
const LEAST_CELL: f64 = 3.0;

impl Editor {
    /// All that there is to show. The area goes by the shapes as they were loaded, so that the view holds still during a drag.
    pub(super) fn area(&self) -> Aabb {
        let shapes: Vec<Shape> = self.draft.declared.iter().map(|declared| declared.shape.clone()).collect();
        let hitbox = Hitbox::new(&shapes).ok().filter(|hitbox| !hitbox.is_empty());
        let parts = [self.art().map(|art| art.area), hitbox.map(|hitbox| hitbox.extent()), self.drawn.area()];
        parts.into_iter().flatten().reduce(Aabb::union).unwrap_or(EMPTY_AREA).grown(3.0)
    }

    /// `ui` gets the picture, which lies under the sidebar.
    pub fn show(&mut self, panels: &mut egui::Ui, ui: &mut Ui, game: &mut Game) {
        self.follow_reload(game);
        self.drawn.update(game, &self.content.schema.poses[self.pose]);
        let widest = (panels.available_width() / 2.0).max(1.0);
        Panel::right("hitboxes")
            .default_size(SIDEBAR_WIDTH)
            .max_size(widest)
            .show(panels, |panels| self.sidebar(panels));
        let (room, response) = panels.allocate_exact_size(panels.available_size(), Sense::CLICK | Sense::DRAG);
        mask_pointer(ui, &response);
        self.show_picture(ui, to_area(room, panels.pixels_per_point()));
    }

    fn show_picture(&mut self, ui: &mut Ui, room: Aabb) {
        let screen = ui.screen();
        ui.canvas.rect(screen, OPAQUE_PANEL);
        let area = self.area();
        let fitted = View::fit(area, room);
        let view = self.camera.operate(ui, fitted, fitted.zoom / 8.0, room);
        let in_window = Aabb { min: view.to_world(room.min), max: view.to_world(room.max) };
        let shown = Aabb { min: in_window.min.max(area.min), max: in_window.max.min(area.max) };
        self.shown = Some(if in_window.meets(&area) { shown } else { in_window });
        if let Some(click) = ui.clicked(room) {
            self.begin_drag(click, view);
        }
        self.follow_drag(ui, view);

        ui.canvas.clip = room;
        ui.canvas.rect(view.area(area), self.content.game.play_area.background);
        if let Some(art) = self.art() {
            draw_art(ui, view, art, self.frame, shown);
        }
        self.drawn.draw(ui, view);
        if view.zoom >= LEAST_GRID_ZOOM {
            draw_grid(ui, view, shown);
        }
        self.draw_pieces(ui, view);
        ui.canvas.clip = screen;
    }

    /// Takes hold of a handle of the selected shape, or else selects the shape under the click, or else pans.
    fn begin_drag(&mut self, click: Vec2, view: View) {
        let is_near = |&handle: &Vec2| (view.to_screen(handle) - click).length() <= REACH + 2.0;
        let handle = self.selected.and_then(|index| self.draft.pieces[index].handles().iter().position(is_near));
        if handle.is_none() {
            self.selected = self.piece_at(view.to_world(click), REACH / view.zoom);
        }
        self.handle = handle;
        if self.selected.is_none() {
            self.camera.grab(click);
        }
        let from = view.to_world(click);
        self.drag = self.selected.map(|index| Drag { from, handle, original: self.draft.pieces[index].clone() });
    }

    /// The shape follows the pointer, but the whole drag is one change to undo.
    fn follow_drag(&mut self, ui: &Ui, view: View) {
        let Some(index) = self.selected else { return };
        let Some(drag) = self.drag.take() else { return };
        let by = view.to_world(ui.pointer.at) - drag.from;
        let mut dragged = drag.original.clone();
        if by.x.abs().max(by.y.abs()) >= 0.5 {
            dragged.drag(drag.handle, Vec2::new(by.x.round(), by.y.round()));
        }
        if ui.pointer.held {
            self.draft.pieces[index] = dragged;
            self.drag = Some(drag);
            return;
        }
        self.draft.pieces[index] = drag.original;
        if self.draft.pieces[index] != dragged {
            self.change(|draft| draft.pieces[index] = dragged);
        }
    }

    /// The smallest shape at a point. `bounds` would lie over everything, so it is only chosen from the list.
    fn piece_at(&self, point: Vec2, reach: f64) -> Option<usize> {
        let tip = Hitbox::new(&[Shape::circle(0.0, 0.0, reach)]).ok()?;
        let size_if_hit = |piece: &Piece| {
            let hitbox = Hitbox::new(&[self.draft.shape(piece)?]).ok()?;
            let is_hit = collision::overlaps(&Body::new(&tip, point), &Body::new(&hitbox, Vec2::ZERO));
            is_hit.then(|| hitbox.extent().size().squared())
        };
        let mut smallest = None;
        let mut smallest_size = f64::INFINITY;
        for (index, piece) in self.draft.pieces.iter().enumerate() {
            if !self.draft.is_bounds(piece)
                && let Some(size) = size_if_hit(piece)
                && (smallest.is_none() || size < smallest_size)
            {
                smallest = Some(index);
                smallest_size = size;
            }
        }
        smallest
    }

    /// The selected shape is drawn last, so that it lies on top.
    fn draw_pieces(&self, ui: &mut Ui, view: View) {
        for (index, piece) in self.draft.pieces.iter().enumerate() {
            if self.selected != Some(index) {
                let color = if self.draft.is_bounds(piece) { DIM } else { TEXT };
                self.draw_outline(ui, view, piece, color);
            }
        }
        if let Some(index) = self.selected {
            let piece = &self.draft.pieces[index];
            self.draw_outline(ui, view, piece, ACCENT);
            for (number, handle) in piece.handles().into_iter().enumerate() {
                let center = Aabb::at(view.to_screen(handle));
                ui.canvas.rect(center.grown(REACH), SHADOW);
                let is_chosen_corner = piece.name == "polygon" && self.handle == Some(number);
                ui.canvas.rect(center.grown(REACH - 2.0), if is_chosen_corner { GOOD } else { ACCENT });
            }
        }
    }

    fn draw_outline(&self, ui: &mut Ui, view: View, piece: &Piece, color: Color) {
        if let Some(shape) = self.draft.shape(piece) {
            let to_screen = |point| view.to_screen(point);
            ui.canvas.shape(&shape, to_screen, 4.0, SHADOW);
            ui.canvas.shape(&shape, to_screen, 2.0, color);
        }
    }
}

/// Draws cell by cell, since the atlas may be a newer version's by now.
fn draw_art(ui: &mut Ui, view: View, art: &Sprite, frame: usize, shown: Aabb) {
    let picture = &art.frames[frame];
    let step = (LEAST_CELL / (view.zoom * art.scale)).ceil() as usize;
    let cell_size = Vec2::new(1.0, 1.0) * (art.scale * step as f64);
    let first = (shown.min - art.area.min) * (1.0 / art.scale);
    let last = (shown.max - art.area.min) * (1.0 / art.scale);
    // The first cell is a multiple of the step, so that the art does not shimmer as it pans.
    let cells = |first: f64, last: f64, count: usize| {
        (first as usize / step * step..count.min(last.ceil() as usize)).step_by(step)
    };
    for y in cells(first.y, last.y, picture.height) {
        for x in cells(first.x, last.x, picture.width) {
            let min = art.area.min + Vec2::new(x as f64, y as f64) * art.scale;
            ui.canvas.rect(view.area(Aabb { min, max: min + cell_size }), picture.at(x, y));
        }
    }
}

/// A line at every whole pixel of the game.
fn draw_grid(ui: &mut Ui, view: View, area: Aabb) {
    let whole_numbers = |low: f64, high: f64| (low.ceil() as i64..=high as i64).take(MOST_GRID_LINES);
    let mut line = |from: Vec2, to: Vec2, is_axis: bool| {
        ui.canvas.line(view.to_screen(from), view.to_screen(to), 1.0, if is_axis { AXIS } else { GRID });
    };
    for x in whole_numbers(area.min.x, area.max.x) {
        line(Vec2::new(x as f64, area.min.y), Vec2::new(x as f64, area.max.y), x == 0);
    }
    for y in whole_numbers(area.min.y, area.max.y) {
        line(Vec2::new(area.min.x, y as f64), Vec2::new(area.max.x, y as f64), y == 0);
    }
}
