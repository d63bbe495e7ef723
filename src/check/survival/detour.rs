//! The exhaustive search tries every input, but only of the last few seconds. Before its word is taken, other pasts
//! are played at random, since one of them may have picked up a key or saved the fuel.

use super::baseline::{Baseline, CLEARING, prolong, silence};
use super::scenario::ScenarioPlan;
use super::search::{MARGIN, Search};
use crate::check::hitboxes::sightings::Sightings;
use crate::check::play::random_player::RandomPlayer;
use crate::check::play::route::{Route, ToolUse};
use crate::check::play::workers::WorkerPool;
use crate::runtime::Game;

const PASTS: u64 = 32;
/// No further past is begun after this much work.
const WORK: u64 = 400_000;

/// Plays other pasts of a lost route, with these tools, up to the tick `until`. Each goes to `finish` with a quick
/// search, until `finish` makes something of one.
fn try_pasts<T>(
    pool: &WorkerPool,
    game: &mut Game,
    lost: &Route,
    tools: Vec<ToolUse>,
    until: u32,
    mut finish: impl FnMut(&mut Game, Route, &mut Search) -> Option<T>,
) -> Option<T> {
    let mut start = lost.clone();
    start.truncate(0);
    start.tools = tools;
    let mut quick = Search::quick(&game.content, pool.keys, pool.limit());
    let mut spent = 0;
    for number in 0..PASTS {
        // The first past presses as little as it can.
        let player = number.checked_sub(1).map(|seed| RandomPlayer::new(seed, pool.keys));
        let mut search = Search::assisting(&game.content, pool.keys, pool.limit(), player);
        let mut route = start.clone();
        if search.reaches(game, &mut route, until)
            && let Some(found) = finish(game, route, &mut quick)
        {
            return Some(found);
        }
        spent += search.spent;
        if spent + quick.spent > WORK || pool.is_late() {
            break;
        }
    }
    None
}

/// A route that outlasts a lost one in which nothing after `from_tick` helps. It goes no further than the tick `end`.
pub fn for_run(pool: &WorkerPool, game: &mut Game, lost: &Route, from_tick: u32, end: u32) -> Option<Route> {
    if from_tick == 0 {
        return None;
    }
    let goal = end.min(lost.end() + MARGIN);
    try_pasts(pool, game, lost, Vec::new(), from_tick, |game, mut route, search| {
        search.reaches(game, &mut route, goal).then_some(route)
    })
}

pub enum Detour {
    /// From this baseline the scenario can be survived.
    Found(Baseline),
    /// Only the silence of its baseline lets the scenario come at all, so real play never has it.
    Unreal,
}

/// Looks for a past after which a lost scenario is survived. The spawners play on until the scenario needs silence.
pub fn for_scenario(pool: &WorkerPool, game: &mut Game, baseline: &Baseline, plan: ScenarioPlan) -> Option<Detour> {
    let own_spawners = baseline.spawners(plan.rules);
    let silent_from = plan.tick.saturating_sub(CLEARING).max(1);
    let tools = silence(&game.content, |spawner| if own_spawners.contains(&spawner) { silent_from } else { u32::MAX });
    let mut has_had_a_past = false;
    let mut has_come = false;
    let found = try_pasts(pool, game, &baseline.route, tools, plan.tick - 1, |game, route, search| {
        has_had_a_past = true;
        let other = Baseline { route, rules: baseline.rules.clone(), is_whole: true };
        let mut scenario = other.scenario(game, plan, &mut Sightings::default())?;
        has_come = true;
        search.reaches(game, &mut scenario.route, scenario.end).then_some(other)
    });
    let Some(mut other) = found else {
        let was_silent = baseline.route.tools_at(1).next().is_some();
        return (was_silent && has_had_a_past && !has_come).then_some(Detour::Unreal);
    };
    other.is_whole = prolong(&mut pool.search(game), game, &mut other.route, baseline.route.end());
    Some(Detour::Found(other))
}
