//! Two pixel fonts, drawn as text in the files beside this one. An accented letter is its base with marks on top.

use super::Region;
use super::region::SHEET_WIDTH;
use crate::formats::image::Picture;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::LazyLock;
use unicode_normalization::char::{decompose_canonical, is_combining_mark};

#[derive(Clone, Copy, PartialEq)]
pub enum Font {
    /// 5 x 7, with two more rows for descenders.
    Normal,
    /// 3 x 5, capitals only.
    Small,
}

const SMALL_FONT_TOP: usize = 20;

/// What stands for a character that a font lacks.
const BOX: char = '□';
/// The files write a mark on this.
const MARK_HOLDER: char = '◌';
/// Each of the first looks just like the one under it.
const LOOKALIKES: [&str; 2] = [
    "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοАВГЕКМНОПРСТФХЅІЈаеорсухѕіјћÐµ—−‐‚′″►◄ʼ",
    "ABEZHIKMNOPTYXoABΓEKMHOΠPCTΦXSIJaeopcyxsijħĐμ---,'\"▶◀’",
];
/// The same where there is no room for the difference.
const SMALL_LOOKALIKES: [&str; 2] = ["–‘’ʼ“”„«»•ẞ", "-'''\"\"\"<>·ß"];

#[derive(Clone, Copy)]
struct Glyph {
    region: Region,
    /// The first row that has ink.
    top: usize,
}

struct Sheet {
    glyphs: FxHashMap<char, Glyph>,
    /// Those of the printable ASCII characters, which most text is made of.
    ascii: Vec<Option<Region>>,
    /// Where each picture goes.
    pictures: Vec<(Region, Picture)>,
}

/// A part of the atlas, and how far below the top of the line it goes.
pub struct Stroke {
    pub region: Region,
    pub down: f64,
}

impl Font {
    fn size(self) -> (usize, usize) {
        if self == Self::Normal { (5, 9) } else { (3, 5) }
    }

    /// From one character to the next.
    pub(super) fn advance(self) -> f64 {
        (self.size().0 + 1) as f64
    }

    pub(super) fn height(self) -> f64 {
        self.size().1 as f64
    }

    fn sheet(self) -> &'static Sheet {
        static SHEETS: LazyLock<[Sheet; 2]> = LazyLock::new(|| [Font::Normal, Font::Small].map(Sheet::read));
        &SHEETS[self as usize]
    }

    pub(super) fn pictures(self) -> &'static [(Region, Picture)] {
        &self.sheet().pictures
    }

    /// The letter or accent that lies in a region of the atlas.
    pub(super) fn picture_at(region: Region) -> Option<&'static Picture> {
        [Self::Normal, Self::Small].into_iter().find_map(|font| {
            let pictures = font.pictures();
            let index = pictures.binary_search_by_key(&(region.y, region.x), |(own, _)| (own.y, own.x)).ok()?;
            Some(&pictures[index].1)
        })
    }

    pub(super) fn missing(self) -> Stroke {
        Stroke { region: self.sheet().glyphs[&BOX].region, down: 0.0 }
    }

    fn glyph(self, character: char) -> Option<Glyph> {
        self.sheet().glyph(self, character)
    }

    /// By their codes.
    pub(super) fn ascii(self) -> &'static [Option<Region>] {
        &self.sheet().ascii
    }

    /// What makes up a character, or a character and the marks that follow it. `None` if the font lacks any of that.
    pub(super) fn strokes(self, cluster: &str) -> Option<SmallVec<[Stroke; 2]>> {
        let mut parts = SmallVec::<[char; 4]>::new();
        for character in cluster.chars() {
            match self.glyph(character) {
                Some(_) => parts.push(character),
                None => decompose_canonical(character, |part| parts.push(part)),
            }
        }
        let (&letter, marks) = parts.split_first().filter(|(letter, _)| !is_combining_mark(**letter))?;
        let marks: SmallVec<[Glyph; 2]> = marks.iter().map(|&mark| self.glyph(mark)).collect::<Option<_>>()?;
        let is_above = |mark: &Glyph| mark.top < self.size().1 / 2;
        let base =
            self.glyph(if marks.iter().any(is_above) && self == Self::Normal { undotted(letter) } else { letter })?;

        let mut strokes = SmallVec::new();
        strokes.push(Stroke { region: base.region, down: 0.0 });
        let (mark_rows, below) = if self == Self::Normal { (2.0, 0.0) } else { (1.0, 1.0) };
        let mut above = base.top as f64 - 1.0;
        for mark in &marks {
            above -= if is_above(mark) { mark_rows } else { 0.0 };
            strokes.push(Stroke { region: mark.region, down: if is_above(mark) { above } else { below } });
        }
        Some(strokes)
    }
}

fn undotted(letter: char) -> char {
    match letter {
        'i' | 'і' => 'ı',
        'j' | 'ј' => 'ȷ',
        other => other,
    }
}

impl Sheet {
    /// A file has blocks: a line of characters, and then the rows of their pictures with a space between.
    fn glyph(&self, font: Font, character: char) -> Option<Glyph> {
        let capital = || character.to_uppercase().next().filter(|_| font == Font::Small);
        self.glyphs.get(&character).or_else(|| self.glyphs.get(&capital()?)).copied()
    }

    fn read(font: Font) -> Self {
        let (source, top) = match font {
            Font::Normal => (include_str!("font_normal.txt"), 0),
            Font::Small => (include_str!("font_small.txt"), SMALL_FONT_TOP),
        };
        let (width, height) = font.size();
        let in_a_row = SHEET_WIDTH / width;
        let mut sheet = Self { glyphs: FxHashMap::default(), ascii: Vec::new(), pictures: Vec::new() };
        let lines: Vec<&str> = source.lines().collect();
        for block in lines.chunks(height + 1) {
            let names = block[0].chars().filter(|&name| name != ' ' && name != MARK_HOLDER);
            for (column, name) in names.enumerate() {
                let has_ink = |x: usize, y: usize| block[1 + y].as_bytes()[column * (width + 1) + x] == b'#';
                let index = sheet.pictures.len();
                let region =
                    Region::new(index % in_a_row * width, top + index / in_a_row * (height + 1), width, height);
                let first_row = (0..height).find(|&y| (0..width).any(|x| has_ink(x, y))).unwrap_or(0);
                sheet.glyphs.insert(name, Glyph { region, top: first_row });
                sheet
                    .pictures
                    .push((region, Picture::from_fn(width, height, |x, y| [255 * u8::from(has_ink(x, y)); 4])));
            }
        }
        let lists = [Some(LOOKALIKES), (font == Font::Small).then_some(SMALL_LOOKALIKES)];
        for (character, like) in lists.into_iter().flatten().flat_map(|[all, likes]| all.chars().zip(likes.chars())) {
            // In the small font, a small letter is its own capital, which may look quite different.
            if let Some(&glyph) = sheet.glyphs.get(&like) {
                sheet.glyphs.entry(character).or_insert(glyph);
            }
        }
        sheet.ascii = ('\0'..='~').map(|code| Some(sheet.glyph(font, code).filter(|_| code > ' ')?.region)).collect();
        sheet
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::region::SHEET_HEIGHT;

    fn lacking(font: Font, text: &str) -> String {
        text.chars().filter(|character| font.strokes(&character.to_string()).is_none()).collect()
    }

    #[test]
    fn both_fonts_have_the_letters_of_most_of_europe() {
        let latin = "áàâäãåāăąæçćčďđéèêëēėęěğíìîïīįłľńňñóòôöõøőœřśšşșßťțúùûüūůűýÿźżžþð";
        let greek = "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊ";
        let cyrillic = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяєіїґў";
        for font in [Font::Normal, Font::Small] {
            for letters in [latin, greek, cyrillic] {
                assert_eq!(lacking(font, &format!("{letters}{}", letters.to_uppercase())), "");
            }
            assert_eq!(lacking(font, "a日…€’\u{301}"), "日\u{301}");
        }
    }

    #[test]
    fn the_fonts_stay_apart_and_within_their_corner() {
        for [all, likes] in [LOOKALIKES, SMALL_LOOKALIKES] {
            assert_eq!(all.chars().count(), likes.chars().count());
        }
        for (font, bottom) in [(Font::Normal, SMALL_FONT_TOP), (Font::Small, SHEET_HEIGHT)] {
            assert!(font.pictures().iter().all(|(region, _)| usize::from(region.y + region.height) <= bottom));
        }
    }
}
