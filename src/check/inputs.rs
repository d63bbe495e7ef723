//! From what a search holds, a bit for each of the content's samples, to the input of a tick.

use super::goals::player_box;
use crate::collision::Vec2;
use crate::content::{Content, Sample, Sampled};
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::TickInput;

/// How far from the player the pointer is put, as a share of the screen.
const POINTER_DISTANCE: f64 = 0.25;
/// How many ticks a title may take to lead into play.
const TITLE_TICKS: u32 = 20;

pub fn input_for(game: &Game, held: u64) -> TickInput {
    let content = &game.content;
    let last = game.world().globals.input;
    let mut input = TickInput { pointer: last.pointer, ..TickInput::default() };
    if let Some(menu) = game.menu() {
        input.buttons = button_in_menu(game, menu.items.len() as u32, held) & !last.buttons;
        return input;
    }
    let mut tilts = [Vec2::ZERO; crate::limits::AXES];
    let mut aim = Vec2::ZERO;
    for (_, sample) in content.samples.iter().enumerate().filter(|(bit, _)| held >> bit & 1 == 1) {
        match sample.input {
            Sampled::Action(bit) => input.buttons |= 1 << bit,
            Sampled::Axis(axis, way) => tilts[axis] = tilts[axis] + way,
            Sampled::Pointer(way) => aim = aim + way,
        }
    }
    for (axis, &tilt) in tilts[..content.schema.axes.len()].iter().enumerate() {
        input.tilt(axis, tilt);
    }
    if aim != Vec2::ZERO {
        let screen = content.game.size;
        let view = game.world().in_view(content);
        let player = (player_box(game).unwrap_or(view).center() - view.min) * (screen.x / view.size().x);
        input.point(player + Vec2::new(aim.x * screen.x, aim.y * screen.y) * POINTER_DISTANCE, screen);
    }
    input
}

/// Waiting in a menu would pass for survival. So the first sample may move the cursor only for a moment, and only in
/// the middle of play. Anything else chooses, and if the menu is still there, each item is chosen in turn.
fn button_in_menu(game: &Game, items: u32, held: u64) -> u64 {
    let buttons = game.content.game.inputs.menu;
    let world = game.world();
    let is_new = world.clock() - world.globals.flow.state.began < 2 * items;
    let has_just_chosen = world.globals.input.buttons & buttons.select != 0;
    let moves_on = if is_new { held & 1 == 1 && player_box(game).is_some() } else { has_just_chosen };
    if moves_on { buttons.down } else { buttons.select }
}

/// Which samples some input holds, leaving the pointer aside.
pub fn samples_in(input: TickInput, content: &Content) -> u64 {
    let is_held = |sample: &Sample| match sample.input {
        Sampled::Action(bit) => input.buttons >> bit & 1 == 1,
        Sampled::Axis(axis, way) => input.axis(axis).dot(way) > 0.0,
        Sampled::Pointer(_) => false,
    };
    content.samples.iter().enumerate().map(|(bit, sample)| u64::from(is_held(sample)) << bit).sum()
}

/// Plays one tick.
#[inline]
pub fn step(game: &mut Game, held: u64) -> Result<(), Fault> {
    game.step_with(input_for(game, held))
}

/// The scene in which play begins: the first, or the one that the first items of its menus lead to.
pub fn scene_past_the_title(game: &mut Game, seed: u64) -> Result<Option<usize>, Fault> {
    let first = game.first_scene()?;
    if first.is_none_or(|scene| game.content.scenes[scene].menu.is_none()) {
        return Ok(first);
    }
    game.restart(seed)?;
    while game.menu().is_some() && game.tick() < TITLE_TICKS && !game.is_over() {
        step(game, 0)?;
    }
    Ok(game.world().globals.scene)
}
