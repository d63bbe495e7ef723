//! The web player: the same application, with its game and its mods handed over by the page.

use super::studio::{Studio, do_job};
use super::{Bundle, verify};
use crate::app::{App, Config, Host, PageState, Storage};
use crate::fault::Faults;
use crate::pack::Watch;
use crate::runtime::Replay;
use crate::system::{HAS_TOOLS, page};
use serde::Deserialize;
use std::process::ExitCode;

/// The bytes that come with one are asked for next.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum News {
    Dropped {
        name: String,
    },
    /// The page is hidden, and may never be shown again.
    Leaving,
}

/// Follows what has happened to the page, and tells it of a change since it was last `told`.
fn before_frame(app: &mut App, told: &mut Option<PageState>) {
    while let Some(news) = page::ask_for_json("news") {
        let bytes = page::ask("bytes_of_news", &[]);
        match news {
            News::Dropped { name } => app.drop_bytes(&name, bytes.unwrap_or_default()),
            News::Leaving => app.store_now(),
        }
    }
    let state = Some(app.page_state());
    if state != *told {
        page::tell("state", &serde_json::json!(state).to_string());
        *told = state;
    }
}

/// A panic ends the player, so the page is told why.
fn show_panics() {
    std::panic::set_hook(Box::new(|panic| {
        page::tell("fail", &format!("The player has stopped: {}", panic.payload_as_str().unwrap_or_default()));
    }));
}

fn play(config: Config, storage: Storage, mut also_before_frame: impl FnMut(&mut App) + 'static) -> Result<(), Faults> {
    let mut told = None;
    let host = Host { storage, watch: Watch::Never, local_mods: None, ..Host::native() };
    let before_each = move |app: &mut App| {
        also_before_frame(app);
        before_frame(app, &mut told);
    };
    Ok(App::new(config, host).run_in_window_with(before_each, |_| true)?)
}

fn start() -> Result<(), Faults> {
    if HAS_TOOLS && do_job() {
        return Ok(());
    }
    if HAS_TOOLS && let Some((mut studio, config, storage)) = Studio::open() {
        return play(config, storage, move |app| studio.before_frame(app));
    }
    let bundle = Bundle::read(&page::ask("game", &[]).unwrap_or_default())?;
    let storage = Storage::of_export(&bundle.data_folders);
    let config = bundle.into_config();

    if let Some(name) = page::ask_for_text("replay_name", &[]) {
        let replay = Replay::from_bytes(&page::ask("replay", &[]).unwrap_or_default(), name)?;
        page::tell("verified", &verify(config.packs, replay)?.to_string());
        return Ok(());
    }
    play(config, storage, |_| {})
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
