//! From what a search holds to the input of a tick.
//!
//! What it holds is one word: a bit for each of the content's samples, and above those what it does in a menu.

use crate::check::goals::player_box;
use crate::collision::Vec2;
use crate::content::{Content, MOST_SAMPLES, Sample, Sampled};
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::TickInput;

/// How far from the player the pointer is put, as a share of the screen.
const POINTER_DISTANCE: f64 = 0.25;

/// A click chooses any item in one tick. The keys are only for items that are off the screen.
const DOWN: u64 = 1 << MOST_SAMPLES;
const SELECT: u64 = 2 << MOST_SAMPLES;
const CLICK_ON_FIRST: u64 = 3 << MOST_SAMPLES;

fn click_on(item: usize) -> u64 {
    CLICK_ON_FIRST + ((item as u64) << MOST_SAMPLES)
}

/// All that can be done to the menu on top in one tick, besides nothing.
pub fn menu_inputs(game: &Game) -> Vec<u64> {
    let items = game.menu_items();
    let mut inputs: Vec<u64> = (0..items.len()).filter(|&item| items[item].is_ok()).map(click_on).collect();
    if inputs.len() < items.len() {
        inputs.extend([DOWN, SELECT]);
    }
    inputs
}

/// For each item that the menu on top shows, the inputs that choose it, tick by tick.
pub fn menu_choices(game: &Game) -> Vec<Vec<u64>> {
    let choose = |(item, place): (usize, Result<Vec2, usize>)| match place {
        Ok(_) => vec![click_on(item)],
        Err(steps_down) => [[DOWN, 0].repeat(steps_down), vec![SELECT]].concat(),
    };
    game.menu_items().into_iter().enumerate().map(choose).collect()
}

/// The next input on the way to an item of the menu on top, and whether that is the last.
pub fn toward_item(game: &Game, item: usize) -> (u64, bool) {
    let has_just_moved = game.world().globals.input.buttons & game.content.game.inputs.menu.down != 0;
    match game.menu_items().get(item) {
        None => (0, true),
        Some(Ok(_)) => (click_on(item), true),
        Some(Err(0)) => (SELECT, true),
        Some(Err(_)) => (if has_just_moved { 0 } else { DOWN }, false),
    }
}

pub fn input_for(game: &Game, held: u64) -> TickInput {
    let content = &game.content;
    let last = game.world().globals.input;
    let mut input = TickInput { pointer: last.pointer, ..TickInput::default() };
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
        let viewport = game.world().rig(content, 0).viewport();
        let player =
            viewport.min + (player_box(game).unwrap_or(view).center() - view.min) * (viewport.size().x / view.size().x);
        input.point(player + Vec2::new(aim.x * screen.x, aim.y * screen.y) * POINTER_DISTANCE, screen);
    }
    if held >= DOWN {
        work_menu(game, held >> MOST_SAMPLES << MOST_SAMPLES, &mut input);
    }
    input
}

fn work_menu(game: &Game, deed: u64, input: &mut TickInput) {
    let buttons = game.content.game.inputs.menu;
    match deed {
        DOWN => input.buttons |= buttons.down,
        SELECT => input.buttons |= buttons.select,
        _ => {
            let item = ((deed - CLICK_ON_FIRST) >> MOST_SAMPLES) as usize;
            if let Some(&Ok(place)) = game.menu_items().get(item) {
                input.point(place, game.content.game.size);
                // A button that is still down cannot be pressed.
                let has_just_clicked = game.world().globals.input.buttons & buttons.click != 0;
                input.buttons |= if has_just_clicked { buttons.select } else { buttons.click };
            }
        }
    }
}

/// The bits of the samples that pass a test.
pub fn samples_where(content: &Content, passes: impl Fn(&Sample) -> bool) -> u64 {
    content.samples.iter().enumerate().map(|(bit, sample)| u64::from(passes(sample)) << bit).sum()
}

/// Which samples some input holds, leaving the pointer aside.
pub fn samples_in(input: TickInput, content: &Content) -> u64 {
    samples_where(content, |sample| match sample.input {
        Sampled::Action(bit) => input.buttons >> bit & 1 == 1,
        Sampled::Axis(axis, way) => input.axis(axis).dot(way) > 0.0,
        Sampled::Pointer(_) => false,
    })
}

/// Each of some bits by itself.
pub fn singles(bits: u64) -> impl Iterator<Item = u64> {
    (0..u64::BITS).map(|place| 1 << place).filter(move |bit| bits & bit != 0)
}

/// Each combination of some bits, beginning with none.
pub fn combinations(bits: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(0), move |&last: &u64| Some(last.wrapping_sub(bits) & bits).filter(|&next| next != 0))
}

/// Plays one tick.
#[inline]
pub fn step(game: &mut Game, held: u64) -> Result<(), Fault> {
    game.step_refereed(input_for(game, held))
}
