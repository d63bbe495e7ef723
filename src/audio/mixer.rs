//! Plays sounds into a buffer. It knows no device.

use crate::content::{Cue, Sound, Source, Tone, Wave};
use crate::formats::sound::Recording;
use crate::world::Random;
use std::f64::consts::TAU;
use std::sync::Arc;

const MOST_VOICES: usize = 24;
/// A note rises and falls over this many samples, since a sudden edge is heard as a click.
const EDGE: f64 = 64.0;

/// Left and right.
type Stereo = [f32; 2];

/// How far a sound has been played.
#[derive(Clone, Copy, Default)]
struct Progress {
    /// In samples of the sound at its own pitch.
    samples: f64,
    /// In periods of the wave.
    phase: f64,
}

struct Voice {
    source: Source,
    progress: Progress,
    pitch: f64,
    gains: Stereo,
}

impl Voice {
    fn new(sound: &Sound, cue: Cue) -> Self {
        // The near side stays as loud as it is in the middle, and the far side fades.
        let sides = [(1.0 - cue.pan).min(1.0), (1.0 + cue.pan).min(1.0)];
        let gains = sides.map(|side| (side * cue.volume) as f32 * sound.volume);
        Self { source: sound.source.clone(), progress: Progress::default(), pitch: cue.pitch, gains }
    }

    /// Adds the next sample to `sum`, unless the sound has ended.
    fn add_next(&mut self, sum: &mut Stereo) -> bool {
        let sample = match &self.source {
            Source::Tone(tone) => synthesise(tone, &mut self.progress, self.pitch).map(|level| [level; 2]),
            Source::Recording(recording) => resample(recording, self.progress.samples),
        };
        let Some(sample) = sample else { return false };
        self.progress.samples += self.pitch;
        for side in 0..2 {
            sum[side] += sample[side] as f32 * self.gains[side];
        }
        true
    }

    fn plays(&self, sound: &Sound) -> bool {
        match (&self.source, &sound.source) {
            (Source::Tone(own), Source::Tone(other)) => Arc::ptr_eq(own, other) || own == other,
            (Source::Recording(own), Source::Recording(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }
}

fn resample(recording: &Recording, samples: f64) -> Option<[f64; 2]> {
    let frame = recording.at(samples * f64::from(recording.rate) / Mixer::RATE as f64)?;
    Some(frame.map(|level| level / 32768.0))
}

fn synthesise(tone: &Tone, progress: &mut Progress, pitch: f64) -> Option<f64> {
    let note_length = tone.ticks * (Mixer::RATE / 60) as f64;
    let notes_played = progress.samples / note_length;
    let [from, to] = *tone.notes.get(notes_played as usize)?;
    let is_rest = from == 0.0;
    if is_rest {
        return Some(0.0);
    }
    let share = notes_played.fract();
    progress.phase += pitch * (from + (to - from) * share) / Mixer::RATE as f64;
    let turn = progress.phase.fract();
    let level = match tone.wave {
        Wave::Sine => (TAU * turn).sin(),
        Wave::Square => 0.5f64.copysign(0.5 - turn),
        Wave::Triangle => 4.0 * (turn - 0.5).abs() - 1.0,
        Wave::Saw => turn - 0.5,
        Wave::Noise => Random::new((progress.phase * 4.0) as u64).unit() * 2.0 - 1.0,
    };
    let edges = (share.min(1.0 - share) * note_length / EDGE).min(1.0);
    let fade = if tone.fade { 1.0 - share } else { 1.0 };
    Some(level * edges * fade)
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

    /// `sound` is the one that the cue names.
    pub fn play(&mut self, sound: &Sound, cue: Cue) {
        if self.voices.len() == MOST_VOICES {
            self.voices.remove(0);
        }
        self.voices.push(Voice::new(sound, cue));
    }

    /// The sound to loop. One that is playing already goes on, also across a reload.
    pub fn set_music(&mut self, sound: Option<&Sound>) {
        let earlier = self.music.take();
        self.music = sound.map(|sound| {
            let progress = earlier.filter(|voice| voice.plays(sound)).map(|voice| voice.progress);
            Voice { progress: progress.unwrap_or_default(), ..Voice::new(sound, Cue::plain(0)) }
        });
    }

    pub fn stop_effects(&mut self) {
        self.voices.clear();
    }

    /// Fills `out` with left and right samples in turn.
    pub fn render(&mut self, out: &mut [f32]) {
        for frame in out.chunks_exact_mut(2) {
            let mut sum = [0.0; 2];
            self.voices.retain_mut(|voice| voice.add_next(&mut sum));
            if let Some(music) = &mut self.music
                && !self.music_paused
                && !music.add_next(&mut sum)
            {
                music.progress.samples = 0.0;
                music.add_next(&mut sum);
            }
            frame.copy_from_slice(&sum.map(|side| (side * self.volume).clamp(-1.0, 1.0)));
        }
    }
}
