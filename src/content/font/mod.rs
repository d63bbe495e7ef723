//! `font`: a TrueType or OpenType file at one size and weight. Text is shaped, and a glyph is drawn, when first needed.

mod glyph;
mod shaping;

pub use glyph::Block;
pub use shaping::{Cluster, Shaped};

use super::Data;
use super::data::Checked;
use super::problems::{Fields, Problems};
use crate::fault::Fault;
use crate::limits;
use harfrust::font::Blob;
use harfrust::{Font, Tag};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

pub const FIELDS: [&str; 5] = ["file", "size", "smooth", "weight", "face"];
pub const BUILT_IN: [&str; 2] = ["normal", "small"];

const USUAL_SIZE: f64 = 16.0;
/// Regular. The default of a variable font may be its thinnest.
const USUAL_WEIGHT: f64 = 400.0;
const WEIGHT: Tag = Tag::new(b"wght");
/// A glyph or a line that claims to be more than so many times the size is damaged.
const LARGEST_GLYPH: f64 = 8.0;
/// Of the texts whose shapes are remembered. Past this, all are forgotten.
const MOST_SHAPED_BYTES: usize = 64 << 10;

pub struct FontFile {
    /// All sizes and weights of a file share its bytes.
    font: Font,
    /// Of the em. This and the next three are in pixels.
    size: f64,
    /// From the top of a line to its baseline.
    pub ascent: f64,
    pub height: f64,
    pub line_height: f64,
    /// Whether edges are shaded.
    is_smooth: bool,
    drawn: Mutex<FxHashMap<u32, Option<Arc<[Block]>>>>,
    shaped: Mutex<ShapedTexts>,
}

#[derive(Default)]
struct ShapedTexts {
    by_text: FxHashMap<Box<str>, Arc<Shaped>>,
    bytes: usize,
}

pub fn read(data: &Data, problems: &Problems) -> Checked<FontFile> {
    let fields = problems.fields(data, &FIELDS);
    let size = fields.read("size", |size| size.within(4.0, limits::FONT_SIZE)).unwrap_or(USUAL_SIZE);
    let file = fields.get("file").ok_or_else(|| data.error("a font needs a `file`"))?;
    let font = with_weight(&open(file, &fields)?, &fields)?;

    // `size` is that of the em, as in CSS.
    let scale = size / f64::from(font.units_per_em());
    let line = font.metrics().h_line().ok_or_else(|| file.problem(unreadable(file)))?;
    let [above, below, gap] = [line.ascender, line.descender, line.line_gap].map(|units| units.to_f64() * scale);
    if !(above - below > 0.0 && above - below <= LARGEST_GLYPH * size) {
        return Err(file.problem(unreadable(file)));
    }
    let height = above.round() - below.round();
    Ok(FontFile {
        font,
        size,
        ascent: above.round(),
        height,
        line_height: height + gap.round().max(0.0),
        is_smooth: fields.flag("smooth").unwrap_or(true),
        drawn: Mutex::default(),
        shaped: Mutex::default(),
    })
}

fn unreadable(file: &Data) -> Fault {
    let name = file.text().unwrap_or_default();
    let help = "a web font (WOFF) must be converted to TTF or OTF first".to_owned();
    Fault::with_a_file(format!("`{name}` is not a whole TrueType or OpenType font")).with_help(help)
}

fn open(file: &Data, fields: &Fields) -> Checked<Font> {
    let name = file.text()?;
    let sources = fields.problems.sources;
    let found = sources.asset_with_memo(sources.pack_at(file.place.pos), name);
    let (bytes, memo) = found.map_err(|fault| file.problem(fault))?;
    let blob = Blob::from(Arc::new(bytes) as Arc<dyn AsRef<[u8]> + Send + Sync>);
    let open_face = |index: u32| memo.get_or_make(index, || Font::new(blob.clone(), index).ok_or(())).ok();
    let mut font = open_face(0).ok_or_else(|| file.problem(unreadable(file)))?;
    if let Some(face) = fields.get("face") {
        let number = face.whole(1, u16::MAX.into())?;
        font = open_face(number as u32 - 1).ok_or_else(|| face.error(format!("`{name}` has no face {number}")))?;
    }
    match font.outline_glyphs().is_empty() {
        true if font.bitmap_strikes().is_empty() => Err(file.problem(unreadable(file))),
        true => {
            let fault = Fault::with_a_file(format!("`{name}` has its letters only as bitmaps, and no outlines"));
            Err(file.problem(fault.with_help("export it as a TrueType font with outlines".to_owned())))
        }
        false => Ok(font),
    }
}

fn with_weight(font: &Font, fields: &Fields) -> Checked<Font> {
    let weight = match (font.axes().get_by_tag(WEIGHT), fields.get("weight")) {
        (None, None) => return Ok(font.clone()),
        (None, Some(weight)) => return Err(weight.error("this font has only one weight; name the file of another")),
        (Some(axis), Some(weight)) => weight.within(axis.min_value().into(), axis.max_value().into())?,
        // Some old fonts count their weights otherwise.
        (Some(axis), None) if f64::from(axis.max_value()) < USUAL_WEIGHT => return Ok(font.clone()),
        (Some(_), None) => USUAL_WEIGHT,
    };
    Ok(font.instance_builder().variations([(WEIGHT, weight as f32)]).build())
}

impl FontFile {
    /// Of one line of text.
    pub fn shape(&self, text: &str) -> Arc<Shaped> {
        let mut known = self.shaped.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(shaped) = known.by_text.get(text) {
            return shaped.clone();
        }
        if known.bytes > MOST_SHAPED_BYTES {
            *known = ShapedTexts::default();
        }
        let shaped = Arc::new(shaping::shape(self, text));
        known.bytes += text.len();
        known.by_text.insert(text.into(), shaped.clone());
        shaped
    }

    /// `None` for a glyph without an outline, such as a space or one that is only a picture.
    pub fn blocks(&self, glyph: u32) -> Option<Arc<[Block]>> {
        let mut drawn = self.drawn.lock().unwrap_or_else(PoisonError::into_inner);
        drawn.entry(glyph).or_insert_with(|| glyph::draw(self, glyph).map(Arc::from)).clone()
    }

    /// The width and the height of what stands for a missing glyph.
    pub fn box_size(&self) -> [f64; 2] {
        let height = (0.75 * self.ascent).round().max(3.0);
        [(0.7 * height).round().max(3.0), height]
    }
}
