//! Turns the packets of one stream into samples.

use super::stereo::Downmix;
use super::unplayable::Unplayable;
use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use lewton::samples::InterleavedSamples;
use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::packet::Packet;

pub enum Codec {
    /// By lewton, because symphonia 0.6 gets the samples wrong for three or more channels.
    Vorbis(Box<Vorbis>),
    Other(Box<dyn AudioDecoder>),
}

impl Codec {
    /// Also says how the codec's channels are to be mixed.
    pub fn new(coding: &AudioCodecParameters) -> Result<(Self, Downmix), Unplayable> {
        if coding.codec == CODEC_ID_VORBIS {
            let headers = coding.extra_data.as_deref().unwrap_or_default();
            let vorbis = Vorbis::new(headers).ok_or(Unplayable::Damaged("its Vorbis headers make no sense"))?;
            let downmix = Downmix::of_vorbis(vorbis.identification.audio_channels.into());
            return Ok((Self::Vorbis(Box::new(vorbis)), downmix));
        }
        let channels = coding.channels.as_ref().ok_or(Unplayable::Damaged("it names no channels"))?;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(coding, &Default::default())?;
        Ok((Self::Other(decoder), Downmix::of(channels)))
    }

    /// Gives a sample of each channel in turn, from -1 to 1. `None` if the packet is damaged.
    pub fn decode(&mut self, packet: &Packet) -> Option<Vec<f32>> {
        match self {
            Self::Vorbis(vorbis) => vorbis.decode(&packet.data),
            Self::Other(decoder) => {
                let mut samples = Vec::new();
                decoder.decode(packet).ok()?.copy_to_vec_interleaved(&mut samples);
                Some(samples)
            }
        }
    }
}

pub struct Vorbis {
    identification: IdentHeader,
    setup: SetupHeader,
    /// The end of the last packet, which the next one overlaps.
    overlap: PreviousWindowRight,
}

impl Vorbis {
    /// `headers` holds the identification header and then the setup header.
    fn new(headers: &[u8]) -> Option<Self> {
        const IDENTIFICATION_BYTES: usize = 30;
        let (identification, setup) = headers.split_at_checked(IDENTIFICATION_BYTES)?;
        let identification = read_header_ident(identification).ok()?;
        let block_sizes = (identification.blocksize_0, identification.blocksize_1);
        let setup = read_header_setup(setup, identification.audio_channels, block_sizes).ok()?;
        Some(Self { identification, setup, overlap: PreviousWindowRight::new() })
    }

    fn decode(&mut self, packet: &[u8]) -> Option<Vec<f32>> {
        let decoded: InterleavedSamples<f32> =
            read_audio_packet_generic(&self.identification, &self.setup, packet, &mut self.overlap).ok()?;
        Some(decoded.samples)
    }
}
