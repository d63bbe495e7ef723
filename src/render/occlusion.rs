//! Which pixels are hidden by opaque quads, while the rasteriser looks through a frame from front to back.

use super::footprint::PixelRect;
use std::ops::Range;

const WORD: usize = u64::BITS as usize;

pub struct Occlusion {
    /// A bit for each pixel, set if the pixel is hidden. Each row begins a new word.
    hidden: Vec<u64>,
    words_per_row: usize,
    /// The largest rectangle known to be hidden, which answers for a pile of quads without a look at their rows.
    largest: PixelRect,
}

impl Occlusion {
    pub fn new(width: usize, height: usize) -> Self {
        let words_per_row = width.div_ceil(WORD);
        Self { hidden: vec![0; words_per_row * height], words_per_row, largest: PixelRect::default() }
    }

    /// A quick test, which may say no of a rectangle that is hidden.
    pub fn surely_hides(&self, rect: &PixelRect) -> bool {
        self.largest.contains(rect)
    }

    /// Takes note of a rectangle whose pixels are all hidden already.
    pub fn remember(&mut self, rect: &PixelRect) {
        if rect.area() > self.largest.area() {
            self.largest = rect.clone();
        }
    }

    /// From the first to the last pixel of `span` that is not hidden. An opaque span then hides its own pixels.
    #[inline]
    pub fn look_through(&mut self, row: usize, span: Range<usize>, is_opaque: bool) -> Option<Range<usize>> {
        let words = &mut self.hidden[row * self.words_per_row..][..self.words_per_row];
        let mut visible: Option<Range<usize>> = None;
        for (index, word) in words.iter_mut().enumerate().take(span.end.div_ceil(WORD)).skip(span.start / WORD) {
            let left = index * WORD;
            let from_start = u64::MAX << span.start.saturating_sub(left);
            let up_to_end = u64::MAX >> (left + WORD).saturating_sub(span.end);
            let open = from_start & up_to_end & !*word;
            if open == 0 {
                continue;
            }
            let first = visible.map_or(left + open.trailing_zeros() as usize, |visible| visible.start);
            visible = Some(first..left + WORD - open.leading_zeros() as usize);
            if is_opaque {
                *word |= open;
            }
        }
        visible
    }
}
