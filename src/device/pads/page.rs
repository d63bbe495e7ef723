//! Pads in a browser, which gives those that it knows one standard layout.

use super::{Axis, Change};
use crate::system::page;
use serde::Deserialize;

#[rustfmt::skip]
const BUTTONS: [(usize, &str); 13] = [
    (0, "pad_a"), (1, "pad_b"), (2, "pad_x"), (3, "pad_y"), (4, "pad_lb"), (5, "pad_rb"), (6, "pad_lt"), (7, "pad_rt"),
    (9, "pad_start"), (12, "pad_up"), (13, "pad_down"), (14, "pad_left"), (15, "pad_right"),
];
const AXES: [Axis; 4] = [Axis::LeftX, Axis::LeftY, Axis::RightX, Axis::RightY];

/// Of any other pad, the face and shoulder buttons and the first stick are all that is likely to be in its place. Its
/// other axes may be triggers, which rest at one end.
const TRUSTED_BUTTONS: usize = 6;
const TRUSTED_AXES: usize = 2;

/// One pad as it is now.
#[derive(Deserialize)]
struct State {
    index: usize,
    mapping: String,
    buttons: Vec<bool>,
    axes: Vec<f32>,
}

pub struct Source {
    /// Those of the last frame.
    known: Vec<usize>,
}

impl Source {
    pub fn open() -> Option<Self> {
        Some(Self { known: Vec::new() })
    }

    /// A browser tells of states and not of changes, but a change to what is so already does nothing.
    pub fn changes(&mut self) -> Vec<(usize, Change)> {
        let mut pads: Vec<State> = page::ask_for_json("pads").unwrap_or_default();
        for pad in pads.iter_mut().filter(|pad| pad.mapping != "standard") {
            pad.buttons.truncate(TRUSTED_BUTTONS);
            pad.axes.truncate(TRUSTED_AXES);
        }
        let gone = self.known.iter().filter(|&&index| pads.iter().all(|pad| pad.index != index));
        let mut changes: Vec<_> = gone.map(|&index| (index, Change::Gone)).collect();
        for pad in &pads {
            for (number, name) in BUTTONS {
                changes.push((pad.index, Change::Button(name, pad.buttons.get(number) == Some(&true))));
            }
            for (axis, &tilt) in AXES.into_iter().zip(&pad.axes) {
                changes.push((pad.index, Change::Axis(axis, tilt)));
            }
        }
        self.known = pads.iter().map(|pad| pad.index).collect();
        changes
    }
}
