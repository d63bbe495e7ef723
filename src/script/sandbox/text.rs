//! Guards of the functions that make strings: nothing of the machine shows.

use super::float_text::FormatSpec;
use crate::fault::Fault;
use crate::meter;
use crate::script::context::{Context, Guard, Guarded, Stack};
use crate::script::lua::{Index, Number, Type};
use std::ops::Range;

pub const GUARDS: [(&str, Guard); 4] = [
    ("format", Guard::new(format)),
    ("pack", Guard::new(fix_native_sizes)),
    ("packsize", Guard::new(fix_native_sizes)),
    ("unpack", Guard::new(fix_native_sizes)),
];

fn is_nan(stack: Stack, index: Index) -> bool {
    matches!(stack.only_number(index), Some(Number::Float(number)) if number.is_nan())
}

/// Where Lua's own text for a value would differ between runs or machines, pushes ours, and says so.
pub fn push_plain_text(stack: Stack, value: Index) -> bool {
    match stack.type_of(value) {
        Type::Function => stack.push_str("function"),
        Type::Other => stack.push_str("thread"),
        Type::Number if is_nan(stack, value) => stack.push_str("nan"),
        Type::Table => {
            let has_own_text = !stack.is_nil(stack.push_metafield(value, "__tostring"));
            stack.pop(1);
            if has_own_text {
                return false;
            }
            if stack.type_of(stack.push_metafield(value, "__name")) != Type::Text {
                stack.pop(1);
                stack.push_str("table");
            }
        }
        _ => return false,
    }
    true
}

/// Each conversion in a format that takes an argument: where its flags and sizes are, and the letter after them.
fn conversions(format: &[u8]) -> impl Iterator<Item = (Range<usize>, u8)> {
    let mut read = 0;
    let all = std::iter::from_fn(move || {
        let start = read + memchr::memchr(b'%', &format[read..])? + 1;
        let end = start + format[start..].iter().position(|byte| !b"-+ #.0123456789".contains(byte))?;
        read = end + 1;
        Some((start..end, format[end]))
    });
    all.filter(|&(_, letter)| letter != b'%')
}

/// What a conversion gives, if it is one that cannot be left to the system.
fn own_conversion(stack: Stack, argument: Index, layout: &[u8], letter: u8) -> Option<String> {
    let number = || stack.as_number(argument);
    let text = match letter {
        b'a' | b'A' => FormatSpec::parse(layout)?.hexadecimal(number()?),
        b'g' | b'G' => FormatSpec::parse(layout).filter(FormatSpec::is_alternate)?.with_all_digits(number()?),
        b'q' if layout.is_empty() => match stack.only_number(argument)? {
            Number::Float(float) if float.is_finite() => FormatSpec::default().hexadecimal(float),
            _ => return None,
        },
        _ => return None,
    };
    Some(if letter.is_ascii_uppercase() { text.to_uppercase() } else { text })
}

fn format(_: &Context, stack: Stack) -> Guarded {
    let Some(format) = stack.text(1) else { return Ok(None) };
    // The format up to `copied`, with `%s` for each number that is written here.
    let mut rewritten = Vec::new();
    let mut copied = 0;
    for ((layout, letter), argument) in conversions(&format).zip(2..=stack.top()) {
        if let Some(text) = own_conversion(stack, argument, &format[layout.clone()], letter) {
            rewritten.extend(&format[copied..layout.start]);
            rewritten.push(b's');
            copied = layout.end + 1;
            stack.push_str(&text);
            stack.replace(argument);
            continue;
        }
        // Lua reads all of a string, even to write a part of it.
        meter::charge(if stack.type_of(argument) == Type::Text { stack.raw_length(argument) / 64 } else { 100 });
        match letter {
            b'p' => return Err(Fault::new("`%p` would print an address, which differs between runs")),
            b's' if push_plain_text(stack, argument) => stack.replace(argument),
            // Its sign would show, and differs between processors.
            _ if is_nan(stack, argument) => {
                stack.push_float(f64::NAN.copysign(1.0));
                stack.replace(argument);
            }
            _ => {}
        }
    }
    if copied > 0 {
        rewritten.extend(&format[copied..]);
        stack.push_bytes(&rewritten);
        stack.replace(1);
    }
    Ok(None)
}

/// Gives C's `long` and `size_t` eight bytes on every system.
fn fix_native_sizes(_: &Context, stack: Stack) -> Guarded {
    let Some(format) = stack.text(1) else { return Ok(None) };
    if format.contains(&b'z') {
        // Lua may search all of the data for the zero.
        meter::charge(if stack.type_of(2) == Type::Text { stack.raw_length(2) / 64 } else { 0 });
    }
    meter::charge(4 * format.len());
    let mut fixed = Vec::new();
    for (at, &option) in format.iter().enumerate() {
        // The space keeps a stray digit from becoming part of the size.
        match option {
            b'l' => fixed.extend(b"i8 "),
            b'L' | b'T' => fixed.extend(b"I8 "),
            b's' if !format.get(at + 1).is_some_and(u8::is_ascii_digit) => fixed.extend(b"s8"),
            _ => fixed.push(option),
        }
    }
    stack.push_bytes(&fixed);
    stack.replace(1);
    Ok(None)
}
