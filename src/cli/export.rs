//! `moonbox export`.

use super::outcome::{Failure, Outcome, log_all, print};
use super::pack_options::PackOptions;
use crate::export::{System, export};
use crate::fault::Fault;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    packs: PackOptions,
    /// Where the game is to run: linux, windows, web or studio [default: this system]
    #[arg(long = "for", value_name = "SYSTEM", value_parser = parse_system)]
    system: Option<System>,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = "export")]
    out: PathBuf,
}

fn parse_system(text: &str) -> Result<System, &'static str> {
    System::named(text.trim()).ok_or("expected linux, windows, web or studio")
}

pub fn run(options: &Options) -> Outcome {
    options.packs.require_game()?;
    let unknown = || Fault::new("there is no export for this system; choose linux, windows, web or studio with --for");
    let system = options.system.or(System::this_one()).ok_or_else(|| Failure::Usage(unknown()))?;
    let exported = export(&options.packs.packs(None)?, system, &options.out)?;
    log_all(exported.warnings);
    log_all(exported.notes.iter().map(|note| format!("note: {note}")));
    Ok(print(format!("wrote {} ({:.1} MB)", exported.path.display(), exported.bytes as f64 / 1e6))?)
}
