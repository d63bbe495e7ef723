//! The data folder, and its twins in memory and in a browser's storage.

use crate::limits;
use crate::pack::{read_file, write_atomically};
#[cfg(target_arch = "wasm32")]
use crate::system::page;
use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A copy that was suspended while it held the lock must not hang this one.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);
const LOCK_INTERVAL: Duration = Duration::from_millis(5);

/// Where progress, scores, settings and the last run are kept. Clones share one place.
#[derive(Clone)]
pub struct Storage {
    place: Place,
    /// Where an exported game stored its files under earlier names. They are only read.
    former_places: Vec<Place>,
}

#[derive(Clone)]
enum Place {
    Folder(PathBuf),
    Memory(Arc<Mutex<Memory>>),
    /// With the prefix of the game's names.
    #[cfg(target_arch = "wasm32")]
    Browser(String),
}

type Memory = BTreeMap<String, Arc<[u8]>>;

fn files(memory: &Mutex<Memory>) -> MutexGuard<'_, Memory> {
    memory.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The page answers only to say why it could not.
#[cfg(target_arch = "wasm32")]
fn change_in_browser(request: &str, body: &[u8]) -> io::Result<()> {
    page::ask_for_text(request, body).map_or(Ok(()), |cause| Err(io::Error::other(cause)))
}

/// Keeps other running copies from changing the files until it is dropped.
pub struct Lock {
    _file: Option<File>,
}

/// Whether a file is named like one that [`write_atomically`] has not yet put in place.
fn is_temporary(name: &str) -> bool {
    name.strip_prefix(".tmp")
        .is_some_and(|rest| rest.len() == 6 && rest.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

impl Storage {
    fn at(place: Place) -> Self {
        Self { place, former_places: Vec::new() }
    }

    /// The first is the one in use. There must be one.
    fn at_each(mut places: Vec<Place>) -> Self {
        Self { place: places.remove(0), former_places: places }
    }

    /// A folder, which is made when something is first stored.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self::at(Place::Folder(folder.into()))
    }

    /// Keeps scores and settings for as long as a clone of it lives, and no last run.
    pub fn in_memory() -> Self {
        Self::at(Place::Memory(Arc::default()))
    }

    fn chosen_by_user() -> Option<Self> {
        std::env::var_os("MOONBOX_DATA_DIR").filter(|path| !path.is_empty()).map(Self::in_folder)
    }

    /// `MOONBOX_DATA_DIR`, or else the platform's data folder, or memory for a user who has no home.
    pub(crate) fn of_user() -> Self {
        let usual = || directories::ProjectDirs::from("", "", "moonbox").map(|dirs| Self::in_folder(dirs.data_dir()));
        Self::chosen_by_user().or_else(usual).unwrap_or_else(Self::in_memory)
    }

    /// The same for an exported game, given the name of its folder and then its former ones. All exports have theirs in
    /// one folder, so that none can take another program's.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn of_export(folders: &[String]) -> Self {
        let usual = || {
            let all_games = directories::BaseDirs::new()?.data_dir().join("moonbox-games");
            Some(Self::at_each(folders.iter().map(|name| Place::Folder(all_games.join(name))).collect()))
        };
        Self::chosen_by_user().or_else(usual).unwrap_or_else(Self::in_memory)
    }

    /// A site such as itch.io gives all its games one storage, so each has a prefix.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn of_export(folders: &[String]) -> Self {
        Self::at_each(folders.iter().map(|name| Place::Browser(format!("moonbox/{name}/"))).collect())
    }

    /// This storage, and then each place that it had before.
    pub(super) fn with_former(&self) -> impl Iterator<Item = Self> {
        [&self.place].into_iter().chain(&self.former_places).cloned().map(Self::at)
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        let Place::Folder(folder) = &self.place else { return None };
        Some(folder)
    }

    /// Where the user may keep mods, if this storage has files.
    pub(crate) fn mods_folder(&self) -> Option<PathBuf> {
        Some(self.folder()?.join("mods"))
    }

    /// A file's name as messages show it.
    pub(super) fn label(&self, name: &str) -> String {
        self.folder().map_or_else(|| name.to_owned(), |folder| folder.join(name).display().to_string())
    }

    /// The names of all files, in no order.
    pub(super) fn names(&self) -> Vec<String> {
        match &self.place {
            Place::Folder(folder) => {
                let entries = folder.read_dir().into_iter().flatten().flatten();
                entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
            }
            Place::Memory(memory) => files(memory).keys().cloned().collect(),
            #[cfg(target_arch = "wasm32")]
            Place::Browser(prefix) => page::ask_for_json(&format!("list {prefix}")).unwrap_or_default(),
        }
    }

    /// Needs no lock, since files are only ever replaced whole. Gives `None` if there is no such file.
    pub(super) fn read(&self, name: &str) -> io::Result<Option<Arc<[u8]>>> {
        match &self.place {
            Place::Folder(folder) if !folder.join(name).exists() => Ok(None),
            Place::Folder(folder) => read_file(&folder.join(name), limits::SCRIPT_BYTES).map(Some),
            Place::Memory(memory) => Ok(files(memory).get(name).cloned()),
            #[cfg(target_arch = "wasm32")]
            Place::Browser(prefix) => Ok(page::ask(&format!("read {prefix}{name}"), &[]).map(Arc::from)),
        }
    }

    /// Waits about as long as `patience` for another copy to let go.
    pub(super) fn lock(&self, mut patience: Duration) -> io::Result<Lock> {
        let Some(folder) = self.folder() else { return Ok(Lock { _file: None }) };
        fs::create_dir_all(folder)?;
        let file = File::create(folder.join("lock"))?;
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if patience.is_zero() => {
                    return Err(io::Error::other("another copy of Moonbox is holding on to them"));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_INTERVAL),
            }
            patience = patience.saturating_sub(LOCK_INTERVAL);
        }
        // Every write is made under the lock, so these are from a copy that was killed.
        for name in self.names().iter().filter(|name| is_temporary(name)) {
            _ = fs::remove_file(folder.join(name));
        }
        Ok(Lock { _file: Some(file) })
    }

    pub(super) fn write(&self, _lock: &Lock, name: &str, bytes: &[u8]) -> io::Result<()> {
        match &self.place {
            Place::Folder(folder) => write_atomically(&folder.join(name), bytes)?,
            Place::Memory(memory) => _ = files(memory).insert(name.to_owned(), bytes.into()),
            #[cfg(target_arch = "wasm32")]
            Place::Browser(prefix) => change_in_browser(&format!("write {prefix}{name}"), bytes)?,
        }
        Ok(())
    }

    /// `prefix` with the lowest number that no file has yet.
    pub(super) fn free_name(&self, _lock: &Lock, prefix: &str) -> String {
        let taken = self.names();
        (1..).map(|number| format!("{prefix}{number}")).find(|name| !taken.contains(name)).unwrap_or_default()
    }

    pub(super) fn remove(&self, _lock: &Lock, name: &str) -> io::Result<()> {
        match &self.place {
            Place::Folder(folder) => fs::remove_file(folder.join(name))?,
            Place::Memory(memory) => _ = files(memory).remove(name),
            #[cfg(target_arch = "wasm32")]
            Place::Browser(prefix) => change_in_browser(&format!("remove {prefix}{name}"), &[])?,
        }
        Ok(())
    }

    pub(super) fn rename(&self, _lock: &Lock, from: &str, to: &str) -> io::Result<()> {
        match &self.place {
            Place::Folder(folder) => fs::rename(folder.join(from), folder.join(to))?,
            Place::Memory(memory) => {
                let mut files = files(memory);
                let bytes = files.remove(from).ok_or(io::ErrorKind::NotFound)?;
                files.insert(to.to_owned(), bytes);
            }
            #[cfg(target_arch = "wasm32")]
            Place::Browser(prefix) => {
                change_in_browser(&format!("rename {prefix}{from}"), format!("{prefix}{to}").as_bytes())?;
            }
        }
        Ok(())
    }
}
