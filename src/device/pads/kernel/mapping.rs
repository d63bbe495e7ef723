//! SDL's mappings, such as `03000000...,Name,a:b0,dpup:h0.1,leftx:a0,lefty:a1~,lefttrigger:+a2`.

use super::layout::{Binding, Control, Hardware, Meaning, NEGATIVE, POSITIVE, Travel, WHOLE};
use crate::device::pads::Axis;
use evdev::{AbsoluteAxisCode as Abs, KeyCode as Key};

pub const KNOWN: &str = include_str!(concat!(env!("OUT_DIR"), "/pad_mappings.txt"));

/// `None` for a pad that no mapping is for.
pub fn bindings(hardware: &Hardware, own_mappings: &str) -> Option<Vec<Binding>> {
    let [bus, vendor, product, version] = hardware.id.map(|word| format!("{:04x}", word.swap_bytes()));
    let rest = format!("{vendor}0000{product}0000{version}0000,");
    // After the bus comes a checksum of the name, which tells apart the few pads that share all the rest.
    let is_for_it = |line: &&str| line.starts_with(&bus) && line.get(8..).is_some_and(|it| it.starts_with(&rest));
    let own = own_mappings.lines().map(str::trim).find(is_for_it);
    let line = own.or_else(|| KNOWN.lines().filter(is_for_it).find(|line| !line.contains("crc:")))?;
    let bind = |entry: &str| {
        let (target, source) = entry.split_once(':')?;
        let (control, travel) = control_of(source, hardware)?;
        Some(Binding::new(control, travel, meaning_of(target)?))
    };
    Some(line.split(',').skip(2).filter_map(bind).collect())
}

/// A sign in front stands for one half of an axis.
fn without_sign(text: &str) -> (&str, Travel) {
    match text.split_at_checked(1) {
        Some(("+", rest)) => (rest, POSITIVE),
        Some(("-", rest)) => (rest, NEGATIVE),
        _ => (text, WHOLE),
    }
}

fn meaning_of(target: &str) -> Option<Meaning> {
    let (name, travel) = without_sign(target);
    Some(Meaning::Button(match name {
        "leftx" => return Some(Meaning::Stick(Axis::LeftX, travel)),
        "lefty" => return Some(Meaning::Stick(Axis::LeftY, travel)),
        "rightx" => return Some(Meaning::Stick(Axis::RightX, travel)),
        "righty" => return Some(Meaning::Stick(Axis::RightY, travel)),
        "a" => "pad_a",
        "b" => "pad_b",
        "x" => "pad_x",
        "y" => "pad_y",
        "leftshoulder" => "pad_lb",
        "rightshoulder" => "pad_rb",
        "lefttrigger" => "pad_lt",
        "righttrigger" => "pad_rt",
        "start" => "pad_start",
        "dpup" => "pad_up",
        "dpdown" => "pad_down",
        "dpleft" => "pad_left",
        "dpright" => "pad_right",
        _ => return None,
    }))
}

/// SDL numbers the buttons, the axes and the hats that a pad has, each from 0.
fn control_of(source: &str, hardware: &Hardware) -> Option<(Control, Travel)> {
    let (name, mut travel) = without_sign(source.trim_end_matches('~'));
    if source.ends_with('~') {
        travel.reverse();
    }
    let axes = || hardware.axes.iter();
    match name.split_at_checked(1)? {
        ("b", number) => {
            let (of_keyboards, of_pads): (Vec<Key>, Vec<Key>) =
                hardware.keys.iter().partition(|key| key.0 < Key::BTN_TRIGGER.0);
            Some((Control::Key(of_pads.into_iter().chain(of_keyboards).nth(number.parse().ok()?)?), POSITIVE))
        }
        ("a", number) => {
            let range = axes().filter(|range| !range.is_of_a_hat()).nth(number.parse().ok()?)?;
            Some((Control::Axis(range.axis), travel))
        }
        ("h", numbers) => {
            let (hat, direction) = numbers.split_once('.')?;
            // A hat is two axes, of which the first has an even code.
            let mut hats: Vec<u16> =
                axes().filter(|range| range.is_of_a_hat()).map(|range| range.axis.0 & !1).collect();
            hats.dedup();
            let across = *hats.get(hat.parse::<usize>().ok()?)?;
            let (code, travel) = match direction {
                "1" => (across + 1, NEGATIVE),
                "2" => (across, POSITIVE),
                "4" => (across + 1, POSITIVE),
                "8" => (across, NEGATIVE),
                _ => return None,
            };
            Some((Control::Axis(Abs(code)), travel))
        }
        _ => None,
    }
}
