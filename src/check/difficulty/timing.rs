//! How hard an obstacle is for a person, over all the ticks at which it may come.

use super::reaction::{PlayedSpan, Reaction};
use super::window::{self, Idling, TIGHT, TimingWindow};
use crate::check::Finding;
use crate::check::hitboxes::sightings::Sightings;
use crate::check::play::keys::Keys;
use crate::check::play::roles;
use crate::check::play::workers::WorkerPool;
use crate::check::report::{blame, words};
use crate::check::survival::baseline::Baseline;
use crate::check::survival::scenario::{Scenario, ScenarioPlan};
use crate::check::survival::search::Search;
use crate::content::Content;
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::Isolation;
use std::collections::BTreeSet;

/// With more actions than this, a game is steered, and the timing of a press is no measure of it.
pub const MOST_ACTIONS: usize = 3;

#[derive(Clone)]
pub struct Timing {
    /// When the obstacle was made to come.
    pub tick: u32,
    /// Of the obstacle, in pixels a tick.
    pub speed: f64,
    /// `None` if no press is needed.
    pub window: Option<TimingWindow>,
    /// The fewest ticks from showing to hitting a player who presses nothing, of any variant that comes at this tick.
    pub reaction: Option<u32>,
}

impl Timing {
    /// Where no press is needed, the window has no end.
    fn widest(&self) -> u32 {
        self.window.as_ref().map_or(u32::MAX, TimingWindow::widest)
    }
}

/// The timings of one type, each for its hardest variant.
pub struct TypeTiming {
    pub name: String,
    pub is_pickup: bool,
    pub earliest: Timing,
    pub latest: Timing,
    /// That with the narrowest window, at any tick.
    pub worst: Timing,
    /// The shortest reaction time, at any tick.
    pub reaction: Option<u32>,
}

/// All that was measured of one spawn rule, or of one type that scripts throw.
pub struct Measurement {
    pub kind: usize,
    /// `None` if no scenario could be timed.
    pub timing: Option<TypeTiming>,
    pub reactions: Vec<Reaction>,
    /// Whether some scenario was timed with pickups, since it could not be played or passed without.
    pub needs_pickups: bool,
}

impl Measurement {
    /// The narrowest window. Where no press is needed or nothing was timed, it has no end.
    pub fn narrowest(&self) -> u32 {
        self.timing.as_ref().map_or(u32::MAX, |timing| timing.worst.widest())
    }
}

pub fn is_timed(content: &Content, keys: Keys) -> bool {
    keys.of_first_player(content).count() <= MOST_ACTIONS
}

/// A scenario that was survived. One that a spawn rule has brought has its plan.
pub type Variant<'a> = (Option<ScenarioPlan<'a>>, Scenario);

/// What is taken out of a rule's scenarios, so that the rule is timed by itself.
#[derive(Clone, Copy, Default)]
pub struct Quiet<'a> {
    /// The same baseline without pickups.
    pub bare: Option<&'a Baseline>,
    /// The types that scripts throw in the baseline.
    pub thrown: &'a [usize],
}

struct Measurer<'a> {
    pool: &'a WorkerPool,
    kind: usize,
    /// The baseline without pickups, until it turns out that the obstacle needs them.
    bare: Option<&'a Baseline>,
    /// The types that go through the player.
    left_out: Vec<usize>,
    /// The signatures of the scenarios that took a search to time. They are timed only once.
    costly: BTreeSet<u64>,
    /// Each with the tick of its scenario.
    reactions: Vec<(u32, Reaction)>,
}

/// Times the scenarios of one type that were survived. They are in the order of their ticks.
pub fn measure(pool: &WorkerPool, game: &mut Game, kind: usize, quiet: Quiet, survived: &[Variant]) -> Measurement {
    let Quiet { bare, thrown } = quiet;
    let own = roles::brought_by(&game.content, kind);
    let left_out = thrown.iter().copied().filter(|other| !own.contains(other)).collect();
    let mut measurer = Measurer { pool, kind, bare, left_out, costly: BTreeSet::new(), reactions: Vec::new() };
    let timing = measurer.time_all(game, survived);
    let reactions = measurer.reactions.into_iter().map(|(_, reaction)| reaction).collect();
    Measurement { kind, timing, reactions, needs_pickups: bare.is_some() && measurer.bare.is_none() }
}

impl Measurer<'_> {
    fn time_all(&mut self, game: &mut Game, survived: &[Variant]) -> Option<TypeTiming> {
        let moments: Vec<_> = survived.chunk_by(|(_, a), (_, b)| a.tick == b.tick).collect();
        let (first, later) = moments.split_first()?;
        let earliest = self.hardest(game, first, None);
        let mut latest = earliest.clone();
        let mut between = later;
        if let Some((last, others)) = later.split_last() {
            self.costly.clear();
            latest = self.hardest(game, last, None);
            between = others;
        }
        let mut worst = [earliest.clone(), latest.clone()].into_iter().flatten().min_by_key(Timing::widest);
        if is_timed(&game.content, self.pool.keys) {
            for variants in between {
                worst = self.hardest(game, variants, worst);
            }
        }
        let worst = worst?;
        let earliest = earliest.unwrap_or_else(|| worst.clone());
        let latest = latest.unwrap_or_else(|| worst.clone());
        Some(TypeTiming {
            name: game.content.kinds[self.kind].name.clone(),
            is_pickup: game.content.pickups().contains(&self.kind),
            earliest: self.with_reaction(earliest),
            latest: self.with_reaction(latest),
            worst: self.with_reaction(worst),
            reaction: self.reactions.iter().map(|(_, reaction)| reaction.ticks).min(),
        })
    }

    fn with_reaction(&self, timing: Timing) -> Timing {
        let of_its_tick = self.reactions.iter().filter(|&&(tick, _)| tick == timing.tick);
        Timing { reaction: of_its_tick.map(|(_, reaction)| reaction.ticks).min(), ..timing }
    }

    /// The timing of the hardest variant, or the `known` one if that is at least as hard.
    fn hardest(&mut self, game: &mut Game, variants: &[Variant], mut known: Option<Timing>) -> Option<Timing> {
        for (plan, usual) in variants {
            if self.pool.is_late() {
                break;
            }
            let bare = plan.and_then(|plan| self.without_pickups(game, plan));
            let mut scenario = bare.unwrap_or_else(|| usual.clone());
            if !self.left_out.is_empty() {
                scenario.isolate(Isolation::Without(self.left_out.clone()));
            }
            let span = PlayedSpan { route: &scenario.route, end: scenario.end, player: None };
            self.reactions.extend(span.reactions(self.pool, game).into_iter().map(|reaction| (usual.tick, reaction)));
            let enough = known.as_ref().map_or(u32::MAX, Timing::widest);
            // A script's error is for the search to find.
            let timing = self.time(game, &scenario, enough).unwrap_or(None).filter(|_| !self.pool.is_late());
            known = known.into_iter().chain(timing).min_by_key(Timing::widest);
        }
        known
    }

    /// The same scenario for a player without pickups, if the game has any and such a player can get past.
    fn without_pickups(&mut self, game: &mut Game, plan: ScenarioPlan) -> Option<Scenario> {
        let scenario = self.bare?.scenario(game, plan, &mut Sightings::default());
        let passable = scenario.filter(|scenario| {
            let mut search = Search::thorough(&game.content, self.pool.keys, self.pool.limit());
            search.reaches(game, &mut scenario.route.clone(), scenario.end) || self.pool.is_late()
        });
        if passable.is_none() {
            self.bare = None;
        }
        passable
    }

    /// `None` if the scenario cannot be timed, or if its window is known to be `enough`.
    fn time(&mut self, game: &mut Game, scenario: &Scenario, enough: u32) -> Result<Option<Timing>, Fault> {
        if self.costly.contains(&scenario.signature) {
            return Ok(None);
        }
        let window = match window::idle_through(game, scenario)? {
            Idling::Survives => None,
            Idling::LosesAnyway if !is_timed(&game.content, self.pool.keys) => return Ok(None),
            Idling::LosesAnyway => {
                self.costly.insert(scenario.signature);
                let ticks = window::of_every_press(self.pool, game, scenario, enough, 0);
                Some(TimingWindow { ticks, action: None, each_press: None })
            }
            Idling::Crashes(moments) => {
                let Some(window) = window::of_one_press(self.pool, game, scenario, &moments, enough)? else {
                    return Ok(None);
                };
                Some(self.with_several_presses(game, scenario, window))
            }
        };
        Ok(Some(Timing { tick: scenario.tick, speed: scenario.speed, window, reaction: None }))
    }

    /// Several presses are tried where one is not enough, and where one is hard and a formation may be meant for more.
    fn with_several_presses(&mut self, game: &mut Game, scenario: &Scenario, single: TimingWindow) -> TimingWindow {
        let is_formation = game.content.kinds[self.kind].formation.is_some();
        let needs_more = single.ticks == 0 || (is_formation && single.ticks < 2 * TIGHT);
        if !needs_more || !is_timed(&game.content, self.pool.keys) {
            return single;
        }
        self.costly.insert(scenario.signature);
        let stride = window::of_every_press(self.pool, game, scenario, u32::MAX, scenario.route.end());
        TimingWindow { each_press: (stride > single.ticks).then_some(stride), ..single }
    }
}

/// A warning, if the worst of a type's timings is too tight for a person.
pub fn finding(game: &Game, keys: Keys, kind: usize, timing: &TypeTiming) -> Option<Finding> {
    let Timing { tick, speed, window, .. } = &timing.worst;
    let window = window.as_ref()?;
    if window.widest() >= TIGHT || !is_timed(&game.content, keys) || blame::is_accepted(game, "tight", kind, None) {
        return None;
    }
    let within = words::ticks(window.widest());
    let why = if window.action.is_some() && window.each_press.is_none() {
        format!("the press must fall within {within}")
    } else {
        format!("it takes several presses, and each must fall within {within}")
    };
    let name = &timing.name;
    let message = format!("a person will hardly get past `{name}` at tick {tick}, at {speed:.1} pixels a tick: {why}");
    let help = "make it smaller or let it come at another speed; if it is meant, add accept = { \"tight\" }";
    let fault = Fault::new(message).with_help(help.to_owned());
    Some(Finding::warning("tight", blame::on_type(game, fault, kind, &[])))
}
