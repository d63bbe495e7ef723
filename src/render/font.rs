//! Two pixel fonts, drawn as text in the files beside this one.

use crate::content::Picture;

#[derive(Clone, Copy, PartialEq)]
pub enum Font {
    /// 5 x 7, with two more rows for descenders.
    Normal,
    /// 3 x 5, capitals only.
    Small,
}

/// The printable ASCII characters, from the space on.
pub const GLYPHS: usize = 95;

impl Font {
    pub const NAMES: [&str; 2] = ["normal", "small"];

    pub(super) fn glyph_width(self) -> usize {
        if self == Self::Normal { 5 } else { 3 }
    }

    pub(super) fn glyph_height(self) -> usize {
        if self == Self::Normal { 9 } else { 5 }
    }

    /// From one character to the next.
    pub(super) fn advance(self) -> f64 {
        (self.glyph_width() + 1) as f64
    }

    /// From one line to the next.
    pub(super) fn line_height(self) -> f64 {
        (self.glyph_height() + 1) as f64
    }

    /// All glyphs, side by side.
    pub(super) fn sheet(self) -> Picture {
        let source = match self {
            Self::Normal => include_str!("font_normal.txt"),
            Self::Small => include_str!("font_small.txt"),
        };
        let mut sheet = Picture::filled(self.glyph_width() * GLYPHS, self.glyph_height(), [0; 4]);
        // Each block is a line of characters, then the rows of their pictures with a space between.
        let lines: Vec<&str> = source.lines().collect();
        for block in lines.chunks(self.glyph_height() + 1) {
            for (column, name) in block[0].split_whitespace().enumerate() {
                let character = name.as_bytes()[0];
                self.copy_glyph(&block[1..], column, character, &mut sheet);
                if self == Self::Small {
                    self.copy_glyph(&block[1..], column, character.to_ascii_lowercase(), &mut sheet);
                }
            }
        }
        sheet
    }

    /// Paints the picture in one `column` of a block's `rows` as the glyph of `character`.
    fn copy_glyph(self, rows: &[&str], column: usize, character: u8, sheet: &mut Picture) {
        let width = self.glyph_width();
        let left = usize::from(character - b' ') * width;
        for (y, row) in rows.iter().enumerate() {
            for x in 0..width {
                if row.as_bytes().get(column * (width + 1) + x) == Some(&b'#') {
                    sheet.pixels[y * sheet.width + left + x] = [255; 4];
                }
            }
        }
    }
}
