//! Sounds: WAV and Ogg files, and small synthesised effects.

use super::data::{Checked, Problem};
use super::problems::{Fields, Problems};
use super::{Data, DataValue};
use crate::digest::Digest;
use crate::limits;
use std::io::Cursor;
use std::sync::{Arc, Mutex, PoisonError, Weak};

pub const FIELDS: [&str; 8] = ["file", "wave", "pitch", "to", "notes", "ticks", "fade", "volume"];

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

#[derive(Clone)]
pub enum Source {
    Recording(Arc<Recording>),
    Tone(Arc<Tone>),
}

#[derive(Default)]
pub struct Recording {
    pub rate: u32,
    /// Left and right.
    pub frames: Vec<[i16; 2]>,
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

pub fn read(data: &Data, problems: &Problems) -> Sound {
    let fields = problems.fields(data, &FIELDS);
    let source = problems.ok(match fields.get("file") {
        Some(file) => read_file(file, &fields, problems).map(Source::Recording),
        None => read_tone(data, &fields).map(|tone| Source::Tone(Arc::new(tone))),
    });
    let usual = if fields.get("file").is_some() { 1.0 } else { 0.5 };
    let volume = fields.read("volume", |data| data.within(0.0, 1.0)).unwrap_or(usual) as f32;
    Sound { source: source.unwrap_or_else(|| Source::Recording(Arc::default())), volume }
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

fn read_file(file: &Data, fields: &Fields, problems: &Problems) -> Checked<Arc<Recording>> {
    // Decoding a song takes longer than a whole reload may, so the running version's copy is reused.
    static IN_USE: Mutex<Vec<(u64, Weak<Recording>)>> = Mutex::new(Vec::new());
    if let Some((name, extra)) =
        fields.entries.iter().find(|(name, data)| !["file", "volume"].contains(name) && !data.is_false())
    {
        return Err(extra.error(format!("`{name}` is for synthesised sounds, and this one has a `file`")));
    }
    let name = file.text()?;
    let sources = problems.sources;
    let decode = match name.trim().rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
        "wav" => wav,
        "ogg" => ogg,
        _ => return Err(file.error(format!("`{name}` is not a .wav or .ogg file"))),
    };
    let bytes = sources.asset(sources.pack_at(file.place.pos), name).map_err(|fault| file.problem(fault))?;
    let key = Digest::of(0, &bytes);
    let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    in_use.retain(|(_, recording)| recording.strong_count() > 0);
    if let Some(recording) =
        in_use.iter().filter(|(known, _)| *known == key).find_map(|(_, recording)| recording.upgrade())
    {
        return Ok(recording);
    }
    let decoded = std::panic::catch_unwind(|| decode(&bytes)).unwrap_or_else(|_| Err("it is damaged".into()));
    let recording = Arc::new(decoded.map_err(|cause| file.error(format!("cannot play `{name}`: {cause}")))?);
    in_use.push((key, Arc::downgrade(&recording)));
    Ok(recording)
}

type Decoded<T> = Result<T, Box<dyn std::error::Error>>;

impl Recording {
    fn append(&mut self, samples: &[i16], channels: usize) -> Decoded<()> {
        self.frames
            .extend(samples.chunks_exact(channels.max(1)).map(|frame| [frame[0], *frame.get(1).unwrap_or(&frame[0])]));
        if !(1000..=192_000).contains(&self.rate) || self.frames.len() > limits::SOUND_SECONDS * self.rate as usize {
            return Err(format!("it must have 1 to 192 kHz and last at most {} seconds", limits::SOUND_SECONDS).into());
        }
        Ok(())
    }
}

fn wav(bytes: &[u8]) -> Decoded<Recording> {
    let mut reader = hound::WavReader::new(bytes)?;
    let spec = reader.spec();
    let samples: Result<Vec<i16>, _> = match spec.sample_format {
        hound::SampleFormat::Float => {
            reader.samples::<f32>().map(|sample| sample.map(|v| (v * 32767.0) as i16)).collect()
        }
        hound::SampleFormat::Int => {
            let scale = |sample: i32| ((i64::from(sample) << 16) >> spec.bits_per_sample.min(32)) as i16;
            reader.samples::<i32>().map(|sample| sample.map(scale)).collect()
        }
    };
    let mut recording = Recording { rate: spec.sample_rate, frames: Vec::new() };
    recording.append(&samples?, spec.channels.into())?;
    Ok(recording)
}

fn ogg(bytes: &[u8]) -> Decoded<Recording> {
    let mut reader = lewton::inside_ogg::OggStreamReader::new(Cursor::new(bytes))?;
    let mut recording = Recording { rate: reader.ident_hdr.audio_sample_rate, frames: Vec::new() };
    while let Some(samples) = reader.read_dec_packet_itl()? {
        recording.append(&samples, reader.ident_hdr.audio_channels.into())?;
    }
    // The last packet is padded; the stream says where the sound really ends.
    recording.frames.truncate(reader.get_last_absgp().map_or(usize::MAX, |end| end as usize));
    Ok(recording)
}
