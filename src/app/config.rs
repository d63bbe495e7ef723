//! What an application is handed when it is made.

use super::InputSource;
use crate::audio::Speaker;
use crate::content::Release;
use crate::device::{Captures, Panel, open_in_editor};
use crate::pack::{Packs, Watch};
use crate::storage::Storage;
use crate::system::{Log, random_number, uptime};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// What to play, and how.
pub struct Config {
    pub(crate) packs: Packs,
    /// The seed of every run. Without one, the host picks a new seed for each.
    pub seed: Option<u64>,
    /// Whether the game waits for a key before its first tick.
    pub shows_start_screen: bool,
    /// Quit after this many ticks, or at game over.
    pub ticks: Option<u32>,
    /// Where the last run is recorded, with the packs named as they were given.
    pub record: Option<PathBuf>,
    /// Nobody is at a screen, so there is no menu and there are no tools. The game starts again by itself after game
    /// over, unless the run is limited, recorded or replayed: then the application quits.
    pub is_unattended: bool,
    /// Whether the player first chooses a game.
    pub shows_shelf: bool,
    pub(crate) input: InputSource,
    /// The type, or `game`, and the phase that each run is played up to before the player takes over.
    pub(crate) play_to: Option<(String, String)>,
    /// What the players of an exported game get. `None` in Moonbox itself.
    pub(crate) release: Option<Release>,
}

impl Config {
    /// Live play from the start screen on.
    pub fn new(packs: Packs) -> Self {
        Self {
            packs,
            seed: None,
            shows_start_screen: true,
            ticks: None,
            record: None,
            is_unattended: false,
            shows_shelf: false,
            input: InputSource::Live,
            play_to: None,
            release: None,
        }
    }

    pub(super) fn allowed(&self) -> Release {
        self.release.unwrap_or(Release::EVERYTHING)
    }
}

/// All that an application may use of the machine.
pub struct Host {
    /// For scores, settings and the last run.
    pub storage: Storage,
    /// For notes, warnings and errors.
    pub log: Log,
    /// How saves are noticed.
    pub watch: Watch,
    /// Gives the time since any fixed moment. It only measures and limits work, and never decides which ticks are due.
    pub stopwatch: fn() -> Duration,
    /// Where the menu looks for mods, besides the storage.
    pub(crate) local_mods: Option<PathBuf>,
    pub(crate) pick_seed: fn() -> u64,
    pub(crate) open_in_editor: fn(&Path, u32) -> Result<(), String>,
    pub(crate) open_folder: fn(&Path) -> io::Result<()>,
    pub(crate) speaker: Speaker,
    pub(crate) captures: Captures,
    pub(crate) panel: Option<Panel>,
}

impl Host {
    /// Uses no file, device, thread or clock. Sound is not heard, pictures are not saved, and the seed it picks is 1.
    pub fn in_memory() -> Self {
        Self {
            storage: Storage::in_memory(),
            log: Log::in_memory(),
            watch: Watch::Never,
            stopwatch: || Duration::ZERO,
            local_mods: None,
            pick_seed: || 1,
            open_in_editor: |_, _| Err("there is no editor here".to_owned()),
            open_folder: |_| Err(io::Error::other("there is no desktop here")),
            speaker: Speaker::default(),
            captures: Captures::default(),
            panel: None,
        }
    }

    /// Has F9 and F12 save their pictures in a folder.
    pub fn saving_pictures_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { captures: Captures::in_folder(folder), ..self }
    }

    /// The user's data folder, terminal and speaker, and the current folder for pictures and mods.
    pub(crate) fn native() -> Self {
        Self {
            storage: Storage::of_user(),
            log: Log::terminal(),
            watch: Watch::Native,
            stopwatch: uptime,
            local_mods: Some("mods".into()),
            // Short enough to read off the screen and type again.
            pick_seed: || random_number() % 1_000_000,
            #[cfg(not(target_arch = "wasm32"))]
            open_in_editor,
            #[cfg(target_arch = "wasm32")]
            open_in_editor: |file, line| {
                let shown = crate::system::page::ask(&format!("show_line {line}"), file.as_os_str().as_encoded_bytes());
                shown.map(drop).ok_or_else(|| "there is no editor for it here".to_owned())
            },
            #[cfg(not(target_arch = "wasm32"))]
            open_folder: |folder| open::that_detached(folder),
            #[cfg(target_arch = "wasm32")]
            open_folder: Self::in_memory().open_folder,
            speaker: Speaker::open(),
            captures: Captures::in_folder("."),
            panel: None,
        }
    }
}
