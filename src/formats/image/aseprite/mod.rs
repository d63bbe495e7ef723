//! Aseprite files, by their specification: <https://github.com/aseprite/aseprite/blob/main/docs/ase-file-specs.md>.
//!
//! `document` takes the file apart without unpacking a pixel. `plan` says what each frame is made of, and refuses a
//! file that would be too much work. Only then does `paint` unpack the cels and blend them.
//!
//! A *cel* is what one layer holds in one frame.

mod cel;
mod document;
mod layer;
mod paint;
mod palette;
mod plan;
mod reader;
mod slices;
mod tags;
mod tiles;

use super::decoded::{Decoded, Image};
use document::Document;
use paint::Painter;

pub fn decode(bytes: &[u8]) -> Decoded<Image> {
    let document = Document::read(bytes)?;
    let durations: Vec<u16> = document.frames.iter().map(|frame| frame.milliseconds).collect();
    let tags = tags::animations(&document.tags, &durations)?;
    let autoplay = tags::autoplay(&tags, &durations);

    let plans = plan::plan_frames(&document)?;
    let mut painter = Painter::new(&document);
    let mut frames = Vec::new();
    for (index, steps) in plans.iter().enumerate() {
        frames.push(painter.paint_frame(index, steps)?);
    }
    // A damaged slice must not cost a game that has no use for it its picture.
    let slices = document.slices.iter().filter_map(|chunk| slices::read(chunk).ok()).collect();
    Ok(Image { frames, tags, autoplay, slices })
}
