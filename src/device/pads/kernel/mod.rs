//! Pads on Linux, read from the kernel's event devices. That takes no library, where gilrs needs libudev.

mod guess;
mod layout;
mod mapping;
#[cfg(test)]
mod tests;

use super::Change;
use evdev::{Device, EventSummary, KeyCode as Key};
use layout::{Control, Hardware, PadLayout, Range};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

/// How often to look for a pad that has been plugged in.
const SCAN_INTERVAL: Duration = Duration::from_secs(1);

/// `None` for a keyboard, a mouse or any other device that is no pad.
fn hardware_of(device: &Device) -> Option<Hardware> {
    let keys = device.supported_keys()?;
    if !keys.contains(Key::BTN_SOUTH) && !keys.contains(Key::BTN_TRIGGER) {
        return None;
    }
    let id = device.input_id();
    let axes = device.get_absinfo().into_iter().flatten();
    Some(Hardware {
        id: [id.bus_type().0, id.vendor(), id.product(), id.version()],
        keys: keys.iter().collect(),
        axes: axes.map(|(axis, it)| Range { axis, low: it.minimum(), high: it.maximum(), now: it.value() }).collect(),
    })
}

/// `own_mappings` are the player's, and come before SDL's.
fn layout_of(hardware: Hardware, own_mappings: &str) -> PadLayout {
    let bindings = mapping::bindings(&hardware, own_mappings).unwrap_or_else(|| guess::bindings(&hardware));
    PadLayout::new(hardware, bindings)
}

/// Passes on what a pad does, until it is unplugged or nobody listens.
fn listen(mut device: Device, mut layout: PadLayout, id: usize, sender: &Sender<(usize, Change)>) {
    while let Ok(events) = device.fetch_events() {
        let changes = events.flat_map(|event| match event.destructure() {
            EventSummary::Key(_, key, value) => layout.changes(Control::Key(key), value),
            EventSummary::AbsoluteAxis(_, axis, value) => layout.changes(Control::Axis(axis), value),
            _ => Vec::new(),
        });
        for change in changes {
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
    // Steam sets this, and so do the tools that map a pad for SDL.
    let own_mappings = std::env::var("SDL_GAMECONTROLLERCONFIG").unwrap_or_default();
    let mut opened = BTreeSet::new();
    while is_wanted.strong_count() > 0 {
        for found in &event_devices() - &opened {
            // A new device is only made readable a moment after it appears, so it is tried again.
            let Ok(device) = Device::open(&found.0) else { continue };
            opened.insert(found);
            if let Some(hardware) = hardware_of(&device) {
                let layout = layout_of(hardware, &own_mappings);
                let (id, sender) = (opened.len(), sender.clone());
                thread::spawn(move || listen(device, layout, id, &sender));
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
