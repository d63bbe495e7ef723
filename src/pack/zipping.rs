//! One loaded pack as a zip to pass on, with only what it uses.

use super::files::Bytes;
use super::manifest::holds;
use super::paths::{MANIFEST, file_name, file_stem, folded, harmless, inner_path};
use super::{Sources, assets};
use crate::fault::Fault;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

type Files = BTreeMap<String, Bytes>;

pub struct Zipped {
    pub file_name: String,
    pub bytes: Vec<u8>,
    pub file_count: usize,
}

pub fn zip_of(files: &Files) -> Result<Vec<u8>, Fault> {
    let write = || -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        for (name, bytes) in files {
            zip.start_file(name, options.compression_level(Some(9)))?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    write().map_err(|error| Fault::with_a_file(format!("cannot make the zip: {error}")))
}

/// Whoever passes code or art on must pass its licence on too.
fn is_licence(path: &str) -> bool {
    ["license", "licence", "copying"].iter().any(|word| folded(file_name(path)).starts_with(word))
}

impl Sources {
    /// With the scripts that are `wanted`. Call it after a load, since only that tells which assets are used. A game
    /// takes the mods that are loaded along.
    pub fn zipped(&self, pack: usize, wanted: &[bool]) -> Result<Zipped, Fault> {
        let manifest = &self.packs[pack].manifest;
        // A pack without a name of its own gets that of this folder.
        let top = harmless(&manifest.name);
        let mut files = Files::new();
        for (index, other) in
            self.packs.iter().enumerate().filter(|&(index, _)| index == pack || pack == self.game_pack())
        {
            let name = other
                .origin
                .as_ref()
                .filter(|_| other.manifest.gives_name)
                .map_or(other.manifest.name.clone(), file_stem);
            let folder = if index == pack { top.clone() } else { format!("{top}/mods/{}", harmless(&name)) };
            files.extend(
                self.used_files(index, wanted)?.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)),
            );
        }
        let version = manifest.version_text.as_ref().map_or(String::new(), |version| format!("-{}", harmless(version)));
        Ok(Zipped { file_name: format!("{top}{version}.zip"), bytes: zip_of(&files)?, file_count: files.len() })
    }

    pub fn used_files(&self, index: usize, wanted: &[bool]) -> Result<Files, Fault> {
        let pack = &self.packs[index];
        let scripts = || self.scripts.iter().zip(wanted).filter(|(script, _)| script.pack == index);
        let used = scripts().filter(|&(script, &is_wanted)| is_wanted && script.unreadable.is_none());
        let mut files: Files = used.map(|(script, _)| (script.path.clone(), script.bytes.clone())).collect();
        // `libraries` may not name what is not there.
        for library in pack.manifest.libraries() {
            if !files.keys().any(|path| holds(library, path)) {
                let path = if library.ends_with(".lua") { library.to_owned() } else { format!("{library}/unused.lua") };
                files.insert(path, Bytes::default());
            }
        }
        let folders: Vec<String> = files.keys().cloned().collect();
        let is_of_a_script = |licence: &&String| {
            let folder = &licence[..licence.len() - file_name(licence).len()];
            is_licence(licence) && folders.iter().any(|script| script.starts_with(folder))
        };
        for licence in pack.other_files.iter().filter(is_of_a_script) {
            files.extend(pack.files.read(licence).ok().map(|bytes| (licence.clone(), bytes)));
        }
        if pack.manifest.is_written() {
            files.insert(MANIFEST.to_owned(), pack.manifest.text().as_bytes().into());
        }
        let mut add_asset =
            |path: &str, bytes: &Bytes| files.extend(inner_path(path).map(|parts| (parts.join("/"), bytes.clone())));
        if let Some(path) = &pack.manifest.about.picture {
            let picture = assets::read(&pack.asset_places, path);
            add_asset(path, &picture.map_err(|fault| fault.in_file(format!("{}/{MANIFEST}", pack.label)))?.bytes);
        }
        for ((_, path), asset) in self.assets().iter().filter(|((owner, _), _)| *owner == index) {
            asset.iter().for_each(|asset| add_asset(path, &asset.bytes));
        }
        Ok(files)
    }
}
