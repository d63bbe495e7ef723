//! How a WAV file's sound is coded. symphonia decodes it, but its own reader of WAV refuses RF64 and many headers
//! that players accept.

use super::piece::{Ending, Piece, Visitor};
use super::riff::{self, Chunk, Chunks};
use super::stereo::speakers;
use super::unplayable::Unplayable;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters, well_known as codecs};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

// The tags that name a codec, from Microsoft's `mmreg.h`.
const PCM: u16 = 0x01;
const MS_ADPCM: u16 = 0x02;
const FLOAT: u16 = 0x03;
const A_LAW: u16 = 0x06;
const MU_LAW: u16 = 0x07;
const IMA_ADPCM: u16 = 0x11;
const MP3: u16 = 0x55;
/// The real tag and the speakers come later in the chunk.
const EXTENSIBLE: u16 = 0xfffe;

/// Plain samples have no packets, so any number of frames will do for one.
const PCM_PACKET_FRAMES: usize = 1024;
const MOST_CHANNELS: usize = 256;

/// The `fmt` chunk.
struct Format {
    tag: u16,
    channels: usize,
    rate: u32,
    block_bytes: usize,
    sample_bits: usize,
    speaker_mask: u32,
    is_big_endian: bool,
}

/// How the sound is cut into packets.
struct Packing {
    bytes: usize,
    frames: usize,
}

impl Format {
    fn parse(chunk: Chunk) -> Option<Self> {
        let mut format = Self {
            tag: chunk.u16_at(0)?,
            channels: chunk.u16_at(2)?.into(),
            rate: chunk.u32_at(4)?,
            block_bytes: chunk.u16_at(12)?.into(),
            // The oldest form of the chunk ends before this.
            sample_bits: chunk.u16_at(14).unwrap_or(8).into(),
            speaker_mask: 0,
            is_big_endian: chunk.is_big_endian,
        };
        if format.tag == EXTENSIBLE {
            format.speaker_mask = chunk.u32_at(20)?;
            format.tag = chunk.u16_at(24)?;
        }
        (1..=MOST_CHANNELS).contains(&format.channels).then_some(format)
    }

    /// The room that one plain sample takes. Only the size of a block tells that 24 bits lie in four bytes.
    fn sample_bytes(&self) -> usize {
        let is_padded = self.sample_bits == 24 && self.block_bytes == 4 * self.channels;
        if is_padded { 4 } else { self.sample_bits.div_ceil(8) }
    }

    fn codec(&self) -> Result<AudioCodecId, Unplayable> {
        let by_order = |little, big| if self.is_big_endian { big } else { little };
        let is_usual_adpcm = self.sample_bits == 4 && self.channels <= 2;
        Ok(match (self.tag, self.sample_bytes()) {
            (PCM, 1) => codecs::CODEC_ID_PCM_U8,
            (PCM, 2) => by_order(codecs::CODEC_ID_PCM_S16LE, codecs::CODEC_ID_PCM_S16BE),
            (PCM, 3) => by_order(codecs::CODEC_ID_PCM_S24LE, codecs::CODEC_ID_PCM_S24BE),
            (PCM, 4) => by_order(codecs::CODEC_ID_PCM_S32LE, codecs::CODEC_ID_PCM_S32BE),
            (FLOAT, 4) => by_order(codecs::CODEC_ID_PCM_F32LE, codecs::CODEC_ID_PCM_F32BE),
            (FLOAT, 8) => by_order(codecs::CODEC_ID_PCM_F64LE, codecs::CODEC_ID_PCM_F64BE),
            (A_LAW, 1) => codecs::CODEC_ID_PCM_ALAW,
            (MU_LAW, 1) => codecs::CODEC_ID_PCM_MULAW,
            (MS_ADPCM, _) if is_usual_adpcm => codecs::CODEC_ID_ADPCM_MS,
            (IMA_ADPCM, _) if is_usual_adpcm => codecs::CODEC_ID_ADPCM_IMA_WAV,
            _ => return Err(Unplayable::OtherFormat(format!("a WAV file that holds {}", self.codec_name()))),
        })
    }

    fn codec_name(&self) -> String {
        let name = match self.tag {
            PCM | FLOAT | A_LAW | MU_LAW => return format!("samples of {} bits", self.sample_bits),
            MS_ADPCM | IMA_ADPCM => return format!("{}-bit ADPCM in {} channels", self.sample_bits, self.channels),
            0x20 => "Yamaha ADPCM",
            0x22 => "TrueSpeech",
            0x31 => "GSM 6.10",
            0x14 | 0x40 | 0x45 | 0x64 => "G.726 ADPCM",
            0x50 => "MP2",
            0xff | 0x1600 | 0x1610 => "AAC",
            0x160..=0x163 => "WMA",
            0x28f => "G.722",
            0x2000 => "AC-3",
            0x674f..=0x6751 | 0x676f..=0x6771 => "Vorbis",
            tag => return format!("the codec {tag:#06x}"),
        };
        name.to_owned()
    }

    fn is_adpcm(&self) -> bool {
        matches!(self.tag, MS_ADPCM | IMA_ADPCM)
    }

    /// How many whole frames so many bytes of one packet hold.
    fn frames_in(&self, bytes: usize) -> usize {
        // A block of ADPCM begins with a header for each channel, which holds its first samples.
        let (header_bytes, header_frames) = match self.tag {
            MS_ADPCM => (7, 2),
            IMA_ADPCM => (4, 1),
            _ => return bytes / (self.sample_bytes() * self.channels),
        };
        match bytes.checked_sub(header_bytes * self.channels) {
            Some(body) => header_frames + body * 2 / self.channels,
            None => 0,
        }
    }

    fn packing(&self) -> Packing {
        let plain_bytes = PCM_PACKET_FRAMES * self.sample_bytes() * self.channels;
        let bytes = if self.is_adpcm() { self.block_bytes } else { plain_bytes };
        Packing { bytes, frames: self.frames_in(bytes) }
    }
}

pub struct Wav<'a> {
    format: Format,
    chunks: Chunks<'a>,
}

impl<'a> Wav<'a> {
    /// `None` for any other kind of file.
    pub fn parse(bytes: &'a [u8]) -> Result<Option<Self>, Unplayable> {
        if !riff::is_wav(bytes) {
            return Ok(None);
        }
        let chunks = riff::chunks(bytes)?;
        let format = Format::parse(chunks.format).ok_or(Unplayable::Damaged("its `fmt` chunk makes no sense"))?;
        Ok(Some(Self { format, chunks }))
    }

    /// The MP3 file inside, if that is all that this one is.
    pub fn mp3(&self) -> Option<&'a [u8]> {
        (self.format.tag == MP3).then_some(self.chunks.data)
    }

    pub fn read(&self, visit: &mut Visitor) -> Result<Ending, Unplayable> {
        let format = &self.format;
        let codec = format.codec()?;
        let packing = format.packing();
        if packing.frames == 0 {
            return Err(Unplayable::Damaged("its blocks are too small"));
        }
        let mut coding = AudioCodecParameters::new();
        coding
            .for_codec(codec)
            .with_sample_rate(format.rate)
            .with_channels(speakers(format.channels, format.speaker_mask))
            .with_frames_per_block(packing.frames as u64)
            .with_max_frames_per_packet(packing.frames as u64);
        visit(Piece::Stream(&coding))?;

        let mut frames_left = self.frames(&packing);
        for bytes in self.chunks.data.chunks(packing.bytes) {
            let frames = frames_left.min(packing.frames);
            frames_left -= frames;
            // The decoder takes only whole packets, so the last one is filled up and then trimmed.
            let mut bytes = bytes.to_vec();
            bytes.resize(packing.bytes, 0);
            let mut packet = Packet::new(0, Timestamp::ZERO, Duration::from(frames as u64), bytes);
            packet.trim_end = Duration::from((packing.frames - frames) as u64);
            visit(Piece::Packet(&packet))?;
        }
        Ok(self.chunks.ending)
    }

    /// The length of the sound.
    fn frames(&self, packing: &Packing) -> usize {
        let bytes = self.chunks.data.len();
        let stored = bytes / packing.bytes * packing.frames + self.format.frames_in(bytes % packing.bytes);
        // The stated length is often wrong, so it is believed only if it ends within the last block.
        let last_block = stored.saturating_sub(packing.frames) + 1..stored;
        match self.chunks.stated_frames {
            Some(stated) if self.format.is_adpcm() && last_block.contains(&stated) => stated,
            _ => stored,
        }
    }
}
