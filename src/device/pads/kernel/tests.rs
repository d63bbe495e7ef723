use super::layout::{Control, Hardware, PadLayout, Range};
use super::{layout_of, mapping};
use crate::device::InputEvent;
use crate::device::pads::{Axis, Change, Pads};
use evdev::{AbsoluteAxisCode as Abs, KeyCode as Key};

const HORI: [u16; 4] = [3, 0x0f0d, 0x0066, 0x0111];
const UNKNOWN: [u16; 4] = [3, 0x1234, 0x4321, 1];

fn hardware(id: [u16; 4], keys: &[Key], axes: &[(Abs, i32)]) -> Hardware {
    let hats = [Abs::ABS_HAT0X, Abs::ABS_HAT0Y].map(|axis| Range { axis, low: -1, high: 1, now: 0 });
    let axes = axes.iter().map(|&(axis, now)| Range { axis, low: 0, high: 255, now }).chain(hats).collect();
    Hardware { id, keys: keys.to_vec(), axes }
}

/// It has no driver of its own, so its right stick is Z and RZ, and its triggers are RX and RY.
fn plain_pad(id: [u16; 4]) -> Hardware {
    let keys = Vec::from_iter((0..14).map(|number| Key(Key::BTN_SOUTH.0 + number)));
    let axes = [
        (Abs::ABS_X, 128),
        (Abs::ABS_Y, 128),
        (Abs::ABS_Z, 128),
        (Abs::ABS_RX, 0),
        (Abs::ABS_RY, 0),
        (Abs::ABS_RZ, 128),
    ];
    hardware(id, &keys, &axes)
}

fn pad_with_a_driver(vendor: u16) -> Hardware {
    let keys = [Key::BTN_SOUTH, Key::BTN_EAST, Key::BTN_NORTH, Key::BTN_WEST, Key::BTN_TL2, Key::BTN_START];
    let axes = [
        (Abs::ABS_X, 128),
        (Abs::ABS_Y, 128),
        (Abs::ABS_Z, 0),
        (Abs::ABS_RX, 128),
        (Abs::ABS_RY, 128),
        (Abs::ABS_RZ, 0),
    ];
    hardware([3, vendor, 0x4321, 1], &keys, &axes)
}

fn pressed(layout: &mut PadLayout, key: Key) -> Vec<Change> {
    layout.changes(Control::Key(key), 1)
}

fn down(name: &'static str) -> [Change; 1] {
    [Change::Button(name, true)]
}

#[test]
fn a_pad_in_sdls_list_has_the_layout_that_it_gives() {
    assert!(mapping::KNOWN.lines().count() > 200);
    let mut hori = layout_of(plain_pad(HORI), "");
    assert_eq!(pressed(&mut hori, Key::BTN_SOUTH), down("pad_x"));
    assert_eq!(pressed(&mut hori, Key::BTN_C), down("pad_b"));
    assert_eq!(pressed(&mut hori, Key::BTN_TR2), down("pad_start"));
    assert_eq!(hori.changes(Control::Axis(Abs::ABS_RZ), 255), [Change::Axis(Axis::RightY, 1.0)]);
    assert_eq!(hori.changes(Control::Axis(Abs::ABS_RX), 255), down("pad_lt"));
    assert!(hori.changes(Control::Axis(Abs::ABS_HAT0Y), -1).contains(&Change::Button("pad_up", true)));
}

#[test]
fn the_players_own_mapping_comes_first_with_halves_and_reversed_axes() {
    let own = "# mine\n0300abcd0d0f00006600000011010000,Mine,a:b3,lefty:a1~,b:-a2,+rightx:b0,-rightx:b1,x:b99,y:é,";
    let mut pad = layout_of(plain_pad(HORI), own);
    assert_eq!(pressed(&mut pad, Key::BTN_NORTH), down("pad_a"));
    assert_eq!(pad.changes(Control::Axis(Abs::ABS_Y), 0), [Change::Axis(Axis::LeftY, 1.0)]);
    assert_eq!(pad.changes(Control::Axis(Abs::ABS_Z), 0), down("pad_b"));
    assert_eq!(pressed(&mut pad, Key::BTN_EAST), [Change::Axis(Axis::RightX, -1.0)]);
}

#[test]
fn an_unknown_pad_has_its_triggers_where_axes_rest_low_and_no_dead_button() {
    let mut pad = layout_of(plain_pad(UNKNOWN), "");
    assert_eq!(pad.changes(Control::Axis(Abs::ABS_Z), 255), [Change::Axis(Axis::RightX, 1.0)]);
    assert_eq!(pad.changes(Control::Axis(Abs::ABS_RY), 255), down("pad_rt"));
    assert_eq!(pressed(&mut pad, Key::BTN_Z), down("pad_rb"));
    assert_eq!(pressed(&mut pad, Key::BTN_TR2), down("pad_start"));
}

#[test]
fn the_left_face_button_is_x_under_either_naming() {
    assert_eq!(pressed(&mut layout_of(pad_with_a_driver(0x045e), ""), Key::BTN_NORTH), down("pad_x"));
    assert_eq!(pressed(&mut layout_of(pad_with_a_driver(0x054c), ""), Key::BTN_WEST), down("pad_x"));
}

#[test]
fn the_grips_and_trackpads_of_a_deck_neither_steer_nor_press() {
    let keys = vec![Key::BTN_THUMB, Key::BTN_SOUTH, Key::BTN_DPAD_UP, Key::BTN_TRIGGER_HAPPY1];
    let axes = vec![Range { axis: Abs::ABS_HAT0X, low: -32767, high: 32767, now: 0 }];
    let mut deck = layout_of(Hardware { id: UNKNOWN, keys, axes }, "");
    assert_eq!(pressed(&mut deck, Key::BTN_THUMB), []);
    assert_eq!(pressed(&mut deck, Key::BTN_TRIGGER_HAPPY1), []);
    assert_eq!(deck.changes(Control::Axis(Abs::ABS_HAT0X), 32767), []);
    assert_eq!(pressed(&mut deck, Key::BTN_DPAD_UP), down("pad_up"));
}

#[test]
fn one_pull_of_a_trigger_is_one_press() {
    let [key, axis] = [Control::Key(Key::BTN_TL2), Control::Axis(Abs::ABS_Z)];
    let with_key = [(key, 1), (axis, 20), (axis, 140), (axis, 255), (axis, 20), (key, 0), (axis, 0)];
    let shaky = [100, 130, 125, 131, 120, 200, 126, 129, 0].map(|value| (axis, value));
    for pull in [&with_key[..], &shaky] {
        let mut layout = layout_of(pad_with_a_driver(0x054c), "");
        let mut pads = Pads::default();
        let mut events = Vec::new();
        for change in pull.iter().flat_map(|&(control, value)| layout.changes(control, value)) {
            pads.translate(1, change, &mut events);
        }
        assert_eq!(events, [true, false].map(|down| InputEvent::Button { name: "pad_lt", pad: 1, down }));
    }
}
