//! The full search tries every input, but only of the last few seconds. Before its word is taken, other pasts are
//! played at random, since one of them may have picked up a key or saved the fuel.

use super::backdrop::{Backdrop, CLEARING, prolong, silence};
use super::crew::Crew;
use super::placements::Placements;
use super::route::Route;
use super::scenes::Plan;
use super::search::{MARGIN, Search};
use super::whim::Whim;
use crate::runtime::{Game, Tool};

const PASTS: u64 = 32;
/// No further past is begun after this much work.
const WORK: u64 = 400_000;

/// Plays pasts up to the tick `until`, and gives what `finish` first makes of one.
fn try_pasts<T>(
    crew: &Crew,
    game: &mut Game,
    (doomed, tools, until): (&Route, Vec<(u32, Tool)>, u32),
    mut finish: impl FnMut(&mut Game, Route, &mut Search) -> Option<T>,
) -> Option<T> {
    let (mut start, mut hasty, mut spent) = (doomed.clone(), Search::hasty(&game.content, crew.limit()), 0);
    start.truncate(0);
    start.tools = tools;
    for number in 0..PASTS {
        // The first presses as little as it can.
        let (mut route, mut search) =
            (start.clone(), Search::wandering(&game.content, crew.limit(), number.checked_sub(1).map(Whim::new)));
        let found = search.reaches(game, &mut route, until).then(|| finish(game, route, &mut hasty)).flatten();
        spent += search.spent;
        if found.is_some() || spent + hasty.spent > WORK || crew.is_late() {
            return found;
        }
    }
    None
}

/// A route that outlasts one in which nothing after `from_tick` helps.
pub fn for_run(crew: &Crew, game: &mut Game, doomed: &Route, (from_tick, end): (u32, u32)) -> Option<Route> {
    (from_tick > 0).then_some(())?;
    try_pasts(crew, game, (doomed, Vec::new(), from_tick), |game, mut route, search| {
        search.reaches(game, &mut route, end.min(doomed.end() + MARGIN)).then_some(route)
    })
}

pub enum Detour {
    /// From this backdrop the scene can be survived.
    Found(Backdrop),
    /// Only the silence before it lets the scene come at all.
    Unreal,
}

/// In these pasts the spawners play on until the scene needs their silence.
pub fn for_scene(crew: &Crew, game: &mut Game, backdrop: &Backdrop, plan: Plan) -> Option<Detour> {
    let own = backdrop.spawners(plan.rules);
    let from = |spawner| if own.contains(&spawner) { plan.tick.saturating_sub(CLEARING).max(1) } else { u32::MAX };
    let (mut other, mut has_come) = (backdrop.clone(), None);
    let found =
        try_pasts(crew, game, (&backdrop.route, silence(&game.content, from), plan.tick - 1), |game, route, search| {
            (other.route, other.is_whole) = (route, true);
            let scene = other.scene(game, plan, &mut Placements::default());
            has_come = has_come.max(Some(scene.is_some()));
            scene.and_then(|mut scene| search.reaches(game, &mut scene.route, scene.end).then_some(()))
        });
    if found.is_none() {
        let was_silent = backdrop.route.tools_at(1).next().is_some();
        return (was_silent && has_come == Some(false)).then_some(Detour::Unreal);
    }
    other.is_whole = prolong(&mut crew.search(game), game, &mut other.route, backdrop.route.end());
    Some(Detour::Found(other))
}
