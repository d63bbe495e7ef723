//! The numbers and colours that are written in a script, and how each is written with another value.

use crate::pack::{Edit, Token, text_at, tokens, with_plain_breaks};
use crate::values::{Color, Scalar, color_name, is_lua_name, parse_color};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Color(Color),
}

pub struct Literal {
    /// With a number's sign, and without a colour's quotes.
    pub bytes: Range<usize>,
    pub written: String,
    pub value: Value,
    /// Whether a minus in front of it would mean something else: a comment after `-`, or a sign for all of `2 ^ x`.
    needs_brackets: bool,
    /// Whether it follows a word with only its sign between them, as in `return-1`.
    needs_a_space: bool,
}

fn parse_number(text: &str) -> Option<f64> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => text.parse().ok().filter(|number: &f64| number.abs() < 2f64.powi(53)),
    }
}

/// Whether a `-` after this token subtracts.
fn ends_a_value(token: &str) -> bool {
    is_lua_name(token)
        || matches!(token, ")" | "]" | "}" | "..." | "nil" | "true" | "false" | "end")
        || token.ends_with(['"', '\'', ']'])
        || token.trim_start_matches('.').starts_with(|first: char| first.is_ascii_digit())
}

fn number_at(text: &str, tokens: &[Token], index: usize) -> Option<Literal> {
    let magnitude = parse_number(tokens[index].text)?;
    let before = |steps: usize| index.checked_sub(steps).map_or("", |before| text_at(tokens, before));
    let is_a_base = text_at(tokens, index + 1) == "^";
    let touches_a_minus = before(1) == "-" && tokens[index - 1].span.end == tokens[index].span.start;
    let has_sign = touches_a_minus && !ends_a_value(before(2)) && !is_a_base;
    let bytes = tokens[index - usize::from(has_sign)].span.start..tokens[index].span.end;
    Some(Literal {
        written: text[bytes.clone()].to_owned(),
        value: Value::Number(if has_sign { -magnitude } else { magnitude }),
        needs_brackets: is_a_base || text[..bytes.start].ends_with('-'),
        needs_a_space: text[..bytes.start].ends_with(|last: char| last.is_ascii_alphanumeric()),
        bytes,
    })
}

fn color_at(token: &Token) -> Option<Literal> {
    let inner = token.text.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
    let value = Value::Color(parse_color(Scalar::Text(inner), "").ok()?);
    let bytes = token.span.start + 1..token.span.end - 1;
    Some(Literal { bytes, written: inner.to_owned(), value, needs_brackets: false, needs_a_space: false })
}

/// In the order of the text.
pub fn literals_in(text: &str) -> Vec<Literal> {
    let plain = with_plain_breaks(text);
    let tokens = tokens(&plain);
    let literal_at = |index: usize| match tokens[index].text.get(1..2) {
        Some("#") => color_at(&tokens[index]),
        _ => number_at(&plain, &tokens, index),
    };
    (0..tokens.len()).filter_map(literal_at).collect()
}

impl Literal {
    fn is_hexadecimal(&self) -> bool {
        self.written.contains(['x', 'X'])
    }

    /// Lua keeps integers and floats apart, so each stays what it is where it can.
    fn is_float(&self) -> bool {
        !self.is_hexadecimal() && self.written.contains(['.', 'e', 'E'])
    }

    /// How many decimals a drag gives it. `is_fine` asks for one more.
    pub fn decimals(&self, is_fine: bool) -> i32 {
        let Value::Number(number) = self.value else { return 0 };
        let written = number.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
        let fewest = if number.abs() < 10.0 { 2 } else { 1 };
        i32::from(is_fine) + if self.is_float() { written.max(fewest) } else { 0 }
    }

    pub fn spelling(&self, value: Value) -> String {
        match value {
            _ if value == self.value => self.written.clone(),
            Value::Color(color) => color_name(color),
            Value::Number(number) if number.fract() != 0.0 => number.to_string(),
            Value::Number(number) if self.is_hexadecimal() && number >= 0.0 => format!("{:#x}", number as u64),
            // Adding zero turns -0 into 0.
            Value::Number(number) if self.is_float() => format!("{:.1}", number + 0.0),
            Value::Number(number) => (number + 0.0).to_string(),
        }
    }

    pub fn edit(&self, value: Value) -> Edit {
        let spelling = self.spelling(value);
        let text = match spelling.starts_with('-') {
            true if self.needs_brackets => format!("({spelling})"),
            false if self.needs_a_space => format!(" {spelling}"),
            _ => spelling,
        };
        Edit { bytes: self.bytes.clone(), text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_first_set_to(text: &str, value: Value) -> String {
        let Edit { bytes, text: new } = literals_in(text)[0].edit(value);
        [&text[..bytes.start], &new, &text[bytes.end..]].concat()
    }

    #[test]
    fn only_code_has_literals_and_a_sign_belongs_to_its_number() {
        let text =
            "-- 1\r\nx2 = { -3, a - 4, a-5, '6', [[7]], .5e1, 0xff, -2^x, '#f80', \"#nope\", f()-8 } --[[ '#fff' ]]";
        let found: Vec<String> = literals_in(text).into_iter().map(|literal| literal.written).collect();
        assert_eq!(found, ["-3", "4", "5", ".5e1", "0xff", "2", "#f80", "8"]);
    }

    #[test]
    fn a_new_value_means_that_value_wherever_it_stands() {
        let cases = [
            ("x = 2", 2.5, "x = 2.5"),
            ("x = 2.50", 3.0, "x = 3.0"),
            ("x = 2.50", 2.5, "x = 2.50"),
            ("x = -1", -0.0, "x = 0"),
            ("x = 0x10", 255.0, "x = 0xff"),
            ("x = 1e-3", 2e-7, "x = 0.0000002"),
            ("x = a -5", -3.0, "x = a -(-3)"),
            ("x = a - 5", -3.0, "x = a - -3"),
            ("x = 2 ^ a", -2.0, "x = (-2) ^ a"),
            ("return-1", 1.0, "return 1"),
        ];
        for (before, number, after) in cases {
            assert_eq!(with_first_set_to(before, Value::Number(number)), after);
        }
        assert_eq!(with_first_set_to("c = '#f80'", Value::Color([1, 2, 3, 4])), "c = '#01020304'");
    }
}
