//! Finds the rows of a text map in their file, and changes single characters of them.

use crate::content::map::Rows;
use crate::formats::map::{is_empty, text::rows_of};
use crate::pack::{Edit, PackFile, Sources, tokens, with_plain_breaks};
use std::collections::BTreeMap;
use std::ops::Range;
use unicode_normalization::is_nfc;

/// By row and column.
pub type Cells = BTreeMap<(usize, usize), char>;

/// One character of the rows.
struct Written {
    /// Where it is in the rows, and where in the file.
    at: usize,
    bytes: Range<usize>,
    /// That of its string, unless that has none and so no escapes either.
    quote: Option<char>,
}

#[derive(Default)]
struct Spelling {
    text: String,
    /// Each string's end counts as a line break.
    characters: Vec<Written>,
}

impl Spelling {
    fn push(&mut self, character: char, bytes: Range<usize>, quote: Option<char>) {
        self.characters.push(Written { at: self.text.len(), bytes, quote });
        self.text.push(character);
    }

    /// Reads what stands between the quotes. `None` for an escape that no map has a use for.
    fn add(&mut self, file: &str, inner: Range<usize>, quote: Option<char>) -> Option<()> {
        let mut characters = file[inner.clone()].char_indices().map(|(at, it)| (inner.start + at, it)).peekable();
        while let Some((start, mut character)) = characters.next() {
            if character == '\r' {
                characters.next_if(|&(_, next)| next == '\n');
                character = '\n';
            } else if character == '\\' && quote.is_some() {
                character = match characters.next()?.1 {
                    'n' => '\n',
                    plain @ ('\\' | '"' | '\'') => plain,
                    _ => return None,
                };
            }
            self.push(character, start..characters.peek().map_or(inner.end, |&(next, _)| next), quote);
        }
        self.push('\n', inner.end..inner.end, quote);
        Some(())
    }

    fn add_string(&mut self, file: &str, token: Range<usize>) -> Option<()> {
        let written = &file[token.clone()];
        if let Some(quote) = written.chars().next().filter(|first| matches!(first, '"' | '\'')) {
            return self.add(file, token.start + 1..token.end - 1, Some(quote));
        }
        let bracket = written.strip_prefix('[')?.find('[')? + 2;
        // Lua drops a line break that follows the bracket.
        let first_break = ["\r\n", "\n", "\r"].into_iter().find(|end| written[bracket..].starts_with(end));
        self.add(file, token.start + bracket + first_break.map_or(0, str::len)..token.end - bracket, None)
    }

    /// That of so many strings with commas between them, from the first of `tokens` on.
    fn of_strings(file: &str, tokens: &[Range<usize>], count: usize) -> Option<Self> {
        let mut spelling = Self::default();
        for token in tokens.get(..2 * count - 1)?.iter().step_by(2) {
            spelling.add_string(file, token.clone())?;
        }
        Some(spelling)
    }

    fn cells(&self) -> Cells {
        let mut cells = Cells::new();
        for (row, text) in rows_of(&self.text).into_iter().enumerate() {
            let symbols = text.chars().enumerate().filter(|&(_, symbol)| !is_empty(symbol));
            cells.extend(symbols.map(|(column, symbol)| ((row, column), symbol)));
        }
        cells
    }

    fn written_at(&self, at: usize) -> &Written {
        &self.characters[self.characters.partition_point(|written| written.at < at)]
    }

    /// A row that is too short is filled up with dots.
    fn edits(&self, cells: &Cells) -> Option<Vec<Edit>> {
        let rows = rows_of(&self.text);
        let start_of = |row: &str| row.as_ptr().addr() - self.text.as_ptr().addr();
        let before_first = &self.text[..start_of(rows.first()?)];
        let indentation = before_first.rsplit('\n').next().unwrap_or_default();
        let mut edits = Vec::new();
        let mut lengths = BTreeMap::new();
        for (&(row, column), &symbol) in cells {
            let text = *rows.get(row)?;
            let own = text.char_indices().nth(column);
            if is_empty(symbol) && own.is_none_or(|(_, own)| is_empty(own)) {
                continue;
            }
            let written = self.written_at(start_of(text) + own.map_or(text.len(), |(at, _)| at));
            let needs_escape = written.quote.is_some_and(|quote| symbol == quote || symbol == '\\');
            let symbol = if needs_escape { format!("\\{symbol}") } else { symbol.to_string() };
            if own.is_some() {
                edits.push(Edit { bytes: written.bytes.clone(), text: symbol });
                continue;
            }
            let length = lengths.insert(row, column + 1).unwrap_or(text.chars().count());
            let indentation = if length == 0 { indentation } else { "" };
            let text = format!("{indentation}{}{symbol}", ".".repeat(column - length));
            edits.push(Edit { bytes: written.bytes.start..written.bytes.start, text });
        }
        Some(edits)
    }
}

fn token_spans(text: &str) -> Vec<(Range<usize>, u32)> {
    tokens(&with_plain_breaks(text)).into_iter().map(|token| (token.span, token.line)).collect()
}

/// The rows of one map, as its file had them at one moment.
pub struct WrittenRows {
    pub file: PackFile,
    spelling: Spelling,
    /// The place of the first string among a script's tokens, and how many strings there are.
    strings: Option<(usize, usize)>,
}

impl WrittenRows {
    /// `None` if they are computed.
    pub fn find(rows: &Rows, sources: &Sources) -> Option<Self> {
        let (pos, texts) = match rows {
            Rows::InScript(pos, texts) => (pos, texts),
            Rows::InFile(pack, path) => return Self::read(sources.asset_file(*pack, path)?, None),
        };
        let file = sources.scripts.get(pos.script as usize)?.as_file();
        let text = file.text();
        let (spans, lines): (Vec<_>, Vec<_>) = token_spans(&text).into_iter().unzip();
        let spells = |first: usize, texts: &[String]| {
            let spelling = Spelling::of_strings(&text, &spans[first..], texts.len());
            spelling.is_some_and(|spelling| spelling.text == texts.join("\n") + "\n")
        };
        let (first_text, _) = texts.split_at_checked(1)?;
        // The rows stand in the declaration, or else in a local before it.
        let declaration = lines.partition_point(|&line| line < pos.line);
        let mut nearest_first = (declaration..spans.len()).chain((0..declaration).rev());
        let first = nearest_first.find(|&first| spells(first, first_text) && spells(first, texts))?;
        Self::read(file, Some((first, texts.len())))
    }

    fn read(file: PackFile, strings: Option<(usize, usize)>) -> Option<Self> {
        let text = file.text();
        let mut spelling = Spelling::default();
        match strings {
            Some((first, count)) => {
                let spans: Vec<_> = token_spans(&text).into_iter().map(|(span, _)| span).collect();
                spelling = Spelling::of_strings(&text, spans.get(first..)?, count)?;
            }
            None => spelling.add(&text, 0..text.len(), None)?,
        }
        // A letter and its accent would be one cell, but two characters.
        is_nfc(&spelling.text).then_some(Self { file, spelling, strings })
    }

    /// `None` if the file would not then say just that, as when a `]` closes the string.
    pub fn painted(&self, cells: &Cells) -> Option<PackFile> {
        let edited = self.file.edited(self.spelling.edits(cells)?);
        let mut wanted = self.spelling.cells();
        wanted.extend(cells);
        wanted.retain(|_, symbol| !is_empty(*symbol));
        let read_back = Self::read(edited, self.strings)?;
        (read_back.spelling.cells() == wanted).then_some(read_back.file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Packs};

    fn painted(rows: &str, cells: &[((usize, usize), char)]) -> Option<String> {
        let script =
            format!("game {{}} {rows} tilemap 'm' {{ legend = {{ ['#'] = {{}}, [']'] = {{}} }}, rows = rows }}");
        let game = Game::load(&Packs::from_files("g", [("game.lua", &script)]), 1).unwrap();
        let map = game.content.maps.all[0].text.as_ref().unwrap();
        let file = WrittenRows::find(&map.rows, game.sources())?.painted(&cells.iter().copied().collect())?;
        Some(file.text().strip_prefix("game {} ").unwrap().split(" tilemap").next().unwrap().to_owned())
    }

    #[test]
    fn only_the_painted_characters_change_however_the_rows_are_written() {
        let stroke = [((0, 0), '.'), ((1, 1), '"'), ((1, 3), '\\')];
        let cases = [
            ("rows = [[\r\n  ####\r\n  #...\r\n]]", "rows = [[\r\n  .###\r\n  #\".\\\r\n]]"),
            ("rows = [==[\n  ####\n\n  #\n]==]", "rows = [==[\n  .###\n  .\".\\\n  #\n]==]"),
            ("rows = { '####', -- top\n \"#\" }", "rows = { '.###', -- top\n \"#\\\".\\\\\" }"),
            ("rows = '####\\n#  #'", "rows = '.###\\n#\" \\\\'"),
        ];
        for (before, after) in cases {
            assert_eq!(painted(before, &stroke).as_deref(), Some(after));
        }
    }

    #[test]
    fn what_cannot_be_written_as_text_is_refused() {
        assert_eq!(painted("rows = ('#'):rep(4)", &[((0, 0), '.')]), None);
        assert_eq!(painted("rows = [[\n#]##\n]]", &[((0, 2), ']')]), None);
    }
}
