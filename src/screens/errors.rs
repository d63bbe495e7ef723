//! The error panel.

use super::Ui;
use super::ui::{ACCENT, BAD, DIM, GOOD, Line, TEXT, TextSize, clip, length, wrap};
use crate::collision::{Aabb, Vec2};
use crate::fault::Faults;
use crate::render::clusters;
use crate::system::IS_BROWSER;
use crate::values::Color;
use std::ops::Range;
use unicode_width::UnicodeWidthChar;

const BACKGROUND: Color = [34, 14, 22, 244];
/// The most of the screen's height that the panel takes.
const LARGEST_SHARE: f64 = 0.45;

/// The columns of a line's carets, if the line has only those.
fn carets(line: &str) -> Option<Range<usize>> {
    let start = line.find('^').filter(|_| line.trim_start_matches([' ', '|']).starts_with('^'))?;
    Some(start..start + line.matches('^').count())
}

/// The cell of the font that a column of the terminal lies in. In the terminal, a Chinese character takes two columns.
fn cell_of_column(source: &str, column: usize) -> usize {
    let mut used = 0;
    let before = source.chars().take_while(|&character| {
        used += character.width().unwrap_or(0);
        used <= column
    });
    length(&before.collect::<String>())
}

/// A source line and its carets. They are not wrapped, and scroll together.
fn underlined(source: &str, carets: Range<usize>, columns: usize) -> [Line; 2] {
    let from = cell_of_column(source, carets.start);
    let to = cell_of_column(source, carets.end);
    let hidden = (from + 20).saturating_sub(columns).min(from);
    let scrolled = |text: String| clip(&clusters(&text).skip(hidden).collect::<String>(), columns);
    let marks = " ".repeat(from) + &"^".repeat((to - from).max(1));
    [Line::new(scrolled(clip(source, usize::MAX)), TEXT), Line::new(scrolled(marks), BAD)]
}

fn color_of(line: &str) -> Color {
    match line.trim_start() {
        line if line.starts_with("error") => BAD,
        line if line.starts_with("= help") => GOOD,
        line if line.starts_with("-->") => ACCENT,
        _ => TEXT,
    }
}

/// The same text as in the terminal, without its blank lines.
fn error_lines(faults: &Faults, room: TextSize) -> Vec<Line> {
    let text = faults.to_string();
    let mut lines = Vec::new();
    let mut remaining = text.lines().filter(|line| !line.trim_matches([' ', '|']).is_empty()).peekable();
    while lines.len() <= room.rows
        && let Some(line) = remaining.next()
    {
        if let Some(carets) = remaining.peek().and_then(|next| carets(next)) {
            remaining.next();
            lines.extend(underlined(line, carets, room.columns));
        } else {
            lines.extend(wrap(line, room.columns).into_iter().map(|part| Line::new(part, color_of(line))));
        }
    }
    if lines.len() > room.rows {
        lines.truncate(room.rows - 1);
        let rest = match faults.0.len() {
            1 => "the rest is".to_owned(),
            count => format!("all {count} errors are"),
        };
        let place = if IS_BROWSER { "browser's console" } else { "terminal" };
        lines.push(Line::new(format!("... {rest} in the {place}"), DIM));
    }
    lines
}

/// Lies along the bottom, and leaves the room above to the game.
pub struct ErrorPanel {
    lines: Vec<Line>,
    pub top: f64,
}

impl ErrorPanel {
    pub fn new(ui: &Ui, faults: &Faults, status: &str) -> Self {
        let cell = ui.cell();
        let screen = ui.screen().max;
        let columns = ui.columns(screen.x) - 2;
        let rows = ((screen.y / cell.y * LARGEST_SHARE) as usize).max(8);
        let mut lines = error_lines(faults, TextSize { columns, rows });
        lines.push(Line::new(clip(status, columns), DIM));
        Self { top: screen.y - (lines.len() + 1) as f64 * cell.y, lines }
    }

    pub fn draw(&self, ui: &mut Ui) {
        let cell = ui.cell();
        let screen = ui.screen().max;
        ui.canvas.rect(Aabb::new(0.0, self.top, screen.x, screen.y), BACKGROUND);
        ui.canvas.rect(Aabb::new(0.0, self.top, screen.x, 2.0 * ui.scale), BAD);
        for (row, line) in self.lines.iter().enumerate() {
            ui.text(&line.text, Vec2::new(cell.x, self.top + (row as f64 + 0.5) * cell.y), line.color);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fault::Fault;

    #[test]
    fn carets_follow_wide_text_and_hidden_errors_are_counted() {
        let source = "enemy \"中文 Юя\" { hitboxs = {} }";
        let at = source.find("hitboxs").unwrap();
        let fault = Fault::new("unknown field").in_file("a.lua").at_bytes(source, at..at + 7);
        let lines = error_lines(&Faults(vec![fault; 7]), TextSize { columns: 80, rows: 8 });
        let before = lines[2].text.split("hitboxs").next().unwrap();
        assert!(before.contains("中文 Юя"));
        assert_eq!(Some(before.chars().count()), lines[3].text.find("^^^^^^^"));
        assert_eq!(lines[7].text, "... all 7 errors are in the terminal");
    }
}
