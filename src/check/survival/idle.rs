//! Finds out whether a game is survived without any input, in which case surviving it shows little.

use crate::check::Finding;
use crate::check::play::run;
use crate::check::play::workers::WorkerPool;
use crate::check::report::{blame, words};
use crate::fault::Fault;
use crate::runtime::Game;

/// A warning, if no run with one of these seeds ends within `ticks`. One lucky seed is not the game's fault.
pub fn finding(pool: &WorkerPool, game: &mut Game, seeds: &[u64], ticks: u32) -> Option<Finding> {
    let takes_input = pool.keys.0 != 0;
    // Standing still is no way to reach a goal.
    if !takes_input || !game.content.goals.is_empty() || blame::is_accepted_by_game(game, "idle") {
        return None;
    }
    if !seeds.iter().all(|&seed| survives(pool, game, seed, ticks).unwrap_or(false)) {
        return None;
    }
    let help = "if the game waits for a key, start past that with --set or --at; if its dangers come later, raise \
        `check.ticks`; if it is meant, add check = { accept = { \"idle\" } }";
    let fault = Fault::new(format!("the game was survived for {} with no input at all", words::ticks(ticks)))
        .with_note("the search presses keys only to avoid losing, so it has seen no more than this".to_owned())
        .with_help(help.to_owned());
    Some(Finding::warning("idle", blame::on_latest(game, fault, &[])))
}

fn survives(pool: &WorkerPool, game: &mut Game, seed: u64, ticks: u32) -> Result<bool, Fault> {
    run::begin(game, seed)?;
    while game.played() < ticks && !game.is_over() && !pool.is_late() {
        run::tick(game, 0)?;
    }
    Ok(game.has_won() || (game.played() == ticks && !game.is_over()))
}
