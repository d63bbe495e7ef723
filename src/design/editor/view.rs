//! Draws the editor, and turns the pointer into edits.

use super::{Drag, Editor};
use crate::collision::{self, Aabb, Body, Hitbox, Shape, Vec2};
use crate::content::DeclaredShape;
use crate::runtime::Game;
use crate::screens::ui::{ACCENT, BAD, DIM, GOOD, TEXT, clip, wrap};
use crate::screens::{Ui, View};

/// How near a click must be, in the window's pixels.
const REACH: f64 = 7.0;

type Act = fn(&mut Editor);

impl Editor {
    /// What is shown. It goes by the shapes as they were loaded, so that it holds still during a drag.
    pub(super) fn area(&self) -> Aabb {
        let shapes: Vec<Shape> = self.draft.declared.iter().map(|declared| declared.shape.clone()).collect();
        let extent = Hitbox::new(&shapes).ok().filter(|hitbox| !hitbox.is_empty()).map(|hitbox| hitbox.extent());
        self.art().map(|art| art.area).into_iter().chain(extent).reduce(Aabb::union).unwrap_or_default().grown(3.0)
    }

    pub fn show(&mut self, ui: &mut Ui, game: &Game) {
        self.follow(game);
        let (screen, cell) = (ui.screen(), ui.cell());
        ui.canvas.rect(screen, [22, 24, 38, 255]);
        let edge = screen.max.x - (36.0 * cell.x).min(screen.max.x / 2.0);
        self.sidebar(ui, Aabb { min: Vec2::X * edge, max: screen.max }.grown(-cell.x));
        let room = Aabb { min: Vec2::ZERO, max: Vec2::new(edge, screen.max.y) };
        let view = View::fit(self.area(), room);
        self.point(ui, view, room);
        ui.canvas.clip = room;
        self.picture(ui, view);
        self.shapes(ui, view);
        ui.canvas.clip = screen;
    }

    fn sidebar(&mut self, ui: &mut Ui, room: Aabb) {
        let (content, cell, columns, mut at) = (self.content.clone(), ui.cell(), ui.columns(room.size().x), room.min);
        let kind = &content.kinds[self.kind];
        let write = |ui: &mut Ui, at: &mut Vec2, text: &str, color| {
            for line in wrap(text, columns) {
                ui.text(&line, Vec2::new(room.min.x, at.y), color);
                *at = Vec2::new(room.min.x, at.y + cell.y);
            }
        };
        write(ui, &mut at, &format!("{}{}", kind.name, if self.is_unsaved() { " (unsaved)" } else { "" }), ACCENT);
        write(
            ui,
            &mut at,
            &self.sources.describe(self.draft.declared.first().map_or(kind.place.pos, |shape| shape.place.pos)),
            DIM,
        );
        at.y += cell.y / 2.0;
        let (pose, frame) = (
            clip(&format!("pose: {}", content.schema.poses[self.pose]), columns - 1),
            format!("frame: {}", self.frame + 1),
        );
        let buttons: [(&str, Act); 9] = [
            (&pose, |editor| editor.turn(true)),
            (&frame, |editor| editor.turn(false)),
            ("add box", |editor| editor.add("box")),
            ("add circle", |editor| editor.add("circle")),
            ("delete", Self::delete),
            ("fit", Self::fit),
            ("undo", |editor| editor.press("z", true)),
            ("save", Self::save),
            ("close", |editor| editor.press("escape", false)),
        ];
        for (index, (label, act)) in buttons.into_iter().enumerate() {
            if index == 2 {
                at = Vec2::new(room.min.x, at.y + 1.3 * cell.y);
            }
            if ui.button(label, label == "save" && self.is_unsaved(), &mut at, room) {
                act(self);
            }
        }
        at.y += 1.6 * cell.y;
        let is_own = kind.sets.iter().any(|sets| sets.pose == self.pose);
        let frames = if kind.sets_of(self.pose).len() > 1 { "this frame" } else { "all frames" };
        write(ui, &mut at, &format!("The {} set, for {frames}:", if is_own { "pose's own" } else { "default" }), DIM);
        if let Some(other) = self.sharer() {
            write(ui, &mut at, &format!("It is also the set of `{other}`."), ACCENT);
        }
        let status = wrap(&self.status.0, columns).len().min(12);
        let rows = (((room.max.y - at.y) / cell.y) as usize).saturating_sub(status + 1).max(1);
        for (index, piece) in
            self.draft.pieces.iter().enumerate().skip((self.selected.unwrap_or(0) + 1).saturating_sub(rows)).take(rows)
        {
            if ui.clicked(Aabb::new(room.min.x, at.y, room.size().x, cell.y)).is_some() {
                self.selected = Some(index);
            }
            write(
                ui,
                &mut at,
                &clip(&self.draft.text(piece), columns),
                if self.selected == Some(index) { ACCENT } else { TEXT },
            );
        }
        at.y += cell.y / 2.0;
        write(ui, &mut at, &self.status.0, if self.status.1 { GOOD } else { BAD });
    }

    /// Another type whose shapes come from the same calls, as by `extends`.
    pub(super) fn sharer(&self) -> Option<&str> {
        let call = |shape: &DeclaredShape| (shape.name, shape.place.pos, shape.place.nth);
        let own = call(self.draft.declared.first()?);
        let mut others = self.content.kinds.iter().enumerate().filter(|&(kind, _)| kind != self.kind);
        others
            .find(|(_, kind)| kind.all_sets().flat_map(|set| &set.shapes).any(|shape| call(shape) == own))
            .map(|(_, kind)| &kind.name[..])
    }

    fn point(&mut self, ui: &mut Ui, view: View, room: Aabb) {
        if let Some(click) = ui.clicked(room) {
            let is_near = |&handle: &Vec2| (view.to_screen(handle) - click).length() <= REACH + 2.0;
            let handle = self.selected.and_then(|index| self.draft.pieces[index].handles().iter().position(is_near));
            if handle.is_none() {
                self.selected = self.piece_at(view.to_world(click), REACH / view.zoom);
            }
            self.drag =
                self.selected.map(|index| Drag { from: click, handle, original: self.draft.pieces[index].clone() });
        }
        let Some((index, Drag { from, handle, original })) = self.selected.zip(self.drag.as_ref()) else { return };
        let (by, mut dragged) = ((ui.pointer.at - *from) * (1.0 / view.zoom), original.clone());
        if by.x.abs().max(by.y.abs()) >= 0.5 {
            dragged.drag(*handle, Vec2::new(by.x.round(), by.y.round()));
        }
        self.draft.pieces[index] = original.clone();
        if ui.pointer.held {
            self.draft.pieces[index] = dragged;
        } else if self.drag.take().is_some_and(|drag| drag.original != dragged) {
            self.change(|draft| draft.pieces[index] = dragged);
        }
    }

    /// The smallest shape at a point. `bounds` would lie over everything, so it is only chosen from the list.
    fn piece_at(&self, point: Vec2, reach: f64) -> Option<usize> {
        let tip = Hitbox::new(&[Shape::circle(0.0, 0.0, reach)]).ok()?;
        let pieces = self.draft.pieces.iter().enumerate().filter(|(_, piece)| !self.draft.is_bounds(piece));
        let hitboxes =
            pieces.filter_map(|(index, piece)| Some((index, Hitbox::new(&[self.draft.shape(piece)?]).ok()?)));
        let under =
            hitboxes.filter(|(_, hitbox)| collision::overlaps(&Body::new(&tip, point), &Body::new(hitbox, Vec2::ZERO)));
        under
            .min_by(|a, b| a.1.extent().size().squared().total_cmp(&b.1.extent().size().squared()))
            .map(|(index, _)| index)
    }

    fn picture(&self, ui: &mut Ui, view: View) {
        let area = self.area();
        ui.canvas.rect(view.area(area), self.content.game.background);
        if let Some(art) = self.art() {
            // Cell by cell, since the atlas may be a newer version's by now.
            let (picture, step) = (&art.frames[self.frame], (3.0 / (view.zoom * art.scale)).ceil() as usize);
            for (x, y) in
                (0..picture.height).step_by(step).flat_map(|y| (0..picture.width).step_by(step).map(move |x| (x, y)))
            {
                let min = art.area.min + Vec2::new(x as f64, y as f64) * art.scale;
                ui.canvas.rect(
                    view.area(Aabb { min, max: min + Vec2::new(1.0, 1.0) * (art.scale * step as f64) }),
                    picture.at(x, y),
                );
            }
        }
        let lines = |low: f64, high: f64| {
            (low.ceil() as i64..=high as i64).take(if view.zoom < 6.0 { 0 } else { 4096 }).map(|at| at as f64)
        };
        let mut line = |from: Vec2, to: Vec2, at: f64| {
            ui.canvas.line(
                view.to_screen(from),
                view.to_screen(to),
                1.0,
                [128, 128, 128, if at == 0.0 { 200 } else { 45 }],
            )
        };
        lines(area.min.x, area.max.x).for_each(|x| line(Vec2::new(x, area.min.y), Vec2::new(x, area.max.y), x));
        lines(area.min.y, area.max.y).for_each(|y| line(Vec2::new(area.min.x, y), Vec2::new(area.max.x, y), y));
    }

    fn shapes(&self, ui: &mut Ui, view: View) {
        let others = (0..self.draft.pieces.len()).filter(|&index| Some(index) != self.selected);
        for index in others.chain(self.selected) {
            let (piece, is_selected) = (&self.draft.pieces[index], Some(index) == self.selected);
            let color = if is_selected {
                ACCENT
            } else if self.draft.is_bounds(piece) {
                DIM
            } else {
                TEXT
            };
            for (width, color) in [(4.0, [10, 10, 20, 255]), (2.0, color)] {
                self.draft
                    .shape(piece)
                    .iter()
                    .for_each(|shape| ui.canvas.shape(shape, |point| view.to_screen(point), width, color));
            }
            for handle in
                piece.handles().into_iter().filter(|_| is_selected).map(|handle| Aabb::at(view.to_screen(handle)))
            {
                ui.canvas.rect(handle.grown(REACH), [10, 10, 20, 255]);
                ui.canvas.rect(handle.grown(REACH - 2.0), ACCENT);
            }
        }
    }
}
