//! Decoders for the files that packs hold. They know nothing of declarations or games.

pub mod font;
pub mod image;
pub mod map;
pub mod sound;
