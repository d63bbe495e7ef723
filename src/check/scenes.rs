//! Sets up scenes in which chosen spawn rules come, so that late and rare ones are tried too. Each rule still
//! comes only when it would be allowed to.

use super::backdrop::{Backdrop, script};
use super::placements::Placements;
use super::route::Route;
use crate::collision::Vec2;
use crate::content::{Choice, Content};
use crate::digest::Digest;
use crate::runtime::{Game, Luck, Tool};
use crate::world::Handle;

/// How long a scene waits for each spawn, and how long it follows the last.
const PATIENCE: u32 = 1000;
const FOLLOW: u32 = 600;
/// A `range` is tried in this many parts, and so many entries of a list at most.
const RANGE_PARTS: usize = 8;
const LIST_ENTRIES: usize = 256;

/// Which rules of a backdrop are to come, when, and with what luck.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub rules: &'a [usize],
    pub tick: u32,
    pub luck: Luck,
}

/// A route up to where a scene begins, and the tick by which its spawns have passed.
pub struct Scene {
    pub route: Route,
    pub end: u32,
    /// How far its first spawn got from where it began, in pixels a tick.
    pub speed: f64,
    /// Equal for scenes that play out alike.
    pub signature: u64,
}

/// The extremes of a spawner's random numbers, then mixed and ordinary ones.
pub fn luck(number: u64) -> Luck {
    match number {
        0 => Luck::Extreme(0),
        1 => Luck::Extreme(u32::MAX),
        _ if number % 3 == 2 => Luck::Seeded(number),
        _ => Luck::Extreme(Digest::of(number, &[]) as u32),
    }
}

impl Backdrop {
    /// The luck that brings each `x` and each `y` that a rule lists.
    pub fn luck_of_each_position(&self, content: &Content, rule: usize) -> Vec<Luck> {
        let rule = &content.spawners[self.rules[rule].spawner].rules[self.rules[rule].number];
        let parts = |(_, choice): &(_, Choice)| match choice {
            Choice::OneOf(values) => values.len().min(LIST_ENTRIES) as u32,
            Choice::Range { .. } => RANGE_PARTS as u32,
        };
        rule.position.iter().map(parts).flat_map(|of| (1..of - 1).map(move |part| Luck::Part(part, of))).collect()
    }

    pub fn spawners(&self, rules: &[usize]) -> Vec<usize> {
        let mut spawners: Vec<usize> = rules.iter().map(|&rule| self.rules[rule].spawner).collect();
        spawners.dedup();
        spawners
    }

    pub fn scene(&self, game: &mut Game, Plan { rules, tick, luck }: Plan, seen: &mut Placements) -> Option<Scene> {
        let (mut route, spawners) = (self.route.clone(), self.spawners(rules));
        (tick <= route.end() + 1).then(|| route.truncate(tick - 1))?;
        for &spawner in &spawners {
            let own = rules.iter().map(|&rule| &self.rules[rule]).filter(|rule| rule.spawner == spawner);
            route.tools.push((tick, script(&game.content, spawner, own.map(|rule| rule.kind), luck)));
        }
        // Where the run fails without these spawns too, the silence is to blame, which real play never has.
        rehearse(game, route, &spawners, seen).filter(|scene| self.is_whole || scene.end < self.route.end())
    }
}

/// Plays a scene with a player who cannot be hurt, to learn how long it takes. `None` if its spawns never come.
fn rehearse(game: &mut Game, route: Route, spawners: &[usize], seen: &mut Placements) -> Option<Scene> {
    route.go_to(game, route.end()).and_then(|()| game.apply(&Tool::Unhurtable(true))).ok()?;
    let (mut signature, mut last_spawn, mut first_path) =
        (Digest::default(), route.end(), None::<(Handle, Vec2, Vec2, f64)>);
    // A script's error ends the rehearsal, and the search then comes to it in earnest.
    while route.try_tick(game, 0).is_ok() && !game.is_over() {
        let world = game.world();
        seen.observe(&world);
        let states = || spawners.iter().map(|&spawner| &world.spawners[spawner]);
        last_spawn = states().filter_map(|state| state.last).fold(last_spawn, u32::max);
        let mut alive = 0;
        for (handle, row) in
            states().flat_map(|state| &state.alive).filter_map(|&handle| Some((handle, world.living_row(handle)?)))
        {
            let (table, area) = (&world.tables[handle.kind()], world.outer_box(&game.content, handle.kind(), row));
            [area.min.x, area.min.y, area.max.x, area.max.y].into_iter().for_each(|side| signature.number(side));
            let (first, _, to, ticks) =
                first_path.get_or_insert((handle, table.position(row), table.position(row), -1.0));
            if *first == handle {
                (*to, *ticks) = (table.position(row), *ticks + 1.0);
            }
            alive += 1;
        }
        let (waits, since) = (game.has_queued_spawns(), game.tick() - last_spawn);
        if waits && since > PATIENCE {
            return None;
        } else if !waits && (alive == 0 || since > FOLLOW) {
            break;
        }
    }
    let speed = first_path.map_or(0.0, |(_, from, to, ticks)| (to - from).length() / ticks.max(1.0));
    Some(Scene { route, end: game.tick(), speed, signature: signature.finish() })
}
