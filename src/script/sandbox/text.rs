//! Guards of the functions that make strings: no address shows, and no one call runs for long.

use crate::fault::Fault;
use crate::limits;
use crate::script::host::{Guard, Guarded, Host, Stack};
use crate::script::lua::{Index, Number, Type};

pub const GUARDS: [(&str, Guard); 3] =
    [("format", Guard::new(format)), ("rep", Guard::new(rep)), ("pack", Guard::new(pack))];

pub fn too_long(function: &str) -> Fault {
    let message = format!("`{function}` may make a string of at most {} MiB", limits::STRING_BYTES >> 20);
    Fault::past_limit(message).about(function)
}

fn is_nan(stack: Stack, index: Index) -> bool {
    matches!(stack.only_number(index), Some(Number::Float(number)) if number.is_nan())
}

/// Where Lua's own text for a value would differ between runs or machines, pushes ours, and says so.
pub fn push_plain_text(stack: Stack, value: Index) -> bool {
    match stack.type_of(value) {
        Type::Function => stack.push_str("function"),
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

/// The letter of each conversion in a format that takes an argument.
fn conversions(mut format: &[u8]) -> impl Iterator<Item = u8> {
    let all = std::iter::from_fn(move || {
        format = &format[memchr::memchr(b'%', format)? + 1..];
        let at = format.iter().position(|byte| !b"-+ #.0123456789".contains(byte))?;
        let letter = format[at];
        format = &format[at + 1..];
        Some(letter)
    });
    all.filter(|&letter| letter != b'%')
}

fn format(_: &Host, stack: Stack) -> Guarded {
    let Some(format) = stack.text(1) else { return Ok(None) };
    for (letter, argument) in conversions(&format).zip(2..=stack.top()) {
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
    Ok(None)
}

fn rep(_: &Host, stack: Stack) -> Guarded {
    let length = |index| stack.as_text(index).map(|text| text.len());
    let separator = if stack.is_nil(3) { Some(0) } else { length(3) };
    let (Some(text), Some(count), Some(separator)) = (length(1), stack.as_integer(2), separator) else {
        return Ok(None);
    };
    if text + separator == 0 {
        // Lua would count all the way.
        stack.push_str("");
        return Ok(Some(1));
    }
    if count as f64 * (text + separator) as f64 > limits::STRING_BYTES as f64 { Err(too_long("rep")) } else { Ok(None) }
}

/// Only a size in the format can make the result much longer than the arguments.
fn pack(_: &Host, stack: Stack) -> Guarded {
    let Some(format) = stack.text(1) else { return Ok(None) };
    let size = |digits: &[u8]| digits.iter().fold(0.0, |size, digit| size * 10.0 + f64::from(digit - b'0'));
    let total: f64 = format.split(|byte| !byte.is_ascii_digit()).map(size).sum();
    if total > limits::STRING_BYTES as f64 { Err(too_long("pack")) } else { Ok(None) }
}
