//! The data folder, and its twins in memory and in a browser's storage.

use crate::fault::Fault;
use crate::limits;
use crate::pack::{read_file, write_atomically};
use crate::runtime::Replay;
#[cfg(target_arch = "wasm32")]
use crate::system::page;
use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const LAST_RUN: &str = "last-run.replay";
const LOCK_INTERVAL: Duration = Duration::from_millis(5);

/// Where scores, settings and the last run are kept. Clones share one place.
#[derive(Clone)]
pub struct Storage(Place);

#[derive(Clone)]
enum Place {
    Folder(PathBuf),
    Memory(Arc<Mutex<Memory>>),
    /// The page knows which game's it is.
    #[cfg(target_arch = "wasm32")]
    Browser,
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

impl Storage {
    /// A folder, which is made when something is first stored.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self(Place::Folder(folder.into()))
    }

    /// Keeps scores and settings for as long as a clone of it lives, and no last run.
    pub fn in_memory() -> Self {
        Self(Place::Memory(Arc::default()))
    }

    /// `MOONBOX_DATA_DIR`, or else the platform's data folder, or memory for a user who has no home.
    pub(crate) fn of_user() -> Self {
        Self::chosen_or(directories::ProjectDirs::from("", "", "moonbox").map(|dirs| dirs.data_dir().to_owned()))
    }

    /// The same for an exported game. All of them lie in one folder, so that none can take another program's.
    pub(crate) fn of_export(id: &str) -> Self {
        Self::chosen_or(directories::BaseDirs::new().map(|dirs| dirs.data_dir().join("moonbox-games").join(id)))
    }

    #[cfg(target_arch = "wasm32")]
    pub(crate) fn of_browser() -> Self {
        Self(Place::Browser)
    }

    fn chosen_or(usual: Option<PathBuf>) -> Self {
        let chosen = std::env::var_os("MOONBOX_DATA_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
        chosen.or(usual).map_or_else(Self::in_memory, Self::in_folder)
    }

    /// Where the user may keep mods, if this storage has files.
    pub(crate) fn mods_folder(&self) -> Option<PathBuf> {
        let Place::Folder(folder) = &self.0 else { return None };
        Some(folder.join("mods"))
    }

    /// A file's name as messages show it.
    pub(crate) fn label(&self, name: &str) -> String {
        match &self.0 {
            Place::Folder(folder) => folder.join(name).display().to_string(),
            _ => name.to_owned(),
        }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        match &self.0 {
            Place::Folder(folder) => folder.join(name).exists(),
            Place::Memory(memory) => files(memory).contains_key(name),
            #[cfg(target_arch = "wasm32")]
            Place::Browser => page::ask(&format!("read {name}"), &[]).is_some(),
        }
    }

    /// Needs no lock, since files are only ever replaced whole. Gives `None` if there is no such file.
    pub(crate) fn read(&self, name: &str) -> io::Result<Option<Arc<[u8]>>> {
        match &self.0 {
            Place::Folder(_) if !self.has(name) => Ok(None),
            Place::Folder(folder) => read_file(&folder.join(name), limits::SCRIPT_BYTES).map(Some),
            Place::Memory(memory) => Ok(files(memory).get(name).cloned()),
            #[cfg(target_arch = "wasm32")]
            Place::Browser => Ok(page::ask(&format!("read {name}"), &[]).map(Arc::from)),
        }
    }

    /// Waits about as long as `patience` for another copy to let go.
    pub(crate) fn lock(&self, mut patience: Duration) -> io::Result<Lock> {
        let Place::Folder(folder) = &self.0 else { return Ok(Lock { _file: None }) };
        fs::create_dir_all(folder)?;
        let file = File::create(folder.join("lock"))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Lock { _file: Some(file) }),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if patience.is_zero() => {
                    return Err(io::Error::other("another copy of Moonbox is holding on to them"));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_INTERVAL),
            }
            patience = patience.saturating_sub(LOCK_INTERVAL);
        }
    }

    pub(crate) fn write(&self, _lock: &Lock, name: &str, bytes: &[u8]) -> io::Result<()> {
        match &self.0 {
            Place::Folder(folder) => write_atomically(&folder.join(name), bytes)?,
            Place::Memory(memory) => _ = files(memory).insert(name.to_owned(), bytes.into()),
            #[cfg(target_arch = "wasm32")]
            Place::Browser => change_in_browser(&format!("write {name}"), bytes)?,
        }
        Ok(())
    }

    /// Renames a damaged file to `stem` and a number, and says where it is now.
    pub(crate) fn set_aside(&self, lock: &Lock, name: &str, stem: &str) -> io::Result<String> {
        let mut names = (1..).map(|number| format!("{stem}.damaged-{number}"));
        let aside = names.find(|name| !self.has(name)).unwrap_or_default();
        self.rename(lock, name, &aside)?;
        Ok(self.label(&aside))
    }

    fn rename(&self, _lock: &Lock, from: &str, to: &str) -> io::Result<()> {
        match &self.0 {
            Place::Folder(folder) => fs::rename(folder.join(from), folder.join(to))?,
            Place::Memory(memory) => {
                let mut files = files(memory);
                let bytes = files.remove(from).ok_or(io::ErrorKind::NotFound)?;
                files.insert(to.to_owned(), bytes);
            }
            #[cfg(target_arch = "wasm32")]
            Place::Browser => change_in_browser(&format!("rename {from}"), to.as_bytes())?,
        }
        Ok(())
    }

    /// Gives the file that the run is in now, if this storage has files.
    pub(crate) fn keep_last_run(&self, replay: &Replay) -> Result<Option<PathBuf>, Fault> {
        let Place::Folder(folder) = &self.0 else { return Ok(None) };
        let path = folder.join(LAST_RUN);
        // If the folder cannot be made, saving says so.
        _ = fs::create_dir_all(folder);
        replay.save(&path)?;
        Ok(Some(path))
    }
}
