//! Playing a recording, and finding the first tick at which the game departs from it.

use super::{RELOADED, Replay, short_hash};
use crate::fault::Fault;
use crate::runtime::{Game, Tool};
use crate::world::TickInput;
use std::fmt;

/// Where a run first departed from its recording: at `tick`, or since `last_same` if those are further apart.
#[derive(Clone, Copy)]
pub struct Divergence {
    pub tick: u32,
    last_same: u32,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the replay first differs from its recording at tick {}", self.tick)?;
        if self.last_same + 1 < self.tick {
            write!(f, " (it was last compared at tick {})", self.last_same)?;
        }
        Ok(())
    }
}

/// A recording that is being played, and compared with what happens.
pub struct Playback {
    pub replay: Replay,
    /// What to say if the packs are not the ones that were recorded.
    pub mismatch: Option<String>,
    pub divergence: Option<Divergence>,
    /// The last tick that was compared and found the same.
    last_same: u32,
}

impl Playback {
    pub fn new(mut replay: Replay, game: &Game) -> Self {
        let mismatch = describe_mismatch(&replay, game);
        replay.adopt(game);
        Self { replay, mismatch, divergence: None, last_same: 0 }
    }

    /// The input of a tick, and the tools that were used before it. `None` past the end.
    pub fn at(&self, tick: u32) -> Option<(TickInput, Vec<Tool>)> {
        if tick > self.replay.ticks() {
            return None;
        }
        let tools = self.replay.tools_before(tick).cloned().collect();
        Some((self.replay.input(tick), tools))
    }

    /// Compares after a tick. Gives the divergence once, when it is first seen.
    pub fn compare(&mut self, game: &Game) -> Result<Option<Divergence>, Fault> {
        if self.divergence.is_some() {
            return Ok(None);
        }
        match self.is_same(game)? {
            Some(true) => self.last_same = game.tick(),
            Some(false) => self.divergence = Some(Divergence { tick: game.tick(), last_same: self.last_same }),
            None => {}
        }
        Ok(self.divergence)
    }

    /// Whether the game is as it was recorded. `None` if the recording knows nothing of this tick.
    fn is_same(&self, game: &Game) -> Result<Option<bool>, Fault> {
        let tick = game.tick();
        if game.is_over() && tick < self.replay.ticks() {
            return Ok(Some(false));
        }
        if let Some(recorded) = self.replay.hash_after(tick) {
            return Ok(Some(recorded == game.hash()?));
        }
        if let Some(recorded) = self.replay.short_hash_after(tick) {
            return Ok(Some(recorded == short_hash(game.hash()?)));
        }
        Ok(None)
    }
}

fn describe_mismatch(replay: &Replay, game: &Game) -> Option<String> {
    if replay.fingerprint == game.sources().fingerprint() {
        return None;
    }
    if replay.fingerprint == RELOADED {
        return Some("note: the packs were reloaded while this replay was recorded".to_owned());
    }
    let mut arguments = replay.game.clone();
    for name in &replay.mods {
        arguments.push_str(" --mod ");
        arguments.push_str(name);
    }
    Some(format!("note: the packs have changed since this replay was recorded with `{arguments}`"))
}
