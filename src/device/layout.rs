//! What the keys are marked with. Games name keys by their places on a US keyboard, but players read the marks.

use crate::content::keys::{self, BY_PLACE};
use std::collections::BTreeMap;

/// The key that Moonbox's shortcuts take a character for. Other punctuation gives none, so that the key can still
/// count for its second character or its place.
pub fn shortcut_of(character: char) -> Option<&'static str> {
    match character {
        '+' => Some("equal"),
        ',' | '.' | '-' | '=' => keys::of_character(character),
        _ if character.is_ascii_alphanumeric() => keys::of_character(character),
        _ => None,
    }
}

/// A US keyboard, until the window says otherwise.
#[derive(Default)]
pub struct KeyboardLayout {
    /// By the name of the place. `None` stands for a character outside ASCII.
    labels: BTreeMap<&'static str, Option<char>>,
}

impl KeyboardLayout {
    pub fn set_label(&mut self, key: &'static str, label: Option<char>) {
        self.labels.insert(key, label);
    }

    fn is_latin(&self) -> bool {
        self.labels.values().flatten().any(char::is_ascii_alphabetic)
    }

    /// What to call a key so that the player finds it.
    pub fn describe(&self, key: &'static str) -> String {
        // Keyboards have the digits in the same places, and those for other alphabets carry the US marks as well.
        let has_us_mark = key.parse::<u8>().is_ok() || !self.is_latin();
        let name = match self.labels.get(key) {
            None => key.to_owned(),
            Some(_) if has_us_mark => key.to_owned(),
            Some(&Some(label)) => keys::of_character(label).map_or(label.to_string(), str::to_owned),
            Some(None) => format!("{BY_PLACE}{key}"),
        };
        if name.len() == 1 { name } else { name.replace('_', " ") }
    }

    /// The same as a hint writes it: `Shift`, `←`.
    pub fn label(&self, key: &'static str) -> String {
        keys::label(&self.describe(key).replace(' ', "_"))
    }

    /// The key that a name in the settings stands for: the one with that mark, or else the one in that place.
    pub fn key_of_setting(&self, setting: &str) -> Option<&'static str> {
        if let Some(place) = setting.strip_prefix(BY_PLACE) {
            return keys::named(place).ok();
        }
        let name = keys::named(setting).ok()?;
        let is_so_marked = |key: &&'static str| self.labels[key].and_then(keys::of_character) == Some(name);
        let marked: Vec<&'static str> = self.labels.keys().copied().filter(is_so_marked).collect();
        // Where two keys have the same mark, the one in the usual place is meant.
        if marked.contains(&name) { Some(name) } else { Some(marked.first().copied().unwrap_or(name)) }
    }

    /// How the settings write a key.
    pub fn setting_of_key(&self, key: &'static str) -> String {
        if self.key_of_setting(key) == Some(key) { key.to_owned() } else { format!("{BY_PLACE}{key}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(labels: &[(&'static str, char)]) -> KeyboardLayout {
        let mut layout = KeyboardLayout::default();
        for &(key, label) in labels {
            layout.set_label(key, label.is_ascii().then_some(label));
        }
        layout
    }

    fn french() -> KeyboardLayout {
        layout(&[("w", 'z'), ("z", 'w'), ("s", 's'), ("6", '-'), ("minus", ')'), ("m", ','), ("apostrophe", 'ù')])
    }

    #[test]
    fn a_key_is_described_by_its_mark() {
        let described = ["w", "6", "minus", "m", "apostrophe", "left_shift"].map(|key| french().describe(key));
        assert_eq!(described, ["z", "6", ")", "comma", "us apostrophe", "left shift"]);
        let russian = layout(&[("w", 'ц'), ("slash", '.')]);
        assert_eq!(["w", "slash"].map(|key| russian.describe(key)), ["w", "slash"]);
    }

    #[test]
    fn a_setting_names_a_mark_unless_it_names_a_place() {
        let found = ["z", "Z", "us_z", "minus", "6", "space"].map(|setting| french().key_of_setting(setting).unwrap());
        assert_eq!(found, ["w", "w", "z", "6", "6", "space"]);
    }

    #[test]
    fn every_key_comes_back_from_the_settings() {
        for layout in [KeyboardLayout::default(), french()] {
            for key in keys::KEYBOARD {
                assert_eq!(layout.key_of_setting(&layout.setting_of_key(key)), Some(key));
            }
        }
    }
}
