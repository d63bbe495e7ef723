//! The natives behind the standard library: the same numbers and the same order on every run.

use super::Host;
use super::host::natives;
use super::keys::{self, SortKey};
use super::vm::{Returns, Stack, Type};
use crate::content::Scalar;
use crate::fault::{Fault, printable, shorten};
use crate::limits;
use std::ffi::c_int;
use std::io::Write;

/// How many printed lines the overlay can show.
const KEPT_LINES: usize = 6;

pub fn install(stack: Stack, table: c_int) {
    natives!(stack, table, {
        "random" => random, "print" => print, "sorted_keys" => sorted_keys, "first_key" => first_key, "log" => log,
        "epoch" => |host, stack| stack.give(Scalar::Int(host.epoch.get())),
        "sin" => |_, stack| apply(stack, "sin", libm::sin),
        "cos" => |_, stack| apply(stack, "cos", libm::cos),
        "tan" => |_, stack| apply(stack, "tan", libm::tan),
        "asin" => |_, stack| apply(stack, "asin", libm::asin),
        "acos" => |_, stack| apply(stack, "acos", libm::acos),
        "exp" => |_, stack| apply(stack, "exp", libm::exp),
        "atan" => |_, stack| {
            let x = if stack.type_of(2) == Type::Nil { 1.0 } else { number(stack, 2, "atan")? };
            apply(stack, "atan", |y| libm::atan2(y, x))
        },
    });
}

#[inline(always)]
fn number(stack: Stack, index: c_int, name: &str) -> Result<f64, Fault> {
    stack.as_number(index).ok_or_else(|| stack.scalar(index).mismatch(name, "a number"))
}

pub fn integer(stack: Stack, index: c_int, name: &str) -> Result<i64, Fault> {
    stack.as_integer(index).ok_or_else(|| stack.scalar(index).mismatch(name, "a whole number"))
}

#[inline]
fn apply(stack: Stack, name: &str, function: impl Fn(f64) -> f64) -> Returns {
    stack.give(Scalar::Float(function(number(stack, 1, name)?)))
}

fn log(_: &Host, stack: Stack) -> Returns {
    match (stack.type_of(2) != Type::Nil).then(|| number(stack, 2, "log")).transpose()? {
        None => apply(stack, "log", libm::log),
        Some(2.0) => apply(stack, "log", libm::log2),
        Some(10.0) => apply(stack, "log", libm::log10),
        Some(base) => apply(stack, "log", |x| libm::log(x) / libm::log(base)),
    }
}

fn random(host: &Host, stack: Stack) -> Returns {
    let (low, high) = match stack.top() {
        0 => return stack.give(Scalar::Float(host.random(|random| random.unit()))),
        1 => (1, integer(stack, 1, "random")?),
        _ => (integer(stack, 1, "random")?, integer(stack, 2, "random")?),
    };
    if low > high {
        return Err(Fault::new(format!("`random`: there is no number from {low} up to {high}")));
    }
    stack.give(Scalar::Int(host.random(|random| random.between(low, high))))
}

fn print(host: &Host, stack: Stack) -> Returns {
    let left = host.lines_left.get();
    if host.quiet.get() || left == 0 {
        return Ok(0);
    }
    host.lines_left.set(left - 1);
    let bytes = stack.bytes(1).unwrap_or_default();
    let line = match left {
        1 => format!("(more than {} lines in one tick; the rest are dropped)", limits::PRINTED_LINES),
        _ => printable(&shorten(&String::from_utf8_lossy(&bytes[..bytes.len().min(10_000)]), 8000)),
    };
    let _ = writeln!(std::io::stderr(), "{line}");
    let mut printed = host.printed.borrow_mut();
    printed.push_back(line);
    if printed.len() > KEPT_LINES {
        printed.pop_front();
    }
    Ok(0)
}

fn ordered<'a>(stack: Stack<'a>, name: &str) -> Result<Vec<SortKey<'a>>, Fault> {
    if stack.type_of(1) != Type::Table {
        return Err(stack.scalar(1).mismatch(name, "a table"));
    }
    let (keys, complete) = keys::keys(stack, 1)?;
    if complete { Ok(keys) } else { Err(keys::unordered()) }
}

fn sorted_keys(_: &Host, stack: Stack) -> Returns {
    let mut keys = ordered(stack, "pairs")?;
    keys.sort_unstable_by(SortKey::order);
    let list = stack.push_table(keys.len(), 0);
    for (key, index) in keys.into_iter().zip(1..) {
        key.push(stack);
        stack.set_at(list, index);
    }
    Ok(1)
}

fn first_key(_: &Host, stack: Stack) -> Returns {
    ordered(stack, "next")?
        .into_iter()
        .min_by(SortKey::order)
        .map_or_else(|| stack.push(Scalar::Nil), |key| key.push(stack));
    Ok(1)
}
