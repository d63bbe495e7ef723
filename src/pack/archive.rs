//! A pack shared as one zip file. It is unpacked into memory, never onto the disk.

use super::files::{Tree, folded, has_extension, inner_path, is_litter, read_limited};
use crate::limits;
use std::io::{self, Cursor};

/// Also gives the name of the folder that was zipped, if there is one.
pub fn unzip(bytes: &[u8]) -> io::Result<(Option<String>, Tree)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes))?;
    if zip.len() > limits::PACK_FILES {
        return Err(io::Error::other(format!("it holds more than {} files", limits::PACK_FILES)));
    }
    let (mut files, mut total) = (Tree::new(), 0);
    for index in 0..zip.len() {
        let entry = zip.by_index(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let about = |cause: &dyn std::fmt::Display| io::Error::other(format!("`{name}`: {cause}"));
        let parts = inner_path(&name).ok_or_else(|| about(&"it leads outside the pack"))?;
        if entry.is_dir() || entry.is_symlink() || parts.iter().any(|part| is_litter(part)) {
            continue;
        }
        let contents = read_limited(entry, limits::ASSET_BYTES).map_err(|error| about(&error))?;
        total += contents.len();
        if total > limits::PACK_BYTES {
            return Err(io::Error::other(format!("it unpacks to more than {} MiB", limits::PACK_BYTES >> 20)));
        }
        files.insert(parts.join("/"), contents);
    }
    Ok(without_wrapper(files))
}

/// Zipping a folder puts everything inside one top folder, which is not part of the pack's paths. A README or a
/// licence may lie beside it.
fn without_wrapper(files: Tree) -> (Option<String>, Tree) {
    let is_note =
        |path: &str| !path.contains('.') || ["md", "txt", "html", "pdf"].iter().any(|kind| has_extension(path, kind));
    let mut tops =
        files.keys().filter(|path| path.contains('/') || !is_note(path)).map(|path| Some(path.split_once('/')?.0));
    match tops.next().flatten().filter(|&top| tops.all(|other| other == Some(top))) {
        Some(top) => (Some(top.to_owned()), inside(&files, &format!("{top}/"))),
        None => (None, files),
    }
}

/// The files below `folder`, which ends in `/`.
pub fn inside(files: &Tree, folder: &str) -> Tree {
    let below =
        files.iter().filter(|(path, _)| path.get(..folder.len()).is_some_and(|top| folded(top) == folded(folder)));
    below.map(|(path, bytes)| (path[folder.len()..].to_owned(), bytes.clone())).collect()
}
