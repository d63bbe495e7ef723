//! What goes into a frame, and what comes out.

use crate::collision::Vec2;
use crate::device::{InputEvent, Layers};
use crate::render::Frame;
use std::time::Duration;

/// What has happened since the frame before.
#[derive(Clone, Copy)]
pub struct FrameInput<'a> {
    pub(super) elapsed: Duration,
    pub(super) events: &'a [InputEvent],
    pub(super) screen: Option<Vec2>,
}

impl<'a> FrameInput<'a> {
    /// A frame that nobody sees: the game is drawn, but no menu, panel or tool is.
    pub fn new(elapsed: Duration, events: &'a [InputEvent]) -> Self {
        Self { elapsed, events, screen: None }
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
}
