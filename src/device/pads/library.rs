//! Pads on Windows and macOS, through gilrs.

use super::{Axis, Change, PRESS_TILT, RELEASE_TILT};
use crate::content::keys::PAD;
use gilrs::{Button, EventType, Gilrs, GilrsBuilder};

/// In the order of [`PAD`].
#[rustfmt::skip]
const BUTTONS: [Button; PAD.len()] = [
    Button::South, Button::East, Button::West, Button::North,
    Button::DPadUp, Button::DPadDown, Button::DPadLeft, Button::DPadRight,
    Button::LeftTrigger, Button::RightTrigger, Button::LeftTrigger2, Button::RightTrigger2,
];

fn button_name(button: Button) -> Option<&'static str> {
    let mut names = BUTTONS.into_iter().zip(PAD).chain([(Button::Start, "pad_start")]);
    names.find(|&(known, _)| known == button).map(|(_, name)| name)
}

/// For gilrs, up is positive.
fn change_of(event: EventType) -> Option<Change> {
    Some(match event {
        EventType::ButtonPressed(button, _) => Change::Button(button_name(button)?, true),
        EventType::ButtonReleased(button, _) => Change::Button(button_name(button)?, false),
        EventType::AxisChanged(gilrs::Axis::LeftStickX, value, _) => Change::Axis(Axis::LeftX, value),
        EventType::AxisChanged(gilrs::Axis::LeftStickY, value, _) => Change::Axis(Axis::LeftY, -value),
        EventType::AxisChanged(gilrs::Axis::RightStickX, value, _) => Change::Axis(Axis::RightX, value),
        EventType::AxisChanged(gilrs::Axis::RightStickY, value, _) => Change::Axis(Axis::RightY, -value),
        EventType::Disconnected => Change::Gone,
        _ => return None,
    })
}

pub struct Source(Gilrs);

impl Source {
    pub fn open() -> Option<Self> {
        GilrsBuilder::new().set_axis_to_btn(PRESS_TILT, RELEASE_TILT).build().ok().map(Self)
    }

    /// Each with a number that tells its pad from the others.
    pub fn changes(&mut self) -> Vec<(usize, Change)> {
        let events = std::iter::from_fn(|| self.0.next_event());
        events.filter_map(|event| Some((event.id.into(), change_of(event.event)?))).collect()
    }
}
