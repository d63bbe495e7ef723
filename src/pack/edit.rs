//! The one way in which the tools change a pack's file: a few bytes at a time, and never over someone else's edit.

use super::files::{Bytes, decode, encode_like, read_file, replace_file, to_text};
use super::{SourceFile, Sources};
use crate::fault::Fault;
use crate::limits;
use crate::system::IS_BROWSER;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

/// Puts `text` in the place of some bytes of a file's [text](PackFile::text).
pub struct Edit {
    pub bytes: Range<usize>,
    pub text: String,
}

/// A script or a text map, as it was when it was read.
#[derive(Clone, PartialEq)]
pub struct PackFile {
    /// As messages show it.
    pub label: String,
    pub bytes: Bytes,
    /// `None` if it is embedded or zipped.
    path: Option<PathBuf>,
    /// The pack and the path by which a script names it, unless it is a script itself.
    asset: Option<(usize, String)>,
}

/// Why nothing was written.
pub enum Unwritten {
    ReadOnly(String),
    ChangedMeanwhile(String),
    Failed(String, std::io::Error),
}

impl fmt::Display for Unwritten {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ReadOnly(label) if IS_BROWSER => write!(f, "{label} is not one of your own files"),
            Self::ReadOnly(label) => {
                write!(f, "{label} is embedded or zipped; `moonbox new game DIR --from NAME` copies a bundled game out")
            }
            Self::ChangedMeanwhile(label) => write!(f, "{label} has changed since it was loaded"),
            Self::Failed(label, error) => write!(f, "cannot write {label}: {error}"),
        }
    }
}

/// The tokeniser counts only `\n` as the end of a line. Every byte keeps its place.
pub fn with_plain_breaks(text: &str) -> String {
    text.replace("\r\n", " \n").replace('\r', "\n")
}

impl PackFile {
    /// With its own line ends.
    pub fn text(&self) -> String {
        to_text(&self.bytes).0
    }

    /// The file keeps its encoding, and its byte-order mark if it has one. The edits must not overlap.
    pub fn edited(&self, mut edits: Vec<Edit>) -> Self {
        let mut text = self.text();
        edits.sort_by_key(|edit| edit.bytes.start);
        // From the back, so that no edit moves the bytes of one that is still to come.
        for edit in edits.into_iter().rev() {
            text.replace_range(edit.bytes, &edit.text);
        }
        Self { bytes: encode_like(&self.bytes, &text).into(), ..self.clone() }
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl PackFile {
    pub fn can_be_written(&self) -> bool {
        self.path.is_some()
    }

    /// Writes a newer version of this file, if the disk still has this one.
    pub fn replace_with(&self, newer: &Self) -> Result<(), Unwritten> {
        let label = || self.label.clone();
        let path = self.path.as_ref().ok_or_else(|| Unwritten::ReadOnly(label()))?;
        if read_file(path, limits::ASSET_BYTES).ok().as_ref() != Some(&self.bytes) {
            return Err(Unwritten::ChangedMeanwhile(label()));
        }
        replace_file(path, &newer.bytes).map_err(|error| Unwritten::Failed(label(), error))
    }
}

/// The studio's editor stands in for the disk.
#[cfg(target_arch = "wasm32")]
impl PackFile {
    fn as_the_page_has_it(&self) -> Option<Vec<u8>> {
        crate::system::page::ask(&format!("own_file {}", self.label), &[])
    }

    pub fn can_be_written(&self) -> bool {
        self.as_the_page_has_it().is_some()
    }

    pub fn replace_with(&self, newer: &Self) -> Result<(), Unwritten> {
        let label = || self.label.clone();
        if *self.as_the_page_has_it().ok_or_else(|| Unwritten::ReadOnly(label()))? != *self.bytes {
            return Err(Unwritten::ChangedMeanwhile(label()));
        }
        crate::system::page::ask(&format!("write_own_file {}", self.label), &newer.bytes);
        Ok(())
    }
}

impl SourceFile {
    pub fn as_file(&self) -> PackFile {
        PackFile { label: self.label.clone(), bytes: self.bytes.clone(), path: self.file.clone(), asset: None }
    }
}

impl Sources {
    pub fn script_labelled(&self, label: &str) -> Option<usize> {
        self.scripts.iter().position(|script| script.label == label)
    }

    /// An asset that has been read.
    pub fn asset_file(&self, from: usize, path: &str) -> Option<PackFile> {
        let label = self.asset_label(from, path);
        let (pack, path) = self.qualified(from, path).ok()?;
        let key = (pack, path.to_owned());
        let asset = self.assets().get(&key)?.clone().ok()?;
        Some(PackFile { label, path: asset.file().map(PathBuf::from), bytes: asset.bytes, asset: Some(key) })
    }

    /// The same file as this reading has it.
    pub fn version_of(&self, file: &PackFile) -> Option<PackFile> {
        match &file.asset {
            Some((pack, path)) => self.asset_file(*pack, path).filter(|own| own.label == file.label),
            None => Some(self.scripts[self.script_labelled(&file.label)?].as_file()),
        }
    }

    /// What a reading would give if the file had been saved so.
    pub fn with_file(&self, file: &PackFile) -> Result<Self, Fault> {
        let mut copy = self.duplicate();
        match (&file.asset, self.script_labelled(&file.label)) {
            (Some(key), _) => {
                if let Some(Ok(asset)) = copy.assets().get_mut(key) {
                    *asset = asset.with_bytes(file.bytes.clone());
                }
            }
            (None, Some(index)) => copy.scripts[index].set_text(file.bytes.clone(), decode(&file.bytes, &file.label)?),
            (None, None) => {}
        }
        Ok(copy)
    }
}
