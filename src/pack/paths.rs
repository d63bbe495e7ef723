//! Names and paths inside a pack, and the rule that none leads out of it.

use std::path::Path;
use unicode_normalization::UnicodeNormalization;

pub const MANIFEST: &str = "pack.toml";

/// What git's merge tools put between a file's name and a number.
const MERGE_MARKS: [&str; 4] = ["_BACKUP_", "_BASE_", "_LOCAL_", "_REMOTE_"];

pub fn has_extension(name: impl AsRef<Path>, extension: &str) -> bool {
    name.as_ref().extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub fn is_script(path: impl AsRef<Path>) -> bool {
    has_extension(path, "lua")
}

pub fn is_manifest(path: &str) -> bool {
    file_name(path).eq_ignore_ascii_case(MANIFEST)
}

/// Hidden files and folders, and the folder in which macOS zips its own notes.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

/// Whether a name is like those that editors, merge tools and sync services leave behind. Such a script never runs.
pub fn is_leftover(name: &str) -> bool {
    name.starts_with(['#', '~'])
        || name.contains("conflicted copy")
        || MERGE_MARKS.iter().any(|mark| name.contains(mark))
}

/// A leftover such as `rock_BASE_1234.lua`, which nobody would have named so on purpose.
pub fn is_from_a_merge(name: &str) -> bool {
    let mut after_marks = MERGE_MARKS.iter().filter_map(|mark| Some(name.split_once(mark)?.1));
    after_marks.any(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
}

/// The last part of a path inside a pack, also of a folder's.
pub fn file_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

pub fn file_stem(path: impl AsRef<Path>) -> String {
    path.as_ref().file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn relative(path: &Path, root: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The folder that holds a path, which for a bare name is the current one.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Names match whatever their letter case, and however their accents are encoded.
pub fn folded(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).collect()
}

/// The rest of a path that lies in `folder`, which ends in `/`.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(folder.len())?;
    (start == folder || folded(start) == folded(folder)).then_some(rest)
}

/// The folders and file of a path that a script wrote, if it is relative and stays inside its root.
pub fn inner_path(path: &str) -> Option<Vec<&str>> {
    if path.starts_with(['/', '\\']) || path.contains([':', '\0']) {
        return None;
    }
    parts_of(path)
}

/// The folders and file of any path, unless it has more `..` than folders.
pub fn parts_of(path: &str) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    for part in path.trim().split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts)
}

/// Four bytes for each still leave room for an ending, within the 255 bytes that a file's name may have.
const MOST_CHARACTERS: usize = 50;

/// Windows takes these for devices, with any ending.
fn is_reserved(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_port = |kind| stem.strip_prefix(kind).is_some_and(|number: &str| number.parse::<u8>().is_ok());
    ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str()) || is_port("COM") || is_port("LPT")
}

/// A name that every system takes for a file, from any text.
pub fn harmless(name: &str) -> String {
    let is_allowed = |character: char| !character.is_control() && !r#"/\:*?"<>|"#.contains(character);
    let characters = name.nfc().take(MOST_CHARACTERS);
    let plain: String = characters.map(|character| if is_allowed(character) { character } else { '_' }).collect();
    match plain.trim_matches(['.', ' ']) {
        "" => "game".to_owned(),
        name if is_reserved(name) => format!("game-{name}"),
        name => name.to_owned(),
    }
}
