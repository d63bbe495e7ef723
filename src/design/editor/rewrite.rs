//! Writes an edited hitbox set back into its Lua file. Only the numbers and shapes that changed are touched.

use super::call::Call;
use super::declaration::{Owner, Table};
use super::draft::Draft;
use crate::collision::{Hitbox, Shape};
use crate::content::call_text;
use crate::pack::{Edit, Sources, Token, text_at, tokens, with_plain_breaks};
use std::collections::VecDeque;
use std::ops::Range;

/// Where a call stands as an item of a table, in bytes.
struct Item {
    /// The call, with the comma after it.
    bytes: Range<usize>,
    /// The line or lines that the item is on, without the last line break.
    lines: Range<usize>,
}

struct Rewriter<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    edits: Vec<Edit>,
}

impl Rewriter<'_> {
    fn replace(&mut self, bytes: Range<usize>, text: String) {
        self.edits.push(Edit { bytes, text });
    }

    /// Gives `None` unless the call is by itself one item of a table.
    fn item(&self, call: &Call) -> Option<Item> {
        if !call.is_item(&self.tokens) {
            return None;
        }
        let has_comma = text_at(&self.tokens, call.last + 1) != "}";
        let last_token = if has_comma { call.last + 1 } else { call.last };
        let start = self.tokens[call.first].span.start;
        let end = self.tokens[last_token].span.end;
        let line_start = self.text[..start].rfind(['\r', '\n']).map_or(0, |at| at + 1);
        let line_end = self.text[end..].find(['\r', '\n']).map_or(self.text.len(), |at| end + at);
        Some(Item { bytes: start..end, lines: line_start..line_end })
    }

    fn line_break_at(&self, at: usize) -> &'static str {
        ["\r\n", "\r", "\n"].into_iter().find(|end| self.text[at..].starts_with(end)).unwrap_or("")
    }

    /// An item that has its line to itself takes the line with it.
    fn delete(&mut self, call: &Call) -> Option<()> {
        let Item { bytes, lines } = self.item(call)?;
        let before = &self.text[lines.start..bytes.start];
        let after = &self.text[bytes.end..lines.end];
        let gone = if before.trim().is_empty() && after.trim().is_empty() {
            lines.start..lines.end + self.line_break_at(lines.end).len()
        } else {
            bytes.start..lines.end - after.trim_start().len()
        };
        self.replace(gone, String::new());
        Some(())
    }

    /// The new shape gets a line of its own if the call has one, and else goes beside the call.
    fn insert_after(&mut self, call: &Call, shape: &str) -> Option<()> {
        let Item { bytes, lines } = self.item(call)?;
        let call_end = call.bytes(&self.tokens).end;
        let indent = &self.text[lines.start..bytes.start];
        let after = self.text[bytes.end..lines.end].trim();
        let has_comma = bytes.end > call_end;
        // A long comment may go on over the next lines.
        let is_line_comment = after.starts_with("--") && !after.starts_with("--[");
        if indent.trim().is_empty() && has_comma && (after.is_empty() || is_line_comment) {
            let line = format!("{}{indent}{shape},", self.line_break_at(lines.end));
            self.replace(lines.end..lines.end, line);
        } else {
            self.replace(call_end..call_end, format!(", {shape}"));
        }
        Some(())
    }

    /// A polygon may have gained or lost numbers. They come and go at its end, which leaves its comments in place.
    fn renumber(&mut self, call: &Call, old: &[f64], new: &[f64]) -> Option<()> {
        // Adding zero turns -0 into 0.
        let written = |number: f64| (number + 0.0).to_string();
        for (at, (&old, &new)) in old.iter().zip(new).enumerate() {
            if old != new {
                self.replace(call.numbers[at].clone(), written(new));
            }
        }
        if new.len() > old.len() {
            let end = call.numbers.last()?.end;
            self.replace(end..end, new[old.len()..].iter().map(|&number| format!(", {}", written(number))).collect());
        }
        for at in new.len()..old.len() {
            let gap = call.numbers[at - 1].end..call.numbers[at].start;
            if self.text[gap.clone()].contains("--") {
                let comma = self.tokens.iter().find(|token| token.span.start >= gap.start)?.span.clone();
                self.replace(comma, String::new());
                self.replace(call.numbers[at].clone(), String::new());
            } else {
                self.replace(gap.start..call.numbers[at].end, String::new());
            }
        }
        Some(())
    }

    /// The white space before a token, if the token begins its line.
    fn indent_of(&self, token: usize) -> Option<&str> {
        let before = &self.text[..self.tokens[token].span.start];
        let indent = &before[before.rfind(['\r', '\n'])? + 1..];
        indent.trim().is_empty().then_some(indent)
    }

    /// The item gets a line of its own if the closing brace has one.
    fn append_item(&mut self, table: Table, item: &str) {
        let last = &self.tokens[table.closing - 1];
        let end = last.span.end;
        let needs_comma = !matches!(last.text, "{" | "," | ";");
        let closing = self.tokens[table.closing].span.start;
        let Some(closing_indent) = self.indent_of(table.closing) else {
            let comma = if needs_comma { "," } else { "" };
            let space = if end == closing { " " } else { "" };
            return self.replace(end..end, format!("{comma} {item}{space}"));
        };
        let line_start = closing - closing_indent.len();
        let first_indent = self.indent_of(table.opening + 1).filter(|_| !table.is_empty());
        let indent = first_indent.map_or(format!("{closing_indent}  "), str::to_owned);
        let line_break =
            if self.text[..line_start].ends_with("\r\n") { "\r\n" } else { &self.text[line_start - 1..line_start] };
        let line = format!("{indent}{item},{line_break}");
        if needs_comma {
            self.replace(end..end, ",".to_owned());
        }
        self.replace(line_start..line_start, line);
    }

    /// Lists the edits that write the shapes of a set that has none: into its empty table, or else as a new `hitboxes`.
    /// Gives `None` if the declaration is not written out plainly.
    fn plan_first_shapes(mut self, draft: &Draft, owner: &Owner) -> Option<Vec<Edit>> {
        let calls: Vec<String> = draft.pieces.iter().map(|piece| draft.text(piece)).collect();
        let declaration = Table::of_declaration(&self.tokens, owner)?;
        let Some(hitboxes) = declaration.value_of(&self.tokens, "hitboxes") else {
            // With poses but without the field, the sets come from another declaration.
            if owner.pose.is_some() {
                return None;
            }
            self.append_item(declaration, &format!("hitboxes = {}", draft.lua()));
            return Some(self.edits);
        };
        if text_at(&self.tokens, hitboxes) == "false" && matches!(text_at(&self.tokens, hitboxes + 1), "," | ";" | "}")
        {
            self.replace(self.tokens[hitboxes].span.clone(), draft.lua());
            return Some(self.edits);
        }
        let mut set = Table::at(&self.tokens, hitboxes)?;
        if let Some(pose) = owner.pose {
            set = Table::at(&self.tokens, set.value_of(&self.tokens, pose)?)?;
        }
        if !set.is_empty() {
            return None;
        }
        self.append_item(set, &calls.join(", "));
        Some(self.edits)
    }

    /// Lists the edits that turn the declared shapes into the draft's. Gives `None` if a shape that has to change is
    /// not written out plainly.
    fn plan(mut self, draft: &Draft) -> Option<Vec<Edit>> {
        let new_pieces = draft.pieces.iter().filter(|piece| piece.origin.is_none());
        let mut added: VecDeque<String> = new_pieces.map(|piece| call_text(piece.name, &piece.numbers)).collect();
        // New shapes go after the last shape that stays.
        let mut last_kept = None;
        for (index, declared) in draft.declared.iter().enumerate() {
            let call = Call::find(&self.tokens, declared);
            let is_bounds = draft.bounds == Some(index);
            if let Some(piece) = draft.pieces.iter().find(|piece| piece.origin == Some(index)) {
                if piece.numbers != declared.numbers {
                    self.renumber(call.as_ref()?, &declared.numbers, &piece.numbers)?;
                }
            } else if !is_bounds && let Some(shape) = added.pop_front() {
                // A new shape takes the place of a deleted one, so that the layout stays.
                self.replace(call.as_ref()?.bytes(&self.tokens), shape);
            } else {
                self.delete(&call?)?;
                continue;
            }
            if !is_bounds {
                last_kept = call;
            }
        }
        for shape in added {
            self.insert_after(last_kept.as_ref()?, &shape)?;
        }
        Some(self.edits)
    }
}

impl Draft {
    /// Says which file was written, or why nothing was. `sources` are those that the draft was taken from.
    pub fn write(&self, sources: &Sources, owner: &Owner) -> Result<String, String> {
        let shapes: Vec<Shape> = self.pieces.iter().filter_map(|piece| self.shape(piece)).collect();
        Hitbox::new(&shapes).map_err(|error| error.to_string())?;

        let script = self.declared.first().map_or(owner.pos, |first| first.place.pos).script;
        if self.declared.iter().any(|shape| shape.place.pos.script != script) {
            return Err("its shapes come from more than one file".to_owned());
        }
        let file = sources.scripts.get(script as usize).ok_or("its shapes are computed")?.as_file();
        let edited = file.edited(self.edits_of(&file.text(), &file.label, owner)?);
        file.replace_with(&edited).map_err(|why| why.to_string())?;
        Ok(file.label)
    }

    fn edits_of(&self, text: &str, label: &str, owner: &Owner) -> Result<Vec<Edit>, String> {
        let plain = with_plain_breaks(text);
        let rewriter = Rewriter { text, tokens: tokens(&plain), edits: Vec::new() };
        let mut edits = if self.declared.is_empty() {
            let why = || format!("the type or its `hitboxes` is computed in {label}, or comes from elsewhere");
            rewriter.plan_first_shapes(self, owner).ok_or_else(why)?
        } else {
            let why = || format!("its shapes are computed in {label}, not listed as plain numbers");
            rewriter.plan(self).ok_or_else(why)?
        };
        edits.sort_by_key(|edit| edit.bytes.start);
        if edits.windows(2).any(|pair| pair[0].bytes.end > pair[1].bytes.start) {
            return Err(format!("one call in {label} makes several of its shapes"));
        }
        Ok(edits)
    }
}
