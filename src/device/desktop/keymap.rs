//! From X11's key codes to Moonbox's names. A key that types a character is named by its place, whatever the layout.
//! Any other key is named by what it does, so that Caps Lock can be made Ctrl or Esc.

use crate::content::keys;
use crate::device::layout::shortcut_of;
use crate::device::{InputEvent, Keystroke, Modifiers};
use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::xkb::{GetMapRequest, ID, KeySymMap, MapPart};
use x11rb::protocol::xproto::{KeyButMask, Keycode, Keysym};

/// The rows of a PC keyboard: the code of each row's first key, and what a US layout types along the row.
const ROWS: [(Keycode, &str); 4] =
    [(10, "1234567890-="), (24, "qwertyuiop[]"), (38, "asdfghjkl;'`"), (51, "\\zxcvbnm,./")];
const EXTRA_KEY_CODE: Keycode = 94;
const ENTER_CODE: Keycode = 36;
/// The keypad's signs and digits, whose keysyms lie this far above their characters.
const KEYPAD: std::ops::RangeInclusive<Keysym> = 0xffaa..=0xffb9;
const KEYPAD_OFFSET: Keysym = 0xff80;

/// The keysyms are those of X11's keysymdef.h. The keypad's are those that it has without Num Lock.
#[rustfmt::skip]
const FUNCTION_KEYS: [(Keysym, &str); 48] = [
    (0x0020, "space"), (0xff0d, "enter"), (0xff09, "tab"), (0xff1b, "escape"), (0xff08, "backspace"),
    (0xff52, "up"), (0xff54, "down"), (0xff51, "left"), (0xff53, "right"),
    (0xffe1, "left_shift"), (0xffe2, "right_shift"), (0xffe3, "left_ctrl"), (0xffe4, "right_ctrl"),
    (0xffe9, "left_alt"), (0xffe7, "left_alt"),
    (0xffea, "right_alt"), (0xffe8, "right_alt"), (0xfe03, "right_alt"), (0xff7e, "right_alt"),
    (0xff63, "insert"), (0xffff, "delete"), (0xff50, "home"), (0xff57, "end"), (0xff55, "page_up"),
    (0xff56, "page_down"),
    (0xff9e, "kp_0"), (0xff9c, "kp_1"), (0xff99, "kp_2"), (0xff9b, "kp_3"), (0xff96, "kp_4"), (0xff9d, "kp_5"),
    (0xff98, "kp_6"), (0xff95, "kp_7"), (0xff97, "kp_8"), (0xff9a, "kp_9"), (0xff8d, "kp_enter"),
    (0xffbe, "f1"), (0xffbf, "f2"), (0xffc0, "f3"), (0xffc1, "f4"), (0xffc2, "f5"), (0xffc3, "f6"),
    (0xffc4, "f7"), (0xffc5, "f8"), (0xffc6, "f9"), (0xffc7, "f10"), (0xffc8, "f11"), (0xffc9, "f12"),
];

fn function_key(keysym: Keysym) -> Option<&'static str> {
    FUNCTION_KEYS.into_iter().find(|&(known, _)| known == keysym).map(|(_, name)| name)
}

/// The keysym of an ASCII character is its code.
fn ascii_of(keysym: Keysym) -> Option<char> {
    char::from_u32(keysym).filter(char::is_ascii_graphic)
}

fn group_of(state: KeyButMask) -> usize {
    usize::from(u16::from(state) >> 13 & 0b11)
}

fn place_on_pc(code: Keycode) -> Option<&'static str> {
    if code == EXTRA_KEY_CODE {
        return Some("extra_key");
    }
    let in_row = |(first, row): (Keycode, &str)| row.chars().nth(code.checked_sub(first)?.into());
    ROWS.into_iter().find_map(in_row).and_then(keys::of_character)
}

#[derive(Default)]
pub struct Keymap {
    first_code: Keycode,
    keys: Vec<KeySymMap>,
}

impl Keymap {
    pub fn read(connection: &impl Connection) -> Result<Self, ReplyError> {
        let request =
            GetMapRequest { device_spec: ID::USE_CORE_KBD.into(), full: MapPart::KEY_SYMS, ..GetMapRequest::default() };
        let reply = connection.send_trait_request_with_reply(request)?.reply()?;
        Ok(Self { first_code: reply.first_key_sym, keys: reply.map.syms_rtrn.unwrap_or_default() })
    }

    /// A group is one of the layouts that the user switches between, and level 1 is with Shift.
    fn keysym(&self, code: Keycode, group: usize, level: usize) -> Option<Keysym> {
        let key = self.keys.get(usize::from(code.checked_sub(self.first_code)?))?;
        let groups = usize::from(key.group_info & 0x0f);
        let levels = usize::from(key.width);
        if groups == 0 || level >= levels {
            return None;
        }
        key.syms.get(group % groups * levels + level).copied()
    }

    fn first_keysym(&self, code: Keycode) -> Option<Keysym> {
        self.keysym(code, 0, 0)
    }

    /// Some X servers, such as that of macOS, number their keys in another way. Then the places are not known.
    fn place(&self, code: Keycode) -> Option<&'static str> {
        let is_pc = self.first_keysym(ENTER_CODE).and_then(function_key) == Some("enter");
        place_on_pc(code).filter(|_| is_pc)
    }

    pub fn name(&self, code: Keycode) -> Option<&'static str> {
        let keysym = self.first_keysym(code)?;
        function_key(keysym).or(self.place(code)).or(ascii_of(keysym).and_then(keys::of_character))
    }

    /// `state` has the modifiers and the group at the time of the press.
    pub fn keystroke(&self, code: Keycode, state: KeyButMask) -> Option<Keystroke> {
        let name = self.name(code)?;
        let group = group_of(state);
        let level = usize::from(state.contains(KeyButMask::SHIFT));
        let shortcut_at = |level| self.keysym(code, group, level).and_then(ascii_of).and_then(shortcut_of);
        // A key's other character counts too, since a French keyboard has its full stop only with Shift.
        let meaning = shortcut_at(level).or(shortcut_at(1 - level)).unwrap_or(name);
        let modifiers = Modifiers {
            ctrl: state.contains(KeyButMask::CONTROL),
            // The right Alt key of many layouts is AltGr, which sets the fifth modifier.
            alt: state.intersects(KeyButMask::MOD1 | KeyButMask::MOD5),
            cmd: state.contains(KeyButMask::MOD4),
        };
        Some(Keystroke { meaning: Some(meaning), modifiers, ..Keystroke::plain(name) })
    }

    /// The character that a press types, if that is in Latin-1.
    pub fn character(&self, code: Keycode, state: KeyButMask) -> Option<char> {
        if state.intersects(KeyButMask::CONTROL | KeyButMask::MOD1 | KeyButMask::MOD4) {
            return None;
        }
        let group = group_of(state);
        let has_num_lock = state.contains(KeyButMask::MOD2);
        let on_keypad = self.keysym(code, group, usize::from(has_num_lock));
        if let Some(keysym) = on_keypad.filter(|keysym| KEYPAD.contains(keysym)) {
            return char::from_u32(keysym - KEYPAD_OFFSET);
        }
        // AltGr leads to the third and fourth levels.
        let level = usize::from(state.contains(KeyButMask::SHIFT)) + 2 * usize::from(state.contains(KeyButMask::MOD5));
        let keysym = self.keysym(code, group, level).or(self.keysym(code, group, 0))?;
        let character = char::from(u8::try_from(keysym).ok()?);
        let character = if state.contains(KeyButMask::LOCK) { character.to_ascii_uppercase() } else { character };
        Some(character).filter(|character| !character.is_control())
    }

    /// What the first of the user's layouts puts on each key that types a character.
    pub fn labels(&self) -> Vec<InputEvent> {
        let mut labels = Vec::new();
        for code in 0..=Keycode::MAX {
            if let Some(name) = self.place(code) {
                labels.push(InputEvent::KeyLabel { name, label: self.first_keysym(code).and_then(ascii_of) });
            }
        }
        labels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_that_a_game_can_name_is_on_the_keyboard() {
        let mut names: Vec<&str> = (0..=Keycode::MAX).filter_map(place_on_pc).collect();
        names.extend(FUNCTION_KEYS.map(|(_, name)| name));
        for key in keys::KEYBOARD {
            assert!(names.contains(&key), "{key}");
        }
    }
}
