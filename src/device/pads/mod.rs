//! Gamepads: which player each one is, and what it holds. A `Source` hears from the system.

#[cfg_attr(target_os = "linux", path = "kernel/mod.rs")]
#[cfg_attr(target_arch = "wasm32", path = "page.rs")]
#[cfg_attr(not(any(target_os = "linux", target_arch = "wasm32")), path = "library.rs")]
mod source;

use super::InputEvent;
use crate::collision::Vec2;
use source::Source;
use std::collections::BTreeSet;

/// A direction or a trigger lets go later than it takes hold, so that it does not chatter at the threshold.
const PRESS_TILT: f32 = 0.5;
const RELEASE_TILT: f32 = 0.35;

/// Right and down are positive.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Axis {
    LeftX,
    LeftY,
    RightX,
    RightY,
}

/// The names of the negative and the positive side of an axis that gives directions.
fn sides_of(axis: Axis) -> Option<[&'static str; 2]> {
    match axis {
        Axis::LeftX => Some(["pad_left", "pad_right"]),
        Axis::LeftY => Some(["pad_up", "pad_down"]),
        Axis::RightX | Axis::RightY => None,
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
            Change::Button(name, is_down) => set_held(&mut self.by_buttons, name, is_down),
            Change::Axis(axis, value) => {
                match axis {
                    Axis::LeftX => self.tilts[0].x = value.into(),
                    Axis::LeftY => self.tilts[0].y = value.into(),
                    Axis::RightX => self.tilts[1].x = value.into(),
                    Axis::RightY => self.tilts[1].y = value.into(),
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

/// What a pad did.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Change {
    Button(&'static str, bool),
    Axis(Axis, f32),
    Gone,
}

#[derive(Default)]
pub struct Pads {
    source: Option<Source>,
    /// By player. A pad takes the first free seat with its first press.
    seats: Vec<Option<Pad>>,
}

impl Pads {
    pub fn open() -> Self {
        Self { source: Source::open(), seats: Vec::new() }
    }

    pub fn poll(&mut self, events: &mut Vec<InputEvent>) {
        for (id, change) in self.source.as_mut().map(Source::changes).unwrap_or_default() {
            self.translate(id, change, events);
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
    use crate::device::Controls;
    use crate::storage::Settings;
    use crate::{Game, Packs};

    #[test]
    fn each_pad_reaches_the_actions_of_its_own_player() {
        let game = Game::load(&Packs::new("shooter"), 1).unwrap();
        let mut pads = Pads::default();
        let mut controls = Controls::default();
        controls.bind(&game, &Settings::default());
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
        assert_eq!(held_after(7, Change::Button("pad_a", true)), fire);
        assert_eq!(held_after(3, Change::Axis(Axis::LeftX, -0.4)), fire);
        assert_eq!(held_after(3, Change::Axis(Axis::LeftX, -0.9)), fire | left);
        assert_eq!(held_after(3, Change::Axis(Axis::LeftX, -0.4)), fire | left);
        assert_eq!(held_after(7, Change::Gone), left);
        assert_eq!(held_after(9, Change::Button("pad_a", true)), fire | left);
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
        let events =
            events_of(&[(1, Change::Button("pad_a", true)), (1, Change::Axis(Axis::RightY, -0.5)), (1, Change::Gone)]);
        let right = |y| InputEvent::Stick { pad: 1, stick: 1, tilt: Vec2::new(0.0, y) };
        assert_eq!([events[1], events[3]], [right(-0.5), right(0.0)]);
    }

    #[test]
    fn a_device_that_only_jitters_takes_no_seat() {
        let events = events_of(&[
            (1, Change::Axis(Axis::RightX, 0.9)),
            (2, Change::Axis(Axis::LeftX, 0.1)),
            (4, Change::Button("pad_a", false)),
            (5, Change::Button("pad_a", true)),
        ]);
        assert_eq!(events, [InputEvent::Button { name: "pad_a", pad: 1, down: true }]);
    }

    #[test]
    fn a_direction_is_held_until_both_the_cross_and_the_stick_let_go() {
        let changes = [
            (1, Change::Button("pad_left", true)),
            (1, Change::Axis(Axis::LeftX, -1.0)),
            (1, Change::Axis(Axis::LeftX, 0.0)),
            (1, Change::Button("pad_left", false)),
        ];
        let left = |down| InputEvent::Button { name: "pad_left", pad: 1, down };
        let buttons_of = |changes| {
            Vec::from_iter(events_of(changes).into_iter().filter(|event| matches!(event, InputEvent::Button { .. })))
        };
        assert_eq!(buttons_of(&changes[..3]), [left(true)]);
        assert_eq!(buttons_of(&changes), [left(true), left(false)]);
    }
}
