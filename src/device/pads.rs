//! Gamepads, through gilrs.

use super::Input;
use crate::content::keys::PAD;
use gilrs::{Axis, Button, EventType, Gilrs};

/// In the order of [`PAD`].
    #[rustfmt::skip]
    const BUTTONS: [Button; PAD.len()] = [
        Button::South, Button::East, Button::West, Button::North,
        Button::DPadUp, Button::DPadDown, Button::DPadLeft, Button::DPadRight,
        Button::LeftTrigger, Button::RightTrigger, Button::LeftTrigger2, Button::RightTrigger2,
    ];

/// Turns one axis of a stick into two buttons.
#[derive(Default)]
struct Stick([bool; 2]);

impl Stick {
    /// A direction lets go later than it takes hold, so that a stick at the threshold does not chatter.
    fn tilt(&mut self, value: f32, names: [&'static str; 2], pad: usize, inputs: &mut Vec<Input>) {
        for ((held, name), toward) in self.0.iter_mut().zip(names).zip([-value, value]) {
            let down = toward > if *held { 0.35 } else { 0.5 };
            if std::mem::replace(held, down) != down {
                inputs.push(Input::Button { name, pad, down });
            }
        }
    }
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
    /// By player: the pad's id and its stick. A pad takes the first free place when it is first used.
    seats: Vec<Option<(usize, [Stick; 2])>>,
}

impl Pads {
    pub fn open() -> Self {
        Self { gilrs: Gilrs::new().ok(), seats: Vec::new() }
    }

    pub fn poll(&mut self, inputs: &mut Vec<Input>) {
        while let Some(event) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            let change = match event.event {
                EventType::ButtonPressed(button, _) => Change::Button(button, true),
                EventType::ButtonReleased(button, _) => Change::Button(button, false),
                EventType::AxisChanged(axis, value, _) => Change::Axis(axis, value),
                EventType::Disconnected => Change::Gone,
                _ => continue,
            };
            self.translate(event.id.into(), change, inputs);
        }
    }

    fn translate(&mut self, id: usize, change: Change, inputs: &mut Vec<Input>) {
        let own = self.seats.iter().position(|seat| seat.as_ref().is_some_and(|(known, _)| *known == id));
        let seat = own.or(self.seats.iter().position(Option::is_none)).unwrap_or(self.seats.len());
        self.seats.resize_with(self.seats.len().max(seat + 1), || None);
        let ((_, [across, along]), pad) = (self.seats[seat].get_or_insert((id, Default::default())), seat + 1);
        match change {
            Change::Button(button, down) => {
                let mut names = BUTTONS.into_iter().zip(PAD).chain([(Button::Start, "pad_start")]);
                let name = names.find(|&(known, _)| known == button).map(|(_, name)| name);
                inputs.extend(name.map(|name| Input::Button { name, pad, down }));
            }
            Change::Axis(Axis::LeftStickX, value) => across.tilt(value, ["pad_left", "pad_right"], pad, inputs),
            Change::Axis(Axis::LeftStickY, value) => along.tilt(value, ["pad_down", "pad_up"], pad, inputs),
            Change::Axis(..) => {}
            Change::Gone => {
                inputs.extend(PAD.map(|name| Input::Button { name, pad, down: false }));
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
        let (game, mut pads, mut controls) =
            (Game::load(&Packs::new("shooter"), 1).unwrap(), Pads::default(), Controls::default());
        controls.bind(&game, &Saved::default());
        let mut held_after = |id, change| {
            let mut inputs = Vec::new();
            pads.translate(id, change, &mut inputs);
            inputs.into_iter().for_each(|input| controls.feed(input));
            controls.latch.take()
        };
        let (fire, left) = (game.action("fire", 1).unwrap(), game.action("left", 2).unwrap());
        assert_eq!(held_after(7, Change::Button(Button::South, true)), fire);
        assert_eq!(held_after(3, Change::Axis(Axis::LeftStickX, -0.4)), fire);
        assert_eq!(held_after(3, Change::Axis(Axis::LeftStickX, -0.9)), fire | left);
        assert_eq!(held_after(3, Change::Axis(Axis::LeftStickX, -0.4)), fire | left);
        assert_eq!(held_after(7, Change::Gone), left);
        assert_eq!(held_after(9, Change::Button(Button::South, true)), fire | left);
    }
}
