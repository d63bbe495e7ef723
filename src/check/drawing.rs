//! The search draws nothing, so `on_draw` gets a run of its own.

use super::random_player::play_at_random;
use crate::content::Hook;
use crate::fault::Fault;
use crate::runtime::{Game, Tool};

const MOST_TICKS: u32 = 1800;
const TICKS_PER_DRAW: u32 = 3;

/// The first error in drawing a run. Every type that has both an `on_draw` and a spawn rule is made to come in it.
pub fn first_fault(game: &mut Game, seed: u64, ticks: u32, is_late: impl Fn() -> bool) -> Option<Fault> {
    let content = game.content.clone();
    let rules = content.spawners.iter().flat_map(|spawner| &spawner.rules);
    let mut to_spawn = rules.map(|rule| &content.kinds[rule.kind]).filter(|kind| !kind.hooks(Hook::Draw).is_empty());
    let mut fault = None;
    // Other errors are for the search to find, which plays by the rules.
    _ = play_at_random(game, seed, |game| {
        if game.tick().is_multiple_of(TICKS_PER_DRAW) {
            fault = game.try_drawing().err();
            if let Some(kind) = to_spawn.next() {
                _ = game.apply(&Tool::Spawn(kind.name.clone()));
            }
        }
        fault.is_none() && game.tick() < ticks.min(MOST_TICKS) && !is_late()
    });
    fault
}
