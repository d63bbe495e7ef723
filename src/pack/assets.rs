//! Finds the images and sounds that scripts name.

use super::entry::{Entry, Tree};
use super::files::{Bytes, read_file};
use super::layout::PackFolders;
use super::memo::Memo;
use super::paths::{folded, inner_path, is_script, parent, relative};
use super::place::Place;
use super::stamp::Stamp;
use crate::fault::{Fault, FaultKind, suggest};
use crate::limits;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

/// For a file that has been moved. A mod of one file may lie in a folder with all else that its author has.
const SEARCHED_DEPTH: usize = 4;
const SEARCHED_FILES: usize = 1000;

#[derive(Clone)]
enum Location {
    Disk(PathBuf),
    Memory(Arc<Entry>),
}

#[derive(Clone)]
pub struct Asset {
    pub bytes: Bytes,
    pub memo: Memo,
    location: Location,
    /// That of the file on disk, from just before it was read.
    stamp: Option<Stamp>,
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        (Arc::ptr_eq(&self.bytes, &other.bytes) || self.bytes == other.bytes) && self.file() == other.file()
    }
}

impl Asset {
    pub fn file(&self) -> Option<&Path> {
        match &self.location {
            Location::Disk(file) => Some(file),
            Location::Memory(_) => None,
        }
    }

    /// As it would be after a save.
    pub fn with_bytes(&self, bytes: Bytes) -> Self {
        Self { bytes, memo: Memo::default(), location: self.location.clone(), stamp: None }
    }

    pub fn lies_in(&self, place: &Place) -> bool {
        match (&self.location, place) {
            (Location::Disk(file), Place::Folder(root)) => file.starts_with(root),
            (Location::Memory(own), Place::Memory(tree)) => tree.values().any(|entry| Arc::ptr_eq(own, entry)),
            _ => false,
        }
    }
}

/// Where a pack's assets are looked for, in order. `named` is the folder or zip that holds the pack's `root`.
pub fn places(named: &Place, root: &Place, layout: &PackFolders) -> Vec<Place> {
    let mut places = match root {
        Place::Single(file) => vec![Place::Folder(parent(file).to_owned())],
        Place::Folder(folder) => [root.clone()].into_iter().chain(beside_on_disk(folder)).collect(),
        Place::Memory(_) => vec![root.clone()],
    };
    places.extend(layout.script_folders.iter().filter_map(|folder| root.inside(folder)));
    if layout.root.is_some() {
        places.push(named.clone());
    }
    let inner_folders = layout.root.iter().chain(&layout.script_folders);
    places.extend(inner_folders.filter_map(|folder| named.inside(&beside(folder)?)));
    places
}

/// `assets/NAME` for a pack at `scripts/NAME`.
fn beside_on_disk(root: &Path) -> Option<Place> {
    let root = root.canonicalize().ok()?;
    let scripts = root.parent().filter(|folder| folder.ends_with("scripts"))?;
    Some(Place::Folder(scripts.parent()?.join("assets").join(root.file_name()?)))
}

/// The same for a folder inside what was named.
fn beside(folder: &str) -> Option<String> {
    let (outer, name) = folder.trim_end_matches('/').rsplit_once('/')?;
    Some(format!("{}assets/{name}/", outer.strip_suffix("scripts")?))
}

/// As [`read`], for a path that has given `before`. That is kept if the file is the same.
pub fn read_again(places: &[Place], path: &str, before: &Asset) -> Result<Asset, Fault> {
    if let Some(file) = before.file()
        && before.stamp.is_some()
        && Stamp::of(file) == before.stamp
        && (is_first_choice(places, path, file) || matches!(locate(places, path)?, Location::Disk(now) if now == file))
    {
        return Ok(before.clone());
    }
    let now = read(places, path)?;
    Ok(if now == *before { Asset { bytes: before.bytes.clone(), memo: before.memo.clone(), ..now } } else { now })
}

/// Whether no new file could take the place of this one.
fn is_first_choice(places: &[Place], path: &str, file: &Path) -> bool {
    places.first().and_then(Place::folder).is_some_and(|root| root.join(path) == file)
}

/// Reads a path that a script wrote.
pub fn read(places: &[Place], path: &str) -> Result<Asset, Fault> {
    let location = locate(places, path)?;
    let stamp = match &location {
        Location::Disk(file) => Stamp::of(file),
        Location::Memory(_) => None,
    };
    let bytes = match &location {
        Location::Disk(file) => read_file(file, limits::ASSET_BYTES),
        Location::Memory(entry) => entry.read(limits::ASSET_BYTES),
    };
    let bytes = bytes.map_err(|error| {
        let kind = if error.kind() == ErrorKind::QuotaExceeded { FaultKind::Limit } else { FaultKind::File };
        Fault::new(format!("cannot read `{path}`: {error}")).of_kind(kind)
    })?;
    Ok(Asset { bytes, memo: Memo::default(), location, stamp })
}

/// See [`Sources::assets_near`](super::Sources::assets_near).
pub fn nearest(places: &[Place], path: &str, ending: &str) -> Vec<String> {
    let mut folder = inner_path(path).unwrap_or_default();
    while folder.pop().is_some() {
        let mut names: Vec<String> = places.iter().flat_map(|place| names_in(place, &folder)).collect();
        names.retain(|name| name.to_lowercase().ends_with(ending) && !name.starts_with('.'));
        names.sort();
        names.dedup();
        if !names.is_empty() {
            return names.iter().map(|name| [&folder[..], &[name.as_str()]].concat().join("/")).collect();
        }
    }
    Vec::new()
}

fn names_in(place: &Place, folder: &[&str]) -> Vec<String> {
    match place {
        Place::Memory(tree) => {
            let wanted = folded(&folder.join("/"));
            let split = tree.keys().map(|path| path.rsplit_once('/').unwrap_or(("", path)));
            split.filter(|(own, _)| folded(own) == wanted).map(|(_, name)| name.to_owned()).collect()
        }
        Place::Folder(root) => {
            let found = find_on_disk(root, folder, &mut Vec::new()).ok().flatten();
            found.map_or(Vec::new(), |folder| names_on_disk(&folder))
        }
        Place::Single(_) => Vec::new(),
    }
}

fn names_on_disk(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten().take(limits::PACK_FILES);
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

fn locate(places: &[Place], path: &str) -> Result<Location, Fault> {
    let outside = || Fault::with_a_file(format!("`{path}` leads outside the pack"));
    let parts = inner_path(path).ok_or_else(outside)?;
    let mut seen = Vec::new();
    for place in places {
        if let Place::Memory(tree) = place
            && let Some(entry) = find_in_tree(tree, &parts.join("/"), &mut seen)?
        {
            return Ok(Location::Memory(entry));
        }
        if let Place::Folder(root) = place
            && let Some(file) = find_on_disk(root, &parts, &mut seen)?
        {
            let inside = parent(&file).canonicalize().and_then(|folder| Ok(folder.starts_with(root.canonicalize()?)));
            return if inside.unwrap_or(false) { Ok(Location::Disk(file)) } else { Err(outside()) };
        }
    }
    Err(missing(places, path, seen))
}

fn missing(places: &[Place], path: &str, mut seen: Vec<String>) -> Fault {
    let is_zip = matches!(places.first(), Some(Place::Memory(_)));
    if !is_zip {
        seen.retain(|name| Path::new(name).extension() == Path::new(path).extension());
    }
    seen.sort();
    seen.dedup();
    let moved =
        places.iter().find_map(|place| with_the_name_of(place, path)).map(|found| format!("did you mean `{found}`?"));
    let fault = Fault::with_a_file(format!("there is no file `{path}` in the pack"));
    let fault = fault.with_help(moved.or_else(|| suggest(path, seen)));
    if is_zip && !path.is_ascii() {
        let note = "some programs garble such names in a zip; use plain ASCII, or zip the pack with UTF-8 names";
        return fault.with_note(note.to_owned());
    }
    fault
}

/// The path of a file of that name in another folder.
fn with_the_name_of(place: &Place, path: &str) -> Option<String> {
    let name_in = |path: &str| folded(path.rsplit(['/', '\\']).next().unwrap_or_default());
    let wanted = name_in(path);
    match place {
        Place::Memory(tree) => tree.keys().find(|other| name_in(other) == wanted).cloned(),
        Place::Folder(root) => {
            let is_shown =
                |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
            let walk = WalkDir::new(root).max_depth(SEARCHED_DEPTH).into_iter().filter_entry(is_shown);
            let paths = walk.take(SEARCHED_FILES).flatten().map(|entry| relative(entry.path(), root));
            paths.filter(|other| name_in(other) == wanted).min()
        }
        Place::Single(_) => None,
    }
}

fn find_in_tree(tree: &Tree, path: &str, seen: &mut Vec<String>) -> Result<Option<Arc<Entry>>, Fault> {
    if let Some(entry) = tree.get(path) {
        return Ok(Some(entry.clone()));
    }
    let names: Vec<String> = tree.keys().filter(|name| !is_script(name)).cloned().collect();
    let found = pick(path, &names)?;
    seen.extend(names);
    Ok(found.map(|name| tree[&name].clone()))
}

fn find_on_disk(root: &Path, parts: &[&str], seen: &mut Vec<String>) -> Result<Option<PathBuf>, Fault> {
    let mut file = root.to_owned();
    for part in parts {
        if file.join(part).exists() {
            file.push(part);
            continue;
        }
        let names = names_on_disk(&file);
        let Some(name) = pick(part, &names)? else {
            seen.extend(names.iter().map(|name| relative(&file.join(name), root)));
            return Ok(None);
        };
        file.push(name);
    }
    Ok(Some(file))
}

fn pick(wanted: &str, names: &[String]) -> Result<Option<String>, Fault> {
    let key = folded(wanted);
    let alike: Vec<&String> = names.iter().filter(|name| folded(name) == key).collect();
    match alike[..] {
        _ if alike.iter().any(|name| *name == wanted) => Ok(Some(wanted.to_owned())),
        [first, second, ..] => Err(Fault::with_a_file(format!("`{wanted}` could mean `{first}` or `{second}`"))),
        _ => Ok(alike.first().map(|name| name.to_string())),
    }
}
