//! All the files of a pack, for the studio, which shows also those that no script uses.

use super::files::{Bytes, read_file};
use super::listing::Listing;
use super::open::Pack;
use super::paths::{harmless, inner_path, is_hidden, parent};
use super::place::Place;
use super::{Packs, Sources};
use crate::fault::Fault;
use crate::limits;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub enum Stored {
    OnDisk(PathBuf),
    InMemory(Bytes),
}

impl Stored {
    pub fn read(&self) -> io::Result<Bytes> {
        match self {
            Self::OnDisk(file) => read_file(file, limits::ASSET_BYTES),
            Self::InMemory(bytes) => Ok(bytes.clone()),
        }
    }
}

pub struct Contents {
    pack: Pack,
    /// The assets that lie outside the pack's root, such as beside a pack of one file, by the paths that scripts gave.
    outer_assets: BTreeMap<String, Stored>,
}

impl Packs {
    /// The game first.
    pub(crate) fn contents(&self) -> Result<Vec<Contents>, Fault> {
        Ok(self.open_all()?.into_iter().map(Contents::of).collect())
    }
}

/// Whether a path stays in a folder once all links are followed. It need not be there yet.
fn stays_in(path: &Path, folder: &Path) -> bool {
    let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
    matches!((existing.canonicalize(), folder.canonicalize()), (Ok(real), Ok(folder)) if real.starts_with(&folder))
}

impl Contents {
    pub(super) fn of(pack: Pack) -> Self {
        Self { pack, outer_assets: BTreeMap::new() }
    }

    pub fn name(&self) -> &str {
        &self.pack.manifest.name
    }

    pub fn id(&self) -> Option<&str> {
        self.pack.manifest.id.as_deref()
    }

    /// It stays the same when the pack is given another name.
    pub fn label(&self) -> &str {
        &self.pack.label
    }

    pub fn is_on_disk(&self) -> bool {
        !matches!(self.pack.files, Place::Memory(_))
    }

    pub fn is_a_folder(&self) -> bool {
        self.pack.files.folder().is_some()
    }

    /// About the files that were left out.
    pub fn warnings(&self) -> &[Fault] {
        &self.pack.warnings
    }

    /// Call it after each load. A load that fails asks for fewer assets, so those of `earlier` are kept.
    pub fn note_outer_assets(&mut self, earlier: Option<&Self>, loaded: Option<&Sources>) {
        self.outer_assets = earlier.map(|earlier| earlier.outer_assets.clone()).unwrap_or_default();
        let Some(sources) = loaded else { return };
        for ((owner, path), asset) in sources.assets().iter() {
            let pack = &sources.packs[*owner];
            let outer =
                asset.as_ref().ok().filter(|asset| pack.label == self.pack.label && !asset.lies_in(&pack.files));
            let (Some(asset), Some(parts)) = (outer, inner_path(path)) else { continue };
            let stored = asset.file().map_or(Stored::InMemory(asset.bytes.clone()), |file| Stored::OnDisk(file.into()));
            self.outer_assets.insert(parts.join("/"), stored);
        }
    }

    /// As they are now, by their paths in the pack.
    pub fn files(&self) -> io::Result<BTreeMap<String, Stored>> {
        let place = &self.pack.files;
        let listing = Listing::of(place, self.pack.is_game)?;
        let mut files = self.outer_assets.clone();
        for path in listing.paths.iter().map(String::as_str).chain(listing.leftovers()) {
            let stored = match place {
                Place::Memory(tree) => Stored::InMemory(tree[path].read(limits::ASSET_BYTES)?),
                _ => Stored::OnDisk(place.on_disk(path).unwrap_or_default()),
            };
            files.insert(path.to_owned(), stored);
        }
        Ok(files)
    }

    /// One of those. Listing a folder for each would make reading them all take quadratic time.
    pub fn file(&self, path: &str) -> io::Result<Stored> {
        let is_inside =
            inner_path(path).is_some_and(|parts| parts.join("/") == path && !parts.into_iter().any(is_hidden));
        let own = match &self.pack.files {
            Place::Folder(root) => Some(root.join(path)).filter(|file| is_inside && file.is_file()).map(Stored::OnDisk),
            _ => self.files()?.remove(path),
        };
        own.or_else(|| self.outer_assets.get(path).cloned()).ok_or(io::ErrorKind::NotFound.into())
    }

    /// Where a file of this pack is, or is to be written. It is never outside the pack.
    pub fn place_to_write(&self, path: &str) -> io::Result<PathBuf> {
        let refused = |why: &str| Err(io::Error::new(io::ErrorKind::PermissionDenied, why));
        let is_plain = |part: &str| !is_hidden(part) && harmless(part) == part;
        let file = match (self.file(path).ok(), self.pack.files.folder()) {
            (Some(Stored::OnDisk(file)), _) => file,
            (None, Some(root)) if path.split('/').all(is_plain) => root.join(path),
            (None, Some(_)) => return refused("a file cannot have that name"),
            _ => return refused("its pack is no folder"),
        };
        let root = self.pack.files.folder().filter(|root| file.starts_with(root));
        if stays_in(&file, root.unwrap_or(parent(&file))) { Ok(file) } else { refused("a link leads out of the pack") }
    }
}
