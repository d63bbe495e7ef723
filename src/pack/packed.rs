//! Packs as an export holds them: only the files that a load has read, with nothing left to search or guess.

use super::entry::{Entry, Tree};
use super::layout::PackFolders;
use super::manifest::Manifest;
use super::open::Pack;
use super::packs::PackBytes;
use super::paths::{MANIFEST, inner_path};
use super::place::Place;
use super::{Identity, Packs, Sources};
use crate::fault::Fault;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

type Files = BTreeMap<String, Vec<u8>>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Packed {
    name: String,
    is_game: bool,
    manifest: String,
    layout: PackFolders,
    scripts: Files,
    /// By the paths that they were asked for under, wherever they were found.
    assets: Files,
}

/// What an export knows of the packs that it was made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub identity: Identity,
    pub(super) pack_count: usize,
    /// With the files that were left out, so that a replay from either fits the other.
    pub(super) fingerprint: u64,
}

#[cfg(target_arch = "wasm32")]
impl Export {
    /// For the studio. No number of packs matches, so the fingerprint is always that of the files.
    pub fn still_changing(identity: Identity) -> Self {
        Self { identity, pack_count: 0, fingerprint: 0 }
    }
}

impl Sources {
    pub fn as_export(&self, identity: Identity) -> Export {
        Export { identity, pack_count: self.packs.len(), fingerprint: self.fingerprint() }
    }

    /// With the scripts that are `wanted`, by their places. Call it after a load, since only that tells which assets
    /// are used.
    pub fn packed(&self, wanted: &[bool]) -> Vec<Packed> {
        let without_files = |pack: &Pack| Packed {
            name: pack.manifest.name.clone(),
            is_game: pack.is_game,
            manifest: pack.manifest.text().to_owned(),
            layout: pack.layout.clone(),
            scripts: Files::new(),
            assets: Files::new(),
        };
        let mut all: Vec<Packed> = self.packs.iter().map(without_files).collect();
        for (script, _) in self.scripts.iter().zip(wanted).filter(|&(script, &is)| is && script.unreadable.is_none()) {
            all[script.pack].scripts.insert(script.path.clone(), script.bytes.to_vec());
        }
        for ((pack, path), asset) in self.assets().iter() {
            if let (Ok(asset), Some(parts)) = (asset, inner_path(path)) {
                all[*pack].assets.insert(parts.join("/"), asset.bytes.to_vec());
            }
        }
        all
    }
}

impl Packs {
    pub(crate) fn from_packed(all: Vec<Packed>, export: Export) -> Self {
        let mut packs = Self { export: Some(export), ..Self::default() };
        for packed in all {
            let name = packed.name.clone();
            if packed.is_game {
                packs.game = name.clone().into();
            } else {
                packs.mods.push(name.clone().into());
            }
            packs.in_memory.insert(name.into(), PackBytes::Packed(Arc::new(packed)));
        }
        packs
    }
}

fn place_of(files: &Files) -> Place {
    let entries = files.iter().map(|(path, bytes)| (path.clone(), Arc::new(Entry::Plain(bytes[..].into()))));
    Place::memory(Tree::from_iter(entries))
}

impl Packed {
    pub(super) fn open(&self) -> Result<Pack, Fault> {
        let label = format!("{}/{MANIFEST}", self.name);
        let scripts: Vec<String> = self.scripts.keys().cloned().collect();
        let mut manifest = Manifest::parse(self.name.clone(), label, self.manifest.clone())?;
        manifest.forget_libraries_without(&scripts);
        Ok(Pack {
            manifest,
            label: self.name.clone(),
            files: place_of(&self.scripts),
            layout: self.layout.clone(),
            asset_places: vec![place_of(&self.assets)],
            origin: None,
            is_game: self.is_game,
            scripts,
            other_files: Vec::new(),
            warnings: Vec::new(),
        })
    }
}
