//! `font`: a TrueType or OpenType file at one size. A glyph is drawn from its outline when it is first needed.

use super::Data;
use super::data::Checked;
use super::problems::Problems;
use crate::fault::Fault;
use crate::limits;
use ab_glyph::{Font as _, FontVec, GlyphId, PxScale, ScaleFont as _};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

pub const FIELDS: [&str; 3] = ["file", "size", "smooth"];
pub const BUILT_IN: [&str; 2] = ["normal", "small"];

const USUAL_SIZE: f64 = 16.0;
/// A glyph that claims to be more than so many times the size is taken for missing.
const LARGEST_GLYPH: f32 = 8.0;

pub struct FontFile {
    outlines: FontVec,
    scale: PxScale,
    /// Whether edges are shaded.
    is_smooth: bool,
    drawn: Mutex<FxHashMap<char, Option<Arc<Glyph>>>>,
}

pub struct Glyph {
    id: GlyphId,
    /// In whole pixels, so that every letter looks the same wherever it stands.
    pub advance: f64,
    pub blocks: Vec<Block>,
}

/// Pixels of one shade, relative to the pen on the baseline.
#[derive(Clone, Copy)]
pub struct Block {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    pub alpha: u8,
}

pub fn read(data: &Data, problems: &Problems) -> Checked<FontFile> {
    let fields = problems.fields(data, &FIELDS);
    let size = fields.read("size", |size| size.within(4.0, limits::FONT_SIZE)).unwrap_or(USUAL_SIZE);
    let is_smooth = fields.flag("smooth").unwrap_or(true);
    let file = fields.get("file").ok_or_else(|| data.error("a font needs a `file`"))?;
    let name = file.text()?;
    let sources = problems.sources;
    let bytes = sources.asset(sources.pack_at(file.place.pos), name).map_err(|fault| file.problem(fault))?;
    let unreadable = || {
        let help = "a web font (WOFF) must be converted to TTF or OTF first".to_owned();
        file.problem(Fault::with_a_file(format!("`{name}` is not a whole TrueType or OpenType font")).with_help(help))
    };
    let outlines = FontVec::try_from_vec(bytes.to_vec()).map_err(|_| unreadable())?;
    // `size` is that of the em, as in CSS, where the library counts from the lowest to the highest point.
    let ems = outlines.units_per_em().map(|em| outlines.height_unscaled() / em);
    let ems = ems.filter(|&ems| ems > 0.0 && ems <= LARGEST_GLYPH).ok_or_else(unreadable)?;
    let scale = PxScale::from(size as f32 * ems);
    Ok(FontFile { outlines, scale, is_smooth, drawn: Mutex::default() })
}

impl FontFile {
    /// From the top of a line to its baseline.
    pub fn ascent(&self) -> f64 {
        self.outlines.as_scaled(self.scale).ascent().round().into()
    }

    pub fn height(&self) -> f64 {
        self.ascent() - f64::from(self.outlines.as_scaled(self.scale).descent().round())
    }

    pub fn line_height(&self) -> f64 {
        self.height() + f64::from(self.outlines.as_scaled(self.scale).line_gap().round().max(0.0))
    }

    pub fn kerning(&self, first: &Glyph, second: &Glyph) -> f64 {
        self.outlines.as_scaled(self.scale).kern(first.id, second.id).round().into()
    }

    /// `None` if the font lacks it.
    pub fn glyph(&self, character: char) -> Option<Arc<Glyph>> {
        let mut drawn = self.drawn.lock().unwrap_or_else(PoisonError::into_inner);
        drawn.entry(character).or_insert_with(|| self.draw(character).map(Arc::new)).clone()
    }

    fn draw(&self, character: char) -> Option<Glyph> {
        let id = Some(self.outlines.glyph_id(character)).filter(|id| id.0 != 0)?;
        let advance = self.outlines.as_scaled(self.scale).h_advance(id).round().into();
        let Some(outline) = self.outlines.outline_glyph(id.with_scale(self.scale)) else {
            // A space has no outline, and nor has a glyph that is only a picture.
            return (character.is_whitespace() || advance == 0.0).then(|| Glyph { id, advance, blocks: Vec::new() });
        };
        let bounds = outline.px_bounds();
        if bounds.width().max(bounds.height()) > LARGEST_GLYPH * self.scale.y.min(limits::FONT_SIZE as f32) {
            return None;
        }
        let width = bounds.width() as usize;
        let mut shades = vec![0; width * bounds.height() as usize];
        outline.draw(|x, y, coverage| {
            let coverage = if self.is_smooth { coverage } else { coverage.round() };
            // Sixteen shades are enough, and leave a pixel font without the faint fringe of rounding.
            shades[y as usize * width + x as usize] = (coverage.min(1.0) * 15.0).round() as u8 * 17;
        });
        Some(Glyph { id, advance, blocks: blocks_of(&shades, width, [bounds.min.x as i32, bounds.min.y as i32]) })
    }
}

/// Each run of one shade in a row is a block, or makes the one above it taller.
fn blocks_of(shades: &[u8], width: usize, [left, top]: [i32; 2]) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut last_at_column = FxHashMap::<i32, usize>::default();
    for (y, row) in (top..).zip(shades.chunks(width.max(1))) {
        let mut x = left;
        for run in row.chunk_by(|a, b| a == b) {
            let block = Block { x, y, width: run.len() as i32, height: 1, alpha: run[0] };
            x += block.width;
            match last_at_column.get(&block.x).map(|&index| &mut blocks[index]) {
                _ if block.alpha == 0 => {}
                Some(above) if (above.y + above.height, above.width, above.alpha) == (y, block.width, block.alpha) => {
                    above.height += 1;
                }
                _ => {
                    last_at_column.insert(block.x, blocks.len());
                    blocks.push(block);
                }
            }
        }
    }
    blocks
}
