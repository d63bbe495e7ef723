//! What each frame is made of, from the bottom up. The work of painting is counted here, before any of it is done.

use super::cel::Cel;
use super::document::{Document, Frame};
use super::layer::{Layer, LayerKind};
use super::tiles::{TileFormat, Tileset};
use crate::formats::image::blend::{self, BlendMode};
use crate::formats::image::decoded::{Decoded, Refusal};
use crate::limits;
use std::collections::BTreeSet;

/// Work is counted in pixels. Looking for a layer's cel in a frame takes about as long as this many.
const WORK_FOR_A_LAYER: u64 = 16;
/// And getting ready to unpack a cel as long as this many.
const WORK_FOR_A_CEL: u64 = 256;
/// And a pixel in a blend mode other than the normal one as long as this many.
const WORK_FOR_A_MIXED_PIXEL: u64 = 4;

/// A rectangle of a frame, without its right and bottom edges.
#[derive(Clone, Copy)]
pub struct Area {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Area {
    pub fn width(self) -> usize {
        self.right - self.left
    }

    pub fn height(self) -> usize {
        self.bottom - self.top
    }

    fn pixel_count(self) -> u64 {
        self.width() as u64 * self.height() as u64
    }

    fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

/// One picture to lay over what is there.
pub struct Step<'d> {
    pub layer: &'d Layer,
    pub source: Source<'d>,
    /// The part of the frame that the picture covers.
    pub area: Area,
    pub mode: BlendMode,
    pub opacity: u8,
}

pub enum Source<'d> {
    Pixels(&'d Cel<'d>),
    Tiles(&'d Cel<'d>, TileFormat, &'d Tileset<'d>),
    Group(Vec<Step<'d>>),
}

/// The steps of every frame.
pub fn plan_frames<'d>(document: &'d Document<'d>) -> Decoded<Vec<Vec<Step<'d>>>> {
    let mut planner = Planner { document, work: 0, counted_tilesets: BTreeSet::new() };
    planner.count(document.frames.len() as u64 * document.layers.all.len() as u64 * WORK_FOR_A_LAYER)?;
    document.frames.iter().map(|frame| planner.stack(&document.layers.outermost, frame)).collect()
}

struct Planner<'d> {
    document: &'d Document<'d>,
    work: u64,
    /// A tileset is unpacked only once.
    counted_tilesets: BTreeSet<u32>,
}

impl<'d> Planner<'d> {
    /// The steps for layers that are blended into one picture.
    fn stack(&mut self, layers: &[usize], frame: &'d Frame<'d>) -> Decoded<Vec<Step<'d>>> {
        let mut steps = Vec::new();
        // A z-index counts every layer that it passes, also an empty or hidden one.
        for (position, &index) in (0i64..).zip(layers) {
            let layer = &self.document.layers.all[index];
            let cel = frame.cels.get(&index);
            let step = match cel {
                Some(cel) => self.cel_step(layer, cel)?,
                None => self.group_step(layer, frame)?,
            };
            if let Some(step) = step {
                // Nothing goes behind the background. Of two cels in one position, the higher z-index is in front.
                let z_index = cel.map_or(0, |cel| cel.z_index);
                let order = (!layer.is_background, position + z_index, z_index);
                steps.push((order, step));
            }
        }
        steps.sort_by_key(|&(order, _)| order);
        Ok(steps.into_iter().map(|(_, step)| step).collect())
    }

    /// `None` if the layer has no members that show in this frame.
    fn group_step(&mut self, layer: &'d Layer, frame: &'d Frame<'d>) -> Decoded<Option<Step<'d>>> {
        let steps = self.stack(&layer.members, frame)?;
        let Some(area) = steps.iter().map(|step| step.area).reduce(Area::union) else { return Ok(None) };
        let mode = mode_of(layer)?;
        self.count(blending_work(area, mode))?;
        Ok(Some(Step { layer, source: Source::Group(steps), area, mode, opacity: layer.opacity }))
    }

    /// `None` if the cel lies outside the frame.
    fn cel_step(&mut self, layer: &'d Layer, cel: &'d Cel<'d>) -> Decoded<Option<Step<'d>>> {
        let mut source = Source::Pixels(cel);
        let mut width = cel.cells.columns as i64;
        let mut height = cel.cells.rows as i64;
        if let (LayerKind::Tilemap { tileset }, Some(format)) = (layer.kind, cel.cells.tile_format) {
            let tileset = self.tileset(layer, tileset)?;
            source = Source::Tiles(cel, format, tileset);
            width *= tileset.tile_width as i64;
            height *= tileset.tile_height as i64;
        }
        let clip_x = |x: i64| x.clamp(0, self.document.header.width as i64) as usize;
        let clip_y = |y: i64| y.clamp(0, self.document.header.height as i64) as usize;
        let area = Area {
            left: clip_x(cel.x),
            top: clip_y(cel.y),
            right: clip_x(cel.x + width),
            bottom: clip_y(cel.y + height),
        };
        if area.pixel_count() == 0 {
            return Ok(None);
        }

        let cell_count = cel.cells.columns as u64 * cel.cells.rows as u64;
        check_unpacked_size(cell_count, "a cel", layer)?;
        // Data may be long and still unpack to little.
        let unpacking = cell_count.max(cel.cells.data.bytes.len() as u64 / 4);
        let mode = mode_of(layer)?;
        self.count(WORK_FOR_A_CEL + unpacking.max(blending_work(area, mode)))?;
        let opacity = blend::both_opacities(cel.opacity, layer.opacity);
        Ok(Some(Step { layer, source, area, mode, opacity }))
    }

    fn tileset(&mut self, layer: &Layer, id: u32) -> Decoded<&'d Tileset<'d>> {
        let Some(tileset) = self.document.tilesets.get(&id) else {
            return Err(Refusal::Damaged(format!("the tileset of its layer `{}` is missing", layer.name)));
        };
        if tileset.pixels.is_none() {
            return Err(layer.unsupported(&format!("uses the external tileset `{}`", tileset.name)));
        }
        if self.counted_tilesets.insert(id) {
            check_unpacked_size(tileset.pixel_count(), "the tileset", layer)?;
            self.count(tileset.pixel_count())?;
        }
        Ok(tileset)
    }

    fn count(&mut self, work: u64) -> Decoded<()> {
        self.work += work;
        if self.work > limits::LAYER_PIXELS {
            let cause =
                format!("its visible layers add up to more than {} pixels over all frames", limits::LAYER_PIXELS);
            return Err(Refusal::TooLarge(cause));
        }
        Ok(())
    }
}

fn blending_work(area: Area, mode: BlendMode) -> u64 {
    match mode {
        BlendMode::Normal => area.pixel_count(),
        BlendMode::ByChannel(_) | BlendMode::ByColor(_) => area.pixel_count() * WORK_FOR_A_MIXED_PIXEL,
    }
}

fn check_unpacked_size(pixels: u64, what: &str, layer: &Layer) -> Decoded<()> {
    if pixels > limits::SPRITE_PIXELS as u64 {
        let cause = format!("{what} of its layer `{}` has more than {} pixels", layer.name, limits::SPRITE_PIXELS);
        return Err(Refusal::TooLarge(cause));
    }
    Ok(())
}

fn mode_of(layer: &Layer) -> Decoded<BlendMode> {
    let number = layer.blend_mode;
    BlendMode::numbered(number).ok_or_else(|| layer.unsupported(&format!("has an unknown blend mode, number {number}")))
}
