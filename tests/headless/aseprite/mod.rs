//! Aseprite files look and play as they do in Aseprite, or are refused with the reason.

mod blending;
mod layers;
mod palettes;
mod refusals;
mod slices;
mod tags;
mod tilemaps;
mod writer;

use crate::images::{self, Rgb};
use writer::File;

/// The pixels of all frames, one frame after the other, on black.
#[track_caller]
fn shown(file: &File) -> Vec<Rgb> {
    let size = file.size.map(usize::from);
    images::frames_on_black("a.aseprite", &file.bytes(), "", size, file.frames.len())
}
