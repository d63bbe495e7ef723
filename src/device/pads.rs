//! Gamepads, through gilrs.

use super::InputEvent;
use crate::collision::Vec2;
use crate::content::keys::PAD;
use gilrs::{Axis, Button, EventType, Gilrs};
use std::collections::BTreeSet;

/// In the order of [`PAD`].
#[rustfmt::skip]
const BUTTONS: [Button; PAD.len()] = [
    Button::South, Button::East, Button::West, Button::North,
    Button::DPadUp, Button::DPadDown, Button::DPadLeft, Button::DPadRight,
    Button::LeftTrigger, Button::RightTrigger, Button::LeftTrigger2, Button::RightTrigger2,
];

/// A direction lets go later than it takes hold, so that a stick at the threshold does not chatter.
const PRESS_TILT: f32 = 0.5;
const RELEASE_TILT: f32 = 0.35;

fn button_name(button: Button) -> Option<&'static str> {
    let mut names = BUTTONS.into_iter().zip(PAD).chain([(Button::Start, "pad_start")]);
    names.find(|&(known, _)| known == button).map(|(_, name)| name)
}

/// The names of the negative and the positive side of an axis that gives directions.
fn sides_of(axis: Axis) -> Option<[&'static str; 2]> {
    match axis {
        Axis::LeftStickX => Some(["pad_left", "pad_right"]),
        Axis::LeftStickY => Some(["pad_down", "pad_up"]),
        _ => None,
    }
}

/// The pad of one player. A direction is down while either the cross or the stick holds it.
#[derive(Default)]
struct Pad {
    id: usize,
    by_buttons: BTreeSet<&'static str>,
    by_stick: BTreeSet<&'static str>,
    /// The left stick and the right.
    tilts: [Vec2; 2],
}

fn set_held(held: &mut BTreeSet<&'static str>, name: &'static str, is_down: bool) {
    if is_down {
        held.insert(name);
    } else {
        held.remove(name);
    }
}

impl Pad {
    fn held(&self) -> BTreeSet<&'static str> {
        &self.by_buttons | &self.by_stick
    }

    fn apply(&mut self, change: Change) {
        match change {
            Change::Button(button, is_down) => {
                if let Some(name) = button_name(button) {
                    set_held(&mut self.by_buttons, name, is_down);
                }
            }
            Change::Axis(axis, value) => {
                match axis {
                    Axis::LeftStickX => self.tilts[0].x = value.into(),
                    Axis::LeftStickY => self.tilts[0].y = (-value).into(),
                    Axis::RightStickX => self.tilts[1].x = value.into(),
                    Axis::RightStickY => self.tilts[1].y = (-value).into(),
                    _ => {}
                }
                for (name, tilt) in sides_of(axis).into_iter().flatten().zip([-value, value]) {
                    let threshold = if self.by_stick.contains(name) { RELEASE_TILT } else { PRESS_TILT };
                    set_held(&mut self.by_stick, name, tilt > threshold);
                }
            }
            Change::Gone => {
                self.by_buttons.clear();
                self.by_stick.clear();
                self.tilts = Default::default();
            }
        }
    }
}

/// What a pad did. gilrs's own events carry codes that only it can make.
#[derive(Clone, Copy)]
enum Change {
    Button(Button, bool),
    Axis(Axis, f32),
    Gone,
}

#[derive(Default)]
pub struct Pads {
    gilrs: Option<Gilrs>,
    /// By player. A pad takes the first free seat with its first press.
    seats: Vec<Option<Pad>>,
}

impl Pads {
    pub fn open() -> Self {
        Self { gilrs: Gilrs::new().ok(), seats: Vec::new() }
    }

    pub fn poll(&mut self, events: &mut Vec<InputEvent>) {
        while let Some(event) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            let change = match event.event {
                EventType::ButtonPressed(button, _) => Change::Button(button, true),
                EventType::ButtonReleased(button, _) => Change::Button(button, false),
                EventType::AxisChanged(axis, value, _) => Change::Axis(axis, value),
                EventType::Disconnected => Change::Gone,
                _ => continue,
            };
            self.translate(event.id.into(), change, events);
        }
    }

    fn free_seat(&mut self) -> usize {
        self.seats.iter().position(Option::is_none).unwrap_or_else(|| {
            self.seats.push(None);
            self.seats.len() - 1
        })
    }

    fn translate(&mut self, id: usize, change: Change, events: &mut Vec<InputEvent>) {
        let own_seat = self.seats.iter().position(|seat| seat.as_ref().is_some_and(|pad| pad.id == id));
        let mut pad = own_seat.and_then(|seat| self.seats[seat].take()).unwrap_or(Pad { id, ..Pad::default() });
        let before = pad.held();
        let tilts_before = pad.tilts;
        pad.apply(change);
        let after = pad.held();
        // A throttle or a drifting stick reports all the time, and must not become player 1.
        if own_seat.is_none() && after.is_empty() {
            return;
        }
        let seat = own_seat.unwrap_or_else(|| self.free_seat());
        for &name in before.difference(&after) {
            events.push(InputEvent::Button { name, pad: seat + 1, down: false });
        }
        for &name in after.difference(&before) {
            events.push(InputEvent::Button { name, pad: seat + 1, down: true });
        }
        for (stick, tilt) in pad.tilts.into_iter().enumerate().filter(|&(stick, tilt)| tilt != tilts_before[stick]) {
            events.push(InputEvent::Stick { pad: seat + 1, stick, tilt });
        }
        if !matches!(change, Change::Gone) {
            self.seats[seat] = Some(pad);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::{Controls, Saved};
    use crate::{Game, Packs};

    #[test]
    fn each_pad_reaches_the_actions_of_its_own_player() {
        let game = Game::load(&Packs::new("shooter"), 1).unwrap();
        let mut pads = Pads::default();
        let mut controls = Controls::default();
        controls.bind(&game, &Saved::default());
        let mut held_after = |id, change| {
            let mut events = Vec::new();
            pads.translate(id, change, &mut events);
            for event in events {
                controls.feed(event);
            }
            controls.take_input().buttons
        };
        let fire = game.action("fire", 1).unwrap();
        let left = game.action("left", 2).unwrap();
        assert_eq!(held_after(7, Change::Button(Button::South, true)), fire);
        assert_eq!(held_after(3, Change::Axis(Axis::LeftStickX, -0.4)), fire);
        assert_eq!(held_after(3, Change::Axis(Axis::LeftStickX, -0.9)), fire | left);
        assert_eq!(held_after(3, Change::Axis(Axis::LeftStickX, -0.4)), fire | left);
        assert_eq!(held_after(7, Change::Gone), left);
        assert_eq!(held_after(9, Change::Button(Button::South, true)), fire | left);
    }

    fn events_of(changes: &[(usize, Change)]) -> Vec<InputEvent> {
        let mut pads = Pads::default();
        let mut events = Vec::new();
        for &(id, change) in changes {
            pads.translate(id, change, &mut events);
        }
        events
    }

    #[test]
    fn both_sticks_are_reported_with_y_down_and_rest_when_the_pad_goes() {
        let events = events_of(&[
            (1, Change::Button(Button::South, true)),
            (1, Change::Axis(Axis::RightStickY, 0.5)),
            (1, Change::Gone),
        ]);
        let right = |y| InputEvent::Stick { pad: 1, stick: 1, tilt: Vec2::new(0.0, y) };
        assert_eq!([events[1], events[3]], [right(-0.5), right(0.0)]);
    }

    #[test]
    fn a_device_that_only_jitters_takes_no_seat() {
        let events = events_of(&[
            (1, Change::Axis(Axis::Unknown, 0.9)),
            (2, Change::Axis(Axis::LeftStickX, 0.1)),
            (3, Change::Button(Button::Unknown, true)),
            (4, Change::Button(Button::South, false)),
            (5, Change::Button(Button::South, true)),
        ]);
        assert_eq!(events, [InputEvent::Button { name: "pad_a", pad: 1, down: true }]);
    }

    #[test]
    fn a_direction_is_held_until_both_the_cross_and_the_stick_let_go() {
        let changes = [
            (1, Change::Button(Button::DPadLeft, true)),
            (1, Change::Axis(Axis::LeftStickX, -1.0)),
            (1, Change::Axis(Axis::LeftStickX, 0.0)),
            (1, Change::Button(Button::DPadLeft, false)),
        ];
        let left = |down| InputEvent::Button { name: "pad_left", pad: 1, down };
        let buttons_of = |changes| {
            Vec::from_iter(events_of(changes).into_iter().filter(|event| matches!(event, InputEvent::Button { .. })))
        };
        assert_eq!(buttons_of(&changes[..3]), [left(true)]);
        assert_eq!(buttons_of(&changes), [left(true), left(false)]);
    }
}
