//! The chunks of a WAV file. Programs get their sizes wrong in many ways, and players forgive them.

use super::piece::Ending;
use super::unplayable::Unplayable;

const FILE_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;
/// A program that writes to a pipe cannot know the size, and puts a number from here on in its place.
const UNKNOWN_SIZE: usize = 0x7f00_0000;

/// Bytes, with the order that numbers have in them.
#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    pub bytes: &'a [u8],
    pub is_big_endian: bool,
}

impl Chunk<'_> {
    pub fn u16_at(self, offset: usize) -> Option<u16> {
        let bytes = *self.bytes.get(offset..)?.first_chunk()?;
        Some(if self.is_big_endian { u16::from_be_bytes(bytes) } else { u16::from_le_bytes(bytes) })
    }

    pub fn u32_at(self, offset: usize) -> Option<u32> {
        let bytes = *self.bytes.get(offset..)?.first_chunk()?;
        Some(if self.is_big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) })
    }

    fn size_at(self, offset: usize) -> Option<usize> {
        self.u32_at(offset).map(|size| size as usize)
    }

    /// Whether four letters or digits stand here, as in the name of a chunk.
    fn has_name_at(self, offset: usize) -> bool {
        let name = self.bytes.get(offset..offset + 4);
        name.is_some_and(|name| name.iter().all(|&byte| byte == b' ' || byte.is_ascii_graphic()))
    }
}

/// The chunks that matter for playing.
pub struct Chunks<'a> {
    pub format: Chunk<'a>,
    pub data: &'a [u8],
    /// The length that a compressed sound had before its last block was filled up.
    pub stated_frames: Option<usize>,
    pub ending: Ending,
}

pub fn is_wav(bytes: &[u8]) -> bool {
    let is_riff = [b"RIFF", b"RIFX", b"RF64", b"BW64"].iter().any(|&name| bytes.starts_with(name));
    is_riff && bytes.get(8..FILE_HEADER_BYTES) == Some(b"WAVE")
}

pub fn chunks(bytes: &[u8]) -> Result<Chunks<'_>, Unplayable> {
    let file = Chunk { bytes, is_big_endian: bytes.starts_with(b"RIFX") };
    let mut format = None;
    let mut data = None;
    let mut stated_frames = None;
    let mut rf64_data_size = None;
    let mut ending = Ending::Whole;
    let mut at = FILE_HEADER_BYTES;
    while let Some(mut size) = file.size_at(at + 4) {
        let name = &bytes[at..at + 4];
        let start = at + CHUNK_HEADER_BYTES;
        let available = bytes.len() - start;
        if name == b"data" && data.is_none() {
            size = data_size(file, start, rf64_data_size.unwrap_or(size));
            if size > available {
                ending = Ending::CutShort;
            }
        }
        let end = start + size.min(available);
        let body = Chunk { bytes: &bytes[start..end], ..file };
        match name {
            b"fmt " => format = format.or(Some(body)),
            b"data" => data = data.or(Some(body.bytes)),
            b"fact" => stated_frames = body.size_at(0),
            b"ds64" => rf64_data_size = body.size_at(8),
            _ => {}
        }
        // A chunk of odd size is followed by a spare byte, which some programs forget.
        let has_spare_byte = size % 2 == 1 && !file.has_name_at(end);
        at = end + usize::from(has_spare_byte);
    }
    Ok(Chunks {
        format: format.ok_or(Unplayable::Damaged("it has no `fmt` chunk"))?,
        data: data.ok_or(Unplayable::Damaged("it has no `data` chunk"))?,
        stated_frames,
        ending,
    })
}

/// The size of the sound that begins at `start`. If the file was never finished, that is all the rest of it.
fn data_size(file: Chunk, start: usize, stated: usize) -> usize {
    let available = file.bytes.len() - start;
    let is_finished = file.size_at(4) == Some(file.bytes.len() - CHUNK_HEADER_BYTES);
    if stated >= UNKNOWN_SIZE || (stated == 0 && !is_finished) { available } else { stated }
}
