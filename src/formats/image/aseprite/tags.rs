//! Tags, and the animations that they play.

use super::reader::Reader;
use crate::formats::image::animation::{Animation, MILLISECOND};
use crate::formats::image::decoded::{Decoded, Refusal};
use crate::limits;

// The directions. Aseprite plays any other number forward.
const REVERSE: u8 = 1;
const PING_PONG: u8 = 2;
const PING_PONG_REVERSE: u8 = 3;

pub struct Tag {
    name: String,
    first: usize,
    last: usize,
    direction: u8,
    /// How often the frames are passed through, in either direction. 0 is for ever.
    passes: u64,
}

/// Adds the tags of a chunk to `tags`.
pub fn read(mut chunk: Reader, tags: &mut Vec<Tag>) -> Decoded<()> {
    let count = usize::from(chunk.word()?);
    chunk.skip(8)?;
    if tags.len() + count > limits::TAGS {
        return Err(Refusal::TooLarge(format!("it has more than {} tags", limits::TAGS)));
    }
    for _ in 0..count {
        let first = chunk.word()?.into();
        let last = chunk.word()?.into();
        let direction = chunk.byte()?;
        let passes = chunk.word()?.into();
        chunk.skip(10)?;
        tags.push(Tag { name: chunk.string()?, first, last, direction, passes });
    }
    Ok(())
}

/// `durations` has the milliseconds of every frame of the file.
pub fn animations(tags: &[Tag], durations: &[u16]) -> Decoded<Vec<(String, Animation)>> {
    let mut animations = Vec::new();
    let mut tagged_frames = 0;
    for tag in tags {
        let frames: Vec<usize> = (tag.first..=tag.last.min(durations.len() - 1)).collect();
        if frames.is_empty() {
            return Err(Refusal::Damaged(format!("its tag `{}` has no frames", tag.name)));
        }
        tagged_frames += frames.len();
        if tagged_frames > limits::TAGGED_FRAMES {
            return Err(Refusal::TooLarge(format!("its tags add up to more than {} frames", limits::TAGGED_FRAMES)));
        }
        animations.push((tag.name.clone(), tag.animation(frames, durations)));
    }
    Ok(animations)
}

/// What a file plays unasked: all frames if it has no tag, or else its only tag. A first frame outside that tag is
/// meant to stand still, and among several tags only the script can choose.
pub fn autoplay(tags: &[(String, Animation)], durations: &[u16]) -> Option<Animation> {
    match tags {
        [] if durations.len() > 1 => Some(looping(0..durations.len(), durations)),
        [(_, only)] if only.frames().any(|frame| frame == 0) => Some(only.clone()),
        _ => None,
    }
}

impl Tag {
    fn animation(&self, mut frames: Vec<usize>, durations: &[u16]) -> Animation {
        if matches!(self.direction, REVERSE | PING_PONG_REVERSE) {
            frames.reverse();
        }
        let count = frames.len() as u64;
        let mut step_count = self.passes * count;
        if matches!(self.direction, PING_PONG | PING_PONG_REVERSE) {
            // The frame at which a pass turns round is not shown again by the next pass.
            let way_back: Vec<usize> = frames[1..].iter().rev().skip(1).copied().collect();
            frames.extend(way_back);
            step_count = 1 + self.passes * (count - 1);
        }
        let animation = looping(frames.into_iter(), durations);
        if self.passes == 0 { animation } else { animation.stopping_after(step_count) }
    }
}

fn looping(frames: impl Iterator<Item = usize>, durations: &[u16]) -> Animation {
    Animation::looping(frames.map(|frame| (frame, u64::from(durations[frame]) * MILLISECOND)))
}
