//! Tells that a file is as it was, without reading it.

use std::path::Path;
use std::time::{Duration, SystemTime};

/// Two saves within a step of the file system's clock get the same time. Some count in steps of two seconds.
const FINE_STEP: Duration = Duration::from_millis(50);
const COARSE_STEP: Duration = Duration::from_millis(2100);

#[derive(Clone, PartialEq)]
pub struct Stamp {
    length: u64,
    modified: SystemTime,
    /// The file's number, and the time of its last change of any kind, which no program can set back.
    #[cfg(unix)]
    identity: [i64; 3],
}

impl Stamp {
    /// `None` for a file that was saved so lately that another save could leave the same stamp.
    pub fn of(file: &Path) -> Option<Self> {
        let metadata = file.metadata().ok()?;
        let modified = metadata.modified().ok()?;
        let has_fine_time = modified.duration_since(SystemTime::UNIX_EPOCH).ok()?.subsec_nanos() != 0;
        if modified.elapsed().ok()? < if has_fine_time { FINE_STEP } else { COARSE_STEP } {
            return None;
        }
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Some(Self {
            length: metadata.len(),
            modified,
            #[cfg(unix)]
            identity: [metadata.ino() as i64, metadata.ctime(), metadata.ctime_nsec()],
        })
    }
}
