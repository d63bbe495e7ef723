//! Design mode's own look at the world, which leaves the game's camera alone.

use super::pan_zoom::PanZoom;
use crate::collision::{Aabb, Vec2};
use crate::render::{FreeView, Lens, Projection, snap};
use crate::runtime::Game;
use crate::screens::ui::ACCENT;
use crate::screens::{Ui, View};

/// Where and when the game is drawn.
#[derive(Clone, Copy)]
pub struct Picture {
    /// From the game's canvas to the window.
    canvas: View,
    pub lens: Lens,
    /// How far it is from the last tick to this one.
    pub blend: f64,
}

impl Picture {
    /// From the world to the window, for what has this `parallax`.
    pub fn view(&self, parallax: f64) -> View {
        self.through(self.lens.of_entity(parallax))
    }

    fn through(&self, projection: Projection) -> View {
        View { origin: self.canvas.to_screen(-projection.shift), zoom: self.canvas.zoom * projection.scale }
    }

    /// The part of the window that the game is drawn in.
    pub fn area(&self) -> Aabb {
        self.canvas.area(Aabb { min: Vec2::ZERO, max: self.lens.size })
    }
}

#[derive(Default)]
pub struct FreeLook {
    pan_zoom: PanZoom,
    room: Aabb,
    /// What this frame was drawn with, and where in the window that begins.
    drawn: Option<(FreeView, Vec2)>,
}

impl FreeLook {
    pub fn reset(&mut self) {
        self.pan_zoom.reset();
    }

    /// The view to draw this frame with, unless it is the camera's.
    pub fn begin_frame(&mut self) -> Option<FreeView> {
        let room = Aabb { min: snap(self.room.min), max: snap(self.room.max) };
        let size = room.size().max(Vec2::new(1.0, 1.0));
        let free = self
            .pan_zoom
            .chosen()
            .map(|view| FreeView { size, world: Projection { scale: view.zoom, shift: snap(room.min - view.origin) } });
        self.drawn = free.map(|free| (free, room.min));
        free
    }

    /// `usual` is where the game's screen lies in the window.
    pub fn picture(&self, game: &Game, usual: View, blend: f64) -> Picture {
        let canvas = self.drawn.map_or(usual, |(_, origin)| View { origin, zoom: 1.0 });
        Picture { canvas, lens: game.lens(blend, self.drawn.map(|(free, _)| free)), blend }
    }

    /// Follows the wheel and the pointer, for the next frame.
    pub fn operate(&mut self, ui: &mut Ui, game: &Game, picture: Picture, room: Aabb) {
        self.room = room;
        if self.drawn.is_some() {
            let screen = Aabb { min: Vec2::ZERO, max: game.content.game.size };
            ui.canvas.outline(&picture.through(picture.lens.screen()).area(screen).corners(), 1.0, ACCENT);
            if ui.button("back to the camera", true, &mut (room.min + ui.cell() * 0.5), room) {
                return self.reset();
            }
        }
        let usual = picture.view(1.0);
        let whole = View::fit(game.world().bounds(&game.content), room);
        self.pan_zoom.operate(ui, usual, (whole.zoom / 4.0).min(usual.zoom), room);
    }
}
