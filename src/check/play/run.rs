//! Plays a run by the rules of survival: only ticks of play count, and beginning again is a loss.
//!
//! Between two ticks of play there may be an *interlude*: a menu, a hit stop, a pushed scene, or a screen
//! with no player.

use super::{inputs, roles, ways};
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::{Handle, Loss};

/// Starts a run, and takes the first way into play.
pub fn begin(game: &mut Game, seed: u64) -> Result<(), Fault> {
    game.restart(seed)?;
    leave_interlude(game, &[], &mut Vec::new())
}

/// A tick of play, and the first way out of the interlude that may follow it.
#[inline]
pub fn tick(game: &mut Game, held: u64) -> Result<(), Fault> {
    step(game, held)?;
    leave_interlude(game, &[], &mut Vec::new())
}

/// Goes by `way` as far as that leads, and then by the first way that is found. What is held is added to `taken`.
#[inline]
pub fn leave_interlude(game: &mut Game, way: &[u64], taken: &mut Vec<u64>) -> Result<(), Fault> {
    follow(game, way, taken)?;
    if game.is_in_interlude() {
        let way = ways::first(game)?;
        follow(game, &way, taken)?;
        give_up_if_stuck(game);
    }
    Ok(())
}

pub fn give_up_if_stuck(game: &mut Game) {
    if game.is_in_interlude() {
        game.lose_by(Loss::Stuck);
    }
}

#[inline]
fn follow(game: &mut Game, way: &[u64], taken: &mut Vec<u64>) -> Result<(), Fault> {
    for &held in way {
        if !game.is_in_interlude() {
            break;
        }
        taken.push(held);
        step(game, held)?;
    }
    Ok(())
}

/// One tick, of play or of an interlude. After a win it only counts.
#[inline]
pub fn step(game: &mut Game, held: u64) -> Result<(), Fault> {
    if game.content.scenes.is_empty() {
        return inputs::step(game, held);
    }
    let was_in_interlude = game.is_in_interlude();
    let (scene, began) = play_area(game);
    let has_a_player = game.world().has_a_player(&game.content);
    game.check_state().has_had_a_player |= has_a_player;
    inputs::step(game, held)?;
    let has_moved_on = play_area(game) != (scene, began);
    if !was_in_interlude && (has_moved_on || game.world().depth() > 0) {
        let was_broken_off = has_pressed(game) || was_hit(game);
        game.check_state().was_broken_off = was_broken_off;
    }
    if has_moved_on {
        note_new_scene(game, scene, was_in_interlude);
    }
    Ok(())
}

fn play_area(game: &Game) -> (Option<usize>, u32) {
    let world = game.world();
    (world.globals.scene, world.play_area_began())
}

fn has_pressed(game: &Game) -> bool {
    let globals = &game.world().globals;
    globals.input.buttons & !globals.last_input.buttons != 0
}

fn was_hit(game: &Game) -> bool {
    let content = &game.content;
    let hits = |a: Handle, b: Handle| content.players().contains(&b.kind()) && roles::is_harmful(content, a.kind());
    game.meetings().into_iter().any(|(a, b)| hits(a, b) || hits(b, a))
}

/// `go` can do what `restart` does: at once, or by way of a menu.
fn note_new_scene(game: &mut Game, left: Option<usize>, was_in_interlude: bool) {
    let played = left.filter(|&scene| game.content.scenes[scene].menu.is_none());
    let entered = game.world().globals.scene;
    let mut check_state = game.check_state();
    if let Some(played) = played.filter(|scene| !check_state.left_scenes.contains(scene)) {
        check_state.left_scenes.push(played);
    }
    check_state.has_had_a_player &= !check_state.was_broken_off;
    let was_played = entered.is_some_and(|scene| check_state.left_scenes.contains(&scene));
    let starts_over = was_played && check_state.was_broken_off && (was_in_interlude || entered == left);
    drop(check_state);
    if starts_over {
        game.lose_by(Loss::StartedOver);
    }
}
