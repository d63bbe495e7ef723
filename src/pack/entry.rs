//! A file of a pack that is not a folder on disk. One in a zip is unpacked only when it is used, so that an unused
//! one costs nothing and cannot refuse the pack.

use super::files::{Bytes, check_size, open_file, read_limited};
use super::paths::below;
use crate::limits;
use std::collections::BTreeMap;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use zip::ZipReadOptions;
use zip::read::OwnedZipFileEntry;
use zip::result::ZipError;

/// Files by their path inside the pack, with `/` between folders.
pub type Tree = BTreeMap<String, Arc<Entry>>;

pub fn tree_of(files: BTreeMap<String, Bytes>) -> Tree {
    files.into_iter().map(|(path, bytes)| (path, Arc::new(Entry::Plain(bytes)))).collect()
}

/// The files below `folder`, which ends in `/`.
pub fn inside(tree: &Tree, folder: &str) -> Tree {
    tree.iter().filter_map(|(path, entry)| Some((below(path, folder)?.to_owned(), entry.clone()))).collect()
}

pub trait Reader: Read + Seek {}
impl<T: Read + Seek> Reader for T {}

pub enum ZipSource {
    /// It is opened for each read, since Windows would let nobody replace a file that is held open.
    File(PathBuf),
    Memory(Bytes),
}

pub struct Zip {
    pub source: ZipSource,
    /// How much has been unpacked from it so far. A zip inside another shares the count.
    pub unpacked_bytes: Arc<AtomicUsize>,
}

impl Zip {
    pub fn open(&self) -> io::Result<Box<dyn Reader>> {
        Ok(match &self.source {
            ZipSource::File(path) => Box::new(BufReader::new(open_file(path)?)),
            ZipSource::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
        })
    }

    fn unpack(&self, header: &OwnedZipFileEntry, limit: usize) -> io::Result<Bytes> {
        if header.is_symlink() {
            return Err(io::Error::other("it is a link, which is not followed in a zip"));
        }
        if header.encrypted() {
            return Err(io::Error::other("it needs a password; zip the pack again without one"));
        }
        check_size(header.size(), limit)?;
        // The stated size is counted first and then enforced, so that failed attempts use up the limit too.
        let size = header.size() as usize;
        let before = self.unpacked_bytes.load(Ordering::Relaxed);
        if before + size > limits::PACK_BYTES {
            let message = format!("the zip unpacks to more than {} MiB", limits::PACK_BYTES >> 20);
            return Err(io::Error::new(io::ErrorKind::QuotaExceeded, message));
        }
        self.unpacked_bytes.fetch_add(size, Ordering::Relaxed);
        let mut reader = self.open()?;
        let contents = header.as_ref().with_reader(&mut reader, ZipReadOptions::new()).map_err(damaged)?;
        let bytes = read_limited(contents.take(header.size() + 1), limit).map_err(explained)?;
        if bytes.len() > size {
            return Err(damaged("the file is longer than it says"));
        }
        Ok(bytes)
    }
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("the zip is damaged ({cause})"))
}

fn explained(error: io::Error) -> io::Error {
    let method = match error.get_ref().and_then(|cause| cause.downcast_ref()) {
        Some(ZipError::CompressionMethodNotSupported(20 | 93)) => "Zstandard".to_owned(),
        Some(ZipError::CompressionMethodNotSupported(number)) => format!("method {number}"),
        _ => return damaged(error),
    };
    io::Error::other(format!("it is compressed with {method}; zip the pack again with the usual method, Deflate"))
}

pub enum Entry {
    Plain(Bytes),
    Zipped { zip: Arc<Zip>, header: Box<OwnedZipFileEntry>, unpacked: OnceLock<io::Result<Bytes>> },
}

impl Entry {
    pub fn read(&self, limit: usize) -> io::Result<Bytes> {
        let bytes = match self {
            Self::Plain(bytes) => bytes.clone(),
            Self::Zipped { zip, header, unpacked } => match unpacked.get_or_init(|| zip.unpack(header, limit)) {
                Ok(bytes) => bytes.clone(),
                Err(error) => return Err(io::Error::new(error.kind(), error.to_string())),
            },
        };
        check_size(bytes.len() as u64, limit)?;
        Ok(bytes)
    }

    /// The entry as a zip of its own.
    pub fn read_as_zip(&self) -> io::Result<Zip> {
        let unpacked_bytes = match self {
            Self::Plain(_) => Arc::default(),
            Self::Zipped { zip, .. } => zip.unpacked_bytes.clone(),
        };
        Ok(Zip { source: ZipSource::Memory(self.read(limits::PACK_BYTES)?), unpacked_bytes })
    }

    pub fn is_link(&self) -> bool {
        matches!(self, Self::Zipped { header, .. } if header.is_symlink())
    }

    /// The size and the checksum that its zip states.
    pub fn checksum(&self) -> Option<(u64, u32)> {
        match self {
            Self::Plain(_) => None,
            Self::Zipped { header, .. } => Some((header.size(), header.crc32())),
        }
    }
}
