//! The commands, one to a file.

mod check;
mod fit;
mod new;
mod play;
mod sim;
mod test;

use crate::fault::{Fault, Faults, printable};
use crate::pack::{Packs, bundled, write_atomically};
use crate::runtime::Replay;
use clap::{Args, Parser, Subcommand};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A 2D arcade runtime: Lua declares the game, and every save takes effect while it runs.
#[derive(Parser)]
#[command(name = "moonbox", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game in a window, and take up every save (the default)
    Play(play::Options),
    /// Run a game without a window, as fast as possible, and print the result as JSON
    Sim(sim::Options),
    /// Run the tests in a game's and its mods' *_test.lua files
    Test(test::Options),
    /// Say whether the hitboxes fit the art, and whether the game can be survived
    Check(check::Options),
    /// Propose hitboxes for an image
    Fit(fit::Options),
    /// Start a game or a mod in a new folder
    New(new::Options),
}

#[derive(Args, Clone)]
struct PackOptions {
    /// A bundled game (runner, shooter, storm, breakout), a folder, a .lua file or a .zip file
    game: Option<PathBuf>,
    /// A mod to load on top; may be given more than once
    #[arg(long = "mod", value_name = "PACK")]
    mods: Vec<PathBuf>,
}

impl PackOptions {
    /// With no game named: the replay's packs, or else the default game.
    fn packs(&self, replay: Option<&Replay>) -> Result<Packs, Failure> {
        let unnamed = || replay.map_or_else(|| Packs::new(bundled::DEFAULT_GAME), Replay::packs);
        let packs = self.mods.iter().fold(self.game.as_ref().map_or_else(unnamed, Packs::new), Packs::with_mod);
        packs.check_names().map_err(Failure::Usage)?;
        if bundled::is_game(&packs.game) && packs.game.is_dir() {
            tell(format!(
                "note: `{0}` is the bundled game; for the folder of that name, write ./{0}",
                packs.game.display()
            ));
        }
        Ok(packs)
    }

    fn require_game(&self) -> Result<(), Failure> {
        self.game
            .as_ref()
            .map(drop)
            .ok_or_else(|| Failure::Usage(Fault::new("name a game, such as `runner` or a folder")))
    }
}

/// A file that is not there is a wrong call, where one that cannot be used is a fault.
fn existing(path: &Path) -> Result<&Path, Failure> {
    path.exists()
        .then_some(path)
        .ok_or_else(|| Failure::Usage(Fault::new(format!("there is no file {}", path.display()))))
}

fn open_replay(path: Option<&Path>) -> Result<Option<Replay>, Failure> {
    path.map(|path| Ok(Replay::open(existing(path)?)?)).transpose()
}

/// Why a command did not succeed, which decides its exit status.
enum Failure {
    /// A fault in a pack or a file.
    Faults(Faults),
    /// Tests or a check failed, and have said so.
    Reported,
    Usage(Fault),
}

impl<T: Into<Faults>> From<T> for Failure {
    fn from(faults: T) -> Self {
        Self::Faults(faults.into())
    }
}

type Outcome = Result<(), Failure>;

/// Unlike `println!`, these do not panic when the reader has gone away.
fn say(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{text}");
}

fn tell(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{}", printable(&text.to_string()));
}

fn save(path: &Path, bytes: std::io::Result<Vec<u8>>) -> Result<(), Fault> {
    bytes
        .and_then(|bytes| write_atomically(path, &bytes))
        .map_err(|error| Fault::new(format!("cannot write {}: {error}", path.display())))
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command.unwrap_or(Command::Play(cli.play)) {
        Command::Play(options) => play::run(&options),
        Command::Check(options) => check::run(&options),
        Command::Fit(options) => fit::run(&options),
        Command::New(options) => new::run(&options),
        Command::Sim(options) => sim::run(&options),
        Command::Test(options) => test::run(&options),
    };
    match &outcome {
        Err(Failure::Faults(faults)) => tell(faults),
        Err(Failure::Usage(fault)) => tell(fault),
        _ => {}
    }
    ExitCode::from(match outcome {
        Ok(()) => 0,
        Err(Failure::Usage(_)) => 2,
        Err(_) => 1,
    })
}
