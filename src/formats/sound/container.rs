//! Takes a sound file apart into its packets. The contents tell the format, since files are often misnamed.

use super::piece::{Ending, Piece, Visitor};
use super::tags::{without_leading_tags, without_trailing_tags};
use super::unplayable::Unplayable;
use super::wav::Wav;
use file_format::FileFormat;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_MP3, CODEC_ID_OPUS, CODEC_ID_VORBIS};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, Track};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;

pub fn read(bytes: &[u8], visit: &mut Visitor) -> Result<Ending, Unplayable> {
    let bytes = without_leading_tags(bytes);
    if let Some(wav) = Wav::parse(bytes)? {
        return match wav.mp3() {
            Some(mp3) => read_streams(mp3, visit),
            None => wav.read(visit),
        };
    }
    match FileFormat::from_bytes(bytes) {
        FileFormat::Empty => Err(Unplayable::Empty),
        FileFormat::Id3v2 => Err(Unplayable::Damaged("it ends within its ID3 tag")),
        FileFormat::OggVorbis if is_only_headers(bytes) => Ok(Ending::Whole),
        FileFormat::FreeLosslessAudioCodec
        | FileFormat::Mpeg12AudioLayer3
        | FileFormat::OggFlac
        | FileFormat::OggMultiplexedMedia
        | FileFormat::OggVorbis => read_streams(bytes, visit),
        // A song's cover is a stream of video, which may come first.
        FileFormat::OggTheora => read_streams(bytes, visit),
        // An MP3 file may begin with anything, so a failure here does not show that it is one.
        FileFormat::ArbitraryBinaryData => read_streams(bytes, visit).map_err(|error| match error {
            Unplayable::Damaged(_) | Unplayable::OtherFormat(_) => Unplayable::UnknownFormat,
            other => other,
        }),
        // These two are known by what they hold rather than by their own names.
        FileFormat::ExtensibleBinaryMetaLanguage => Err(Unplayable::OtherFormat("WebM or Matroska".to_owned())),
        FileFormat::AdvancedSystemsFormat => Err(Unplayable::OtherFormat("WMA (Windows Media)".to_owned())),
        other => Err(Unplayable::OtherFormat(name_of(other))),
    }
}

fn name_of(format: FileFormat) -> String {
    match format.short_name() {
        Some(short) if !format.name().contains(short) => format!("{short} ({})", format.name()),
        _ => format.name().to_owned(),
    }
}

/// Whether a file is just the two whole pages that hold the headers of Vorbis, as ffmpeg writes an empty sound.
fn is_only_headers(bytes: &[u8]) -> bool {
    ogg_page_after(bytes).and_then(ogg_page_after).is_some_and(<[u8]>::is_empty)
}

fn ogg_page_after(page: &[u8]) -> Option<&[u8]> {
    const SEGMENT_COUNT_AT: usize = 26;
    let (&count, rest) = page.get(SEGMENT_COUNT_AT..)?.split_first()?;
    let (sizes, segments) = rest.split_at_checked(count.into())?;
    segments.get(sizes.iter().map(|&size| usize::from(size)).sum::<usize>()..)
}

/// Reads Ogg, MP3 or FLAC.
fn read_streams(bytes: &[u8], visit: &mut Visitor) -> Result<Ending, Unplayable> {
    let bytes = without_trailing_tags(bytes);
    // Given a source in which it can seek, symphonia guesses the length of an MP3 file and cuts the sound there.
    let source = MediaSourceStream::new(Box::new(ReadOnlySource::new(bytes)), Default::default());
    let probed = symphonia::default::get_probe().probe(&Hint::new(), source, Default::default(), Default::default());
    let mut reader = probed.map_err(|error| match error {
        Error::Unsupported(_) => Unplayable::Damaged("no sound of a usual kind can be found in it"),
        other => other.into(),
    })?;
    let mut track = begin_stream(&*reader, visit)?;
    let mut frames = 0;
    loop {
        match reader.next_packet() {
            Ok(Some(mut packet)) if packet.track_id == track.id => {
                keep_if_appended(&mut packet, &track);
                frames += packet.dur.get();
                visit(Piece::Packet(&packet))?;
            }
            Ok(Some(_of_another_track)) => {}
            Ok(None) if stated_end(&track).is_none_or(|end| frames >= end) => return Ok(Ending::Whole),
            Err(Error::ResetRequired) => track = begin_stream(&*reader, visit)?,
            Ok(None) | Err(_) => return Ok(Ending::CutShort),
        }
    }
}

/// How many frames a track says that it has, with the silence that its encoder put first.
fn stated_end(track: &Track) -> Option<u64> {
    Some(track.num_frames? + u64::from(track.delay.unwrap_or(0)))
}

/// Chooses the first track that can be played.
fn begin_stream(reader: &dyn FormatReader, visit: &mut Visitor) -> Result<Track, Unplayable> {
    let mut refusal = Unplayable::OtherFormat("a file with no Vorbis, MP3 or FLAC sound in it".to_owned());
    for track in reader.tracks() {
        let Some(coding) = track.codec_params.as_ref().and_then(|coding| coding.audio()) else { continue };
        match coding.codec {
            CODEC_ID_VORBIS | CODEC_ID_MP3 | CODEC_ID_FLAC => {
                visit(Piece::Stream(coding))?;
                return Ok(track.clone());
            }
            CODEC_ID_OPUS => refusal = Unplayable::OtherFormat(name_of(FileFormat::OggOpus)),
            _ => {}
        }
    }
    Err(refusal)
}

/// MP3 files that were joined end to end state only the length of the first, and all after it is marked as padding.
fn keep_if_appended(packet: &mut Packet, track: &Track) {
    let Some(stated_frames) = track.num_frames else { return };
    let end = stated_frames + u64::from(track.padding.unwrap_or(0));
    if u64::try_from(packet.pts.get()).is_ok_and(|start| start >= end) {
        packet.trim_end = Duration::ZERO;
    }
}
