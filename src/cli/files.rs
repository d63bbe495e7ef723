//! Opens and saves the files that a command is given.

use super::outcome::Failure;
use crate::fault::Fault;
use crate::pack::write_atomically;
use crate::runtime::Replay;
use crate::storage::Storage;
use std::path::Path;

/// A file that is not there is a wrong call, where one that cannot be used is a fault.
pub fn existing(path: &Path) -> Result<&Path, Failure> {
    if !path.exists() {
        return Err(Failure::Usage(Fault::with_a_file(format!("there is no file {}", path.display()))));
    }
    Ok(path)
}

pub fn open_replay(path: Option<&Path>) -> Result<Option<Replay>, Failure> {
    let Some(path) = path else { return Ok(None) };
    Ok(Some(Storage::of_user().open_replay(existing(path)?)?))
}

pub fn save_replay(replay: &Replay, path: &Path) -> Result<(), Fault> {
    Storage::of_user().save_replay(replay, path)
}

pub fn save(path: &Path, bytes: std::io::Result<Vec<u8>>) -> Result<(), Fault> {
    bytes
        .and_then(|bytes| write_atomically(path, &bytes))
        .map_err(|error| Fault::with_a_file(format!("cannot write {}: {error}", path.display())))
}
