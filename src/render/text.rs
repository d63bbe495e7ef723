//! Lays text out in lines, measures it and draws it, in a built-in font or one from a file.

use super::{Canvas, Font, Quad, Region, snap};
use crate::collision::{Aabb, Vec2};
use crate::content::Content;
use crate::formats::font::{Block, Cluster, FontFile, Shaped};
use crate::values::{Color, tinted};
use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;
use unicode_bidi::{BidiInfo, LTR_LEVEL, Level};
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A game narrower than this gets the small font unless it asks for another.
const WIDTH_FOR_NORMAL_FONT: f64 = 128.0;
const SOFT_HYPHEN: char = '\u{ad}';
/// Joiners, direction marks and the like, which take no room.
const INVISIBLE: [RangeInclusive<char>; 6] = [
    SOFT_HYPHEN..=SOFT_HYPHEN,
    '\u{200b}'..='\u{200f}',
    '\u{202a}'..='\u{202e}',
    '\u{2060}'..='\u{2069}',
    '\u{fe00}'..='\u{fe0f}',
    '\u{feff}'..='\u{feff}',
];
const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];
/// A width that was scaled and scaled back may be off by this share.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy)]
pub enum Typeface<'a> {
    BuiltIn(Font),
    File(&'a FontFile),
}

#[derive(Clone, Copy)]
pub struct TextStyle<'a> {
    pub face: Typeface<'a>,
    pub scale: f64,
    /// 0 for left, 0.5 for centred and 1 for right.
    pub align: f64,
    /// The width at which lines are broken, before the scale.
    pub wrap: Option<f64>,
    /// More room between lines, before the scale.
    pub spacing: f64,
    /// How many letters show. The others keep their places.
    pub reveal: usize,
}

/// The text between two line ends.
struct Paragraph<'t> {
    text: &'t str,
    shaped: Arc<Shaped>,
    /// How many letters and line ends come before it.
    letters_before: usize,
}

impl Paragraph<'_> {
    fn text_of(&self, cluster: &Cluster) -> &str {
        self.text.get(cluster.text.clone()).unwrap_or_default()
    }

    fn letters_before(&self, line: &[Cluster]) -> usize {
        self.letters_before + line.first().and_then(|first| self.shaped.clusters.element_offset(first)).unwrap_or(0)
    }

    /// Whether it is a space that takes no room at the end of a line.
    fn hangs(&self, cluster: &Cluster) -> bool {
        self.text_of(cluster).starts_with(|first: char| first.is_whitespace() && !NO_BREAK_SPACES.contains(&first))
    }

    /// The bytes at which Unicode lets a line begin. No hyphen would be drawn for a soft one, so that does not count.
    fn breaks(&self) -> Vec<usize> {
        let all = unicode_linebreak::linebreaks(self.text).map(|(at, _)| at);
        all.filter(|&at| !self.text[..at].ends_with(SOFT_HYPHEN)).collect()
    }

    /// How many of the clusters go on a line with this much room: up to a break if there is one, and at least one.
    fn fitting(&self, clusters: &[Cluster], room: f64, breaks: &[usize]) -> usize {
        let mut used = 0.0;
        let overflows = |cluster: &Cluster| {
            used += cluster.advance;
            used > room && !self.hangs(cluster)
        };
        let Some(first_over) = clusters.iter().position(overflows) else { return clusters.len() };
        let may_begin_a_line = |&index: &usize| breaks.binary_search(&clusters[index].text.start).is_ok();
        (1..=first_over).rfind(may_begin_a_line).unwrap_or(first_over.max(1))
    }
}

fn is_invisible(character: char) -> bool {
    !character.is_ascii() && INVISIBLE.iter().any(|range| range.contains(&character))
}

/// Text with each accent joined to its letter where that is possible.
fn normalized(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

/// The same, without what takes no room.
pub fn composed(text: &str) -> Cow<'_, str> {
    let text = normalized(text);
    if text.contains(is_invisible) { text.replace(is_invisible, "").into() } else { text }
}

/// Splits text into what takes one place each in a built-in font.
pub fn clusters(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        if let [first, rest @ ..] = text.as_bytes()
            && first.is_ascii()
            && rest.first().is_none_or(u8::is_ascii)
        {
            let cluster;
            (cluster, text) = text.split_at(1);
            return Some(cluster);
        }
        let stands_alone = |character: char| character.is_ascii() || !is_combining_mark(character);
        let next = text.char_indices().skip(1).find(|&(_, character)| stands_alone(character));
        let (cluster, rest) = text.split_at(next.map_or(text.len(), |(at, _)| at));
        text = rest;
        (!cluster.is_empty()).then_some(cluster)
    })
}

impl<'a> Typeface<'a> {
    /// By its place among the schema's fonts, or with `None` the game's usual one.
    pub fn of(content: &'a Content, font: Option<usize>) -> Self {
        let Some(font) = font else {
            return Self::BuiltIn(if content.game.size.x < WIDTH_FOR_NORMAL_FONT { Font::Small } else { Font::Normal });
        };
        match font.checked_sub(content.fonts.len()) {
            Some(built_in) => Self::BuiltIn([Font::Normal, Font::Small][built_in]),
            None => Self::File(&content.fonts[font]),
        }
    }

    fn height(self) -> f64 {
        match self {
            Self::BuiltIn(font) => font.height(),
            Self::File(file) => file.height,
        }
    }

    pub fn line_height(self) -> f64 {
        match self {
            Self::BuiltIn(font) => font.height() + 1.0,
            Self::File(file) => file.line_height,
        }
    }

    fn shape(self, text: &str) -> Arc<Shaped> {
        let font = match self {
            Self::BuiltIn(font) => font,
            Self::File(file) => return file.shape(text),
        };
        let mut shaped = Shaped { clusters: Vec::with_capacity(text.len()), glyphs: Vec::new() };
        let mut start = 0;
        for cluster in clusters(text) {
            let advance = if cluster.starts_with(is_invisible) { 0.0 } else { font.advance() };
            let text = start..start + cluster.len();
            start = text.end;
            shaped.clusters.push(Cluster { text, advance, level: LTR_LEVEL, glyphs: 0..0, is_missing: false });
        }
        Arc::new(shaped)
    }

    /// The room that an advance leaves after its letter.
    fn trailing_gap(self) -> f64 {
        if matches!(self, Self::BuiltIn(_)) { 1.0 } else { 0.0 }
    }

    fn width_of(self, line: &[Cluster]) -> f64 {
        (line.iter().map(|cluster| cluster.advance).sum::<f64>() - self.trailing_gap()).max(0.0)
    }
}

/// The clusters of a line from left to right, by their places in it. `None` if that is how they are read.
fn visual_order(line: &[Cluster]) -> Option<Vec<usize>> {
    let levels = || line.iter().map(|cluster| cluster.level);
    levels().any(|level| level.is_rtl()).then(|| BidiInfo::reorder_visual(&levels().collect::<Vec<Level>>()))
}

impl TextStyle<'_> {
    /// The normal built-in font, which menus and tools use.
    pub fn plain(scale: f64, align: f64) -> Self {
        Self { face: Typeface::BuiltIn(Font::Normal), scale, align, wrap: None, spacing: 0.0, reveal: usize::MAX }
    }

    fn each_line(&self, text: &str, mut visit: impl FnMut(&Paragraph, &[Cluster])) {
        let mut letters_before = 0;
        for text in normalized(text).lines().flat_map(|line| line.split(['\u{2028}', '\u{2029}'])) {
            let paragraph = Paragraph { text, shaped: self.face.shape(text), letters_before };
            letters_before += paragraph.shaped.clusters.len() + 1;
            let mut rest = &paragraph.shaped.clusters[..];
            let width = self.wrap.map_or(f64::INFINITY, |width| width * (1.0 + ROUNDING));
            if self.wrap.is_none() || self.face.width_of(rest) <= width {
                visit(&paragraph, rest);
                continue;
            }
            let breaks = paragraph.breaks();
            let hangs = |cluster: &&Cluster| paragraph.hangs(cluster);
            while !rest.is_empty() {
                let (line, after) = rest.split_at(paragraph.fitting(rest, width + self.face.trailing_gap(), &breaks));
                visit(&paragraph, &line[..line.len() - line.iter().rev().take_while(hangs).count()]);
                rest = &after[after.iter().take_while(hangs).count()..];
            }
        }
    }

    pub fn measure(&self, text: &str) -> Vec2 {
        let mut size = Vec2::ZERO;
        self.each_line(text, |_, line| {
            size.x = size.x.max(self.face.width_of(line));
            size.y += if size.y == 0.0 { self.face.height() } else { self.face.line_height() + self.spacing };
        });
        size * self.scale
    }
}

impl Canvas {
    /// Gives the first character that the font lacks. Each of those is drawn as a box.
    pub fn text(&mut self, text: &str, at: Vec2, style: TextStyle, color: Color) -> Option<char> {
        let TextStyle { face, scale, align, .. } = style;
        let mut missing = None;
        let mut top = 0.0;
        let ascii = if let Typeface::BuiltIn(font) = face { font.ascii() } else { &[] };

        style.each_line(text, |paragraph, line| {
            let start = snap(at + Vec2::new(-face.width_of(line) * scale * align, top * scale));
            let order = visual_order(line);
            let hidden_from = style.reveal.saturating_sub(paragraph.letters_before(line));
            let mut across = 0.0;
            for index in 0..line.len() {
                let place = order.as_ref().map_or(index, |order| order[index]);
                let cluster = &line[place];
                let text = paragraph.text_of(cluster);
                let corner = start + Vec2::X * (across * scale);
                let is_there = match face {
                    _ if place >= hidden_from => true,
                    _ if let &[code] = text.as_bytes()
                        && let Some(&Some(region)) = ascii.get(usize::from(code)) =>
                    {
                        self.stroke(region, corner, scale, color);
                        true
                    }
                    _ if text.chars().all(|character| character.is_whitespace() || is_invisible(character)) => true,
                    Typeface::BuiltIn(font) => self.built_in_letter(font, &composed(text), corner, scale, color),
                    Typeface::File(file) => {
                        let glyphs =
                            if cluster.is_missing { &[] } else { &paragraph.shaped.glyphs[cluster.glyphs.clone()] };
                        self.letter_of_file(file, glyphs, corner, scale, color)
                    }
                };
                missing = missing.or(text.chars().next().filter(|_| !is_there));
                across += cluster.advance;
            }
            top += face.line_height() + style.spacing;
        });
        missing
    }

    #[inline(always)]
    fn stroke(&mut self, region: Region, corner: Vec2, scale: f64, color: Color) {
        let size = Vec2::new(region.width.into(), region.height.into()) * scale;
        if (Aabb { min: corner, max: corner + size }).meets(&self.clip) {
            self.quads.push(Quad::new(corner, Vec2::X * size.x, Vec2::Y * size.y, region, color));
        }
    }

    /// Says whether the font has it.
    fn built_in_letter(&mut self, font: Font, cluster: &str, corner: Vec2, scale: f64, color: Color) -> bool {
        let strokes = font.strokes(cluster);
        for stroke in strokes.as_deref().unwrap_or(&[font.missing()]) {
            self.stroke(stroke.region, corner + Vec2::Y * (stroke.down * scale), scale, color);
        }
        strokes.is_some()
    }

    fn letter_of_file(&mut self, file: &FontFile, glyphs: &[(u32, Vec2)], at: Vec2, scale: f64, color: Color) -> bool {
        let pen = at + Vec2::Y * (file.ascent * scale);
        if !self.clip.meets(&Aabb::at(pen).grown(4.0 * file.height * scale)) || self.is_full() {
            return !glyphs.is_empty();
        }
        let placed = |area: Aabb| Aabb { min: pen + area.min * scale, max: pen + area.max * scale };
        let mut is_there = false;
        for &(glyph, offset) in glyphs {
            let Some(blocks) = file.blocks(glyph) else { continue };
            is_there = true;
            for &Block { x, y, width, height, alpha } in blocks.iter() {
                let area = Aabb::new(x.into(), y.into(), width.into(), height.into()).moved(offset);
                self.rect(placed(area), tinted(color, [255, 255, 255, alpha]));
            }
        }
        if !is_there {
            let [width, height] = file.box_size();
            self.frame(placed(Aabb::new(1.0, -height, width, height)), scale, color);
        }
        is_there
    }
}
