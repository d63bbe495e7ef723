//! Plays sounds into a buffer. It knows no device.

use crate::content::{Cue, Sound, Source, Tone, Wave};
use crate::formats::sound::Recording;
use crate::world::Random;
use std::f64::consts::TAU;
use std::sync::Arc;

const MOST_VOICES: usize = 32;
const MOST_FADING_SONGS: usize = 3;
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
    fn new((source, volume): (&Source, f32), cue: Cue) -> Self {
        // The near side stays as loud as it is in the middle, and the far side fades.
        let sides = [(1.0 - cue.pan).min(1.0), (1.0 + cue.pan).min(1.0)];
        let gains = sides.map(|side| (side * cue.volume) as f32 * volume);
        Self { source: source.clone(), progress: Progress::default(), pitch: cue.pitch, gains }
    }

    /// Adds the next sample to `sum`, unless the sound has ended.
    fn add_next(&mut self, sum: &mut Stereo) -> bool {
        let sample = match &self.source {
            Source::Tone(tone) => synthesise(tone, &mut self.progress, self.pitch).map(|level| [level; 2]),
            Source::Recording(recording) => resample(recording, self.progress.samples),
            Source::Voices(_) => None,
        };
        let Some(sample) = sample else { return false };
        self.progress.samples += self.pitch;
        for side in 0..2 {
            sum[side] += sample[side] as f32 * self.gains[side];
        }
        true
    }

    fn plays(&self, source: &Source) -> bool {
        match (&self.source, source) {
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

/// A sound that loops, and may be fading.
struct Song {
    voices: Vec<Voice>,
    level: f64,
    target: f64,
    /// How far the level goes in one sample.
    step: f64,
}

impl Song {
    fn plays(&self, sound: &Sound) -> bool {
        let mut sources = sound.voices().map(|(source, _)| source);
        self.voices.iter().all(|voice| sources.next().is_some_and(|source| voice.plays(source)))
            && sources.next().is_none()
    }

    fn fade_to(&mut self, target: f32, ticks: f32) {
        let (target, ticks) = (f64::from(target), f64::from(ticks));
        if target != self.target {
            self.target = target;
            self.step = (target - self.level).abs() / (ticks * (Mixer::RATE / 60) as f64).max(1.0);
        }
    }

    /// It begins again when its longest voice has ended.
    fn next(&mut self) -> Stereo {
        let mut sum = [0.0; 2];
        for _ in 0..2 {
            let sounding: usize = self.voices.iter_mut().map(|voice| usize::from(voice.add_next(&mut sum))).sum();
            if sounding > 0 {
                break;
            }
            self.voices.iter_mut().for_each(|voice| voice.progress.samples = 0.0);
        }
        self.level += (self.target - self.level).clamp(-self.step, self.step);
        sum.map(|side| side * self.level as f32)
    }
}

#[derive(Default)]
pub struct Mixer {
    voices: Vec<Voice>,
    /// All but one are fading out.
    songs: Vec<Song>,
    /// While the game stands still, the music keeps its place.
    pub music_paused: bool,
    pub music_volume: f32,
    pub sound_volume: f32,
}

impl Mixer {
    pub const RATE: usize = 44_100;

    /// `sound` is the one that the cue names.
    pub fn play(&mut self, sound: &Sound, cue: Cue) {
        self.voices.extend(sound.voices().map(|voice| Voice::new(voice, cue)));
        self.voices.drain(..self.voices.len().saturating_sub(MOST_VOICES));
    }

    /// The sound to loop. One that is playing already goes on, also across a reload. A change takes `fade` ticks.
    pub fn set_music(&mut self, sound: Option<&Sound>, volume: f32, fade: f32) {
        let playing = sound.and_then(|sound| self.songs.iter().position(|song| song.plays(sound)));
        let earlier = playing.map(|index| self.songs.remove(index));
        self.songs.retain(|song| song.level > 0.0 && fade > 0.0);
        self.songs.drain(..self.songs.len().saturating_sub(MOST_FADING_SONGS));
        for song in &mut self.songs {
            song.fade_to(0.0, fade);
        }
        let Some(sound) = sound else { return };
        let mut song = earlier.unwrap_or(Song { voices: Vec::new(), level: 0.0, target: 0.0, step: 0.0 });
        // A save may have changed how loud a voice is.
        let mut progress = std::mem::take(&mut song.voices).into_iter().map(|voice| voice.progress);
        let go_on = |voice| Voice { progress: progress.next().unwrap_or_default(), ..Voice::new(voice, Cue::plain(0)) };
        song.voices = sound.voices().map(go_on).collect();
        song.fade_to(volume, fade);
        self.songs.push(song);
    }

    pub fn stop_effects(&mut self) {
        self.voices.clear();
    }

    /// Fills `out` with left and right samples in turn.
    pub fn render(&mut self, out: &mut [f32]) {
        for frame in out.chunks_exact_mut(2) {
            let mut sum = [0.0; 2];
            self.voices.retain_mut(|voice| voice.add_next(&mut sum));
            sum = sum.map(|side| side * self.sound_volume);
            for song in self.songs.iter_mut().filter(|_| !self.music_paused) {
                let [left, right] = song.next().map(|side| side * self.music_volume);
                sum = [sum[0] + left, sum[1] + right];
            }
            frame.copy_from_slice(&sum.map(|side| side.clamp(-1.0, 1.0)));
        }
    }
}
