//! The lines of a script that have numbers or colours, under the lines that they are indented in.

use super::literals::{Literal, literals_in};
use crate::fault::shorten;
use crate::pack::{PackFile, with_plain_breaks};

/// A longer line is shown as several, of which only those in view cost anything.
const MOST_LITERALS_IN_A_ROW: usize = 24;
const LONGEST_TEXT: usize = 200;

pub enum Piece {
    Code(String),
    /// By its place among the literals.
    Literal(usize),
}

pub struct Row {
    pub line: u32,
    /// How many rows it lies under.
    pub depth: usize,
    pub pieces: Vec<Piece>,
    /// What a search looks in: its own text and that of the rows that it lies under, in small letters.
    pub words: String,
    /// As it was last laid out.
    pub height: Option<f32>,
}

pub struct Listing {
    pub file: PackFile,
    pub literals: Vec<Literal>,
    pub rows: Vec<Row>,
}

/// A line that later ones may lie under.
struct Opener<'a> {
    line: u32,
    indentation: usize,
    text: &'a str,
    is_listed: bool,
}

fn code(text: &str) -> Piece {
    Piece::Code(shorten(&text.replace('\t', " "), LONGEST_TEXT))
}

fn words_of(openers: &[Opener]) -> String {
    openers.iter().map(|opener| shorten(opener.text, LONGEST_TEXT).to_lowercase() + "\n").collect()
}

impl Listing {
    pub fn of(file: PackFile) -> Self {
        let text = with_plain_breaks(&file.text());
        let literals = literals_in(&text);
        let mut rows = Vec::new();
        let mut openers: Vec<Opener> = Vec::new();
        let mut start = 0;
        for (line, whole) in (1..).zip(text.split('\n')) {
            let indentation = whole.len() - whole.trim_start().len();
            let bytes = start + indentation..start + whole.trim_end().len();
            start += whole.len() + 1;
            if bytes.is_empty() {
                continue;
            }
            let [first, end] = [bytes.start, bytes.end].map(|at| literals.partition_point(|it| it.bytes.start < at));
            openers.truncate(openers.partition_point(|opener| opener.indentation < indentation));
            openers.push(Opener { line, indentation, text: whole.trim(), is_listed: first < end });
            if first == end {
                continue;
            }
            for depth in 0..openers.len() {
                if !std::mem::replace(&mut openers[depth].is_listed, true) {
                    let Opener { line, text, .. } = openers[depth];
                    let words = words_of(&openers[..=depth]);
                    rows.push(Row { line, depth, pieces: vec![code(text)], words, height: None });
                }
            }
            let mut shown = bytes.start;
            for first in (first..end).step_by(MOST_LITERALS_IN_A_ROW) {
                let mut pieces = Vec::new();
                for (index, literal) in literals.iter().enumerate().take(end).skip(first).take(MOST_LITERALS_IN_A_ROW) {
                    pieces.extend([code(&text[shown..literal.bytes.start]), Piece::Literal(index)]);
                    shown = literal.bytes.end;
                }
                pieces.extend((first + MOST_LITERALS_IN_A_ROW >= end).then(|| code(&text[shown..bytes.end])));
                rows.push(Row { line, depth: openers.len() - 1, pieces, words: words_of(&openers), height: None });
            }
        }
        Self { file, literals, rows }
    }
}
