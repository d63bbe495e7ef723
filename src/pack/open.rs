//! Finds one pack by its name or path, and lists its scripts.

use super::files::{self, Bytes, Files, has_extension, is_litter};
use super::manifest::Manifest;
use super::packs::PackBytes;
use super::{archive, bundled};
use crate::fault::{Fault, suggest};
use crate::limits;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Pack {
    pub manifest: Manifest,
    pub label: String,
    pub files: Files,
    /// The file or folder that it came from, unless it is embedded.
    pub origin: Option<PathBuf>,
    pub is_game: bool,
    pub scripts: Vec<String>,
}

fn unreadable(label: &str, error: std::io::Error) -> Fault {
    Fault::with_a_file(format!("cannot read {label}: {error}")).in_file(label)
}

impl Pack {
    /// The bundled pack that a name stands for, or `None` if it is a path that exists.
    pub fn bundled(path: &Path, is_game: bool) -> Result<Option<&'static str>, Fault> {
        let name = path.to_string_lossy();
        let known: Vec<&str> = if is_game { bundled::games().collect() } else { bundled::mods().collect() };
        let bundled = known.iter().find(|known| name.trim_end_matches(".lua").eq_ignore_ascii_case(known));
        match bundled.filter(|_| !path.is_file() && (is_game || !path.exists())) {
            None if !path.exists() => {
                let what = if is_game { "game" } else { "mod" };
                Err(Fault::with_a_file(format!("there is no {what} `{name}`: no such file, folder or bundled {what}"))
                    .with_help(suggest(&name, known)))
            }
            found => Ok(found.copied()),
        }
    }

    /// The copy of a bundled pack under `./scripts`, which is used in its place so that edits reload.
    pub fn editable_copy(name: &str, is_game: bool) -> Option<PathBuf> {
        let path = if is_game { format!("scripts/{name}") } else { format!("scripts/mods/{name}.lua") };
        Some(PathBuf::from(path)).filter(|path| path.exists())
    }

    pub fn from_bytes(name: &str, bytes: &PackBytes, is_game: bool) -> Result<Self, Fault> {
        let tree = match bytes {
            PackBytes::Zip(zip) => archive::unzip(zip).map(|(_folder, tree)| tree),
            PackBytes::Files(files) => archive::gather(files),
        };
        let tree = tree.map_err(|error| unreadable(name, error))?;
        Self::new(name, name.to_owned(), Files::Memory(Arc::new(tree)), None, is_game)
    }

    pub fn find(path: &Path, is_game: bool) -> Result<Self, Fault> {
        let Some(name) = Self::bundled(path, is_game)? else { return Self::open(path, is_game) };
        if let Some(copy) = Self::editable_copy(name, is_game) {
            return Self::open(&copy, is_game);
        }
        let (label, tree) =
            if is_game { (name, bundled::game_files(name)) } else { ("mods", bundled::mod_files(name)) };
        Self::new(name, format!("<bundled>/{label}"), Files::Memory(Arc::new(tree)), None, is_game)
    }

    fn open(path: &Path, is_game: bool) -> Result<Self, Fault> {
        let label = path.components().collect::<PathBuf>().display().to_string();
        let full = if path.file_name().is_some() { path.to_owned() } else { path.canonicalize().unwrap_or_default() };
        let stem = if path.is_dir() { full.file_name() } else { full.file_stem() };
        let (folder, files) = if path.is_dir() {
            (None, Files::Folder(path.to_owned()))
        } else if has_extension(path, "zip") {
            let unzipped = files::read_file(path, limits::PACK_BYTES).and_then(|bytes| archive::unzip(&bytes));
            let (folder, tree) = unzipped.map_err(|error| unreadable(&label, error))?;
            (folder, Files::Memory(Arc::new(tree)))
        } else if has_extension(path, "lua") {
            (None, Files::Single(path.to_owned()))
        } else {
            return Err(Fault::with_a_file("a pack is a folder, a .lua file or a .zip file").in_file(label));
        };
        let name = folder.unwrap_or_else(|| stem.unwrap_or_default().to_string_lossy().into_owned());
        Self::new(&name, label, files, Some(path.to_owned()), is_game)
    }

    fn new(name: &str, label: String, files: Files, origin: Option<PathBuf>, is_game: bool) -> Result<Self, Fault> {
        let paths = files.list(is_game).map_err(|error| unreadable(&label, error))?;
        let (scripts, manifests): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| has_extension(path, "lua"));
        let mut pack = Self { manifest: Manifest::named(name.to_owned()), label, files, origin, is_game, scripts };
        if let Some(path) = manifests.first() {
            let (label, _, text) = pack.read_text(path)?;
            pack.manifest = Manifest::parse(name.to_owned(), label, text)?;
        }
        Ok(pack)
    }

    pub fn read_text(&self, path: &str) -> Result<(String, Bytes, String), Fault> {
        let label = match self.files {
            Files::Single(_) => self.label.clone(),
            _ => format!("{}/{path}", self.label),
        };
        let bytes = self.files.read(path).map_err(|error| unreadable(&label, error))?;
        let text = files::decode(&bytes, &label)?;
        Ok((label, bytes, text))
    }

    /// The packs in a game's `mods` folder, in the order of their names.
    pub fn inner_mods(&self) -> Result<Vec<Self>, Fault> {
        let children = |folder: &Path| -> BTreeSet<PathBuf> {
            let entries = folder.read_dir().into_iter().flatten().flatten().take(limits::PACK_FILES);
            entries.filter(|entry| !is_litter(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect()
        };
        match &self.files {
            Files::Single(_) => Ok(Vec::new()),
            Files::Folder(root) => children(root)
                .iter()
                .filter(|path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("mods")))
                .flat_map(|folder| children(folder))
                .filter(|path| path.is_dir() || has_extension(path, "lua") || has_extension(path, "zip"))
                .map(|path| Self::open(&path, false))
                .collect(),
            Files::Memory(tree) => {
                let mods = archive::inside(tree, "mods/");
                let tops: BTreeSet<_> =
                    mods.keys().map(|path| path.split_inclusive('/').next().unwrap_or(path)).collect();
                let open = |top: &str| {
                    let label = format!("{}/mods/{}", self.label, top.trim_end_matches('/'));
                    let tree = match top {
                        _ if top.ends_with('/') => archive::inside(&mods, top),
                        _ if has_extension(top, "lua") => {
                            let own = mods.iter().filter(|(path, _)| *path == top || !has_extension(path, "lua"));
                            own.map(|(path, bytes)| (path.clone(), bytes.clone())).collect()
                        }
                        _ => {
                            return Err(
                                Fault::with_a_file("a zip inside a zip is not loaded: unpack it").in_file(label)
                            );
                        }
                    };
                    let name = Path::new(top).file_stem().unwrap_or_default().to_string_lossy();
                    Self::new(&name, label, Files::Memory(Arc::new(tree)), None, false)
                };
                let is_pack = |top: &&str| top.ends_with('/') || has_extension(top, "lua") || has_extension(top, "zip");
                tops.into_iter().filter(is_pack).map(open).collect()
            }
        }
    }
}
