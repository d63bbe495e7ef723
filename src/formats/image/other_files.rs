//! Decodes JPEG, BMP and GIF files, animated ones too.

use super::animation::{Animation, MILLISECOND};
use super::decoded::{Decoded, Image, Refusal, check_size};
use super::picture::Picture;
use crate::values::Color;
use image::codecs::bmp::BmpDecoder;
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, ImageDecoder, ImageError, RgbaImage};
use jpeg_decoder::PixelFormat;
use std::io::Cursor;

/// A frame of a GIF that has no delay is shown for this many milliseconds, as in a browser.
const USUAL_DELAY: u32 = 100;

impl From<ImageError> for Refusal {
    fn from(error: ImageError) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl From<jpeg_decoder::Error> for Refusal {
    fn from(error: jpeg_decoder::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

fn picture_of(image: &RgbaImage) -> Picture {
    Picture::from_fn(image.width() as usize, image.height() as usize, |x, y| image.get_pixel(x as u32, y as u32).0)
}

/// `samples` has `step` bytes for each pixel.
fn still(width: usize, height: usize, samples: &[u8], step: usize, color: fn(&[u8]) -> Color) -> Decoded<Image> {
    if samples.len() != width * height * step {
        return Err(Refusal::Damaged("some of its pixels are missing".to_owned()));
    }
    Ok(Image::still(vec![Picture::from_fn(width, height, |x, y| color(&samples[(y * width + x) * step..][..step]))]))
}

fn from_rgb(pixel: &[u8]) -> Color {
    [pixel[0], pixel[1], pixel[2], pixel.get(3).copied().unwrap_or(255)]
}

fn from_gray(level: u8) -> Color {
    [level, level, level, 255]
}

fn from_cmyk(pixel: &[u8]) -> Color {
    let light = |ink: u8| ((255 - u16::from(ink)) * (255 - u16::from(pixel[3])) / 255) as u8;
    [light(pixel[0]), light(pixel[1]), light(pixel[2]), 255]
}

pub fn decode_jpeg(bytes: &[u8]) -> Decoded<Image> {
    let mut decoder = jpeg_decoder::Decoder::new(bytes);
    decoder.read_info()?;
    let info = decoder.info().expect("the header has been read");
    let (width, height) = (usize::from(info.width), usize::from(info.height));
    check_size(width, height, 1)?;
    let color: fn(&[u8]) -> Color = match info.pixel_format {
        PixelFormat::L8 => |pixel| from_gray(pixel[0]),
        PixelFormat::L16 => |pixel| from_gray((u16::from_ne_bytes([pixel[0], pixel[1]]) >> 8) as u8),
        PixelFormat::RGB24 => from_rgb,
        PixelFormat::CMYK32 => from_cmyk,
    };
    still(width, height, &decoder.decode()?, info.pixel_format.pixel_bytes(), color)
}

pub fn decode_bmp(bytes: &[u8]) -> Decoded<Image> {
    let decoder = BmpDecoder::new(Cursor::new(bytes))?;
    let (width, height) = decoder.dimensions();
    check_size(width as usize, height as usize, 1)?;
    let step = decoder.color_type().bytes_per_pixel().into();
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut samples)?;
    still(width as usize, height as usize, &samples, step, from_rgb)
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
    Ok(Image { frames, tags: Vec::new(), autoplay, slices: Vec::new() })
}
