//! What a game's progress, scores and settings are stored under.

use super::Sources;
use crate::digest::Digest;
use serde::{Deserialize, Serialize};

/// An id that begins so was made with its game, which therefore has nothing to take over.
pub const NEW_GAME: &str = "new-";

/// One way to know a game. Files are named by it, so what goes into their names must never change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GameKey {
    Id(String),
    Name(String),
    /// With the path of a game, or the title of an export. Many games are called `game` or `main`.
    QualifiedName(String, Vec<u8>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub key: GameKey,
    /// What the game may have been known by before, the latest first.
    pub former_keys: Vec<GameKey>,
}

impl GameKey {
    /// The name of a file, without its ending, for the game with these mods. They must be sorted.
    pub fn file_stem(&self, mods: &[String]) -> String {
        let (word, mut hash) = match self {
            Self::Id(id) => (id, Digest::of(1, id.as_bytes())),
            Self::Name(name) | Self::QualifiedName(name, _) => (name, Digest::of(0, name.as_bytes())),
        };
        for name in mods {
            hash = Digest::of(hash, name.as_bytes());
        }
        if let Self::QualifiedName(_, qualifier) = self {
            hash = Digest::of(hash, qualifier);
        }
        // A name may be any text, so only its plain letters go into a path, and the hash tells the rest.
        let plain: String = word.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        format!("{plain}-{hash:016x}")
    }
}

impl Identity {
    /// `without_id` is what the game would be known by without an id, followed by what it was known by before.
    fn new(id: Option<&str>, mut without_id: Vec<GameKey>) -> Self {
        match id {
            Some(id) if id.starts_with(NEW_GAME) => Self { key: GameKey::Id(id.to_owned()), former_keys: Vec::new() },
            Some(id) => Self { key: GameKey::Id(id.to_owned()), former_keys: without_id },
            None => Self { key: without_id.remove(0), former_keys: without_id },
        }
    }

    pub fn of_export(id: Option<&str>, name: &str, title: &str) -> Self {
        let by_title = GameKey::QualifiedName(name.to_owned(), title.into());
        Self::new(id, vec![by_title, GameKey::Name(name.to_owned())])
    }

    /// The key, and then the former ones.
    pub fn keys(&self) -> impl Iterator<Item = &GameKey> {
        [&self.key].into_iter().chain(&self.former_keys)
    }
}

impl Sources {
    pub fn identity(&self) -> Identity {
        if let Some(export) = &self.export {
            return export.identity.clone();
        }
        let game = &self.packs[self.game_pack()];
        let manifest = &game.manifest;
        let by_name = GameKey::Name(manifest.name.clone());
        let path = game.origin.as_ref().filter(|_| !manifest.gives_name).and_then(|path| path.canonicalize().ok());
        let Some(path) = path else { return Identity::new(manifest.id.as_deref(), vec![by_name]) };

        let mut keys = vec![GameKey::QualifiedName(manifest.name.clone(), path.into_os_string().into_encoded_bytes())];
        // Release 0.1 knew every game with a `pack.toml` by its name, even if that was only its folder's.
        if manifest.is_written() {
            keys.push(by_name);
        }
        Identity::new(manifest.id.as_deref(), keys)
    }

    /// Sorted, since their order does not make another set of mods.
    pub fn mod_set(&self) -> Vec<String> {
        let mut names: Vec<String> = self.mod_names().into_iter().map(str::to_owned).collect();
        names.sort();
        names
    }
}
