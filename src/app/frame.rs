//! What goes into a frame, and what comes out.

use crate::collision::{Aabb, Vec2};
use crate::device::{Cursor, InputEvent, Layers};
use crate::render::Frame;
use std::time::Duration;

/// What has happened since the frame before.
#[derive(Clone, Copy)]
pub struct FrameInput<'a> {
    pub(super) elapsed: Duration,
    pub(super) events: &'a [InputEvent],
    pub(super) screen: Option<Vec2>,
    /// The display's pixels to one point of the desktop.
    pub(super) scale: f64,
}

impl<'a> FrameInput<'a> {
    /// A frame that nobody sees: the game is drawn, but no menu, panel or tool is.
    pub fn new(elapsed: Duration, events: &'a [InputEvent]) -> Self {
        Self { elapsed, events, screen: None, scale: 1.0 }
    }

    /// The frame is for a screen of this many pixels.
    pub fn on_screen(self, size: Vec2) -> Self {
        Self { screen: Some(size), ..self }
    }
}

/// Something that only the window can do.
#[derive(Debug, PartialEq)]
pub(super) enum Request {
    ToggleFullscreen,
    Copy(String),
    Paste,
    Title(String),
}

/// What a frame leaves for the window. Use one for every frame, since it reuses its memory.
#[derive(Default)]
pub struct FrameOutput {
    /// `None` unless the frame was for a screen.
    pub(super) layers: Option<Layers>,
    pub(super) requests: Vec<Request>,
    /// The game's quads, while they are not in `layers`.
    pub(super) game: Frame,
    /// How many ticks were played.
    pub(super) ticks: u32,
    pub(super) drawing_time: Duration,
    pub(super) cursor: Cursor,
    pub(super) texts: Vec<(String, Aabb)>,
}

impl FrameOutput {
    /// Each text in the menus and in design mode's panels, and where on the screen it is. A program can work the tools by these.
    pub fn texts(&self) -> &[(String, Aabb)] {
        &self.texts
    }
}
