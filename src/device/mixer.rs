//! Plays sounds into a buffer. It knows no device.

use crate::content::{Sound, Source, Tone, Wave};
use crate::world::Random;
use std::f64::consts::TAU;
use std::sync::Arc;

const MOST_VOICES: usize = 24;
/// A note rises and falls over this many samples, since a sudden edge is heard as a click.
const EDGE: f64 = 64.0;

struct Voice {
    sound: Sound,
    /// Samples played.
    at: usize,
    /// Periods of the wave played.
    phase: f64,
}

impl Voice {
    fn new(sound: &Sound) -> Self {
        Self { sound: sound.clone(), at: 0, phase: 0.0 }
    }

    fn next(&mut self) -> Option<[f32; 2]> {
        let sample = match &self.sound.source {
            Source::Tone(tone) => [synthesise(tone, self.at, &mut self.phase)?; 2],
            Source::Recording(recording) => {
                let at = self.at as f64 * f64::from(recording.rate) / Mixer::RATE as f64;
                let from = recording.frames.get(at as usize)?;
                let to = recording.frames.get(at as usize + 1).unwrap_or(from);
                [0, 1].map(|side| {
                    (f64::from(from[side]) * (1.0 - at.fract()) + f64::from(to[side]) * at.fract()) / 32768.0
                })
            }
        };
        self.at += 1;
        Some(sample.map(|side| side as f32 * self.sound.volume))
    }
}

fn synthesise(tone: &Tone, at: usize, phase: &mut f64) -> Option<f64> {
    let length = tone.ticks * (Mixer::RATE / 60) as f64;
    let (&[from, to], share) = (tone.notes.get((at as f64 / length) as usize)?, (at as f64 / length).fract());
    if from == 0.0 {
        return Some(0.0);
    }
    *phase += (from + (to - from) * share) / Mixer::RATE as f64;
    let turn = phase.fract();
    let level = match tone.wave {
        Wave::Sine => (TAU * turn).sin(),
        Wave::Square => 0.5f64.copysign(0.5 - turn),
        Wave::Triangle => 4.0 * (turn - 0.5).abs() - 1.0,
        Wave::Saw => turn - 0.5,
        Wave::Noise => Random::new((*phase * 4.0) as u64).unit() * 2.0 - 1.0,
    };
    let edges = (share.min(1.0 - share) * length / EDGE).min(1.0);
    Some(level * edges * if tone.fade { 1.0 - share } else { 1.0 })
}

#[derive(Default)]
pub struct Mixer {
    voices: Vec<Voice>,
    music: Option<Voice>,
    /// While the game stands still, the music keeps its place.
    pub music_paused: bool,
    pub volume: f32,
}

impl Mixer {
    pub const RATE: usize = 44_100;

    pub fn play(&mut self, sound: &Sound) {
        if self.voices.len() == MOST_VOICES {
            self.voices.remove(0);
        }
        self.voices.push(Voice::new(sound));
    }

    /// The sound to loop. One that is playing already goes on, also across a reload.
    pub fn set_music(&mut self, sound: Option<&Sound>) {
        let is_same = |voice: &Voice| match (&voice.sound.source, sound.map(|sound| &sound.source)) {
            (Source::Tone(old), Some(Source::Tone(new))) => Arc::ptr_eq(old, new) || old == new,
            (Source::Recording(old), Some(Source::Recording(new))) => Arc::ptr_eq(old, new),
            _ => false,
        };
        let place = self.music.take().filter(is_same).map_or((0, 0.0), |voice| (voice.at, voice.phase));
        self.music = sound.map(|sound| Voice { at: place.0, phase: place.1, ..Voice::new(sound) });
    }

    pub fn stop_effects(&mut self) {
        self.voices.clear();
    }

    /// Fills `out` with left and right samples in turn.
    pub fn render(&mut self, out: &mut [f32]) {
        for frame in out.chunks_exact_mut(2) {
            let mut sum = [0.0; 2];
            let mut add = |sample: [f32; 2]| sum = [sum[0] + sample[0], sum[1] + sample[1]];
            self.voices.retain_mut(|voice| voice.next().map(&mut add).is_some());
            if let Some(music) = self.music.as_mut().filter(|_| !self.music_paused) {
                let again = |music: &mut Voice| {
                    music.at = 0;
                    music.next()
                };
                music.next().or_else(|| again(music)).into_iter().for_each(add);
            }
            frame.copy_from_slice(&sum.map(|side| (side * self.volume).clamp(-1.0, 1.0)));
        }
    }
}
