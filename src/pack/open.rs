//! Finds one pack by its name or path, and lists its scripts.

use super::archive::Archive;
use super::entry::{ZipSource, tree_of};
use super::files::{self, Bytes};
use super::layout::{self, PackFolders};
use super::listing::{LeftOut, Listing, Reason};
use super::manifest::Manifest;
use super::paths::{file_name, has_extension, is_manifest, is_script};
use super::place::Place;
use super::{assets, bundled};
use crate::fault::{Fault, suggest};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Pack {
    pub manifest: Manifest,
    pub label: String,
    /// The pack's root.
    pub files: Place,
    pub layout: PackFolders,
    /// Where images and sounds are looked for, in order.
    pub asset_places: Vec<Place>,
    /// The file or folder that it came from, unless it is embedded.
    pub origin: Option<PathBuf>,
    pub is_game: bool,
    pub scripts: Vec<String>,
    pub other_files: Vec<String>,
    /// About the files that were left out.
    pub warnings: Vec<Fault>,
}

/// What is known of a pack before it is looked into.
pub struct Named {
    /// Its manifest may give another.
    pub name: String,
    pub label: String,
    pub origin: Option<PathBuf>,
    pub is_game: bool,
}

/// Two packs from the same source are one that was named twice.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum PackSource {
    OnDisk(PathBuf),
    Name(String),
}

pub fn unreadable(label: &str, error: std::io::Error) -> Fault {
    Fault::with_a_file(format!("cannot read {label}: {error}")).in_file(label)
}

impl Pack {
    /// The bundled pack that a name stands for, or `None` if it is a path that exists.
    pub fn bundled(path: &Path, is_game: bool) -> Result<Option<&'static str>, Fault> {
        let name = path.to_string_lossy();
        let known: Vec<&str> = if is_game { bundled::games().collect() } else { bundled::mods().collect() };
        let bundled = known.iter().find(|known| name.trim_end_matches(".lua").eq_ignore_ascii_case(known));
        // An export has the bare name of its game, and is no pack.
        let is_own_script = path.is_file() && is_script(path);
        match bundled.filter(|_| !is_own_script && (is_game || !path.exists())) {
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

    pub fn find(path: &Path, is_game: bool) -> Result<Self, Fault> {
        let Some(name) = Self::bundled(path, is_game)? else { return Self::open(path, is_game) };
        if let Some(copy) = Self::editable_copy(name, is_game) {
            return Self::open(&copy, is_game);
        }
        let (label, files) =
            if is_game { (name, bundled::game_files(name)) } else { ("mods", bundled::mod_files(name)) };
        let named = Named { name: name.to_owned(), label: format!("<bundled>/{label}"), origin: None, is_game };
        Self::new(named, Place::memory(tree_of(files)))
    }

    pub fn open(path: &Path, is_game: bool) -> Result<Self, Fault> {
        let label = path.components().collect::<PathBuf>().display().to_string();
        let full = if path.file_name().is_some() { path.to_owned() } else { path.canonicalize().unwrap_or_default() };
        let stem = if path.is_dir() { full.file_name() } else { full.file_stem() };
        let name = stem.unwrap_or_default().to_string_lossy().into_owned();
        let named = Named { name, label, origin: Some(path.to_owned()), is_game };
        if path.is_dir() {
            Self::new(named, Place::Folder(path.to_owned()))
        } else if has_extension(path, "zip") {
            let archive = Archive::unzip(ZipSource::File(path.to_owned()));
            let archive = archive.map_err(|error| unreadable(&named.label, error))?;
            Self::of_archive(named, archive)
        } else if is_script(path) {
            Self::new(named, Place::Single(path.to_owned()))
        } else {
            let fault = Fault::with_a_file("a pack is a folder, a .lua file or a .zip file").in_file(named.label);
            Err(fault.with_help("if this is another kind of archive, unpack it".to_owned()))
        }
    }

    pub fn of_archive(mut named: Named, archive: Archive) -> Result<Self, Fault> {
        named.name = archive.name.unwrap_or(named.name);
        let warnings: Vec<Fault> = archive.left_out.iter().filter_map(|file| file.warning(&named.label)).collect();
        let mut pack = Self::new(named, Place::memory(archive.tree))?;
        pack.warnings.extend(warnings);
        Ok(pack)
    }

    /// Opens the pack that is at `place`, or in a folder of it.
    pub fn new(named: Named, place: Place) -> Result<Self, Fault> {
        let mut pack = Self::without_its_manifest(named, place)?;
        if let Some(path) = pack.other_files.iter().find(|path| is_manifest(path) && !path.contains('/')).cloned() {
            pack.read_manifest(&path)?;
        }
        Ok(pack)
    }

    pub fn without_its_manifest(named: Named, place: Place) -> Result<Self, Fault> {
        let Named { name, mut label, origin, is_game } = named;
        let mut listing = Listing::of(&place, is_game).map_err(|error| unreadable(&label, error))?;
        let mut warnings: Vec<Fault> = listing.left_out.iter().filter_map(|file| file.warning(&label)).collect();
        let mut layout = PackFolders::default();
        let mut files = place.clone();
        if let Some(root) = layout::deeper_root(&listing, is_game)
            && let Some(inner) = place.inside(&root)
        {
            label = format!("{label}/{}", root.trim_end_matches('/'));
            listing = Listing::of(&inner, is_game).map_err(|error| unreadable(&label, error))?;
            layout.root = Some(root);
            files = inner;
        }
        layout.script_folders = layout::script_folders(&listing);

        let (scripts, other_files): (Vec<_>, Vec<_>) = listing.paths.into_iter().partition(|path| is_script(path));
        let inner_manifests = other_files.iter().filter(|path| is_manifest(path) && path.contains('/'));
        for path in inner_manifests.filter(|_| !scripts.is_empty()) {
            warnings.extend(LeftOut::new(path, Reason::InnerManifest).warning(&label));
        }
        let asset_places = assets::places(&place, &files, &layout);
        let manifest = Manifest::named(name);
        Ok(Self { manifest, label, files, layout, asset_places, origin, is_game, scripts, other_files, warnings })
    }

    fn read_manifest(&mut self, path: &str) -> Result<(), Fault> {
        let folder_name = self.layout.root.as_deref().map_or(&*self.manifest.name, file_name).to_owned();
        let (label, _, text) = self.read_text(path)?;
        self.manifest = Manifest::parse(folder_name, label, text)?;
        Ok(())
    }

    pub fn read_text(&self, path: &str) -> Result<(String, Bytes, String), Fault> {
        let label = match self.files {
            Place::Single(_) => self.label.clone(),
            _ => format!("{}/{path}", self.label),
        };
        let bytes = self.files.read(path).map_err(|error| unreadable(&label, error))?;
        let text = files::decode(&bytes, &label)?;
        Ok((label, bytes, text))
    }

    pub fn source(&self) -> PackSource {
        match self.origin.as_ref().and_then(|path| path.canonicalize().ok()) {
            Some(path) => PackSource::OnDisk(path),
            None => PackSource::Name(self.manifest.name.clone()),
        }
    }
}
