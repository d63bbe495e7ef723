//! Design mode's own look at the world, which leaves the game's camera alone.

use super::pan_zoom::PanZoom;
use crate::collision::{Aabb, Vec2};
use crate::render::{FreeView, Lens, Projection, snap};
use crate::runtime::Game;
use crate::screens::ui::ACCENT;
use crate::screens::{Placement, Ui, View};

/// Where and when the game is drawn.
#[derive(Clone, Copy)]
pub struct Picture {
    /// From the game's canvas to the window.
    canvas: View,
    pub lens: Lens,
    is_free: bool,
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

    /// The part of that which its camera fills.
    pub fn viewport(&self) -> Aabb {
        self.canvas.area(self.lens.area)
    }

    /// The same for each camera of a split screen.
    pub fn by_camera(self, game: &Game) -> Vec<Self> {
        if self.is_free {
            return vec![self];
        }
        game.lenses(self.blend, Vec2::ZERO).into_iter().map(|lens| Self { lens, ..self }).collect()
    }

    /// That of the camera under a point of the window.
    pub fn under(self, game: &Game, point: Vec2) -> Self {
        self.by_camera(game).into_iter().rfind(|it| it.viewport().meets(&Aabb::at(point))).unwrap_or(self)
    }
}

#[derive(Default)]
pub struct FreeLook {
    pan_zoom: PanZoom,
    /// What this frame was drawn with, and where in the window that begins.
    drawn: Option<(FreeView, Vec2)>,
}

impl FreeLook {
    /// The view to draw this frame with, unless it is the camera's.
    pub fn drawn(&self) -> Option<FreeView> {
        self.drawn.map(|(free, _)| free)
    }

    /// `usual` is where the game's screen lies in the window.
    pub fn picture(&self, game: &Game, usual: View, blend: f64) -> Picture {
        let canvas = self.drawn.map_or(usual, |(_, origin)| View { origin, zoom: 1.0 });
        Picture { canvas, is_free: self.drawn.is_some(), lens: game.lens(blend, self.drawn()), blend }
    }

    /// Follows the wheel and the pointer.
    pub fn operate(&mut self, ui: &mut Ui, game: &Game, placement: Placement, blend: f64) {
        let room = Aabb { min: snap(placement.room.min), max: snap(placement.room.max) };
        let usual = Self::default().picture(game, placement.view, blend).view(1.0);
        let whole = View::fit(game.world().bounds(&game.content), room);
        self.pan_zoom.operate(ui, usual, (whole.zoom / 4.0).min(usual.zoom), room);
        self.drawn = self.pan_zoom.chosen().map(|view| {
            let world = Projection { scale: view.zoom, shift: snap(room.min - view.origin) };
            (FreeView { size: room.size().max(Vec2::new(1.0, 1.0)), world }, room.min)
        });
    }

    /// Frames what the game's camera sees, if that is not all that is shown.
    pub fn draw_camera(&self, ui: &mut Ui, game: &Game, picture: Picture) {
        if self.drawn.is_some() {
            let screen = Aabb { min: Vec2::ZERO, max: game.content.game.size };
            ui.canvas.outline(&picture.through(picture.lens.screen()).area(screen).corners(), 1.0, ACCENT);
        }
    }
}
