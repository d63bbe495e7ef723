//! The past of a run: its inputs, and keyframes to run them from, within a budget of bytes.

use super::earlier_version::{EarlierVersion, are_of_one_version};
use super::replay::SMALL_WORLD;
use super::{Game, Replay, Tool};
use crate::fault::Fault;
use crate::world::{Snapshot, TickInput, World};
use std::collections::BTreeMap;

/// The ticks between two keyframes, of a small world and of a large one.
const KEYFRAME_TICKS: u32 = 30;
const LARGE_WORLD_KEYFRAME_TICKS: u32 = 60;
/// While going back, they are no closer than this.
const FEWEST_TICKS_APART: u32 = 4;
/// A tick costs in proportion to the world's size, so a huge world is copied sooner: this is its bytes times the ticks
/// that going back to the last good tick may run again.
const LONGEST_RERUN_WORK: u64 = 400_000_000;

pub struct History {
    pub replay: Replay,
    keyframes: BTreeMap<u32, Snapshot>,
    /// Of each, what it does not share with the one before.
    keyframe_bytes: usize,
    /// Of the last keyframe that was dropped. Copying into its memory is several times as fast as into new.
    spare: Option<World>,
    /// The newest copy of the world: of every tick, unless the world is large.
    recent: Snapshot,
    /// The most bytes that the keyframes and the replay may take.
    pub cap: usize,
    /// The first tick that has come to go another way since this was last taken.
    pub rewritten_from: Option<u32>,
    pub earlier: EarlierVersion,
}

impl History {
    pub fn new(replay: Replay, game: &Game, cap: usize) -> Self {
        let recent = game.copy();
        let keyframes = BTreeMap::new();
        let mut history = Self {
            replay,
            keyframes,
            keyframe_bytes: 0,
            spare: None,
            recent,
            cap,
            rewritten_from: Some(0),
            earlier: EarlierVersion::default(),
        };
        history.make_recent_a_keyframe();
        history
    }

    pub fn bytes(&self) -> usize {
        self.keyframe_bytes + self.replay.bytes()
    }

    /// The earliest tick that can be gone back to.
    pub fn first_tick(&self) -> u32 {
        self.keyframes.keys().next().copied().unwrap_or(self.recent.tick())
    }

    /// Makes the present a keyframe.
    pub fn add_keyframe(&mut self, game: &Game) {
        game.save(&mut self.recent);
        self.make_recent_a_keyframe();
    }

    fn make_recent_a_keyframe(&mut self) {
        let now = self.recent.tick();
        self.remove_keyframe(now);
        let mut world = self.spare.take().unwrap_or_default();
        world.clone_from(&self.recent.world);
        let keyframe = Snapshot { world, heap: self.recent.heap.clone(), at_defaults: Vec::new() };
        self.set_keyframe(now, Some(keyframe));
        while self.bytes() > self.cap
            && let Some(tick) = self.least_needed_keyframe(now)
        {
            self.remove_keyframe(tick);
        }
    }

    fn remove_keyframe(&mut self, tick: u32) {
        if self.keyframes.contains_key(&tick) {
            // The memory of a much larger world would stay taken, and not be counted.
            let most_bytes = self.recent.world.bytes() * 5 / 4;
            let is_of_use = |world: &World| world.bytes() <= most_bytes;
            self.spare = self.set_keyframe(tick, None).map(|keyframe| keyframe.world).filter(is_of_use);
        }
    }

    /// Gives the one that was there.
    fn set_keyframe(&mut self, tick: u32, keyframe: Option<Snapshot>) -> Option<Snapshot> {
        self.keyframe_bytes -= self.bytes_around(tick);
        let old = match keyframe {
            Some(keyframe) => self.keyframes.insert(tick, keyframe),
            None => self.keyframes.remove(&tick),
        };
        self.keyframe_bytes += self.bytes_around(tick);
        old
    }

    /// Those of the keyframe at a tick, if there is one, and of the next after it.
    fn bytes_around(&self, tick: u32) -> usize {
        let mut before = self.keyframes.range(..tick).next_back().map(|(_, keyframe)| keyframe);
        let next = self.keyframes.range(tick + 1..).next().map(|(_, keyframe)| keyframe);
        let keyframes = self.keyframes.get(&tick).into_iter().chain(next);
        keyframes.map(|keyframe| keyframe.bytes_beside(before.replace(keyframe))).sum()
    }

    /// The one that leaves the smallest gap for its distance from `now`. Thinning out the distant past only makes it
    /// slower to reach, so long as the keyframes stay at which another version takes over.
    fn least_needed_keyframe(&self, now: u32) -> Option<u32> {
        let ticks: Vec<u32> = self.keyframes.keys().copied().collect();
        let need = |&&[before, tick, after]: &&[u32; 3]| {
            let is_at_a_save = !are_of_one_version(&self.keyframes[&before], &self.keyframes[&tick]);
            (is_at_a_save, (u64::from(after - before) << 20) / (u64::from(tick.abs_diff(now)) + 1))
        };
        let between_two = ticks.array_windows().min_by_key(need).map(|&[_, tick, _]| tick);
        between_two.or(ticks.first().copied())
    }

    pub fn note_rewritten(&mut self, from: u32) {
        self.rewritten_from = Some(self.rewritten_from.map_or(from, |earlier| earlier.min(from)));
    }

    /// Forgets the keyframes after a tick. Their inputs can still be played.
    pub fn drop_keyframes_after(&mut self, tick: u32) {
        self.note_rewritten(tick + 1);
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

    /// Plays a new tick at the end of the run, and does not go back after an error.
    pub fn record(&mut self, game: &mut Game, input: TickInput, tools: Vec<Tool>) -> Result<(), Fault> {
        self.replay.push(input, tools);
        self.replay.play_tick(game)?;
        self.note_tick(game);
        Ok(())
    }

    /// Plays the next tick as it was recorded. After an error the game is back at the last good tick.
    pub fn play_recorded(&mut self, game: &mut Game) -> Result<(), Fault> {
        let before = game.tick();
        if !game.is_version_of(self.keyframe_for(before)) {
            // The run goes another way from here.
            self.drop_keyframes_after(before);
            self.add_keyframe(game);
        }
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
        // A copy of the heap costs only what has changed.
        let bytes = game.world().bytes();
        if self.is_keyframe_due(tick, bytes) {
            self.add_keyframe(game);
        } else if self.is_copy_due(tick, bytes) {
            game.save(&mut self.recent);
        }
        let recent = &self.recent;
        let hash = || if recent.tick() == tick { Ok(recent.world.hash(&recent.heap, None)) } else { game.hash() };
        // A tick without a hash is not compared when the replay is played.
        _ = self.replay.note(game, hash);
    }

    fn is_keyframe_due(&self, tick: u32, bytes: usize) -> bool {
        let last = self.keyframes.range(..=tick).next_back().map_or(0, |(&last, _)| last);
        let spacing = if bytes <= SMALL_WORLD { KEYFRAME_TICKS } else { LARGE_WORLD_KEYFRAME_TICKS };
        // A world that does not fit twice would only push out the keyframe that the run began with.
        let fits_twice = 2 * bytes + self.recent.heap.bytes_of_play() < self.cap;
        last == tick || (tick - last >= spacing && fits_twice)
    }

    fn is_copy_due(&self, tick: u32, bytes: usize) -> bool {
        let rerun = tick.saturating_sub(self.recent.tick());
        bytes <= SMALL_WORLD || u64::from(rerun) * bytes as u64 > LONGEST_RERUN_WORK
    }

    /// The first one at a tick or after it.
    pub fn keyframe_from(&self, tick: u32) -> Option<&Snapshot> {
        self.keyframes.range(tick..).next().map(|(_, keyframe)| keyframe)
    }

    /// That of the last keyframe before a tick, or else of the first.
    pub fn keyframe_tick_before(&self, tick: u32) -> u32 {
        self.keyframes.range(..tick).next_back().map_or(self.first_tick(), |(&at, _)| at)
    }

    /// The last one up to a tick. Its version of the scripts has played the ticks after it.
    fn keyframe_for(&self, tick: u32) -> &Snapshot {
        let last = self.keyframes.range(..=tick.max(self.first_tick())).next_back();
        last.map_or(&self.recent, |(_, keyframe)| keyframe)
    }

    /// The copy from which a tick is reached soonest.
    pub fn start_for(&self, tick: u32) -> &Snapshot {
        let keyframe = self.keyframe_for(tick);
        let is_on_the_way = (keyframe.tick()..=tick).contains(&self.recent.tick());
        if is_on_the_way && are_of_one_version(keyframe, &self.recent) { &self.recent } else { keyframe }
    }

    /// Puts the game at a recorded tick, as that was played, and under the current scripts from there on.
    pub fn go_back(&mut self, game: &mut Game, tick: u32) -> Result<(), Fault> {
        self.go_toward(game, tick, &|| false).map(drop)
    }

    /// As [`go_back`](Self::go_back), but it stops once it `is_late`, and says whether it got there. A later call goes
    /// on from where this one stopped.
    pub fn go_toward(&mut self, game: &mut Game, tick: u32, is_late: &dyn Fn() -> bool) -> Result<bool, Fault> {
        let tick = tick.max(self.first_tick());
        let start = self.start_for(tick);
        let earlier = (start.tick() < tick).then(|| self.earlier.take_for(start, game));
        let Some(mut earlier) = earlier.flatten() else { return self.replay_toward(game, tick, is_late) };
        let has_arrived = self.replay_toward(&mut earlier, tick, is_late);
        self.earlier.keep(earlier);
        game.restore(&self.recent).and(has_arrived)
    }

    fn replay_toward(&mut self, game: &mut Game, tick: u32, is_late: &dyn Fn() -> bool) -> Result<bool, Fault> {
        let start = self.start_for(tick);
        game.restore(start)?;
        if !std::ptr::eq(start, &self.recent) {
            game.save(&mut self.recent);
        }
        let rerun = game.quietly(|game| self.run_toward(game, tick, is_late));
        if rerun.is_err() {
            _ = game.restore(&self.recent);
        }
        rerun
    }

    fn run_toward(&mut self, game: &mut Game, tick: u32, is_late: &dyn Fn() -> bool) -> Result<bool, Fault> {
        let has_arrived = |game: &Game| game.tick() >= tick || game.is_over();
        if has_arrived(game) {
            return Ok(true);
        }
        // Rewinding asks for one tick after another, and should not pay for the long run each time. So a keyframe is
        // left at half of the way, at half of the rest, and so on.
        let half_way_from = |from: u32| from + ((tick - from) / 2).max(FEWEST_TICKS_APART);
        let last_keyframe = self.keyframes.range(..=game.tick()).next_back().map_or(0, |(&at, _)| at);
        let mut next_keyframe = half_way_from(last_keyframe);
        loop {
            self.replay.play_tick(game)?;
            if has_arrived(game) || is_late() {
                break;
            }
            if game.tick() >= next_keyframe {
                self.add_keyframe(game);
                next_keyframe = half_way_from(game.tick());
            }
        }
        game.save(&mut self.recent);
        Ok(has_arrived(game))
    }

    /// Call when the game has been put at a tick by other means.
    pub fn follow(&mut self, game: &Game) {
        game.save(&mut self.recent);
    }
}
