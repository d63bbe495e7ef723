//! What the keys and axes of one pad stand for.

use crate::device::pads::{Axis, Change, PRESS_TILT, RELEASE_TILT};
use evdev::{AbsoluteAxisCode as Abs, KeyCode as Key};

/// What the kernel tells of a pad. Keys and axes are in the order of their codes.
pub struct Hardware {
    /// The bus, the vendor, the product and its version.
    pub id: [u16; 4],
    pub keys: Vec<Key>,
    pub axes: Vec<Range>,
}

#[derive(Clone, Copy)]
pub struct Range {
    pub axis: Abs,
    pub low: i32,
    pub high: i32,
    /// When the pad was found.
    pub now: i32,
}

impl Range {
    /// From -1 to 1.
    pub fn tilt(self, value: i32) -> f32 {
        let [low, high] = [self.low, self.high].map(|end| end as f32);
        if low < high { (2.0 * (value as f32 - low) / (high - low) - 1.0).clamp(-1.0, 1.0) } else { 0.0 }
    }

    /// Some drivers use the codes of a cross for a trackpad.
    pub fn is_of_a_hat(self) -> bool {
        (Abs::ABS_HAT0X.0..=Abs::ABS_HAT3Y.0).contains(&self.axis.0) && self.low >= -1 && self.high <= 1
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Control {
    Key(Key),
    Axis(Abs),
}

/// From where something begins to where it ends.
pub type Travel = [f32; 2];
pub const WHOLE: Travel = [-1.0, 1.0];
pub const POSITIVE: Travel = [0.0, 1.0];
pub const NEGATIVE: Travel = [0.0, -1.0];

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Button(&'static str),
    Stick(Axis, Travel),
}

pub struct Binding {
    control: Control,
    travel: Travel,
    meaning: Meaning,
    /// How much of its travel the control has gone, from 0 to 1.
    share: f32,
    is_down: bool,
}

impl Binding {
    pub fn new(control: Control, travel: Travel, meaning: Meaning) -> Self {
        Self { control, travel, meaning, share: 0.0, is_down: false }
    }

    fn move_to(&mut self, tilt: f32) {
        let [from, to] = self.travel;
        self.share = ((tilt - from) / (to - from)).clamp(0.0, 1.0);
        self.is_down = self.share > if self.is_down { RELEASE_TILT } else { PRESS_TILT };
    }
}

pub struct PadLayout {
    axes: Vec<Range>,
    bindings: Vec<Binding>,
}

impl PadLayout {
    pub fn new(hardware: Hardware, bindings: Vec<Binding>) -> Self {
        let mut layout = Self { axes: hardware.axes.clone(), bindings };
        for range in hardware.axes {
            layout.changes(Control::Axis(range.axis), range.now);
        }
        layout
    }

    pub fn changes(&mut self, control: Control, value: i32) -> Vec<Change> {
        let tilt = match control {
            Control::Key(_) => f32::from(value != 0),
            Control::Axis(axis) => self.axes.iter().find(|range| range.axis == axis).map_or(0.0, |it| it.tilt(value)),
        };
        let mut meanings = Vec::new();
        for binding in self.bindings.iter_mut().filter(|binding| binding.control == control) {
            binding.move_to(tilt);
            meanings.push(binding.meaning);
        }
        meanings.into_iter().map(|meaning| self.state_of(meaning)).collect()
    }

    /// Several controls may mean one thing, as a trigger that is both a key and an axis does.
    fn state_of(&self, meaning: Meaning) -> Change {
        match meaning {
            Meaning::Button(name) => {
                Change::Button(name, self.bindings.iter().any(|binding| binding.meaning == meaning && binding.is_down))
            }
            Meaning::Stick(axis, _) => {
                let tilt_by = |binding: &Binding| match binding.meaning {
                    Meaning::Stick(own, [from, to]) if own == axis => from + (to - from) * binding.share,
                    _ => 0.0,
                };
                Change::Axis(axis, self.bindings.iter().map(tilt_by).sum::<f32>().clamp(-1.0, 1.0))
            }
        }
    }
}
