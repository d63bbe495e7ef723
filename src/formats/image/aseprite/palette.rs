//! From the bytes of a pixel to its colour: the three colour modes, and the palette of the indexed one.

use super::reader::Reader;
use crate::formats::image::decoded::Decoded;
use crate::formats::image::picture::CLEAR;
use crate::values::Color;

#[derive(Clone, Copy, PartialEq)]
pub enum ColorMode {
    Rgba,
    Grayscale,
    Indexed { transparent: u8 },
}

impl ColorMode {
    pub fn bytes_per_pixel(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Grayscale => 2,
            Self::Indexed { .. } => 1,
        }
    }

    /// The colour of the pixel with this number, among unpacked `pixels`.
    #[inline]
    pub fn color(self, pixels: &[u8], number: usize, palette: &Palette) -> Color {
        let pixel = &pixels[number * self.bytes_per_pixel()..];
        match self {
            Self::Rgba => [pixel[0], pixel[1], pixel[2], pixel[3]],
            Self::Grayscale => [pixel[0], pixel[0], pixel[0], pixel[1]],
            Self::Indexed { transparent } if pixel[0] == transparent => CLEAR,
            Self::Indexed { .. } => palette.color(pixel[0]),
        }
    }
}

/// A pixel is one byte, so it cannot reach the further entries that a palette may have.
const REACHABLE: usize = 256;
/// An entry that the file has counted but never set.
const UNSET: Color = [0, 0, 0, 255];
const ENTRY_HAS_NAME: u16 = 1;

/// The two old kinds of palette chunk differ in the range of a channel.
#[derive(Clone, Copy, PartialEq)]
pub enum ChannelBits {
    Six,
    Eight,
}

#[derive(Clone, Default)]
pub struct Palette(Vec<Color>);

impl Palette {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn color(&self, index: u8) -> Color {
        self.0.get(usize::from(index)).copied().unwrap_or(CLEAR)
    }

    /// Takes up a palette chunk, which may set only some of the entries.
    pub fn change(&mut self, mut chunk: Reader) -> Decoded<()> {
        let size = chunk.dword()? as usize;
        let first = chunk.dword()? as usize;
        let last = chunk.dword()? as usize;
        chunk.skip(8)?;
        if size > 0 {
            self.0.resize(size.min(REACHABLE), UNSET);
        }
        for index in first..=last.min(REACHABLE - 1) {
            let flags = chunk.word()?;
            self.set(index, chunk.array()?);
            if flags & ENTRY_HAS_NAME != 0 {
                chunk.string()?;
            }
        }
        Ok(())
    }

    /// Takes up an old palette chunk, which is runs of opaque colours.
    pub fn change_by_runs(&mut self, mut chunk: Reader, bits: ChannelBits) -> Decoded<()> {
        let mut first = 0;
        for _ in 0..chunk.word()? {
            // Aseprite counts from where the run before began, not from where it ended.
            first += usize::from(chunk.byte()?);
            let count = match chunk.byte()? {
                0 => 256,
                count => usize::from(count),
            };
            for index in first..first + count {
                let [red, green, blue] = chunk.array()?.map(|channel| widen(channel, bits));
                self.set(index, [red, green, blue, 255]);
            }
        }
        Ok(())
    }

    fn set(&mut self, index: usize, color: Color) {
        if index >= REACHABLE {
            return;
        }
        if index >= self.0.len() {
            self.0.resize(index + 1, UNSET);
        }
        self.0[index] = color;
    }
}

fn widen(channel: u8, bits: ChannelBits) -> u8 {
    match bits {
        // Repeating the high bits at the low end takes 63 to 255.
        ChannelBits::Six => (channel << 2) | (channel >> 4),
        ChannelBits::Eight => channel,
    }
}
