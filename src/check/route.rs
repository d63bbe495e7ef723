//! One way through a game: its inputs, and enough snapshots to come back to any tick of it.

use crate::fault::Fault;
use crate::runtime::{Game, Tool};
use crate::world::Snapshot;
use std::sync::Arc;

#[derive(Clone)]
pub struct Route {
    /// What is held in each tick after the first snapshot's.
    inputs: Vec<u64>,
    /// Each is used before the tick with its number.
    pub tools: Vec<(u32, Tool)>,
    marks: Vec<Arc<Snapshot>>,
}

impl Route {
    /// Begins where the game is now.
    pub fn new(game: &Game) -> Result<Self, Fault> {
        Ok(Self { inputs: Vec::new(), tools: Vec::new(), marks: vec![Arc::new(game.snapshot()?)] })
    }

    pub fn start(&self) -> u32 {
        self.marks[0].tick()
    }

    pub fn end(&self) -> u32 {
        self.start() + self.inputs.len() as u32
    }

    pub fn input(&self, tick: u32) -> u64 {
        self.inputs.get(tick.wrapping_sub(self.start() + 1) as usize).copied().unwrap_or(0)
    }

    pub fn tools_at(&self, tick: u32) -> impl Iterator<Item = &Tool> {
        self.tools.iter().filter(move |(at, _)| *at == tick).map(|(_, tool)| tool)
    }

    /// Plays the game's next tick without adding it.
    pub fn try_tick(&self, game: &mut Game, held: u64) -> Result<(), Fault> {
        self.tools_at(game.tick() + 1).try_for_each(|tool| game.apply(tool))?;
        game.step(held)
    }

    /// Adds a tick, even one that fails. The game must be at the end.
    pub fn play(&mut self, game: &mut Game, held: u64) -> Result<(), Fault> {
        self.inputs.push(held);
        self.try_tick(game, held)?;
        let spacing = (game.world().bytes() / 8192).clamp(16, 600) as u32;
        if self.marks.last().is_some_and(|last| game.tick() >= last.tick() + spacing) {
            self.marks.push(Arc::new(game.snapshot()?));
        }
        Ok(())
    }

    pub fn go_to(&self, game: &mut Game, tick: u32) -> Result<(), Fault> {
        game.restore(&self.marks[self.marks.partition_point(|mark| mark.tick() <= tick) - 1])?;
        (game.tick() + 1..=tick).try_for_each(|next| self.try_tick(game, self.input(next)))
    }

    pub fn truncate(&mut self, tick: u32) {
        self.inputs.truncate((tick - self.start()) as usize);
        self.marks.truncate(self.marks.partition_point(|mark| mark.tick() <= tick));
    }

    /// Takes other inputs from `tick` on, and leaves the game at their end.
    pub fn turn_off(&mut self, game: &mut Game, tick: u32, inputs: &[u64]) -> Result<(), Fault> {
        self.truncate(tick);
        self.go_to(game, tick)?;
        inputs.iter().try_for_each(|&held| self.play(game, held))
    }

    /// Lets go of the snapshots that are not needed to reach `tick` or later.
    pub fn forget_before(&mut self, tick: u32) {
        let (start, stale) = (self.start(), self.marks.partition_point(|mark| mark.tick() <= tick) - 1);
        self.marks.drain(..stale);
        self.inputs.drain(..(self.start() - start) as usize);
    }
}
