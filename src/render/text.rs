//! Lays text out in lines, measures it and draws it, in a built-in font or one from a file.

use super::{Canvas, Font, Quad, snap};
use crate::collision::{Aabb, Vec2};
use crate::content::{Color, Content, FontFile, Glyph, tinted};
use std::borrow::Cow;
use std::sync::Arc;
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A game narrower than this gets the small font unless it asks for another.
const WIDTH_FOR_NORMAL_FONT: f64 = 128.0;
/// Joiners, direction marks, soft hyphens and the like, which take no room.
const INVISIBLE: [std::ops::RangeInclusive<char>; 4] =
    ['\u{ad}'..='\u{ad}', '\u{200b}'..='\u{200f}', '\u{fe00}'..='\u{fe0f}', '\u{feff}'..='\u{feff}'];
const NO_BREAK_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];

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
}

/// What takes one place in a line: a character, with the marks that follow it.
struct Letter<'t> {
    text: &'t str,
    /// Of a font from a file.
    glyph: Option<Arc<Glyph>>,
    /// To the next.
    advance: f64,
}

impl Letter<'_> {
    fn is_space(&self) -> bool {
        self.text.starts_with(char::is_whitespace)
    }

    fn may_break(&self) -> bool {
        self.is_space() && !self.text.starts_with(NO_BREAK_SPACES)
    }
}

/// Text with each accent joined to its letter where that is possible, and without what takes no room.
pub fn composed(text: &str) -> Cow<'_, str> {
    let is_invisible = |character: char| INVISIBLE.iter().any(|range| range.contains(&character));
    if text.is_ascii() || (is_nfc(text) && !text.contains(is_invisible)) {
        return text.into();
    }
    text.nfc().filter(|&character| !is_invisible(character)).collect::<String>().into()
}

/// Splits text into what takes one place each in a built-in font.
pub fn clusters(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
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
            Self::File(file) => file.height(),
        }
    }

    pub fn line_height(self) -> f64 {
        match self {
            Self::BuiltIn(font) => font.height() + 1.0,
            Self::File(file) => file.line_height(),
        }
    }

    fn letters(self, line: &str) -> Vec<Letter<'_>> {
        let file = match self {
            Self::BuiltIn(font) => {
                return clusters(line).map(|text| Letter { text, glyph: None, advance: font.advance() }).collect();
            }
            Self::File(file) => file,
        };
        let mut letters: Vec<Letter> = Vec::new();
        for (at, character) in line.char_indices() {
            let glyph = file.glyph(character).or_else(|| character.is_whitespace().then(|| file.glyph(' '))?);
            if let (Some(last), Some(glyph)) = (letters.last_mut(), &glyph) {
                last.advance += last.glyph.as_ref().map_or(0.0, |before| file.kerning(before, glyph));
            }
            let advance = glyph.as_ref().map_or(box_of(file).max.x + 1.0, |glyph| glyph.advance);
            letters.push(Letter { text: &line[at..at + character.len_utf8()], glyph, advance });
        }
        letters
    }

    /// The room that an advance leaves after its letter.
    fn trailing_gap(self) -> f64 {
        if matches!(self, Self::BuiltIn(_)) { 1.0 } else { 0.0 }
    }

    fn width_of(self, letters: &[Letter]) -> f64 {
        (letters.iter().map(|letter| letter.advance).sum::<f64>() - self.trailing_gap()).max(0.0)
    }

    /// How many of the letters go on a line of this width: up to a space if there is one, and at least one.
    fn fitting(self, letters: &[Letter], width: f64) -> usize {
        let mut used = -self.trailing_gap();
        let overflows = |letter: &Letter| {
            used += letter.advance;
            used > width
        };
        let Some(first_over) = letters.iter().position(overflows) else { return letters.len() };
        letters[..=first_over]
            .iter()
            .rposition(Letter::may_break)
            .filter(|&space| space > 0)
            .unwrap_or(first_over.max(1))
    }
}

/// What stands for a missing glyph, relative to the pen on the baseline.
fn box_of(file: &FontFile) -> Aabb {
    let height = (0.75 * file.ascent()).round().max(3.0);
    Aabb::new(1.0, -height, (0.7 * height).round().max(3.0), height)
}

impl TextStyle<'_> {
    /// The normal built-in font, which menus and tools use.
    pub fn plain(scale: f64, align: f64) -> Self {
        Self { face: Typeface::BuiltIn(Font::Normal), scale, align, wrap: None, spacing: 0.0 }
    }

    fn each_line(&self, text: &str, mut visit: impl FnMut(&[Letter])) {
        for paragraph in composed(text).lines() {
            let letters = self.face.letters(paragraph);
            let mut rest = &letters[..];
            loop {
                let (line, after) = rest.split_at(self.wrap.map_or(rest.len(), |width| self.face.fitting(rest, width)));
                let spaces_at_a_break = line.iter().rev().take_while(|letter| !after.is_empty() && letter.may_break());
                visit(&line[..line.len() - spaces_at_a_break.count()]);
                rest = &after[after.iter().take_while(|letter| letter.may_break()).count()..];
                if rest.is_empty() {
                    break;
                }
            }
        }
    }

    pub fn measure(&self, text: &str) -> Vec2 {
        let mut size = Vec2::ZERO;
        self.each_line(text, |line| {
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
        style.each_line(text, |line| {
            let start = snap(at + Vec2::new(-face.width_of(line) * scale * align, top * scale));
            let mut across = 0.0;
            for letter in line {
                let corner = start + Vec2::X * (across * scale);
                let is_there = match face {
                    _ if letter.is_space() => true,
                    Typeface::BuiltIn(font) => self.built_in_letter(font, letter.text, corner, scale, color),
                    Typeface::File(file) => self.letter_of_file(file, letter.glyph.as_deref(), corner, scale, color),
                };
                missing = missing.or(letter.text.chars().next().filter(|_| !is_there));
                across += letter.advance;
            }
            top += face.line_height() + style.spacing;
        });
        missing
    }

    /// Says whether the font has it.
    fn built_in_letter(&mut self, font: Font, cluster: &str, corner: Vec2, scale: f64, color: Color) -> bool {
        let strokes = font.strokes(cluster);
        for stroke in strokes.as_deref().unwrap_or(&[font.missing()]) {
            let across = Vec2::X * (f64::from(stroke.region.width) * scale);
            let down = Vec2::Y * (f64::from(stroke.region.height) * scale);
            self.push(Quad::new(corner + Vec2::Y * (stroke.down * scale), across, down, stroke.region, color));
        }
        strokes.is_some()
    }

    fn letter_of_file(&mut self, file: &FontFile, glyph: Option<&Glyph>, at: Vec2, scale: f64, color: Color) -> bool {
        let pen = at + Vec2::Y * (file.ascent() * scale);
        let placed = |area: Aabb| Aabb { min: pen + area.min * scale, max: pen + area.max * scale };
        let Some(glyph) = glyph else {
            self.frame(placed(box_of(file)), scale, color);
            return false;
        };
        if self.clip.meets(&Aabb::at(pen).grown(2.0 * file.height() * scale)) && !self.is_full() {
            for block in &glyph.blocks {
                let area = Aabb::new(block.x.into(), block.y.into(), block.width.into(), block.height.into());
                self.rect(placed(area), tinted(color, [255, 255, 255, block.alpha]));
            }
        }
        true
    }
}
