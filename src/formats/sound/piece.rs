//! What the readers of sound files hand to the decoder.

use super::unplayable::Unplayable;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::packet::Packet;

pub enum Piece<'a> {
    /// How the packets that follow are coded. A chained Ogg file has several such streams, one after another.
    Stream(&'a AudioCodecParameters),
    Packet(&'a Packet),
}

/// Is given each piece of a file in turn.
pub type Visitor<'a> = dyn FnMut(Piece) -> Result<(), Unplayable> + 'a;

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Whole,
    CutShort,
}
