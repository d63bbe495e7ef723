//! From our events to egui's.

use super::{Gui, to_points};
use crate::device::{InputEvent, Keystroke};
use egui::{Event, Key, MouseWheelSource, MouseWheelUnit, PointerButton, TouchPhase};

const POINTS_FOR_A_NOTCH: f32 = 60.0;

fn button_named(name: &str) -> Option<PointerButton> {
    match name {
        "mouse_left" => Some(PointerButton::Primary),
        "mouse_right" => Some(PointerButton::Secondary),
        "mouse_middle" => Some(PointerButton::Middle),
        _ => None,
    }
}

fn key_named(name: &str) -> Option<Key> {
    match name {
        "kp_enter" => Some(Key::Enter),
        "equal" => Some(Key::Equals),
        _ => Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(&name.replace('_', ""))),
    }
}

impl Gui {
    pub fn set_modifiers(&mut self, shift: bool, command: bool) {
        let modifiers = egui::Modifiers { shift, ctrl: command, command, ..egui::Modifiers::NONE };
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            self.events.push(Event::ModifiersChanged(modifiers));
        }
    }

    /// Takes all but keys, which [`press`](Self::press) does.
    pub fn feed(&mut self, event: InputEvent) {
        let modifiers = self.modifiers;
        match event {
            InputEvent::Pointer(at) => {
                self.pointer = to_points(at, self.context.pixels_per_point());
                self.events.push(Event::PointerMoved(self.pointer));
            }
            InputEvent::Button { name, down, .. } => {
                let change = |button| Event::PointerButton { pos: self.pointer, button, pressed: down, modifiers };
                self.events.extend(button_named(name).map(change));
            }
            InputEvent::Wheel(notches) if notches.is_finite() => self.events.push(Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta: egui::vec2(0.0, notches.clamp(-100.0, 100.0) as f32 * POINTS_FOR_A_NOTCH),
                phase: TouchPhase::Move,
                source: MouseWheelSource::Wheel,
                modifiers,
            }),
            InputEvent::Text(character) => match self.events.last_mut() {
                Some(Event::Text(text)) => text.push(character),
                _ => self.events.push(Event::Text(character.into())),
            },
            _ => {}
        }
    }

    pub fn press(&mut self, stroke: Keystroke) {
        let Some(key) = stroke.meaning.and_then(key_named) else { return };
        let command = stroke.modifiers.ctrl || stroke.modifiers.cmd;
        let modifiers = egui::Modifiers { ctrl: command, command, ..self.modifiers };
        match key {
            Key::C if command => self.events.push(Event::Copy),
            Key::X if command => self.events.push(Event::Cut),
            Key::V if command => self.wants_paste = true,
            // No tool asks whether a key is held.
            _ => self.events.extend([true, false].map(|pressed| Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            })),
        }
    }
}
