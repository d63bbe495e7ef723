//! Looks for inputs that survive, on copies of the world and with the real scripts.
//!
//! The search presses nothing until the game ends. Then it backs up a step at a time and searches depth first
//! for a way past that tick: coarsely at first, and at last with every input on every tick. Worlds that are
//! known to be lost are remembered by their hash, so backing up further costs only what is new.

use super::doubt::Doubt;
use super::pass::Pass;
use crate::check::play::inputs::samples_in;
use crate::check::play::keys::Keys;
use crate::check::play::random_player::RandomPlayer;
use crate::check::play::route::{Branch, Route};
use crate::check::play::run;
use crate::check::play::ways::{self, Waits, Way};
use crate::content::Content;
use crate::fault::Fault;
use crate::runtime::Game;
use crate::system::uptime;
use crate::world::{Loss, Relevant, Snapshot};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::time::Duration;

/// A way past a crash must last this many ticks longer than the run that crashed.
pub const MARGIN: u32 = 30;
/// The exhaustive pass has gone back far enough once this many more ticks lead to no new way to lose.
const SETTLED_TICKS: u32 = 16;
/// The exhaustive pass does this much work in any case, so that small games are searched from their first tick.
const LEAST_WORK: u64 = 300_000;

/// When a search gives up, whatever work its passes have left.
#[derive(Clone, Copy)]
pub enum Limit {
    Deadline(Duration),
    /// Once [`Search::spent`] is above this, which is at the same point on every machine.
    Work(u64),
}

impl Limit {
    fn is_reached(self, spent: u64) -> bool {
        match self {
            Self::Deadline(deadline) => uptime() > deadline,
            Self::Work(most) => spent > most,
        }
    }
}

pub enum Outcome {
    Survived,
    /// The route now ends with the run that lasted longest.
    Impossible(DeadEnd),
    /// No way was found, and nothing was proved. Without a doubt, the inputs were too many.
    Unproven(Option<Doubt>),
}

impl Outcome {
    /// A proof does not stand if something that came before it is in doubt.
    pub fn with_doubt(self, doubt: Option<Doubt>) -> Self {
        match self {
            Self::Impossible(_) if doubt.is_some() => Self::Unproven(doubt),
            _ => self,
        }
    }
}

/// What a pass learnt about a crash that it found no way past.
#[derive(Default)]
pub struct DeadEnd {
    /// Every input from this tick on was tried.
    pub from_tick: u32,
    /// The types that a player touched as a run ended.
    touched_at_loss: BTreeSet<usize>,
    /// The types that a player touched and played on.
    harmless: BTreeSet<usize>,
    /// The run that lasted longest leaves the route at this tick, with these inputs.
    longest_from: u32,
    longest: Branch,
    losses: u64,
    /// Set once something has been left out.
    doubt: Option<Doubt>,
    /// Whether some run went on after an interlude.
    has_paused: bool,
}

impl DeadEnd {
    /// The types that ended the runs. A floor is touched then too, so it counts only if nothing else was.
    pub fn culprits(&self) -> Vec<usize> {
        let deadly: Vec<usize> = self.touched_at_loss.difference(&self.harmless).copied().collect();
        if deadly.is_empty() { self.touched_at_loss.iter().copied().collect() } else { deadly }
    }

    /// Takes note of a run that left the route at the tick `root`, took `branch`, and has just been lost.
    fn note_loss(&mut self, game: &Game, root: u32, branch: &Branch) {
        self.losses += 1;
        self.touched_at_loss.extend(touched_by_players(game));
        if game.loss() == Some(Loss::StartedOver) {
            self.doubt = Some(Doubt::StartsOver);
        }
        if game.played() > self.longest_from + self.longest.inputs.len() as u32 {
            self.longest_from = root;
            self.longest = branch.clone();
        }
    }

    /// The ways out of the interlude that the game is in, with the work that it took to find them.
    fn ways_on(&mut self, game: &mut Game) -> Result<(Vec<Way>, u64), Fault> {
        // Once there can be no proof, the usual ways will do.
        let ways = if self.doubt.is_none() { ways::every(game, Waits::Merged)? } else { ways::choices(game)? };
        self.doubt = self.doubt.or(ways.doubt);
        self.has_paused |= !ways.open.is_empty();
        Ok((ways.failing.into_iter().chain(ways.open).collect(), ways.work))
    }
}

enum Found {
    Way,
    Nothing,
    OutOfBudget,
}

/// A world in which the search has a choice of inputs.
#[derive(Default)]
struct Node {
    snapshot: Snapshot,
    key: u64,
    /// In an interlude, the choice is among these.
    ways: Option<Vec<Way>>,
    /// How many of the choices have been tried from here.
    tried: usize,
    /// How many ways the path had taken by then.
    ways_before: usize,
}

/// A pass, with what it needs to know of one game.
struct PassState {
    pass: Pass,
    inputs: Vec<u64>,
    /// What goes into a world's key. All but the exhaustive pass guess that some things do not matter.
    relevant: Relevant,
    /// The keys of the worlds from which all of the inputs lose.
    lost: FxHashSet<u64>,
}

pub struct Search {
    passes: Vec<PassState>,
    /// Plays between crashes. Without one, nothing is pressed there.
    random_player: Option<RandomPlayer>,
    /// The nodes from the root to the world that is being tried. Those beyond are kept for their memory.
    stack: Vec<Node>,
    /// From the root to that world.
    path: Branch,
    /// What the current pass has learnt about the current crash, and the work that it has done on it.
    dead_end: DeadEnd,
    pass_work: u64,
    /// All the work that the search has done, in ticks of a small world.
    pub spent: u64,
    pub limit: Limit,
    /// Whether a pass has stopped for want of work or time.
    pub has_run_out: bool,
    /// The search does not back up past this tick.
    pub floor: u32,
}

/// The work of one tick of this game, in ticks of a small world.
fn tick_cost(game: &Game) -> u64 {
    1 + game.world().population() as u64 / 50
}

/// The type of whatever each player touched in the last tick.
pub fn touched_by_players(game: &Game) -> Vec<usize> {
    let world = game.world();
    let sides = world.touching_at_any_depth().flat_map(|(a, b)| [(a.kind(), b.kind()), (b.kind(), a.kind())]);
    sides.filter(|(own, _)| game.content.players().contains(own)).map(|(_, other)| other).collect()
}

impl Search {
    pub fn new(content: &Content, keys: Keys, limit: Limit) -> Self {
        // Where trying every sample proves nothing, it is not worth its time.
        match content.are_samples_complete() {
            true => {
                Self::with_passes(content, keys, limit, &[Pass::COARSE, Pass::FINE, Pass::EXHAUSTIVE, Pass::FAR_BACK])
            }
            false => Self::with_passes(content, keys, limit, &[Pass::COARSE, Pass::FINE, Pass::FAR_BACK]),
        }
    }

    /// A search that finds easy ways and proves nothing.
    pub fn quick(content: &Content, keys: Keys, limit: Limit) -> Self {
        Self::with_passes(content, keys, limit, &[Pass::COARSE])
    }

    /// A search that finds hard ways too, and proves nothing.
    pub fn thorough(content: &Content, keys: Keys, limit: Limit) -> Self {
        Self::with_passes(content, keys, limit, &[Pass::COARSE, Pass::FINE, Pass::EXACT])
    }

    /// A search that lets a random player play, and steps in only to get past a crash.
    pub fn assisting(content: &Content, keys: Keys, limit: Limit, random_player: Option<RandomPlayer>) -> Self {
        Self { random_player, ..Self::with_passes(content, keys, limit, &[Pass::COARSE, Pass::FINE]) }
    }

    /// A search that can act only on every `stride`th tick, like a person who is no more exact than that.
    pub fn imprecise(content: &Content, keys: Keys, limit: Limit, stride: u32, phase: u32) -> Self {
        Self::with_passes(content, keys, limit, &[Pass { stride, phase, ..Pass::IMPRECISE }])
    }

    fn with_passes(content: &Content, keys: Keys, limit: Limit, passes: &[Pass]) -> Self {
        let prepare = |&pass: &Pass| PassState {
            pass,
            inputs: pass.inputs(content, keys),
            relevant: if pass.is_exhaustive() { Relevant::everything(content) } else { Relevant::likely(content) },
            lost: FxHashSet::default(),
        };
        Self {
            passes: passes.iter().map(prepare).collect(),
            random_player: None,
            stack: Vec::new(),
            path: Branch::default(),
            dead_end: DeadEnd::default(),
            pass_work: 0,
            spent: 0,
            limit,
            has_run_out: false,
            floor: 0,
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
            while game.played() < end && !game.has_lost() {
                let held = self.random_player.as_mut().map_or(0, |player| player.next_input());
                route.play(game, held)?;
                self.spent += tick_cost(game);
                if game.played().is_multiple_of(16) && self.limit.is_reached(self.spent) {
                    return Ok(Outcome::Unproven(None));
                }
            }
            if !game.has_lost() {
                return Ok(Outcome::Survived);
            }
            if game.played() == 0 && game.loss() == Some(Loss::Stuck) {
                return Ok(Outcome::Unproven(Some(Doubt::NoPlay(ways::top_scene(game)))));
            }
            let outcome = self.get_past(game, route, end.min(route.end() + MARGIN))?;
            if !matches!(outcome, Outcome::Survived) {
                return Ok(outcome);
            }
            for state in &mut self.passes {
                state.lost.clear();
            }
        }
    }

    /// Tries each pass on the crash that the route ends with, until one finds a way to the tick `goal`.
    fn get_past(&mut self, game: &mut Game, route: &mut Route, goal: u32) -> Result<Outcome, Fault> {
        let mut proof = None;
        let mut doubt = None;
        for index in 0..self.passes.len() {
            self.pass_work = 0;
            self.dead_end = DeadEnd { longest_from: route.end(), ..DeadEnd::default() };
            game.take_tick_read();
            let found = self.back_up(game, route, index, goal)?;
            let pause_matters = self.dead_end.has_paused && game.take_tick_read();
            doubt = doubt.or(self.dead_end.doubt).or(pause_matters.then_some(Doubt::PauseLength));
            match found {
                Found::Way => return Ok(Outcome::Survived),
                Found::Nothing if self.passes[index].pass.is_exhaustive() && doubt.is_none() => {
                    proof = Some(std::mem::take(&mut self.dead_end));
                }
                Found::Nothing => {}
                Found::OutOfBudget => self.has_run_out = true,
            }
        }
        let Some(dead_end) = proof else { return Ok(Outcome::Unproven(doubt)) };
        route.branch_off(game, dead_end.longest_from, &dead_end.longest)?;
        Ok(Outcome::Impossible(dead_end))
    }

    /// Explores from ever earlier ticks of the route. If there is a way, the route takes it.
    fn back_up(&mut self, game: &mut Game, route: &mut Route, index: usize, goal: u32) -> Result<Found, Fault> {
        if self.passes[index].inputs.is_empty() {
            return Ok(Found::OutOfBudget);
        }
        let pass = self.passes[index].pass;
        let floor = self.floor.max(route.start());
        let earliest = floor.max(route.end().saturating_sub(pass.look_back));
        let mut last_new_loss = route.end();
        for root in (earliest..route.end()).rev() {
            if pass.next_decision(root) != root && root != floor {
                continue;
            }
            route.go_to(game, root)?;
            let losses_before = self.dead_end.losses;
            match self.explore(game, route, index, goal) {
                Ok(Found::Nothing) => self.dead_end.from_tick = root,
                Ok(Found::OutOfBudget) => return Ok(Found::OutOfBudget),
                // The route takes the path to a script's error too, so that its replay shows the error.
                way_or_error => return route.branch_off(game, root, &self.path).and(way_or_error),
            }
            if self.dead_end.losses > losses_before {
                last_new_loss = root;
            }
            if pass.is_exhaustive() && last_new_loss - root >= SETTLED_TICKS && self.pass_work > LEAST_WORK {
                break;
            }
        }
        Ok(Found::Nothing)
    }

    /// Searches depth first from where the game is. A way to the tick `goal` is left in `path`.
    fn explore(&mut self, game: &mut Game, route: &Route, index: usize, goal: u32) -> Result<Found, Fault> {
        let root = game.played();
        let cost = tick_cost(game);
        let mut depth = 0;
        self.path = Branch::default();
        loop {
            // The world that the game is in is a loss, the goal, known to be lost, or a new node.
            if game.has_lost() {
                self.dead_end.note_loss(game, root, &self.path);
            } else if game.played() >= goal && !route.is_held_up(game) {
                return Ok(Found::Way);
            } else {
                let key = game.search_key(&self.passes[index].relevant)?;
                if !self.passes[index].lost.contains(&key) {
                    self.make_node(game, depth, key, root)?;
                    depth += 1;
                }
            }

            // Go back to the deepest node that has a choice left to try.
            let PassState { pass, inputs, lost, .. } = &mut self.passes[index];
            let is_used_up = |node: &Node| node.tried == node.ways.as_ref().map_or(inputs.len(), Vec::len);
            while depth > 0 && is_used_up(&self.stack[depth - 1]) {
                depth -= 1;
                lost.insert(self.stack[depth].key);
            }
            let Some(node) = self.stack[..depth].last_mut() else { return Ok(Found::Nothing) };
            if self.pass_work > pass.work || self.limit.is_reached(self.spent) {
                return Ok(Found::OutOfBudget);
            }
            if node.tried > 0 {
                game.restore(&node.snapshot)?;
            }
            let choice = node.tried;
            node.tried += 1;
            self.path.inputs.truncate((game.played() - root) as usize);
            self.path.ways.truncate(node.ways_before);
            if let Some(ways) = &node.ways {
                self.path.ways.push((game.played(), ways[choice].clone()));
                run::leave_interlude(game, &ways[choice], &mut Vec::new())?;
                continue;
            }

            // Hold an input until the next decision. Keeping the same keys down comes first, as it does to a person.
            let held_before = samples_in(node.snapshot.world.globals.input, &game.content);
            let first = inputs.iter().position(|&held| held == held_before).unwrap_or(0);
            let held = inputs[(first + choice) % inputs.len()];
            for _ in game.played()..goal.min(pass.next_decision(game.played() + 1)) {
                self.pass_work += cost;
                self.spent += cost;
                self.path.inputs.push(held);
                match pass.is_exhaustive() {
                    true => route.try_up_to_interlude(game, held)?,
                    false => route.try_tick(game, held)?,
                }
                if game.has_lost() {
                    break;
                }
            }
        }
    }

    /// Puts the world on the stack.
    fn make_node(&mut self, game: &mut Game, depth: usize, key: u64, root: u32) -> Result<(), Fault> {
        if depth == self.stack.len() {
            self.stack.push(Node::default());
        }
        let node = &mut self.stack[depth];
        game.save(&mut node.snapshot);
        node.key = key;
        node.tried = 0;
        node.ways_before = self.path.ways.len();
        node.ways = None;
        if !game.is_in_interlude() {
            self.dead_end.harmless.extend(touched_by_players(game));
            return Ok(());
        }
        let (ways, work) = self.dead_end.ways_on(game)?;
        self.pass_work += work;
        self.spent += work;
        if ways.is_empty() {
            self.dead_end.note_loss(game, root, &self.path);
        }
        node.ways = Some(ways);
        Ok(())
    }
}
