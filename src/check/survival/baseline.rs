//! The runs that scenarios branch off. The spawners are silent in them, so that what a scenario brings comes alone.

use super::search::Search;
use crate::check::hitboxes::sightings::Sightings;
use crate::check::play::random_player::RandomPlayer;
use crate::check::play::roles::is_obstacle;
use crate::check::play::route::{Route, ToolUse};
use crate::check::play::ways;
use crate::check::play::workers::WorkerPool;
use crate::content::Content;
use crate::fault::Fault;
use crate::runtime::{Game, Luck, Tool};

/// A rule that is not allowed within ten minutes counts as never coming, unless it names a later tick.
const LONGEST_WAIT: u32 = 36_000;
/// Even a rule that names a later tick is waited for only two hours.
const LATEST_TICK: u32 = 432_000;
/// How many ticks it takes for what was spawned before a silence to be gone.
pub const CLEARING: u32 = 600;
/// The work that may go into real play, for the rules that wait for something to happen.
const PLAY_WORK: u64 = 600_000;
/// So many other ways through the title are played for them too.
const MOST_OPENINGS: usize = 8;

/// A spawn rule, and when a baseline allowed it.
#[derive(Clone)]
pub struct WatchedRule {
    pub spawner: usize,
    /// Among the rules of its spawner.
    pub number: usize,
    pub kind: usize,
    /// The ticks at which the rule was allowed, in order.
    pub allowed_at: Vec<u32>,
    /// Whether this baseline was made for the rule.
    pub is_own: bool,
}

#[derive(Clone)]
pub struct Baseline {
    pub route: Route,
    /// Every baseline has the same rules in the same order, so an index here names a rule.
    pub rules: Vec<WatchedRule>,
    /// Whether the run got as far as it was meant to.
    pub is_whole: bool,
}

/// The tool that makes a spawner bring these types in this order, and then nothing.
pub fn bring_only(content: &Content, spawner: usize, kinds: &[usize], luck: Luck) -> Tool {
    let types = kinds.iter().map(|&kind| content.kinds[kind].name.clone()).collect();
    Tool::Script { spawner: content.spawners[spawner].name.clone(), types, luck }
}

/// The tools that silence each spawner from the tick that `from` gives. Pickups keep coming: a game may need them.
pub fn silence(content: &Content, from: impl Fn(usize) -> u32) -> Vec<ToolUse> {
    let mut tools = Vec::new();
    for (index, spawner) in content.spawners.iter().enumerate() {
        if spawner.rules.iter().any(|rule| is_obstacle(content, rule.kind)) {
            tools.push(ToolUse { tick: from(index), tool: bring_only(content, index, &[], Luck::Seeded(0)) });
        }
    }
    tools
}

/// Extends a route to the tick `end`, and says whether it survives. If not, it ends before the tick that is lost.
pub fn prolong(search: &mut Search, game: &mut Game, route: &mut Route, end: u32) -> bool {
    let old_end = route.end();
    // An error here is found again, with its replay, by the whole runs.
    let survives = search.reaches(game, route, end);
    if !survives && route.end() > old_end {
        route.truncate(route.end() - 1);
    }
    survives
}

/// Plays a route again after the tick `from`. `goes_on` hears of ticks, and of which rules `asked` for are allowed then.
fn watch_rules(
    game: &mut Game,
    route: &Route,
    from: u32,
    rules: &[WatchedRule],
    asked: &[usize],
    mut goes_on: impl FnMut(u32, Vec<usize>) -> bool,
) -> Result<(), Fault> {
    route.go_to(game, from.min(route.end()))?;
    for tick in from + 1..=route.end() {
        route.repeat_tick(game)?;
        // Asking costs more in a crowded world, so it is done less often there.
        if !tick.is_multiple_of(1 + game.world().population() as u32 / 100) {
            continue;
        }
        let standings = game.spawner_blockers()?;
        let is_allowed = |&index: &usize| {
            let rule = &rules[index];
            let (_, hindrances) = &standings[rule.spawner];
            tick >= game.content.spawners[rule.spawner].start && hindrances[rule.number].is_none()
        };
        if !goes_on(tick, asked.iter().copied().filter(is_allowed).collect()) {
            break;
        }
    }
    Ok(())
}

/// The tick of real play at which some rules were first allowed.
struct Opening {
    tick: u32,
    rules: Vec<usize>,
}

impl Baseline {
    pub const SEED: u64 = 1;

    /// The first baseline is silent from the start. The others are for rules that only real play allows.
    /// `run_ticks` is the length of a whole run.
    pub fn all(pool: &WorkerPool, game: &mut Game, run_ticks: u32) -> Result<Vec<Self>, Fault> {
        let start = Route::begin(game, Self::SEED)?;
        let silent = Self::silent(pool, game, start.clone(), run_ticks)?;
        let later = if silent.is_whole { silent.after_real_play(pool, game, start, run_ticks)? } else { Vec::new() };
        let mut all: Vec<Self> = [silent].into_iter().chain(later).collect();
        Self::add_other_openings(pool, game, &mut all, run_ticks)?;
        Ok(all)
    }

    /// A rule may wait for what was chosen in the title, such as a hard mode.
    fn add_other_openings(
        pool: &WorkerPool,
        game: &mut Game,
        all: &mut Vec<Self>,
        run_ticks: u32,
    ) -> Result<(), Fault> {
        let first = all[0].route.clone();
        first.go_to_interlude(game, 0)?;
        if !game.is_in_interlude() {
            return Ok(());
        }
        for way in ways::choices(game)?.open.iter().skip(1).take(MOST_OPENINGS) {
            let mut waiting = all[0].waiting();
            waiting.retain(|&rule| all.iter().all(|known| known.rules[rule].allowed_at.is_empty()));
            if waiting.is_empty() || pool.is_late() {
                break;
            }
            let route = first.with_way(game, 0, way)?;
            let mut other = Self::silent(pool, game, route, run_ticks)?;
            for (index, rule) in other.rules.iter_mut().enumerate() {
                rule.is_own = waiting.contains(&index) && !rule.allowed_at.is_empty();
            }
            if other.rules.iter().any(|rule| rule.is_own) {
                all.push(other);
            }
        }
        Ok(())
    }

    /// Plays `run_ticks` at a time, until every rule has been allowed or has been waited for long enough.
    fn silent(pool: &WorkerPool, game: &mut Game, mut route: Route, run_ticks: u32) -> Result<Self, Fault> {
        let mut rules = Vec::new();
        let mut last_tick = run_ticks.max(LONGEST_WAIT);
        for (index, spawner) in game.content.spawners.iter().enumerate().filter(|(_, spawner)| spawner.limit > 0) {
            for (number, rule) in spawner.rules.iter().enumerate().filter(|(_, rule)| rule.weight > 0.0) {
                last_tick = last_tick.max(rule.after.max(spawner.start).min(LATEST_TICK) + 2 * CLEARING);
                rules.push(WatchedRule {
                    spawner: index,
                    number,
                    kind: rule.kind,
                    allowed_at: Vec::new(),
                    is_own: true,
                });
            }
        }
        route.tools = silence(&game.content, |_| 1);
        let mut baseline = Self { route, rules, is_whole: true };
        let mut search = pool.search(game);
        while baseline.is_whole && baseline.route.end() < last_tick && !baseline.waiting().is_empty() {
            let from = baseline.route.end();
            baseline.is_whole = prolong(&mut search, game, &mut baseline.route, (from + run_ticks).min(last_tick));
            baseline.note_allowed_rules(game, from)?;
        }
        Ok(baseline)
    }

    /// The rules that have not been allowed yet.
    fn waiting(&self) -> Vec<usize> {
        (0..self.rules.len()).filter(|&rule| self.rules[rule].allowed_at.is_empty()).collect()
    }

    fn note_allowed_rules(&mut self, game: &mut Game, from: u32) -> Result<(), Fault> {
        watch_rules(game, &self.route, from, &self.rules.clone(), &self.waiting(), |tick, allowed| {
            for rule in allowed {
                self.rules[rule].allowed_at.push(tick);
            }
            true
        })
    }

    /// A rule may wait for so many jumps, or for obstacles to have passed. So the game is also played with its
    /// spawners on, and a baseline branches off wherever a waiting rule is first allowed.
    fn after_real_play(
        &self,
        pool: &WorkerPool,
        game: &mut Game,
        mut route: Route,
        run_ticks: u32,
    ) -> Result<Vec<Self>, Fault> {
        let mut search =
            Search::assisting(&game.content, pool.keys, pool.limit(), Some(RandomPlayer::new(0, pool.keys)));
        let mut waiting = self.waiting();
        let mut branches = Vec::new();
        let mut survives = true;
        while survives && !waiting.is_empty() && route.end() < LONGEST_WAIT && search.spent < PLAY_WORK {
            let mut from = route.end();
            survives = prolong(&mut search, game, &mut route, from + CLEARING);
            while !waiting.is_empty() {
                let Some(opening) = self.next_opening(game, &route, from, &waiting)? else { break };
                branches.push(self.branch(pool, game, &route, &opening, run_ticks)?);
                waiting.retain(|rule| !opening.rules.contains(rule));
                from = opening.tick;
            }
        }
        Ok(branches)
    }

    fn next_opening(
        &self,
        game: &mut Game,
        route: &Route,
        from: u32,
        waiting: &[usize],
    ) -> Result<Option<Opening>, Fault> {
        let mut opening = None;
        watch_rules(game, route, from, &self.rules, waiting, |tick, rules| {
            if !rules.is_empty() {
                opening = Some(Opening { tick, rules });
            }
            opening.is_none()
        })?;
        Ok(opening)
    }

    /// A baseline that follows `real_play` up to an opening, and is silent from there on.
    fn branch(
        &self,
        pool: &WorkerPool,
        game: &mut Game,
        real_play: &Route,
        opening: &Opening,
        run_ticks: u32,
    ) -> Result<Self, Fault> {
        let tick = opening.tick;
        let mut route = real_play.clone();
        route.tools = silence(&game.content, |_| tick);
        route.truncate(tick - 1);
        route.go_to(game, tick - 1)?;
        route.play_by(game, real_play.input(tick), real_play.way_after(tick))?;
        let mut search = pool.search(game);
        // Any other past might not allow the rules.
        search.floor = tick;
        let is_whole = prolong(&mut search, game, &mut route, tick + CLEARING + run_ticks);

        let mut branch = Self { route, rules: self.rules.clone(), is_whole };
        for (index, rule) in branch.rules.iter_mut().enumerate() {
            rule.allowed_at.clear();
            rule.is_own = opening.rules.contains(&index);
        }
        branch.note_allowed_rules(game, tick + CLEARING)?;
        // A rule that is allowed only for a moment must come then, among whatever is still there.
        for rule in &mut branch.rules {
            if rule.is_own && rule.allowed_at.is_empty() {
                rule.allowed_at.push(tick);
            }
        }
        Ok(branch)
    }

    /// The same run for a player who gets no pickup, as far as that can be survived.
    pub fn without_pickups(&self, pool: &WorkerPool, game: &mut Game) -> Result<Self, Fault> {
        let content = game.content.clone();
        let mut route = self.route.clone();
        route.truncate(0);
        route.withholds_pickups = true;
        route.go_to(game, 0)?;
        // A pickup may do its work without a contact, so its spawner is silenced too.
        for (index, spawner) in content.spawners.iter().enumerate() {
            if spawner.rules.iter().all(|rule| content.pickups().contains(&rule.kind)) {
                route.tools.push(ToolUse { tick: 1, tool: bring_only(&content, index, &[], Luck::Seeded(0)) });
            }
        }
        // The same keys are pressed for as long as they work, since a rule may be waiting for them.
        while route.end() < self.route.end() && !game.has_lost() {
            let tick = route.end() + 1;
            route.play_by(game, self.route.input(tick), self.route.way_after(tick))?;
        }
        let mut search = Search::assisting(&content, pool.keys, pool.limit(), None);
        let survives = prolong(&mut search, game, &mut route, self.route.end());
        Ok(Self { route, rules: self.rules.clone(), is_whole: survives && self.is_whole })
    }

    /// Whether the run ended before some rule had its turn, and no other run saw that rule either.
    pub fn has_missed_a_rule(&self, seen: &Sightings) -> bool {
        !self.is_whole && self.rules.iter().any(|rule| rule.is_own && !seen.includes(rule.kind))
    }

    /// Up to `count` ticks, spread from the earliest to the latest, at which all of these rules are allowed.
    pub fn moments(&self, rules: &[usize], count: usize) -> Vec<u32> {
        let allowed_at = |&rule: &usize| &self.rules[rule].allowed_at;
        let allows_all = |tick: &u32| rules.iter().map(allowed_at).all(|ticks| ticks.binary_search(tick).is_ok());
        let mut ticks: Vec<u32> = allowed_at(&rules[0]).iter().copied().filter(allows_all).collect();
        if ticks.is_empty() {
            // A rule that was allowed only after the others were last asked is still tried beside them.
            ticks = rules.iter().map(allowed_at).max_by_key(|ticks| ticks.first()).cloned().unwrap_or_default();
        }
        let last = ticks.len().saturating_sub(1);
        let mut chosen: Vec<u32> =
            (0..count).filter_map(|step| ticks.get(step * last / (count - 1)).copied()).collect();
        chosen.dedup();
        chosen
    }
}
