//! The past of a run: its inputs, and keyframes to run them from, within a budget of bytes.

use super::replay::SMALL_WORLD;
use super::{Game, Replay, Tool};
use crate::fault::Fault;
use crate::world::{Snapshot, TickInput};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

const KEYFRAME_TICKS: u32 = 30;
/// Going back to the last good tick of a large world runs at most about this much again.
const LONGEST_RERUN: Duration = Duration::from_millis(100);

pub struct History {
    pub replay: Replay,
    keyframes: BTreeMap<u32, Snapshot>,
    keyframe_bytes: usize,
    /// The newest copy of the world: of every tick, unless the world is large.
    recent: Snapshot,
    worked_since: Duration,
    pub cap: usize,
}

impl History {
    pub fn new(replay: Replay, game: &Game, cap: usize) -> Result<Self, Fault> {
        let (recent, keyframes) = (Snapshot::default(), BTreeMap::new());
        let mut history = Self { replay, keyframes, keyframe_bytes: 0, recent, worked_since: Duration::ZERO, cap };
        history.keep(game)?;
        Ok(history)
    }

    pub fn bytes(&self) -> usize {
        self.keyframe_bytes + self.replay.bytes()
    }

    /// The earliest tick that can be gone back to.
    pub fn first_tick(&self) -> u32 {
        self.keyframes.keys().next().copied().unwrap_or(self.recent.tick())
    }

    /// Makes the present a keyframe.
    pub fn keep(&mut self, game: &Game) -> Result<(), Fault> {
        game.save(&mut self.recent)?;
        self.keep_recent();
        Ok(())
    }

    fn keep_recent(&mut self) {
        let (now, keyframe) = (self.recent.tick(), self.recent.clone());
        self.keyframe_bytes += keyframe.bytes();
        self.keyframe_bytes -= self.keyframes.insert(now, keyframe).map_or(0, |old| old.bytes());
        // Thinning out the distant past only makes it slower to reach.
        while self.bytes() > self.cap && !self.keyframes.is_empty() {
            let ticks: Vec<u32> = self.keyframes.keys().copied().collect();
            let need = |three: &[u32]| (u64::from(three[2] - three[0]) << 20) / (u64::from(three[1].abs_diff(now)) + 1);
            let spare = ticks.windows(3).min_by_key(|three| need(three)).map_or(ticks[0], |three| three[1]);
            self.keyframe_bytes -= self.keyframes.remove(&spare).map_or(0, |old| old.bytes());
        }
    }

    /// Forgets the keyframes after a tick. Its inputs can still be played.
    pub fn drop_keyframes_after(&mut self, tick: u32) {
        if self.keyframes.last_key_value().is_some_and(|(&last, _)| last > tick) {
            self.keyframe_bytes -= self.keyframes.split_off(&(tick + 1)).values().map(Snapshot::bytes).sum::<usize>();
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
        let (before, started) = (game.tick(), Instant::now());
        if before == self.replay.ticks() {
            self.replay.push(self.replay.input(before), None);
        }
        let played = self.replay.play_tick(game).and_then(|()| self.note(game, started.elapsed()));
        // What went wrong first is what the designer needs to hear, even if going back fails too.
        played.inspect_err(|_| drop(self.go_back(game, before)))
    }

    fn note(&mut self, game: &Game, worked: Duration) -> Result<(), Fault> {
        let (tick, bytes) = (game.tick(), game.world().bytes() + self.recent.heap_bytes());
        self.worked_since += worked;
        let last_keyframe = self.keyframes.range(..=tick).next_back().map_or(0, |(&at, _)| at);
        let spacing = (bytes / 10_000).clamp(KEYFRAME_TICKS as usize, 600) as u32;
        // A world that does not fit twice would only push out the keyframe that the run began with.
        let is_keyframe = last_keyframe == tick || (tick - last_keyframe >= spacing && 2 * bytes < self.cap);
        if bytes <= SMALL_WORLD || is_keyframe || self.worked_since > LONGEST_RERUN {
            game.save(&mut self.recent)?;
            self.worked_since = Duration::ZERO;
        }
        if is_keyframe {
            self.keep_recent();
        }
        let recent = &self.recent;
        self.replay.note(tick, bytes, || {
            if recent.tick() == tick { Ok(recent.world.hash(&recent.heap, None)) } else { game.hash() }
        })
    }

    /// Puts the game at a recorded tick, or as near before it as the current scripts let it get.
    pub fn go_back(&mut self, game: &mut Game, tick: u32) -> Result<(), Fault> {
        let tick = tick.max(self.first_tick());
        let keyframe = self.keyframes.range(..=tick).next_back().map(|(_, keyframe)| keyframe);
        let is_nearer = |keyframe: &&Snapshot| self.recent.tick() > tick || keyframe.tick() > self.recent.tick();
        game.restore(keyframe.filter(is_nearer).unwrap_or(&self.recent))?;
        game.save(&mut self.recent)?;
        let rerun = game.quietly(|game| self.run_to(game, tick));
        rerun.inspect_err(|_| drop(game.restore(&self.recent)))
    }

    fn run_to(&mut self, game: &mut Game, tick: u32) -> Result<(), Fault> {
        while game.tick() < tick && !game.is_over() {
            self.replay.play_tick(game)?;
            // Rewinding asks for one tick after another, and should not pay for the long run each time.
            if game.tick().is_multiple_of(KEYFRAME_TICKS) && tick - game.tick() < 4 * KEYFRAME_TICKS {
                self.keep(game)?;
            }
        }
        game.save(&mut self.recent)
    }
}
