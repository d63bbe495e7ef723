//! The packs under `scripts/`, as embedded in the binary.

use super::files::Bytes;
use super::paths::relative;
use include_dir::{Dir, include_dir};
use std::collections::BTreeMap;
use std::path::Path;

#[cfg(not(target_arch = "wasm32"))]
static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
#[cfg(not(target_arch = "wasm32"))]
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

// The web player only ever plays the game that comes with it.
#[cfg(target_arch = "wasm32")]
static SCRIPTS: Dir = Dir::new("", &[]);
#[cfg(target_arch = "wasm32")]
static ASSETS: Dir = Dir::new("", &[]);

/// What `play` starts when no game is named.
pub const DEFAULT_GAME: &str = "runner";

fn stem(path: &Path) -> Option<&str> {
    path.file_stem()?.to_str()
}

pub fn games() -> impl Iterator<Item = &'static str> {
    SCRIPTS.dirs().filter_map(|dir| stem(dir.path())).filter(|&name| name != "mods")
}

pub fn mods() -> impl Iterator<Item = &'static str> {
    SCRIPTS.get_dir("mods").into_iter().flat_map(Dir::files).filter_map(|file| stem(file.path()))
}

/// The bundled game that a mod of one file is meant for, if its first line says how to play it.
pub fn game_meant_by(script: &str) -> Option<&'static str> {
    let first_line = script.lines().next()?;
    games().find(|game| first_line.contains(&format!("play {game} --mod")))
}

/// The example mods that are meant for a game.
pub fn mods_for(game: &str) -> Vec<&'static str> {
    let is_for = |name: &&str| {
        let text = SCRIPTS.get_file(format!("mods/{name}.lua")).and_then(|file| file.contents_utf8());
        text.and_then(game_meant_by) == Some(game)
    };
    mods().filter(is_for).collect()
}

/// A game's scripts and assets, as if they were in one folder.
pub fn game_files(name: &str) -> BTreeMap<String, Bytes> {
    let mut files = BTreeMap::new();
    let mut dirs: Vec<&Dir> = [&SCRIPTS, &ASSETS].into_iter().filter_map(|root| root.get_dir(name)).collect();
    while let Some(dir) = dirs.pop() {
        dirs.extend(dir.dirs());
        files.extend(dir.files().map(|file| (relative(file.path(), Path::new(name)), file.contents().into())));
    }
    files
}

pub fn mod_files(name: &str) -> BTreeMap<String, Bytes> {
    let file = SCRIPTS.get_file(format!("mods/{name}.lua"));
    file.map(|file| (format!("{name}.lua"), file.contents().into())).into_iter().collect()
}

/// Whether a path is just the name of a bundled game.
pub fn is_game(path: &std::path::Path) -> bool {
    games().any(|name| path.as_os_str().eq_ignore_ascii_case(name))
}
