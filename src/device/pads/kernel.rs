//! Pads on Linux, read from the kernel's event devices. That takes no library, where gilrs needs libudev.

use super::{Axis, Change};
use evdev::{AbsoluteAxisCode as Abs, Device, EventSummary, KeyCode as Key};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

/// How often to look for a pad that has been plugged in.
const SCAN_INTERVAL: Duration = Duration::from_secs(1);

/// The drivers of Sony's and Nintendo's pads name the upper and the left button by their places. Others use the same
/// two codes the other way round, for an Xbox pad's X and Y.
const VENDORS_BY_PLACE: [u16; 2] = [0x054c, 0x057e];

/// What one pad's codes mean.
struct Layout {
    names_by_place: bool,
    /// A pad without these axes has its right stick where others have their triggers.
    has_rx_and_ry: bool,
    ranges: Vec<(Abs, RangeInclusive<i32>)>,
}

impl Layout {
    /// `None` for a keyboard, a mouse or any other device that is no pad.
    fn of(device: &Device) -> Option<Self> {
        let keys = device.supported_keys()?;
        if !keys.contains(Key::BTN_SOUTH) && !keys.contains(Key::BTN_TRIGGER) {
            return None;
        }
        let axes = device.get_absinfo().into_iter().flatten();
        let ranges: Vec<_> = axes.map(|(axis, info)| (axis, info.minimum()..=info.maximum())).collect();
        Some(Self {
            names_by_place: VENDORS_BY_PLACE.contains(&device.input_id().vendor()),
            has_rx_and_ry: ranges.iter().any(|(axis, _)| *axis == Abs::ABS_RX),
            ranges,
        })
    }

    /// A pad that calls itself a joystick only numbers its buttons, which are the second codes here.
    fn button(&self, key: Key) -> Option<&'static str> {
        Some(match key {
            Key::BTN_NORTH if self.names_by_place => "pad_y",
            Key::BTN_WEST if self.names_by_place => "pad_x",
            Key::BTN_SOUTH | Key::BTN_TRIGGER => "pad_a",
            Key::BTN_EAST | Key::BTN_THUMB => "pad_b",
            Key::BTN_NORTH | Key::BTN_THUMB2 => "pad_x",
            Key::BTN_WEST | Key::BTN_TOP => "pad_y",
            Key::BTN_TL | Key::BTN_TOP2 => "pad_lb",
            Key::BTN_TR | Key::BTN_PINKIE => "pad_rb",
            Key::BTN_TL2 | Key::BTN_BASE => "pad_lt",
            Key::BTN_TR2 | Key::BTN_BASE2 => "pad_rt",
            Key::BTN_START | Key::BTN_BASE4 => "pad_start",
            Key::BTN_DPAD_LEFT | Key::BTN_TRIGGER_HAPPY1 => "pad_left",
            Key::BTN_DPAD_RIGHT | Key::BTN_TRIGGER_HAPPY2 => "pad_right",
            Key::BTN_DPAD_UP | Key::BTN_TRIGGER_HAPPY3 => "pad_up",
            Key::BTN_DPAD_DOWN | Key::BTN_TRIGGER_HAPPY4 => "pad_down",
            _ => return None,
        })
    }

    /// From -1 to 1 over the axis's range.
    fn tilt(&self, axis: Abs, value: i32) -> Option<f32> {
        let (_, range) = self.ranges.iter().find(|(known, range)| *known == axis && range.start() < range.end())?;
        let (low, high) = (*range.start() as f32, *range.end() as f32);
        Some((2.0 * (value as f32 - low) / (high - low) - 1.0).clamp(-1.0, 1.0))
    }

    fn axis(&self, axis: Abs, value: i32) -> Vec<Change> {
        let Some(tilt) = self.tilt(axis, value) else { return Vec::new() };
        let cross = |less, more| vec![Change::Button(less, tilt < -0.5), Change::Button(more, tilt > 0.5)];
        let change = match axis {
            Abs::ABS_HAT0X => return cross("pad_left", "pad_right"),
            Abs::ABS_HAT0Y => return cross("pad_up", "pad_down"),
            Abs::ABS_X => Change::Axis(Axis::LeftX, tilt),
            Abs::ABS_Y => Change::Axis(Axis::LeftY, tilt),
            Abs::ABS_Z if !self.has_rx_and_ry => Change::Axis(Axis::RightX, tilt),
            Abs::ABS_RZ if !self.has_rx_and_ry => Change::Axis(Axis::RightY, tilt),
            Abs::ABS_RX => Change::Axis(Axis::RightX, tilt),
            Abs::ABS_RY => Change::Axis(Axis::RightY, tilt),
            // A trigger rests at the low end, and counts as pressed from half way.
            Abs::ABS_Z | Abs::ABS_BRAKE => Change::Button("pad_lt", tilt > 0.0),
            Abs::ABS_RZ | Abs::ABS_GAS => Change::Button("pad_rt", tilt > 0.0),
            _ => return Vec::new(),
        };
        vec![change]
    }

    fn changes(&self, event: EventSummary) -> Vec<Change> {
        match event {
            EventSummary::Key(_, key, value) => {
                self.button(key).map(|name| Change::Button(name, value != 0)).into_iter().collect()
            }
            EventSummary::AbsoluteAxis(_, axis, value) => self.axis(axis, value),
            _ => Vec::new(),
        }
    }
}

/// Passes on what a pad does, until it is unplugged or nobody listens.
fn listen(mut device: Device, layout: &Layout, id: usize, sender: &Sender<(usize, Change)>) {
    while let Ok(events) = device.fetch_events() {
        for change in events.flat_map(|event| layout.changes(event.destructure())) {
            if sender.send((id, change)).is_err() {
                return;
            }
        }
    }
    _ = sender.send((id, Change::Gone));
}

/// The number of the inode tells a device from an earlier one under the same name.
fn event_devices() -> BTreeSet<(PathBuf, u64)> {
    use std::os::unix::fs::DirEntryExt;
    let entries = std::fs::read_dir("/dev/input").into_iter().flatten().flatten();
    let devices = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"event"));
    devices.map(|entry| (entry.path(), entry.ino())).collect()
}

/// Opening and closing a device can take longer than a frame, so this has a thread, and so has each pad.
fn scan(sender: &Sender<(usize, Change)>, is_wanted: &Weak<()>) {
    let mut opened = BTreeSet::new();
    while is_wanted.strong_count() > 0 {
        for found in &event_devices() - &opened {
            // A new device is only made readable a moment after it appears, so it is tried again.
            let Ok(device) = Device::open(&found.0) else { continue };
            opened.insert(found);
            if let Some(layout) = Layout::of(&device) {
                let (id, sender) = (opened.len(), sender.clone());
                thread::spawn(move || listen(device, &layout, id, &sender));
            }
        }
        thread::sleep(SCAN_INTERVAL);
    }
}

pub struct Source {
    changes: Receiver<(usize, Change)>,
    /// The scanning ends when this is dropped.
    _is_wanted: Arc<()>,
}

impl Source {
    pub fn open() -> Option<Self> {
        let (sender, changes) = channel();
        let is_wanted = Arc::new(());
        let watched = Arc::downgrade(&is_wanted);
        thread::Builder::new().spawn(move || scan(&sender, &watched)).ok()?;
        Some(Self { changes, _is_wanted: is_wanted })
    }

    /// Each with a number that tells its pad from the others.
    pub fn changes(&mut self) -> Vec<(usize, Change)> {
        self.changes.try_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evdev::{EventType, InputEvent};

    fn xbox() -> Layout {
        let ranges = vec![(Abs::ABS_Y, -32768..=32767), (Abs::ABS_Z, 0..=255), (Abs::ABS_HAT0X, -1..=1)];
        Layout { names_by_place: false, has_rx_and_ry: true, ranges }
    }

    fn moved(layout: &Layout, axis: Abs, value: i32) -> Vec<Change> {
        layout.changes(InputEvent::new(EventType::ABSOLUTE.0, axis.0, value).destructure())
    }

    #[test]
    fn the_left_face_button_is_x_under_either_naming() {
        let pressed = |layout: Layout, code| layout.changes(InputEvent::new(EventType::KEY.0, code, 1).destructure());
        assert_eq!(pressed(xbox(), 0x133), [Change::Button("pad_x", true)]);
        assert_eq!(pressed(Layout { names_by_place: true, ..xbox() }, 0x134), [Change::Button("pad_x", true)]);
        assert_eq!(pressed(xbox(), Key::KEY_A.0), []);
    }

    #[test]
    fn an_axis_is_read_against_its_own_range() {
        assert_eq!(moved(&xbox(), Abs::ABS_Y, -32768), [Change::Axis(Axis::LeftY, -1.0)]);
        assert_eq!(moved(&xbox(), Abs::ABS_Z, 0), [Change::Button("pad_lt", false)]);
        assert_eq!(moved(&xbox(), Abs::ABS_Z, 200), [Change::Button("pad_lt", true)]);
        let right = [Change::Button("pad_left", false), Change::Button("pad_right", true)];
        assert_eq!(moved(&xbox(), Abs::ABS_HAT0X, 1), right);

        let plain = Layout { has_rx_and_ry: false, ..xbox() };
        assert_eq!(moved(&plain, Abs::ABS_Z, 255), [Change::Axis(Axis::RightX, 1.0)]);
        let broken = Layout { ranges: vec![(Abs::ABS_X, 0..=0)], ..xbox() };
        assert_eq!(moved(&broken, Abs::ABS_X, 0), []);
    }
}
