//! Sets up scenes in which chosen spawn rules come, so that late and rare ones are tried too. They branch
//! off one run in which the spawners are silent, and each rule still comes only when it would be allowed to.

use super::crew::Crew;
use super::placements::Placements;
use super::route::Route;
use super::search::Outcome;
use crate::collision::Vec2;
use crate::content::Content;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::runtime::{Game, Luck, Tool};
use crate::world::Handle;

/// How long a rule is waited for before it counts as never coming: ten minutes, unless it names a later tick.
const LONGEST_WAIT: u32 = 36_000;
const LATEST_TICK: u32 = 432_000;
/// How long a scene waits for each spawn, and how long it follows the last.
const PATIENCE: u32 = 1000;
const FOLLOW: u32 = 600;

pub struct Rule {
    pub spawner: usize,
    number: usize,
    pub kind: usize,
    /// The ticks at which it was allowed.
    pub open: Vec<u32>,
}

pub struct Backdrop {
    route: Route,
    pub rules: Vec<Rule>,
    /// Whether the run got as far as it was meant to.
    pub is_whole: bool,
}

/// A route up to where a scene begins, and the tick by which its spawns have passed.
pub struct Scene {
    pub route: Route,
    pub end: u32,
    /// How far its first spawn got from where it began, in pixels a tick.
    pub speed: f64,
    /// Equal for scenes that play out alike.
    signature: u64,
}

pub fn collides(content: &Content, kind: usize) -> bool {
    content.pairs.iter().any(|pair| pair.a.contains(&kind) || pair.other().contains(&kind))
}

fn script(content: &Content, spawner: usize, kinds: impl Iterator<Item = usize>, luck: Luck) -> Tool {
    let types = kinds.map(|kind| content.kinds[kind].name.clone()).collect();
    Tool::Script { spawner: content.spawners[spawner].name.clone(), types, luck }
}

impl Backdrop {
    pub const SEED: u64 = 1;

    pub fn new(crew: &Crew, game: &mut Game, horizon: u32) -> Result<Self, Fault> {
        game.restart(Self::SEED)?;
        let (content, mut route, mut rules, mut longest) =
            (game.content.clone(), Route::new(game)?, Vec::new(), horizon.max(LONGEST_WAIT));
        for (index, spawner) in content.spawners.iter().enumerate() {
            // Pickups keep coming, since a game may need them.
            if spawner.rules.iter().any(|rule| collides(&content, rule.kind) && !content.pickups().contains(&rule.kind))
            {
                route.tools.push((1, script(&content, index, [].into_iter(), Luck::Seeded(0))));
            }
            for (number, rule) in
                spawner.rules.iter().enumerate().filter(|(_, rule)| rule.weight > 0.0 && spawner.limit > 0)
            {
                longest = longest.max(rule.after.max(spawner.start).min(LATEST_TICK) + PATIENCE);
                rules.push(Rule { spawner: index, number, kind: rule.kind, open: Vec::new() });
            }
        }
        let (mut search, mut backdrop) = (crew.search(game), Self { route, rules, is_whole: true });
        while backdrop.is_whole
            && backdrop.route.end() < longest
            && backdrop.rules.iter().any(|rule| rule.open.is_empty())
        {
            let from = backdrop.route.end();
            // An error here is found again, with its replay, by the whole runs.
            let outcome = search.extend(game, &mut backdrop.route, (from + horizon).min(longest));
            backdrop.is_whole = matches!(outcome, Ok(Outcome::Survived));
            backdrop.route.truncate(backdrop.route.end().saturating_sub(u32::from(!backdrop.is_whole)).max(from));
            backdrop.note_open_rules(game, from)?;
        }
        Ok(backdrop)
    }

    fn note_open_rules(&mut self, game: &mut Game, from: u32) -> Result<(), Fault> {
        self.route.go_to(game, from)?;
        let waiting: Vec<usize> = (0..self.rules.len()).filter(|&index| self.rules[index].open.is_empty()).collect();
        for tick in from + 1..=self.route.end() {
            self.route.try_tick(game, self.route.input(tick))?;
            if tick.is_multiple_of(1 + game.world().population() as u32 / 100) {
                let standings = game.spawner_standings()?;
                for &index in &waiting {
                    let Rule { spawner, number, open, .. } = &mut self.rules[index];
                    open.extend(
                        (tick >= game.content.spawners[*spawner].start && standings[*spawner].1[*number].is_none())
                            .then_some(tick),
                    );
                }
            }
        }
        Ok(())
    }

    /// Whether the run ended before some rule had its turn, and no other run saw that rule either.
    pub fn has_missed_a_rule(&self, seen: &Placements) -> bool {
        !self.is_whole && self.rules.iter().any(|rule| seen.of(rule.kind).next().is_none())
    }

    pub fn searched_ticks(&self) -> u32 {
        self.route.end()
    }

    /// `count` ticks, from the earliest to the latest, at which all of these rules are allowed.
    pub fn moments(&self, rules: &[usize], count: usize) -> Vec<u32> {
        let is_shared = |tick: &u32| rules.iter().all(|&rule| self.rules[rule].open.binary_search(tick).is_ok());
        let shared: Vec<u32> = self.rules[rules[0]].open.iter().copied().filter(is_shared).collect();
        // A rule that opened only after the others were last asked is still tried beside them.
        let latest = rules.iter().map(|&rule| &self.rules[rule].open).max_by_key(|open| open.first());
        let ticks = latest.filter(|_| shared.is_empty()).unwrap_or(&shared);
        let mut chosen: Vec<u32> =
            (0..count).filter_map(|i| ticks.get(i * ticks.len().saturating_sub(1) / (count - 1)).copied()).collect();
        chosen.dedup();
        chosen
    }

    /// The different scenes that `tries` kinds of luck give for these rules at a tick: the extremes of the
    /// spawner's random numbers, mixed ones, and ordinary ones.
    pub fn scenes(&self, game: &mut Game, rules: &[usize], tick: u32, tries: u64, seen: &mut Placements) -> Vec<Scene> {
        let mut scenes: Vec<Scene> = Vec::new();
        for number in 0..tries {
            let luck = match number {
                0 => Luck::Extreme(0),
                1 => Luck::Extreme(u32::MAX),
                _ if number % 3 == 2 => Luck::Seeded(number),
                _ => Luck::Extreme(Digest::of(number, &[]) as u32),
            };
            let mut route = self.route.clone();
            route.truncate(tick - 1);
            let mut spawners: Vec<usize> = rules.iter().map(|&rule| self.rules[rule].spawner).collect();
            spawners.dedup();
            for &spawner in &spawners {
                let kinds = rules
                    .iter()
                    .map(|&rule| &self.rules[rule])
                    .filter(|rule| rule.spawner == spawner)
                    .map(|rule| rule.kind);
                route.tools.push((tick, script(&game.content, spawner, kinds, luck)));
            }
            // Where the run fails without these spawns too, the silence is to blame, which real play never has.
            let scene =
                rehearse(game, route, &spawners, seen).filter(|scene| self.is_whole || scene.end < self.route.end());
            scenes.extend(scene.filter(|new| scenes.iter().all(|old| old.signature != new.signature)));
        }
        scenes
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
        let (waits, since) = (
            states().any(|state| state.script.as_ref().is_some_and(|left| !left.is_empty())),
            game.tick() - last_spawn,
        );
        if waits && since > PATIENCE {
            return None;
        } else if !waits && (alive == 0 || since > FOLLOW) {
            break;
        }
    }
    let speed = first_path.map_or(0.0, |(_, from, to, ticks)| (to - from).length() / ticks.max(1.0));
    Some(Scene { route, end: game.tick(), speed, signature: signature.finish() })
}
