//! Writes replays that can be sent to anybody, and finds their packs again on this machine.
//!
//! A replay never holds an absolute path. It holds the last part of the path and a random number, under which the data
//! folder remembers the whole.

use super::Storage;
use super::folder::PATIENCE;
use crate::fault::Fault;
use crate::runtime::Replay;
use crate::system::random_number;
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};

const LAST_RUN: &str = "last-run.replay";
const INDEX: &str = "replay-packs.index";
/// Past this, the oldest is forgotten.
const MOST_ENTRIES: usize = 1000;

#[derive(Serialize, Deserialize)]
struct Index {
    version: i64,
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    number: u64,
    /// The game's, and then the mods'.
    paths: Vec<String>,
}

fn without_folders(name: &str) -> String {
    let path = Path::new(name);
    if !path.has_root() {
        return name.to_owned();
    }
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Storage {
    /// The index only saves typing, so one that is damaged counts as empty.
    fn index_entries(&self) -> Vec<Entry> {
        let index = self.read(INDEX).ok().flatten().and_then(|bytes| serde_json::from_slice::<Index>(&bytes).ok());
        index.map_or(Vec::new(), |index| index.entries)
    }

    fn add_to_index(&self, paths: Vec<String>) -> io::Result<u64> {
        let lock = self.lock(PATIENCE)?;
        let mut entries = self.index_entries();
        if let Some(known) = entries.iter().find(|entry| entry.paths == paths) {
            return Ok(known.number);
        }
        let number = random_number();
        entries.drain(..entries.len().saturating_sub(MOST_ENTRIES));
        entries.push(Entry { number, paths });
        self.write(&lock, INDEX, &serde_json::to_vec(&Index { version: 1, entries })?)?;
        Ok(number)
    }

    fn without_paths(&self, mut replay: Replay) -> Replay {
        let paths = replay.pack_names();
        let names: Vec<String> = paths.iter().map(|path| without_folders(path)).collect();
        if names != paths {
            // Without the index, the replay still plays beside its packs, or with GAME named.
            replay.index_number = self.add_to_index(paths).ok();
            replay.set_pack_names(names);
        }
        replay
    }

    pub(crate) fn save_replay(&self, replay: &Replay, path: &Path) -> Result<(), Fault> {
        self.without_paths(replay.clone()).save(path)
    }

    pub(crate) fn open_replay(&self, path: &Path) -> Result<Replay, Fault> {
        let mut replay = Replay::open(path)?;
        if let Some(number) = replay.index_number.take()
            && let Some(entry) = self.index_entries().into_iter().find(|entry| entry.number == number)
            && entry.paths.iter().all(|path| !Path::new(path).has_root() || Path::new(path).exists())
        {
            replay.set_pack_names(entry.paths);
        }
        Ok(replay)
    }

    /// Gives the file that the run is in now, if this storage has files.
    pub(crate) fn keep_last_run(&self, replay: Replay) -> Result<Option<PathBuf>, Fault> {
        let Some(folder) = self.folder() else { return Ok(None) };
        let path = folder.join(LAST_RUN);
        let replay = self.without_paths(replay);
        // If the folder cannot be written, saving says so.
        let _lock = self.lock(PATIENCE);
        replay.save(&path)?;
        Ok(Some(path))
    }
}
