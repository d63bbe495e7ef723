//! Names that every system takes for a file, from a pack's name, which may be any text.

use crate::digest::Digest;
use crate::pack::{GameKey, Identity, Sources};
use unicode_normalization::UnicodeNormalization;

/// Four bytes for each still leave room for an ending, within the 255 bytes that a file's name may have.
const MOST_CHARACTERS: usize = 50;

/// Windows takes these for devices, with any ending.
fn is_reserved(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_port = |kind| stem.strip_prefix(kind).is_some_and(|number: &str| number.parse::<u8>().is_ok());
    ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str()) || is_port("COM") || is_port("LPT")
}

fn harmless(name: &str) -> String {
    let is_allowed = |character: char| !character.is_control() && !r#"/\:*?"<>|"#.contains(character);
    let characters = name.nfc().take(MOST_CHARACTERS);
    let plain: String = characters.map(|character| if is_allowed(character) { character } else { '_' }).collect();
    match plain.trim_matches(['.', ' ']) {
        "" => "game".to_owned(),
        name if is_reserved(name) => format!("game-{name}"),
        name => name.to_owned(),
    }
}

/// That of the exported file, without an ending.
pub fn of_file(sources: &Sources) -> String {
    harmless(sources.game_name())
}

/// That of the data folder, and then its former ones.
pub fn of_data(identity: &Identity) -> Vec<String> {
    let name_for = |key: &GameKey| match key {
        GameKey::Id(_) => key.file_stem(&[]),
        GameKey::Name(name) => harmless(name),
        GameKey::QualifiedName(name, title) => format!("{}-{:08x}", harmless(name), Digest::of(0, title) as u32),
    };
    identity.keys().map(name_for).collect()
}
