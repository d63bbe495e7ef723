//! From the world to the canvas: the camera, parallax, and the free view of design mode.

use super::snap;
use crate::collision::{Aabb, Vec2};
use crate::formats::map::{LayerLook, Parallax};
use crate::limits;
use crate::world::CameraView;

/// A point is on the canvas at `point * scale - shift`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub scale: f64,
    /// In whole pixels, so that nothing changes its shape as it scrolls.
    pub shift: Vec2,
}

impl Default for Projection {
    fn default() -> Self {
        Self { scale: 1.0, shift: Vec2::ZERO }
    }
}

impl Projection {
    #[inline(always)]
    pub fn point(self, point: Vec2) -> Vec2 {
        point * self.scale - self.shift
    }

    pub fn area(self, area: Aabb) -> Aabb {
        Aabb { min: self.point(area.min), max: self.point(area.max) }
    }

    /// The point that is shown at a place of the canvas.
    pub fn back(self, place: Vec2) -> Vec2 {
        (place + self.shift) * (1.0 / self.scale)
    }

    pub fn area_back(self, area: Aabb) -> Aabb {
        Aabb { min: self.back(area.min), max: self.back(area.max) }
    }

    /// This one, and then another.
    fn then(self, outer: Self) -> Self {
        Self { scale: self.scale * outer.scale, shift: snap(self.shift * outer.scale + outer.shift) }
    }
}

/// A look at the world that is not the camera's.
#[derive(Clone, Copy, PartialEq)]
pub struct FreeView {
    /// Of the canvas.
    pub size: Vec2,
    pub world: Projection,
}

#[derive(Clone, Copy, Default)]
pub struct Lens {
    /// Of the canvas.
    pub size: Vec2,
    /// The part of the canvas that it fills.
    pub area: Aabb,
    viewport_size: Vec2,
    /// From the world to the viewport, and from that to the canvas.
    camera: Projection,
    viewport: Projection,
    /// From the game's screen to the canvas.
    screen: Projection,
    /// From the world to the canvas, with no rounding on the way.
    world: Projection,
}

impl Lens {
    pub fn new(shot: CameraView, game_size: Vec2, free: Option<FreeView>) -> Self {
        let camera = Projection { scale: shot.zoom, shift: shot.shift };
        let viewport_size = shot.viewport.size();
        let Some(FreeView { size, world }) = free else {
            let viewport = Projection { scale: 1.0, shift: -shot.viewport.min };
            let (screen, world) = (Projection::default(), camera.then(viewport));
            return Self { size: game_size, area: shot.viewport, viewport_size, camera, viewport, screen, world };
        };
        let scale = world.scale / camera.scale;
        let viewport = Projection { scale, shift: snap(world.shift - camera.shift * scale) };
        let screen = Projection { scale, shift: snap(viewport.shift + shot.viewport.min * scale) };
        Self { size, area: Aabb { min: Vec2::ZERO, max: size }, viewport_size, camera, viewport, screen, world }
    }

    pub fn world(&self) -> Projection {
        self.world
    }

    pub fn screen(&self) -> Projection {
        self.screen
    }

    /// For what the camera moves by this share, along x and along y.
    #[inline]
    fn with_parallax(&self, parallax: Vec2) -> Projection {
        if parallax == Vec2::new(1.0, 1.0) {
            return self.world;
        }
        let Projection { scale, shift } = self.camera;
        let scale = (1.0 + (scale - 1.0) * parallax.x.max(parallax.y)).clamp(limits::ZOOM[0], limits::ZOOM[1]);
        Projection { scale, shift: snap(Vec2::new(shift.x * parallax.x, shift.y * parallax.y)) }.then(self.viewport)
    }

    pub fn of_layer(&self, look: &LayerLook) -> Projection {
        let lag = Vec2::new(1.0, 1.0) - look.parallax;
        let Some(Parallax { origin, scale, corner }) = look.parallax_rule.filter(|_| lag != Vec2::ZERO) else {
            return self.with_parallax(look.parallax);
        };
        let gone = self.camera.back(self.viewport_size * 0.5) - origin;
        let offset = corner * (1.0 - scale) + Vec2::new(gone.x * lag.x, gone.y * lag.y);
        let zoom = self.camera.scale;
        Projection { scale: zoom * scale, shift: snap(self.camera.shift - offset * zoom) }.then(self.viewport)
    }

    #[inline]
    pub fn of_entity(&self, parallax: f64) -> Projection {
        self.with_parallax(Vec2::new(parallax, parallax))
    }
}
