//! The search draws nothing, so `on_draw` gets a run of its own. That run finds errors and hidden state in drawing,
//! and collects the art that entities draw.

use super::art::DrawnArt;
use crate::check::play::random_player::play_at_random;
use crate::check::play::workers::WorkerPool;
use crate::check::play::{roles, run};
use crate::check::survival::menus::TriedMenus;
use crate::content::Hook;
use crate::fault::Fault;
use crate::runtime::{Game, Tool};

/// Up to this tick the run is drawn often, and after it seldom.
const EARLY: u32 = 1800;
const OFTEN: u32 = 3;
const SELDOM: u32 = 15;

#[derive(Default)]
pub struct DrawnRun {
    /// The first error in drawing, or behind an item of a menu.
    pub fault: Option<Fault>,
    pub art: DrawnArt,
    pub menus: TriedMenus,
    /// The warning of the first pushed scene that could not be left.
    pub dead_end: Option<Fault>,
}

impl DrawnRun {
    /// Every spawn rule that brings a type with an `on_draw` is made to come in the run.
    pub fn new(pool: &WorkerPool, game: &mut Game, seed: u64, ticks: u32) -> Self {
        let content = game.content.clone();
        let draws = |&kind: &usize| {
            roles::brought_by(&content, kind).into_iter().any(|kind| content.kinds[kind].has_hook(Hook::Draw))
        };
        let rules = content.spawners.iter().flat_map(|spawner| &spawner.rules);
        let mut to_spawn = rules.map(|rule| rule.kind).filter(draws);
        let mut run = Self::default();
        // Other errors are for the search to find, which plays by the rules.
        _ = play_at_random(game, seed, |game| {
            let tick = game.tick();
            if tick.is_multiple_of(if tick < EARLY { OFTEN } else { SELDOM }) {
                run.draw(game);
                if let Some(kind) = to_spawn.next() {
                    _ = game.apply(&Tool::Spawn(content.kinds[kind].name.clone()));
                }
            }
            run.fault = run.fault.take().or_else(|| run.menus.try_all(game).err());
            run.dead_end = run.dead_end.take().or_else(|| game.dead_end());
            run.fault.is_none() && game.played() < ticks && !pool.is_late()
        });
        if run.fault.is_none() && lose(pool, game, seed, ticks).is_ok() {
            run.draw(game);
        }
        run
    }

    fn draw(&mut self, game: &mut Game) {
        self.fault = game.try_drawing().err();
        if self.fault.is_none() {
            self.art.collect(game);
        }
    }
}

/// Plays without input up to game over, which a game draws in a way of its own.
fn lose(pool: &WorkerPool, game: &mut Game, seed: u64, ticks: u32) -> Result<(), Fault> {
    run::begin(game, seed)?;
    while game.played() < ticks && !game.is_over() && !pool.is_late() {
        run::tick(game, 0)?;
    }
    Ok(())
}
