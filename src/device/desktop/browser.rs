//! A browser. The page reports the keys, because miniquad's script knows several of them wrongly and hears none unless
//! its canvas has the focus. It also reports its on-screen buttons.

use super::{Desktop, Tracker};
use crate::collision::{Aabb, Vec2};
use crate::content::keys::{self, KEYBOARD, PAD, POINTER};
use crate::device::collector::RESERVED;
use crate::device::layout::shortcut_of;
use crate::device::{InputEvent, Keystroke, Modifiers};
use crate::system::page;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum PageEvent {
    KeyDown {
        name: String,
        character: Option<char>,
        is_repeat: bool,
        ctrl: bool,
        alt: bool,
        cmd: bool,
    },
    KeyUp {
        name: String,
    },
    Button {
        name: String,
        down: bool,
    },
    Stick {
        stick: usize,
        x: f64,
        y: f64,
    },
    LostFocus,
    ClickedBack,
    AllKeysUp,
    /// Left, top, width and height, in the canvas's pixels.
    Room {
        room: Option<[f64; 4]>,
    },
}

/// On-screen controls act as the first player's pad.
const ON_SCREEN_PAD: usize = 1;

/// A number for a key or button, and Moonbox's own copy of its name.
fn find(name: &str) -> Option<(u32, &'static str)> {
    let all = KEYBOARD.into_iter().chain(POINTER).chain(PAD).chain(RESERVED.map(|(_, name)| name));
    (0..).zip(all).find(|&(_, known)| known == name)
}

fn take(event: PageEvent, tracker: &mut Tracker) -> Option<()> {
    match event {
        PageEvent::KeyDown { name, character, is_repeat, ctrl, alt, cmd } => {
            if let Some((code, name)) = find(&name) {
                let typed = character.filter(|_| keys::types_a_character(name)).and_then(shortcut_of);
                let modifiers = Modifiers { ctrl, alt, cmd };
                tracker.key_down(code, Keystroke { name, meaning: typed.or(Some(name)), modifiers, is_repeat });
            }
            // A key that has no name, such as the keypad's +, still types.
            tracker.push(InputEvent::Text(character.filter(|_| !ctrl && !cmd)?));
        }
        PageEvent::KeyUp { name } => tracker.key_up(find(&name)?.0),
        PageEvent::Button { name, down } => {
            let (_, name) = find(&name)?;
            let pad = if PAD.contains(&name) { ON_SCREEN_PAD } else { 0 };
            tracker.push(InputEvent::Button { name, pad, down });
        }
        PageEvent::Stick { stick, x, y } => {
            tracker.push(InputEvent::Stick { pad: ON_SCREEN_PAD, stick, tilt: Vec2::new(x, y) });
        }
        PageEvent::LostFocus => tracker.lose_focus(),
        PageEvent::ClickedBack => tracker.push(InputEvent::ClickedBack),
        PageEvent::AllKeysUp => tracker.set_held_keys(&[]),
        PageEvent::Room { room } => {
            tracker.push(InputEvent::TouchControls(room.map(|[x, y, width, height]| Aabb::new(x, y, width, height))));
        }
    }
    Some(())
}

pub struct Browser;

impl Desktop for Browser {
    fn set_title(&self, title: &str) {
        page::tell("title", title);
    }

    fn poll(&mut self, tracker: &mut Tracker) {
        for event in page::ask_for_json::<Vec<PageEvent>>("input").unwrap_or_default() {
            take(event, tracker);
        }
    }

    fn graphics_context(&self) -> Option<u32> {
        page::ask_for_json("graphics_context")
    }

    fn reports_keys(&self) -> bool {
        true
    }

    /// Only the page knows whether it is in full screen, since the browser leaves that by itself.
    fn set_fullscreen(&mut self, _: bool) {
        page::tell("toggle_fullscreen", "");
    }

    fn copy(&self, text: &str) {
        page::tell("copy", text);
    }
}
