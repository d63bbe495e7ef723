//! A pack shared as one zip file, or handed over as files. It is unpacked into memory, never onto the disk.

use super::files::{Bytes, Tree, folded, has_extension, inner_path, is_litter, read_limited};
use crate::limits;
use std::io::{self, Cursor, Read};

/// Collects a pack's files, and holds them to its limits.
struct TreeBuilder {
    files: Tree,
    total_bytes: usize,
}

impl TreeBuilder {
    fn for_count(count: usize) -> io::Result<Self> {
        if count > limits::PACK_FILES {
            return Err(io::Error::other(format!("it holds more than {} files", limits::PACK_FILES)));
        }
        Ok(Self { files: Tree::new(), total_bytes: 0 })
    }

    /// A folder or a link has no `contents`, and only its name is checked.
    fn add(&mut self, name: &str, contents: Option<impl Read>) -> io::Result<()> {
        let about = |cause: &dyn std::fmt::Display| io::Error::other(format!("`{name}`: {cause}"));
        let parts = inner_path(name).ok_or_else(|| about(&"it leads outside the pack"))?;
        let Some(contents) = contents else { return Ok(()) };
        if parts.iter().any(|part| is_litter(part)) {
            return Ok(());
        }
        let bytes = read_limited(contents, limits::ASSET_BYTES).map_err(|error| about(&error))?;
        self.total_bytes += bytes.len();
        if self.total_bytes > limits::PACK_BYTES {
            return Err(io::Error::other(format!("it unpacks to more than {} MiB", limits::PACK_BYTES >> 20)));
        }
        self.files.insert(parts.join("/"), bytes);
        Ok(())
    }
}

/// Also gives the name of the folder that was zipped, if there is one.
pub fn unzip(bytes: &[u8]) -> io::Result<(Option<String>, Tree)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut tree = TreeBuilder::for_count(zip.len())?;
    for index in 0..zip.len() {
        let entry = zip.by_index(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let is_file = !entry.is_dir() && !entry.is_symlink();
        tree.add(&name, is_file.then_some(entry))?;
    }
    Ok(without_wrapper(tree.files))
}

/// Takes files by their paths, under the same rules as those in a zip.
pub fn gather(files: &[(String, Bytes)]) -> io::Result<Tree> {
    let mut tree = TreeBuilder::for_count(files.len())?;
    for (name, bytes) in files {
        tree.add(name, Some(&bytes[..]))?;
    }
    Ok(tree.files)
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
