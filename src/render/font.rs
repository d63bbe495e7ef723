//! Two pixel fonts, drawn as text in the files beside this one.

use crate::content::Picture;

#[derive(Clone, Copy, PartialEq)]
pub enum Font {
    /// 5 x 7, with two more rows for descenders.
    Normal,
    /// 3 x 5, capitals only.
    Small,
}

pub const GLYPHS: usize = 95;

impl Font {
    pub const NAMES: [&str; 2] = ["normal", "small"];

    pub fn glyph_size(self) -> (usize, usize) {
        if self == Self::Normal { (5, 9) } else { (3, 5) }
    }

    /// From one character to the next, and from one line to the next.
    pub fn pitch(self) -> (f64, f64) {
        if self == Self::Normal { (6.0, 10.0) } else { (4.0, 6.0) }
    }

    /// The printable ASCII characters, side by side.
    pub(super) fn sheet(self) -> Picture {
        let source =
            if self == Self::Normal { include_str!("font_normal.txt") } else { include_str!("font_small.txt") };
        let (width, height) = self.glyph_size();
        let mut sheet = Picture::filled(width * GLYPHS, height, [0; 4]);
        // Each block is a line of characters, then the rows of their pictures with a space between.
        let lines: Vec<&str> = source.lines().collect();
        for block in lines.chunks(height + 1) {
            for (column, name) in block[0].split_whitespace().enumerate() {
                let name = name.as_bytes()[0];
                let lower = (self == Self::Small).then(|| name.to_ascii_lowercase());
                for (y, row) in block[1..].iter().enumerate() {
                    let inked = (0..width).filter(|x| row.as_bytes().get(column * (width + 1) + x) == Some(&b'#'));
                    for (x, glyph) in inked.flat_map(|x| [name].into_iter().chain(lower).map(move |glyph| (x, glyph))) {
                        sheet.pixels[y * sheet.width + usize::from(glyph - b' ') * width + x] = [255; 4];
                    }
                }
            }
        }
        sheet
    }
}
