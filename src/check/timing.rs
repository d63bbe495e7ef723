//! How exactly a person must time one press to get past an obstacle.

use super::Finding;
use super::pass::first_player_actions;
use super::route::Route;
use super::scenario::Scenario;
use super::search::Search;
use super::workers::WorkerPool;
use crate::content::Content;
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::Snapshot;

/// With a window of fewer ticks than this, about 70 ms, a person will mostly miss.
const TIGHT: u32 = 4;
/// How many ticks before the crash a press is tried.
pub const EARLIEST: u32 = 60;
/// For how many ticks the press is held, in the order to try. The later ones are only tried while the window is small.
const HOLDS: [u32; 7] = [u32::MAX, 4, 1, 7, 10, 15, 25];
/// The windows that are tried in a game which needs presses all the time.
pub const STRIDES: [u32; 5] = [8, 6, 4, 3, 2];
/// With more actions than this, a game is steered, and the timing of a press is no measure of it.
const MOST_ACTIONS: usize = 3;

#[derive(Clone)]
pub struct Timing {
    /// When the obstacle was made to come.
    pub tick: u32,
    /// Of the obstacle, in pixels a tick.
    pub speed: f64,
    /// `None` if no press is needed.
    pub window: Option<TimingWindow>,
}

#[derive(Clone)]
pub struct TimingWindow {
    /// On how many ticks in a row the best single press works, which is 0 if one press is not enough.
    /// Where presses are needed all the time, this is the window of each.
    pub ticks: u32,
    /// The action of that single press.
    pub action: Option<String>,
}

impl Timing {
    fn of(scenario: &Scenario, window: Option<TimingWindow>) -> Self {
        Self { tick: scenario.route.end() + 1, speed: scenario.speed, window }
    }

    /// Where no press is needed, the window has no end.
    fn window_ticks(&self) -> u32 {
        self.window.as_ref().map_or(u32::MAX, |window| window.ticks)
    }
}

fn is_timed(content: &Content) -> bool {
    first_player_actions(content).count() <= MOST_ACTIONS
}

/// The timing of a scenario, or the `known` one if that is at least as hard.
pub fn harder(pool: &WorkerPool, game: &mut Game, scenario: &Scenario, known: Option<Timing>) -> Option<Timing> {
    let timing = match of_one_press(pool, game, scenario) {
        Ok(None) if is_timed(&game.content) => {
            of_every_press(pool, game, scenario, known.as_ref().map_or(u32::MAX, Timing::window_ticks))
        }
        Ok(timing) => timing,
        Err(_) => None,
    };
    known.into_iter().chain(timing).min_by_key(Timing::window_ticks)
}

/// The largest stride up to `most` at which a player gets past, whichever tick the strides begin on.
fn of_every_press(pool: &WorkerPool, game: &mut Game, scenario: &Scenario, most: u32) -> Option<Timing> {
    let mut passes = |stride, phase| {
        let mut search = Search::imprecise(&game.content, pool.limit(), stride, phase);
        search.reaches(game, &mut scenario.route.clone(), scenario.end)
    };
    let stride = STRIDES.into_iter().find(|&stride| stride <= most && (0..stride).all(|phase| passes(stride, phase)));
    if pool.is_late() {
        return None;
    }
    Some(Timing::of(scenario, Some(TimingWindow { ticks: stride.unwrap_or(1), action: None })))
}

/// Plays on to the tick `end`. `held` gives the input that follows each tick.
fn survives(game: &mut Game, route: &Route, end: u32, held: impl Fn(u32) -> u64) -> Result<bool, Fault> {
    while game.tick() < end && !game.is_over() {
        route.try_tick(game, held(game.tick()))?;
    }
    Ok(!game.is_over())
}

/// `None` if doing nothing ends the game even without this obstacle, so that a crash says nothing about the obstacle.
fn of_one_press(pool: &WorkerPool, game: &mut Game, scenario: &Scenario) -> Result<Option<Timing>, Fault> {
    let route = &scenario.route;
    let mut without_obstacle = route.clone();
    without_obstacle.tools.pop();
    route.go_to(game, route.end())?;
    let start = game.snapshot()?;
    if !survives(game, &without_obstacle, scenario.end, |_| 0)? {
        return Ok(None);
    }
    game.restore(&start)?;
    if survives(game, route, scenario.end, |_| 0)? {
        return Ok(Some(Timing::of(scenario, None)));
    }

    let crash = game.tick();
    let mut moments = Vec::new();
    game.restore(&start)?;
    // With state outside the world, the same inputs may end sooner this time.
    while game.tick() < crash && !game.is_over() {
        if game.tick() + EARLIEST >= crash {
            moments.push(game.snapshot()?);
        }
        route.try_tick(game, 0)?;
    }
    let window = widest_window(pool, game, scenario, &moments)?;
    Ok(if pool.is_late() { None } else { Some(Timing::of(scenario, Some(window))) })
}

/// Presses each action at each of the `moments`, and finds the most moments in a row at which the same press works.
fn widest_window(
    pool: &WorkerPool,
    game: &mut Game,
    scenario: &Scenario,
    moments: &[Snapshot],
) -> Result<TimingWindow, Fault> {
    let content = game.content.clone();
    let mut widest = TimingWindow { ticks: 0, action: None };
    for hold in HOLDS {
        for (bit, action) in first_player_actions(&content) {
            let mut streak = 0;
            for moment in moments.iter().take_while(|_| !pool.is_late()) {
                game.restore(moment)?;
                let held = |tick| if tick - moment.tick() < hold { bit } else { 0 };
                streak = if survives(game, &scenario.route, scenario.end, held)? { streak + 1 } else { 0 };
                if streak > widest.ticks {
                    widest = TimingWindow { ticks: streak, action: Some(action.to_owned()) };
                }
            }
        }
        if widest.ticks >= 2 * TIGHT {
            break;
        }
    }
    Ok(widest)
}

/// A warning, if the hardest of a type's timings is too tight for a person.
pub fn finding(game: &Game, kind: usize, timings: &[Timing]) -> Option<Finding> {
    let kind = &game.content.kinds[kind];
    let hardest = timings.iter().min_by_key(|timing| timing.window_ticks())?;
    if hardest.window_ticks() >= TIGHT || !is_timed(&game.content) || kind.accepts("tight", None) {
        return None;
    }
    let why = match hardest.window_ticks() {
        0 => "no single press gets past it".to_owned(),
        ticks => format!("the press must fall within {ticks} tick(s)"),
    };
    let Timing { tick, speed, .. } = hardest;
    let name = &kind.name;
    let message = format!("a person will hardly get past `{name}` at tick {tick}, at {speed:.1} pixels a tick: {why}");
    let help = "make it smaller or let it come at another speed; if it is meant, add accept = { \"tight\" }";
    let fault = Fault::new(message).with_help(help.to_owned());
    Some(Finding::warning("tight", game.sources().place(fault, kind.place.pos, "")))
}
