//! Sets up scenarios in which chosen spawn rules come, so that late and rare ones are tried too. Each rule still
//! comes only when it would be allowed to.

use super::baseline::{Baseline, bring_only};
use crate::check::hitboxes::sightings::Sightings;
use crate::check::play::roles::brought_by;
use crate::check::play::route::{Route, ToolUse};
use crate::collision::Vec2;
use crate::content::{Choice, Content};
use crate::digest::Digest;
use crate::runtime::{Game, Luck, Tool};
use crate::world::{Handle, Isolation, World};
use std::sync::Arc;

/// How many ticks a scenario waits for each of its spawns.
const WAIT_FOR_SPAWN: u32 = 1000;
/// How many ticks a scenario lasts at most after its last spawn.
const FOLLOW: u32 = 600;
/// A `range` is tried in this many parts.
const RANGE_PARTS: usize = 8;
/// A list is tried at this many entries at most.
const LIST_ENTRIES: usize = 256;

/// Which rules of a baseline are to come, when, and with what random numbers.
#[derive(Clone, Copy)]
pub struct ScenarioPlan<'a> {
    pub rules: &'a [usize],
    pub tick: u32,
    pub luck: Luck,
}

#[derive(Clone)]
pub struct Scenario {
    /// Ends where the scenario begins, and has the tools that bring its spawns.
    pub route: Route,
    /// When the first spawn is due.
    pub tick: u32,
    /// The tick by which the spawns have passed.
    pub end: u32,
    /// Of the first spawn: the straight distance from its first position to its last, in pixels a tick.
    pub speed: f64,
    /// Equal for scenarios that play out alike.
    pub signature: u64,
}

impl Scenario {
    /// From its beginning on, only some dangers hurt.
    pub fn isolate(&mut self, isolation: Isolation) {
        self.route.isolation = Some((self.route.end() + 1, Arc::new(isolation)));
    }

    /// The route on which the scenario's own obstacle does not come, or does not hurt.
    pub fn without_obstacle(&self) -> Route {
        let mut without = self.clone();
        match self.route.isolation.as_ref().map(|(_, isolation)| &**isolation) {
            Some(Isolation::Only(_)) => without.isolate(Isolation::Only(Vec::new())),
            _ => _ = without.route.tools.pop(),
        }
        without.route
    }
}

/// The two extremes of a spawner's random numbers, then mixtures of the extremes and ordinary numbers.
pub fn nth_luck(number: u64) -> Luck {
    match number {
        0 => Luck::Extreme(0),
        1 => Luck::Extreme(u32::MAX),
        _ if number % 3 == 2 => Luck::Seeded(number),
        _ => Luck::Extreme(Digest::of(number, &[]) as u32),
    }
}

impl Baseline {
    /// The luck that brings each `x` and each `y` that a rule lists, but for the two extremes.
    pub fn luck_of_each_position(&self, content: &Content, rule: usize) -> Vec<Luck> {
        let rule = &self.rules[rule];
        let mut lucks = Vec::new();
        for choice in &content.spawners[rule.spawner].rules[rule.number].position {
            let parts = match choice {
                Choice::OneOf(values) => values.len().min(LIST_ENTRIES) as u32,
                Choice::Range { .. } => RANGE_PARTS as u32,
            };
            lucks.extend((1..parts - 1).map(|part| Luck::Part(part, parts)));
        }
        lucks
    }

    /// The spawners of one rule or of two.
    pub fn spawners(&self, rules: &[usize]) -> Vec<usize> {
        let mut spawners: Vec<usize> = rules.iter().map(|&rule| self.rules[rule].spawner).collect();
        spawners.dedup();
        spawners
    }

    /// `None` if the plan cannot be carried out from this baseline.
    pub fn scenario(&self, game: &mut Game, plan: ScenarioPlan, seen: &mut Sightings) -> Option<Scenario> {
        if plan.tick > self.route.end() + 1 {
            return None;
        }
        let mut route = self.route.clone();
        route.truncate(plan.tick - 1);
        let spawners = self.spawners(plan.rules);
        for &spawner in &spawners {
            let rules = plan.rules.iter().map(|&rule| &self.rules[rule]);
            let kinds: Vec<usize> = rules.filter(|rule| rule.spawner == spawner).map(|rule| rule.kind).collect();
            route.tools.push(ToolUse { tick: plan.tick, tool: bring_only(&game.content, spawner, &kinds, plan.luck) });
        }
        // Where the run fails without these spawns too, the silence is to blame, which real play never has.
        let spawns =
            |world: &World| spawners.iter().flat_map(|&spawner| world.spawners[spawner].alive.clone()).collect();
        rehearse(game, route, plan.tick, spawns, seen)
            .filter(|scenario| self.is_whole || scenario.end < self.route.end())
    }
}

/// How far one entity has got since it was first seen.
struct Travel {
    entity: Handle,
    from: Vec2,
    to: Vec2,
    ticks: u32,
}

impl Travel {
    fn speed(&self) -> f64 {
        (self.to - self.from).length() / f64::from(self.ticks.max(1))
    }
}

/// Adds to a signature where an entity is, or for a formation where all of its members' types are.
fn sign(signature: &mut Digest, content: &Content, world: &World, kind: usize, row: usize) {
    let mut add = |kind, row| {
        let area = world.outer_box(content, kind, row);
        for side in [area.min.x, area.min.y, area.max.x, area.max.y] {
            signature.number(side);
        }
    };
    if content.kinds[kind].formation.is_none() {
        return add(kind, row);
    }
    for member in brought_by(content, kind) {
        for row in world.tables[member].living() {
            add(member, row);
        }
    }
}

/// Plays a scenario with a player who cannot be hurt, to learn how long it takes. `None` if its spawns never come.
/// `spawns` lists those that have come, and the first is due in the tick `due`.
pub fn rehearse(
    game: &mut Game,
    route: Route,
    due: u32,
    spawns: impl Fn(&World) -> Vec<Handle>,
    seen: &mut Sightings,
) -> Option<Scenario> {
    route.go_to(game, route.end()).ok()?;
    game.apply(&Tool::Unhurtable(true)).ok()?;
    let mut signature = Digest::default();
    let mut last_spawn = route.end();
    let mut newest = spawns(&game.world()).into_iter().max();
    let mut first_spawn: Option<Travel> = None;
    // A script's error ends the rehearsal, and the search then comes to that error in earnest.
    while route.try_tick(game, 0).is_ok() && !game.is_over() {
        let world = game.world();
        seen.observe(&game.content, &world);
        let mut is_any_alive = false;
        for entity in spawns(&world) {
            if Some(entity) > newest {
                newest = Some(entity);
                last_spawn = game.played();
            }
            let Some(row) = world.living_row(entity) else { continue };
            is_any_alive = true;
            sign(&mut signature, &game.content, &world, entity.kind(), row);
            let position = world.tables[entity.kind()].position(row);
            match &mut first_spawn {
                None => first_spawn = Some(Travel { entity, from: position, to: position, ticks: 0 }),
                Some(travel) if travel.entity == entity => {
                    travel.to = position;
                    travel.ticks += 1;
                }
                Some(_) => {}
            }
        }
        let ticks_since_spawn = game.played() - last_spawn;
        if game.has_queued_spawns() || game.played() < due {
            if ticks_since_spawn > WAIT_FOR_SPAWN {
                return None;
            }
        } else if !is_any_alive || ticks_since_spawn > FOLLOW {
            break;
        }
    }
    let speed = first_spawn.map_or(0.0, |travel| travel.speed());
    Some(Scenario { route, tick: due, end: game.played(), speed, signature: signature.finish() })
}
