//! Which files a pack holds, and which of them are left out although they may have been meant to run.

use super::entry::Tree;
use super::paths::{file_name, is_from_a_merge, is_hidden, is_leftover, is_script, parent, relative};
use super::place::Place;
use crate::fault::Fault;
use crate::limits;
use std::io;
use std::path::Path;
use walkdir::WalkDir;

pub enum Reason {
    Leftover,
    LinkInZip,
    BrokenLink,
    /// The file's path is empty if it is not known.
    SameName,
    InnerManifest,
    OtherArchive,
    SavedAsText,
    Unreadable(String),
}

pub struct LeftOut {
    path: String,
    reason: Reason,
}

impl LeftOut {
    pub fn new(path: &str, reason: Reason) -> Self {
        Self { path: path.to_owned(), reason }
    }

    /// `None` if it goes without saying.
    pub fn warning(&self, pack_label: &str) -> Option<Fault> {
        let path = &self.path;
        let (cause, help) = match &self.reason {
            Reason::Leftover if is_from_a_merge(file_name(path)) => return None,
            Reason::Leftover => ("it is named like a copy that an editor left behind", "rename it or delete it"),
            Reason::LinkInZip => ("it is a link, which is not followed in a zip", "zip the file itself"),
            Reason::BrokenLink => ("it is a link that leads nowhere", "mend the link or delete it"),
            Reason::SameName => ("a later file has the same name", "zip the pack again"),
            Reason::InnerManifest => (
                "the pack has scripts outside that folder, and all of them load as one pack",
                "if that folder is a pack of its own, take it out and load it by itself",
            ),
            Reason::OtherArchive => ("only zip archives are opened", "unpack it"),
            Reason::SavedAsText => ("its name ends in .txt", "rename it to end in .lua"),
            Reason::Unreadable(cause) => (cause.as_str(), "get the file again"),
        };
        let what = if path.is_empty() { "a file of the zip".to_owned() } else { format!("`{path}`") };
        let fault = Fault::with_a_file(format!("{what} is left out: {cause}"));
        Some(fault.in_file(pack_label).with_help(help.to_owned()).warning())
    }
}

pub fn too_many_files() -> io::Error {
    io::Error::other(format!("it holds more than {} files", limits::PACK_FILES))
}

/// Whether a file is a script, or a folder holds one.
pub fn holds_scripts(path: &Path) -> bool {
    WalkDir::new(path).into_iter().take(limits::PACK_FILES).flatten().any(|entry| is_script(entry.path()))
}

#[derive(Default)]
pub struct Listing {
    /// Sorted, and without hidden files and leftovers.
    pub paths: Vec<String>,
    pub left_out: Vec<LeftOut>,
    /// Whether it is a game with a `mods` folder. That holds other packs, and so is not listed.
    pub has_mods: bool,
}

fn is_in_mods(path: &str) -> bool {
    path.split('/').next().is_some_and(|top| top.eq_ignore_ascii_case("mods"))
}

impl Listing {
    pub fn of(place: &Place, is_game: bool) -> io::Result<Self> {
        let mut listing = Self::default();
        match place {
            Place::Single(path) => listing.paths.push(relative(path, parent(path))),
            Place::Memory(tree) => listing.add_tree(tree, is_game),
            Place::Folder(root) => listing.add_folder(root, is_game)?,
        }
        listing.paths.sort();
        listing.left_out.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(listing)
    }

    pub fn scripts(&self) -> impl Iterator<Item = &String> {
        self.paths.iter().filter(|path| is_script(path))
    }

    /// The scripts that are left out for their names.
    pub fn leftovers(&self) -> impl Iterator<Item = &str> {
        self.left_out.iter().filter(|file| matches!(file.reason, Reason::Leftover)).map(|file| file.path.as_str())
    }

    fn add_tree(&mut self, tree: &Tree, is_game: bool) {
        for (path, entry) in tree {
            if is_game && is_in_mods(path) {
                self.has_mods = true;
            } else if path.split('/').any(is_leftover) {
                if is_script(path) {
                    self.left_out.push(LeftOut::new(path, Reason::Leftover));
                }
            } else if entry.is_link() {
                self.left_out.push(LeftOut::new(path, Reason::LinkInZip));
            } else {
                self.paths.push(path.clone());
            }
        }
    }

    fn add_folder(&mut self, root: &Path, is_game: bool) -> io::Result<()> {
        let mut walk = WalkDir::new(root).follow_links(true).min_depth(1).into_iter();
        let mut count = 0;
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.add_failure(error, root)?;
                    continue;
                }
            };
            let path = relative(entry.path(), root);
            let is_folder = entry.file_type().is_dir();
            if !self.admits(&path, entry.path(), is_game) {
                if is_folder {
                    walk.skip_current_dir();
                }
                continue;
            }
            count += 1;
            if count > limits::PACK_FILES {
                return Err(too_many_files());
            }
            if is_script(&path) && entry.path().strip_prefix(root).is_ok_and(|path| path.to_str().is_none()) {
                return Err(io::Error::other(format!("the name of {path} is not UTF-8")));
            }
            if !is_folder {
                self.paths.push(path);
            }
        }
        Ok(())
    }

    /// Whether a file or folder belongs to the pack. If not, it notes why.
    fn admits(&mut self, path: &str, on_disk: &Path, is_game: bool) -> bool {
        let name = file_name(path);
        if is_hidden(name) {
            return false;
        }
        if is_game && is_in_mods(path) {
            self.has_mods = true;
            return false;
        }
        if is_leftover(name) && holds_scripts(on_disk) {
            self.left_out.push(LeftOut::new(path, Reason::Leftover));
        }
        !is_leftover(name)
    }

    /// A loop or a dangling link does not refuse the pack. An editor's lock is such a link.
    fn add_failure(&mut self, error: walkdir::Error, root: &Path) -> io::Result<()> {
        let Some(link) = error.path().filter(|path| path.is_symlink()) else { return Err(error.into()) };
        let path = relative(link, root);
        if is_script(&path) && !is_hidden(file_name(&path)) {
            self.left_out.push(LeftOut::new(&path, Reason::BrokenLink));
        }
        Ok(())
    }
}
