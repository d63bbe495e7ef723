//! The conversions of a float that C libraries disagree on: `%a`, which `%q` uses too, and `%#g`.

const FRACTION_BITS: u32 = 52;
const FRACTION_DIGITS: usize = 13;
const EXPONENT_BIAS: i64 = 1023;

// Those of `%g`.
const USUAL_PRECISION: usize = 6;
const LEAST_PLAIN_EXPONENT: isize = -4;

/// What stands between the `%` and the letter.
#[derive(Default)]
pub struct FormatSpec<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
}

impl<'a> FormatSpec<'a> {
    /// `None` for what Lua refuses.
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let text = str::from_utf8(text).ok()?;
        let sizes = text.trim_start_matches(['-', '+', ' ', '#', '0']);
        let size = |digits: &str| match digits.len() {
            0 => Some(0),
            1 | 2 if digits.bytes().all(|digit| digit.is_ascii_digit()) => digits.parse().ok(),
            _ => None,
        };
        let (width, precision) = match sizes.split_once('.') {
            Some((width, precision)) => (size(width)?, Some(size(precision)?)),
            None => (size(sizes)?, None),
        };
        Some(Self { flags: &text[..text.len() - sizes.len()], width, precision })
    }

    /// Whether a `%g` keeps its point and its zeros.
    pub fn is_alternate(&self) -> bool {
        self.flags.contains('#')
    }

    /// `%a`, as glibc writes it.
    pub fn hexadecimal(&self, number: f64) -> String {
        self.write(number, "0x", Self::hexadecimal_digits)
    }

    /// `%#g`.
    pub fn with_all_digits(&self, number: f64) -> String {
        self.write(number, "", Self::decimal_digits)
    }

    fn write(&self, number: f64, prefix: &str, digits: fn(&Self, f64) -> String) -> String {
        let sign = match number.is_sign_negative() && !number.is_nan() {
            true => "-",
            false if self.flags.contains('+') => "+",
            false if self.flags.contains(' ') => " ",
            false => "",
        };
        let (prefix, digits) = match number {
            _ if number.is_nan() => ("", "nan".to_owned()),
            _ if number.is_infinite() => ("", "inf".to_owned()),
            _ => (prefix, digits(self, number.abs())),
        };
        let missing = self.width.saturating_sub(sign.len() + prefix.len() + digits.len());
        if self.flags.contains('-') {
            format!("{sign}{prefix}{digits}{}", " ".repeat(missing))
        } else if self.flags.contains('0') && number.is_finite() {
            format!("{sign}{prefix}{}{digits}", "0".repeat(missing))
        } else {
            format!("{}{sign}{prefix}{digits}", " ".repeat(missing))
        }
    }

    /// Such as `2.50` or `1.00e+15`.
    fn decimal_digits(&self, magnitude: f64) -> String {
        let with_point = |digits: &str| if digits.contains('.') { digits.to_owned() } else { format!("{digits}.") };
        let after_first = self.precision.unwrap_or(USUAL_PRECISION).max(1) - 1;
        let scientific = format!("{magnitude:.after_first$e}");
        let (digits, exponent) = scientific.split_once('e').expect("it has an exponent");
        let exponent: isize = exponent.parse().expect("an exponent is a number");
        match after_first.checked_add_signed(-exponent) {
            Some(decimals) if exponent >= LEAST_PLAIN_EXPONENT => with_point(&format!("{magnitude:.decimals$}")),
            _ => format!("{}e{exponent:+03}", with_point(digits)),
        }
    }

    /// Such as `1.8p+1`.
    fn hexadecimal_digits(&self, magnitude: f64) -> String {
        let fraction_of = |bits: u64| bits & ((1 << FRACTION_BITS) - 1);
        let bits = magnitude.to_bits();
        let (mut significand, exponent) = match (bits >> FRACTION_BITS) as i64 {
            0 if bits == 0 => (0, 0),
            0 => (bits, 1 - EXPONENT_BIAS),
            stored => (1 << FRACTION_BITS | fraction_of(bits), stored - EXPONENT_BIAS),
        };
        if let Some(kept @ ..FRACTION_DIGITS) = self.precision {
            significand = rounded_to_even(significand, 4 * (FRACTION_DIGITS - kept));
        }
        let all = format!("{:013x}", fraction_of(significand));
        let fraction = match self.precision {
            Some(count) => format!("{all:0<count$.count$}"),
            None => all.trim_end_matches('0').to_owned(),
        };
        let point = if fraction.is_empty() && !self.is_alternate() { "" } else { "." };
        format!("{}{point}{fraction}p{exponent:+}", significand >> FRACTION_BITS)
    }
}

/// The nearest number whose lowest bits are zero.
fn rounded_to_even(number: u64, dropped_bits: usize) -> u64 {
    let is_odd = (number >> dropped_bits) & 1;
    let below_half = (1 << (dropped_bits - 1)) - 1;
    (number + below_half + is_odd) >> dropped_bits << dropped_bits
}
