//! A search takes the first way through a menu that works. So each item is also chosen once, and what follows is drawn.

use crate::check::play::inputs::{menu_choices, step};
use crate::fault::Fault;
use crate::runtime::Game;
use std::collections::BTreeSet;

/// How many items of a menu are tried, and how many ticks are played after each.
const MOST_ITEMS: usize = 32;
const TICKS_AFTER: usize = 3;
/// How many menus are followed, one behind the other.
const DEEPEST: usize = 8;

/// The scenes whose menus have been tried.
#[derive(Default)]
pub struct TriedMenus(BTreeSet<usize>);

impl TriedMenus {
    pub fn includes(&self, scene: usize) -> bool {
        self.0.contains(&scene)
    }

    /// Tries the menu on top if it is new, and those that it leads to. The game is left as it was.
    pub fn try_all(&mut self, game: &mut Game) -> Result<(), Fault> {
        self.try_from(game, 0)
    }

    fn try_from(&mut self, game: &mut Game, depth: usize) -> Result<(), Fault> {
        if game.menu().is_none() {
            return Ok(());
        }
        let scene = game.world().scene_at(game.world().depth());
        if depth == DEEPEST || !scene.is_some_and(|scene| self.0.insert(scene)) {
            return Ok(());
        }
        for presses in menu_choices(game).into_iter().take(MOST_ITEMS) {
            game.trial(|game| {
                choose(game, &presses)?;
                game.try_drawing()?;
                self.try_from(game, depth + 1)
            })?;
        }
        Ok(())
    }
}

fn choose(game: &mut Game, presses: &[u64]) -> Result<(), Fault> {
    for held in [&[0], presses, &[0; TICKS_AFTER]].concat() {
        step(game, held)?;
    }
    Ok(())
}
