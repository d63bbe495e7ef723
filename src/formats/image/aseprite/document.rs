//! Takes a file apart: a header and then frames, each of which is a list of chunks.

use super::cel::Cel;
use super::layer::Layers;
use super::palette::{ChannelBits, ColorMode, Palette};
use super::reader::Reader;
use super::tags::{self, Tag};
use super::tiles::Tileset;
use crate::formats::image::decoded::{Decoded, Refusal, check_size};
use std::collections::BTreeMap;
use std::rc::Rc;

const HEADER_BYTES: usize = 128;
const FILE_MAGIC: u16 = 0xA5E0;
const FRAME_MAGIC: u16 = 0xF1FA;

// The chunks that bear on pixels, time or hitboxes. The others hold such things as notes, and are skipped.
const OLD_PALETTE: u16 = 0x0004;
const OLD_SIX_BIT_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

pub struct Header {
    pub width: usize,
    pub height: usize,
    pub color_mode: ColorMode,
    frame_count: usize,
    flags: u32,
    /// For the frames that have no duration of their own.
    milliseconds: u16,
}

impl Header {
    fn read(bytes: &[u8]) -> Decoded<Self> {
        let mut header = Reader::new(bytes, "its header");
        header.skip(4)?;
        if header.word()? != FILE_MAGIC {
            return Err(Refusal::Damaged("it does not begin as one does".to_owned()));
        }
        let frame_count = header.word()?.into();
        let width = header.word()?.into();
        let height = header.word()?.into();
        let bits_per_pixel = header.word()?;
        let flags = header.dword()?;
        let milliseconds = header.word()?;
        header.skip(8)?;
        let transparent = header.byte()?;
        let color_mode = match bits_per_pixel {
            32 => ColorMode::Rgba,
            16 => ColorMode::Grayscale,
            8 => ColorMode::Indexed { transparent },
            _ => return Err(Refusal::Damaged(format!("no colour mode has {bits_per_pixel} bits to a pixel"))),
        };
        check_size(width, height, frame_count)?;
        Ok(Self { width, height, color_mode, frame_count, flags, milliseconds })
    }
}

pub struct Frame<'a> {
    /// One at least.
    pub milliseconds: u16,
    /// By layer. Those of layers that are not shown are left out.
    pub cels: BTreeMap<usize, Cel<'a>>,
    /// A frame shares the palette of the one before, unless it changes it.
    pub palette: Rc<Palette>,
}

pub struct Document<'a> {
    pub header: Header,
    pub layers: Layers,
    pub frames: Vec<Frame<'a>>,
    /// By id.
    pub tilesets: BTreeMap<u32, Tileset<'a>>,
    pub tags: Vec<Tag>,
    /// As they lie in the file.
    pub slices: Vec<&'a [u8]>,
    /// Once it has, the old palette chunks are only copies for older programs.
    has_new_palette: bool,
}

impl<'a> Document<'a> {
    pub fn read(bytes: &'a [u8]) -> Decoded<Self> {
        let mut document = Self {
            header: Header::read(bytes)?,
            layers: Layers::default(),
            frames: Vec::new(),
            tilesets: BTreeMap::new(),
            tags: Vec::new(),
            slices: Vec::new(),
            has_new_palette: false,
        };
        let mut file = Reader::new(bytes, "it");
        file.skip(HEADER_BYTES)?;
        for _ in 0..document.header.frame_count {
            let frame = document.read_frame(file.section("a frame")?)?;
            document.frames.push(frame);
        }
        if document.is_indexed() && document.frames[0].palette.is_empty() {
            return Err(Refusal::Damaged("it is indexed, and its palette is missing or external".to_owned()));
        }
        Ok(document)
    }

    fn is_indexed(&self) -> bool {
        matches!(self.header.color_mode, ColorMode::Indexed { .. })
    }

    fn read_frame(&mut self, mut section: Reader<'a>) -> Decoded<Frame<'a>> {
        if section.word()? != FRAME_MAGIC {
            return Err(Refusal::Damaged(format!("frame {} is not where it should be", self.frames.len() + 1)));
        }
        let old_chunk_count = section.word()?;
        let milliseconds = match section.word()? {
            0 => self.header.milliseconds.max(1),
            own => own,
        };
        section.skip(2)?;
        let chunk_count = match section.dword()? {
            0 => old_chunk_count.into(),
            count => count,
        };
        let palette = self.frames.last().map(|before| Rc::clone(&before.palette)).unwrap_or_default();
        let mut frame = Frame { milliseconds, cels: BTreeMap::new(), palette };
        for _ in 0..chunk_count {
            self.read_chunk(section.section("a part of a frame")?, &mut frame)?;
        }
        Ok(frame)
    }

    fn read_chunk(&mut self, mut chunk: Reader<'a>, frame: &mut Frame<'a>) -> Decoded<()> {
        let takes_old_palette = self.is_indexed() && !self.has_new_palette;
        match chunk.word()? {
            LAYER => self.layers.add(chunk, self.header.flags)?,
            CEL => self.read_cel(chunk, frame)?,
            SLICE => self.slices.push(chunk.rest()),
            TAGS => tags::read(chunk, &mut self.tags)?,
            TILESET => {
                let tileset = Tileset::read(chunk)?;
                self.tilesets.insert(tileset.id, tileset);
            }
            PALETTE if self.is_indexed() => {
                self.has_new_palette = true;
                Rc::make_mut(&mut frame.palette).change(chunk)?;
            }
            OLD_PALETTE if takes_old_palette => {
                Rc::make_mut(&mut frame.palette).change_by_runs(chunk, ChannelBits::Eight)?;
            }
            OLD_SIX_BIT_PALETTE if takes_old_palette => {
                Rc::make_mut(&mut frame.palette).change_by_runs(chunk, ChannelBits::Six)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn read_cel(&self, mut chunk: Reader<'a>, frame: &mut Frame<'a>) -> Decoded<()> {
        let index = usize::from(chunk.word()?);
        let Some(layer) = self.layers.all.get(index) else {
            return Err(Refusal::Damaged(format!("frame {} has a cel for no layer", self.frames.len() + 1)));
        };
        if layer.is_shown {
            let in_frame = |earlier: usize| Some(self.frames.get(earlier)?.cels.get(&index)?.cells);
            frame.cels.insert(index, Cel::read(chunk, layer, in_frame)?);
        }
        Ok(())
    }
}
