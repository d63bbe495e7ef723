//! Tells the file events that may mean a save from those of other files in the same folders, such as a log or a
//! download. It may miss a rare case, since the watcher also looks from time to time without an event.

use super::Sources;
use super::paths::{MANIFEST, folded, has_extension, is_hidden, is_script};
use notify::event::{Event, EventKind, ModifyKind};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Default, PartialEq)]
pub struct Interest {
    /// The folded name of each file that is in use or was looked for, and of each folder on the way to it.
    names: BTreeSet<String>,
    /// The packs that are folders. A new file or folder in one may become part of the game.
    roots: Vec<PathBuf>,
}

impl Interest {
    pub fn of(sources: &Sources) -> Self {
        let mut names = BTreeSet::new();
        for path in sources.paths_read() {
            names.extend(path.iter().map(|name| folded(&name.to_string_lossy())));
        }
        for (_, path) in sources.assets().keys() {
            names.extend(path.trim().split(['/', '\\']).map(folded));
        }
        let folders = sources.packs.iter().filter_map(|pack| pack.files.folder());
        Self { names, roots: folders.filter_map(|folder| folder.canonicalize().ok()).collect() }
    }

    pub fn covers(&self, event: &Event) -> bool {
        // Our own reading causes access events.
        if event.kind.is_access() {
            return false;
        }
        let is_new = matches!(event.kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)));
        event.need_rescan() || event.paths.iter().any(|path| self.covers_path(path, is_new))
    }

    fn covers_path(&self, path: &Path, is_new: bool) -> bool {
        let name = folded(&path.file_name().unwrap_or_default().to_string_lossy());
        if self.names.contains(&name) {
            return true;
        }
        if is_hidden(&name) || !self.roots.iter().any(|root| path.starts_with(root)) {
            return false;
        }
        let is_in_mods = path.parent().and_then(Path::file_name).is_some_and(|name| name.eq_ignore_ascii_case("mods"));
        is_script(&name) || name == MANIFEST || (is_in_mods && has_extension(&name, "zip")) || (is_new && path.is_dir())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pack::Packs;
    use notify::event::CreateKind;

    #[test]
    fn only_files_that_are_or_may_become_part_of_a_pack_are_of_interest() {
        let dir = tempfile::tempdir().unwrap();
        let root = dir.path().canonicalize().unwrap();
        for folder in ["g/new", "other"] {
            std::fs::create_dir_all(root.join(folder)).unwrap();
        }
        for script in ["g/game.lua", "m.lua"] {
            std::fs::write(root.join(script), "").unwrap();
        }
        let sources = Sources::read(&Packs::new(root.join("g")).with_mod(root.join("m.lua"))).unwrap();
        assert!(sources.asset(1, "art\\Missing.png").is_err());
        let interest = Interest::of(&sources);
        let covers = |path| interest.covers(&Event::new(EventKind::Create(CreateKind::Any)).add_path(root.join(path)));

        for path in ["g", "g/game.lua", "g/b.LUA", "g/pack.toml", "g/new", "g/mods/a.zip", "m.lua", "art/missing.png"] {
            assert!(covers(path), "{path}");
        }
        for path in ["download.zip", "other", "other.lua", "shot.png", "g/log.txt", "g/backup.zip", "g/.#game.lua"] {
            assert!(!covers(path), "{path}");
        }
    }
}
