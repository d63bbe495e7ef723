//! Makes `moonbox.exe` look like a game: no console, and the game's icon.

use crate::formats::image::Picture;
use crate::render::png;
use editpe::Image;
use editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI;
use std::error::Error;

const ICON_SIDES: [usize; 4] = [16, 32, 48, 256];

/// An `.ico` file: a header of 6 bytes, an entry of 16 for each size, and then the images.
fn icon_file(picture: &Picture) -> std::io::Result<Vec<u8>> {
    const KIND_ICON: u16 = 1;
    const PLANES: u16 = 1;
    const BITS_PER_PIXEL: u16 = 32;
    let mut directory = [0, KIND_ICON, ICON_SIDES.len() as u16].map(u16::to_le_bytes).concat();
    let mut images = Vec::new();
    for side in ICON_SIDES {
        let image = png(&picture.as_icon(side))?;
        let start = 6 + 16 * ICON_SIDES.len() + images.len();
        // A side of 256 is written as 0.
        directory.extend([side as u8, side as u8, 0, 0]);
        directory.extend([PLANES, BITS_PER_PIXEL].map(u16::to_le_bytes).concat());
        directory.extend([image.len() as u32, start as u32].map(u32::to_le_bytes).concat());
        images.extend(image);
    }
    Ok([directory, images].concat())
}

pub fn dress(program: Vec<u8>, icon: Option<&Picture>) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut image = Image::parse(program)?;
    image.set_subsystem(IMAGE_SUBSYSTEM_WINDOWS_GUI);
    if let Some(icon) = icon {
        let mut resources = image.resource_directory().cloned().unwrap_or_default();
        resources.set_main_icon(icon_file(icon)?)?;
        image.set_resource_directory(resources)?;
    }
    Ok(image.data().to_vec())
}
