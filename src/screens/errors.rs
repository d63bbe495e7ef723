//! The error panel.

use super::Ui;
use super::ui::{ACCENT, BAD, DIM, GOOD, TEXT, clip, wrap};
use crate::collision::{Aabb, Vec2};
use crate::content::Color;
use crate::fault::Faults;
use unicode_width::UnicodeWidthChar;

/// Where the carets of a line begin, if it has only those.
fn carets(line: &str) -> Option<usize> {
    line.find('^').filter(|_| line.trim_start_matches([' ', '|']).starts_with('^'))
}

/// A source line and its carets as the font spells them. They are not wrapped, and scroll together.
fn underlined(source: &str, marks: &str, from: usize, columns: usize) -> [String; 2] {
    // The terminal's carets go by its own widths, where a Chinese character takes two columns.
    let spelt = |width: usize| {
        let mut used = 0;
        let before = source.chars().take_while(|&character| {
            used += character.width().unwrap_or(0);
            used <= width
        });
        clip(&before.chain(['|']).collect::<String>(), usize::MAX).len() - 1
    };
    let (from, to) = (spelt(from), spelt(from + marks.matches('^').count()));
    let hidden = (from + 20).saturating_sub(columns).min(from);
    [clip(source, usize::MAX), " ".repeat(from) + &"^".repeat((to - from).max(1))]
        .map(|line| clip(line.get(hidden..).unwrap_or_default(), columns))
}

/// The same text as in the terminal, without its blank lines.
fn error_lines(faults: &Faults, columns: usize, most: usize) -> Vec<(String, Color)> {
    let (text, mut lines) = (faults.to_string(), Vec::new());
    let mut all = text.lines().filter(|line| !line.trim_matches([' ', '|']).is_empty()).peekable();
    while let Some(line) = all.next().filter(|_| lines.len() <= most) {
        let color = match line.trim_start() {
            line if line.starts_with("error") => BAD,
            line if line.starts_with("= help") => GOOD,
            line if line.starts_with("-->") => ACCENT,
            _ => TEXT,
        };
        match all.next_if(|next| carets(next).is_some()) {
            Some(marks) => {
                lines.extend(underlined(line, marks, carets(marks).unwrap_or(0), columns).into_iter().zip([TEXT, BAD]))
            }
            None => lines.extend(wrap(line, columns).into_iter().map(|part| (part, color))),
        }
    }
    if lines.len() > most {
        lines.truncate(most - 1);
        let all =
            if faults.0.len() > 1 { format!("all {} errors are", faults.0.len()) } else { "the rest is".to_owned() };
        lines.push((format!("... {all} in the terminal"), DIM));
    }
    lines
}

/// Lies along the bottom, and leaves the room above it to the game.
pub struct ErrorPanel {
    lines: Vec<(String, Color)>,
    pub top: f64,
}

impl ErrorPanel {
    pub fn new(ui: &Ui, faults: &Faults, status: &str) -> Self {
        let (cell, screen) = (ui.cell(), ui.screen().max);
        let columns = ui.columns(screen.x) - 2;
        let mut lines = error_lines(faults, columns, ((screen.y / cell.y * 0.45) as usize).max(8));
        lines.push((clip(status, columns), DIM));
        Self { top: screen.y - (lines.len() + 1) as f64 * cell.y, lines }
    }

    pub fn draw(&self, ui: &mut Ui) {
        let (cell, screen) = (ui.cell(), ui.screen().max);
        ui.canvas.rect(Aabb::new(0.0, self.top, screen.x, screen.y), [34, 14, 22, 244]);
        ui.canvas.rect(Aabb::new(0.0, self.top, screen.x, 2.0 * ui.scale), BAD);
        for ((line, color), row) in self.lines.iter().zip(0..) {
            ui.text(line, Vec2::new(cell.x, self.top + (f64::from(row) + 0.5) * cell.y), *color);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fault::Fault;

    #[test]
    fn carets_follow_respelt_text_and_hidden_errors_are_counted() {
        let source = "enemy \"中文 Юя\" { hitboxs = {} }";
        let at = source.find("hitboxs").unwrap();
        let fault = Fault::new("unknown field").in_file("a.lua").at_bytes(source, at..at + 7);
        let lines = error_lines(&Faults(vec![fault; 7]), 80, 8);
        assert_eq!(lines[2].0.find("hitboxs"), lines[3].0.find("^^^^^^^"));
        assert_eq!(lines[7].0, "... all 7 errors are in the terminal");
    }
}
