//! What outlasts a launch: progress, scores, settings and the last run, in a data folder or a browser.

mod file;
mod folder;
mod mods;
mod progress_file;
mod progress_format;
mod replays;
mod settings;
mod settings_file;
#[cfg(test)]
mod tests;

pub use folder::Storage;
pub use progress_file::{OtherProgress, ProgressFile};
pub use settings::Settings;
pub use settings_file::SettingsFile;

use crate::content::saved::SavedData;
use crate::pack::Sources;

impl Storage {
    /// Takes over now what a game has stored under a former name, without mods and with these.
    pub(crate) fn take_over_former(&self, sources: &Sources) {
        let mut settings = SettingsFile::open(self, sources.identity(), sources.game_name());
        for mods in [Vec::new(), sources.mod_set()] {
            settings.take_over_set(&mods);
            ProgressFile::new(self, sources.identity(), mods, sources.game_name()).load(&SavedData::new());
        }
    }
}
