//! Mixes any number of channels down to left and right.

use std::f32::consts::FRAC_1_SQRT_2;
use symphonia::core::audio::{Channels, Position};

/// The speakers of a WAV file: those of its mask if they are as many as its channels, or else the usual ones.
pub fn speakers(count: usize, mask: u32) -> Channels {
    // Mono, stereo, 3.0, quadraphonic, 5.0, 5.1, 6.1 and 7.1.
    const USUAL_MASKS: [u32; 8] = [0x4, 0x3, 0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f];
    let mut masks = [mask].into_iter().chain(USUAL_MASKS);
    let fitting = masks.find(|mask| mask.count_ones() as usize == count);
    match fitting.and_then(Position::from_wave_channel_mask) {
        Some(positions) => Channels::Positioned(positions),
        None => Channels::Discrete(count as u16),
    }
}

/// How much of each channel goes to the left and to the right.
pub struct Downmix(Vec<[f32; 2]>);

impl Downmix {
    pub fn of(channels: &Channels) -> Self {
        match channels {
            Channels::Positioned(positions) if channels.count() > 2 => {
                Self::new(positions.iter().map(gains_of).collect())
            }
            _ => Self::without_speakers(channels.count()),
        }
    }

    /// Vorbis has an order of its own for each number of channels, in section 4.3.9 of its specification.
    pub fn of_vorbis(count: usize) -> Self {
        const FRONT: [Position; 3] = [Position::FRONT_LEFT, Position::FRONT_CENTER, Position::FRONT_RIGHT];
        const SIDES: [Position; 2] = [Position::SIDE_LEFT, Position::SIDE_RIGHT];
        const REAR: [Position; 2] = [Position::REAR_LEFT, Position::REAR_RIGHT];
        let groups: &[&[Position]] = match count {
            3 => &[&FRONT],
            4 => &[&[Position::FRONT_LEFT, Position::FRONT_RIGHT], &REAR],
            5 => &[&FRONT, &REAR],
            6 => &[&FRONT, &REAR, &[Position::LFE1]],
            7 => &[&FRONT, &SIDES, &[Position::REAR_CENTER, Position::LFE1]],
            8 => &[&FRONT, &SIDES, &REAR, &[Position::LFE1]],
            _ => return Self::without_speakers(count),
        };
        Self::new(groups.concat().into_iter().map(gains_of).collect())
    }

    /// One channel goes to both sides, and more go left and right in turn.
    fn without_speakers(count: usize) -> Self {
        const LEFT_AND_RIGHT: [[f32; 2]; 2] = [[1.0, 0.0], [0.0, 1.0]];
        if count <= 1 {
            return Self::new(vec![[1.0, 1.0]]);
        }
        Self::new(LEFT_AND_RIGHT.into_iter().cycle().take(count).collect())
    }

    fn new(mut gains: Vec<[f32; 2]>) -> Self {
        // All channels at their loudest must still fit.
        let sum_of = |side: usize| gains.iter().map(|gain| gain[side]).sum::<f32>();
        let loudest = sum_of(0).max(sum_of(1)).max(1.0);
        for gain in gains.as_flattened_mut() {
            *gain /= loudest;
        }
        Self(gains)
    }

    /// `samples` holds each channel in turn, from -1 to 1.
    pub fn frames(&self, samples: &[f32]) -> impl Iterator<Item = [i16; 2]> {
        samples.chunks_exact(self.0.len()).map(|frame| {
            let mut left = 0.0;
            let mut right = 0.0;
            for (sample, gain) in frame.iter().zip(&self.0) {
                left += sample * gain[0];
                right += sample * gain[1];
            }
            [(left * 32768.0) as i16, (right * 32768.0) as i16]
        })
    }
}

/// As in ITU-R BS.775, which leaves out the subwoofer.
fn gains_of(speaker: Position) -> [f32; 2] {
    match speaker {
        Position::FRONT_LEFT | Position::FRONT_LEFT_CENTER => [1.0, 0.0],
        Position::FRONT_RIGHT | Position::FRONT_RIGHT_CENTER => [0.0, 1.0],
        Position::FRONT_CENTER => [FRAC_1_SQRT_2; 2],
        Position::LFE1 => [0.0; 2],
        Position::REAR_LEFT | Position::SIDE_LEFT | Position::TOP_FRONT_LEFT | Position::TOP_REAR_LEFT => {
            [FRAC_1_SQRT_2, 0.0]
        }
        Position::REAR_RIGHT | Position::SIDE_RIGHT | Position::TOP_FRONT_RIGHT | Position::TOP_REAR_RIGHT => {
            [0.0, FRAC_1_SQRT_2]
        }
        _ => [0.5; 2],
    }
}
