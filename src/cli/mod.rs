//! The commands, one to a file.

mod check;
mod export;
mod exported;
mod fit;
mod new;
mod play;
mod scripted_input;
mod serve;
mod setup;
mod sim;
mod test;
mod timing_table;
mod wrong_word;

use crate::export::is_export;
use crate::fault::{Fault, FaultKind, Faults};
use crate::pack::{Packs, bundled, write_atomically};
use crate::runtime::Replay;
use crate::storage::Storage;
use crate::system::{Log, print_line};
use clap::{Args, CommandFactory, Parser, Subcommand};
use setup::SetupOptions;
use std::fmt::Display;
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
    /// Make a game into one file for its players: a program, or a web page
    Export(export::Options),
    /// Play a game in a browser on this machine, and take up every save
    Serve(serve::Options),
}

#[derive(Args, Clone)]
struct PackOptions {
    /// A bundled game (runner, shooter, storm, breakout, cavern, swarm), a folder, a .lua file or a .zip file
    game: Option<PathBuf>,
    /// A mod to load on top; may be given more than once
    #[arg(long = "mod", value_name = "PACK")]
    mods: Vec<PathBuf>,
}

impl PackOptions {
    /// With no game named: the replay's packs, or else the default game.
    fn packs(&self, replay: Option<&Replay>) -> Result<Packs, Failure> {
        let mut packs = match (&self.game, replay) {
            (Some(game), _) => Packs::new(game),
            (None, Some(replay)) => replay.packs(),
            (None, None) => Packs::new(bundled::DEFAULT_GAME),
        };
        packs.mods.extend(self.mods.iter().cloned());
        packs.check_names().map_err(Failure::Usage)?;
        if bundled::is_game(&packs.game) && packs.game.is_dir() {
            log(format!(
                "note: `{0}` is the bundled game; for the folder of that name, write ./{0}",
                packs.game.display()
            ));
        }
        Ok(packs)
    }

    fn require_game(&self) -> Result<(), Failure> {
        if self.game.is_none() {
            return Err(Failure::Usage(Fault::new("name a game, such as `runner` or a folder")));
        }
        Ok(())
    }
}

/// Whether a word is the name of a bundled game, a file or a folder.
fn is_game(word: &Path) -> bool {
    Packs::new(word).check_names().is_ok()
}

/// A file that is not there is a wrong call, where one that cannot be used is a fault.
fn existing(path: &Path) -> Result<&Path, Failure> {
    if !path.exists() {
        return Err(Failure::Usage(Fault::with_a_file(format!("there is no file {}", path.display()))));
    }
    Ok(path)
}

fn open_replay(path: Option<&Path>) -> Result<Option<Replay>, Failure> {
    let Some(path) = path else { return Ok(None) };
    Ok(Some(Storage::of_user().open_replay(existing(path)?)?))
}

fn save_replay(replay: &Replay, path: &Path) -> Result<(), Fault> {
    Storage::of_user().save_replay(replay, path)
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
        let faults = faults.into();
        match &faults.0[..] {
            [fault] if fault.kind() == FaultKind::Usage => Self::Usage(fault.clone()),
            _ => Self::Faults(faults),
        }
    }
}

type Outcome = Result<(), Failure>;

/// Writes a result to standard output.
fn print(text: impl Display) -> Result<(), Fault> {
    print_line(text).map_err(|error| Fault::with_a_file(format!("cannot write the result to standard output: {error}")))
}

/// Writes a note, a warning or an error to standard error.
fn log(text: impl Display) {
    Log::terminal().write(text);
}

fn log_all(messages: impl IntoIterator<Item = impl Display>) {
    for message in messages {
        log(message);
    }
}

fn save(path: &Path, bytes: std::io::Result<Vec<u8>>) -> Result<(), Fault> {
    bytes
        .and_then(|bytes| write_atomically(path, &bytes))
        .map_err(|error| Fault::with_a_file(format!("cannot write {}: {error}", path.display())))
}

/// Ends the process after `--help`, and after a mistake that clap explains well enough.
fn parse_arguments() -> Result<Command, Failure> {
    let parsed = Cli::try_parse();
    let is_suspect = match &parsed {
        Ok(cli) => cli.command.is_none() && cli.play.names_no_game(),
        Err(error) => error.use_stderr(),
    };
    if is_suspect {
        let words: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
        if let Some(fault) = wrong_word::find(&Cli::command(), &words) {
            return Err(Failure::Usage(fault));
        }
    }
    let cli = parsed.unwrap_or_else(|error| error.exit());
    Ok(cli.command.unwrap_or(Command::Play(cli.play)))
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Play(options) => play::run(&options),
        Command::Check(options) => check::run(&options),
        Command::Export(options) => export::run(&options),
        Command::Fit(options) => fit::run(&options),
        Command::New(options) => new::run(&options),
        Command::Serve(options) => serve::run(&options),
        Command::Sim(options) => sim::run(&options),
        Command::Test(options) => test::run(&options),
    }
}

/// Does what the `moonbox` program does with the arguments of this process.
pub fn run_command_line() -> ExitCode {
    let outcome = if is_export() { exported::run() } else { parse_arguments().and_then(run) };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::FAILURE,
        Err(Failure::Faults(faults)) => {
            log(faults);
            ExitCode::FAILURE
        }
        Err(Failure::Usage(fault)) => {
            log(fault);
            ExitCode::from(2)
        }
    }
}
