//! From a picture to the bytes of a panel's LEDs.

use crate::formats::image::Picture;

/// How the strip runs through the panel, and how its LEDs are driven.
#[derive(Clone, Copy)]
pub struct Wiring {
    /// Every second row runs backward.
    pub serpentine: bool,
    /// The picture is turned clockwise by this many degrees first.
    pub rotation: u16,
    /// In percent.
    pub brightness: u8,
    /// Each channel, from 0 to 1, is raised to this power.
    pub gamma: f64,
}

impl Wiring {
    /// The panel's columns and rows.
    pub(super) fn size(self, picture: &Picture) -> (usize, usize) {
        if self.rotation.is_multiple_of(180) {
            (picture.width, picture.height)
        } else {
            (picture.height, picture.width)
        }
    }

    /// What is sent for each value of a channel.
    fn levels(self) -> [u8; 256] {
        std::array::from_fn(|value| {
            let value = value as f64;
            // Written so that a gamma of 1 leaves the value exactly as it is.
            let light = value * (value / 255.0).powf(self.gamma - 1.0);
            (light * f64::from(self.brightness) / 100.0).round() as u8
        })
    }

    /// Red, green and blue for each LED, in the order of the strip.
    pub(super) fn bytes(self, picture: &Picture) -> Vec<u8> {
        let right = picture.width - 1;
        let bottom = picture.height - 1;
        let (columns, _) = self.size(picture);
        let levels = self.levels();
        let led = |index: usize| {
            let row = index / columns;
            let step = index % columns;
            let column = if self.serpentine && row % 2 == 1 { columns - 1 - step } else { step };
            let [red, green, blue, _] = match self.rotation {
                90 => picture.at(row, bottom - column),
                180 => picture.at(right - column, bottom - row),
                270 => picture.at(right - row, column),
                _ => picture.at(column, row),
            };
            [red, green, blue].map(|channel| levels[usize::from(channel)])
        };
        (0..picture.pixels.len()).flat_map(led).collect()
    }
}
