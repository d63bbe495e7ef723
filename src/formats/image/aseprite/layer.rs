//! The layers, and how they lie in groups.

use super::reader::Reader;
use crate::formats::image::decoded::{Decoded, Refusal};
use crate::limits;

// Flags of the file's header.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_BLENDED_APART: u32 = 2;

// Flags of a layer.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum LayerKind {
    Image,
    Group,
    Tilemap { tileset: u32 },
    Unknown(u16),
}

pub struct Layer {
    pub name: String,
    pub kind: LayerKind,
    /// False for a hidden layer, a reference layer, and all that is inside a hidden group.
    pub is_shown: bool,
    pub is_background: bool,
    /// By its number in the file.
    pub blend_mode: u16,
    pub opacity: u8,
    /// The layers that a group blends into a picture of its own, from the bottom up.
    pub members: Vec<usize>,
}

impl Layer {
    /// `problem` goes on from "its layer `name`".
    pub fn unsupported(&self, problem: &str) -> Refusal {
        Refusal::Unsupported(format!("its layer `{}` {problem}", self.name))
    }
}

#[derive(Default)]
pub struct Layers {
    /// In the order of the file, by which cels refer to them.
    pub all: Vec<Layer>,
    /// The layers that are blended straight into a frame, from the bottom up. Unless the file asks for groups to be
    /// blended apart, these are all layers, and a group does nothing but hide.
    pub outermost: Vec<usize>,
    /// The groups that the next layer may be in, from the outside in.
    open_groups: Vec<usize>,
}

impl Layers {
    pub fn add(&mut self, mut chunk: Reader, file_flags: u32) -> Decoded<()> {
        let flags = chunk.word()?;
        let kind = chunk.word()?;
        let depth = usize::from(chunk.word()?);
        chunk.skip(4)?;
        let blend_mode = chunk.word()?;
        let opacity = chunk.byte()?;
        chunk.skip(3)?;
        let name = chunk.string()?;
        let kind = match kind {
            0 => LayerKind::Image,
            1 => LayerKind::Group,
            2 => LayerKind::Tilemap { tileset: chunk.dword()? },
            other => LayerKind::Unknown(other),
        };

        self.open_groups.truncate(depth);
        if self.open_groups.len() > limits::NESTING {
            return Err(Refusal::TooLarge(format!("its groups are more than {} deep", limits::NESTING)));
        }
        let group = self.open_groups.last().copied();
        let is_group_shown = group.is_none_or(|group| self.all[group].is_shown);
        let is_background = flags & BACKGROUND != 0;
        let has_opacity = file_flags & LAYERS_HAVE_OPACITY != 0 && !is_background;
        let layer = Layer {
            name,
            kind,
            is_shown: is_group_shown && flags & VISIBLE != 0 && flags & REFERENCE == 0,
            is_background,
            blend_mode: if is_background { 0 } else { blend_mode },
            opacity: if has_opacity { opacity } else { 255 },
            members: Vec::new(),
        };
        if let LayerKind::Unknown(number) = kind
            && layer.is_shown
        {
            return Err(layer.unsupported(&format!("is of an unknown type, number {number}")));
        }

        let index = self.all.len();
        self.all.push(layer);
        match group {
            Some(group) if file_flags & GROUPS_ARE_BLENDED_APART != 0 => self.all[group].members.push(index),
            _ => self.outermost.push(index),
        }
        if kind == LayerKind::Group {
            self.open_groups.push(index);
        }
        Ok(())
    }

    pub fn show_a_background(&self) -> bool {
        self.all.iter().any(|layer| layer.is_background && layer.is_shown)
    }
}
