//! The command line of an exported game, which is this same program with a bundle after its code.

use super::files::open_replay;
use super::outcome::{Failure, Outcome, print};
use super::play::{catch_interrupts, is_interrupted};
use crate::app::{App, Host, Storage};
use crate::fault::Fault;
use crate::licenses;
use crate::pack::Watch;
use crate::player::{Bundle, verify};
use crate::system::{show_error, use_parents_console};
use clap::Parser;
use std::path::PathBuf;

/// A game made with Moonbox. Without options, it opens its window.
#[derive(Parser)]
struct Options {
    /// Play a recorded run without a window, and print the result as JSON
    #[arg(long, value_name = "FILE.replay")]
    verify: Option<PathBuf>,
    /// Print the licences of Moonbox and of the libraries in it
    #[arg(long)]
    licenses: bool,
}

/// Without arguments it was likely started by a click, and nobody would see the terminal.
pub fn run() -> Outcome {
    let has_arguments = std::env::args_os().len() > 1;
    if has_arguments {
        use_parents_console();
    }
    let outcome = run_with(&Options::parse());
    if let (Err(Failure::Faults(faults)), false) = (&outcome, has_arguments) {
        show_error(&faults.to_string());
    }
    outcome
}

fn run_with(options: &Options) -> Outcome {
    if options.licenses {
        return Ok(print(licenses::TEXT)?);
    }
    let unreadable = |error| Fault::with_a_file(format!("cannot read the game's own file: {error}"));
    let path = std::env::current_exe().map_err(unreadable)?;
    let bundle = Bundle::read(&std::fs::read(&path).map_err(unreadable)?)?;
    let storage = Storage::of_export(&bundle.data_folders);
    let takes_mods = bundle.release.mods;
    let mut config = bundle.into_config();
    config.packs.mods_beside = path.parent().filter(|_| takes_mods).map(PathBuf::from);

    if let Some(replay) = open_replay(options.verify.as_deref())? {
        let summary = verify(config.packs, replay)?;
        print(&summary)?;
        return if summary["differs_at"].is_null() { Ok(()) } else { Err(Failure::Reported) };
    }
    catch_interrupts();
    let watch = if takes_mods { Watch::Native } else { Watch::Never };
    let app = App::new(config, Host { storage, watch, local_mods: None, ..Host::native() });
    Ok(app.run_in_window(|_| !is_interrupted())?)
}
