//! The runs that scenes branch off. The spawners are silent in them, so that what a scene brings comes alone.

use super::crew::Crew;
use super::placements::Placements;
use super::route::Route;
use super::search::Search;
use super::whim::Whim;
use crate::content::Content;
use crate::fault::Fault;
use crate::runtime::{Game, Luck, Tool};

/// How long a rule is waited for before it counts as never coming: ten minutes, unless it names a later tick.
const LONGEST_WAIT: u32 = 36_000;
const LATEST_TICK: u32 = 432_000;
/// How long it takes for what was spawned before the silence to be gone.
pub const CLEARING: u32 = 600;
/// The work that may go into real play, for the rules that wait for something to happen.
const PLAY_WORK: u64 = 600_000;

#[derive(Clone)]
pub struct Rule {
    pub spawner: usize,
    pub number: usize,
    pub kind: usize,
    /// The ticks at which it was allowed.
    pub open: Vec<u32>,
    /// Whether this backdrop is the one that was made for it.
    pub is_own: bool,
}

#[derive(Clone)]
pub struct Backdrop {
    pub route: Route,
    pub rules: Vec<Rule>,
    /// Whether the run got as far as it was meant to.
    pub is_whole: bool,
}

pub fn collides(content: &Content, kind: usize) -> bool {
    content.pairs.iter().any(|pair| pair.a.contains(&kind) || pair.other().contains(&kind))
}

pub fn script(content: &Content, spawner: usize, kinds: impl Iterator<Item = usize>, luck: Luck) -> Tool {
    let types = kinds.map(|kind| content.kinds[kind].name.clone()).collect();
    Tool::Script { spawner: content.spawners[spawner].name.clone(), types, luck }
}

/// The tools that silence each spawner from the tick that `from` gives. Pickups keep coming, since a game may need them.
pub fn silence(content: &Content, from: impl Fn(usize) -> u32) -> Vec<(u32, Tool)> {
    let is_hazard = |kind| collides(content, kind) && !content.pickups().contains(&kind);
    let spawners = (0..content.spawners.len())
        .filter(|&index| content.spawners[index].rules.iter().any(|rule| is_hazard(rule.kind)));
    spawners.map(|index| (from(index), script(content, index, [].into_iter(), Luck::Seeded(0)))).collect()
}

/// Plays a route again from a tick on. `goes_on` hears which of the `asked` rules are allowed after each.
fn watch_rules(
    game: &mut Game,
    (route, from): (&Route, u32),
    asked: &[(usize, Rule)],
    mut goes_on: impl FnMut(u32, Vec<usize>) -> bool,
) -> Result<(), Fault> {
    route.go_to(game, from.min(route.end()))?;
    for tick in from + 1..=route.end() {
        route.try_tick(game, route.input(tick))?;
        if tick.is_multiple_of(1 + game.world().population() as u32 / 100) {
            let standings = game.spawner_standings()?;
            let is_open = |(_, Rule { spawner, number, .. }): &&(usize, Rule)| {
                tick >= game.content.spawners[*spawner].start && standings[*spawner].1[*number].is_none()
            };
            if !goes_on(tick, asked.iter().filter(is_open).map(|(index, _)| *index).collect()) {
                break;
            }
        }
    }
    Ok(())
}

/// Extends a route, and says whether it survives. If not, it ends before the tick that is lost.
pub fn prolong(search: &mut Search, game: &mut Game, route: &mut Route, end: u32) -> bool {
    let from = route.end();
    // An error here is found again, with its replay, by the whole runs.
    let is_whole = search.reaches(game, route, end);
    route.truncate(route.end().saturating_sub(u32::from(!is_whole)).max(from.min(route.end())));
    is_whole
}

impl Backdrop {
    pub const SEED: u64 = 1;

    /// The first is silent from the start. The others are for rules that only real play allows.
    pub fn all(crew: &Crew, game: &mut Game, horizon: u32) -> Result<Vec<Self>, Fault> {
        game.restart(Self::SEED)?;
        let (content, start, mut rules, mut longest) =
            (game.content.clone(), Route::new(game)?, Vec::new(), horizon.max(LONGEST_WAIT));
        for (index, spawner) in content.spawners.iter().enumerate().filter(|(_, spawner)| spawner.limit > 0) {
            for (number, rule) in spawner.rules.iter().enumerate().filter(|(_, rule)| rule.weight > 0.0) {
                longest = longest.max(rule.after.max(spawner.start).min(LATEST_TICK) + 2 * CLEARING);
                rules.push(Rule { spawner: index, number, kind: rule.kind, open: Vec::new(), is_own: true });
            }
        }
        let (mut search, mut first) = (crew.search(game), Self { route: start.clone(), rules, is_whole: true });
        first.route.tools = silence(&content, |_| 1);
        while first.is_whole && first.route.end() < longest && !first.waiting().is_empty() {
            let from = first.route.end();
            first.is_whole = prolong(&mut search, game, &mut first.route, (from + horizon).min(longest));
            first.note_open_rules(game, from)?;
        }
        let later = if first.is_whole { first.after_real_play(crew, game, start, horizon)? } else { Vec::new() };
        Ok([first].into_iter().chain(later).collect())
    }

    /// The rules that have not been allowed yet, with their numbers.
    fn waiting(&self) -> Vec<(usize, Rule)> {
        self.rules.iter().cloned().enumerate().filter(|(_, rule)| rule.open.is_empty()).collect()
    }

    fn note_open_rules(&mut self, game: &mut Game, from: u32) -> Result<(), Fault> {
        watch_rules(game, (&self.route, from), &self.waiting(), |tick, open| {
            open.into_iter().for_each(|rule| self.rules[rule].open.push(tick));
            true
        })
    }

    /// A rule may wait for so many jumps, or for obstacles to have passed. Where one opens, a backdrop branches off.
    fn after_real_play(
        &self,
        crew: &Crew,
        game: &mut Game,
        mut route: Route,
        horizon: u32,
    ) -> Result<Vec<Self>, Fault> {
        let (mut search, mut waiting) =
            (Search::wandering(&game.content, crew.limit(), Some(Whim::new(0))), self.waiting());
        let (mut branches, mut is_whole) = (Vec::new(), true);
        while is_whole && !waiting.is_empty() && route.end() < LONGEST_WAIT && search.spent < PLAY_WORK {
            let mut from = route.end();
            is_whole = prolong(&mut search, game, &mut route, from + CLEARING);
            while !waiting.is_empty() {
                let mut opened = None;
                watch_rules(game, (&route, from), &waiting, |tick, open| {
                    opened = Some((tick, open)).filter(|(_, open)| !open.is_empty());
                    opened.is_none()
                })?;
                let Some((tick, own)) = opened else { break };
                branches.push(self.branch(crew, game, (&route, tick), &own, horizon)?);
                waiting.retain(|(index, _)| !own.contains(index));
                from = tick;
            }
        }
        Ok(branches)
    }

    fn branch(
        &self,
        crew: &Crew,
        game: &mut Game,
        (real, tick): (&Route, u32),
        own: &[usize],
        horizon: u32,
    ) -> Result<Self, Fault> {
        let mut route = real.clone();
        route.tools = silence(&game.content, |_| tick);
        route.turn_off(game, tick - 1, &[real.input(tick)])?;
        let mut search = crew.search(game);
        // Any other past might not allow the rule.
        search.floor = tick;
        let is_whole = prolong(&mut search, game, &mut route, tick + CLEARING + horizon);
        let rule = |(index, rule): (usize, &Rule)| Rule { open: Vec::new(), is_own: own.contains(&index), ..*rule };
        let mut branch = Self { route, rules: self.rules.iter().enumerate().map(rule).collect(), is_whole };
        branch.note_open_rules(game, tick + CLEARING)?;
        // One that is allowed only for a moment must come among what is there.
        branch
            .rules
            .iter_mut()
            .filter(|rule| rule.is_own && rule.open.is_empty())
            .for_each(|rule| rule.open.push(tick));
        Ok(branch)
    }

    /// Whether the run ended before some rule had its turn, and no other run saw that rule either.
    pub fn has_missed_a_rule(&self, seen: &Placements) -> bool {
        !self.is_whole && self.rules.iter().any(|rule| rule.is_own && seen.of(rule.kind).next().is_none())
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
}
