//! Searches scenarios and whole runs, and gathers what came of them.

use super::baseline::Baseline;
use super::detour::{self, Detour};
use super::other_choices::{self, LostScenario, Retrial};
use super::scenario::{ScenarioPlan, nth_luck};
use super::search::{MARGIN, Outcome};
use crate::check::difficulty::reaction::{PlayedSpan, Reaction};
use crate::check::difficulty::sequences::{Sequence, Timed, Timer};
use crate::check::difficulty::thrown::{self, Leg};
use crate::check::difficulty::timing::{self, Measurement, Quiet};
use crate::check::difficulty::window::TIGHT;
use crate::check::hitboxes::sightings::Sightings;
use crate::check::play::random_player::{play_at_random, play_on_at_random};
use crate::check::play::roles::{brought_by, is_in_play, is_obstacle};
use crate::check::play::route::Route;
use crate::check::play::workers::WorkerPool;
use crate::check::play::{run, ways};
use crate::content::Content;
use crate::fault::{Fault, Faults};
use crate::runtime::{Game, Luck};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

/// A rule alone is tried at this many ticks with the two extremes of luck.
const BRIEF_MOMENTS: usize = 25;
/// At this many of those ticks, a rule alone is tried with [`LUCKS`] kinds of luck.
const THOROUGH_MOMENTS: usize = 5;
const LUCKS: u64 = 12;
/// How many ticks of each declared scene are looked at.
const GLIMPSE: u32 = 600;
/// About how many scenarios the pairs of rules share between them.
const PAIR_SCENARIOS: usize = 400;

/// One rule of a baseline, or two that come one after the other.
struct Job<'a> {
    baseline: &'a Baseline,
    quiet: Quiet<'a>,
    rules: Vec<usize>,
}

/// What it takes to time the rules of a baseline by themselves.
struct Stripped {
    /// The same baseline without pickups, if the game has any.
    bare: Option<Baseline>,
    /// The types that scripts throw in it.
    thrown: Vec<usize>,
}

impl Stripped {
    fn new(pool: &WorkerPool, game: &mut Game, baseline: &Baseline) -> Self {
        let is_needed = !game.content.pickups().is_empty() && !baseline.rules.is_empty();
        // An error that only a player without pickups can reach is no finding.
        let bare = is_needed.then(|| baseline.without_pickups(pool, game).ok()).flatten();
        let throws = thrown::along(game, &Leg { route: baseline.route.clone(), from: 0 });
        let thrown: BTreeSet<usize> = throws.iter().map(|throw| throw.kind).collect();
        Self { bare, thrown: Vec::from_iter(thrown) }
    }
}

/// How one search ended, and the route that shows it.
pub struct Attempt {
    pub seed: u64,
    pub route: Route,
    /// The types that a scenario made come. A whole run has none.
    pub forced: Vec<usize>,
    pub outcome: Result<Outcome, Fault>,
}

#[derive(Default)]
pub struct Survey {
    /// Every whole run, and each scenario that was not survived.
    pub attempts: Vec<Attempt>,
    /// How many scenarios were searched.
    pub scenarios: usize,
    /// One for each type that is in play, and was passed alone.
    pub measurements: Vec<Measurement>,
    /// Those that are too tight for a person.
    pub sequences: Vec<Sequence>,
    /// Whether some run could not be timed to its end.
    pub has_untimed_sequences: bool,
    /// The types of each scenario that only another choice in a menu gets past.
    pub avoided: BTreeSet<Vec<usize>>,
    /// The scenes in which a whole run had a choice.
    pub chosen_in: BTreeSet<usize>,
    /// Those of the measurements, and those of whole runs.
    pub reactions: Vec<Reaction>,
    pub seen: Sightings,
    /// Set if time ran out before every scenario was tried.
    pub cut_short: bool,
    /// For each rule that can only be passed after another past, a baseline with that past.
    detours: Vec<(usize, Baseline)>,
    /// One survived scenario of each rule, for what its entities throw.
    passed: Vec<Leg>,
}

impl Survey {
    /// Each rule alone, then each pair of the rules that passed, then whole runs if those passed too.
    pub fn new(
        pool: &WorkerPool,
        content: &Content,
        baselines: &[Baseline],
        seeds: &[u64],
        run_ticks: u32,
    ) -> Result<Self, Faults> {
        let mut survey = Self::default();
        let stripped = pool.run("runs without pickups", baselines, |game, it| Stripped::new(pool, game, it))?;
        survey.try_each_rule(pool, content, baselines, &stripped)?;
        survey.try_each_pair(pool, content, baselines)?;
        survey.try_whole_runs(pool, seeds, run_ticks)?;
        if timing::is_timed(content, pool.keys) {
            let bare = baselines.iter().zip(&stripped).map(|(usual, it)| it.bare.as_ref().unwrap_or(usual));
            let bare: Vec<&Baseline> = bare.collect();
            survey.time_what_is_thrown(pool, &bare)?;
            survey.time_sequences(pool, content, &bare)?;
        }
        survey.watch_for_ambushes(pool, seeds[0], run_ticks)?;
        survey.look_into_scenes(pool, content, seeds[0], run_ticks.min(GLIMPSE))?;
        Ok(survey)
    }

    fn try_each_rule(
        &mut self,
        pool: &WorkerPool,
        content: &Content,
        baselines: &[Baseline],
        stripped: &[Stripped],
    ) -> Result<(), Faults> {
        let mut jobs = Vec::new();
        for (baseline, Stripped { bare, thrown }) in baselines.iter().zip(stripped) {
            for (index, rule) in baseline.rules.iter().enumerate().filter(|(_, rule)| rule.is_own) {
                let bare = bare.as_ref().filter(|_| is_obstacle(content, rule.kind));
                jobs.push(Job { baseline, quiet: Quiet { bare, thrown }, rules: vec![index] });
            }
        }
        for part in pool.run("each spawn rule", &jobs, |game, job| try_scenarios(pool, game, job, LUCKS))? {
            self.merge(part);
        }
        Ok(())
    }

    fn try_each_pair(&mut self, pool: &WorkerPool, content: &Content, baselines: &[Baseline]) -> Result<(), Faults> {
        let detours = std::mem::take(&mut self.detours);
        let mut jobs: Vec<Job> = baselines.iter().flat_map(|baseline| self.pairs(content, baseline)).collect();
        for job in &mut jobs {
            if let Some((_, detour)) = detours.iter().find(|(rule, _)| job.rules.contains(rule)) {
                job.baseline = detour;
            }
        }
        let lucks = lucks_for_pairs(jobs.len());
        for part in pool.run("each pair of rules", &jobs, |game, job| try_scenarios(pool, game, job, lucks))? {
            self.merge(part);
        }
        Ok(())
    }

    /// Two rules of one spawner are a pair in both orders, and a rule is a pair with itself.
    fn pairs<'a>(&self, content: &Content, baseline: &'a Baseline) -> Vec<Job<'a>> {
        let has_failed = |kind: usize| self.attempts.iter().any(|attempt| attempt.forced == [kind]);
        let mut candidates: Vec<_> = baseline.rules.iter().enumerate().collect();
        candidates.retain(|(_, rule)| {
            is_in_play(content, rule.kind) && !has_failed(rule.kind) && !rule.allowed_at.is_empty()
        });
        let mut jobs = Vec::new();
        for &(first_index, first) in &candidates {
            for &(second_index, second) in &candidates {
                let is_new_order = first_index < second_index || first.spawner == second.spawner;
                if is_new_order && (first.is_own || second.is_own) {
                    jobs.push(Job { baseline, quiet: Quiet::default(), rules: vec![first_index, second_index] });
                }
            }
        }
        jobs
    }

    /// Each seed is played at random, so that the lint sees where things go. It is searched only if no scenario failed.
    fn try_whole_runs(&mut self, pool: &WorkerPool, seeds: &[u64], run_ticks: u32) -> Result<(), Faults> {
        let has_passed = self.attempts.is_empty();
        let try_seed = |game: &mut Game, &seed: &u64| -> Result<Self, Fault> {
            let mut part = Self::default();
            // An error that only an unhurtable player can reach is no finding.
            _ = play_at_random(game, seed, |game| {
                part.seen.observe(&game.content, &game.world());
                game.played() < run_ticks && !pool.is_late()
            });
            if has_passed {
                let attempt = search_whole_run(pool, game, seed, run_ticks)?;
                // A script's error is in the attempt already.
                _ = note_types(game, &attempt.route, &mut part.seen);
                _ = note_choices(game, &attempt.route, &mut part.chosen_in);
                part.attempts.push(attempt);
            }
            Ok(part)
        };
        for part in pool.run("whole runs", seeds, try_seed)? {
            self.merge(part?);
        }
        Ok(())
    }

    /// A type that both a rule and a script bring keeps the harder of its two measurements.
    fn time_what_is_thrown(&mut self, pool: &WorkerPool, baselines: &[&Baseline]) -> Result<(), Faults> {
        let whole_runs = self.attempts.iter().filter(|attempt| attempt.forced.is_empty());
        let routes = baselines.iter().map(|baseline| &baseline.route).chain(whole_runs.map(|attempt| &attempt.route));
        let mut legs: Vec<Leg> = routes.map(|route| Leg { route: route.clone(), from: 0 }).collect();
        legs.append(&mut self.passed);
        for measured in thrown::measure_all(pool, &legs)?.into_iter().filter(|measured| measured.timing.is_some()) {
            self.reactions.extend(&measured.reactions);
            match self.measurements.iter_mut().find(|known| known.kind == measured.kind) {
                Some(known) if measured.narrowest() < known.narrowest() => *known = measured,
                Some(_) => {}
                None => self.measurements.push(measured),
            }
        }
        Ok(())
    }

    /// Each pair of rules and each whole run, if all could be survived.
    fn time_sequences(&mut self, pool: &WorkerPool, content: &Content, baselines: &[&Baseline]) -> Result<(), Faults> {
        if self.attempts.iter().any(|attempt| !matches!(attempt.outcome, Ok(Outcome::Survived))) {
            self.has_untimed_sequences = true;
            return Ok(());
        }
        let tight = self.measurements.iter().filter(|measured| measured.narrowest() < TIGHT);
        let tight: Vec<usize> = tight.flat_map(|measured| brought_by(content, measured.kind)).collect();
        let timer = Timer { pool, tight: &tight };
        let mut pairs: Vec<Job> = baselines.iter().flat_map(|baseline| self.pairs(content, baseline)).collect();
        let lucks = lucks_for_pairs(pairs.len());
        pairs.retain(|job| job.rules.iter().all(|&rule| is_obstacle(content, job.baseline.rules[rule].kind)));
        // What cannot be passed without a pickup is timed only in the whole runs, which then keep theirs.
        let helped = self.measurements.iter().filter(|measured| measured.needs_pickups);
        let helped: Vec<usize> = helped.map(|measured| measured.kind).collect();
        pairs.retain(|job| job.rules.iter().all(|&rule| !helped.contains(&job.baseline.rules[rule].kind)));
        self.has_untimed_sequences |= !helped.is_empty();
        let time_run = |game: &mut Game, run: &Attempt| time_run(&timer, game, run, helped.is_empty());
        let of_pairs = pool.run("timing of pairs", &pairs, |game, job| time_pair(&timer, game, job, lucks))?;
        let of_runs = pool.run("timing of whole runs", &self.attempts, time_run)?;
        for timed in of_pairs.into_iter().chain(of_runs) {
            self.sequences.extend(timed.sequences);
            self.has_untimed_sequences |= timed.has_gaps;
        }
        Ok(())
    }

    /// Scenarios show only what spawn rules bring, and only to a player who stands still. So a whole run is watched
    /// too, once without input and once with random keys.
    fn watch_for_ambushes(&mut self, pool: &WorkerPool, seed: u64, run_ticks: u32) -> Result<(), Faults> {
        let watch = |game: &mut Game, &player: &Option<u64>| -> Result<Vec<Reaction>, Fault> {
            let mut route = Route::begin(game, seed)?;
            route.withholds_pickups = true;
            Ok(PlayedSpan { route: &route, end: run_ticks, player }.reactions(pool, game))
        };
        for reactions in pool.run("reaction times", &[None, Some(0)], watch)? {
            self.reactions.extend(reactions?);
        }
        Ok(())
    }

    /// Plays the start of each declared scene at random, since no run may get there.
    fn look_into_scenes(&mut self, pool: &WorkerPool, content: &Content, seed: u64, ticks: u32) -> Result<(), Faults> {
        let glimpse = |game: &mut Game, &scene: &usize| {
            let mut seen = Sightings::default();
            // A scene may count on what earlier ones have done, so an error here is no finding.
            _ = game.restart_in(Some(scene), seed).and_then(|()| {
                play_on_at_random(game, seed, |game| {
                    seen.observe(&game.content, &game.world());
                    game.played() < ticks && !pool.is_late()
                })
            });
            seen
        };
        for mut seen in pool.run("scenes", &Vec::from_iter(0..content.scenes.len()), glimpse)? {
            // A glimpse is no run that got there.
            seen.scenes.clear();
            self.seen.merge(&seen);
        }
        Ok(())
    }

    /// The types whose scenarios needed a press, or were not survived.
    pub fn deadly_types(&self) -> Vec<usize> {
        let needs_a_press = |measured: &&Measurement| {
            let window = measured.timing.as_ref().and_then(|timing| timing.worst.window.as_ref());
            // A game of constant presses needs them whatever comes.
            window.is_some_and(|window| window.action.is_some() || window.ticks == 0)
        };
        let timed = self.measurements.iter().filter(needs_a_press).map(|measured| measured.kind);
        timed.chain(self.attempts.iter().flat_map(|attempt| attempt.forced.iter().copied())).collect()
    }

    fn merge(&mut self, part: Self) {
        self.attempts.extend(part.attempts);
        self.measurements.extend(part.measurements);
        self.reactions.extend(part.reactions);
        self.detours.extend(part.detours);
        self.passed.extend(part.passed);
        self.avoided.extend(part.avoided);
        self.chosen_in.extend(part.chosen_in);
        self.seen.merge(&part.seen);
        self.scenarios += part.scenarios;
        self.cut_short |= part.cut_short;
    }
}

/// Plays a route again, for the types, phases and scenes that only a player who can be hurt gets to see.
fn note_types(game: &mut Game, route: &Route, seen: &mut Sightings) -> Result<(), Fault> {
    route.go_to(game, 0)?;
    let mut missing: Vec<usize> = (0..game.content.kinds.len()).filter(|&kind| !seen.includes(kind)).collect();
    let has_phases = game.content.schema.layouts().any(|layout| !layout.phase_names.is_empty());
    let watches_all = has_phases || !game.content.scenes.is_empty();
    while (watches_all || !missing.is_empty()) && game.played() < route.end() && !game.is_over() {
        let tick = game.played() + 1;
        for &held in [route.input(tick)].iter().chain(route.way_after(tick)) {
            run::step(game, held)?;
            let world = game.world();
            if watches_all || missing.iter().any(|&kind| world.tables[kind].count() > 0) {
                seen.observe(&game.content, &world);
                missing.retain(|&kind| !seen.includes(kind));
            }
        }
    }
    Ok(())
}

/// Adds the scenes from which a route could have gone on in more than one way.
fn note_choices(game: &mut Game, route: &Route, scenes: &mut BTreeSet<usize>) -> Result<(), Fault> {
    for tick in route.interludes() {
        route.go_to_interlude(game, tick)?;
        let scene = ways::top_scene(game).filter(|scene| game.menu().is_some() && !scenes.contains(scene));
        if scene.is_some() && ways::choices(game)?.open.len() > 1 {
            scenes.extend(scene);
        }
    }
    Ok(())
}

/// Searches one run from its start to the tick `end`.
fn search_whole_run(pool: &WorkerPool, game: &mut Game, seed: u64, end: u32) -> Result<Attempt, Fault> {
    let mut route = Route::begin(game, seed)?;
    route.last_tick = end;
    let outcome = loop {
        let outcome = match pool.search(game).extend(game, &mut route, end) {
            Ok(lost @ (Outcome::Impossible(_) | Outcome::Unproven(_))) => lost,
            survived_or_failed => break survived_or_failed,
        };
        if let Outcome::Impossible(dead_end) = &outcome
            && let Some(detour) = detour::for_run(pool, game, &route, dead_end.from_tick, end)
        {
            route = detour;
            continue;
        }
        match other_choices::for_run(pool, game, &route, &outcome, end.min(route.end() + MARGIN)) {
            Retrial::Passed(other) => route = other,
            Retrial::Lost(doubt) => break Ok(outcome.with_doubt(doubt)),
        }
    };
    Ok(Attempt { seed, route, forced: Vec::new(), outcome })
}

fn lucks_for_pairs(pairs: usize) -> u64 {
    (PAIR_SCENARIOS / 2 / pairs.max(1)).clamp(3, 16) as u64
}

/// Up to the first scenario of the pair that is too tight.
fn time_pair(timer: &Timer, game: &mut Game, job: &Job, luck_count: u64) -> Timed {
    let mut all = Timed::default();
    for (tick, lucks) in schedule(&game.content, job, luck_count) {
        let mut signatures = BTreeSet::new();
        for luck in lucks {
            let plan = ScenarioPlan { rules: &job.rules, tick, luck };
            let scenario = job.baseline.scenario(game, plan, &mut Sightings::default());
            let Some(scenario) = scenario.filter(|scenario| signatures.insert(scenario.signature)) else { continue };
            let timed = timer.time(game, &scenario.route, scenario.end);
            all.sequences = timed.sequences;
            all.has_gaps |= timed.has_gaps;
            if !all.sequences.is_empty() || all.has_gaps {
                return all;
            }
        }
    }
    all
}

fn time_run(timer: &Timer, game: &mut Game, run: &Attempt, withholds_pickups: bool) -> Timed {
    let mut route = run.route.clone();
    route.truncate(0);
    route.withholds_pickups = withholds_pickups;
    let mut timed = timer.time(game, &route, run.route.end());
    for sequence in &mut timed.sequences {
        sequence.seed = Some(run.seed);
    }
    timed
}

/// The ticks at which to try a job, each with the kinds of luck to try there.
fn schedule(content: &Content, job: &Job, luck_count: u64) -> BTreeMap<u32, Vec<Luck>> {
    let Job { baseline, rules, .. } = job;
    let first_lucks = |count| (0..count).map(nth_luck).collect::<Vec<_>>();
    let mut schedule = BTreeMap::new();
    let mut try_at = |ticks: &[u32], lucks: Vec<Luck>| schedule.extend(ticks.iter().map(|&tick| (tick, lucks.clone())));
    match rules[..] {
        // What has no bearing on survival only has to be seen once.
        [rule] if !is_in_play(content, baseline.rules[rule].kind) => {
            if let Some(&earliest) = baseline.moments(rules, 2).first() {
                try_at(&[earliest], first_lucks(1));
            }
        }
        [rule] => {
            try_at(&baseline.moments(rules, BRIEF_MOMENTS), first_lucks(2));
            let all_lucks = [first_lucks(luck_count), baseline.luck_of_each_position(content, rule)].concat();
            try_at(&baseline.moments(rules, THOROUGH_MOMENTS), all_lucks);
        }
        _ => try_at(&baseline.moments(rules, 2), first_lucks(luck_count)),
    }
    schedule
}

/// Tries the scenarios of one job, up to the first that is not survived.
fn try_scenarios(pool: &WorkerPool, game: &mut Game, job: &Job, luck_count: u64) -> Survey {
    let forced: Vec<usize> = job.rules.iter().map(|&rule| job.baseline.rules[rule].kind).collect();
    let is_timed = forced.len() == 1 && is_in_play(&game.content, forced[0]);
    let schedule = schedule(&game.content, job, luck_count);
    let mut baseline = Cow::Borrowed(job.baseline);
    let mut part = Survey::default();
    let mut survived = Vec::new();
    for (&tick, lucks) in &schedule {
        let mut signatures = BTreeSet::new();
        for &luck in lucks {
            if pool.is_late() {
                part.cut_short = true;
                break;
            }
            let plan = ScenarioPlan { rules: &job.rules, tick, luck };
            let Some(scenario) = baseline.scenario(game, plan, &mut part.seen) else { continue };
            if !signatures.insert(scenario.signature) {
                continue;
            }
            let mut route = scenario.route.clone();
            let outcome = pool.search(game).extend(game, &mut route, scenario.end);
            part.scenarios += 1;
            let detour = match outcome {
                Ok(Outcome::Survived) => {
                    if forced.len() == 1 && part.passed.is_empty() {
                        part.passed.push(Leg { route, from: scenario.route.end() });
                    }
                    if is_timed {
                        survived.push((Some(plan), scenario));
                    }
                    continue;
                }
                Ok(Outcome::Impossible(_)) => detour::for_scenario(pool, game, &baseline, plan),
                Ok(Outcome::Unproven(_)) | Err(_) => None,
            };
            match detour {
                Some(Detour::Found(other)) => {
                    if is_timed && let Some(scenario) = other.scenario(game, plan, &mut part.seen) {
                        survived.push((Some(plan), scenario));
                    }
                    baseline = Cow::Owned(other);
                }
                Some(Detour::Unreal) => {}
                None => {
                    let lost = LostScenario { baseline: &baseline, plan, route: &route, end: scenario.end };
                    match outcome.as_ref().map(|outcome| other_choices::for_scenario(pool, game, lost, outcome)) {
                        Ok(Retrial::Passed(_)) => _ = part.avoided.insert(forced),
                        retrial => {
                            let doubt = if let Ok(Retrial::Lost(doubt)) = retrial { doubt } else { None };
                            let outcome = outcome.map(|outcome| outcome.with_doubt(doubt));
                            part.attempts.push(Attempt { seed: Baseline::SEED, route, forced, outcome });
                        }
                    }
                    return part;
                }
            }
        }
    }
    if !survived.is_empty() {
        let measurement = timing::measure(pool, game, forced[0], job.quiet, &survived);
        part.reactions.extend(&measurement.reactions);
        part.measurements.push(measurement);
    }
    if let Cow::Owned(baseline) = baseline {
        part.detours.push((job.rules[0], baseline));
    }
    part
}
