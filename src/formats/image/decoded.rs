//! What the decoder of any format gives: an image, or the reason why there is none.

use super::animation::Animation;
use super::picture::Picture;
use crate::collision::Aabb;
use crate::fault::Fault;
use crate::limits;
use std::sync::Arc;

#[derive(Default)]
pub struct Image {
    /// One at least, and all of one size.
    pub frames: Vec<Picture>,
    /// The animations that the file has names for.
    pub tags: Vec<(String, Animation)>,
    /// What the file plays when no animation is asked for.
    pub autoplay: Option<Animation>,
    pub slices: Vec<Slice>,
}

/// A named box that an editor has drawn over the frames.
pub struct Slice {
    pub name: Arc<str>,
    /// Each holds from its frame on. They are sorted.
    pub keys: Vec<(usize, Aabb)>,
}

impl Slice {
    pub fn area_in(&self, frame: usize) -> Option<Aabb> {
        let (_, area) = self.keys[..self.keys.partition_point(|&(first, _)| first <= frame)].last()?;
        Some(*area).filter(|area| area.size().x > 0.0 && area.size().y > 0.0)
    }
}

impl Image {
    pub fn still(frames: Vec<Picture>) -> Self {
        Self { frames, ..Self::default() }
    }
}

/// Each holds a clause that says what is wrong.
pub enum Refusal {
    Damaged(String),
    TooLarge(String),
    /// The file is sound, but a layer of it cannot be drawn.
    Unsupported(String),
}

pub type Decoded<T> = Result<T, Refusal>;

impl Refusal {
    /// `format` is what the file should have been, such as "PNG image".
    pub fn into_fault(self, file: &str, format: &str) -> Fault {
        match self {
            Self::Damaged(cause) => Fault::new(format!("`{file}` is not a whole {format}: {cause}")),
            Self::TooLarge(cause) => Fault::past_limit(format!("`{file}` is too large: {cause}")),
            Self::Unsupported(cause) => Fault::new(format!("`{file}` cannot be drawn: {cause}"))
                .with_help("hide that layer, or export the file as a PNG sheet".to_owned()),
        }
    }
}

/// Is called with what a file's header claims, before any memory is taken for it.
pub fn check_size(width: usize, height: usize, frame_count: usize) -> Decoded<()> {
    if width == 0 || height == 0 {
        return Err(Refusal::Damaged(format!("it is {width} x {height}")));
    }
    if frame_count == 0 {
        return Err(Refusal::Damaged("it has no frames".to_owned()));
    }
    if width.max(height) > limits::IMAGE_SIDE {
        let cause = format!("it is {width} x {height}, and the limit is {} a side", limits::IMAGE_SIDE);
        return Err(Refusal::TooLarge(cause));
    }
    if frame_count > limits::IMAGE_FRAMES {
        return Err(Refusal::TooLarge(format!("it has more than {} frames", limits::IMAGE_FRAMES)));
    }
    if frame_count > limits::SPRITE_PIXELS / (width * height) {
        let frames = format!("{frame_count} frames of {width} x {height}");
        return Err(Refusal::TooLarge(format!("its {frames} are more than {} pixels", limits::SPRITE_PIXELS)));
    }
    Ok(())
}
