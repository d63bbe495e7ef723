//! The search draws nothing, so `on_draw` gets a run of its own.

use super::whim::roam;
use crate::content::Hook;
use crate::fault::Fault;
use crate::runtime::{Game, Tool};

const TICKS: u32 = 1800;
const TICKS_PER_DRAW: u32 = 3;

/// The first error in drawing a run in which every type that draws and has a spawn rule comes.
pub fn first_fault(game: &mut Game, seed: u64, ticks: u32, is_late: impl Fn() -> bool) -> Option<Fault> {
    let (content, mut fault) = (game.content.clone(), None);
    let ruled = content.spawners.iter().flat_map(|spawner| &spawner.rules).map(|rule| &content.kinds[rule.kind]);
    let mut drawers = ruled.filter(|kind| !kind.hooks(Hook::Draw).is_empty());
    // Other errors are for the search to find, which plays by the rules.
    _ = roam(game, seed, |game| {
        if game.tick().is_multiple_of(TICKS_PER_DRAW) {
            fault = game.try_drawing().err();
            drawers.next().into_iter().for_each(|kind| _ = game.apply(&Tool::Spawn(kind.name.clone())));
        }
        fault.is_none() && game.tick() < ticks.min(TICKS) && !is_late()
    });
    fault
}
