//! The mods that a player has been given. In a folder they are files as they came. Elsewhere only text can be stored,
//! so each is Base64 under the name of its file.

use super::folder::PATIENCE;
use super::{Settings, Storage};
use crate::pack::{FoundPack, Identity, file_stem, harmless, has_extension, mods_in, write_atomically};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::path::{Path, PathBuf};
use std::{fs, io};

const PREFIX: &str = "mods/";
/// A mod in the folder may be someone's only copy, so it is moved here and never deleted.
const REMOVED: &str = "removed-mods";
/// The same for a file that is deleted in the page of `moonbox serve`.
const REMOVED_FILES: &str = "removed-files";

/// The first of `name`, `name (2)` and so on that is not taken.
fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let ending = ["lua", "zip"].into_iter().find(|ending| has_extension(name, ending));
    let stem = harmless(&if ending.is_some() { file_stem(name) } else { name.to_owned() });
    let ending = ending.map_or(String::new(), |ending| format!(".{ending}"));
    let numbered = (2..).map(|number| format!("{stem} ({number}){ending}"));
    [format!("{stem}{ending}")].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

fn free_path(folder: &Path, name: &str) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    Ok(folder.join(free_name(name, |name| folder.join(name).symlink_metadata().is_ok())))
}

impl Storage {
    /// The names of those that a game was last played with.
    pub(crate) fn mods_on(&self, game: &Identity) -> Vec<String> {
        let settings = self.parse(&format!("{}.toml", game.key.file_stem(&[])), &Settings::parse);
        settings.ok().flatten().map_or(Vec::new(), |settings| settings.mods_on)
    }

    /// Each with the name that it is stored under.
    fn mods_as_text(&self) -> Vec<(String, FoundPack)> {
        let mut names = self.names();
        names.sort();
        let open = |name: String| {
            let file_name = name.strip_prefix(PREFIX)?;
            let bytes = BASE64_STANDARD.decode(self.read(&name).ok()??).ok()?;
            let found = FoundPack::of_file(file_name, bytes.into()).ok()?;
            Some((name, found))
        };
        names.into_iter().filter_map(open).collect()
    }

    pub(crate) fn kept_mods(&self) -> Vec<FoundPack> {
        match self.mods_folder() {
            Some(folder) => mods_in(&folder),
            None => self.mods_as_text().into_iter().map(|(_, found)| found).collect(),
        }
    }

    /// Takes a `.lua` or a `.zip` file. The `older` version of the mod goes only once the new one is safe.
    pub(crate) fn keep_mod(&self, file_name: &str, bytes: &[u8], older: Option<&FoundPack>) -> io::Result<FoundPack> {
        let lock = self.lock(PATIENCE)?;
        let Some(folder) = self.mods_folder() else {
            let kept = self.mods_as_text();
            let replaced = kept.iter().find(|(_, found)| older.is_some_and(|older| older.path == found.path));
            let is_taken = |name: &str| {
                kept.iter()
                    .any(|(other, _)| other[PREFIX.len()..] == *name && replaced.is_none_or(|(own, _)| own != other))
            };
            let file_name = free_name(file_name, is_taken);
            let name = format!("{PREFIX}{file_name}");
            self.write(&lock, &name, BASE64_STANDARD.encode(bytes).as_bytes())?;
            replaced.filter(|(own, _)| *own != name).map_or(Ok(()), |(own, _)| self.remove(&lock, own))?;
            return FoundPack::of_file(&file_name, bytes.into()).map_err(io::Error::other);
        };
        // Names that begin with a dot are no mods.
        let incoming = folder.join(".incoming");
        fs::create_dir_all(&folder)?;
        write_atomically(&incoming, bytes)?;
        older.map_or(Ok(()), |older| self.set_mod_aside(&older.path))?;
        let path = free_path(&folder, file_name)?;
        fs::rename(incoming, &path)?;
        Ok(FoundPack::listed(&path, false))
    }

    pub(crate) fn keep_removed_file(&self, file: &Path, bytes: &[u8]) -> io::Result<()> {
        let folder = self.folder().ok_or_else(|| io::Error::other("there is no data folder to keep a copy in"))?;
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        write_atomically(&free_path(&folder.join(REMOVED_FILES), &name)?, bytes)
    }

    fn set_mod_aside(&self, path: &Path) -> io::Result<()> {
        let folder = self.folder().ok_or(io::ErrorKind::NotFound)?.join(REMOVED);
        fs::rename(path, free_path(&folder, &path.file_name().unwrap_or_default().to_string_lossy())?)
    }

    pub(crate) fn remove_mod(&self, removed: &FoundPack) -> io::Result<()> {
        let lock = self.lock(PATIENCE)?;
        if self.folder().is_some() {
            return self.set_mod_aside(&removed.path);
        }
        let mut stored = self.mods_as_text().into_iter().filter(|(_, found)| found.path == removed.path);
        stored.try_for_each(|(name, _)| self.remove(&lock, &name))
    }
}
