//! What a camera remembers. `following` moves it.

use crate::collision::{Aabb, Vec2};
use crate::content::CameraDef;
use crate::world::{Handle, Random};
use smallvec::SmallVec;

/// The camera at the end of a tick.
#[derive(Clone, Copy, PartialEq)]
pub struct Framing {
    /// The top left of the view, in the world.
    pub position: Vec2,
    pub zoom: f64,
    /// The same point in whole pixels of the screen. It is only for the picture.
    pub shown: Vec2,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Shake {
    pixels: f64,
    ticks: u32,
    ticks_left: u32,
}

/// What a script has told a camera to follow.
#[derive(Clone, Copy, PartialEq)]
pub enum Follow {
    Nothing,
    /// The oldest of a type or layer.
    Selector(usize),
    Entity(Handle),
}

/// As many as the scene declares.
#[derive(Clone)]
pub struct Cameras(pub SmallVec<[Camera; 1]>);

impl Default for Cameras {
    fn default() -> Self {
        Self(SmallVec::from_buf([Camera::default()]))
    }
}

impl Cameras {
    pub(in crate::world) fn new(declared: &[CameraDef]) -> Self {
        Self(declared.iter().map(Camera::new).collect())
    }

    pub(in crate::world) fn begin_tick(&mut self) {
        self.0.iter_mut().for_each(Camera::begin_tick);
    }
}

#[derive(Clone, Copy)]
pub struct Camera {
    pub now: Framing,
    /// `None` while it follows what is declared.
    pub follow: Option<Follow>,
    pub(super) before: Framing,
    pub(super) shake: Shake,
    /// What it followed in the last tick, and where that was.
    pub(super) target: Option<(Handle, Vec2)>,
    /// A new camera goes straight to its target.
    pub(super) is_new: bool,
}

impl Default for Camera {
    fn default() -> Self {
        let now = Framing { position: Vec2::ZERO, zoom: 1.0, shown: Vec2::ZERO };
        Self { now, follow: None, before: now, shake: Shake::default(), target: None, is_new: true }
    }
}

/// What a frame shows: a point of the world is on the screen at `point * zoom - shift`.
#[derive(Clone, Copy)]
pub struct CameraView {
    pub zoom: f64,
    /// In whole pixels, and from the corner of the viewport.
    pub shift: Vec2,
    pub viewport: Aabb,
}

/// To the nearest pixel, halves going right and down.
#[inline]
pub fn snap(at: Vec2) -> Vec2 {
    Vec2::new(at.x + 0.5, at.y + 0.5).floor()
}

impl Camera {
    pub(in crate::world) fn new(declared: &CameraDef) -> Self {
        let mut camera = Self::default();
        camera.now.zoom = declared.zoom;
        camera
    }

    /// A weaker shake does not cut a stronger one short.
    pub fn shake(&mut self, pixels: f64, ticks: u32) {
        if pixels >= self.shake.strength() {
            self.shake = Shake { pixels, ticks, ticks_left: ticks };
        }
    }

    fn begin_tick(&mut self) {
        self.before = self.now;
        self.shake.ticks_left = self.shake.ticks_left.saturating_sub(1);
    }

    /// In another version of the scripts, handles are others. A zoom that is as it was declared follows the new one.
    pub(in crate::world) fn carried(mut self, old_zoom: f64, declared: &CameraDef) -> Self {
        self.target = None;
        if self.now.zoom == old_zoom {
            self.now.zoom = declared.zoom;
            self.is_new |= declared.zoom != old_zoom;
        }
        self
    }
}

impl Shake {
    fn strength(self) -> f64 {
        self.pixels * f64::from(self.ticks_left) / f64::from(self.ticks.max(1))
    }

    pub(super) fn offset(self, tick: u32) -> Vec2 {
        if self.ticks_left == 0 {
            return Vec2::ZERO;
        }
        // Going to the other side on each tick makes even a weak shake plain to see.
        let degrees = 180.0 * f64::from(tick % 2) + Random::new(tick.into()).index(150) as f64 - 75.0;
        Vec2::from_degrees(degrees) * self.strength()
    }
}
