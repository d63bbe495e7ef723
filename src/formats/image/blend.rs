//! The blend modes of Aseprite and Tiled. The formulas are those of <https://www.w3.org/TR/compositing-1/>, with three more. They are worked
//! in whole numbers wherever Aseprite does so, since its rounding shows in the last bit.

use crate::values::Color;

#[derive(Clone, Copy)]
pub enum BlendMode {
    Normal,
    /// Mixes red, green and blue each by itself. The function takes the value below and the one above, from 0 to 255.
    ByChannel(fn(i32, i32) -> i32),
    /// Mixes the colour below and the one above as wholes.
    ByColor(fn(Rgb, Rgb) -> Rgb),
}

/// From 0 to 1.
type Rgb = [f64; 3];

impl BlendMode {
    /// The mode that has this number in an Aseprite file.
    pub fn numbered(number: u16) -> Option<Self> {
        Some(match number {
            0 => Self::Normal,
            1 => Self::ByChannel(multiply),
            2 => Self::ByChannel(screen),
            3 => Self::ByChannel(overlay),
            4 => Self::ByChannel(i32::min),
            5 => Self::ByChannel(i32::max),
            6 => Self::ByChannel(color_dodge),
            7 => Self::ByChannel(color_burn),
            8 => Self::ByChannel(hard_light),
            9 => Self::ByChannel(soft_light),
            10 => Self::ByChannel(difference),
            11 => Self::ByChannel(exclusion),
            12 => Self::ByColor(hue),
            13 => Self::ByColor(saturation),
            14 => Self::ByColor(color),
            15 => Self::ByColor(luminosity),
            16 => Self::ByChannel(addition),
            17 => Self::ByChannel(subtract),
            18 => Self::ByChannel(divide),
            _ => return None,
        })
    }
}

pub fn both_opacities(first: u8, second: u8) -> u8 {
    multiply(first.into(), second.into()) as u8
}

/// What is seen when `above` lies on `below`.
#[inline]
pub fn blend(below: Color, above: Color, mode: BlendMode, opacity: u8) -> Color {
    let alpha = both_opacities(above[3], opacity);
    if alpha == 0 {
        return below;
    }
    let unmixed = [above[0], above[1], above[2], alpha];
    if below[3] == 0 {
        return unmixed;
    }
    let [red, green, blue] = match mode {
        BlendMode::Normal => return cover(below, unmixed),
        BlendMode::ByChannel(mix) => [0, 1, 2].map(|channel| mix(below[channel].into(), above[channel].into()) as u8),
        BlendMode::ByColor(mix) => mix(to_rgb(below), to_rgb(above)).map(|channel| (channel * 255.0) as u8),
    };
    // A mode acts only as far as there is something below to mix with. Aseprite goes towards the mixed colour twice:
    // by the alpha below, and then by the share that both colours cover.
    let mixed = cover(below, [red, green, blue, alpha]);
    let partly_mixed = towards(cover(below, unmixed), mixed, below[3]);
    towards(partly_mixed, mixed, both_opacities(below[3], alpha))
}

/// The normal mode, for colours that are not clear.
fn cover(below: Color, above: Color) -> Color {
    if above[3] == 255 {
        return above;
    }
    let below = below.map(i32::from);
    let above = above.map(i32::from);
    let alpha = screen(below[3], above[3]);
    let mix = |channel: usize| below[channel] + (above[channel] - below[channel]) * above[3] / alpha;
    [mix(0) as u8, mix(1) as u8, mix(2) as u8, alpha as u8]
}

/// Goes a `share`, out of 255, of the way from one colour to another.
fn towards(from: Color, to: Color, share: u8) -> Color {
    std::array::from_fn(|channel| {
        let start = i32::from(from[channel]);
        (start + multiply(i32::from(to[channel]) - start, share.into())) as u8
    })
}

/// The product over 255, rounded.
fn multiply(below: i32, above: i32) -> i32 {
    let product = below * above + 128;
    (product + (product >> 8)) >> 8
}

fn screen(below: i32, above: i32) -> i32 {
    below + above - multiply(below, above)
}

fn overlay(below: i32, above: i32) -> i32 {
    hard_light(above, below)
}

fn color_dodge(below: i32, above: i32) -> i32 {
    divide(below, 255 - above)
}

fn color_burn(below: i32, above: i32) -> i32 {
    255 - divide(255 - below, above)
}

fn hard_light(below: i32, above: i32) -> i32 {
    if above < 128 { multiply(below, 2 * above) } else { screen(below, 2 * above - 255) }
}

fn soft_light(below: i32, above: i32) -> i32 {
    let below = f64::from(below) / 255.0;
    let above = f64::from(above) / 255.0;
    let mixed = if above <= 0.5 {
        below - (1.0 - 2.0 * above) * below * (1.0 - below)
    } else {
        let lightest = if below <= 0.25 { ((16.0 * below - 12.0) * below + 4.0) * below } else { below.sqrt() };
        below + (2.0 * above - 1.0) * (lightest - below)
    };
    (mixed * 255.0).round() as i32
}

fn difference(below: i32, above: i32) -> i32 {
    (below - above).abs()
}

fn exclusion(below: i32, above: i32) -> i32 {
    below + above - 2 * multiply(below, above)
}

fn addition(below: i32, above: i32) -> i32 {
    (below + above).min(255)
}

fn subtract(below: i32, above: i32) -> i32 {
    (below - above).max(0)
}

/// Black stays black, even when it is divided by black.
fn divide(below: i32, above: i32) -> i32 {
    match (below, above) {
        (0, _) => 0,
        (_, 0) => 255,
        _ => ((below * 255 + above / 2) / above).min(255),
    }
}

fn hue(below: Rgb, above: Rgb) -> Rgb {
    with_luminosity(with_saturation(above, saturation_of(below)), luminosity_of(below))
}

fn saturation(below: Rgb, above: Rgb) -> Rgb {
    with_luminosity(with_saturation(below, saturation_of(above)), luminosity_of(below))
}

fn color(below: Rgb, above: Rgb) -> Rgb {
    with_luminosity(above, luminosity_of(below))
}

fn luminosity(below: Rgb, above: Rgb) -> Rgb {
    with_luminosity(below, luminosity_of(above))
}

fn to_rgb([red, green, blue, _]: Color) -> Rgb {
    [red, green, blue].map(|channel| f64::from(channel) / 255.0)
}

fn lowest([red, green, blue]: Rgb) -> f64 {
    red.min(green).min(blue)
}

fn highest([red, green, blue]: Rgb) -> f64 {
    red.max(green).max(blue)
}

fn luminosity_of([red, green, blue]: Rgb) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn saturation_of(color: Rgb) -> f64 {
    highest(color) - lowest(color)
}

fn with_saturation(color: Rgb, wanted: f64) -> Rgb {
    let present = saturation_of(color);
    if present == 0.0 {
        return [0.0; 3];
    }
    color.map(|channel| (channel - lowest(color)) * wanted / present)
}

fn with_luminosity(color: Rgb, wanted: f64) -> Rgb {
    let shift = wanted - luminosity_of(color);
    let mut color = color.map(|channel| channel + shift);
    // A colour that has left the range is drawn in towards its grey, which keeps its luminosity.
    let grey = luminosity_of(color);
    let low = lowest(color);
    let high = highest(color);
    if low < 0.0 {
        color = color.map(|channel| grey + (channel - grey) * grey / (grey - low));
    }
    if high > 1.0 {
        color = color.map(|channel| grey + (channel - grey) * (1.0 - grey) / (high - grey));
    }
    color
}
