//! What a frame is made from.

use super::{Atlas, Lens};
use crate::content::Content;
use crate::world::World;

#[derive(Clone, Copy)]
pub struct FrameSource<'a> {
    pub world: &'a World,
    pub content: &'a Content,
    pub atlas: &'a Atlas,
    pub lens: Lens,
    /// From 0, where things began the tick, to 1, where they ended it.
    pub blend: f64,
}
