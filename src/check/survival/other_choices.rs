//! The exhaustive search goes back only some seconds. So before a run counts as lost, every other choice is tried in
//! each menu that it has gone through, however long ago.

use super::baseline::{Baseline, prolong};
use super::doubt::Doubt;
use super::scenario::ScenarioPlan;
use super::search::Outcome;
use crate::check::hitboxes::sightings::Sightings;
use crate::check::play::route::Route;
use crate::check::play::ways::{self, Waits, Way};
use crate::check::play::workers::WorkerPool;
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::Relevant;

/// After this much work no further choice is tried, and after the second amount no further way to wait or to press.
const MOST_WORK: u64 = 12_000_000;
const WORK_FOR_WAITS: u64 = 300_000;

pub enum Retrial {
    /// This route gets past.
    Passed(Route),
    /// With a doubt, unless every choice was proved to lose.
    Lost(Option<Doubt>),
}

/// Plays on from a route that has just made another choice, and gives how that ends and the work that it took.
type Attempt<'a> = dyn FnMut(&mut Game, &mut Route) -> (Outcome, u64) + 'a;

/// Looks for choices with which a lost run gets to the tick `goal`.
pub fn for_run(pool: &WorkerPool, game: &mut Game, lost: &Route, outcome: &Outcome, goal: u32) -> Retrial {
    let mut attempt = |game: &mut Game, route: &mut Route| {
        let mut search = pool.search(game);
        search.floor = route.end();
        // A run that ends with a script's error is worth going on with, since that reports it.
        (search.extend(game, route, goal).unwrap_or(Outcome::Survived), search.spent)
    };
    Retrier { pool, attempt: &mut attempt, spent: 0 }.retry(game, lost, outcome, 0)
}

/// A scenario of a baseline that ends with the tick `end`.
#[derive(Clone, Copy)]
pub struct LostScenario<'a> {
    pub baseline: &'a Baseline,
    pub plan: ScenarioPlan<'a>,
    pub route: &'a Route,
    pub end: u32,
}

/// Looks for choices with which a lost scenario is survived, or never comes.
pub fn for_scenario(pool: &WorkerPool, game: &mut Game, lost: LostScenario, outcome: &Outcome) -> Retrial {
    let LostScenario { baseline, plan, .. } = lost;
    let mut attempt = |game: &mut Game, route: &mut Route| {
        let mut search = pool.search(game);
        search.floor = route.end();
        let mut end = lost.end;
        if route.end() < plan.tick {
            route.tools = baseline.route.tools.clone();
            if !prolong(&mut search, game, route, plan.tick - 1) {
                return (Outcome::Unproven(None), search.spent);
            }
            let other = Baseline { route: route.clone(), rules: baseline.rules.clone(), is_whole: true };
            let Some(scenario) = other.scenario(game, plan, &mut Sightings::default()) else {
                return (Outcome::Survived, search.spent);
            };
            (*route, end) = (scenario.route, scenario.end);
        }
        (search.extend(game, route, end).unwrap_or(Outcome::Unproven(None)), search.spent)
    };
    Retrier { pool, attempt: &mut attempt, spent: 0 }.retry(game, lost.route, outcome, 0)
}

struct Retrier<'a> {
    pool: &'a WorkerPool,
    attempt: &'a mut Attempt<'a>,
    spent: u64,
}

/// The ways through one interlude that a route has not taken.
#[derive(Default)]
struct Others {
    scene: Option<usize>,
    choices: Vec<Way>,
    /// These differ in when keys are pressed, or which together. As of all inputs that long ago, only some are tried.
    variants: Vec<Way>,
    are_all_choices: bool,
}

impl Others {
    fn find(game: &mut Game, route: &Route, tick: u32) -> Result<Self, Fault> {
        route.go_to_interlude(game, tick)?;
        let scene = ways::top_scene(game);
        let is_waiting = game.world().is_waiting(&game.content);
        if !is_waiting || game.is_over() {
            return Ok(Self { are_all_choices: true, ..Self::default() });
        }
        let found = ways::choices(game)?;
        let mut variants = ways::every(game, Waits::Merged)?.open;
        variants.extend(ways::every(game, Waits::Apart)?.open);

        let mut relevant = Relevant::timeless(&game.content);
        relevant.buttons = false;
        route.go_to(game, tick)?;
        let taken = game.search_key(&relevant)?;
        let mut choices = Vec::new();
        for way in found.open {
            route.with_way(game, tick, &way)?;
            if game.search_key(&relevant)? != taken {
                choices.push(way);
            }
        }
        let are_all_choices = matches!(found.doubt, None | Some(Doubt::StartsOver));
        Ok(Self { scene, choices, variants, are_all_choices })
    }
}

impl Retrier<'_> {
    /// Tries the interludes from the tick `first` on that the search has not gone back past, the latest first.
    fn retry(&mut self, game: &mut Game, lost: &Route, outcome: &Outcome, first: u32) -> Retrial {
        let last = match outcome {
            Outcome::Impossible(dead_end) => dead_end.from_tick,
            _ => lost.end(),
        };
        let mut doubt = None;
        for tick in lost.interludes().rev().filter(|tick| (first..=last).contains(tick)) {
            let others = Others::find(game, lost, tick).unwrap_or_default();
            let mut is_settled = others.are_all_choices;
            for way in &others.choices {
                match self.try_choice(game, lost, tick, way) {
                    Retrial::Passed(route) => return Retrial::Passed(route),
                    Retrial::Lost(doubt) => is_settled &= doubt.is_none(),
                }
            }
            let enough = self.spent + WORK_FOR_WAITS;
            for way in &others.variants {
                if self.spent > enough || self.is_used_up() {
                    break;
                }
                if let Some((route, Outcome::Survived)) = self.try_way(game, lost, tick, way) {
                    return Retrial::Passed(route);
                }
            }
            doubt = doubt.or((!is_settled).then_some(Doubt::Choices(others.scene)));
        }
        Retrial::Lost(doubt)
    }

    fn is_used_up(&self) -> bool {
        self.spent > MOST_WORK || self.pool.is_late()
    }

    fn try_choice(&mut self, game: &mut Game, lost: &Route, tick: u32, way: &[u64]) -> Retrial {
        let unsure = Retrial::Lost(Some(Doubt::Choices(None)));
        let Some((route, outcome)) = self.try_way(game, lost, tick, way) else { return unsure };
        if matches!(outcome, Outcome::Survived) {
            return Retrial::Passed(route);
        }
        match self.retry(game, &route, &outcome, tick + 1) {
            Retrial::Lost(None) if !matches!(outcome, Outcome::Impossible(_)) => unsure,
            retrial => retrial,
        }
    }

    fn try_way(&mut self, game: &mut Game, lost: &Route, tick: u32, way: &[u64]) -> Option<(Route, Outcome)> {
        if self.is_used_up() {
            return None;
        }
        let mut route = lost.with_way(game, tick, way).ok()?;
        let (outcome, work) = (self.attempt)(game, &mut route);
        self.spent += work + way.len() as u64;
        Some((route, outcome))
    }
}
