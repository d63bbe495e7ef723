//! `moonbox serve`.

use super::outcome::{Outcome, print};
use super::pack_options::PackOptions;
use super::play::{catch_interrupts, is_interrupted};
use crate::export::Server;
use crate::fault::Fault;
use crate::pack::Watch;
use clap::Args;
use std::io::IsTerminal;

/// A browser keeps scores by the port, so it had better be the same each time.
const USUAL_PORT: u16 = 8642;
const ANY_PORT: u16 = 0;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    packs: PackOptions,
    /// The port to listen on, or 0 for any [default: 8642 if that is free]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_browser: bool,
    /// Look for saves by polling, for drives that report no changes
    #[arg(long)]
    poll: bool,
}

pub fn run(options: &Options) -> Outcome {
    options.packs.require_game()?;
    let ports = options.port.map_or(vec![USUAL_PORT, ANY_PORT], |port| vec![port]);
    let watch = if options.poll { Watch::Polling } else { Watch::Native };
    let server = Server::open(options.packs.packs(None)?, &ports, watch)?;
    catch_interrupts();
    let failed = |error| Fault::new(format!("cannot serve: {error}"));
    let address = server.address().map_err(failed)?;
    print(format!("serving at {address}"))?;
    // A script that starts the server wants no window. If there is no browser, the address is there to be copied.
    if !options.no_browser && std::io::stdout().is_terminal() {
        _ = open::that_detached(address);
    }
    Ok(server.run(|| !is_interrupted()).map_err(failed)?)
}
