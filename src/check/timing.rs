//! How exactly a person must time one press to get past an obstacle.

use super::crew::Crew;
use super::scenes::Scene;
use super::search::Search;
use super::{Finding, Level};
use crate::content::Content;
use crate::fault::Fault;
use crate::runtime::Game;

/// Fewer ticks than this, about 70 ms, and a person will mostly miss.
pub const TIGHT: u32 = 4;
/// How many ticks before the crash a press is tried.
pub const EARLIEST: u32 = 60;
/// How long the press is held, in the order to try. The rest are only tried while the window is small.
const HOLDS: [u32; 7] = [u32::MAX, 4, 1, 7, 10, 15, 25];

/// The windows that are tried in a game which needs presses all the time.
pub const STRIDES: [u32; 5] = [8, 6, 4, 3, 2];

#[derive(Clone)]
pub struct Timing {
    pub tick: u32,
    pub speed: f64,
    /// For how many ticks in a row the best single press works, and its action. `None` if none is needed.
    /// Where presses are needed all the time, it is the window of each, with no action.
    pub window: Option<(u32, Option<String>)>,
}

/// With more actions than this, a game is steered, and the timing of a press is no measure of it.
fn is_timed(content: &Content) -> bool {
    content.schema.actions.iter().filter(|(_, player)| *player == 1).count() <= 3
}

/// The harder of a scene and what is known.
pub fn harder(crew: &Crew, game: &mut Game, scene: &Scene, known: Option<Timing>) -> Option<Timing> {
    let ticks = |timing: &Timing| timing.window.as_ref().map_or(u32::MAX, |window| window.0);
    let timing = match of_one_press(crew, game, scene) {
        Ok(None) if is_timed(&game.content) => {
            of_every_press(crew, game, scene, known.as_ref().map_or(u32::MAX, ticks))
        }
        timing => timing.ok().flatten(),
    };
    known.into_iter().chain(timing).min_by_key(ticks)
}

/// The largest stride up to `most` at which a player gets past, whichever tick the strides begin on.
fn of_every_press(crew: &Crew, game: &mut Game, scene: &Scene, most: u32) -> Option<Timing> {
    let mut passes = |stride, phase| {
        Search::clumsy(&game.content, crew.limit(), stride, phase).reaches(game, &mut scene.route.clone(), scene.end)
    };
    let stride = STRIDES.into_iter().find(|&stride| stride <= most && (0..stride).all(|phase| passes(stride, phase)));
    let window = Some((stride.unwrap_or(1), None));
    (!crew.is_late()).then_some(Timing { tick: scene.route.end() + 1, speed: scene.speed, window })
}

/// `None` if doing nothing ends the game even without this obstacle, so that a crash says nothing about it.
fn of_one_press(crew: &Crew, game: &mut Game, scene: &Scene) -> Result<Option<Timing>, Fault> {
    let Scene { route, end, speed, .. } = scene;
    let play = |game: &mut Game, route: &super::route::Route, held: &dyn Fn(u32) -> u64| {
        while game.tick() < *end && !game.is_over() {
            route.try_tick(game, held(game.tick()))?;
        }
        Ok::<_, Fault>(!game.is_over())
    };
    let mut timing = Timing { tick: route.end() + 1, speed: *speed, window: None };
    let mut without = route.clone();
    without.tools.pop();
    route.go_to(game, route.end())?;
    let start = game.snapshot()?;
    if !play(game, &without, &|_| 0)? {
        return Ok(None);
    }
    game.restore(&start)?;
    if play(game, route, &|_| 0)? {
        return Ok(Some(timing));
    }
    let (crash, mut moments) = (game.tick(), Vec::new());
    game.restore(&start)?;
    // With state outside the world, the same inputs may end sooner this time.
    while game.tick() < crash && !game.is_over() {
        moments.extend((game.tick() + EARLIEST >= crash).then(|| game.snapshot()).transpose()?);
        route.try_tick(game, 0)?;
    }
    let (actions, mut best) = (game.content.schema.actions.clone(), (0, None));
    for hold in HOLDS {
        for (bit, (action, _)) in actions.iter().enumerate().filter(|(_, (_, player))| *player == 1) {
            let mut streak = 0;
            for moment in moments.iter().take_while(|_| !crew.is_late()) {
                game.restore(moment)?;
                let survived = play(game, route, &|tick| u64::from(tick - moment.tick() < hold) << bit)?;
                streak = if survived { streak + 1 } else { 0 };
                best = if streak > best.0 { (streak, Some(action.clone())) } else { best };
            }
        }
        if best.0 >= 2 * TIGHT {
            break;
        }
    }
    timing.window = Some(best);
    Ok(Some(timing).filter(|_| !crew.is_late()))
}

pub fn finding(game: &Game, kind: usize, timings: &[Timing]) -> Option<Finding> {
    let kind =
        Some(&game.content.kinds[kind]).filter(|kind| is_timed(&game.content) && !kind.accepts("tight", None))?;
    let windows = timings.iter().filter_map(|timing| Some((timing.window.as_ref()?.0, timing)));
    let (ticks, Timing { tick, speed, .. }) =
        windows.filter(|&(ticks, _)| ticks < TIGHT).min_by_key(|&(ticks, _)| ticks)?;
    let how = if ticks == 0 {
        "no single press gets past it".to_owned()
    } else {
        format!("the press must fall within {ticks} tick(s)")
    };
    let fault = Fault::new(format!(
        "a person will hardly get past `{}` at tick {tick}, at {speed:.1} pixels a tick: {how}",
        kind.name
    ));
    let fault = fault.with_help(
        "make it smaller or let it come at another speed; if it is meant, add accept = { \"tight\" }".to_owned(),
    );
    Some(Finding::new("tight", Level::Warning, game.sources().place(fault, kind.place.pos, "")))
}
