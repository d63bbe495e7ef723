//! A pack shared as one zip file, or handed over as files. Nothing of it is ever written to the disk.

use super::entry::{self, Entry, Tree, Zip, ZipSource};
use super::files::Bytes;
use super::listing::{LeftOut, Reason, too_many_files};
use super::paths::{file_stem, has_extension, is_hidden, is_leftover, is_manifest, is_script, parts_of};
use crate::limits;
use std::io;
use std::sync::{Arc, OnceLock};
use zip::ZipArchive;

/// How many zips may lie around the pack's own. A zip can be made to hold itself.
const MOST_OUTER_ZIPS: usize = 3;

#[derive(Default)]
pub struct Archive {
    /// That of the folder that was zipped, or of the zip inside.
    pub name: Option<String>,
    pub tree: Tree,
    pub left_out: Vec<LeftOut>,
}

impl Archive {
    pub fn unzip(source: ZipSource) -> io::Result<Self> {
        Self::of_zip(Zip { source, unpacked_bytes: Arc::default() }, MOST_OUTER_ZIPS)
    }

    /// Opens a zip that lies in another archive.
    pub fn unzip_entry(entry: &Entry) -> io::Result<Self> {
        Self::of_zip(entry.read_as_zip()?, MOST_OUTER_ZIPS)
    }

    /// Takes files by their paths, under the same rules as those in a zip.
    pub fn gather(files: &[(String, Bytes)]) -> io::Result<Self> {
        let mut archive = Self::default();
        for (name, bytes) in files {
            archive.add(name, Entry::Plain(bytes.clone()))?;
        }
        Ok(archive)
    }

    fn of_zip(zip: Zip, outer_zips_left: usize) -> io::Result<Self> {
        let zip = Arc::new(zip);
        let directory = ZipArchive::new(zip.open()?)
            .map_err(|error| io::Error::other(format!("it is cut short, damaged or not a zip file ({error})")))?;
        let mut archive = Self::default();
        if directory.has_duplicate_names() {
            archive.left_out.push(LeftOut::new("", Reason::SameName));
        }
        for index in 0..directory.len() {
            let header = directory.by_index_data(index)?;
            if !header.is_dir() {
                let name = header.name()?.into_owned();
                let header = Box::new(header.into());
                archive.add(&name, Entry::Zipped { zip: zip.clone(), header, unpacked: OnceLock::new() })?;
            }
        }
        archive.leave_wrapper();
        if outer_zips_left > 0 {
            archive.enter_inner_zip(outer_zips_left - 1);
        }
        Ok(archive)
    }

    fn add(&mut self, name: &str, entry: Entry) -> io::Result<()> {
        let Some(parts) = parts_of(name) else {
            if is_script(name) || is_manifest(name) {
                return Err(io::Error::other(format!("`{name}`: it leads outside the pack")));
            }
            // No script could name such a file.
            return Ok(());
        };
        if parts.iter().any(|part| is_hidden(part)) {
            return Ok(());
        }
        let path = parts.join("/");
        if self.tree.insert(path.clone(), Arc::new(entry)).is_some() {
            self.left_out.push(LeftOut::new(&path, Reason::SameName));
        }
        if self.tree.len() > limits::PACK_FILES {
            return Err(too_many_files());
        }
        Ok(())
    }

    /// The paths of all but links and leftovers.
    fn ordinary_paths(&self) -> impl Iterator<Item = &String> {
        let ordinary = self.tree.iter().filter(|(path, entry)| !entry.is_link() && !path.split('/').any(is_leftover));
        ordinary.map(|(path, _)| path)
    }

    /// Zipping a folder puts everything inside one top folder, which is not part of the pack's paths. A README or a
    /// licence may lie beside it. With anything else beside it, it stays, and `layout` finds the pack in it.
    fn wrapper(&self) -> Option<String> {
        let is_note = |path: &str| {
            !path.contains('.') || ["md", "txt", "html", "pdf"].iter().any(|kind| has_extension(path, kind))
        };
        let mut paths = self.ordinary_paths().filter(|path| path.contains('/') || !is_note(path));
        let (top, _) = paths.next()?.split_once('/')?;
        let folder = format!("{top}/");
        paths.all(|path| path.starts_with(&folder)).then(|| top.to_owned())
    }

    fn leave_wrapper(&mut self) {
        let Some(top) = self.wrapper() else { return };
        let folder = format!("{top}/");
        for (path, entry) in self.tree.iter().filter(|(path, _)| is_script(path) && !path.starts_with(&folder)) {
            self.left_out.push(LeftOut::new(path, if entry.is_link() { Reason::LinkInZip } else { Reason::Leftover }));
        }
        self.tree = entry::inside(&self.tree, &folder);
        self.name = Some(top);
    }

    fn has_scripts(&self) -> bool {
        self.ordinary_paths().any(is_script)
    }

    /// Download sites zip what is zipped already. So an archive with no script and one zip stands for that zip.
    fn enter_inner_zip(&mut self, outer_zips_left: usize) {
        let zips: Vec<&String> = self.ordinary_paths().filter(|path| has_extension(path, "zip")).collect();
        let ([path], false) = (&zips[..], self.has_scripts()) else { return };
        match self.tree[*path].read_as_zip().and_then(|zip| Self::of_zip(zip, outer_zips_left)) {
            Ok(mut inner) if inner.has_scripts() => {
                inner.name.get_or_insert_with(|| file_stem(path));
                *self = inner;
            }
            Ok(_) => {}
            Err(error) => self.left_out.push(LeftOut::new(path, Reason::Unreadable(error.to_string()))),
        }
    }
}
