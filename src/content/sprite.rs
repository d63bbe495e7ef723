//! Sprites: frames from an image or from text, and animations over them.

use super::problems::{Fields, Problems};
use crate::collision::{Aabb, Vec2};
use crate::formats::image::{Animation, Grid, Image, Picture, Slice, TICK, load_image};
use crate::limits;
use crate::values::{ANY, Checked, Color, Data, Key, parse_color};
use std::collections::BTreeMap;
use std::sync::Arc;

pub const FIELDS: [&str; 10] =
    ["image", "frame", "margin", "spacing", "pixels", "palette", "scale", "origin", "flip_about", "animations"];

pub struct Sprite {
    pub frames: Arc<[Picture]>,
    pub scale: f64,
    pub(super) slices: Arc<[Slice]>,
    /// What a frame covers, relative to the entity's position.
    pub area: Aabb,
    /// The point that `flip_x` and `flip_y` mirror about, relative to the entity's position.
    pub mirror: Vec2,
    /// By pose.
    animations: Vec<(usize, Animation)>,
    /// What the image file plays in a pose without an animation.
    autoplay: Option<Animation>,
}

impl Sprite {
    fn declared_animation(&self, pose: usize) -> Option<&Animation> {
        let of = |pose| self.animations.iter().find(|(known, _)| *known == pose);
        of(pose).or_else(|| of(DEFAULT_POSE)).map(|(_, animation)| animation)
    }

    fn animation(&self, pose: usize) -> Option<&Animation> {
        self.declared_animation(pose).or(self.autoplay.as_ref())
    }

    /// Whether a pose is animated only because the image file plays by itself.
    pub(super) fn autoplays(&self, pose: usize) -> bool {
        self.autoplay.is_some() && self.declared_animation(pose).is_none()
    }

    pub fn has_pose(&self, pose: usize) -> bool {
        self.animations.iter().any(|(known, _)| *known == pose)
    }

    /// The frame that shows after some ticks in a pose.
    #[inline]
    pub fn frame(&self, pose: usize, ticks: u32) -> usize {
        self.animation(pose).map_or(0, |animation| animation.frame(ticks))
    }

    /// With no animation, there is nothing left to play.
    pub fn is_done(&self, pose: usize, ticks: u32) -> bool {
        self.animation(pose).is_none_or(|animation| animation.is_done(ticks))
    }

    /// Every frame that a pose shows, in order of first appearance.
    pub fn frames_of(&self, pose: usize) -> Vec<usize> {
        let mut seen = std::collections::BTreeSet::new();
        let shown = |animation: &Animation| animation.frames().filter(|&frame| seen.insert(frame)).collect();
        self.animation(pose).map_or(vec![0], shown)
    }

    /// Stands in for a sprite that failed to load, so that the rest can still be checked.
    pub(super) fn blank() -> Self {
        Self {
            frames: Arc::new([Picture::filled(1, 1, [0; 4])]),
            slices: Arc::new([]),
            scale: 1.0,
            area: Aabb::default(),
            mirror: Vec2::ZERO,
            animations: Vec::new(),
            autoplay: None,
        }
    }
}

/// The index of a name, which is added if it is new.
pub fn intern(names: &mut Vec<String>, name: &str) -> usize {
    names.iter().position(|known| known == name).unwrap_or_else(|| {
        names.push(name.to_owned());
        names.len() - 1
    })
}

pub fn read(data: &Data, poses: &mut Vec<String>, problems: &Problems) -> Sprite {
    let fields = problems.fields(data, &FIELDS);
    for name in ["margin", "spacing"] {
        if let (Some(data), None) = (fields.get(name), fields.get("frame")) {
            problems.add(data.error(format!("`{name}` is for a sheet, so it needs `frame = {{ width, height }}`")));
        }
    }
    let loaded = problems.ok(match (fields.get("image"), fields.get("pixels")) {
        (Some(image), None) => from_image(image, &fields, problems),
        (None, Some(pixels)) => from_text(pixels, &fields).map(|frames| SharedImage::of(Image::still(frames))),
        _ => {
            let help = "a sprite that has a name of its own is changed with patch \"sprite:name\" { ... }";
            let help = fields.get("image").is_none().then(|| help.to_owned());
            Err(data.problem(crate::fault::Fault::new("a sprite needs either `image` or `pixels`").with_help(help)))
        }
    });
    let frame_count = loaded.as_ref().map_or(ANY, |image| image.frames.len());
    let blank =
        || SharedImage { frames: Sprite::blank().frames, tags: Vec::new(), autoplay: None, slices: Arc::new([]) };
    let SharedImage { frames, tags, mut autoplay, slices } = loaded.unwrap_or_else(blank);
    let mut animations: BTreeMap<String, Animation> = tags.into_iter().collect();
    for (name, animation) in fields.read("animations", Data::entries).unwrap_or_default() {
        if !animation.is_false() {
            animations.insert(name.to_owned(), read_animation(animation, frame_count, problems));
            // The script shares out the frames itself, so their order in the file need not be an animation.
            autoplay = None;
        }
    }
    let scale = fields.read("scale", |data| data.within(0.01, 1024.0)).unwrap_or(1.0);
    let size = Vec2::new(frames[0].width as f64, frames[0].height as f64) * scale;
    let origin = fields.read("origin", |data| match data.text() {
        Ok(_) => data.one_of("origin", &["center"]).map(|_| size * 0.5),
        Err(_) => data.pair(Data::number).map(|[x, y]| Vec2::new(x, y)),
    });
    let area = Aabb { min: Vec2::ZERO, max: size }.moved(-origin.unwrap_or_default());
    let mirror = match fields.read("flip_about", read_flip_about) {
        Some(FlipAbout::Origin) => Vec2::ZERO,
        Some(FlipAbout::Center) | None => area.center(),
    };
    let animations = animations.into_iter().map(|(name, animation)| (intern(poses, &name), animation)).collect();
    Sprite { frames, slices, scale, area, mirror, animations, autoplay }
}

#[derive(Clone, Copy)]
enum FlipAbout {
    Center,
    Origin,
}

fn read_flip_about(data: &Data) -> Checked<FlipAbout> {
    let index = data.one_of("line to flip about", &["center", "origin"])?;
    Ok([FlipAbout::Center, FlipAbout::Origin][index])
}

/// An [`Image`] whose frames every version of the game can have.
#[derive(Clone)]
struct SharedImage {
    frames: Arc<[Picture]>,
    tags: Vec<(String, Animation)>,
    slices: Arc<[Slice]>,
    autoplay: Option<Animation>,
}

impl SharedImage {
    fn of(Image { frames, tags, autoplay, slices }: Image) -> Self {
        Self { frames: frames.into(), tags, slices: slices.into(), autoplay }
    }
}

fn from_image(image: &Data, fields: &Fields, problems: &Problems) -> Checked<SharedImage> {
    let grid = fields.get("frame").map(|frame| read_grid(frame, fields)).transpose()?;
    let name = image.text()?;
    let sources = problems.sources;
    let asset = sources.asset_with_memo(sources.pack_at(image.place.pos), name);
    let (bytes, memo) = asset.map_err(|fault| image.problem(fault))?;
    memo.get_or_make(grid, || load_image(name, &bytes, grid).map(SharedImage::of)).map_err(|fault| image.problem(fault))
}

fn read_grid(frame: &Data, fields: &Fields) -> Checked<Grid> {
    Ok(Grid {
        frame: read_lengths(frame, 1)?,
        margin: read_gap(fields.get("margin"))?,
        spacing: read_gap(fields.get("spacing"))?,
    })
}

/// One number for both directions, or one for each.
fn read_gap(data: Option<&Data>) -> Checked<[usize; 2]> {
    match data {
        None => Ok([0, 0]),
        Some(pair) if pair.as_table().is_some() => read_lengths(pair, 0),
        Some(number) => Ok([number.whole(0, limits::IMAGE_SIDE)?; 2]),
    }
}

/// Whole pixels, across and down.
fn read_lengths(data: &Data, least: usize) -> Checked<[usize; 2]> {
    let lengths = data.pair(|length| length.whole(least, limits::IMAGE_SIDE).map(|length| length as f64))?;
    Ok(lengths.map(|length| length as usize))
}

fn from_text(pixels: &Data, fields: &Fields) -> Checked<Vec<Picture>> {
    let palette = read_palette(fields.get("palette"))?;
    let mut frames: Vec<Picture> = Vec::new();
    let mut pixels_left = limits::SPRITE_PIXELS;
    for (number, text) in (1..).zip(pixels.items()?) {
        let picture = read_text_frame(text, number, &palette, pixels_left)?;
        let Picture { width, height, .. } = picture;
        if frames.first().is_some_and(|first| first.width != width || first.height != height) {
            return Err(text.error(format!("frame {number} is {width} x {height}, unlike the first frame")));
        }
        pixels_left -= width * height;
        frames.push(picture);
    }
    if frames.is_empty() { Err(pixels.expected("a picture, or a list of them")) } else { Ok(frames) }
}

type Palette = BTreeMap<char, Color>;

fn read_palette(declared: Option<&Data>) -> Checked<Palette> {
    let mut palette = Palette::from([('.', [0; 4])]);
    let Some(declared) = declared else {
        palette.insert('#', [255; 4]);
        return Ok(palette);
    };
    let table = declared.table()?;
    let listed = table.list.iter().enumerate().map(|(index, color)| ((index + 1).to_string(), color));
    let keyed = table.keys.iter().map(|(key, color)| match key {
        Key::Int(digit) => (digit.to_string(), color),
        Key::Text(text) => (text.clone(), color),
    });
    for (key, color) in listed.chain(keyed) {
        let symbol = key.parse().map_err(|_| color.error(format!("a palette key is one character, not `{key}`")))?;
        palette.insert(symbol, color.read(parse_color)?);
    }
    Ok(palette)
}

/// Reads the frame with this number, counted from 1.
fn read_text_frame(text: &Data, number: usize, palette: &Palette, pixels_left: usize) -> Checked<Picture> {
    let rows: Vec<&str> = text.text()?.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
    let width = rows.first().map_or(0, |row| row.chars().count());
    let height = rows.len();
    if width == 0 || width.max(height) > limits::IMAGE_SIDE || width * height > pixels_left {
        return Err(text.error(format!("`pixels` must be 1 to {} characters a side", limits::IMAGE_SIDE)));
    }
    let mut picture = Picture { width, height, pixels: Vec::new() };
    for (line, row) in (1..).zip(rows) {
        let wrong = |what: String| text.error(format!("row {line} of frame {number} {what}"));
        for symbol in row.chars() {
            let unknown = || wrong(format!("has {symbol:?}, which is not in the palette; `.` is clear"));
            picture.pixels.push(*palette.get(&symbol).ok_or_else(unknown)?);
        }
        let length = row.chars().count();
        if length != width {
            return Err(wrong(format!("is {length} wide, but the first row is {width}")));
        }
    }
    Ok(picture)
}

fn read_animation(data: &Data, frame_count: usize, problems: &Problems) -> Animation {
    let fields = problems.fields(data, &["frames", "ticks", "loop"]);
    let numbers = |data: &Data, most| data.items()?.iter().map(|item| item.whole(1, most)).collect::<Checked<Vec<_>>>();
    let mut frames = fields.read("frames", |data| numbers(data, frame_count)).unwrap_or(vec![1]);
    if fields.get("frames").is_none() || frames.is_empty() {
        problems.add(data.error("an animation needs `frames`, such as { 1, 2 }"));
        frames = vec![1];
    }
    let ticks = fields.read("ticks", |data| match numbers(data, ANY)? {
        ticks if ticks.len() == 1 || ticks.len() == frames.len() => Ok(ticks),
        _ => Err(data.expected("one number, or one for each frame")),
    });
    let ticks = ticks.unwrap_or(vec![10]);
    let steps = frames.iter().zip(ticks.iter().cycle()).map(|(frame, &ticks)| (frame - 1, ticks as u64 * TICK));
    let animation = Animation::looping(steps);
    if fields.flag("loop").unwrap_or(true) { animation } else { animation.stopping_after(frames.len() as u64) }
}

/// The pose `"default"`, which every type has.
pub const DEFAULT_POSE: usize = 0;
