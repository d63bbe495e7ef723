//! `moonbox test`.

use super::outcome::{Failure, Outcome, log, log_all, print};
use super::pack_options::PackOptions;
use crate::fault::printable;
use crate::pack::{Packs, Sources};
use crate::runtime::Game;
use clap::Args;
use std::sync::Arc;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    packs: PackOptions,
    /// The seed that each test's game starts with
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Run only the tests whose name holds this text
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,
    /// Run only the tests of this pack, by its name or as it is given to --mod
    #[arg(long, value_name = "PACK")]
    pack: Option<String>,
}

pub fn run(options: &Options) -> Outcome {
    options.packs.require_game()?;
    let packs = Packs { tests: true, ..options.packs.packs(None)? };
    let sources = Arc::new(Sources::read(&packs)?);
    let mut game = Game::unstarted(&sources, false)?;
    log_all(game.warnings());
    let pack = options.pack.as_deref().map(|name| sources.pack_called(name)).transpose().map_err(Failure::Usage)?;
    let is_chosen = |&index: &usize| {
        let test = &game.tests()[index];
        test.name.contains(&options.only) && pack.is_none_or(|pack| pack == sources.pack_at(test.pos))
    };
    let chosen: Vec<usize> = (0..game.tests().len()).filter(is_chosen).collect();
    if chosen.is_empty() {
        game.restart(options.seed)?;
        log("note: no tests were found; they go in files named *_test.lua, as test(\"name\", function(t) ... end)");
    }
    let mut failed = 0;
    for &index in &chosen {
        let name = printable(&game.tests()[index].name);
        match game.run_test(index, options.seed) {
            Ok(()) => print(format!("ok      {name}"))?,
            Err(fault) => {
                failed += 1;
                print(format!("FAILED  {name}\n{fault}\n"))?;
            }
        }
    }
    print(format!("{} passed, {failed} failed", chosen.len() - failed))?;
    if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
}
