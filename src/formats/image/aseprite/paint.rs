//! Carries out a frame's plan: unpacks each cel, and blends it in.

use super::cel::Cel;
use super::document::Document;
use super::palette::{ColorMode, Palette};
use super::plan::{Area, Source, Step};
use super::tiles::{TileFormat, TilePixel, Tileset};
use crate::formats::image::blend;
use crate::formats::image::decoded::{Decoded, Refusal};
use crate::formats::image::picture::{CLEAR, Picture};
use crate::values::Color;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

/// A whole frame, or the part of it that a group covers. Its `x` and `y` are the frame's either way.
struct Canvas {
    area: Area,
    picture: Picture,
}

impl Canvas {
    fn new(area: Area, color: Color) -> Self {
        Self { area, picture: Picture::filled(area.width(), area.height(), color) }
    }

    fn at(&self, x: usize, y: usize) -> Color {
        self.picture.at(x - self.area.left, y - self.area.top)
    }

    /// Blends in the step's picture, whose colours `color_at` gives. `None` erases the pixel.
    fn lay(&mut self, step: &Step, color_at: impl Fn(usize, usize) -> Option<Color>) {
        for y in step.area.top..step.area.bottom {
            for x in step.area.left..step.area.right {
                let pixel = self.picture.at_mut(x - self.area.left, y - self.area.top);
                *pixel = match color_at(x, y) {
                    Some(color) => blend(*pixel, color, step.mode, step.opacity),
                    None => CLEAR,
                };
            }
        }
    }
}

pub struct Painter<'d> {
    document: &'d Document<'d>,
    has_background: bool,
    /// The unpacked pixels of the tilesets that have been used so far, by id.
    tilesets: BTreeMap<u32, Vec<u8>>,
    /// The index of the frame that is being painted.
    frame: usize,
}

impl<'d> Painter<'d> {
    pub fn new(document: &'d Document<'d>) -> Self {
        Self { document, has_background: document.layers.show_a_background(), tilesets: BTreeMap::new(), frame: 0 }
    }

    pub fn paint_frame(&mut self, frame: usize, steps: &[Step]) -> Decoded<Picture> {
        self.frame = frame;
        let header = &self.document.header;
        // In a background layer, the transparent index is a colour like any other.
        let ground = match header.color_mode {
            ColorMode::Indexed { transparent } if self.has_background => self.palette().color(transparent),
            _ => CLEAR,
        };
        let mut canvas = Canvas::new(Area { left: 0, top: 0, right: header.width, bottom: header.height }, ground);
        self.paint_steps(&mut canvas, steps)?;
        Ok(canvas.picture)
    }

    fn palette(&self) -> &'d Palette {
        &self.document.frames[self.frame].palette
    }

    fn paint_steps(&mut self, canvas: &mut Canvas, steps: &[Step]) -> Decoded<()> {
        for step in steps {
            match &step.source {
                Source::Pixels(cel) => self.paint_pixels(canvas, step, cel)?,
                Source::Tiles(cel, format, tileset) => self.paint_tiles(canvas, step, cel, *format, tileset)?,
                Source::Group(members) => {
                    let mut group = Canvas::new(step.area, CLEAR);
                    self.paint_steps(&mut group, members)?;
                    canvas.lay(step, |x, y| Some(group.at(x, y)));
                }
            }
        }
        Ok(())
    }

    fn paint_pixels(&self, canvas: &mut Canvas, step: &Step, cel: &Cel) -> Decoded<()> {
        let color_mode = self.document.header.color_mode;
        let palette = self.palette();
        let pixels = self.unpack(step, cel, color_mode.bytes_per_pixel())?;
        canvas.lay(step, |x, y| {
            let [x, y] = within(cel, x, y);
            Some(color_mode.color(&pixels, y * cel.cells.columns + x, palette))
        });
        Ok(())
    }

    fn paint_tiles(
        &mut self,
        canvas: &mut Canvas,
        step: &Step,
        cel: &Cel,
        format: TileFormat,
        tileset: &Tileset,
    ) -> Decoded<()> {
        let color_mode = self.document.header.color_mode;
        let palette = self.palette();
        let map = self.unpack(step, cel, format.bytes_per_tile())?;
        let pixels = self.pixels_of(tileset)?;
        canvas.lay(step, |x, y| {
            let [x, y] = within(cel, x, y);
            let column = x / tileset.tile_width;
            let row = y / tileset.tile_height;
            let tile = format.tile(&map, row * cel.cells.columns + column);
            match tileset.pixel(tile, x % tileset.tile_width, y % tileset.tile_height) {
                TilePixel::Number(number) => Some(color_mode.color(pixels, number, palette)),
                TilePixel::Empty => Some(CLEAR),
                TilePixel::Erasing => None,
            }
        });
        Ok(())
    }

    fn unpack(&self, step: &Step, cel: &Cel, bytes_per_cell: usize) -> Decoded<Vec<u8>> {
        let length = cel.cells.columns * cel.cells.rows * bytes_per_cell;
        let damaged = || format!("its layer `{}` is damaged in frame {}", step.layer.name, self.frame + 1);
        cel.cells.data.unpack(length).ok_or_else(|| Refusal::Damaged(damaged()))
    }

    fn pixels_of(&mut self, tileset: &Tileset) -> Decoded<&[u8]> {
        match self.tilesets.entry(tileset.id) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(place) => {
                let length = tileset.pixel_count() as usize * self.document.header.color_mode.bytes_per_pixel();
                let pixels = tileset.pixels.and_then(|packed| packed.unpack(length));
                let damaged = || Refusal::Damaged(format!("its tileset `{}` is damaged", tileset.name));
                Ok(place.insert(pixels.ok_or_else(damaged)?))
            }
        }
    }
}

/// A pixel of the frame, counted from the corner of a cel that covers it.
fn within(cel: &Cel, x: usize, y: usize) -> [usize; 2] {
    [(x as i64 - cel.x) as usize, (y as i64 - cel.y) as usize]
}
