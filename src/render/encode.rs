//! Pictures as PNG and GIF files.

use crate::content::Picture;
use std::io;

impl Picture {
    pub fn enlarged(&self, scale: usize) -> Self {
        Self::from_fn(self.width * scale, self.height * scale, |x, y| self.at(x / scale, y / scale))
    }
}

pub fn png(picture: &Picture) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width as u32, picture.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(picture.pixels.as_flattened())?;
    Ok(bytes)
}

#[derive(Default)]
pub struct Gif {
    encoder: Option<gif::Encoder<Vec<u8>>>,
}

impl Gif {
    /// A GIF counts time in hundredths of a second, and three ticks are exactly five.
    pub const TICKS_PER_FRAME: u32 = 3;

    pub fn add(&mut self, mut picture: Picture) -> io::Result<()> {
        let (width, height) = (picture.width as u16, picture.height as u16);
        let encoder = match &mut self.encoder {
            Some(encoder) => encoder,
            None => {
                let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).map_err(io::Error::other)?;
                encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
                self.encoder.insert(encoder)
            }
        };
        let frame = gif::Frame::from_rgba_speed(width, height, picture.pixels.as_flattened_mut(), 20);
        encoder.write_frame(&gif::Frame { delay: 5, ..frame }).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        self.encoder.ok_or_else(|| io::Error::other("the clip has no frames"))?.into_inner().map_err(io::Error::other)
    }
}
