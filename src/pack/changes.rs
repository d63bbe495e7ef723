//! How two readings of the same packs differ, and where to watch for that.

use super::assets::Asset;
use super::open::Pack;
use super::place::Place;
use super::{Sources, assets, paths};
use crate::fault::{Fault, FaultKind};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

impl Sources {
    /// How a newer reading differs from this one. It inherits the assets that are the same.
    pub fn compare(&self, newer: &Self) -> Difference {
        let mut difference = Difference::default();
        let same_packs = self.packs.iter().map(|pack| &pack.manifest).eq(newer.packs.iter().map(|pack| &pack.manifest));
        let mut old: BTreeMap<_, _> = self.scripts.iter().map(|script| (&script.label, script)).collect();
        for script in &newer.scripts {
            let before = old.remove(&script.label);
            if before.is_none_or(|before| before.bytes != script.bytes) {
                difference.files.push(script.path.clone());
                let is_cut = |text: &str| text.trim_end().len() > script.text.len() && text.starts_with(&script.text);
                difference.unfinished |= before.is_some_and(|before| is_cut(&before.text));
            }
        }
        difference.unfinished |= !old.is_empty();
        difference.files.extend(old.values().map(|script| format!("without {}", script.path)));
        if !same_packs {
            difference.files.extend(difference.files.is_empty().then(|| "pack.toml".to_owned()));
            return difference;
        }
        let same_zips: Vec<bool> =
            self.packs.iter().zip(&newer.packs).map(|(old, new)| is_same_zip(old, new)).collect();
        let mut known = self.assets().clone();
        // A script with a mistake has asked for none, and the save that mends it will want them all.
        let has_asked = !known.is_empty();
        if !has_asked {
            known = self.inherited.get().cloned().unwrap_or_default();
        }
        for (key @ (pack, path), asset) in &mut known {
            // A read may have failed only because the zip was being copied just then.
            let may_work_now = asset.as_ref().is_err_and(|fault| fault.kind() == FaultKind::File);
            if same_zips[*pack] && !may_work_now {
                continue;
            }
            let places = &newer.packs[*pack].asset_places;
            let now = match asset {
                Ok(before) => assets::read_again(places, path, before),
                Err(_) => assets::read(places, path),
            };
            if has_asked && !is_same_asset(asset, &now) {
                difference.unfinished |= now.as_ref().map_or(true, |asset| asset.bytes.is_empty());
                difference.files.push(path.clone());
            } else if has_asked && now.is_ok() {
                // A file that was too new for a stamp has one by now.
                self.assets().insert(key.clone(), now.clone());
            }
            *asset = now;
        }
        _ = newer.inherited.set(known);
        difference
    }

    /// The files and folders on disk that were read, with what any links among them lead to.
    pub(super) fn paths_read(&self) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = self.scripts.iter().filter_map(|script| script.file.clone()).collect();
        paths.extend(self.assets().values().flatten().filter_map(|asset| asset.file().map(PathBuf::from)));
        paths.extend(self.packs.iter().filter_map(|pack| pack.origin.clone()));
        let links = paths.iter().filter(|path| path.is_symlink());
        let targets: Vec<PathBuf> = links.filter_map(|path| path.canonicalize().ok()).collect();
        paths.extend(targets);
        paths
    }

    /// Every folder in which a change could matter.
    pub(super) fn folders(&self) -> BTreeSet<PathBuf> {
        let mut folders: BTreeSet<_> = self.paths_read().iter().map(|path| paths::parent(path).to_owned()).collect();
        for pack in &self.packs {
            folders.extend(pack.asset_places.iter().filter_map(Place::folder).map(PathBuf::from));
            folders.extend(pack.files.on_disk("mods").filter(|_| pack.is_game));
        }
        folders.into_iter().filter_map(|folder| folder.canonicalize().ok()).filter(|path| path.is_dir()).collect()
    }
}

fn is_same_asset(old: &Result<Asset, Fault>, new: &Result<Asset, Fault>) -> bool {
    old.as_ref().ok() == new.as_ref().ok()
}

fn is_same_zip(old: &Pack, new: &Pack) -> bool {
    let mut pairs = old.asset_places.iter().zip(&new.asset_places);
    old.asset_places.len() == new.asset_places.len() && pairs.all(|(old, new)| old.is_same_zip(new))
}

#[derive(Default)]
pub struct Difference {
    pub files: Vec<String>,
    /// A file is gone, empty or cut short, as it also is in the middle of a save.
    pub unfinished: bool,
}
