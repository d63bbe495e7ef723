//! The names of keys and buttons that actions can be bound to.

use crate::fault::{Fault, nearest, shorten};

#[rustfmt::skip]
pub const KEYBOARD: [&str; 78] = [
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s", "t", "u", "v", "w",
    "x", "y", "z", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "space", "enter", "tab", "up", "down", "left",
    "right", "left_shift", "right_shift", "left_ctrl", "right_ctrl", "left_alt", "right_alt", "insert", "delete",
    "home", "end", "page_up", "page_down", "comma", "period", "slash", "semicolon", "apostrophe", "minus", "equal",
    "left_bracket", "right_bracket", "kp_0", "kp_1", "kp_2", "kp_3", "kp_4", "kp_5", "kp_6", "kp_7", "kp_8", "kp_9",
    "kp_enter", "backslash", "grave", "extra_key",
];

/// What the keys that are named by a word type on a US keyboard. That keyboard lacks the extra key.
#[rustfmt::skip]
const PUNCTUATION: [(char, &str); 12] = [
    (',', "comma"), ('.', "period"), ('/', "slash"), (';', "semicolon"), ('\'', "apostrophe"), ('-', "minus"),
    ('=', "equal"), ('[', "left_bracket"), (']', "right_bracket"), ('\\', "backslash"), ('`', "grave"),
    ('<', "extra_key"),
];

/// In the settings, a name stands for the key with that mark. After this prefix it stands for the place.
pub const BY_PLACE: &str = "us_";

pub const POINTER: [&str; 4] = ["mouse_left", "mouse_right", "mouse_middle", "touch"];

/// Each player's are on their own pad. The directions are the cross and the left stick alike.
#[rustfmt::skip]
pub const PAD: [&str; 12] = [
    "pad_a", "pad_b", "pad_x", "pad_y", "pad_up", "pad_down", "pad_left", "pad_right", "pad_lb", "pad_rb", "pad_lt",
    "pad_rt",
];

#[rustfmt::skip]
const ALIASES: [(&str, &str); 17] = [
    ("return", "enter"), ("spacebar", "space"), ("shift", "left_shift"), ("lshift", "left_shift"),
    ("rshift", "right_shift"), ("ctrl", "left_ctrl"), ("lctrl", "left_ctrl"), ("rctrl", "right_ctrl"),
    ("alt", "left_alt"), ("lalt", "left_alt"), ("ralt", "right_alt"), ("mouse", "mouse_left"), ("click", "mouse_left"),
    ("arrowup", "up"), ("arrowdown", "down"), ("arrowleft", "left"), ("arrowright", "right"),
];

/// The key that types a character on a US keyboard. A letter may be in either case.
pub fn of_character(character: char) -> Option<&'static str> {
    if character.is_ascii_alphanumeric() {
        return KEYBOARD.into_iter().find(|name| name.chars().eq([character.to_ascii_lowercase()]));
    }
    PUNCTUATION.into_iter().find(|&(known, _)| known == character).map(|(_, name)| name)
}

/// Whether a key is a letter, a digit or punctuation, and so differs from layout to layout.
pub fn types_a_character(name: &str) -> bool {
    name.len() == 1 || PUNCTUATION.iter().any(|&(_, known)| known == name)
}

/// The proper name of a key, however it was typed: `"Left Shift"` is `left_shift`.
pub fn named(typed: &str) -> Result<&'static str, Fault> {
    let bare = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
    let all = KEYBOARD.into_iter().chain(POINTER).chain(PAD);
    let wanted = bare(&shorten(typed, 40));
    let found = all.clone().map(|name| (name, name)).chain(ALIASES).find(|(name, _)| bare(name) == wanted);
    found.map(|(_, key)| key).ok_or_else(|| {
        let reserved = ["escape", "esc", "backspace"].contains(&&wanted[..])
            || wanted.strip_prefix('f').is_some_and(|n| n.parse::<u8>().is_ok());
        let help = match nearest(typed, all) {
            _ if reserved => "Moonbox keeps escape, backspace and the F keys for its menu and tools".to_owned(),
            Some(close) => format!("did you mean `{close}`?"),
            None => "keys have names such as a, 1, space, up, left_shift, mouse_left and pad_a".to_owned(),
        };
        Fault::new(format!("unknown key `{typed}`")).about(typed).with_help(help)
    })
}

/// As a player would call a key or button.
pub fn label(name: &str) -> String {
    if let Some(&(character, _)) = PUNCTUATION.iter().find(|(_, known)| *known == name) {
        return character.to_string();
    }
    let label = match name.trim_start_matches("pad_") {
        "left" => "←",
        "right" => "→",
        "up" => "↑",
        "down" => "↓",
        "mouse_left" => "Click",
        "mouse_right" => "Right click",
        "mouse_middle" => "Middle click",
        "touch" => "Tap",
        button if PAD.contains(&name) => return button.to_uppercase(),
        _ => &name.replace("kp_", "num_").replace('_', " "),
    };
    let label = if matches!(name, "left_shift" | "left_ctrl" | "left_alt") { &label["left ".len()..] } else { label };
    let mut letters = label.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
