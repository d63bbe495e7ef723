//! Looks for inputs that survive, on copies of the world and with the real scripts.
//!
//! It presses nothing until the game ends. Then it backs up a step at a time and searches depth first
//! for a way past that tick: coarsely at first, and at last with every input on every tick. Worlds that
//! are known to be doomed are remembered by their hash, so backing up further costs only what is new.

use super::route::Route;
use super::whim::Whim;
use crate::content::Content;
use crate::fault::Fault;
use crate::runtime::Game;
use crate::world::{Relevant, Snapshot};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::time::Instant;

/// A way past must last this much longer than the run that ended.
pub const MARGIN: u32 = 30;
/// The full search has gone back far enough once this many more ticks lead to no new way to lose,
const SETTLED_TICKS: u32 = 16;
/// and it has done this much work. Small games are thus searched from their first tick.
const CHEAP_WORK: u64 = 300_000;
/// With more actions than this, their combinations cannot be listed.
const MOST_ACTIONS: usize = 12;

#[derive(Clone, Copy)]
struct Level {
    /// It decides on every so many ticks, beginning with this one.
    stride: u32,
    phase: u32,
    /// How many actions it holds at once.
    fingers: u32,
    /// How far it backs up.
    window: u32,
    /// In ticks of a small world.
    work: u64,
}

const LEVELS: [Level; 4] = [
    Level { stride: 6, phase: 0, fingers: 1, window: 120, work: 60_000 },
    Level { stride: 3, phase: 0, fingers: 2, window: 75, work: 120_000 },
    Level { stride: 1, phase: 0, fingers: u32::MAX, window: u32::MAX, work: 4_000_000 },
    // For what had to be done long before, such as picking up a shield.
    Level { stride: 12, phase: 0, fingers: 1, window: 1200, work: 400_000 },
];
impl Level {
    /// Whether it drops nothing.
    fn is_full(self) -> bool {
        self.fingers == u32::MAX
    }

    fn next_decision(self, tick: u32) -> u32 {
        (tick + self.stride - self.phase).next_multiple_of(self.stride) + self.phase - self.stride
    }
}

/// When a search gives up, whatever its passes have left.
#[derive(Clone, Copy)]
pub enum Limit {
    Deadline(Instant),
    /// Once [`Search::spent`] is above this, which is at the same point on every machine.
    Work(u64),
}

impl Limit {
    fn is_reached(self, spent: u64) -> bool {
        match self {
            Self::Deadline(deadline) => Instant::now() > deadline,
            Self::Work(most) => spent > most,
        }
    }
}

pub enum Outcome {
    Survived,
    /// The route now ends with the run that lasted longest.
    Impossible(Doom),
    OutOfBudget,
}

#[derive(Default)]
pub struct Doom {
    /// Every input from this tick on was tried.
    pub from_tick: u32,
    /// The types that a player touched as a run ended, and those that one touched and played on.
    kinds: BTreeSet<usize>,
    harmless: BTreeSet<usize>,
    /// The run that lasted longest: where it leaves the route, and its inputs.
    longest: (u32, Vec<u64>),
    losses: u64,
}

impl Doom {
    /// What ended the runs. A floor is touched then too, so it counts only if nothing else was.
    pub fn culprits(&self) -> Vec<usize> {
        let deadly: Vec<usize> = self.kinds.difference(&self.harmless).copied().collect();
        if deadly.is_empty() { self.kinds.iter().copied().collect() } else { deadly }
    }
}

enum Found {
    Way,
    Nothing,
    OutOfBudget,
}

#[derive(Default)]
struct Node {
    world: Snapshot,
    key: u64,
    tried: usize,
}

pub struct Search {
    levels: Vec<Level>,
    /// By level.
    moves: Vec<Vec<u64>>,
    doomed: Vec<FxHashSet<u64>>,
    /// If set, it presses keys at random where it would press none.
    whim: Option<Whim>,
    /// The full search's key, and the others', which may guess that the score does not matter.
    keys: [Relevant; 2],
    stack: Vec<Node>,
    path: Vec<u64>,
    doom: Doom,
    work: u64,
    /// All the work that it has done.
    pub spent: u64,
    pub limit: Limit,
    /// It does not back up past this tick.
    pub floor: u32,
    /// Whether it gives up once a script has changed something outside the world, which voids any verdict.
    pub is_strict: bool,
}

fn moves(content: &Content, fingers: u32) -> Vec<u64> {
    let actions = &content.schema.actions;
    if fingers == u32::MAX {
        let mut all: Vec<u64> =
            if actions.len() > MOST_ACTIONS { Vec::new() } else { (0..1 << actions.len()).collect() };
        all.sort_by_key(|held| held.count_ones());
        return all;
    }
    let own: Vec<u64> = (0..actions.len()).filter(|&bit| actions[bit].1 == 1).map(|bit| 1 << bit).collect();
    let pairs = own.iter().flat_map(|a| own.iter().filter(move |&b| fingers > 1 && b < a).map(move |b| a | b));
    [0].into_iter().chain(own.clone()).chain(pairs).collect()
}

/// In ticks of a small world.
fn tick_cost(game: &Game) -> u64 {
    1 + game.world().population() as u64 / 50
}

pub fn touched_by_players(game: &Game) -> Vec<usize> {
    let world = game.world();
    let sides = world.touching.iter().flat_map(|(a, b)| [(a.kind(), b.kind()), (b.kind(), a.kind())]);
    sides.filter(|(own, _)| game.content.players().contains(own)).map(|(_, other)| other).collect()
}

impl Search {
    pub fn new(content: &Content, limit: Limit) -> Self {
        Self::with_levels(content, limit, &LEVELS)
    }

    /// A quick one, which finds easy ways and proves nothing.
    pub fn hasty(content: &Content, limit: Limit) -> Self {
        Self::with_levels(content, limit, &LEVELS[..1])
    }

    /// One that follows a whim, as far as it can do so and survive.
    pub fn wandering(content: &Content, limit: Limit, whim: Option<Whim>) -> Self {
        Self { whim, ..Self::with_levels(content, limit, &LEVELS[..2]) }
    }

    /// One that can only act on every so many ticks, as a person who is that exact.
    pub fn clumsy(content: &Content, limit: Limit, stride: u32, phase: u32) -> Self {
        Self::with_levels(content, limit, &[Level { stride, phase, fingers: 2, ..LEVELS[0] }])
    }

    fn with_levels(content: &Content, limit: Limit, levels: &[Level]) -> Self {
        let (stack, path, doom, whim, work, spent, floor, is_strict) = Default::default();
        let (moves, doomed) = levels.iter().map(|level| (moves(content, level.fingers), FxHashSet::default())).unzip();
        let keys = [true, false].map(|score| Relevant::new(content, score));
        Self {
            levels: levels.to_vec(),
            moves,
            doomed,
            whim,
            keys,
            stack,
            path,
            doom,
            work,
            spent,
            limit,
            floor,
            is_strict,
        }
    }

    /// As [`extend`](Self::extend), where only success is of interest.
    pub fn reaches(&mut self, game: &mut Game, route: &mut Route, end: u32) -> bool {
        matches!(self.extend(game, route, end), Ok(Outcome::Survived))
    }

    /// Makes the route survive to the tick `end`. After a script's error, the route ends with the tick that failed.
    pub fn extend(&mut self, game: &mut Game, route: &mut Route, end: u32) -> Result<Outcome, Fault> {
        route.go_to(game, route.end())?;
        loop {
            while game.tick() < end && !game.is_over() {
                route.play(game, self.whim.as_mut().map_or(0, |whim| whim.next(game.content.schema.actions.len())))?;
                self.spent += tick_cost(game);
                if game.tick().is_multiple_of(16) && self.limit.is_reached(self.spent) {
                    return Ok(Outcome::OutOfBudget);
                }
            }
            if !game.is_over() {
                return Ok(Outcome::Survived);
            }
            if self.is_strict && !game.hidden_state().is_empty() {
                return Ok(Outcome::OutOfBudget);
            }
            match self.get_past(game, route, end.min(route.end() + MARGIN))? {
                Outcome::Survived => self.doomed.iter_mut().for_each(FxHashSet::clear),
                outcome => return Ok(outcome),
            }
        }
    }

    fn get_past(&mut self, game: &mut Game, route: &mut Route, goal: u32) -> Result<Outcome, Fault> {
        let mut proof = None;
        for level in 0..self.levels.len() {
            (self.work, self.doom) = (0, Doom { longest: (route.end(), Vec::new()), ..Doom::default() });
            match self.back_up(game, route, level, goal)? {
                Found::Way => return Ok(Outcome::Survived),
                Found::Nothing if self.levels[level].is_full() => proof = Some(std::mem::take(&mut self.doom)),
                _ => {}
            }
        }
        let Some(doom) = proof else { return Ok(Outcome::OutOfBudget) };
        route.turn_off(game, doom.longest.0, &doom.longest.1)?;
        Ok(Outcome::Impossible(doom))
    }

    fn back_up(&mut self, game: &mut Game, route: &mut Route, level: usize, goal: u32) -> Result<Found, Fault> {
        if self.moves[level].is_empty() {
            return Ok(Found::OutOfBudget);
        }
        let (own, floor) = (self.levels[level], self.floor.max(route.start()));
        let roots = (floor.max(route.end().saturating_sub(own.window))..route.end()).rev();
        let mut last_news = route.end();
        for root in roots.filter(|&root| own.next_decision(root) == root || root == floor) {
            route.go_to(game, root)?;
            let losses = self.doom.losses;
            match self.explore(game, route, level, goal) {
                Ok(Found::Nothing) => self.doom.from_tick = root,
                Ok(Found::OutOfBudget) => return Ok(Found::OutOfBudget),
                found => return route.turn_off(game, root, &self.path).and(found),
            }
            last_news = if self.doom.losses > losses { root } else { last_news };
            if own.is_full() && last_news - root >= SETTLED_TICKS && self.work > CHEAP_WORK {
                break;
            }
        }
        Ok(Found::Nothing)
    }

    fn key(&self, game: &Game, level: usize) -> Result<u64, Fault> {
        game.search_key(&self.keys[usize::from(!self.levels[level].is_full())])
    }

    /// Searches from where the game is. A way that it finds is left in `path`.
    fn explore(&mut self, game: &mut Game, route: &Route, level: usize, goal: u32) -> Result<Found, Fault> {
        let (root, own, mut depth) = (game.tick(), self.levels[level], 0);
        let cost = tick_cost(game);
        self.path.clear();
        loop {
            if game.is_over() {
                self.note_loss(game, root);
            } else if game.tick() >= goal {
                return Ok(Found::Way);
            } else if let Some(key) = Some(self.key(game, level)?).filter(|key| !self.doomed[level].contains(key)) {
                self.doom.harmless.extend(touched_by_players(game));
                self.stack.resize_with(self.stack.len().max(depth + 1), Node::default);
                game.save(&mut self.stack[depth].world)?;
                (self.stack[depth].key, self.stack[depth].tried) = (key, 0);
                depth += 1;
            }
            let moves = &self.moves[level];
            while depth > 0 && self.stack[depth - 1].tried == moves.len() {
                depth -= 1;
                self.doomed[level].insert(self.stack[depth].key);
            }
            let Some(node) = self.stack[..depth].last_mut() else { return Ok(Found::Nothing) };
            if self.work > own.work || self.limit.is_reached(self.spent) {
                return Ok(Found::OutOfBudget);
            }
            if node.tried > 0 {
                game.restore(&node.world)?;
            }
            // Keeping hold of the same keys comes first, as it does to a person.
            let first = moves.iter().position(|&held| held == node.world.world.globals.held).unwrap_or(0);
            let held = moves[(first + node.tried) % moves.len()];
            node.tried += 1;
            self.path.truncate((game.tick() - root) as usize);
            for _ in game.tick()..goal.min(own.next_decision(game.tick() + 1)) {
                (self.work, self.spent) = (self.work + cost, self.spent + cost);
                self.path.push(held);
                route.try_tick(game, held)?;
                if game.is_over() {
                    break;
                }
            }
        }
    }

    fn note_loss(&mut self, game: &Game, root: u32) {
        let Doom { kinds, longest, losses, .. } = &mut self.doom;
        *losses += 1;
        kinds.extend(touched_by_players(game));
        if game.tick() > longest.0 + longest.1.len() as u32 {
            *longest = (root, self.path.clone());
        }
    }
}
