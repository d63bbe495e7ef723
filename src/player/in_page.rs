//! The web player: the same application, with its game, its saves and its mods handed over by the page.

use super::{Bundle, verify};
use crate::app::{App, Host, Storage};
use crate::content::Release;
use crate::device::TouchControls;
use crate::fault::{Fault, Faults};
use crate::pack::{Packs, Watch, file_stem, has_extension};
use crate::runtime::Replay;
use crate::system::page;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::process::ExitCode;

/// The bytes that come with one are asked for next.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum News {
    /// `moonbox serve` has a new version of the game.
    Saved {
        files: Vec<String>,
    },
    Dropped {
        name: String,
    },
    /// The page is hidden, and may never be shown again.
    Leaving,
}

/// Follows what happens to the page.
struct Visit {
    game: Packs,
    release: Release,
    /// The mods that have been dropped on the page and have loaded, by their files' names.
    dropped: BTreeMap<String, Vec<u8>>,
    touch_controls: Option<TouchControls>,
}

fn read_bundle(bytes: Option<Vec<u8>>) -> Result<Bundle, Fault> {
    Bundle::read(&bytes.unwrap_or_default())
}

impl Visit {
    fn before_frame(&mut self, app: &mut App) {
        while let Some(news) = page::ask_for_json("news") {
            let bytes = page::ask("bytes_of_news", &[]);
            let taken = match news {
                News::Saved { files } => self.take_save(app, bytes, files),
                News::Dropped { name } => self.take_drop(app, bytes.unwrap_or_default(), name),
                News::Leaving => {
                    app.store_now();
                    Ok(())
                }
            };
            if let Err(fault) = taken {
                app.warn(&fault.warning());
            }
        }
        let controls = Some(app.touch_controls());
        if controls != self.touch_controls {
            page::tell("touch_controls", &serde_json::json!(controls).to_string());
            self.touch_controls = controls;
        }
    }

    fn take_save(&mut self, app: &mut App, bytes: Option<Vec<u8>>, files: Vec<String>) -> Result<(), Fault> {
        self.game = read_bundle(bytes)?.into_config().packs;
        app.take_up(self.with_mods(&self.dropped), files);
        Ok(())
    }

    /// A mod that does not load is forgotten, so that it does not stand in the way of the next.
    fn take_drop(&mut self, app: &mut App, bytes: Vec<u8>, name: String) -> Result<(), Fault> {
        if !self.release.mods {
            return Err(Fault::new("this game takes no mods"));
        }
        if !has_extension(&name, "lua") && !has_extension(&name, "zip") {
            return Err(Fault::new(format!("a mod is a .lua or a .zip file, and `{name}` is neither")));
        }
        let mut mods = self.dropped.clone();
        mods.retain(|earlier, _| file_stem(earlier) != file_stem(&name));
        mods.insert(name.clone(), bytes);
        if app.take_up(self.with_mods(&mods), vec![name]) {
            self.dropped = mods;
        }
        Ok(())
    }

    fn with_mods(&self, mods: &BTreeMap<String, Vec<u8>>) -> Packs {
        let mut packs = self.game.clone();
        for (file, bytes) in mods {
            packs = if has_extension(file, "zip") {
                packs.with_mod_zip(&file_stem(file), bytes)
            } else {
                packs.with_mod_files(&file_stem(file), [(file, bytes)])
            };
        }
        packs
    }
}

/// A panic ends the player, so the page is told why.
fn show_panics() {
    std::panic::set_hook(Box::new(|panic| {
        page::tell("fail", &format!("The player has stopped: {}", panic.payload_as_str().unwrap_or_default()));
    }));
}

fn start() -> Result<(), Faults> {
    let bundle = read_bundle(page::ask("game", &[]))?;
    let storage = Storage::of_export(&bundle.data_folders);
    let release = bundle.release;
    let config = bundle.into_config();

    if let Some(name) = page::ask_for_text("replay_name", &[]) {
        let replay = Replay::from_bytes(&page::ask("replay", &[]).unwrap_or_default(), name)?;
        page::tell("verified", &verify(config.packs, replay)?.to_string());
        return Ok(());
    }
    let mut visit = Visit { game: config.packs.clone(), release, dropped: BTreeMap::new(), touch_controls: None };
    let host = Host { storage, watch: Watch::Never, local_mods: None, ..Host::native() };
    Ok(App::new(config, host).run_in_window_with(move |app| visit.before_frame(app), |_| true)?)
}

/// Starts the game of the page that has loaded this player.
pub fn run_in_page() -> ExitCode {
    show_panics();
    let started = start();
    // Opening the window has put miniquad's hook in the place of ours.
    show_panics();
    let Err(faults) = started else { return ExitCode::SUCCESS };
    page::tell("fail", &faults.to_string());
    ExitCode::FAILURE
}
