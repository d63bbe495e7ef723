//! Colours, and how scripts write them.

use super::scalar::Scalar;
use crate::fault::Fault;

/// Red, green, blue and opacity.
pub type Color = [u8; 4];

/// Reads `"#rgb"` or `"#rrggbb"`, either with an alpha or without, or one of the names of CSS.
#[inline]
pub fn parse_color(value: Scalar, name: &str) -> Result<Color, Fault> {
    let color = value
        .text(name)
        .ok()
        .and_then(|text| from_hex(text).or_else(|| from_hex(text.trim())).or_else(|| from_name(text.trim())));
    color.ok_or_else(|| value.mismatch(name, "a colour such as \"#40a0ff\" or \"teal\""))
}

#[inline]
fn from_hex(text: &str) -> Option<Color> {
    let digits = text.strip_prefix('#')?.as_bytes();
    let per_channel = match digits.len() {
        3 | 4 => 1,
        6 | 8 => 2,
        _ => return None,
    };
    let mut color = [255; 4];
    for (channel, digits) in color.iter_mut().zip(digits.chunks(per_channel)) {
        // A lone digit stands for itself twice.
        let high = char::from(digits[0]).to_digit(16)?;
        let low = char::from(digits[per_channel - 1]).to_digit(16)?;
        *channel = (high * 16 + low) as u8;
    }
    Some(color)
}

fn from_name(name: &str) -> Option<Color> {
    // The library reads `rgb(...)` and other spaces too, whose rounding is not ours to promise.
    let is_a_name = name.bytes().all(|letter| letter.is_ascii_alphabetic());
    let named = color::parse_color(name).ok().filter(|_| is_a_name)?;
    Some(named.components.map(|share| (share * 255.0).round() as u8))
}

pub fn color_name([red, green, blue, alpha]: Color) -> String {
    let opacity = if alpha == 255 { String::new() } else { format!("{alpha:02x}") };
    format!("#{red:02x}{green:02x}{blue:02x}{opacity}")
}

/// Multiplies two colours, channel by channel.
#[inline]
pub fn tinted(color: Color, tint: Color) -> Color {
    std::array::from_fn(|channel| ((u16::from(color[channel]) * u16::from(tint[channel]) + 127) / 255) as u8)
}
