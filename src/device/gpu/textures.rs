//! Puts the atlas on the graphics card, also on one whose textures are too small for it.

use crate::fault::Fault;
use crate::formats::image::Picture;
use crate::render::Atlas;
use crate::system::Log;
use macroquad::miniquad::{FilterMode, RenderingBackend, TextureId, TextureParams};
use std::sync::Arc;

/// Every card takes textures of this side, so there is no need to try.
const SAFE_SIDE: usize = 2048;

/// A texture, and the size that regions of it are measured in. That is more than its own if it had to be shrunk.
#[derive(Clone, Copy)]
pub struct Texture {
    pub id: TextureId,
    pub size: [f32; 2],
}

pub struct UploadedAtlas {
    pub atlas: Arc<Atlas>,
    pub for_game: Texture,
    /// The fonts by themselves, if the atlas had to be shrunk, so that menus and errors can still be read.
    fonts: Option<Texture>,
}

impl UploadedAtlas {
    pub fn new(gl: &mut dyn RenderingBackend, atlas: &Arc<Atlas>) -> Self {
        let picture = atlas.picture();
        let divisor = divisor_for(gl, picture.width.max(picture.height));
        let mut fonts = None;
        if divisor > 1 {
            Log::terminal().write(too_large(picture, divisor));
            fonts = Some(upload(gl, Atlas::new(None).picture()));
        }
        let for_game = if divisor == 1 { upload(gl, picture) } else { upload_shrunk(gl, picture, divisor) };
        Self { atlas: atlas.clone(), for_game, fonts }
    }

    pub fn for_overlay(&self) -> Texture {
        self.fonts.unwrap_or(self.for_game)
    }

    pub fn delete(self, gl: &mut dyn RenderingBackend) {
        gl.delete_texture(self.for_game.id);
        if let Some(fonts) = self.fonts {
            gl.delete_texture(fonts.id);
        }
    }
}

pub fn crisp_texture(width: usize, height: usize) -> TextureParams {
    TextureParams {
        width: width as u32,
        height: height as u32,
        min_filter: FilterMode::Nearest,
        mag_filter: FilterMode::Nearest,
        ..TextureParams::default()
    }
}

/// The least power of two by which a side must be divided for the card to take it.
pub fn divisor_for(gl: &mut dyn RenderingBackend, side: usize) -> usize {
    let mut divisor = 1;
    while !takes_side(gl, side.div_ceil(divisor)) {
        divisor *= 2;
    }
    divisor
}

/// miniquad has no safe way to ask for `GL_MAX_TEXTURE_SIZE`. But a row of pixels that is longer cannot be read back.
fn takes_side(gl: &mut dyn RenderingBackend, side: usize) -> bool {
    if side <= SAFE_SIDE {
        return true;
    }
    let chosen_limit = std::env::var("MOONBOX_TEXTURE_SIDE").ok().and_then(|text| text.parse().ok());
    if chosen_limit.is_some_and(|limit: usize| side > limit) {
        return false;
    }
    let row = Picture::filled(side, 1, [255; 4]);
    let texture = upload(gl, &row).id;
    let mut read_back = Picture::filled(side, 1, [0; 4]);
    gl.texture_read_pixels(texture, read_back.pixels.as_flattened_mut());
    gl.delete_texture(texture);
    read_back == row
}

pub fn upload(gl: &mut dyn RenderingBackend, picture: &Picture) -> Texture {
    let params = crisp_texture(picture.width, picture.height);
    let id = gl.new_texture_from_data_and_format(picture.pixels.as_flattened(), params);
    Texture { id, size: [picture.width as f32, picture.height as f32] }
}

fn upload_shrunk(gl: &mut dyn RenderingBackend, picture: &Picture, divisor: usize) -> Texture {
    let width = picture.width.div_ceil(divisor);
    let height = picture.height.div_ceil(divisor);
    let shrunk = Picture::from_fn(width, height, |x, y| picture.at(x * divisor, y * divisor));
    Texture { id: upload(gl, &shrunk).id, size: [(width * divisor) as f32, (height * divisor) as f32] }
}

fn too_large(picture: &Picture, divisor: usize) -> Fault {
    let size = format!("{} x {}", picture.width, picture.height);
    let message = format!("the sprites need a texture of {size}, which this graphics card does not take");
    let help = format!("the window shows them at 1/{divisor} of their detail; use fewer or smaller images");
    Fault::new(message).with_help(help).warning()
}
