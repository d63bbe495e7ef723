//! The locals that a file declares at its top level, as far as its tokens tell.

use super::blocks::block_nesting;
use super::locate::{Token, text_at, tokens};
use std::collections::BTreeMap;

/// A longer value is no constant that anyone has written by hand.
const LONGEST_CONSTANT: usize = 400;
const OPERATORS: [&str; 10] = ["+", "-", "*", "/", "//", "%", "^", "..", "(", ")"];

/// Each with its value as Lua, if that is arithmetic on literals and on others of them, and nothing else is assigned to it.
pub fn file_level_locals(source: &str) -> BTreeMap<&str, Option<String>> {
    let tokens = tokens(source);
    let mut locals = BTreeMap::new();
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        depth += block_nesting(token.text);
        if depth != 0 || token.text != "local" {
            continue;
        }
        let mut name = if text_at(&tokens, index + 1) == "function" { index + 2 } else { index + 1 };
        let value = constant(&tokens, name, &locals);
        locals.insert(text_at(&tokens, name), value);
        while text_at(&tokens, name + 1) == "," {
            name += 2;
            locals.insert(text_at(&tokens, name), None);
        }
    }
    locals
}

fn constant(tokens: &[Token], name: usize, earlier: &BTreeMap<&str, Option<String>>) -> Option<String> {
    let equals = if text_at(tokens, name + 1) == "<" { name + 4 } else { name + 1 };
    let line = tokens.get(equals).filter(|token| token.text == "=")?.line;
    let mut value = Vec::new();
    let mut next = equals + 1;
    while let Some(token) = tokens.get(next).filter(|token| token.line == line) {
        let is_literal = token.text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '"' | '\''));
        if is_literal || OPERATORS.contains(&token.text) || matches!(token.text, "true" | "false") {
            value.push(token.text);
        } else {
            value.push(earlier.get(token.text)?.as_deref()?);
        }
        next += 1;
    }
    let value = format!("({})", value.join(" "));
    let goes_on = OPERATORS.contains(&text_at(tokens, next - 1)) && text_at(tokens, next - 1) != ")"
        || OPERATORS.contains(&text_at(tokens, next))
        || matches!(text_at(tokens, next), "and" | "or")
        || next == equals + 1;
    let is_assigned = tokens[next..].windows(2).any(|pair| pair[0].text == tokens[name].text && pair[1].text == "=");
    (!goes_on && !is_assigned && value.len() <= LONGEST_CONSTANT).then_some(value)
}
