//! Decodes PNG and Aseprite files.

use super::Color;
use super::sprite::Animation;
use crate::limits;
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::loader::{AsepriteFile, LayerSelection};

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Color>,
}

impl Picture {
    pub fn filled(width: usize, height: usize, color: Color) -> Self {
        Self { width, height, pixels: vec![color; width * height] }
    }

    pub fn from_fn(width: usize, height: usize, color: impl Fn(usize, usize) -> Color) -> Self {
        Self { width, height, pixels: (0..width * height).map(|i| color(i % width, i / width)).collect() }
    }

    pub fn at(&self, x: usize, y: usize) -> Color {
        self.pixels[y * self.width + x]
    }

    /// The pixels that are at least half opaque.
    pub fn mask(&self) -> crate::collision::Mask {
        crate::collision::Mask::new(self.width, self.height, |x, y| self.at(x, y)[3] >= 128)
    }
}

pub type Tags = Vec<(String, Animation)>;

/// The frames of an image file, left to right and then down if `frame` cuts it up, and its own animations.
pub fn load_frames(name: &str, bytes: &[u8], frame: Option<[usize; 2]>) -> Result<(Vec<Picture>, Tags), String> {
    let (sheets, tags) = match name.trim().rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
        "png" => (vec![png(bytes).map_err(|cause| format!("`{name}` is not a whole PNG image: {cause}"))?], Vec::new()),
        "ase" | "aseprite" => {
            aseprite(bytes).map_err(|cause| format!("`{name}` is not a whole Aseprite file: {cause}"))?
        }
        _ => return Err(format!("`{name}` is not a .png or .aseprite file")),
    };
    let Some([width, height]) = frame else { return Ok((sheets, tags)) };
    let mut frames = Vec::new();
    for sheet in &sheets {
        let across = sheet.width / width;
        let down = sheet.height / height;
        if (across * width, down * height) != (sheet.width, sheet.height) {
            let size = format!("{} x {}", sheet.width, sheet.height);
            return Err(format!("`{name}` is {size}, which is no whole number of {width} x {height} frames"));
        }
        if across * down * sheets.len() > usize::from(u16::MAX) {
            return Err(format!("`{name}` has more than {} frames", u16::MAX));
        }
        let cut = |i| Picture::from_fn(width, height, |x, y| sheet.at(i % across * width + x, i / across * height + y));
        frames.extend((0..across * down).map(cut));
    }
    Ok((frames, tags))
}

type Decoded<T> = Result<T, Box<dyn std::error::Error>>;

fn check_size(width: usize, height: usize) -> Decoded<()> {
    if width.max(height) > limits::IMAGE_SIDE || width.min(height) == 0 {
        return Err(format!("it is {width} x {height}, and the limit is {} a side", limits::IMAGE_SIDE).into());
    }
    Ok(())
}

fn png(bytes: &[u8]) -> Decoded<Picture> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::normalize_to_color8());
    let header = decoder.read_header_info()?;
    check_size(header.width as usize, header.height as usize)?;
    let mut reader = decoder.read_info()?;
    let mut buffer = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let info = reader.next_frame(&mut buffer)?;
    let pixels = buffer[..info.buffer_size()].chunks(info.color_type.samples()).map(|samples| match *samples {
        [grey, alpha] => [grey, grey, grey, alpha],
        [red, green, blue, alpha] => [red, green, blue, alpha],
        _ => unreachable!("the decoder was asked to add alpha"),
    });
    Ok(Picture { width: info.width as usize, height: info.height as usize, pixels: pixels.collect() })
}

fn aseprite(bytes: &[u8]) -> Decoded<(Vec<Picture>, Tags)> {
    // The loader unwraps on some damaged files.
    std::panic::catch_unwind(|| read_aseprite(bytes)).unwrap_or_else(|_| Err("it is damaged".into()))
}

fn read_aseprite(bytes: &[u8]) -> Decoded<(Vec<Picture>, Tags)> {
    let file = AsepriteFile::load(bytes)?;
    let width = usize::from(file.size().0);
    let height = usize::from(file.size().1);
    check_size(width, height)?;
    let cels = || file.frames().iter().flat_map(|frame| &frame.cels);
    let area = |(width, height): (u16, u16)| usize::from(width) * usize::from(height);
    let total = cels().map(|cel| area(cel.size)).sum::<usize>().max(width * height * file.frames().len());
    if file.frames().is_empty() || total > limits::SPRITE_PIXELS {
        return Err(format!("it has no frames, or more than {} pixels", limits::SPRITE_PIXELS).into());
    }
    cels().try_for_each(|cel| file.load_image(cel.image_index, &mut vec![0; area(cel.size) * 4]))?;
    let mut frames = Vec::new();
    for index in 0..file.frames().len() {
        let mut frame = Picture::filled(width, height, [0; 4]);
        file.render_frame(index, frame.pixels.as_flattened_mut(), &LayerSelection::Visible)?;
        frames.push(frame);
    }
    let mut tags = Vec::new();
    for tag in file.tags() {
        let mut order: Vec<usize> = tag.range.clone().map(usize::from).filter(|&index| index < frames.len()).collect();
        if order.is_empty() {
            return Err(format!("its tag `{}` has no frames", tag.name).into());
        }
        if matches!(tag.direction, AnimationDirection::Reverse | AnimationDirection::PingPongReverse) {
            order.reverse();
        }
        if matches!(tag.direction, AnimationDirection::PingPong | AnimationDirection::PingPongReverse) {
            order.extend(order.clone().into_iter().skip(1).rev().skip(1));
        }
        let ticks = |index: usize| ((u32::from(file.frames()[index].duration) * 60 + 500) / 1000).max(1);
        tags.push((
            tag.name.clone(),
            Animation::new(order.iter().map(|&index| (index, ticks(index))), tag.repeat != Some(1)),
        ));
    }
    Ok((frames, tags))
}
