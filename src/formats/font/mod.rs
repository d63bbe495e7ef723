//! A TrueType or OpenType file at one size and weight. Text is shaped, and a glyph is drawn, when first needed.

mod glyph;
mod shaping;

pub use glyph::Block;
pub use shaping::{Cluster, Shaped};

use harfrust::font::Blob;
use harfrust::{Font, Tag};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

const WEIGHT: Tag = Tag::new(b"wght");
/// A glyph or a line that claims to be more than so many times the size is damaged.
const LARGEST_GLYPH: f64 = 8.0;
/// Of the texts whose shapes are remembered. Past this, all are forgotten.
const MOST_SHAPED_BYTES: usize = 64 << 10;

/// One of the fonts in a file, at no size yet.
#[derive(Clone)]
pub struct Face(Font);

impl Face {
    pub fn open(bytes: impl AsRef<[u8]> + Send + Sync + 'static, index: u32) -> Option<Self> {
        let blob = Blob::from(Arc::new(bytes) as Arc<dyn AsRef<[u8]> + Send + Sync>);
        Font::new(blob, index).map(Self)
    }

    pub fn has_outlines(&self) -> bool {
        !self.0.outline_glyphs().is_empty()
    }

    pub fn has_bitmaps(&self) -> bool {
        !self.0.bitmap_strikes().is_empty()
    }

    /// The lightest and the boldest of a variable font.
    pub fn weights(&self) -> Option<[f64; 2]> {
        let axis = self.0.axes().get_by_tag(WEIGHT)?;
        Some([axis.min_value(), axis.max_value()].map(f64::from))
    }

    pub fn with_weight(&self, weight: f64) -> Self {
        Self(self.0.instance_builder().variations([(WEIGHT, weight as f32)]).build())
    }
}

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

impl FontFile {
    /// `size` is that of the em, as in CSS. `None` if the face's metrics are damaged.
    pub fn new(Face(font): Face, size: f64, is_smooth: bool) -> Option<Self> {
        let scale = size / f64::from(font.units_per_em());
        let line = font.metrics().h_line()?;
        let [above, below, gap] = [line.ascender, line.descender, line.line_gap].map(|units| units.to_f64() * scale);
        if !(above - below > 0.0 && above - below <= LARGEST_GLYPH * size) {
            return None;
        }
        let height = above.round() - below.round();
        Some(Self {
            font,
            size,
            ascent: above.round(),
            height,
            line_height: height + gap.round().max(0.0),
            is_smooth,
            drawn: Mutex::default(),
            shaped: Mutex::default(),
        })
    }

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
