//! Decodes JPEG, BMP and GIF files, animated ones too.

use super::animation::{Animation, MILLISECOND};
use super::decoded::{Decoded, Image, Refusal, check_size};
use super::picture::Picture;
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage};
use std::io::Cursor;

/// A frame of a GIF that has no delay is shown for this many milliseconds, as in a browser.
const USUAL_DELAY: u32 = 100;

impl From<ImageError> for Refusal {
    fn from(error: ImageError) -> Self {
        Self::Damaged(error.to_string())
    }
}

fn picture_of(image: &RgbaImage) -> Picture {
    Picture::from_fn(image.width() as usize, image.height() as usize, |x, y| image.get_pixel(x as u32, y as u32).0)
}

pub fn decode_still(bytes: &[u8]) -> Decoded<Image> {
    let decoder = ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes)?).into_decoder()?;
    let (width, height) = decoder.dimensions();
    check_size(width as usize, height as usize, 1)?;
    Ok(Image::still(vec![picture_of(&DynamicImage::from_decoder(decoder)?.into_rgba8())]))
}

pub fn decode_gif(bytes: &[u8]) -> Decoded<Image> {
    let mut decoder = GifDecoder::new(Cursor::new(bytes))?;
    let (width, height) = decoder.dimensions();
    check_size(width as usize, height as usize, 1)?;
    // A frame may claim to be larger than the picture.
    decoder.set_limits(image::Limits::default())?;
    let mut frames = Vec::new();
    let mut lengths = Vec::new();
    for frame in decoder.into_frames() {
        check_size(width as usize, height as usize, frames.len() + 1)?;
        let frame = frame?;
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        let delay = Some(numerator / denominator).filter(|&delay| delay > 0).unwrap_or(USUAL_DELAY);
        lengths.push(u64::from(delay) * MILLISECOND);
        frames.push(picture_of(frame.buffer()));
    }
    check_size(width as usize, height as usize, frames.len())?;
    let autoplay = (frames.len() > 1).then(|| Animation::looping(lengths.into_iter().enumerate()));
    Ok(Image { frames, tags: Vec::new(), autoplay })
}
