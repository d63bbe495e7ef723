//! Searches scenes and whole runs, and says what came of them.

use super::backdrop::{Backdrop, Rule, collides};
use super::crew::Crew;
use super::detour::{self, Detour};
use super::placements::Placements;
use super::route::Route;
use super::scenes::{Plan, luck};
use super::search::{Doom, Outcome};
use super::timing::{self, Timing};
use super::whim::roam;
use crate::content::Content;
use crate::fault::{Fault, Faults};
use crate::runtime::{Game, Luck};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

/// A rule alone is tried with so many kinds of luck at so many ticks, and between those with the two extremes.
const LUCKS: u64 = 12;
const MOMENTS: usize = 5;
const BRIEF_MOMENTS: usize = 25;
/// About how many scenes the pairs of rules share between them.
const PAIR_SCENES: usize = 400;

/// One rule of a backdrop, or two that come one after the other.
type Job<'a> = (&'a Backdrop, Vec<usize>);

/// How one search ended, and the route that shows it.
pub struct Attempt {
    pub seed: u64,
    pub route: Route,
    /// The types that were made to come, if it was a scene.
    pub forced: Vec<usize>,
    pub outcome: Result<Outcome, Fault>,
}

#[derive(Default)]
pub struct Survey {
    /// Every whole run, and each scene that was not survived.
    pub attempts: Vec<Attempt>,
    pub scenes: usize,
    /// By type: the hardest variant at its earliest and at its latest tick.
    pub timings: Vec<(usize, Vec<Timing>)>,
    pub seen: Placements,
    /// Set if time ran out before every scene was tried.
    pub cut_short: bool,
    /// For the rules that can only be passed after another past, a backdrop that has it.
    detours: Vec<(usize, Backdrop)>,
}

impl Survey {
    /// Each rule alone, then each pair of the rules that passed, then whole runs if those passed too.
    pub fn new(
        crew: &Crew,
        content: &Content,
        backdrops: &[Backdrop],
        seeds: &[u64],
        ticks: u32,
    ) -> Result<Self, Faults> {
        let mut survey = Self::default();
        let mut alone: Vec<Job> = Vec::new();
        for backdrop in backdrops {
            alone.extend(
                (0..backdrop.rules.len())
                    .filter(|&rule| backdrop.rules[rule].is_own)
                    .map(|rule| (backdrop, vec![rule])),
            );
        }
        for part in crew.run("each spawn rule", &alone, |game, job| scenes(crew, game, job, LUCKS))? {
            survey.add(part);
        }

        let detours = std::mem::take(&mut survey.detours);
        let mut pairs: Vec<Job> = backdrops.iter().flat_map(|backdrop| survey.pairs(content, backdrop)).collect();
        for (backdrop, rules) in &mut pairs {
            *backdrop = detours.iter().find(|(rule, _)| rules.contains(rule)).map_or(backdrop, |(_, other)| other);
        }
        let tries = (PAIR_SCENES / 2 / pairs.len().max(1)).clamp(3, 16) as u64;
        for part in crew.run("each pair of rules", &pairs, |game, job| scenes(crew, game, job, tries))? {
            survey.add(part);
        }

        let has_passed = survey.attempts.is_empty();
        let whole = |game: &mut Game, &seed: &u64| -> Result<Self, Fault> {
            let mut part = Self::default();
            // An error that only an unhurtable player can reach is no finding.
            _ = roam(game, seed, |game| {
                part.seen.observe(&game.world());
                game.tick() < ticks && !crew.is_late()
            });
            part.attempts.extend(has_passed.then(|| whole_run(crew, game, seed, ticks)).transpose()?);
            Ok(part)
        };
        for part in crew.run("whole runs", seeds, whole)? {
            survey.add(part?);
        }
        Ok(survey)
    }

    /// In both orders where they share a spawner.
    fn pairs<'a>(&self, content: &Content, backdrop: &'a Backdrop) -> Vec<Job<'a>> {
        let has_failed = |kind: usize| self.attempts.iter().any(|attempt| attempt.forced == [kind]);
        let is_fit = |(_, rule): &(usize, &Rule)| {
            collides(content, rule.kind) && !has_failed(rule.kind) && !rule.open.is_empty()
        };
        let (fit, mut pairs) = (backdrop.rules.iter().enumerate().filter(is_fit), Vec::new());
        for (a, first) in fit.clone() {
            let is_new = |&(b, second): &(usize, &Rule)| {
                (a < b || first.spawner == second.spawner) && (first.is_own || second.is_own)
            };
            pairs.extend(fit.clone().filter(is_new).map(|(b, _)| (backdrop, vec![a, b])));
        }
        pairs
    }

    fn add(&mut self, part: Self) {
        self.attempts.extend(part.attempts);
        self.timings.extend(part.timings);
        self.detours.extend(part.detours);
        self.seen.merge(&part.seen);
        (self.scenes, self.cut_short) = (self.scenes + part.scenes, self.cut_short || part.cut_short);
    }
}

/// Searches one run from its start to the tick `end`.
fn whole_run(crew: &Crew, game: &mut Game, seed: u64, end: u32) -> Result<Attempt, Fault> {
    game.restart(seed)?;
    let mut route = Route::new(game)?;
    loop {
        let outcome = crew.search(game).extend(game, &mut route, end);
        let Ok(Outcome::Impossible(Doom { from_tick, .. })) = outcome else {
            return Ok(Attempt { seed, route, forced: Vec::new(), outcome });
        };
        match detour::for_run(crew, game, &route, (from_tick, end)) {
            Some(other) => route = other,
            None => return Ok(Attempt { seed, route, forced: Vec::new(), outcome }),
        }
    }
}

/// The ticks at which to try a rule or a pair, each with the kinds of luck to try there.
fn schedule(content: &Content, backdrop: &Backdrop, rules: &[usize], tries: u64) -> Vec<(u32, Vec<Luck>)> {
    let lucks = |count| (0..count).map(luck).collect::<Vec<_>>();
    let at = |ticks: Vec<u32>, lucks: Vec<Luck>| ticks.into_iter().map(move |tick| (tick, lucks.clone()));
    match *rules {
        [rule] if !collides(content, backdrop.rules[rule].kind) => {
            at(backdrop.moments(rules, 2), lucks(1)).take(1).collect()
        }
        [rule] => {
            let all = [lucks(tries), backdrop.luck_of_each_position(content, rule)].concat();
            let brief = at(backdrop.moments(rules, BRIEF_MOMENTS), lucks(2));
            brief.chain(at(backdrop.moments(rules, MOMENTS), all)).collect::<BTreeMap<_, _>>().into_iter().collect()
        }
        _ => at(backdrop.moments(rules, 2), lucks(tries)).collect(),
    }
}

/// Tries the scenes of one rule or pair, up to the first that is not survived.
fn scenes(crew: &Crew, game: &mut Game, (backdrop, rules): &Job, tries: u64) -> Survey {
    let forced: Vec<usize> = rules.iter().map(|&rule| backdrop.rules[rule].kind).collect();
    let (schedule, mut backdrop) = (schedule(&game.content, backdrop, rules, tries), Cow::Borrowed(*backdrop));
    let (mut part, mut timings) = (Survey::default(), Vec::new());
    for (number, (tick, lucks)) in schedule.iter().enumerate() {
        let is_timed =
            rules.len() == 1 && collides(&game.content, forced[0]) && [0, schedule.len() - 1].contains(&number);
        let (mut hardest, mut tried) = (None::<Timing>, BTreeSet::new());
        for plan in lucks.iter().map(|&luck| Plan { rules, tick: *tick, luck }) {
            part.cut_short |= crew.is_late();
            let scene = (!part.cut_short).then(|| backdrop.scene(game, plan, &mut part.seen)).flatten();
            let Some(scene) = scene.filter(|scene| tried.insert(scene.signature)) else { continue };
            let mut route = scene.route.clone();
            let outcome = crew.search(game).extend(game, &mut route, scene.end);
            part.scenes += 1;
            let is_doomed = matches!(outcome, Ok(Outcome::Impossible(_)));
            let detour = is_doomed.then(|| detour::for_scene(crew, game, &backdrop, plan)).flatten();
            match (&outcome, detour) {
                (Ok(Outcome::Survived), _) if is_timed => hardest = timing::harder(crew, game, &scene, hardest),
                (Ok(Outcome::Survived), _) | (_, Some(Detour::Unreal)) => {}
                (_, Some(Detour::Found(other))) => {
                    if let Some(scene) = is_timed.then(|| other.scene(game, plan, &mut part.seen)).flatten() {
                        hardest = timing::harder(crew, game, &scene, hardest);
                    }
                    backdrop = Cow::Owned(other);
                }
                _ => {
                    part.attempts.push(Attempt { seed: Backdrop::SEED, route, forced, outcome });
                    return part;
                }
            }
        }
        timings.extend(hardest);
    }
    part.timings.extend((!timings.is_empty()).then(|| (forced[0], timings)));
    if let Cow::Owned(backdrop) = backdrop {
        part.detours.push((rules[0], backdrop));
    }
    part
}
