//! From a sound file to its samples.

mod cache;
mod codec;
mod container;
mod decode;
mod piece;
mod recording;
mod riff;
mod stereo;
mod tags;
#[cfg(test)]
mod tests;
mod unplayable;
mod wav;

pub use cache::{Cache, Recordings};
pub use recording::Recording;
