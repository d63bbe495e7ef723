//! Finds the call that made a shape among the tokens of its Lua file.

use crate::content::DeclaredShape;
use crate::pack::{Token, text_at};
use std::ops::Range;

/// One shape's call, such as `box(0, -2, 4, 4)`.
pub struct Call {
    /// The index of the token that names the shape, and of the closing bracket.
    pub first: usize,
    pub last: usize,
    /// The bytes of each number, with its sign.
    pub numbers: Vec<Range<usize>>,
}

impl Call {
    /// There is no call to be found unless the shape's numbers are written out in it.
    pub fn find(tokens: &[Token], shape: &DeclaredShape) -> Option<Self> {
        let is_call = |&index: &usize| {
            tokens[index].line == shape.place.pos.line
                && tokens[index].text == shape.name
                && matches!(text_at(tokens, index + 1), "(" | "{")
        };
        let first = (0..tokens.len()).filter(is_call).nth(shape.place.nth as usize)?;
        let last = closing_bracket(tokens, first + 1)?;

        // A polygon's numbers may stand in a table within the brackets.
        let mut next = if text_at(tokens, first + 2) == "{" { first + 3 } else { first + 2 };
        let mut numbers = Vec::new();
        for &declared in &shape.numbers {
            let is_negative = text_at(tokens, next) == "-";
            let digits = if is_negative { next + 1 } else { next };
            let magnitude = parse_number(text_at(tokens, digits))?;
            let written = if is_negative { -magnitude } else { magnitude };
            let stands_alone = matches!(text_at(tokens, digits + 1), "," | ";" | ")" | "}");
            if written != declared || !stands_alone {
                return None;
            }
            numbers.push(tokens[next].span.start..tokens[digits].span.end);
            next = digits + 2;
        }
        Some(Self { first, last, numbers })
    }

    pub fn bytes(&self, tokens: &[Token]) -> Range<usize> {
        tokens[self.first].span.start..tokens[self.last].span.end
    }

    /// Whether the call is by itself one item of a table, so that it can be deleted or given a neighbour.
    pub fn is_item(&self, tokens: &[Token]) -> bool {
        enclosing_bracket(tokens, self.first) == Some("{")
            && matches!(text_at(tokens, self.first - 1), "{" | "," | ";")
            && matches!(text_at(tokens, self.last + 1), "}" | "," | ";")
    }
}

fn parse_number(text: &str) -> Option<f64> {
    let text = text.to_ascii_lowercase();
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => text.parse().ok(),
    }
}

/// How a token changes the depth of brackets.
fn nesting(token: &Token) -> i32 {
    match token.text {
        "(" | "{" | "[" => 1,
        ")" | "}" | "]" => -1,
        _ => 0,
    }
}

pub fn closing_bracket(tokens: &[Token], opening: usize) -> Option<usize> {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(opening) {
        depth += nesting(token);
        if depth == 0 {
            return Some(index);
        }
    }
    None
}

/// The innermost bracket that is still open at the token `index`.
fn enclosing_bracket<'a>(tokens: &[Token<'a>], index: usize) -> Option<&'a str> {
    let mut depth = 0;
    for token in tokens[..index].iter().rev() {
        depth += nesting(token);
        if depth == 1 {
            return Some(token.text);
        }
    }
    None
}
