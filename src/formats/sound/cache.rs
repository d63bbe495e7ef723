//! Decoding a song takes longer than a whole reload may, so recordings are kept from one load to the next.

use super::decode::decode;
use super::recording::Recording;
use super::unplayable::Unplayable;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

/// The recordings of one load, by the hash of their file.
pub type Recordings = BTreeMap<u64, Arc<Recording>>;

pub struct Cache {
    /// All that something still holds, such as the version of the game that is running.
    in_use: BTreeMap<u64, Weak<Recording>>,
    /// A load that fails leaves no game to hold its recordings, and the next save will want them again.
    of_last_load: Recordings,
}

impl Cache {
    pub const fn new() -> Self {
        Self { in_use: BTreeMap::new(), of_last_load: BTreeMap::new() }
    }

    /// Adds a file's recording to those of a load, which may have `most_frames` in all. `key` is the file's hash.
    pub fn add(
        &mut self,
        load: &mut Recordings,
        (key, bytes): (u64, &[u8]),
        most_frames: usize,
    ) -> Result<Arc<Recording>, Unplayable> {
        if let Some(recording) = load.get(&key) {
            return Ok(recording.clone());
        }
        let used: usize = load.values().map(|recording| recording.frames.len()).sum();
        let room = most_frames.saturating_sub(used);
        let recording = match self.in_use.get(&key).and_then(Weak::upgrade) {
            Some(recording) => recording,
            None => Arc::new(decode(bytes, room)?),
        };
        if recording.frames.len() > room {
            return Err(Unplayable::TooMuchSound);
        }
        self.in_use.insert(key, Arc::downgrade(&recording));
        load.insert(key, recording.clone());
        Ok(recording)
    }

    pub fn finish_load(&mut self, load: Recordings) {
        self.of_last_load = load;
        self.in_use.retain(|_, recording| recording.strong_count() > 0);
    }
}
