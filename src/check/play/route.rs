//! One way through a game: its inputs, and enough snapshots to come back to any tick of it.
//!
//! Its ticks are those of [play](Game::played). An interlude belongs to the tick before it.

use super::run;
use super::ways::Way;
use crate::fault::Fault;
use crate::runtime::{Game, Tool};
use crate::world::{Isolation, Snapshot};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A tool that is used just before a tick.
#[derive(Clone)]
pub struct ToolUse {
    pub tick: u32,
    pub tool: Tool,
}

/// What leaves a route at some tick.
#[derive(Clone, Default)]
pub struct Branch {
    pub inputs: Vec<u64>,
    /// Each with the tick that it follows. Any other interlude is left by its first way.
    pub ways: Vec<(u32, Way)>,
}

#[derive(Clone)]
pub struct Route {
    /// What is held in each tick after the first keyframe's.
    inputs: Vec<u64>,
    /// The way through each interlude, by the tick that it follows.
    ways: BTreeMap<u32, Way>,
    pub tools: Vec<ToolUse>,
    pub withholds_pickups: bool,
    /// With the first tick in which it holds.
    pub isolation: Option<(u32, Arc<Isolation>)>,
    /// A run has been survived with this tick, whatever interlude follows it.
    pub last_tick: u32,
    /// The world before the interlude that the route may begin with.
    origin: Arc<Snapshot>,
    /// In the order of their ticks. There is always one.
    keyframes: Vec<Arc<Snapshot>>,
}

impl Route {
    /// Begins with a new run.
    pub fn begin(game: &mut Game, seed: u64) -> Result<Self, Fault> {
        game.restart(seed)?;
        Self::new(game)
    }

    /// Begins where the game is now.
    pub fn new(game: &mut Game) -> Result<Self, Fault> {
        let origin = Arc::new(game.snapshot()?);
        let mut route = Self {
            inputs: Vec::new(),
            ways: BTreeMap::new(),
            tools: Vec::new(),
            withholds_pickups: false,
            isolation: None,
            last_tick: u32::MAX,
            keyframes: vec![origin.clone()],
            origin,
        };
        if game.is_in_interlude() {
            route.begin_by(game, &[])?;
        }
        Ok(route)
    }

    fn begin_by(&mut self, game: &mut Game, way: &[u64]) -> Result<(), Fault> {
        self.inputs.clear();
        self.ways.clear();
        game.restore(&self.origin)?;
        // The way is kept, so the route's replay shows the error.
        if self.leave_interlude(game, way).is_err() {
            game.restore(&self.origin)?;
            run::give_up_if_stuck(game);
        }
        self.keyframes = vec![Arc::new(game.snapshot()?)];
        Ok(())
    }

    pub fn start(&self) -> u32 {
        self.keyframes[0].played()
    }

    pub fn end(&self) -> u32 {
        self.start() + self.inputs.len() as u32
    }

    /// Nothing is held in a tick outside the route.
    pub fn input(&self, tick: u32) -> u64 {
        self.inputs.get(tick.wrapping_sub(self.start() + 1) as usize).copied().unwrap_or(0)
    }

    /// It is empty if no interlude follows the tick.
    pub fn way_after(&self, tick: u32) -> &[u64] {
        self.ways.get(&tick).map_or(&[], |way| way)
    }

    /// The ticks that an interlude follows, in order.
    pub fn interludes(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.ways.keys().copied()
    }

    /// How many ticks a replay has up to a tick of play, with the interlude after that.
    pub fn replay_ticks(&self, tick: u32) -> u32 {
        tick + self.ways.range(..=tick).map(|(_, way)| way.len() as u32).sum::<u32>()
    }

    pub fn tools_at(&self, tick: u32) -> impl Iterator<Item = &Tool> {
        self.tools.iter().filter(move |used| used.tick == tick).map(|used| &used.tool)
    }

    /// Whether the game is in an interlude that the run must get out of.
    #[inline]
    pub fn is_held_up(&self, game: &Game) -> bool {
        game.is_in_interlude() && game.played() < self.last_tick
    }

    /// Plays the game's next tick with the route's tools, and stops before an interlude.
    pub fn try_up_to_interlude(&self, game: &mut Game, held: u64) -> Result<(), Fault> {
        let tick = game.played() + 1;
        for tool in self.tools_at(tick) {
            game.apply(tool)?;
        }
        if self.withholds_pickups || self.isolation.is_some() {
            let isolation = self.isolation.as_ref().filter(|(from, _)| tick >= *from);
            game.leave_out(self.withholds_pickups, isolation.map(|(_, isolation)| isolation.clone()));
        }
        run::step(game, held)
    }

    /// Plays the game's next tick, without adding it to the route.
    pub fn try_tick(&self, game: &mut Game, held: u64) -> Result<(), Fault> {
        self.try_by(game, held, &[])
    }

    /// Plays the game's next tick as the route has it.
    pub fn repeat_tick(&self, game: &mut Game) -> Result<(), Fault> {
        let tick = game.played() + 1;
        self.try_by(game, self.input(tick), self.way_after(tick))
    }

    fn try_by(&self, game: &mut Game, held: u64, way: &[u64]) -> Result<(), Fault> {
        self.try_up_to_interlude(game, held)?;
        if self.is_held_up(game) { run::leave_interlude(game, way, &mut Vec::new()) } else { Ok(()) }
    }

    /// Adds a tick, even one that fails. The game must be at the end of the route.
    pub fn play(&mut self, game: &mut Game, held: u64) -> Result<(), Fault> {
        self.play_by(game, held, &[])
    }

    /// The same, with a way through the interlude that may follow.
    pub fn play_by(&mut self, game: &mut Game, held: u64, way: &[u64]) -> Result<(), Fault> {
        self.inputs.push(held);
        self.try_up_to_interlude(game, held)?;
        if self.is_held_up(game) {
            self.leave_interlude(game, way)?;
        }
        // The larger the world, the fewer copies are kept of it.
        let spacing = (game.world().bytes() / 8192).clamp(16, 600) as u32;
        if self.keyframes.last().is_some_and(|last| game.played() >= last.played() + spacing) {
            self.keyframes.push(Arc::new(game.snapshot()?));
        }
        Ok(())
    }

    fn leave_interlude(&mut self, game: &mut Game, way: &[u64]) -> Result<(), Fault> {
        let tick = game.played();
        let mut taken = Vec::new();
        let left = run::leave_interlude(game, way, &mut taken);
        self.ways.insert(tick, taken.into());
        left
    }

    pub fn go_to(&self, game: &mut Game, tick: u32) -> Result<(), Fault> {
        game.restore(&self.keyframes[self.keyframes_up_to(tick) - 1])?;
        for _ in game.played()..tick {
            self.repeat_tick(game)?;
        }
        Ok(())
    }

    /// Goes to the beginning of the interlude after a tick.
    pub fn go_to_interlude(&self, game: &mut Game, tick: u32) -> Result<(), Fault> {
        if tick == self.start() {
            return game.restore(&self.origin);
        }
        self.go_to(game, tick - 1)?;
        self.try_up_to_interlude(game, self.input(tick))
    }

    /// The route up to the interlude after a tick, and then another way through that.
    pub fn with_way(&self, game: &mut Game, tick: u32, way: &[u64]) -> Result<Self, Fault> {
        let mut other = self.clone();
        if tick == self.start() {
            other.begin_by(game, way)?;
        } else {
            other.truncate(tick - 1);
            other.go_to(game, tick - 1)?;
            other.play_by(game, self.input(tick), way)?;
        }
        Ok(other)
    }

    /// Makes `tick` the end of the route.
    pub fn truncate(&mut self, tick: u32) {
        self.inputs.truncate((tick - self.start()) as usize);
        self.ways.split_off(&(tick + 1));
        self.keyframes.truncate(self.keyframes_up_to(tick));
    }

    /// Takes other inputs after `tick`, and leaves the game at their end.
    pub fn branch_off(&mut self, game: &mut Game, tick: u32, branch: &Branch) -> Result<(), Fault> {
        self.truncate(tick);
        self.go_to(game, tick)?;
        for (next, &held) in (tick + 1..).zip(&branch.inputs) {
            let way = branch.ways.iter().find(|(after, _)| *after == next);
            self.play_by(game, held, way.map_or(&[], |(_, way)| way))?;
        }
        Ok(())
    }

    /// Lets go of the keyframes that are not needed to reach `tick` or later.
    pub fn forget_before(&mut self, tick: u32) {
        let old_start = self.start();
        self.keyframes.drain(..self.keyframes_up_to(tick) - 1);
        self.inputs.drain(..(self.start() - old_start) as usize);
        self.ways = self.ways.split_off(&self.start());
    }

    fn keyframes_up_to(&self, tick: u32) -> usize {
        self.keyframes.partition_point(|keyframe| keyframe.played() <= tick)
    }
}
