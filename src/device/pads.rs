//! Gamepads, through gilrs.

use super::InputEvent;
use crate::content::keys::PAD;
use gilrs::{Axis, Button, EventType, Gilrs};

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

/// Turns one axis of a stick into two buttons: one for its negative side and one for its positive.
#[derive(Default)]
struct StickAxis {
    held: [bool; 2],
}

impl StickAxis {
    fn tilt(&mut self, value: f32, names: [&'static str; 2], pad: usize, events: &mut Vec<InputEvent>) {
        for (side, tilt) in [-value, value].into_iter().enumerate() {
            let down = tilt > if self.held[side] { RELEASE_TILT } else { PRESS_TILT };
            if down != self.held[side] {
                self.held[side] = down;
                events.push(InputEvent::Button { name: names[side], pad, down });
            }
        }
    }
}

/// The pad of one player.
#[derive(Default)]
struct Pad {
    id: usize,
    horizontal: StickAxis,
    vertical: StickAxis,
}

/// What a pad did. gilrs's own events carry codes that only it can make.
enum Change {
    Button(Button, bool),
    Axis(Axis, f32),
    Gone,
}

#[derive(Default)]
pub struct Pads {
    gilrs: Option<Gilrs>,
    /// By player. A pad takes the first free place when it is first used.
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

    fn seat_of(&mut self, id: usize) -> usize {
        let own = self.seats.iter().position(|seat| seat.as_ref().is_some_and(|pad| pad.id == id));
        let free = self.seats.iter().position(Option::is_none);
        own.or(free).unwrap_or_else(|| {
            self.seats.push(None);
            self.seats.len() - 1
        })
    }

    fn translate(&mut self, id: usize, change: Change, events: &mut Vec<InputEvent>) {
        let seat = self.seat_of(id);
        let Pad { horizontal, vertical, .. } = self.seats[seat].get_or_insert(Pad { id, ..Pad::default() });
        let pad = seat + 1;
        match change {
            Change::Button(button, down) => {
                if let Some(name) = button_name(button) {
                    events.push(InputEvent::Button { name, pad, down });
                }
            }
            Change::Axis(Axis::LeftStickX, value) => horizontal.tilt(value, ["pad_left", "pad_right"], pad, events),
            Change::Axis(Axis::LeftStickY, value) => vertical.tilt(value, ["pad_down", "pad_up"], pad, events),
            Change::Axis(..) => {}
            Change::Gone => {
                events.extend(PAD.map(|name| InputEvent::Button { name, pad, down: false }));
                self.seats[seat] = None;
            }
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
}
