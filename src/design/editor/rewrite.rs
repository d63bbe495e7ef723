//! Writes an edited hitbox set back into its Lua file. Only the numbers and shapes that changed are touched.

use super::draft::{Draft, Piece};
use crate::collision::Hitbox;
use crate::content::{DeclaredShape, call_text};
use crate::limits;
use crate::pack::{Sources, Token, read_file, text_at, tokens, write_atomically};

use std::ops::Range;

/// One shape's call, by the places of its tokens.
struct Call {
    first: usize,
    last: usize,
    /// The bytes of each number, with its sign.
    numbers: Vec<Range<usize>>,
}

fn nesting(token: &Token) -> i32 {
    i32::from(matches!(token.text, "(" | "{" | "[")) - i32::from(matches!(token.text, ")" | "}" | "]"))
}

/// The call that made a shape, if its numbers are written out there.
fn find_call(tokens: &[Token], shape: &DeclaredShape) -> Option<Call> {
    let is_call = |&at: &usize| {
        tokens[at].line == shape.place.pos.line
            && tokens[at].text == shape.name
            && matches!(text_at(tokens, at + 1), "(" | "{")
    };
    let first = (0..tokens.len()).filter(is_call).nth(shape.place.nth as usize)?;
    let mut depth = 0;
    let last = (first + 1..tokens.len()).find(|&at| {
        depth += nesting(&tokens[at]);
        depth == 0
    })?;
    let (mut at, mut numbers) = (first + 2 + usize::from(text_at(tokens, first + 2) == "{"), Vec::new());
    for &number in &shape.numbers {
        let digits = at + usize::from(text_at(tokens, at) == "-");
        let written = text_at(tokens, digits).to_ascii_lowercase();
        let hex = |digits| u32::from_str_radix(digits, 16).ok().map(f64::from);
        let value = written.strip_prefix("0x").map_or_else(|| written.parse().ok(), hex)?
            * if digits > at { -1.0 } else { 1.0 };
        (value == number && matches!(text_at(tokens, digits + 1), "," | ";" | ")" | "}")).then_some(())?;
        numbers.push(tokens[at].span.start..tokens[digits].span.end);
        at = digits + 2;
    }
    Some(Call { first, last, numbers })
}

struct Rewriter<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    edits: Vec<(Range<usize>, String)>,
}

impl Rewriter<'_> {
    fn span(&self, call: &Call) -> Range<usize> {
        self.tokens[call.first].span.start..self.tokens[call.last].span.end
    }

    /// Whether the call is by itself one item of a table.
    fn is_item(&self, call: &Call) -> bool {
        let mut depth = 0;
        let opener = self.tokens[..call.first].iter().rfind(|token| {
            depth += nesting(token);
            depth == 1
        });
        opener.is_some_and(|token| token.text == "{")
            && matches!(text_at(&self.tokens, call.first - 1), "{" | "," | ";")
            && matches!(text_at(&self.tokens, call.last + 1), "}" | "," | ";")
    }

    /// The call with the comma after it, and the line or lines that this is on.
    fn item(&self, call: &Call) -> (Range<usize>, Range<usize>) {
        let last = call.last + usize::from(text_at(&self.tokens, call.last + 1) != "}");
        let (start, end) = (self.span(call).start, self.tokens[last].span.end);
        let line_end = self.text[end..].find(['\r', '\n']).map_or(self.text.len(), |at| end + at);
        (start..end, self.text[..start].rfind(['\r', '\n']).map_or(0, |at| at + 1)..line_end)
    }

    fn line_break(&self, at: usize) -> &'static str {
        ["\r\n", "\r", "\n"].into_iter().find(|end| self.text[at..].starts_with(end)).unwrap_or("")
    }

    fn delete(&mut self, call: &Call) {
        let (item, line) = self.item(call);
        let (before, after) = (&self.text[line.start..item.start], &self.text[item.end..line.end]);
        let gone = match before.trim().is_empty() && after.trim().is_empty() {
            true => line.start..line.end + self.line_break(line.end).len(),
            false => item.start..line.end - after.trim_start().len(),
        };
        self.edits.push((gone, String::new()));
    }

    /// On a line of its own if the call has one, and else beside it.
    fn insert_after(&mut self, call: &Call, shape: &str) {
        let ((item, line), end) = (self.item(call), self.span(call).end);
        let (indent, after) = (&self.text[line.start..item.start], self.text[item.end..line.end].trim());
        let is_alone = indent.trim().is_empty()
            && item.end > end
            && (after.is_empty() || (after.starts_with("--") && !after.starts_with("--[")));
        self.edits.push(match is_alone {
            true => (line.end..line.end, format!("{}{indent}{shape},", self.line_break(line.end))),
            false => (end..end, format!(", {shape}")),
        });
    }

    fn plan(&mut self, draft: &Draft) -> Option<()> {
        let mut added = draft
            .pieces
            .iter()
            .filter(|piece| piece.origin.is_none())
            .map(|piece| call_text(piece.name, &piece.numbers))
            .peekable();
        let mut anchor = None;
        for (index, declared) in draft.declared.iter().enumerate() {
            let (call, is_bounds) = (find_call(&self.tokens, declared), Some(index) == draft.bounds);
            match draft.pieces.iter().find(|piece| piece.origin == Some(index)) {
                Some(Piece { numbers, .. }) => {
                    for (at, number) in
                        numbers.iter().enumerate().filter(|&(at, number)| *number != declared.numbers[at])
                    {
                        self.edits.push((call.as_ref()?.numbers[at].clone(), (number + 0.0).to_string()));
                    }
                }
                // A new shape takes the place of a deleted one, so that the layout stays.
                None if added.peek().is_some() && !is_bounds => {
                    self.edits.push((self.span(call.as_ref()?), added.next()?))
                }
                None => {
                    self.delete(call.as_ref().filter(|call| self.is_item(call))?);
                    continue;
                }
            }
            anchor = if is_bounds { anchor } else { call };
        }
        for shape in added {
            self.insert_after(anchor.as_ref().filter(|call| self.is_item(call))?, &shape);
        }
        Some(())
    }
}

impl Draft {
    /// Says which file it wrote, or why it wrote nothing. `sources` are those that it was taken from.
    pub fn write(&self, sources: &Sources) -> Result<String, String> {
        Hitbox::new(&self.pieces.iter().filter_map(|piece| self.shape(piece)).collect::<Vec<_>>())
            .map_err(|error| error.to_string())?;
        let script = self.declared.first().ok_or("the type has no shapes yet to put these beside")?.place.pos.script;
        if self.declared.iter().any(|shape| shape.place.pos.script != script) {
            return Err("its shapes come from more than one file".to_owned());
        }
        let script = sources.scripts.get(script as usize).ok_or("its shapes are computed")?;
        let (label, embedded) =
            (&script.label, "is embedded or zipped; `moonbox new game DIR --from NAME` copies a bundled game out");
        let path = script.file.as_ref().ok_or_else(|| format!("{label} {embedded}"))?;
        if read_file(path, limits::SCRIPT_BYTES).ok().as_ref() != Some(&script.bytes) {
            return Err(format!("{label} has changed since these shapes were loaded"));
        }
        let (encoding, mark) = encoding_rs::Encoding::for_bom(&script.bytes).unwrap_or((encoding_rs::UTF_8, 0));
        let mut text = encoding.decode_without_bom_handling(&script.bytes[mark..]).0.into_owned();
        // The tokeniser counts only `\n` as the end of a line. Every byte keeps its place.
        let lined = text.replace("\r\n", " \n").replace('\r', "\n");
        let mut rewriter = Rewriter { text: &text, tokens: tokens(&lined), edits: Vec::new() };
        rewriter
            .plan(self)
            .ok_or_else(|| format!("its shapes are computed in {label}, not listed as plain numbers"))?;
        let mut edits = rewriter.edits;
        edits.sort_by_key(|(range, _)| range.start);
        if edits.windows(2).any(|pair| pair[0].0.end > pair[1].0.start) {
            return Err(format!("one call in {label} makes several of its shapes"));
        }
        edits.into_iter().rev().for_each(|(range, new)| text.replace_range(range, &new));
        let body: Vec<u8> = match encoding.name() {
            "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "UTF-16BE" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        };
        write_atomically(path, &[&script.bytes[..mark], &body].concat())
            .map_err(|error| format!("cannot write {label}: {error}"))?;
        Ok(label.clone())
    }
}
