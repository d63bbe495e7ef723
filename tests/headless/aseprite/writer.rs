//! Writes Aseprite files, as their specification lays them out.

use std::io::Write;

pub type Chunk = Vec<u8>;

// Flags of the header.
pub const LAYER_OPACITY: u32 = 1;
pub const GROUPS_APART: u32 = 2;

// Flags of a layer.
pub const VISIBLE: u16 = 1;
pub const BACKGROUND: u16 = 8;
pub const REFERENCE: u16 = 64;

// Flags of a tileset.
pub const EXTERNAL: u32 = 1;
pub const EMBEDDED: u32 = 2;
pub const ZERO_IS_EMPTY: u32 = 4;

// Flags of a placed tile.
pub const FLIP_X: u32 = 1 << 31;
pub const FLIP_Y: u32 = 1 << 30;
pub const FLIP_DIAGONALLY: u32 = 1 << 29;

pub fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn dwords(dwords: &[u32]) -> Vec<u8> {
    dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), text.into()].concat()
}

pub fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn with_size(body: Vec<u8>) -> Vec<u8> {
    [dwords(&[body.len() as u32 + 4]), body].concat()
}

pub fn chunk(chunk_type: u16, parts: &[Vec<u8>]) -> Chunk {
    with_size([words(&[chunk_type]), parts.concat()].concat())
}

#[derive(Clone)]
pub struct File {
    pub size: [u16; 2],
    pub bits_per_pixel: u16,
    pub flags: u32,
    pub transparent_index: u8,
    /// For the frames whose own duration is 0.
    pub milliseconds: u16,
    /// Each with its milliseconds.
    pub frames: Vec<(u16, Vec<Chunk>)>,
}

impl File {
    pub fn rgba(width: u16, height: u16) -> Self {
        let size = [width, height];
        Self { size, bits_per_pixel: 32, flags: LAYER_OPACITY, transparent_index: 0, milliseconds: 100, frames: vec![] }
    }

    pub fn indexed(width: u16, height: u16) -> Self {
        Self { bits_per_pixel: 8, ..Self::rgba(width, height) }
    }

    pub fn flags(self, flags: u32) -> Self {
        Self { flags, ..self }
    }

    pub fn frame(mut self, chunks: &[Chunk]) -> Self {
        self.frames.push((100, chunks.to_vec()));
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let [width, height] = self.size;
        let mut body = words(&[0xA5E0, self.frames.len() as u16, width, height, self.bits_per_pixel]);
        body.extend(dwords(&[self.flags]));
        body.extend(words(&[self.milliseconds, 0, 0, 0, 0]));
        body.push(self.transparent_index);
        body.resize(124, 0);
        for (milliseconds, chunks) in &self.frames {
            let start = words(&[0xF1FA, chunks.len().min(0xFFFF) as u16, *milliseconds, 0]);
            body.extend(with_size([start, dwords(&[chunks.len() as u32]), chunks.concat()].concat()));
        }
        with_size(body)
    }
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub flags: u16,
    pub layer_type: u16,
    pub depth: u16,
    pub blend_mode: u16,
    pub opacity: u8,
}

pub const IMAGE: Layer = Layer { flags: VISIBLE, layer_type: 0, depth: 0, blend_mode: 0, opacity: 255 };
pub const GROUP: Layer = Layer { layer_type: 1, ..IMAGE };
/// It uses the tileset with the id 0.
pub const TILEMAP: Layer = Layer { layer_type: 2, ..IMAGE };

impl Layer {
    pub fn at_depth(self, depth: u16) -> Self {
        Self { depth, ..self }
    }

    /// Every layer is named `Paint`.
    pub fn chunk(self) -> Chunk {
        let start = words(&[self.flags, self.layer_type, self.depth, 0, 0, self.blend_mode]);
        let tileset = if self.layer_type == TILEMAP.layer_type { dwords(&[0]) } else { Vec::new() };
        chunk(0x2004, &[start, vec![self.opacity, 0, 0, 0], string("Paint"), tileset])
    }
}

#[derive(Clone, Copy)]
pub struct Cel {
    pub layer: u16,
    pub x: i16,
    pub y: i16,
    pub opacity: u8,
    pub z_index: i16,
}

pub fn cel(layer: u16) -> Cel {
    Cel { layer, x: 0, y: 0, opacity: 255, z_index: 0 }
}

impl Cel {
    pub fn at(self, x: i16, y: i16) -> Self {
        Self { x, y, ..self }
    }

    pub fn of_type(self, cel_type: u16, content: &[Vec<u8>]) -> Chunk {
        let place = words(&[self.layer, self.x as u16, self.y as u16]);
        let kind = words(&[cel_type, self.z_index as u16]);
        chunk(0x2005, &[place, vec![self.opacity], kind, vec![0; 5], content.concat()])
    }

    pub fn pixels(self, size: [u16; 2], bytes: &[u8]) -> Chunk {
        self.of_type(2, &[words(&size), compressed(bytes)])
    }

    pub fn row(self, colors: &[[u8; 4]]) -> Chunk {
        self.pixels([colors.len() as u16, 1], colors.as_flattened())
    }

    pub fn linked_to(self, frame: u16) -> Chunk {
        self.of_type(1, &[words(&[frame])])
    }

    pub fn tiles(self, size: [u16; 2], tiles: &[u32]) -> Chunk {
        let masks = [0x1FFF_FFFF, FLIP_X, FLIP_Y, FLIP_DIAGONALLY];
        self.tiles_in_format(size, 32, masks, &dwords(tiles))
    }

    pub fn tiles_in_format(self, size: [u16; 2], bits: u16, masks: [u32; 4], bytes: &[u8]) -> Chunk {
        self.of_type(3, &[words(&size), words(&[bits]), dwords(&masks), vec![0; 10], compressed(bytes)])
    }
}

/// It has the id 0 and the name `Walls`.
pub fn tileset(flags: u32, count: u32, tile_size: [u16; 2], pixels: &[u8]) -> Chunk {
    let mut parts = vec![dwords(&[0, flags, count]), words(&tile_size), words(&[1]), vec![0; 14], string("Walls")];
    if flags & EXTERNAL != 0 {
        parts.push(dwords(&[1, 0]));
    }
    if flags & EMBEDDED != 0 {
        let data = compressed(pixels);
        parts.extend([dwords(&[data.len() as u32]), data]);
    }
    chunk(0x2023, &parts)
}

/// Sets the entries from `first` on, in a palette of `size`. Every second one has a name.
pub fn palette(size: u32, first: u32, colors: &[[u8; 4]]) -> Chunk {
    let mut parts = vec![dwords(&[size, first, first + colors.len() as u32 - 1, 0, 0])];
    for (index, color) in colors.iter().enumerate() {
        let has_name = index % 2 == 0;
        parts.extend([words(&[has_name.into()]), color.to_vec()]);
        if has_name {
            parts.push(string("teal"));
        }
    }
    chunk(0x2019, &parts)
}

pub fn old_palette(chunk_type: u16, first: u8, colors: &[[u8; 3]]) -> Chunk {
    chunk(chunk_type, &[words(&[1]), vec![first, colors.len() as u8], colors.concat()])
}

#[derive(Clone, Copy)]
pub struct Tag {
    pub name: &'static str,
    /// The first and the last, counted from 0.
    pub frames: [u16; 2],
    pub direction: u8,
    pub repeat: u16,
}

pub fn tag(name: &'static str, first: u16, last: u16) -> Tag {
    Tag { name, frames: [first, last], direction: 0, repeat: 0 }
}

pub fn tags(tags: &[Tag]) -> Chunk {
    let mut parts = vec![words(&[tags.len() as u16]), vec![0; 8]];
    for tag in tags {
        parts.extend([words(&tag.frames), vec![tag.direction], words(&[tag.repeat]), vec![0; 10], string(tag.name)]);
    }
    chunk(0x2018, &parts)
}
