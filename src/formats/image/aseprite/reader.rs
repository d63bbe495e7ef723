//! Reads the file's numbers and strings, which go by the specification's names here, and its compressed data.

use crate::formats::image::decoded::{Decoded, Refusal};
use std::io::{ErrorKind, Read};

pub struct Reader<'a> {
    rest: &'a [u8],
    /// What is being read, for the message if it is too short.
    what: &'static str,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], what: &'static str) -> Self {
        Self { rest: bytes, what }
    }

    pub fn bytes(&mut self, count: usize) -> Decoded<&'a [u8]> {
        let (taken, rest) = self.rest.split_at_checked(count).ok_or_else(|| self.cut_short())?;
        self.rest = rest;
        Ok(taken)
    }

    pub fn skip(&mut self, count: usize) -> Decoded<()> {
        self.bytes(count)?;
        Ok(())
    }

    pub fn rest(self) -> &'a [u8] {
        self.rest
    }

    pub fn array<const COUNT: usize>(&mut self) -> Decoded<[u8; COUNT]> {
        let (taken, rest) = self.rest.split_first_chunk().ok_or_else(|| self.cut_short())?;
        self.rest = rest;
        Ok(*taken)
    }

    pub fn byte(&mut self) -> Decoded<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn word(&mut self) -> Decoded<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn short(&mut self) -> Decoded<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn dword(&mut self) -> Decoded<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn string(&mut self) -> Decoded<String> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.bytes(length.into())?).into_owned())
    }

    /// A frame or a chunk. Each begins with its size, which counts those four bytes too.
    pub fn section(&mut self, what: &'static str) -> Decoded<Self> {
        let size = self.dword()? as usize;
        Ok(Self::new(self.bytes(size.saturating_sub(4))?, what))
    }

    fn cut_short(&self) -> Refusal {
        Refusal::Damaged(format!("{} is cut short", self.what))
    }
}

/// Rows of pixels or of tiles, as they lie in the file.
#[derive(Clone, Copy)]
pub struct Packed<'a> {
    pub bytes: &'a [u8],
    pub is_compressed: bool,
}

impl Packed<'_> {
    /// At least `length` bytes, or `None` if the data is damaged or holds fewer.
    pub fn unpack(self, length: usize) -> Option<Vec<u8>> {
        if !self.is_compressed {
            return self.bytes.get(..length).map(<[u8]>::to_vec);
        }
        let mut unpacked = Vec::new();
        // Asking for one byte more makes the decoder go on to the checksum.
        let result = flate2::bufread::ZlibDecoder::new(self.bytes).take(length as u64 + 1).read_to_end(&mut unpacked);
        // Aseprite does not mind a stream that lacks its end, as long as all pixels are there.
        let is_corrupt = result.is_err_and(|error| error.kind() != ErrorKind::UnexpectedEof);
        (!is_corrupt && unpacked.len() >= length).then_some(unpacked)
    }
}
