//! `%a` and `%q` of a float. C leaves the first digit of these to each library, so they are written here, as glibc does.

const FRACTION_BITS: u32 = 52;
const FRACTION_DIGITS: usize = 13;
const EXPONENT_BIAS: i64 = 1023;

/// What stands between the `%` and the letter.
#[derive(Default)]
pub struct Layout<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
}

impl<'a> Layout<'a> {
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

    /// The number must be finite.
    pub fn write(&self, number: f64) -> String {
        let sign = match number.is_sign_negative() {
            true => "-",
            false if self.flags.contains('+') => "+",
            false if self.flags.contains(' ') => " ",
            false => "",
        };
        let digits = self.digits(number.abs());
        let missing = self.width.saturating_sub(sign.len() + "0x".len() + digits.len());
        if self.flags.contains('-') {
            format!("{sign}0x{digits}{}", " ".repeat(missing))
        } else if self.flags.contains('0') {
            format!("{sign}0x{}{digits}", "0".repeat(missing))
        } else {
            format!("{}{sign}0x{digits}", " ".repeat(missing))
        }
    }

    /// Such as `1.8p+1`.
    fn digits(&self, magnitude: f64) -> String {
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
        let point = if fraction.is_empty() && !self.flags.contains('#') { "" } else { "." };
        format!("{}{point}{fraction}p{exponent:+}", significand >> FRACTION_BITS)
    }
}

/// The nearest number whose lowest bits are zero.
fn rounded_to_even(number: u64, dropped_bits: usize) -> u64 {
    let is_odd = (number >> dropped_bits) & 1;
    let below_half = (1 << (dropped_bits - 1)) - 1;
    (number + below_half + is_odd) >> dropped_bits << dropped_bits
}
