//! Maps that are written as rows of characters.

use super::draft::{Draft, DraftLayer, DraftTile};
use super::files::MapFiles;
use super::layer::{Grid, LayerLook};
use crate::collision::{Aabb, Vec2};
use crate::fault::Fault;
use std::collections::BTreeMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// What is wrong, and the row that it is wrong in if there is one.
pub struct Refusal {
    pub fault: Fault,
    pub row: Option<String>,
}

/// `symbols` are the keys of the legend.
pub fn read(text: &str, cell: Vec2, symbols: &[char], files: &mut MapFiles) -> Result<Draft, Refusal> {
    let text = if is_nfc(text) { text.to_owned() } else { text.nfc().collect() };
    let rows = rows_of(&text);
    let columns = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    let refuse = |fault| Refusal { fault, row: None };
    if columns == 0 {
        return Err(refuse(Fault::new("the map has no rows")));
    }
    files.count_cells(columns, rows.len()).map_err(refuse)?;

    let numbers: BTreeMap<char, u32> = symbols.iter().copied().zip(1..).collect();
    let mut cells = vec![super::draft::EMPTY; columns * rows.len()];
    for (index, (row, cells)) in rows.iter().zip(cells.chunks_mut(columns)).enumerate() {
        for (column, symbol) in row.chars().enumerate().filter(|&(_, symbol)| !is_empty(symbol)) {
            let Some(&number) = numbers.get(&symbol) else {
                let place = format!("row {}, column {}", index + 1, column + 1);
                let fault = Fault::new(format!("{place} has {symbol:?}, which is not in the legend"));
                let help = "`.` and a space are empty; every other character needs an entry in `legend`";
                return Err(Refusal { fault: fault.with_help(help.to_owned()), row: Some(row.trim().to_owned()) });
            };
            cells[column] = number;
        }
    }
    let grid = Grid { origin: Vec2::ZERO, cell, columns, rows: rows.len() };
    let tile = |symbol: &char| DraftTile { name: Some(symbol.to_string()), size: cell, ..DraftTile::default() };
    Ok(Draft {
        bounds: Aabb { min: Vec2::ZERO, max: grid.corner(grid.columns, grid.rows) },
        layers: vec![DraftLayer::new("tiles", LayerLook::default()).with_grid(grid, cells)],
        tiles: symbols.iter().map(tile).collect(),
        ..Draft::default()
    })
}

/// Text that was pasted from a page may have spaces that do not break.
pub fn is_empty(symbol: char) -> bool {
    matches!(symbol, '.' | ' ' | '\u{a0}')
}

/// The rows without their indentation, and without blank lines before and after. Each is a part of `text`.
pub fn rows_of(text: &str) -> Vec<&str> {
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    let first = lines.iter().position(|line| !line.is_empty()).unwrap_or(0);
    let end = lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
    let lines = &lines[first..end];

    // Where dots stand for what is empty and make the rows equally long, uneven indentation is only untidy.
    let trimmed: Vec<&str> = lines.iter().map(|line| line.trim_start()).collect();
    let lengths: Vec<usize> = trimmed.iter().map(|row| row.chars().count()).collect();
    if text.contains('.') && lengths.iter().all(|&length| length == lengths[0]) {
        return trimmed;
    }
    let indentation_of = |line: &&str| line.chars().take_while(|symbol| symbol.is_whitespace()).count();
    let indentation = lines.iter().filter(|line| !line.is_empty()).map(indentation_of).min().unwrap_or(0);
    lines.iter().map(|line| line.char_indices().nth(indentation).map_or(&line[..0], |(at, _)| &line[at..])).collect()
}
