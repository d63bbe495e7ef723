//! How exactly a person must time their presses to get through one scenario.

use crate::check::play::route::Route;
use crate::check::play::workers::WorkerPool;
use crate::check::survival::scenario::Scenario;
use crate::check::survival::search::Search;
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::Snapshot;

/// With a window of fewer ticks than this, about 70 ms, a person will mostly miss.
pub const TIGHT: u32 = 4;
/// How many ticks before the crash a press is tried.
pub const EARLIEST: u32 = 60;
/// For how many ticks the press is held, in the order to try. The later ones are only tried while the window is small.
const HOLDS: [u32; 7] = [u32::MAX, 4, 1, 7, 10, 15, 25];
/// The windows that are tried where one press is not enough.
pub const STRIDES: [u32; 5] = [8, 6, 4, 3, 2];

#[derive(Clone)]
pub struct TimingWindow {
    /// On how many ticks in a row the best single press works, which is 0 if one press is not enough.
    /// Where presses are needed all the time, this is the window of each.
    pub ticks: u32,
    /// The action of that single press.
    pub action: Option<String>,
    /// Where several presses do better than one: the window of each.
    pub each_press: Option<u32>,
}

impl TimingWindow {
    /// The window of the easiest way past.
    pub fn widest(&self) -> u32 {
        self.ticks.max(self.each_press.unwrap_or(0))
    }
}

/// What becomes of a player who presses nothing in a scenario.
pub enum Idling {
    Survives,
    /// The run ends even without the obstacle, so a crash says nothing about it.
    LosesAnyway,
    /// With the worlds of the last ticks before the crash.
    Crashes(Vec<Snapshot>),
}

/// Plays on to the tick `end`. `held` gives the input that follows each tick.
fn survives(game: &mut Game, route: &Route, end: u32, held: impl Fn(u32) -> u64) -> Result<bool, Fault> {
    while game.played() < end && !game.has_lost() {
        route.try_tick(game, held(game.played()))?;
    }
    Ok(!game.has_lost())
}

pub fn idle_through(game: &mut Game, scenario: &Scenario) -> Result<Idling, Fault> {
    let route = &scenario.route;
    route.go_to(game, route.end())?;
    let start = game.snapshot()?;
    let gets_through = survives(game, route, scenario.end, |_| 0)?;
    let crash = game.played();
    if gets_through {
        return Ok(Idling::Survives);
    }

    game.restore(&start)?;
    if !survives(game, &scenario.without_obstacle(), scenario.end, |_| 0)? {
        return Ok(Idling::LosesAnyway);
    }

    let mut moments = Vec::new();
    game.restore(&start)?;
    // With state outside the world, the same inputs may end sooner this time.
    while game.played() < crash && !game.has_lost() {
        if game.played() + EARLIEST >= crash {
            moments.push(game.snapshot()?);
        }
        route.try_tick(game, 0)?;
    }
    Ok(Idling::Crashes(moments))
}

/// The largest stride up to `most` at which a player gets past, whichever tick the strides begin on.
/// The player does nothing new before the tick `floor`.
pub fn of_every_press(pool: &WorkerPool, game: &mut Game, scenario: &Scenario, most: u32, floor: u32) -> u32 {
    let mut passes = |stride, phase| {
        let mut search = Search::imprecise(&game.content, pool.keys, pool.limit(), stride, phase);
        search.floor = floor;
        search.reaches(game, &mut scenario.route.clone(), scenario.end)
    };
    let stride = STRIDES.into_iter().find(|&stride| stride <= most && (0..stride).all(|phase| passes(stride, phase)));
    stride.unwrap_or(1)
}

/// One action, held for some ticks from one of the moments before a crash.
struct Press<'a> {
    scenario: &'a Scenario,
    moments: &'a [Snapshot],
    action: &'a str,
    bit: u64,
    hold: u32,
    /// Whether the press gets past, for each moment that has been tried.
    results: Vec<Option<bool>>,
}

impl Press<'_> {
    fn works_at(&mut self, game: &mut Game, index: usize) -> Result<bool, Fault> {
        if let Some(known) = self.results[index] {
            return Ok(known);
        }
        let moment = &self.moments[index];
        game.restore(moment)?;
        let held = |tick| if tick - moment.played() < self.hold { self.bit } else { 0 };
        let works = survives(game, &self.scenario.route, self.scenario.end, held)?;
        self.results[index] = Some(works);
        Ok(works)
    }

    /// Whether the press works at `length` moments in a row. Each row is tried from its end, since a failure there
    /// rules out the most other rows.
    fn has_window(&mut self, game: &mut Game, length: u32) -> Result<bool, Fault> {
        let length = length as usize;
        let mut start = 0;
        'rows: while length <= self.moments.len() - start {
            for index in (start..start + length).rev() {
                if !self.works_at(game, index)? {
                    start = index + 1;
                    continue 'rows;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }
}

/// The most of the `moments` in a row at which the same press works. `None` if those are `enough`, which takes far
/// less work to find out.
pub fn of_one_press(
    pool: &WorkerPool,
    game: &mut Game,
    scenario: &Scenario,
    moments: &[Snapshot],
    enough: u32,
) -> Result<Option<TimingWindow>, Fault> {
    let content = game.content.clone();
    let mut widest = TimingWindow { ticks: 0, action: None, each_press: None };
    for hold in HOLDS {
        let new_press =
            |(bit, action)| Press { scenario, moments, action, bit, hold, results: vec![None; moments.len()] };
        let mut presses: Vec<Press> = pool.keys.of_first_player(&content).map(new_press).collect();
        for press in &mut presses {
            if press.has_window(game, enough)? {
                return Ok(None);
            }
        }
        for press in &mut presses {
            while !pool.is_late() && press.has_window(game, widest.ticks + 1)? {
                widest.ticks += 1;
                widest.action = Some(press.action.to_owned());
            }
        }
        if widest.ticks >= 2 * TIGHT || pool.is_late() {
            break;
        }
    }
    Ok(Some(widest))
}
