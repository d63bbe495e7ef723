//! The past of a run: its inputs, and keyframes to run them from, within a budget of bytes.
//!
//! Copies and hashes of the world are taken in passing. One that cannot be taken, because the state holds something
//! that is not data, is skipped: whether a tick is an error must not depend on who is looking.

use super::replay::SMALL_WORLD;
use super::{Game, Replay, Tool};
use crate::fault::Fault;
use crate::world::{Snapshot, TickInput};
use std::collections::BTreeMap;

/// The ticks between two keyframes: one for each `BYTES_PER_TICK_APART` of the world, within these bounds.
const KEYFRAME_TICKS: u32 = 30;
const MOST_KEYFRAME_TICKS: u32 = 600;
const BYTES_PER_TICK_APART: usize = 10_000;
/// Going back to the last good tick of a large world runs at most this many ticks again.
const LONGEST_RERUN_TICKS: u32 = 60;
/// A tick costs in proportion to the world's size, so a huge world reruns fewer: this is its bytes times the ticks.
const LONGEST_RERUN_WORK: u64 = 400_000_000;

pub struct History {
    pub replay: Replay,
    keyframes: BTreeMap<u32, Snapshot>,
    keyframe_bytes: usize,
    /// The newest copy of the world: of every tick, unless the world is large.
    recent: Snapshot,
    /// The most bytes that the keyframes and the replay may take.
    pub cap: usize,
}

impl History {
    /// Fails if the world cannot be copied, since without its first keyframe a run has nothing to go back to.
    pub fn new(replay: Replay, game: &Game, cap: usize) -> Result<Self, Fault> {
        let mut history = Self { replay, keyframes: BTreeMap::new(), keyframe_bytes: 0, recent: game.snapshot()?, cap };
        history.make_recent_a_keyframe();
        Ok(history)
    }

    pub fn bytes(&self) -> usize {
        self.keyframe_bytes + self.replay.bytes()
    }

    /// The earliest tick that can be gone back to.
    fn first_tick(&self) -> u32 {
        self.keyframes.keys().next().copied().unwrap_or(self.recent.tick())
    }

    /// Makes the present a keyframe, if it can be copied.
    pub fn add_keyframe(&mut self, game: &Game) {
        if self.copy_to_recent(game) {
            self.make_recent_a_keyframe();
        } else {
            // A keyframe that other scripts made of this tick is no longer true.
            self.remove_keyframe(game.tick());
        }
    }

    /// Says whether the world could be copied. If not, `recent` is as it was.
    fn copy_to_recent(&mut self, game: &Game) -> bool {
        game.save(&mut self.recent).is_ok()
    }

    fn make_recent_a_keyframe(&mut self) {
        let now = self.recent.tick();
        let keyframe = self.recent.clone();
        self.remove_keyframe(now);
        self.keyframe_bytes += keyframe.bytes();
        self.keyframes.insert(now, keyframe);
        while self.bytes() > self.cap
            && let Some(tick) = self.least_needed_keyframe(now)
        {
            self.remove_keyframe(tick);
        }
    }

    fn remove_keyframe(&mut self, tick: u32) {
        if let Some(keyframe) = self.keyframes.remove(&tick) {
            self.keyframe_bytes -= keyframe.bytes();
        }
    }

    /// The one that leaves the smallest gap for its distance from `now`. Thinning out the distant past only makes it
    /// slower to reach.
    fn least_needed_keyframe(&self, now: u32) -> Option<u32> {
        let ticks: Vec<u32> = self.keyframes.keys().copied().collect();
        let need = |&&[before, tick, after]: &&[u32; 3]| {
            (u64::from(after - before) << 20) / (u64::from(tick.abs_diff(now)) + 1)
        };
        let between_two = ticks.array_windows().min_by_key(need).map(|&[_, tick, _]| tick);
        between_two.or(ticks.first().copied())
    }

    /// Forgets the keyframes after a tick. Their inputs can still be played.
    pub fn drop_keyframes_after(&mut self, tick: u32) {
        while let Some((&last, _)) = self.keyframes.last_key_value()
            && last > tick
        {
            self.remove_keyframe(last);
        }
    }

    /// Plays a new tick, in place of whatever was recorded from here on.
    pub fn play(&mut self, game: &mut Game, input: TickInput, tools: Vec<Tool>) -> Result<(), Fault> {
        self.drop_keyframes_after(game.tick());
        self.replay.truncate(game.tick());
        self.replay.push(input, tools);
        self.play_recorded(game)
    }

    /// Plays the next tick as it was recorded. After an error the game is back at the last good tick.
    pub fn play_recorded(&mut self, game: &mut Game) -> Result<(), Fault> {
        let before = game.tick();
        if before == self.replay.ticks() {
            self.replay.push(self.replay.input(before), None);
        }
        if let Err(fault) = self.replay.play_tick(game) {
            // What went wrong first is what the designer needs to hear, even if going back fails too.
            _ = self.go_back(game, before);
            return Err(fault);
        }
        self.note_tick(game);
        Ok(())
    }

    /// Takes the copies and the hash that are due after a tick.
    fn note_tick(&mut self, game: &Game) {
        let tick = game.tick();
        let bytes = game.world().bytes() + self.recent.heap_bytes();
        if self.is_keyframe_due(tick, bytes) {
            self.add_keyframe(game);
        } else if self.is_copy_due(tick, bytes) {
            self.copy_to_recent(game);
        }
        let recent = &self.recent;
        let hash = || if recent.tick() == tick { Ok(recent.world.hash(&recent.heap, None)) } else { game.hash() };
        // A tick without a hash is not compared when the replay is played.
        _ = self.replay.note(tick, bytes, hash);
    }

    fn is_keyframe_due(&self, tick: u32, bytes: usize) -> bool {
        let last = self.keyframes.range(..=tick).next_back().map_or(0, |(&last, _)| last);
        let spacing = (bytes / BYTES_PER_TICK_APART).clamp(KEYFRAME_TICKS as usize, MOST_KEYFRAME_TICKS as usize);
        // A world that does not fit twice would only push out the keyframe that the run began with.
        let fits_twice = 2 * bytes < self.cap;
        last == tick || (tick - last >= spacing as u32 && fits_twice)
    }

    fn is_copy_due(&self, tick: u32, bytes: usize) -> bool {
        let rerun = tick.saturating_sub(self.recent.tick());
        bytes <= SMALL_WORLD || rerun >= LONGEST_RERUN_TICKS || u64::from(rerun) * bytes as u64 > LONGEST_RERUN_WORK
    }

    /// Puts the game at a recorded tick, or as near before it as the current scripts let it get.
    pub fn go_back(&mut self, game: &mut Game, tick: u32) -> Result<(), Fault> {
        let tick = tick.max(self.first_tick());
        let start = match self.keyframes.range(..=tick).next_back() {
            Some((&at, keyframe)) if self.recent.tick() > tick || at > self.recent.tick() => keyframe,
            _ => &self.recent,
        };
        game.restore(start)?;
        self.copy_to_recent(game);
        let rerun = game.quietly(|game| self.run_to(game, tick));
        if rerun.is_err() {
            _ = game.restore(&self.recent);
        }
        rerun
    }

    fn run_to(&mut self, game: &mut Game, tick: u32) -> Result<(), Fault> {
        while game.tick() < tick && !game.is_over() {
            self.replay.play_tick(game)?;
            // Rewinding asks for one tick after another, and should not pay for the long run each time.
            if game.tick().is_multiple_of(KEYFRAME_TICKS) && tick - game.tick() < 4 * KEYFRAME_TICKS {
                self.add_keyframe(game);
            }
        }
        self.copy_to_recent(game);
        Ok(())
    }
}
