//! Declared sounds: files, and small synthesised effects.

use super::problems::{Fields, Problems};
use crate::digest::Digest;
use crate::fault::Fault;
use crate::formats::sound::{Cache, Recording, Recordings};
use crate::limits;
use crate::values::{Checked, Data, DataValue, Problem};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub const FIELDS: [&str; 9] = ["file", "wave", "pitch", "to", "notes", "ticks", "fade", "volume", "voices"];

/// One playing of a sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub sound: usize,
    /// How many times as fast as it was declared, and so as high.
    pub pitch: f64,
    /// The share of its declared volume.
    pub volume: f64,
    /// From -1 for left to 1 for right.
    pub pan: f64,
}

impl Cue {
    /// The sound as it was declared.
    pub fn plain(sound: usize) -> Self {
        Self { sound, pitch: 1.0, volume: 1.0, pan: 0.0 }
    }
}

#[derive(Clone)]
pub struct Sound {
    pub source: Source,
    pub volume: f32,
}

impl Sound {
    /// Its voices, or else itself, each with its volume.
    pub fn voices(&self) -> impl Iterator<Item = (&Source, f32)> {
        let (voices, volume) = match &self.source {
            Source::Voices(voices) => (&voices[..], self.volume),
            _ => (std::slice::from_ref(self), 1.0),
        };
        voices.iter().map(move |voice| (&voice.source, voice.volume * volume))
    }
}

#[derive(Clone)]
pub enum Source {
    Recording(Arc<Recording>),
    Tone(Arc<Tone>),
    /// They begin together. None has voices of its own.
    Voices(Arc<[Sound]>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wave {
    Square,
    Sine,
    Triangle,
    Saw,
    Noise,
}

/// Synthesised as it plays, so that even a long tune costs a reload nothing.
#[derive(PartialEq)]
pub struct Tone {
    pub wave: Wave,
    /// Each note's pitch in hertz at its start and its end; 0 is a rest.
    pub notes: Vec<[f64; 2]>,
    /// The length of each note.
    pub ticks: f64,
    pub fade: bool,
}

pub fn read_all<'d>(tables: impl Iterator<Item = &'d Data>, problems: &Problems) -> Vec<Sound> {
    let mut recordings = Recordings::new();
    let sounds = tables.map(|table| read(table, &mut recordings, problems)).collect();
    cache().finish_load(recordings);
    sounds
}

fn read(data: &Data, recordings: &mut Recordings, problems: &Problems) -> Sound {
    let fields = problems.fields(data, &FIELDS);
    let source = problems.ok(match fields.get("file") {
        _ if let Some(voices) = fields.get("voices") => read_voices(voices, &fields, recordings).map(Source::Voices),
        Some(file) => read_file(file, &fields, recordings).map(Source::Recording),
        None => read_tone(data, &fields).map(|tone| Source::Tone(Arc::new(tone))),
    });
    let usual = if fields.get("file").or(fields.get("voices")).is_some() { 1.0 } else { 0.5 };
    let volume = fields.read("volume", |data| data.within(0.0, 1.0)).unwrap_or(usual) as f32;
    Sound { source: source.unwrap_or_else(|| Source::Recording(Arc::default())), volume }
}

fn read_voices(voices: &Data, fields: &Fields, recordings: &mut Recordings) -> Checked<Arc<[Sound]>> {
    if let Some((name, extra)) =
        fields.entries.iter().find(|(name, data)| !["voices", "volume"].contains(name) && !data.is_false())
    {
        return Err(extra.error(format!("this sound has `voices`, so `{name}` belongs in each of those")));
    }
    let list = voices.list()?;
    let is_nested = list.iter().filter_map(Data::as_table).any(|voice| voice.get_if_set("voices").is_some());
    if !(1..=limits::VOICES).contains(&list.len()) || is_nested {
        return Err(voices.expected(&format!("a list of 1 to {} sounds, none of which has voices", limits::VOICES)));
    }
    Ok(list.iter().map(|voice| read(voice, recordings, fields.problems)).collect())
}

fn read_tone(data: &Data, fields: &Fields) -> Checked<Tone> {
    let wave = fields.read("wave", |data| data.one_of("wave", &["square", "sine", "triangle", "saw", "noise"]));
    let wave = [Wave::Square, Wave::Sine, Wave::Triangle, Wave::Saw, Wave::Noise][wave.unwrap_or(0)];
    let notes = match (fields.get("notes"), fields.get("pitch").or(fields.get("to"))) {
        (Some(_), Some(other)) => return Err(other.error("a sound has either `notes` or a `pitch`")),
        (Some(notes), None) => match notes.text() {
            Ok(text) => text.split_whitespace().map(|name| note(name).ok_or_else(|| not_a_note(notes, name))).collect(),
            Err(_) => notes.list()?.iter().map(pitch).collect::<Checked<Vec<_>>>(),
        }?
        .into_iter()
        .map(|hertz| [hertz; 2])
        .collect(),
        (None, _) => {
            let start = fields.read("pitch", pitch).unwrap_or(440.0);
            vec![[start, fields.read("to", pitch).unwrap_or(start)]]
        }
    };
    let longest = (limits::SOUND_SECONDS * 60) as f64;
    let ticks = fields.read("ticks", |data| data.within(0.5, longest)).unwrap_or(10.0);
    if notes.is_empty() || notes.len() as f64 * ticks > longest {
        return Err(data.error(format!("a sound needs a note, and may last {} seconds", limits::SOUND_SECONDS)));
    }
    Ok(Tone { wave, notes, ticks, fade: fields.flag("fade").unwrap_or(true) })
}

fn pitch(data: &Data) -> Checked<f64> {
    match &data.value {
        DataValue::Bool(false) => Ok(0.0),
        DataValue::Text(name) => note(name.trim()).ok_or_else(|| not_a_note(data, name)),
        _ => data.within(1.0, 20_000.0),
    }
}

fn not_a_note(data: &Data, name: &str) -> Problem {
    data.error(format!("`{name}` is not a note such as C4, F#5 or Bb2, or `-` for a rest"))
}

fn note(name: &str) -> Option<f64> {
    if name == "-" {
        return Some(0.0);
    }
    let letter =
        "c.d.ef.g.a.b".find(name.chars().next().filter(char::is_ascii_alphabetic)?.to_ascii_lowercase())? as i32;
    let (shift, octave) = match name[1..].split_at_checked(1)? {
        ("#", octave) => (1, octave),
        ("b", octave) => (-1, octave),
        _ => (0, &name[1..]),
    };
    let octave = octave.parse::<i32>().ok().filter(|octave| (0..=9).contains(octave))?;
    Some(440.0 * libm::exp2(f64::from(letter + shift - 9 + (octave - 4) * 12) / 12.0))
}

fn read_file(file: &Data, fields: &Fields, recordings: &mut Recordings) -> Checked<Arc<Recording>> {
    if let Some((name, extra)) =
        fields.entries.iter().find(|(name, data)| !["file", "volume"].contains(name) && !data.is_false())
    {
        return Err(extra.error(format!("`{name}` is for synthesised sounds, and this one has a `file`")));
    }
    let name = file.text()?;
    let sources = fields.problems.sources;
    let asset = sources.asset_with_memo(sources.pack_at(file.place.pos), name);
    let (bytes, memo) = asset.map_err(|fault| file.problem(fault))?;
    let Ok(key) = memo.get_or_make((), || Ok::<_, std::convert::Infallible>(Digest::of(0, &bytes)));
    let decoded = cache().add(recordings, (key, &bytes), limits::SOUND_FRAMES);
    let recording = decoded.map_err(|cause| file.problem(cause.fault(name)))?;
    if recording.is_damaged {
        let fault = Fault::new(format!("`{name}` is damaged or cut short, so part of it may be missing"));
        fields.problems.add(file.problem(fault.with_help("export it again".to_owned()).warning()));
    }
    Ok(recording)
}

fn cache() -> MutexGuard<'static, Cache> {
    static CACHE: Mutex<Cache> = Mutex::new(Cache::new());
    CACHE.lock().unwrap_or_else(PoisonError::into_inner)
}
