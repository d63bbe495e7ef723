//! The web player inside the studio. The page has the files, and hands over those that change. `web/studio/player.js` is
//! the other side.

mod files;
mod jobs;
mod problem;

pub use jobs::do_job;

use crate::app::{App, Config, Storage};
use crate::content::Release;
use crate::pack::Identity;
use crate::runtime::Replay;
use crate::system::page;
use files::Files;
use problem::Problem;
use serde::{Deserialize, Serialize};

/// The player's part of what `export/studio` writes.
#[derive(Deserialize)]
struct Project {
    data_folders: Vec<String>,
    identity: Identity,
}

#[derive(PartialEq, Serialize)]
struct Status {
    /// Changes with every reload and restart.
    version: u64,
    problems: Vec<Problem>,
    is_replay: bool,
}

pub struct Studio {
    files: Files,
    told: Option<Status>,
}

impl Studio {
    /// `None` in the page of an exported game.
    pub fn open() -> Option<(Self, Config, Storage)> {
        let Project { data_folders, identity } = page::ask_for_json("project")?;
        let mut files = Files::new(Some(identity));
        files.follow_page();
        let mut config = Config::new(files.packs());
        // The page chooses the mods.
        config.release = Some(Release { mods: false, ..Release::EVERYTHING });
        Some((Self { files, told: None }, config, Storage::of_export(&data_folders)))
    }

    pub fn before_frame(&mut self, app: &mut App) {
        if self.files.follow_page() {
            app.take_up(self.files.packs());
        }
        // No bytes stand for the player's own keys.
        match page::ask("new_run", &[]) {
            Some(bytes) if bytes.is_empty() => app.begin_run(self.files.packs(), None),
            Some(bytes) => match Replay::from_bytes(&bytes, "the replay".to_owned()) {
                Ok(replay) => app.begin_run(self.files.packs(), Some(replay)),
                Err(fault) => app.warn(&fault.warning()),
            },
            None => {}
        }
        if page::ask("go_on", &[]).is_some() {
            app.go_on();
        }

        let session = app.session();
        let faults = session.shown_faults();
        let faults = faults.iter().flat_map(|faults| &faults.0);
        let problems = faults.chain(session.warnings()).map(Problem::of).collect();
        let status = Some(Status { version: session.version(), problems, is_replay: app.is_replay() });
        if status != self.told {
            page::tell("status", &serde_json::json!(status).to_string());
            self.told = status;
        }
    }
}
