//! The packs in a game's `mods` folder.

use super::archive::Archive;
use super::entry::{self, Tree};
use super::listing::{LeftOut, Reason, holds_scripts};
use super::open::{Named, Pack, unreadable};
use super::paths::{file_stem, has_extension, is_hidden, is_leftover, is_script};
use super::place::Place;
use crate::fault::Fault;
use crate::limits;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const OTHER_ARCHIVES: [&str; 8] = ["7z", "bz2", "gz", "rar", "tar", "tgz", "xz", "zst"];

impl Pack {
    /// In the order of their names. What looks like a mod and is none gets a warning.
    pub fn inner_mods(&mut self) -> Result<Vec<Self>, Fault> {
        match self.files.clone() {
            Place::Single(_) => Ok(Vec::new()),
            Place::Folder(root) => self.mods_on_disk(&root),
            Place::Memory(tree) => self.mods_in_memory(&entry::inside(&tree, "mods/")),
        }
    }

    /// Those in the `mods` folder of `root`.
    pub fn mods_on_disk(&mut self, root: &Path) -> Result<Vec<Self>, Fault> {
        let is_mods = |path: &PathBuf| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("mods"));
        let mut mods = Vec::new();
        for path in children(root).into_iter().filter(is_mods).flat_map(|folder| children(&folder)) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if path.is_symlink() && !path.exists() && path.extension().is_none() {
                self.leave_out_of_mods(&name, Reason::BrokenLink);
            } else if self.takes_as_mod(&name, path.is_dir(), || holds_scripts(&path)) {
                mods.push(Self::open(&path, false)?);
            }
        }
        Ok(mods)
    }

    fn mods_in_memory(&mut self, folder: &Tree) -> Result<Vec<Self>, Fault> {
        // The name of a folder ends in `/`.
        let tops: BTreeSet<&str> = folder.keys().filter_map(|path| path.split_inclusive('/').next()).collect();
        let mut mods = Vec::new();
        for top in tops {
            let name = top.trim_end_matches('/');
            let holds_scripts = || folder.keys().any(|path| path.starts_with(top) && is_script(path));
            if folder.get(top).is_some_and(|entry| entry.is_link()) {
                self.leave_out_of_mods(name, Reason::LinkInZip);
            } else if self.takes_as_mod(name, top.ends_with('/'), holds_scripts) {
                mods.push(open_in_memory(folder, top, format!("{}/mods/{name}", self.label))?);
            }
        }
        Ok(mods)
    }

    /// Any other file may be a note, or an asset of a mod that is one script.
    fn takes_as_mod(&mut self, name: &str, is_folder: bool, holds_scripts: impl Fn() -> bool) -> bool {
        let is_zip = has_extension(name, "zip");
        if is_leftover(name) {
            if is_zip || holds_scripts() {
                self.leave_out_of_mods(name, Reason::Leftover);
            }
            return false;
        }
        if is_folder || is_zip || is_script(name) {
            return true;
        }
        if OTHER_ARCHIVES.iter().any(|kind| has_extension(name, kind)) {
            self.leave_out_of_mods(name, Reason::OtherArchive);
        } else if has_extension(name, "txt") && is_script(file_stem(name)) {
            self.leave_out_of_mods(name, Reason::SavedAsText);
        }
        false
    }

    fn leave_out_of_mods(&mut self, name: &str, reason: Reason) {
        self.warnings.extend(LeftOut::new(&format!("mods/{name}"), reason).warning(&self.label));
    }
}

pub(super) fn children(folder: &Path) -> BTreeSet<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().take(limits::PACK_FILES);
    entries.filter(|entry| !is_hidden(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect()
}

fn open_in_memory(folder: &Tree, top: &str, label: String) -> Result<Pack, Fault> {
    let named = Named { name: file_stem(top), label, origin: None, is_game: false };
    if top.ends_with('/') {
        return Pack::new(named, Place::memory(entry::inside(folder, top)));
    }
    if is_script(top) {
        // The other files of the folder are only this mod's assets, so they are not listed as its own.
        let script = Tree::from([(top.to_owned(), folder[top].clone())]);
        let mut pack = Pack::new(named, Place::memory(script))?;
        pack.asset_places = vec![Place::memory(folder.clone())];
        return Ok(pack);
    }
    let archive = Archive::unzip_entry(&folder[top]).map_err(|error| unreadable(&named.label, error))?;
    Pack::of_archive(named, archive)
}
