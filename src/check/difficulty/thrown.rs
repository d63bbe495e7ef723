//! Times the dangers that no spawn rule brings: what a boss, a timeline or any other script throws.
//!
//! They are found in the routes that were survived, and each is timed there while all others go through the player.

use super::timing::{self, Measurement, Quiet, Variant};
use super::window::EARLIEST;
use crate::check::hitboxes::sightings::Sightings;
use crate::check::play::roles;
use crate::check::play::route::Route;
use crate::check::play::workers::WorkerPool;
use crate::check::survival::scenario::{Scenario, rehearse};
use crate::check::survival::search::Search;
use crate::content::Content;
use crate::fault::{Fault, Faults};
use crate::runtime::Game;
use crate::world::{Arrival, Handle, Isolation, World};
use std::collections::{BTreeMap, BTreeSet};

/// A type is timed at this many of the ticks in which it is thrown.
const MOMENTS: usize = 16;

/// The part of a route after the tick `from`.
#[derive(Clone)]
pub struct Leg {
    pub route: Route,
    pub from: u32,
}

#[derive(Clone, Copy)]
pub struct Throw {
    pub kind: usize,
    tick: u32,
}

/// Which types are there to hurt a player.
pub fn dangers(content: &Content) -> Vec<usize> {
    (0..content.kinds.len()).filter(|&kind| !content.kinds[kind].is_tile && roles::is_harmful(content, kind)).collect()
}

/// The arrivals of the living entities of a type, newest first.
pub fn arrivals(world: &World, kind: usize) -> impl Iterator<Item = (Arrival, Handle)> {
    let table = &world.tables[kind];
    let rows = (0..table.ids.len()).rev().filter(|&row| table.is_alive(row));
    rows.filter_map(|row| Some((world.arrival_of(table.entity(row))?, table.ids[row])))
}

fn has_just_arrived(world: &World, kind: usize) -> bool {
    arrivals(world, kind).next().is_some_and(|(arrival, _)| arrival.clock == world.clock())
}

/// All that scripts throw in a part of a route.
pub fn along(game: &mut Game, leg: &Leg) -> Vec<Throw> {
    let content = game.content.clone();
    let dangers = dangers(&content);
    let mut throws = Vec::new();
    let mut played = leg.route.go_to(game, leg.from);
    // A script's error is for the search to find.
    while played.is_ok() && game.played() < leg.route.end() && !game.is_over() {
        played = leg.route.repeat_tick(game);
        let world = game.world();
        let just_fired = world.spawners.iter().filter(|spawner| spawner.last == Some(world.clock()));
        let by_rules: Vec<usize> = just_fired.flat_map(|it| roles::brought_by(&content, it.streak.kind)).collect();
        let thrown = dangers.iter().filter(|kind| has_just_arrived(&world, **kind) && !by_rules.contains(kind));
        throws.extend(thrown.map(|&kind| Throw { kind, tick: game.played() }));
    }
    throws
}

/// One measurement for each type that is thrown in these parts of routes.
pub fn measure_all(pool: &WorkerPool, legs: &[Leg]) -> Result<Vec<Measurement>, Faults> {
    let mut by_kind = BTreeMap::<usize, Vec<(u32, &Leg)>>::new();
    for (leg, throws) in legs.iter().zip(pool.run("what scripts throw", legs, along)?) {
        for Throw { kind, tick } in throws {
            by_kind.entry(kind).or_default().push((tick, leg));
        }
    }
    let jobs = Vec::from_iter(by_kind);
    pool.run("timing of what is thrown", &jobs, |game, (kind, throws)| measure(pool, game, *kind, throws))
}

fn measure(pool: &WorkerPool, game: &mut Game, kind: usize, throws: &[(u32, &Leg)]) -> Measurement {
    let mut throws = throws.to_vec();
    throws.sort_by_key(|&(tick, _)| tick);
    let chosen: BTreeSet<usize> = (0..MOMENTS).map(|step| step * (throws.len() - 1) / (MOMENTS - 1)).collect();
    let mut survived: Vec<Variant> = Vec::new();
    for (tick, leg) in chosen.into_iter().map(|index| throws[index]) {
        // A person may see the throw coming. If standing still keeps it from coming, they wait for it instead.
        let leads = [EARLIEST, 1].map(|lead| tick.saturating_sub(lead).max(leg.from));
        let found = leads.into_iter().find_map(|from| scenario(game, &leg.route, from, Throw { kind, tick }).ok()?);
        let Some(scenario) = found else { continue };
        let is_new = survived.iter().all(|(_, known)| (known.tick, known.signature) != (tick, scenario.signature));
        let mut search = Search::thorough(&game.content, pool.keys, pool.limit());
        if is_new && search.reaches(game, &mut scenario.route.clone(), scenario.end) {
            survived.push((None, scenario));
        }
    }
    timing::measure(pool, game, kind, Quiet::default(), &survived)
}

/// Begins after the tick `from` of a route. `None` if the throw does not come to a player who then presses nothing.
fn scenario(game: &mut Game, route: &Route, from: u32, throw: Throw) -> Result<Option<Scenario>, Fault> {
    let mut route = route.clone();
    route.truncate(from);
    route.last_tick = u32::MAX;
    route.go_to(game, from)?;
    let arrival = Arrival { clock: game.world().clock() + (throw.tick - from), kind: throw.kind };
    let spawns = |world: &World| {
        let own = arrivals(world, throw.kind).filter(|&(other, _)| other == arrival);
        let mut handles: Vec<Handle> = own.map(|(_, handle)| handle).collect();
        handles.reverse();
        handles
    };
    let rehearsed = rehearse(game, route, throw.tick, spawns, &mut Sightings::default());
    let Some(mut scenario) = rehearsed.filter(|scenario| scenario.end > throw.tick) else { return Ok(None) };
    scenario.isolate(Isolation::Only(vec![arrival]));
    Ok(Some(scenario))
}
