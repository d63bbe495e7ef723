//! The search hurries through menus by their first items. So each item is also chosen once, to see that it works.

use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::TickInput;
use std::collections::BTreeSet;

/// How many items of a menu are tried, and how many ticks are played after each.
const MOST_ITEMS: usize = 32;
const TICKS_AFTER: u32 = 3;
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
        let Some(items) = game.menu().map(|menu| menu.items.len()) else { return Ok(()) };
        let scene = game.world().scene_at(game.world().depth());
        if depth == DEEPEST || !scene.is_some_and(|scene| self.0.insert(scene)) {
            return Ok(());
        }
        for item in 0..items.min(MOST_ITEMS) {
            game.trial(|game| {
                choose(game, item)?;
                game.try_drawing()?;
                self.try_from(game, depth + 1)
            })?;
        }
        Ok(())
    }
}

fn choose(game: &mut Game, steps_down: usize) -> Result<(), Fault> {
    let buttons = game.content.game.inputs.menu;
    for button in std::iter::repeat_n(buttons.down, steps_down).chain([buttons.select]) {
        game.step_with(TickInput::default())?;
        game.step_with(TickInput::holding(button))?;
    }
    for _ in 0..TICKS_AFTER {
        game.step_with(TickInput::default())?;
    }
    Ok(())
}
