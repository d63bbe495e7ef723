//! Searches scenes and whole runs, and says what came of them.

use super::crew::Crew;
use super::placements::Placements;
use super::route::Route;
use super::scenes::{Backdrop, collides};
use super::search::Outcome;
use super::timing::{self, Timing};
use crate::fault::{Fault, Faults};
use crate::runtime::Game;

/// About how many scenes the pairs of rules share between them.
const PAIR_SCENES: usize = 400;

/// How one search ended, and the route that shows it.
pub struct Attempt {
    pub seed: u64,
    pub route: Route,
    /// The types that were made to come, if it was a scene.
    pub forced: Vec<usize>,
    pub outcome: Result<Outcome, Fault>,
}

impl Attempt {
    pub fn survived(&self) -> bool {
        matches!(self.outcome, Ok(Outcome::Survived))
    }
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
}

impl Survey {
    /// Each rule alone, then each pair of the rules that passed, then whole runs if those passed too.
    pub fn new(crew: &Crew, game: &Game, backdrop: &Backdrop, seeds: &[u64], ticks: u32) -> Result<Self, Faults> {
        let mut survey = Self::default();
        let alone: Vec<Vec<usize>> = (0..backdrop.rules.len()).map(|rule| vec![rule]).collect();
        crew.run("each spawn rule", &alone, |game, rules| scenes(crew, game, backdrop, rules, 12))?
            .into_iter()
            .for_each(|part| survey.add(part));

        let has_failed = |kind: usize| survey.attempts.iter().any(|attempt| attempt.forced == [kind]);
        let is_fit = |&rule: &usize| {
            collides(&game.content, backdrop.rules[rule].kind) && !has_failed(backdrop.rules[rule].kind)
        };
        let fit: Vec<usize> = (0..backdrop.rules.len()).filter(is_fit).collect();
        let is_new = |a: usize, b: usize| a < b || backdrop.rules[a].spawner == backdrop.rules[b].spawner;
        let pairs: Vec<Vec<usize>> =
            fit.iter().flat_map(|&a| fit.iter().filter(move |&&b| is_new(a, b)).map(move |&b| vec![a, b])).collect();
        let tries = (PAIR_SCENES / 2 / pairs.len().max(1)).clamp(3, 16) as u64;
        crew.run("each pair of rules", &pairs, |game, rules| scenes(crew, game, backdrop, rules, tries))?
            .into_iter()
            .for_each(|part| survey.add(part));

        let is_decided = survey.attempts.iter().any(|attempt| !matches!(attempt.outcome, Ok(Outcome::OutOfBudget)));
        let whole = |game: &mut Game, &seed: &u64| -> Result<Self, Fault> {
            let mut part = Self::default();
            // An error that only an unhurtable player can reach is no finding.
            _ = part.seen.wander(game, seed, ticks, || crew.is_late());
            if !is_decided {
                game.restart(seed)?;
                let mut route = Route::new(game)?;
                let outcome = crew.search(game).extend(game, &mut route, ticks);
                part.attempts.push(Attempt { seed, route, forced: Vec::new(), outcome });
            }
            Ok(part)
        };
        for part in crew.run("whole runs", seeds, whole)? {
            survey.add(part?);
        }
        Ok(survey)
    }

    fn add(&mut self, part: Self) {
        self.attempts.extend(part.attempts);
        self.timings.extend(part.timings);
        self.seen.merge(&part.seen);
        (self.scenes, self.cut_short) = (self.scenes + part.scenes, self.cut_short || part.cut_short);
    }
}

/// Tries the scenes of one rule or pair, up to the first that is not survived.
fn scenes(crew: &Crew, game: &mut Game, backdrop: &Backdrop, rules: &[usize], tries: u64) -> Survey {
    let (mut part, forced) =
        (Survey::default(), rules.iter().map(|&rule| backdrop.rules[rule].kind).collect::<Vec<_>>());
    let is_scenery = !collides(&game.content, forced[0]);
    let (moments, mut timings) = (backdrop.moments(rules, if rules.len() == 1 { 5 } else { 2 }), Vec::new());
    for &tick in moments.iter().take(if is_scenery { 1 } else { usize::MAX }) {
        let is_timed = rules.len() == 1 && !is_scenery && [moments[0], moments[moments.len() - 1]].contains(&tick);
        let mut hardest: Option<Timing> = None;
        part.cut_short |= crew.is_late();
        for scene in backdrop.scenes(
            game,
            rules,
            tick,
            if part.cut_short {
                0
            } else if is_scenery {
                1
            } else {
                tries
            },
            &mut part.seen,
        ) {
            let mut route = scene.route.clone();
            let outcome = crew.search(game).extend(game, &mut route, scene.end);
            let attempt = Attempt { seed: Backdrop::SEED, route, forced: forced.clone(), outcome };
            part.scenes += 1;
            if !attempt.survived() {
                part.attempts.push(attempt);
                return part;
            }
            let timing = is_timed.then(|| timing::measure(game, &scene).ok()?).flatten();
            hardest = hardest
                .into_iter()
                .chain(timing)
                .min_by_key(|timing| timing.window.as_ref().map_or(u32::MAX, |window| window.0));
        }
        timings.extend(hardest);
    }
    part.timings.extend((!timings.is_empty()).then(|| (forced[0], timings)));
    part
}
