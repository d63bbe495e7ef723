//! The part of `math` that Lua's own would not repeat in every run and on every machine.

use crate::fault::Fault;
use crate::script::context::{Context, Native, Returns, Stack};
use crate::script::lua::Index;
use crate::values::Scalar;

// The system's own mathematics may round differently on another machine, so these come from `libm`.
// `translate/arithmetic.rs` has each of them too.
pub const NATIVES: [(&str, Native); 15] = [
    ("sin", Native::new(|_, stack| apply(stack, "sin", libm::sin))),
    ("cos", Native::new(|_, stack| apply(stack, "cos", libm::cos))),
    ("tan", Native::new(|_, stack| apply(stack, "tan", libm::tan))),
    ("asin", Native::new(|_, stack| apply(stack, "asin", libm::asin))),
    ("acos", Native::new(|_, stack| apply(stack, "acos", libm::acos))),
    ("sinh", Native::new(|_, stack| apply(stack, "sinh", libm::sinh))),
    ("cosh", Native::new(|_, stack| apply(stack, "cosh", libm::cosh))),
    ("tanh", Native::new(|_, stack| apply(stack, "tanh", libm::tanh))),
    ("exp", Native::new(|_, stack| apply(stack, "exp", libm::exp))),
    ("log10", Native::new(|_, stack| apply(stack, "log10", libm::log10))),
    ("atan", Native::new(atan)),
    ("atan2", Native::new(atan)),
    ("log", Native::new(log)),
    ("pow", Native::new(pow)),
    ("random", Native::new(random)),
];

#[inline(always)]
fn number(stack: Stack, index: Index, name: &str) -> Result<f64, Fault> {
    stack.as_number(index).ok_or_else(|| stack.mismatch(index, name, "a number"))
}

#[inline]
fn apply(stack: Stack, name: &str, function: impl Fn(f64) -> f64) -> Returns {
    stack.give(Scalar::Float(function(number(stack, 1, name)?)))
}

fn atan(_: &Context, stack: Stack) -> Returns {
    let x = if stack.is_nil(2) { 1.0 } else { number(stack, 2, "atan")? };
    apply(stack, "atan", |y| libm::atan2(y, x))
}

fn log(_: &Context, stack: Stack) -> Returns {
    if stack.is_nil(2) {
        return apply(stack, "log", libm::log);
    }
    let base = number(stack, 2, "log")?;
    apply(stack, "log", |x| log_to_base(x, base))
}

pub fn log_to_base(x: f64, base: f64) -> f64 {
    match base {
        2.0 => libm::log2(x),
        10.0 => libm::log10(x),
        _ => libm::log(x) / libm::log(base),
    }
}

fn pow(_: &Context, stack: Stack) -> Returns {
    let exponent = number(stack, 2, "pow")?;
    apply(stack, "pow", |base| libm::pow(base, exponent))
}

fn random(context: &Context, stack: Stack) -> Returns {
    let bound = |index: Index| stack.as_integer(index).ok_or_else(|| stack.mismatch(index, "random", "a whole number"));
    let (low, high) = match stack.top() {
        0 => return stack.give(Scalar::Float(context.random(|random| random.unit()))),
        1 if bound(1)? == 0 => (i64::MIN, i64::MAX),
        1 => (1, bound(1)?),
        2 => (bound(1)?, bound(2)?),
        _ => return Err(Fault::new("`random`: wrong number of arguments").about("random")),
    };
    if low > high {
        return Err(Fault::new(format!("`random`: there is no number from {low} up to {high}")).about("random"));
    }
    stack.give(Scalar::Int(context.random(|random| random.between(low, high))))
}
