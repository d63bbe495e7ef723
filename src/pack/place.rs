//! Where the files of one pack are: on disk, or in memory.

use super::entry::{self, Tree};
use super::files::{Bytes, read_file};
use crate::limits;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub enum Place {
    Folder(PathBuf),
    /// One script.
    Single(PathBuf),
    Memory(Arc<Tree>),
}

impl Place {
    pub fn memory(tree: Tree) -> Self {
        Self::Memory(Arc::new(tree))
    }

    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Folder(root) => Some(root),
            Self::Single(_) | Self::Memory(_) => None,
        }
    }

    pub fn on_disk(&self, path: &str) -> Option<PathBuf> {
        match self {
            Self::Folder(root) => Some(root.join(path)),
            Self::Single(file) => Some(file.clone()),
            Self::Memory(_) => None,
        }
    }

    /// Reads a script or the manifest, by a path from the place's listing.
    pub fn read(&self, path: &str) -> io::Result<Bytes> {
        match self {
            Self::Folder(root) => read_file(&root.join(path), limits::SCRIPT_BYTES),
            Self::Single(file) => read_file(file, limits::SCRIPT_BYTES),
            Self::Memory(tree) => tree[path].read(limits::SCRIPT_BYTES),
        }
    }

    /// Whether both are zips whose checksums show the same files, so that none need be unpacked to compare them.
    pub fn is_same_zip(&self, other: &Self) -> bool {
        let (Self::Memory(own), Self::Memory(other)) = (self, other) else { return false };
        let mut pairs = own.values().zip(other.values());
        own.keys().eq(other.keys()) && pairs.all(|(a, b)| a.checksum().is_some() && a.checksum() == b.checksum())
    }

    /// A folder in this place, by a path that ends in `/`. `None` for a link that leads out of it.
    pub fn inside(&self, folder: &str) -> Option<Self> {
        match self {
            Self::Folder(root) => {
                let inner = root.join(folder.trim_end_matches('/'));
                let stays_inside = inner.canonicalize().ok()?.starts_with(root.canonicalize().ok()?);
                stays_inside.then_some(Self::Folder(inner))
            }
            Self::Single(_) => None,
            Self::Memory(tree) => Some(Self::memory(entry::inside(tree, folder))),
        }
    }
}
