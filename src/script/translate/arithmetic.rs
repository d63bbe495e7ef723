//! Lua's operators and `math`, for all the lanes of a register. Each gives Lua's result to the last bit, or fails.

use super::atom::{Atom, LARGEST_INTEGER};
use super::register::{LANES, Mask, Register, lanes_in, mask_where};
use crate::script::sandbox::log_to_base;

/// An operator with one operand ignores the second.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Negate,
    /// `^ 2`, which is always a float.
    Square,
    SquareRoot,
    Absolute,
    Floor,
    Ceiling,
    Truncate,
    // The rest go lane by lane.
    Power,
    /// `math.fmod`.
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    /// By its place in [`FLOAT_FUNCTIONS`].
    Function(u8),
}

pub struct FloatFunction {
    pub name: &'static str,
    /// It stands only for calls with so many.
    pub arguments: usize,
    run: fn(f64, f64) -> f64,
}

const fn function(name: &'static str, arguments: usize, run: fn(f64, f64) -> f64) -> FloatFunction {
    FloatFunction { name, arguments, run }
}

/// As `sandbox/numbers.rs` defines them.
pub const FLOAT_FUNCTIONS: [FloatFunction; 17] = [
    function("sin", 1, |x, _| libm::sin(x)),
    function("cos", 1, |x, _| libm::cos(x)),
    function("tan", 1, |x, _| libm::tan(x)),
    function("asin", 1, |x, _| libm::asin(x)),
    function("acos", 1, |x, _| libm::acos(x)),
    function("sinh", 1, |x, _| libm::sinh(x)),
    function("cosh", 1, |x, _| libm::cosh(x)),
    function("tanh", 1, |x, _| libm::tanh(x)),
    function("exp", 1, |x, _| libm::exp(x)),
    function("log10", 1, |x, _| libm::log10(x)),
    function("log", 1, |x, _| libm::log(x)),
    function("log", 2, log_to_base),
    function("atan", 1, |y, _| libm::atan2(y, 1.0)),
    function("atan", 2, libm::atan2),
    function("atan2", 1, |y, _| libm::atan2(y, 1.0)),
    function("atan2", 2, libm::atan2),
    function("pow", 2, libm::pow),
];

impl Operator {
    /// Whether it pays to work out only the lanes that need it.
    pub fn goes_lane_by_lane(self) -> bool {
        use Operator::{BitAnd, BitOr, BitXor, Function, Modulo, Power, Remainder, ShiftLeft, ShiftRight};
        matches!(self, Modulo | Power | Remainder | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight | Function(_))
    }

    /// Lanes that are not `wanted` may be left out.
    #[inline(always)]
    pub fn apply(self, out: &mut Register, a: &Register, b: &Register, wanted: Mask) {
        out.clear_masks();
        out.failed = a.words | b.words;
        let both_integers = a.integers & b.integers;
        let integers = match self {
            Self::Add => all_lanes(out, a, b, both_integers, |a, b| a + b),
            Self::Subtract => all_lanes(out, a, b, both_integers, |a, b| a - b),
            Self::Multiply => all_lanes(out, a, b, both_integers, |a, b| a * b),
            Self::Divide => all_lanes(out, a, b, 0, |a, b| a / b),
            Self::FloorDivide => all_lanes(out, a, b, both_integers, |a, b| (a / b).floor()),
            Self::Modulo => modulo(out, a, b, wanted),
            Self::Negate => all_lanes(out, a, b, a.integers, |a, _| -a),
            Self::Square => all_lanes(out, a, b, 0, |a, _| a * a),
            Self::SquareRoot => all_lanes(out, a, b, 0, |a, _| a.sqrt()),
            Self::Absolute => all_lanes(out, a, b, a.integers, |a, _| a.abs()),
            Self::Floor => all_lanes(out, a, b, Mask::MAX, |a, _| a.floor()),
            Self::Ceiling => all_lanes(out, a, b, Mask::MAX, |a, _| a.ceil()),
            Self::Truncate => all_lanes(out, a, b, Mask::MAX, |a, _| a.trunc()),
            _ => self.lane_by_lane(out, a, b, wanted & !out.failed),
        };
        out.mark_as_integers(integers);
    }

    /// Gives the lanes that are integers.
    #[inline(never)]
    fn lane_by_lane(self, out: &mut Register, a: &Register, b: &Register, wanted: Mask) -> Mask {
        let (run, integers): (fn(f64, f64) -> f64, Mask) = match self {
            Self::Power => (|a, b| if b == 2.0 { a * a } else { libm::pow(a, b) }, 0),
            Self::Remainder => (|a, b| a % b, a.integers & b.integers),
            Self::BitAnd => (|a, b| on_bits(a, b, |a, b| a & b), wanted),
            Self::BitOr => (|a, b| on_bits(a, b, |a, b| a | b), wanted),
            Self::BitXor => (|a, b| on_bits(a, b, |a, b| a ^ b), wanted),
            Self::ShiftLeft => (|a, b| on_bits(a, b, shift_left), wanted),
            Self::ShiftRight => (|a, b| on_bits(a, b, |a, b| shift_left(a, -b)), wanted),
            Self::Function(index) => (FLOAT_FUNCTIONS[usize::from(index)].run, 0),
            _ => unreachable!("the other operators work on all lanes"),
        };
        // Entities that came together often have the same numbers.
        let mut last = None;
        let mut result = 0.0;
        for lane in lanes_in(wanted) {
            let operands = Some([a.lanes[lane].to_bits(), b.lanes[lane].to_bits()]);
            if operands != last {
                result = run(a.lanes[lane], b.lanes[lane]);
                last = operands;
            }
            out.lanes[lane] = result;
        }
        integers & wanted
    }
}

/// Hands back `integers`.
#[inline(always)]
fn all_lanes(out: &mut Register, a: &Register, b: &Register, integers: Mask, run: impl Fn(f64, f64) -> f64) -> Mask {
    for lane in 0..LANES {
        out.lanes[lane] = run(a.lanes[lane], b.lanes[lane]);
    }
    integers
}

/// Gives the lanes that are integers.
#[inline(always)]
fn modulo(out: &mut Register, a: &Register, b: &Register, wanted: Mask) -> Mask {
    let integers = all_lanes(out, a, b, a.integers & b.integers, |a, b| a - (a / b).floor() * b);
    let floats = wanted & !integers;
    if floats != 0 {
        // For floats that formula is exact only while the quotient is 0 or 1, as it is when a number wraps around.
        let wraps = mask_where(|lane| {
            let [a, b] = [a.lanes[lane], b.lanes[lane]];
            (a > 0.0) & (a < 1.5 * b) & (b <= LARGEST_INTEGER)
        });
        for lane in lanes_in(floats & !wraps) {
            out.lanes[lane] = float_modulo(a.lanes[lane], b.lanes[lane]);
        }
    }
    integers
}

/// The result has the sign of `b`.
fn float_modulo(a: f64, b: f64) -> f64 {
    let remainder = a % b;
    let has_wrong_sign = if remainder > 0.0 { b < 0.0 } else { remainder < 0.0 && b > 0.0 };
    if has_wrong_sign { remainder + b } else { remainder }
}

/// NaN, which fails as an integer, unless both are whole and the result fits.
fn on_bits(a: f64, b: f64, run: fn(i64, i64) -> i64) -> f64 {
    let result = whole(a).zip(whole(b)).map(|(a, b)| run(a, b));
    result.filter(|&result| Atom::integer(result).is_some()).map_or(f64::NAN, |result| result as f64)
}

/// The integer that Lua would take a number for.
pub fn whole(number: f64) -> Option<i64> {
    (number.abs() <= LARGEST_INTEGER && number as i64 as f64 == number).then_some(number as i64)
}

/// Zeros come in from either side.
fn shift_left(bits: i64, by: i64) -> i64 {
    let distance = u32::try_from(by.unsigned_abs()).unwrap_or(u32::MAX);
    let shifted = if by < 0 { (bits as u64).unbounded_shr(distance) } else { (bits as u64).unbounded_shl(distance) };
    shifted as i64
}
