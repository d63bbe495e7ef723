//! The natives behind the standard library: the same numbers and the same order on every run.

use crate::content::Scalar;
use crate::fault::Fault;
use crate::script::host::{Host, Native, Returns, Stack};
use crate::script::lua::Index;
use crate::script::state::push_own_metatable;
use crate::script::value::{SortKey, unordered};

// The system's own mathematics may round differently on another machine, so these come from `libm`.
pub const NATIVES: [(&str, Native); 14] = [
    ("sin", Native::new(|_, stack| apply(stack, "sin", libm::sin))),
    ("cos", Native::new(|_, stack| apply(stack, "cos", libm::cos))),
    ("tan", Native::new(|_, stack| apply(stack, "tan", libm::tan))),
    ("asin", Native::new(|_, stack| apply(stack, "asin", libm::asin))),
    ("acos", Native::new(|_, stack| apply(stack, "acos", libm::acos))),
    ("exp", Native::new(|_, stack| apply(stack, "exp", libm::exp))),
    ("atan", Native::new(atan)),
    ("log", Native::new(log)),
    ("random", Native::new(random)),
    ("print", Native::new(print)),
    ("getmetatable", Native::new(getmetatable)),
    ("sorted_keys", Native::new(sorted_keys)),
    ("first_key", Native::new(first_key)),
    ("stretch", Native::new(stretch)),
];

#[inline(always)]
fn number(stack: Stack, index: Index, name: &str) -> Result<f64, Fault> {
    stack.as_number(index).ok_or_else(|| stack.mismatch(index, name, "a number"))
}

pub fn integer(stack: Stack, index: Index, name: &str) -> Result<i64, Fault> {
    stack.as_integer(index).ok_or_else(|| stack.mismatch(index, name, "a whole number"))
}

#[inline]
fn apply(stack: Stack, name: &str, function: impl Fn(f64) -> f64) -> Returns {
    stack.give(Scalar::Float(function(number(stack, 1, name)?)))
}

fn atan(_: &Host, stack: Stack) -> Returns {
    let x = if stack.is_nil(2) { 1.0 } else { number(stack, 2, "atan")? };
    apply(stack, "atan", |y| libm::atan2(y, x))
}

fn log(_: &Host, stack: Stack) -> Returns {
    if stack.is_nil(2) {
        return apply(stack, "log", libm::log);
    }
    match number(stack, 2, "log")? {
        2.0 => apply(stack, "log", libm::log2),
        10.0 => apply(stack, "log", libm::log10),
        base => apply(stack, "log", |x| libm::log(x) / libm::log(base)),
    }
}

fn random(host: &Host, stack: Stack) -> Returns {
    let (low, high) = match stack.top() {
        0 => return stack.give(Scalar::Float(host.random(|random| random.unit()))),
        1 => (1, integer(stack, 1, "random")?),
        _ => (integer(stack, 1, "random")?, integer(stack, 2, "random")?),
    };
    if low > high {
        return Err(Fault::new(format!("`random`: there is no number from {low} up to {high}")).about("random"));
    }
    stack.give(Scalar::Int(host.random(|random| random.between(low, high))))
}

fn print(host: &Host, stack: Stack) -> Returns {
    if let Some(line) = stack.text(1) {
        host.output.print(&line);
    }
    Ok(0)
}

/// As Lua's, but blind to the engine's own probes.
fn getmetatable(_: &Host, stack: Stack) -> Returns {
    stack.set_top(1);
    if !push_own_metatable(stack, 1) {
        return stack.give(Scalar::Nil);
    }
    if stack.is_nil(stack.push_field(2, "__metatable")) {
        stack.pop(1);
    }
    Ok(1)
}

/// The keys of argument 1, all of which must have an order.
fn orderable_keys<'a>(stack: Stack<'a>, name: &str) -> Result<Vec<SortKey<'a>>, Fault> {
    if !stack.is_table(1) {
        return Err(stack.mismatch(1, name, "a table"));
    }
    let keys = stack.unsorted_keys(1)?;
    if keys.is_complete { Ok(keys.list) } else { Err(unordered()) }
}

fn sorted_keys(_: &Host, stack: Stack) -> Returns {
    let mut keys = orderable_keys(stack, "pairs")?;
    keys.sort_unstable_by(SortKey::order);
    let list = stack.push_table(keys.len(), 0);
    for (key, position) in keys.iter().zip(1..) {
        key.push(stack);
        stack.set_at(list, position);
    }
    Ok(1)
}

fn first_key(_: &Host, stack: Stack) -> Returns {
    match orderable_keys(stack, "next")?.into_iter().min_by(SortKey::order) {
        Some(key) => key.push(stack),
        None => stack.push_nil(),
    }
    Ok(1)
}

/// The number of the load, tick or draw that is running, by which a cache can tell that it is stale.
fn stretch(_: &Host, stack: Stack) -> Returns {
    stack.give(Scalar::Int(stack.meter().stretches() as i64))
}
