//! Names that every system takes for a file, from a pack's name, which may be any text.

use crate::digest::Digest;
use crate::pack::{GameKey, Identity, Sources, harmless};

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
