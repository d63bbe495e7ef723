//! From a line of text to glyphs: kerned, joined, and with the direction that each is read in.

use super::FontFile;
use crate::collision::Vec2;
use harfrust::{Buffer, Direction, Script, ShapeOptions, ShaperFont, unicode};
use std::ops::Range;
use unicode_bidi::{Level, ParagraphBidiInfo};

#[derive(Default)]
pub struct Shaped {
    /// In the order of reading.
    pub clusters: Vec<Cluster>,
    /// Each with where it is from its cluster's place on the baseline.
    pub glyphs: Vec<(u32, Vec2)>,
}

/// What cannot be taken apart: a letter with its marks, or a ligature.
pub struct Cluster {
    /// Of the text's bytes.
    pub text: Range<usize>,
    /// In whole pixels, so that every letter looks the same wherever it stands.
    pub advance: f64,
    pub level: Level,
    pub glyphs: Range<usize>,
    /// Whether the font lacks some of it.
    pub is_missing: bool,
}

/// A stretch of one script and one direction.
struct Run {
    text: Range<usize>,
    level: Level,
    script: Option<Script>,
}

/// Spaces, digits and marks go with the letters before them.
fn runs(text: &str) -> Vec<Run> {
    let levels = ParagraphBidiInfo::new(text, None).levels;
    let mut runs: Vec<Run> = Vec::new();
    for (at, character) in text.char_indices() {
        let end = at + character.len_utf8();
        let is_of_any = |script: &Script| [Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(script);
        let script = Some(unicode::script(character.into())).filter(|script| !is_of_any(script));
        match runs.last_mut() {
            Some(run) if run.level == levels[at] && run.script.zip(script).is_none_or(|(own, new)| own == new) => {
                run.text.end = end;
                run.script = run.script.or(script);
            }
            _ => runs.push(Run { text: at..end, level: levels[at], script }),
        }
    }
    runs
}

pub fn shape(file: &FontFile, text: &str) -> Shaped {
    let font = ShaperFont::new(&file.font);
    let mut shaped = Shaped::default();
    let mut buffer = Buffer::new();
    for run in runs(text) {
        buffer.reset();
        // Few fonts have a tab.
        buffer.push_str(&text[run.text.clone()].replace('\t', " "));
        buffer.set_direction(if run.level.is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.set_script(run.script.or(Some(Script::LATIN)));
        if harfrust::shape(&font, &mut buffer, ShapeOptions::new()).is_err() {
            let advance = missing_advance(file);
            shaped.clusters.push(Cluster { text: run.text, advance, level: run.level, glyphs: 0..0, is_missing: true });
            continue;
        }
        if run.level.is_rtl() {
            buffer.reverse_clusters();
        }
        add_clusters(&mut shaped, &buffer, &run, file);
    }
    shaped
}

fn missing_advance(file: &FontFile) -> f64 {
    file.box_size()[0] + 2.0
}

fn add_clusters(shaped: &mut Shaped, buffer: &Buffer, run: &Run, file: &FontFile) {
    let scale = file.size / f64::from(file.font.units_per_em());
    let pixels = |units: i32| f64::from(units) * scale;
    let mut positions = buffer.glyph_positions().iter();
    let mut groups = buffer.glyph_infos().chunk_by(|a, b| a.cluster == b.cluster).peekable();
    while let Some(infos) = groups.next() {
        let start = run.text.start + infos[0].cluster as usize;
        let end = groups.peek().map_or(run.text.end, |next| run.text.start + next[0].cluster as usize);
        let first = shaped.glyphs.len();
        let mut pen = 0.0;
        for (info, position) in infos.iter().zip(&mut positions) {
            let place = Vec2::new((pen + pixels(position.x_offset)).round(), -pixels(position.y_offset).round());
            shaped.glyphs.push((info.glyph_id, place));
            pen += pixels(position.x_advance);
        }
        let is_missing = infos.iter().any(|info| info.glyph_id == 0);
        let advance = if is_missing { missing_advance(file) } else { pen.round() };
        let glyphs = first..shaped.glyphs.len();
        shaped.clusters.push(Cluster { text: start..end.max(start), advance, level: run.level, glyphs, is_missing });
    }
}
