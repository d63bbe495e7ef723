//! The panels of design mode, as the window is handed them.

use crate::collision::Aabb;

/// The graphics card reads these as they are.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Vertex {
    /// In the window's pixels.
    pub position: [f32; 2],
    /// From 0 to 1.
    pub texel: [f32; 2],
    /// Multiplied by its alpha, as the textures' pixels are.
    pub color: [u8; 4],
}

pub struct Mesh {
    pub clip: Aabb,
    pub texture: u64,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
}

/// New pixels for a texture.
pub struct TexturePatch {
    pub texture: u64,
    /// `None` if they are the whole of it.
    pub corner: Option<[usize; 2]>,
    pub size: [usize; 2],
    pub pixels: Vec<u8>,
    pub is_smooth: bool,
}

/// The textures last from frame to frame, so the window must be shown every one of these.
#[derive(Default)]
pub struct Triangles {
    pub patches: Vec<TexturePatch>,
    pub meshes: Vec<Mesh>,
    pub freed: Vec<u64>,
}

/// What the pointer looks like.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Cursor {
    #[default]
    Arrow,
    Text,
    Hand,
    Move,
    Crosshair,
    Sideways,
    UpAndDown,
}
