use super::cache::{Cache, Recordings};
use super::decode::decode;
use super::recording::Recording;
use super::unplayable::Unplayable;
use crate::digest::Digest;
use std::f64::consts::TAU;
use std::sync::Arc;

const ANY_LENGTH: usize = usize::MAX;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("tests/data/sounds/{name}")).unwrap()
}

#[track_caller]
fn whole(bytes: &[u8]) -> Recording {
    let recording = decode(bytes, ANY_LENGTH).unwrap();
    assert!(!recording.is_damaged);
    recording
}

/// Both sides must follow the fixtures' tone, sample by sample.
#[track_caller]
fn assert_tone(name: &str, frames: &[[i16; 2]], rate: u32, level: f64) {
    let mut squares = 0.0;
    for (index, frame) in frames.iter().enumerate() {
        let wanted = level * (TAU * 440.0 * index as f64 / f64::from(rate)).sin();
        for &side in frame {
            squares += (f64::from(side) / 32768.0 - wanted).powi(2);
        }
    }
    let error = (squares / (2 * frames.len()) as f64).sqrt();
    assert!(error < level / 12.0, "{name} is off by {error}");
}

#[test]
fn what_encoders_write_comes_out_as_the_tone_that_went_in() {
    let names =
        ["tone.mp3", "tone.flac", "tone.ogg", "flac.ogg", "cover.ogg", "mu_law.wav", "a_law.wav", "ima_adpcm.wav"];
    for name in names {
        let recording = whole(&fixture(name));
        assert_eq!(recording.frames.len(), recording.rate as usize / 4, "{name}");
        assert_tone(name, &recording.frames, recording.rate, 0.5);
    }
    // This encoder does not say where in its last block the sound ends.
    assert_tone("ms_adpcm.wav", &whole(&fixture("ms_adpcm.wav")).frames[..2000], 8000, 0.5);
}

#[test]
fn no_sample_is_lost_where_vorbis_changes_the_size_of_its_blocks() {
    let recording = whole(&fixture("tone_and_click.ogg"));
    assert_eq!(recording.frames.len(), 11_025);
    // These frames lie after the click, and begin with a period of the tone.
    assert_tone("the end", &recording.frames[8820..], 44_100, 0.5);
}

#[test]
fn tags_before_and_after_a_sound_change_nothing() {
    // The tag holds a whole MP3 file, as a picture may hold what looks like one.
    let mut picture = fixture("tone.mp3");
    picture.resize(1 << 14, 0);
    let before = [&b"ID3\x04\0\0\0\x01\0\0"[..], &picture].concat();
    let ape_footer = [&b"APETAGEX"[..], &words(&[2000, 0, (1 << 14) + 32, 0]), &[0; 16]].concat();
    let after = [&picture, &ape_footer, &b"TAG"[..], &[b' '; 125]].concat();
    for name in ["tone.mp3", "tone.flac", "tone.ogg", "mu_law.wav"] {
        let plain = fixture(name);
        let tagged = [&before[..], &plain, &after].concat();
        assert!(whole(&tagged).frames == whole(&plain).frames, "{name}");
    }
}

#[test]
fn the_parts_of_a_chained_file_play_in_turn_at_their_own_rates() {
    let slow = fixture("tone.ogg");
    let fast = std::fs::read("tests/data/tone_440hz_half_second.ogg").unwrap();
    let chain = whole(&[&slow[..], &slow, &fast].concat());
    assert_eq!(chain.rate, 22_050);
    let (quarters, half) = chain.frames.split_at(chain.frames.len() - 11_025);
    assert!(quarters.len().abs_diff(11_025) <= 1);
    assert_tone("the first parts", quarters, chain.rate, 0.5);
    assert!(half == whole(&fast).frames);

    let joined_mp3 = whole(&fixture("tone.mp3").repeat(2));
    assert!(joined_mp3.frames.len() >= 2 * 4000);
}

/// An Ogg page's checksum, which is counted with zeros in its own place.
fn seal(page: &mut [u8]) {
    page[22..26].fill(0);
    let mut sum = 0u32;
    for &byte in page.iter() {
        sum ^= u32::from(byte) << 24;
        for _ in 0..8 {
            sum = if sum >> 31 == 1 { sum << 1 ^ 0x04c1_1db7 } else { sum << 1 };
        }
    }
    page[22..26].copy_from_slice(&sum.to_le_bytes());
}

#[test]
fn an_ogg_file_may_end_in_an_empty_page() {
    const FLAGS: usize = 5;
    const SEQUENCE: usize = 18;
    const SEGMENTS: usize = 26;
    let mut bytes = fixture("tone.ogg");
    let last = bytes.windows(4).rposition(|name| name == b"OggS").unwrap();
    let mut empty = bytes[last..=last + SEGMENTS].to_vec();
    empty[SEQUENCE] += 1;
    empty[SEGMENTS] = 0;
    seal(&mut empty);
    bytes[last + FLAGS] = 0;
    seal(&mut bytes[last..]);
    let recording = whole(&[bytes, empty].concat());
    assert!((2000..2256).contains(&recording.frames.len()), "{}", recording.frames.len());
    assert_tone("the file", &recording.frames[..2000], 8000, 0.5);
}

#[test]
fn an_ogg_file_may_hold_no_sound() {
    let bytes = fixture("tone.ogg");
    let third_page = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"OggS")).nth(2).unwrap();
    assert!(whole(&bytes[..third_page]).frames.is_empty());
    assert!(matches!(decode(&bytes[..third_page - 1], ANY_LENGTH), Err(Unplayable::Damaged(_))));
}

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    sized_chunk(name, body.len() as u32, body)
}

fn sized_chunk(name: &[u8; 4], size: u32, body: &[u8]) -> Vec<u8> {
    [name, &size.to_le_bytes()[..], body].concat()
}

fn riff(chunks: &[&[u8]]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// A `fmt` chunk for 8 kHz.
fn format(tag: u16, channels: u16, block_bytes: u16, bits: u16, more: &[u16]) -> Vec<u8> {
    chunk(b"fmt ", &words(&[&[tag, channels, 8000, 0, 0, 0, block_bytes, bits], more].concat()))
}

fn extensible(tag: u16, channels: u16, bits: u16, valid_bits: u16, mask: u16) -> Vec<u8> {
    let more = [22, valid_bits, mask, 0, tag, 0, 0, 0x10, 0x80, 0xaa00, 0x3800, 0x719b];
    format(0xfffe, channels, channels * bits / 8, bits, &more)
}

#[test]
fn every_way_to_write_a_wav_file_gives_the_same_samples() {
    let pcm16 = format(1, 1, 2, 16, &[]);
    let samples = words(&[0x4000, 0xe000]);
    let data = chunk(b"data", &samples);
    let data24 = chunk(b"data", &[0, 0, 0x40, 0, 0, 0xe0]);
    let data32 = chunk(b"data", &words(&[0, 0x4000, 0, 0xe000]));
    let floats = chunk(b"data", [0.5f32, -0.25].map(f32::to_le_bytes).as_flattened());
    let doubles = chunk(b"data", [0.5f64, -0.25].map(f64::to_le_bytes).as_flattened());
    let endless = sized_chunk(b"data", u32::MAX, &samples);
    let notes = chunk(b"LIST", b"INFOwhatever");
    let ds64 = chunk(b"ds64", &words(&[0, 0, 0, 0, 4, 0, 0, 0, 2, 0, 0, 0, 0, 0]));
    let cases = [
        ("plain", riff(&[&pcm16, &data, &notes])),
        ("8 bits", riff(&[&format(1, 1, 1, 8, &[]), &chunk(b"data", &[192, 96])])),
        ("12 bits", riff(&[&format(1, 1, 2, 12, &[]), &data])),
        ("20 bits of 24", riff(&[&extensible(1, 1, 24, 20, 4), &data24])),
        ("24 bits in 4 bytes", riff(&[&format(1, 1, 4, 24, &[]), &data32])),
        ("32 bits", riff(&[&format(1, 1, 4, 32, &[0]), &data32])),
        ("floats", riff(&[&extensible(3, 1, 32, 32, 0), &floats])),
        ("doubles", riff(&[&format(3, 1, 8, 64, &[0]), &doubles])),
        ("long chunks", riff(&[&format(1, 1, 2, 16, &[2, 0]), &chunk(b"fact", &[1; 8]), &data])),
        ("an odd chunk", riff(&[&pcm16, &chunk(b"note", b"odd"), &[0], &data])),
        ("an odd chunk with no spare byte", riff(&[&pcm16, &chunk(b"note", b"odd"), &data])),
        ("data first", riff(&[&data, &pcm16])),
        ("half a frame", riff(&[&pcm16, &chunk(b"data", &[&samples[..], &[7]].concat())])),
        ("piped", [&b"RIFF\xff\xff\xff\xffWAVE"[..], &pcm16, &endless].concat()),
        ("never finished", [&b"RIFF\0\0\0\0WAVE"[..], &pcm16, &sized_chunk(b"data", 0, &samples)].concat()),
        ("RF64", [&b"RF64\xff\xff\xff\xffWAVE"[..], &ds64, &pcm16, &endless, &notes].concat()),
        (
            "big-endian",
            b"RIFX\0\0\0\x28WAVEfmt \0\0\0\x10\0\x01\0\x01\0\0\x1f\x40\0\0\x3e\x80\0\x02\0\x10data\0\0\0\x04\x40\0\xe0\0"
                .to_vec(),
        ),
    ];
    for (name, bytes) in cases {
        let recording = decode(&bytes, ANY_LENGTH).unwrap_or_else(|error| panic!("{name}: {error:?}"));
        assert_eq!(recording.frames, [[16384; 2], [-8192; 2]], "{name}");
        assert_eq!((recording.rate, recording.is_damaged), (8000, false), "{name}");
    }
    assert!(whole(&riff(&[&pcm16, &chunk(b"data", &[]), &notes])).frames.is_empty());
    let mp3 = fixture("tone.mp3");
    assert!(whole(&riff(&[&format(0x55, 1, 1, 0, &[]), &chunk(b"data", &mp3)])).frames == whole(&mp3).frames);
}

#[test]
fn each_of_many_channels_is_heard_on_its_own_side() {
    // One frame for each speaker of 5.1, with only that one sounding.
    let samples: Vec<u16> = (0..36).map(|index| if index % 7 == 0 { 10_000 } else { 0 }).collect();
    let data = chunk(b"data", &words(&samples));
    for header in [format(1, 6, 12, 16, &[]), extensible(1, 6, 16, 16, 0x60f)] {
        let frames = whole(&riff(&[&header, &data])).frames;
        assert_eq!(frames, [[4142, 0], [0, 4142], [2928, 2928], [0, 0], [2928, 0], [0, 2928]]);
    }
    // Vorbis has the centre between left and right.
    assert_tone("the centre", &whole(&fixture("only_centre_of_three.ogg")).frames, 8000, 0.5 * 0.4142);
    // The channels of 5.1 are coded as differences from each other, which must be undone in the right order.
    assert_tone("the rear", &whole(&fixture("only_rear_of_six.ogg")).frames, 44_100, 0.5 * 0.2929);
}

#[test]
fn what_is_left_of_a_file_that_is_cut_short_plays() {
    for (name, lost) in
        [("tone.mp3", 300), ("tone.flac", 9), ("tone.ogg", 99), ("ima_adpcm.wav", 999), ("a_law.wav", 1)]
    {
        let bytes = fixture(name);
        let all = whole(&bytes).frames;
        let rest = decode(&bytes[..bytes.len() - lost], ANY_LENGTH).unwrap();
        assert!(rest.is_damaged && (1..all.len()).contains(&rest.frames.len()), "{name}");
        assert!(rest.frames[..100] == all[..100]);
    }
}

#[test]
fn a_sound_past_a_limit_is_refused() {
    let at_rate = |rate: u32, frames: usize| {
        let mut header = format(1, 1, 1, 8, &[]);
        header[12..16].copy_from_slice(&rate.to_le_bytes());
        riff(&[&header, &chunk(b"data", &vec![128; frames])])
    };
    assert_eq!(whole(&at_rate(100, 60_000)).frames.len(), 60_000);
    assert_eq!(decode(&at_rate(100, 90_000), ANY_LENGTH).err(), Some(Unplayable::TooLong));
    assert_eq!(decode(&at_rate(8000, 90_000), 1000).err(), Some(Unplayable::TooMuchSound));
    for rate in [0, 400_000] {
        assert_eq!(decode(&at_rate(rate, 1), ANY_LENGTH).err(), Some(Unplayable::Rate(rate)));
    }

    let mut cache = Cache::new();
    let mut load = Recordings::new();
    let mut add = |name| cache.add(&mut load, (Digest::of(0, &fixture(name)), &fixture(name)), 3000).err();
    assert_eq!([add("tone.ogg"), add("tone.ogg"), add("tone.flac")], [None, None, Some(Unplayable::TooMuchSound)]);
}

#[test]
fn a_file_is_decoded_once_for_as_long_as_it_is_wanted() {
    let mut cache = Cache::new();
    let mut load = |name| {
        let mut recordings = Recordings::new();
        let recording =
            cache.add(&mut recordings, (Digest::of(0, &fixture(name)), &fixture(name)), ANY_LENGTH).unwrap();
        cache.finish_load(recordings);
        recording
    };
    let of_a_failed_load = Arc::downgrade(&load("tone.ogg"));
    let running = load("tone.ogg");
    assert_eq!(Arc::as_ptr(&running), of_a_failed_load.as_ptr());
    let replaced = Arc::downgrade(&load("tone.mp3"));
    assert!(Arc::ptr_eq(&running, &load("tone.ogg")));
    assert!(replaced.upgrade().is_none());
}
