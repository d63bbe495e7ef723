//! The commands, one to a file.

mod check;
mod debugging;
mod export;
mod exported;
mod files;
mod fit;
mod new;
mod outcome;
mod pack;
mod pack_options;
mod play;
mod scripted_input;
mod serve;
mod setup;
mod sim;
mod test;
mod wrong_word;

use crate::export::is_export;
use crate::fault::{FaultKind, Faults};
use clap::{CommandFactory, Parser, Subcommand};
use outcome::{Failure, Outcome, log};
use setup::SetupOptions;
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
    /// Make a mod into a zip that a friend can drop on the window
    Pack(pack::Options),
    /// Make a game into one file for its players: a program, a web page, or a studio to mod it in
    Export(export::Options),
    /// Play and edit a game in a browser on this machine
    Serve(serve::Options),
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
        Command::Pack(options) => pack::run(&options),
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
