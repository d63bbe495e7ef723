//! Decodes PNG files, animated ones too.

use super::animation::{Animation, MILLISECOND, TICK};
use super::decoded::{Decoded, Image, Refusal, check_size};
use super::picture::{CLEAR, Picture};
use crate::values::Color;
use png::{AnimationControl, BitDepth, BlendOp, ColorType, DisposeOp, FrameControl, Info, Transformations};
use std::io::Cursor;

type Reader<'a> = png::Reader<Cursor<&'a [u8]>>;

impl From<png::DecodingError> for Refusal {
    fn from(error: png::DecodingError) -> Self {
        Self::Damaged(error.to_string())
    }
}

pub fn decode(bytes: &[u8]) -> Decoded<Image> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    let header = decoder.read_header_info()?;
    check_size(header.width as usize, header.height as usize, 1)?;
    // Palettes are looked up here, since the library drops all transparency if `tRNS` is longer than the palette.
    if header.color_type != ColorType::Indexed {
        decoder.set_transformations(Transformations::ALPHA | Transformations::normalize_to_color8());
    }
    let mut reader = decoder.read_info()?;
    match reader.info().animation_control {
        Some(control) if control.num_frames > 1 => read_animation(&mut reader, control),
        _ => Ok(Image::still(vec![read_picture(&mut reader)?])),
    }
}

fn read_picture(reader: &mut Reader) -> Decoded<Picture> {
    let mut buffer = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let layout = reader.next_frame(&mut buffer)?;
    let width = layout.width as usize;
    let height = layout.height as usize;
    // The library gives an interlaced patch of an animation the rows of the whole picture.
    let row_bytes =
        if reader.info().interlaced { buffer.len() / reader.info().height as usize } else { layout.line_size };
    let row = |y: usize| &buffer[y * row_bytes..];
    Ok(match layout.color_type {
        ColorType::Indexed => {
            let palette = read_palette(reader.info())?;
            Picture::from_fn(width, height, |x, y| palette[index_in(row(y), x, layout.bit_depth)])
        }
        ColorType::GrayscaleAlpha => Picture::from_fn(width, height, |x, y| {
            let [grey, alpha] = row(y).as_chunks().0[x];
            [grey, grey, grey, alpha]
        }),
        ColorType::Rgba => Picture::from_fn(width, height, |x, y| row(y).as_chunks().0[x]),
        ColorType::Grayscale | ColorType::Rgb => unreachable!("the decoder was asked to add alpha"),
    })
}

/// An index that the file has no colour for is black.
fn read_palette(info: &Info) -> Decoded<[Color; 256]> {
    let colors = info.palette.as_deref().ok_or_else(|| Refusal::Damaged("its palette is missing".to_owned()))?;
    let alphas = info.trns.as_deref().unwrap_or_default();
    let mut palette = [[0, 0, 0, 255]; 256];
    for (index, (entry, color)) in palette.iter_mut().zip(colors.chunks_exact(3)).enumerate() {
        let alpha = alphas.get(index).copied().unwrap_or(255);
        *entry = [color[0], color[1], color[2], alpha];
    }
    Ok(palette)
}

/// Indices of fewer than eight bits share a byte, with the leftmost in the highest bits.
fn index_in(row: &[u8], x: usize, depth: BitDepth) -> usize {
    let bits = depth as usize;
    let in_highest_bits = row[x * bits / 8] << (x * bits % 8);
    usize::from(in_highest_bits >> (8 - bits))
}

/// Each frame of the file is a patch on what the frames before it have left.
fn read_animation(reader: &mut Reader, control: AnimationControl) -> Decoded<Image> {
    let width = reader.info().width as usize;
    let height = reader.info().height as usize;
    check_size(width, height, control.num_frames as usize)?;
    if reader.info().frame_control.is_none() {
        // This picture is only for programs that cannot animate.
        read_picture(reader)?;
    }
    let mut frames = Vec::new();
    let mut lengths = Vec::new();
    let mut canvas = Picture::filled(width, height, CLEAR);
    for _ in 0..control.num_frames {
        let patch = read_picture(reader)?;
        let placing = reader.info().frame_control.unwrap_or_default();
        let mut frame = canvas.clone();
        lay_patch(&mut frame, &patch, &placing)?;
        match placing.dispose_op {
            DisposeOp::None => canvas = frame.clone(),
            DisposeOp::Previous => {}
            DisposeOp::Background => {
                let hole = Picture::filled(patch.width, patch.height, CLEAR);
                lay_patch(&mut canvas, &hole, &FrameControl { blend_op: BlendOp::Source, ..placing })?;
            }
        }
        frames.push(frame);
        lengths.push(length_of(&placing));
    }
    let mut animation = Animation::looping(lengths.into_iter().enumerate());
    if control.num_plays > 0 {
        animation = animation.stopping_after(u64::from(control.num_plays) * u64::from(control.num_frames));
    }
    Ok(Image { frames, tags: Vec::new(), autoplay: Some(animation), slices: Vec::new() })
}

fn lay_patch(canvas: &mut Picture, patch: &Picture, placing: &FrameControl) -> Decoded<()> {
    let left = placing.x_offset as usize;
    let top = placing.y_offset as usize;
    if patch.width > canvas.width.saturating_sub(left) || patch.height > canvas.height.saturating_sub(top) {
        return Err(Refusal::Damaged("a frame lies outside the picture".to_owned()));
    }
    for y in 0..patch.height {
        for x in 0..patch.width {
            let pixel = canvas.at_mut(left + x, top + y);
            *pixel = match placing.blend_op {
                BlendOp::Source => patch.at(x, y),
                BlendOp::Over => over(*pixel, patch.at(x, y)),
            };
        }
    }
    Ok(())
}

fn over(below: Color, above: Color) -> Color {
    let above_weight = u32::from(above[3]) * 255;
    let below_weight = u32::from(below[3]) * u32::from(255 - above[3]);
    let total = above_weight + below_weight;
    if total == 0 {
        return CLEAR;
    }
    let mix = |channel: usize| {
        let sum = u32::from(above[channel]) * above_weight + u32::from(below[channel]) * below_weight;
        ((sum + total / 2) / total) as u8
    };
    [mix(0), mix(1), mix(2), ((total + 127) / 255) as u8]
}

/// The delay is a fraction of a second. A denominator of 0 stands for 100, and no delay for as short as can be.
fn length_of(frame: &FrameControl) -> u64 {
    let denominator = if frame.delay_den == 0 { 100 } else { u64::from(frame.delay_den) };
    let length = u64::from(frame.delay_num) * 1000 * MILLISECOND / denominator;
    if length == 0 { TICK } else { length }
}
