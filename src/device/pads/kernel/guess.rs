//! The layout of a pad that no mapping is for, by the kernel's own rules for pads.

use super::layout::{Binding, Control, Hardware, Meaning, NEGATIVE, POSITIVE, Range, WHOLE};
use crate::device::pads::Axis;
use evdev::{AbsoluteAxisCode as Abs, KeyCode as Key};

/// The drivers of Sony's and Nintendo's pads name the upper and the left button by their places. Others use the same
/// two codes the other way round, for an Xbox pad's X and Y.
const VENDORS_BY_PLACE: [u16; 2] = [0x054c, 0x057e];
/// The usual order of buttons that are only numbered. The ninth is Select.
const NUMBERED: [(u16, &str); 9] = [
    (0, "pad_a"),
    (1, "pad_b"),
    (2, "pad_x"),
    (3, "pad_y"),
    (4, "pad_lb"),
    (5, "pad_rb"),
    (6, "pad_lt"),
    (7, "pad_rt"),
    (9, "pad_start"),
];
const CROSS: [&str; 4] = ["pad_left", "pad_right", "pad_up", "pad_down"];

pub fn bindings(hardware: &Hardware) -> Vec<Binding> {
    let hat = hardware.axes.iter().any(|range| range.axis == Abs::ABS_HAT0X && range.is_of_a_hat());
    let keys = buttons(hardware).into_iter().chain(cross_buttons(hardware, hat));
    let mut all: Vec<_> =
        keys.map(|(key, name)| Binding::new(Control::Key(key), POSITIVE, Meaning::Button(name))).collect();
    let mut bind = |axis, travel, meaning| all.push(Binding::new(Control::Axis(axis), travel, meaning));
    if hat {
        let sides = [Abs::ABS_HAT0X, Abs::ABS_HAT0Y].map(|axis| [(axis, NEGATIVE), (axis, POSITIVE)]);
        for (&(axis, travel), name) in sides.as_flattened().iter().zip(CROSS) {
            bind(axis, travel, Meaning::Button(name));
        }
    }
    let (right_stick, triggers) = right_stick_and_triggers(hardware);
    let sticks = [Abs::ABS_X, Abs::ABS_Y].into_iter().chain(right_stick);
    for (axis, meaning) in sticks.zip([Axis::LeftX, Axis::LeftY, Axis::RightX, Axis::RightY]) {
        bind(axis, WHOLE, Meaning::Stick(meaning, WHOLE));
    }
    for pair in [triggers, vec![Abs::ABS_BRAKE, Abs::ABS_GAS]] {
        for (axis, name) in pair.into_iter().zip(["pad_lt", "pad_rt"]) {
            bind(axis, WHOLE, Meaning::Button(name));
        }
    }
    all
}

fn buttons(hardware: &Hardware) -> Vec<(Key, &'static str)> {
    let has = |key| hardware.keys.contains(&key);
    let numbered_from = |first: Key| NUMBERED.map(|(number, name)| (Key(first.0 + number), name)).to_vec();
    if !has(Key::BTN_SOUTH) {
        return numbered_from(Key::BTN_TRIGGER);
    }
    // A pad with no driver of its own gets the codes in a row, with these two among them.
    if has(Key::BTN_C) && has(Key::BTN_Z) {
        return numbered_from(Key::BTN_SOUTH);
    }
    let is_by_place = VENDORS_BY_PLACE.contains(&hardware.id[1]);
    let [x, y] = if is_by_place { [Key::BTN_WEST, Key::BTN_NORTH] } else { [Key::BTN_NORTH, Key::BTN_WEST] };
    let keys =
        [Key::BTN_SOUTH, Key::BTN_EAST, x, y, Key::BTN_TL, Key::BTN_TR, Key::BTN_TL2, Key::BTN_TR2, Key::BTN_START];
    keys.into_iter().zip(NUMBERED.map(|(_, name)| name)).collect()
}

/// Some Xbox pads have their cross on spare codes, which other pads use for their grips.
fn cross_buttons(hardware: &Hardware, has_a_hat: bool) -> impl Iterator<Item = (Key, &'static str)> {
    let keys = match has_a_hat || hardware.keys.contains(&Key::BTN_DPAD_UP) {
        true => [Key::BTN_DPAD_LEFT, Key::BTN_DPAD_RIGHT, Key::BTN_DPAD_UP, Key::BTN_DPAD_DOWN],
        false => [Key::BTN_TRIGGER_HAPPY1, Key::BTN_TRIGGER_HAPPY2, Key::BTN_TRIGGER_HAPPY3, Key::BTN_TRIGGER_HAPPY4],
    };
    keys.into_iter().zip(CROSS)
}

/// A trigger rests at its low end, and a stick in the middle.
fn right_stick_and_triggers(hardware: &Hardware) -> (Vec<Abs>, Vec<Abs>) {
    let rests_low = |range: &Range| range.tilt(range.now) < -0.5;
    let is_among = |axes: &[Abs], range: &Range| axes.contains(&range.axis);
    // Until a pad has sent something, all its axes may be at their low end.
    let has_spoken = !hardware.axes.iter().filter(|range| is_among(&[Abs::ABS_X, Abs::ABS_Y], range)).all(rests_low);
    let others = [Abs::ABS_Z, Abs::ABS_RX, Abs::ABS_RY, Abs::ABS_RZ];
    let others: Vec<&Range> = hardware.axes.iter().filter(|range| is_among(&others, range)).collect();
    let low_ones = others.iter().filter(|range| rests_low(range)).count();
    let is_trigger = |range: &Range| match others.len() {
        4 if has_spoken && low_ones == 2 => rests_low(range),
        4 => is_among(&[Abs::ABS_Z, Abs::ABS_RZ], range),
        _ => has_spoken && rests_low(range),
    };
    let axes_where = |wanted: bool| others.iter().filter(|it| is_trigger(it) == wanted).map(|it| it.axis).collect();
    (axes_where(false), axes_where(true))
}
