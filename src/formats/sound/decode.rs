//! From the bytes of a sound file to a [`Recording`]. It needs no file, clock or thread.

use super::codec::Codec;
use super::container;
use super::piece::{Ending, Piece};
use super::recording::Recording;
use super::stereo::Downmix;
use super::unplayable::Unplayable;
use crate::limits;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::packet::Packet;

/// Two of the largest blocks of Vorbis, which is more than the padding of any usual file.
const SLACK_FRAMES: usize = 16_384;

/// Refuses a sound of more than `room` frames. As in other players, what is left of a damaged file is played.
pub fn decode(bytes: &[u8], room: usize) -> Result<Recording, Unplayable> {
    let decoded = std::panic::catch_unwind(|| {
        let rate = measure(bytes, room)?;
        decode_streams(bytes, rate)
    });
    decoded.unwrap_or(Err(Unplayable::Damaged("the decoder gave up")))
}

/// Holds a file to the limits before any of it is decoded, and gives the highest rate among its streams.
fn measure(bytes: &[u8], room: usize) -> Result<u32, Unplayable> {
    let mut rate = 0;
    let mut highest_rate = 0;
    let mut seconds = 0.0;
    container::read(bytes, &mut |piece| {
        match piece {
            Piece::Stream(coding) => {
                rate = coding.sample_rate.unwrap_or(0);
                if !(1..=limits::SOUND_RATE).contains(&rate) {
                    return Err(Unplayable::Rate(rate));
                }
                highest_rate = highest_rate.max(rate);
            }
            Piece::Packet(packet) => seconds += packet.block_dur().get() as f64 / f64::from(rate),
        }
        // The padding at the ends has to be decoded too, so it is counted, and then allowed for.
        let frames = seconds * f64::from(highest_rate) - SLACK_FRAMES as f64;
        if frames > limits::SOUND_SECONDS as f64 * f64::from(highest_rate) {
            return Err(Unplayable::TooLong);
        }
        if frames > room as f64 {
            return Err(Unplayable::TooMuchSound);
        }
        Ok(())
    })?;
    Ok(highest_rate)
}

fn decode_streams(bytes: &[u8], rate: u32) -> Result<Recording, Unplayable> {
    let mut whole = Recording { rate, ..Recording::default() };
    let mut current: Option<Stream> = None;
    let mut good_packets = 0;
    let mut bad_packets = 0;
    let ending = container::read(bytes, &mut |piece| {
        match (piece, &mut current) {
            (Piece::Stream(coding), _) => {
                if let Some(finished) = current.replace(Stream::new(coding)?) {
                    whole.append(finished.finish());
                }
            }
            // Vorbis allows empty packets, and they stand for nothing.
            (Piece::Packet(packet), Some(stream)) if !packet.data.is_empty() => {
                if stream.add(packet) {
                    good_packets += 1;
                } else {
                    bad_packets += 1;
                }
            }
            (Piece::Packet(_), _) => {}
        }
        Ok(())
    })?;
    if let Some(last) = current {
        whole.append(last.finish());
    }
    whole.frames.shrink_to_fit();
    whole.is_damaged = bad_packets > 0 || ending == Ending::CutShort;
    if bad_packets > good_packets || (whole.is_damaged && whole.frames.is_empty()) {
        return Err(Unplayable::Damaged("little or none of its sound can be read"));
    }
    Ok(whole)
}

/// One stream, as far as it has been decoded.
struct Stream {
    codec: Codec,
    downmix: Downmix,
    recording: Recording,
    /// The length that the packets so far claim, without their padding.
    stated_frames: usize,
}

impl Stream {
    fn new(coding: &AudioCodecParameters) -> Result<Self, Unplayable> {
        let (codec, downmix) = Codec::new(coding)?;
        let recording = Recording { rate: coding.sample_rate.unwrap_or(0), ..Recording::default() };
        Ok(Self { codec, downmix, recording, stated_frames: 0 })
    }

    /// Says whether the packet could be decoded.
    fn add(&mut self, packet: &Packet) -> bool {
        let Some(samples) = self.codec.decode(packet) else { return false };
        self.recording.frames.extend(self.downmix.frames(&samples));
        self.stated_frames += packet.dur.get() as usize;
        // A decoder may run a little ahead of the stated length. It must not run away, since that was measured.
        self.recording.frames.truncate(self.stated_frames + SLACK_FRAMES);
        true
    }

    /// Not every decoder trims the padding at the end by itself.
    fn finish(mut self) -> Recording {
        self.recording.frames.truncate(self.stated_frames);
        self.recording
    }
}
