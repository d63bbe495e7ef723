//! One way through a game: its inputs, and enough snapshots to come back to any tick of it.

use super::inputs::step;
use crate::fault::Fault;
use crate::runtime::{Game, Tool};
use crate::world::Snapshot;
use std::sync::Arc;

/// A tool that is used just before a tick.
#[derive(Clone)]
pub struct ToolUse {
    pub tick: u32,
    pub tool: Tool,
}

#[derive(Clone)]
pub struct Route {
    /// What is held in each tick after the first keyframe's.
    inputs: Vec<u64>,
    pub tools: Vec<ToolUse>,
    /// In the order of their ticks. There is always one.
    keyframes: Vec<Arc<Snapshot>>,
}

impl Route {
    /// Begins where the game is now.
    pub fn new(game: &Game) -> Result<Self, Fault> {
        Ok(Self { inputs: Vec::new(), tools: Vec::new(), keyframes: vec![Arc::new(game.snapshot()?)] })
    }

    pub fn start(&self) -> u32 {
        self.keyframes[0].tick()
    }

    pub fn end(&self) -> u32 {
        self.start() + self.inputs.len() as u32
    }

    /// Nothing is held in a tick outside the route.
    pub fn input(&self, tick: u32) -> u64 {
        self.inputs.get(tick.wrapping_sub(self.start() + 1) as usize).copied().unwrap_or(0)
    }

    pub fn tools_at(&self, tick: u32) -> impl Iterator<Item = &Tool> {
        self.tools.iter().filter(move |used| used.tick == tick).map(|used| &used.tool)
    }

    /// Plays the game's next tick with the route's tools, without adding the tick to the route.
    pub fn try_tick(&self, game: &mut Game, held: u64) -> Result<(), Fault> {
        for tool in self.tools_at(game.tick() + 1) {
            game.apply(tool)?;
        }
        if game.has_won() {
            game.pass_time();
            return Ok(());
        }
        step(game, held)
    }

    /// Adds a tick, even one that fails. The game must be at the end of the route.
    pub fn play(&mut self, game: &mut Game, held: u64) -> Result<(), Fault> {
        self.inputs.push(held);
        self.try_tick(game, held)?;
        // The larger the world, the fewer copies are kept of it.
        let spacing = (game.world().bytes() / 8192).clamp(16, 600) as u32;
        if self.keyframes.last().is_some_and(|last| game.tick() >= last.tick() + spacing) {
            self.keyframes.push(Arc::new(game.snapshot()?));
        }
        Ok(())
    }

    pub fn go_to(&self, game: &mut Game, tick: u32) -> Result<(), Fault> {
        game.restore(&self.keyframes[self.keyframes_up_to(tick) - 1])?;
        for next in game.tick() + 1..=tick {
            self.try_tick(game, self.input(next))?;
        }
        Ok(())
    }

    /// Makes `tick` the end of the route.
    pub fn truncate(&mut self, tick: u32) {
        self.inputs.truncate((tick - self.start()) as usize);
        self.keyframes.truncate(self.keyframes_up_to(tick));
    }

    /// Takes other inputs after `tick`, and leaves the game at their end.
    pub fn branch_off(&mut self, game: &mut Game, tick: u32, inputs: &[u64]) -> Result<(), Fault> {
        self.truncate(tick);
        self.go_to(game, tick)?;
        for &held in inputs {
            self.play(game, held)?;
        }
        Ok(())
    }

    /// Lets go of the keyframes that are not needed to reach `tick` or later.
    pub fn forget_before(&mut self, tick: u32) {
        let old_start = self.start();
        self.keyframes.drain(..self.keyframes_up_to(tick) - 1);
        self.inputs.drain(..(self.start() - old_start) as usize);
    }

    fn keyframes_up_to(&self, tick: u32) -> usize {
        self.keyframes.partition_point(|keyframe| keyframe.tick() <= tick)
    }
}
