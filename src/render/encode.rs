//! Pictures as PNG and GIF files.

use crate::formats::image::Picture;
use std::io;

impl Picture {
    pub fn enlarged(&self, scale: usize) -> Self {
        let width = self.width * scale;
        let mut pixels = Vec::with_capacity(width * self.height * scale);
        for row in self.pixels.chunks(self.width) {
            let start = pixels.len();
            for &pixel in row {
                pixels.extend(std::iter::repeat_n(pixel, scale));
            }
            for _ in 1..scale {
                pixels.extend_from_within(start..start + width);
            }
        }
        Self { width, height: self.height * scale, pixels }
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
    /// The last picture and its compressed frame, which serves again while nothing moves.
    last: Option<(Picture, gif::Frame<'static>)>,
}

impl Gif {
    /// A GIF counts time in hundredths of a second, and three ticks are exactly five.
    pub const TICKS_PER_FRAME: u32 = 3;

    pub fn add(&mut self, picture: Picture) -> io::Result<()> {
        let width = picture.width as u16;
        let height = picture.height as u16;
        let encoder = match &mut self.encoder {
            Some(encoder) => encoder,
            None => {
                let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).map_err(io::Error::other)?;
                encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
                self.encoder.insert(encoder)
            }
        };
        let frame = match self.last.take() {
            Some((last, frame)) if last == picture => frame,
            _ => {
                let mut bytes = picture.pixels.as_flattened().to_vec();
                let mut frame = gif::Frame::from_rgba_speed(width, height, &mut bytes, 20);
                frame.delay = 5;
                frame.make_lzw_pre_encoded();
                frame
            }
        };
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)?;
        self.last = Some((picture, frame));
        Ok(())
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        self.encoder.ok_or_else(|| io::Error::other("the clip has no frames"))?.into_inner().map_err(io::Error::other)
    }
}
